"""Derive the constants in picker/strategy/ that summarise past seasons.

    python benchmarks/rule_constants.py STATE

STATE is a state folder holding 2008 to 2019.
"""

from datetime import date

import numpy as np
from rule_records import HELD_OUT, TUNING, Walked, correlations, run

from picker.baseball import Table
from picker.strategy.future_days import FULL_SLATE, PRIOR_STARTS
from picker.strategy.outcomes import PickProbs
from picker.strategy.past_forecasts import with_lineups_known
from picker.strategy.waiting import LineupNews


def derive(walked: Walked, years: range) -> dict[str, object]:
    """By the constant's name."""
    if years[-1] >= HELD_OUT[0]:
        raise SystemExit(f"Seasons from {HELD_OUT[0]} on are held out. Choose earlier ones.")

    def within(table: Table) -> Table:
        first, end = (date(year, 1, 1).toordinal() for year in (years.start, years.stop))
        return table[(table["day"] >= first) & (table["day"] < end)]

    record = within(walked.record)
    first, second = _top_two(with_lineups_known(record), "p")
    size = np.log(first["games"].astype(float) / FULL_SLATE)
    slope, level = np.polyfit(size, first["p"], 1)
    leaders = np.concatenate(_top_two(record[~np.isnan(record["morning_p"])], "morning_p"))
    news = LineupNews.of(record)
    starts, _ = news.split(PickProbs.of(leaders["morning_p"], leaders["morning_pass_chance"]))
    shares = (np.arange(len(PRIOR_STARTS)) + 0.5) / len(PRIOR_STARTS)
    measured = correlations(within(walked.starters))
    return {
        "TEAMMATE_CORRELATION": "{:.3f} ± {:.3f}".format(*measured["teammates"]),
        "Opponents' correlation": "{:.3f} ± {:.3f}".format(*measured["opponents"]),
        "PRIOR_BEST": f"NormalDist({level:.3f}, {np.std(first['p'] - slope * size):.3f})",
        "PRIOR_PER_LOG_GAMES": f"{slope:.3f}",
        "PRIOR_SECOND_GAP": f"{np.mean(first['p'] - second['p']):.3f}",
        "PRIOR_START_CHANCE": f"{starts.mean():.2f}",
        "PRIOR_STARTS": tuple(np.quantile(leaders["start"], shares).astype(int).tolist()),
    }


def _top_two(rows: Table, by: str) -> tuple[Table, Table]:
    rows = rows[np.lexsort([-rows[by], rows["day"]])]
    _, firsts = np.unique(rows["day"], return_index=True)
    return rows[firsts], rows[firsts + 1]


def constants(walked: Walked, years: range) -> None:
    for name, value in derive(walked, years).items():
        print(name, "=", value)


if __name__ == "__main__":
    run(__doc__.splitlines()[0], [constants], TUNING)
