"""What the rule's benchmarks share: real seasons as they were forecast, and a command line."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np

from picker.baseball import Day, Floats, Table, find_batters
from picker.contest.grading import score_day
from picker.forecast.catalog import DEFAULT_MODEL, build_model
from picker.forecast.forecaster import RECORD_DAYS, WARM_UP_SEASONS, Forecaster
from picker.store.cache.history import History
from picker.strategy.past_forecasts import with_lineups_known

TARGET = 57
TUNING, HELD_OUT = (2015, 2019), (2021, 2024)
RECORD_SEASONS = 4  # enough for a full record even when 2020 is among them


@dataclass(frozen=True)
class Walked:
    record: Table  # RECORD rows, each day's under the calibration of its own morning
    starters: Table  # day, game, team, slot and a standardised surprise for every graded starter
    parks: Table  # day and park of every game

    def on(self, day: date) -> Table:
        days, edges = self._days
        index = np.searchsorted(days, day.toordinal())
        return self.record[edges[index] : edges[index + 1]]

    def before(self, day: date) -> Table:
        """The rows that the daily job would hold on that morning."""
        days, edges = self._days
        end = np.searchsorted(days, day.toordinal())
        return self.record[edges[max(end - RECORD_DAYS, 0)] : edges[end]]

    @cached_property
    def _days(self) -> tuple[Table, Table]:
        days, firsts = np.unique(self.record["day"], return_index=True)
        return days, np.append(firsts, len(self.record))

    def with_lineups_known(self) -> Walked:
        return replace(self, record=with_lineups_known(self.record))


def run(
    description: str,
    parts: Sequence[Callable[[Walked, range], None]],
    seasons: tuple[int, int] = HELD_OUT,
) -> None:
    """Print each part asked for on the command line."""
    named = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("state", type=Path, help="a state folder with the seasons imported")
    parser.add_argument("--seasons", type=int, nargs=2, default=seasons, metavar="YEAR")
    parser.add_argument("--only", nargs="+", choices=named, default=list(named))
    parser.add_argument("--keep", type=Path, help="an .npz file of forecasts to save or reuse")
    arguments = parser.parse_args()
    years, keep = range(arguments.seasons[0], arguments.seasons[1] + 1), arguments.keep
    if keep and keep.exists():
        walked = Walked(**np.load(keep))
    else:
        walked = walk_history(arguments.state, years)
        if keep:
            np.savez(keep, **vars(walked))
    for name in arguments.only:
        print(f"\n## {name}\n")
        named[name](walked, years)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: object) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")


def walk_history(state: Path, years: range) -> Walked:
    history, forecaster = History(state / "cache"), Forecaster(build_model(DEFAULT_MODEL))
    if missing := set(years) - set(history.years()):
        raise SystemExit(f"{state} lacks the {min(missing)} season. Add it with `picker import`.")
    recording = date(years[0] - RECORD_SEASONS, 1, 1)
    for day in history.days(recording.replace(year=recording.year - WARM_UP_SEASONS), recording):
        forecaster.learn(day)
    return walk(forecaster, history.days(recording, date(years[-1], 12, 31)))


def walk(forecaster: Forecaster, days: Iterable[Day]) -> Walked:
    tops, starters, parks = [], [], []
    for day in days:
        morning = forecaster.forecast(forecaster.morning_slate(day))
        posted = forecaster.forecast(day.slate)
        forecaster.learn(day)
        record = forecaster.record()
        rows = record[record["day"] == day.date.toordinal()]
        # The forecaster's record is recalibrated with this day's results, which would be a peek.
        for field, forecast in (("p", posted), ("morning_p", morning)):
            places = find_batters(forecast.slate.batters, rows)
            rows[field][places >= 0] = forecast.p[places[places >= 0]]
        tops.append(rows)
        starters.append(surprises(day, posted.p))
        parks.append(day.games[["day", "park"]])
    return Walked(*map(np.concatenate, (tops, starters, parks)))


def surprises(day: Day, p: Floats) -> Table:
    names = ["day", "game", "team", "slot"]
    surprise = (score_day(day) - p) / np.sqrt(p * (1 - p))
    columns = [day.lineups[name] for name in names]
    return np.rec.fromarrays([*columns, surprise], names=[*names, "surprise"])[~np.isnan(surprise)]


def correlations(starters: Table) -> dict[str, tuple[float, float]]:
    """The mean product of two batters' surprises in one game, with its standard error."""
    _, game = np.unique(starters["game"], return_inverse=True)
    _, side = np.unique(np.column_stack([game, starters["team"]]), axis=0, return_inverse=True)
    surprise = starters["surprise"] - starters["surprise"].mean()

    def pairs(values: Floats, group: Table) -> Floats:
        """For each game, the sum of products over the pairs that share a group."""
        return np.bincount(game, values * (np.bincount(group, values)[group] - values))

    def mean(products: Floats, counts: Floats) -> tuple[float, float]:
        ratio = products.sum() / counts.sum()
        return ratio, np.linalg.norm(products - ratio * counts) / counts.sum()

    ones = np.ones(len(game))
    products, counts = pairs(surprise, side), pairs(ones, side)
    return {
        "teammates": mean(products, counts),
        "opponents": mean(pairs(surprise, game) - products, pairs(ones, game) - counts),
    }
