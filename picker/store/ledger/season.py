"""Reading from the ledger which picks count, and how they were graded."""

import datetime
import sqlite3
from typing import NamedTuple

from picker.baseball import BattingLine
from picker.contest.grading import Result
from picker.contest.season import GradedPick, PlayedDay, Season
from picker.contest.streak import Played, fold
from picker.store.ledger.db import Ledger
from picker.store.ledger.entries import streak_resets


class DayChoices(NamedTuple):
    """A row of the view that says which pick counts: the entry, or else the assumed advice."""

    entry_id: int | None = None
    assumed_id: int | None = None
    reached_id: int | None = None
    given_id: int | None = None


def choices_on(db: Ledger, day: datetime.date) -> DayChoices:
    rows = db.query(f"SELECT {', '.join(DayChoices._fields)} FROM day_choices WHERE date = ?", day)
    return DayChoices(*rows[0]) if rows else DayChoices()


def read_season(db: Ledger, year: int) -> Season:
    span = (datetime.date(year, 1, 1), datetime.date(year, 12, 31))
    as_date = datetime.date.fromisoformat
    query = "SELECT date, confirmed FROM days WHERE date BETWEEN ? AND ? ORDER BY date"
    confirmed = {as_date(day): bool(entered) for day, entered in db.query(query, *span)}
    query = "SELECT DISTINCT date FROM advice WHERE date BETWEEN ? AND ? AND given_at NOTNULL"
    advised = {as_date(day): list[GradedPick]() for (day,) in db.query(query, *span)}
    picks = {day: list[GradedPick]() for day in confirmed}
    query = "SELECT * FROM graded_choices WHERE date BETWEEN ? AND ? ORDER BY position"
    for row in db.query(query, *span):
        pick, day = _graded(row), as_date(row["date"])
        for group, belongs in ((picks, row["counts"]), (advised, row["advised"])):
            if belongs and day in group:  # another process may have written between the queries
                group[day].append(pick)
    query = """SELECT DISTINCT d.date FROM days d JOIN entries e USING (entry_id)
               JOIN messages m ON m.date = d.date
               WHERE d.date BETWEEN ? AND ? AND m.topic = 'change entry ' || e.entry_id
               AND m.sent_at IS NOT NULL"""
    doubted = {as_date(day) for (day,) in db.query(query, *span)}
    played = {
        day: Played([pick.result for pick in picks[day]], confirmed[day] and day not in doubted)
        for day in picks
    }
    resets = streak_resets(db, year)
    standings = fold(played, resets)
    days = [
        PlayedDay(
            day, confirmed[day], picks[day], advised.get(day), *standings[day], day in doubted
        )
        for day in played
    ]
    return Season(year, days, standings, resets, advised)


def _graded(row: sqlite3.Row) -> GradedPick:
    batted = row["plate_appearances"] is not None
    line = BattingLine(*(row[name] for name in BattingLine._fields)) if batted else None
    grade = next((state for state in ("overridden", "late", "frozen") if row[state]), None)
    return GradedPick(
        row["batter_id"],
        row["name"] or f"Player {row['batter_id']}",
        row["game_pk"],
        row["number"],
        row["p"],
        Result(row["result"]),
        line,
        row["game_status"],
        grade or ("provisional" if row["game_status"] else "pending"),
    )


def latest_season_played(db: Ledger) -> int | None:
    day = db.value("SELECT max(date) FROM day_choices WHERE coalesce(entry_id, given_id)")
    return int(day[:4]) if day else None


def picked_games(db: Ledger, first: datetime.date) -> set[tuple[datetime.date, int]]:
    """Games from `first` on that hold a pick, counted or advised, whose grade is not frozen."""
    query = "SELECT date, game_pk FROM graded_choices WHERE date >= ? AND frozen IS NOT 1"
    return {(datetime.date.fromisoformat(day), game) for day, game in db.query(query, first)}


def awaits_result(db: Ledger, first: datetime.date, last: datetime.date) -> bool:
    query = "SELECT 1 FROM picks WHERE date BETWEEN ? AND ? AND result = 'pending'"
    return bool(db.value(query, first, last))
