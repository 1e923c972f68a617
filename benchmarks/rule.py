"""The figures in docs/rule.md on rival rules, played seasons, overconfidence and speed.

    python benchmarks/rule.py STATE [--seasons 2021 2024] [--only rivals ...] [--keep FILE]

STATE is a state folder holding those seasons and, for the same figures, all from 2009.
"""

from datetime import date

import numpy as np
import rule_rivals
import rule_speed
from rule_overconfidence import stated_and_true
from rule_records import TARGET, Walked, header, row, run

from picker.lab.play import play_season

LEAGUES = 20
RULES = {
    "Always the top batter": rule_rivals.always_top,
    "Five bins": rule_rivals.five_bins,
    "Ours": rule_rivals.ours,
    "Ours, knowing the days with a game at Coors Field": rule_rivals.knowing_coors,
    "Ceiling: all later forecasts known": rule_rivals.hindsight,
}


def rivals(walked: Walked, years: range) -> None:
    chances = {
        name: [1e6 * rule_rivals.score(rule, walked, year, TARGET) for year in years]
        for name, rule in RULES.items()
    }
    header("Chance of 57, per million", *years, "Mean", "Ours is")
    for name, each in chances.items():
        ratio = np.mean(chances["Ours"]) / np.mean(each)
        row(name, *(f"{chance:.1f}" for chance in [*each, np.mean(each)]), f"{ratio:.2f} times")


def seasons(walked: Walked, years: range) -> None:
    header("Season", "Best streak", "Expected", "Hits", "Misses", "Days passed")
    for year in years:
        one = play_season(walked.record, year)
        row(year, one.best_streak, f"{one.expected_best:.1f}", one.hits, one.misses, one.passes)


def overconfidence(*_: object) -> None:
    figures = np.array([stated_and_true(seed) for seed in range(LEAGUES)])
    header("Chance of 20", "Stated", "True", "Stated is off by", "In one league, at most")
    for name, (stated, true) in zip(("Calibrated", "Not"), figures.transpose(1, 2, 0), strict=True):
        gap, worst = stated.mean() / true.mean() - 1, np.abs(stated / true - 1).max()
        row(name, f"{stated.mean():.1%}", f"{true.mean():.1%}", f"{gap:+.1%}", f"{worst:.0%}")


def speed(walked: Walked, years: range) -> None:
    rule_speed.report(walked.before(date.max), walked.record, years[-1])


if __name__ == "__main__":
    run(__doc__.splitlines()[0], [rivals, seasons, overconfidence, speed])
