"""The ledger's advice, and the batters of an advice or of an entry. Rows are never rewritten."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date, datetime
from enum import IntEnum
from typing import Literal, NamedTuple

from picker.contest.streak import ACTIONS
from picker.notes import Note, note
from picker.store.ledger.db import Ledger

type Owner = Literal["advice_id", "entry_id"]


class Pick(NamedTuple):
    """A batter in a game, with his chance, starter and lock as they were when he was chosen."""

    game_pk: int
    batter_id: int
    p: float | None  # None for a batter with no forecast
    pitcher_id: int | None
    locks_at: datetime

    @property
    def key(self) -> tuple[int, int]:
        return self.game_pk, self.batter_id


def same_batters(some: Sequence[Pick], others: Sequence[Pick]) -> bool:
    return {pick.key for pick in some} == {pick.key for pick in others}


def save_picks(db: Ledger, owner: Owner, owner_id: int, picks: Sequence[Pick]) -> None:
    rows = [(owner_id, position, *pick) for position, pick in enumerate(picks, 1)]
    db.insert_all("choices", (owner, "position", *Pick._fields), rows)


def picks_of(db: Ledger, owner: Owner, owner_id: int) -> tuple[Pick, ...]:
    query = f"SELECT {', '.join(Pick._fields)} FROM choices WHERE {owner} = ? ORDER BY position"
    return tuple(
        Pick(game, batter, p, pitcher, datetime.fromisoformat(locks_at))
        for game, batter, p, pitcher, locks_at in db.query(query, owner_id)
    )


@dataclass(frozen=True)
class DayAdvice:
    date: date
    model: str
    streak: int
    saver: bool
    target: int
    win_chance: float
    goal: int
    goal_chance: float
    reason: Note
    close_call: bool
    alternatives: dict[str, float]
    notes: list[Note]
    wait_until: datetime | None
    backup_id: int | None
    backup_game_pk: int | None
    picks: tuple[Pick, ...]
    made_at: datetime = field(compare=False)
    advice_id: int = field(default=0, compare=False)  # 0 until it is stored


class Reach(IntEnum):
    """How far advice has got. Each stage includes those before it."""

    GIVEN = 1  # in a message, though perhaps only printed or logged
    DELIVERED = 2  # to the player's screen or phone
    ASSUMED = 3  # and it is his pick unless he says otherwise


_COLUMNS = [each.name for each in fields(DayAdvice) if each.name not in ("picks", "advice_id")]
_INSTANTS = ("wait_until", "made_at")
_STAMPS = ("given_at", "reached_at", "assumed_at")


def save_advice(db: Ledger, advice: DayAdvice) -> DayAdvice:
    """Adds a row, unless the advice has one or the day's latest says exactly the same."""
    if advice.advice_id:
        return advice
    row = {name: getattr(advice, name) for name in _COLUMNS}
    row |= {"reason": advice.reason.code, "figures": advice.reason.figures}
    row |= {name: json.dumps(row[name]) for name in ("alternatives", "notes", "figures")}
    with db.writing():
        if (latest := latest_advice(db, advice.date)) and latest == advice:
            return latest
        advice_id = db.insert("advice", row | {"action": ACTIONS[len(advice.picks)]})
        save_picks(db, "advice_id", advice_id, advice.picks)
    return replace(advice, advice_id=advice_id)


def advice_by_id(db: Ledger, advice_id: int | None) -> DayAdvice | None:
    query = f"SELECT figures, {', '.join(_COLUMNS)} FROM advice WHERE advice_id = ?"
    if advice_id is None or not (rows := db.query(query, advice_id)):
        return None
    row = dict(rows[0])
    if (figures := row.pop("figures")) is None:  # the first format stored sentences
        row["reason"] = note("as_told", text=row["reason"])
        row["notes"] = [note("as_told", text=text) for text in json.loads(row["notes"])]
    else:
        row["reason"] = Note(row["reason"], json.loads(figures))
        row["notes"] = [Note(*each) for each in json.loads(row["notes"])]
    row |= {name: bool(row[name]) for name in ("saver", "close_call")}
    row |= {name: row[name] and datetime.fromisoformat(row[name]) for name in _INSTANTS}
    row |= {
        "date": date.fromisoformat(row["date"]),
        "alternatives": json.loads(row["alternatives"]),
    }
    return DayAdvice(**row, picks=picks_of(db, "advice_id", advice_id), advice_id=advice_id)


def latest_advice(db: Ledger, day: date) -> DayAdvice | None:
    return advice_by_id(db, db.value("SELECT max(advice_id) FROM advice WHERE date = ?", day))


def advice_as_of(db: Ledger, day: date, moment: datetime) -> DayAdvice | None:
    query = "SELECT max(advice_id) FROM advice WHERE date = ? AND made_at <= ?"
    return advice_by_id(db, db.value(query, day, moment))


def mark_reach(db: Ledger, advice: DayAdvice, reach: Reach, now: datetime) -> None:
    """A stage that the advice has already reached keeps its first time."""
    stamps = _STAMPS[:reach]
    changes = ", ".join(f"{stamp} = coalesce({stamp}, ?1)" for stamp in stamps)
    query = f"UPDATE advice SET {changes} WHERE advice_id = ?2 AND {stamps[-1]} IS NULL"
    db.execute(query, now, advice.advice_id)


def win_chances(db: Ledger, year: int) -> list[tuple[date, int, float]]:
    """Each day's target and the chance of it, by that day's last advice."""
    query = """SELECT date, target, win_chance, max(advice_id) FROM advice
               WHERE date BETWEEN ? AND ? GROUP BY date"""
    rows = db.query(query, date(year, 1, 1), date(year, 12, 31))
    return [(date.fromisoformat(day), target, chance) for day, target, chance, _ in rows]
