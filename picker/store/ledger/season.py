"""One season of the ledger: each day's picks and results, and the streak that follows from them."""

import datetime
import sqlite3
from dataclasses import dataclass
from typing import NamedTuple

from picker.baseball import BattingLine
from picker.contest.clock import DAY
from picker.contest.grading import Result
from picker.contest.streak import Played, Standing, fold, standing_on
from picker.store.ledger.db import Ledger
from picker.store.ledger.entries import corrections
from picker.strategy.advice import ACTIONS


class GradedPick(NamedTuple):
    batter_id: int
    name: str
    game_pk: int
    game_number: int
    p: float | None
    result: Result
    line: BattingLine | None
    game_status: str | None  # None until the game has been read
    grade: str  # "provisional", "frozen", "late" or "overridden"; "pending" until there is one


class LedgerDay(NamedTuple):
    date: datetime.date
    confirmed: bool
    picks: list[GradedPick]
    advised: list[GradedPick] | None  # None if no advice reached the player
    before: Standing
    after: Standing

    @property
    def action(self) -> str:
        return ACTIONS[len(self.picks)]


@dataclass(frozen=True)
class Season:
    year: int
    days: list[LedgerDay]
    standings: dict[datetime.date, tuple[Standing, Standing]]

    def before(self, day: datetime.date) -> Standing:
        return standing_on(day, self.standings)

    def after(self, day: datetime.date) -> Standing:
        return self.standings[day][1] if day in self.standings else self.before(day)

    def on(self, day: datetime.date) -> LedgerDay | None:
        return next((each for each in self.days if each.date == day), None)

    def pending(self, before: datetime.date) -> list[LedgerDay]:
        return [
            day
            for day in self.days
            if day.date <= before - DAY and any(p.result == Result.PENDING for p in day.picks)
        ]


def read_season(db: Ledger, year: int) -> Season:
    span = (datetime.date(year, 1, 1), datetime.date(year, 12, 31))
    days = db.rows("SELECT * FROM days WHERE date BETWEEN ? AND ? ORDER BY date", *span)
    picks: dict[str, list[GradedPick]] = {day["date"]: [] for day in days}
    advised: dict[str, list[GradedPick]] = {d["date"]: [] for d in days if d["advice_id"]}
    query = "SELECT * FROM graded_choices WHERE date BETWEEN ? AND ? ORDER BY position"
    for row in db.rows(query, *span):
        pick = _graded(row)
        for group, belongs in ((picks, row["counts"]), (advised, row["advised"])):
            if belongs and row["date"] in group:
                group[row["date"]].append(pick)
    played = {
        datetime.date.fromisoformat(day["date"]): Played(
            [pick.result for pick in picks[day["date"]]], bool(day["confirmed"])
        )
        for day in days
    }
    standings = fold(played, [each for each in corrections(db) if each.date.year == year])
    ledger_days = [
        LedgerDay(day, each.confirmed, picks[str(day)], advised.get(str(day)), *standings[day])
        for day, each in played.items()
    ]
    return Season(year, ledger_days, standings)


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


def seasons_played(db: Ledger) -> list[int]:
    return [
        int(year) for (year,) in db.rows("SELECT DISTINCT substr(date, 1, 4) FROM days ORDER BY 1")
    ]


def picked_games(db: Ledger, first: datetime.date) -> set[tuple[datetime.date, int]]:
    """Games from `first` on that hold a pick, counted or advised, whose grade is not frozen."""
    query = "SELECT date, game_pk FROM graded_choices WHERE date >= ? AND frozen IS NOT 1"
    return {(datetime.date.fromisoformat(day), game) for day, game in db.rows(query, first)}


def awaits_result(db: Ledger, since: datetime.date) -> bool:
    return bool(db.value("SELECT 1 FROM picks WHERE date >= ? AND result = 'pending'", since))
