"""Every figure in docs/rule.md.

    python benchmarks/rule.py STATE [--seasons 2021 2024] [--only rivals locks ...]

STATE is a state folder holding those seasons and, for the same figures, the eight before them.
"""

import argparse
from collections.abc import Iterable
from datetime import date
from pathlib import Path

import numpy as np
import rule_rivals
import rule_speed
from rule_changes import TARGET, count_messages, share_kept
from rule_overconfidence import stated_and_true
from rule_records import Walked, correlations, walk

from picker.contest.streak import Standing
from picker.forecast.catalog import DEFAULT_MODEL, build_model
from picker.forecast.forecaster import WARM_UP_SEASONS, Forecaster
from picker.lab.play import calendar_of, play_season, remembered
from picker.store.cache.history import History
from picker.strategy.advice import WORTH_A_CHANGE, ChangeMargin
from picker.strategy.future_days import FULL_SLATE, daily_best
from picker.strategy.past_forecasts import with_lineups_known
from picker.strategy.solver import Outlook

RECORD_SEASONS = 4  # enough for a full record even when 2020 is among them
LEAGUES = 20
RULES = {
    "Always the top batter": rule_rivals.always_top,
    "Five bins": rule_rivals.five_bins,
    "Ours, not matched to the schedule": rule_rivals.ours_unmatched,
    "Ours": rule_rivals.ours,
    "Ceiling: all later forecasts known": rule_rivals.hindsight,
}
MARGINS = {
    "None": ChangeMargin(0, 0, 0),
    "1 point at every streak": ChangeMargin(0, 1, 1),
    "Ours": WORTH_A_CHANGE,
    "Only after a scratch": ChangeMargin(0, np.inf, np.inf),
}


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: object) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")


def per_million(chances: Iterable[float]) -> list[str]:
    return [f"{chance * 1e6:.1f}" for chance in chances]


def rivals(walked: Walked, years: range) -> None:
    chances = {
        name: [rule_rivals.score(rule, walked, year, TARGET) for year in years]
        for name, rule in RULES.items()
    }
    header("Chance of 57, per million", *years, "Mean", "Ours is")
    for name, each in chances.items():
        ratio = np.mean(chances["Ours"]) / np.mean(each)
        row(name, *per_million([*each, np.mean(each)]), f"{ratio:.2f} times")


def locks(walked: Walked, years: range) -> None:
    header("Stated on opening day, per million", *years, "Mean")
    means = []
    for name, seen in (("Lineups known", with_lineups_known), ("Under the lock rule", np.copy)):
        outlooks = [
            Outlook.solve(TARGET, calendar_of(walked.record, year), seen(walked.openings[year]))
            for year in years
        ]
        chances = [outlook.chance(Standing()) for outlook in outlooks]
        means.append(np.mean(chances))
        row(name, *per_million([*chances, means[-1]]))
    print(f"\nThe lock rule costs {1 - means[1] / means[0]:.0%} of the chance.")


def changes(walked: Walked, years: range) -> None:
    header("Margin", "Changes a day", "Scratches a day", "Chance of 57 kept")
    for name, margin in MARGINS.items():
        total = count_messages(walked, years, margin)
        rates = (f"{total[kind] / total['days']:.2f}" for kind in ("change", "scratch"))
        row(name, *rates, "{:.0%} ± {:.0%}".format(*share_kept(walked, years, margin)))


def seasons(walked: Walked, years: range) -> None:
    header("Season", "Best streak", "Expected", "Hits", "Misses", "Days passed")
    for year in years:
        one = play_season(walked.record, year)
        row(year, one.best_streak, f"{one.expected_best:.1f}", one.hits, one.misses, one.passes)


def inputs(walked: Walked, years: range) -> None:
    since = date(years[0], 1, 1).toordinal()
    for name, figures in correlations(walked.starters[walked.starters["day"] >= since]).items():
        print("Correlation between {}: {:+.4f} ± {:.4f}".format(name, *figures))
    _, games, (_, singles, doubles) = daily_best(walked.record[walked.record["day"] >= since])
    games, singles, doubles = (
        each[singles[:, 1] * doubles[:, 2] > 0] for each in (games, singles, doubles)
    )
    best, size = singles[:, 1] / (1 - singles[:, 0]), np.log(games / FULL_SLATE)
    slope, level = np.polyfit(size, best, 1)
    print(f"Best pick on a full slate: {level:.3f}, sd {np.std(best - slope * size):.3f}")
    print(f"Per log of games: {slope:.3f}; Pass: {singles[:, 0].mean():.3f}")
    second = doubles[:, 2] / (1 - doubles[:, 1]) / best
    print(f"Second pick, in effect, lower by {np.mean(best - second):.3f}")


def overconfidence() -> None:
    figures = np.array([stated_and_true(seed) for seed in range(LEAGUES)])
    header("Chance of 20", "Stated", "True", "Stated is off by", "In one league, at most")
    for name, (stated, true) in zip(("Calibrated", "Not"), figures.transpose(1, 2, 0), strict=True):
        gap, worst = stated.mean() / true.mean() - 1, np.abs(stated / true - 1).max()
        row(name, f"{stated.mean():.1%}", f"{true.mean():.1%}", f"{gap:+.1%}", f"{worst:.0%}")


def speed(walked: Walked, _: range) -> None:
    rule_speed.report(remembered(walked.record, date.max))


def walk_history(state: Path, years: range) -> Walked:
    history, forecaster = History(state / "cache"), Forecaster(build_model(DEFAULT_MODEL))
    missing = set(years) - set(history.years())
    if missing:
        raise SystemExit(f"{state} lacks the {min(missing)} season. Add it with `picker import`.")
    recording = date(years[0] - RECORD_SEASONS, 1, 1)
    for day in history.days(recording.replace(year=recording.year - WARM_UP_SEASONS), recording):
        forecaster.learn(day)
    return walk(forecaster, history.days(recording, date(years[-1], 12, 31)))


def main() -> None:
    real = {part.__name__: part for part in (rivals, locks, changes, seasons, inputs, speed)}
    parts = [*real, overconfidence.__name__]
    parser = argparse.ArgumentParser(description="Print the figures in docs/rule.md.")
    parser.add_argument("state", type=Path)
    parser.add_argument("--seasons", type=int, nargs=2, default=(2021, 2024), metavar="YEAR")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    years = range(arguments.seasons[0], arguments.seasons[1] + 1)
    walked = walk_history(arguments.state, years) if real.keys() & arguments.only else None
    for name in arguments.only:
        print(f"\n## {name}\n")
        if name in real:
            real[name](walked, years)
        else:
            overconfidence()


if __name__ == "__main__":
    main()
