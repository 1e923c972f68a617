"""The ledger's forecasts: each game's as they stand now, or as they stood at its lock."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

import numpy as np

from picker.baseball import Table
from picker.contest.grading import Result
from picker.store.ledger.db import Ledger

SCORED = np.dtype([("day", "i4"), ("p", "f8"), ("hit", "f8")])
_ORDINAL = "CAST(julianday(date) - julianday('0001-01-01') + 1 AS INTEGER)"
_SCORE = "CASE result WHEN 'hit' THEN 1.0 WHEN 'no_hit' THEN 0.0 END"


class ForecastRow(NamedTuple):
    game_pk: int
    batter_id: int
    team_id: int
    pitcher_id: int | None
    slot: int
    confirmed: bool
    start_chance: float
    p: float
    raw_p: float
    pass_chance: float
    trips: float
    contributions: str  # JSON: log-odds by name
    model: str


def forecasts_on(
    db: Ledger, day: date, game: int | None = None
) -> dict[tuple[int, int], ForecastRow]:
    """By game and batter, likeliest hit first."""
    columns = ", ".join(ForecastRow._fields)
    query = f"""SELECT {columns} FROM forecasts WHERE date = ? AND game_pk = coalesce(?, game_pk)
                ORDER BY p DESC, game_pk, batter_id"""
    return {(row[0], row[1]): ForecastRow(*row) for row in db.query(query, day, game)}


def replace_forecasts(
    db: Ledger, day: date, games: Sequence[int], new: Sequence[ForecastRow], now: datetime
) -> None:
    """Make `new` the only forecasts for those games. One that has not changed keeps its time."""
    with db.writing():
        old = {row for row in forecasts_on(db, day).values() if row.game_pk in games}
        for gone in old.difference(new):
            query = "DELETE FROM forecasts WHERE date = ? AND game_pk = ? AND batter_id = ?"
            db.execute(query, day, gone.game_pk, gone.batter_id)
        stamp = (day.isoformat(), now.isoformat())
        rows = [(*stamp, *row) for row in new if row not in old]
        db.insert_all("forecasts", ("date", "made_at", *ForecastRow._fields), rows)


def results_on(db: Ledger, day: date) -> dict[tuple[int, int], Result]:
    query = "SELECT game_pk, batter_id, result FROM graded_forecasts WHERE date = ?"
    return {(game, batter): Result(result) for game, batter, result in db.query(query, day)}


def scored_forecasts(db: Ledger, first: date, last: date) -> Table:
    """A SCORED row for each forecast; `hit` is NaN for a Pass or a pending game."""
    query = f"SELECT {_ORDINAL}, p, {_SCORE} FROM graded_forecasts WHERE date BETWEEN ? AND ?"
    return np.array(list(map(tuple, db.query(query, first, last))), SCORED)


def came_true(db: Ledger, lowest: float, highest: float) -> tuple[int, int]:
    """Hits and tries among all forecasts between two chances."""
    query = f"SELECT total({_SCORE}), count({_SCORE}) FROM graded_forecasts WHERE p BETWEEN ? AND ?"
    hits, tries = db.query(query, lowest, highest)[0]
    return int(hits), tries


def latest_forecast_day(db: Ledger) -> date | None:
    day = db.value("SELECT max(date) FROM forecasts")
    return date.fromisoformat(day) if day else None
