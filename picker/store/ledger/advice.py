"""The ledger's advice, and the messages that carried it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date, datetime

from picker.store.ledger.choices import Choice, choices_of, save_choices
from picker.store.ledger.db import Ledger
from picker.strategy.advice import ACTIONS


@dataclass(frozen=True)
class StoredAdvice:
    date: date
    model: str
    streak: int
    saver: bool
    target: int
    win_chance: float
    goal: int
    goal_chance: float
    reason: str
    close_call: bool
    alternatives: dict[str, float]
    notes: list[str]
    wait_until: datetime | None
    backup_id: int | None
    backup_game_pk: int | None
    picks: tuple[Choice, ...]
    advice_id: int = field(default=0, compare=False)


_COLUMNS = [each.name for each in fields(StoredAdvice) if each.name not in ("picks", "advice_id")]


def save_advice(db: Ledger, advice: StoredAdvice, now: datetime) -> StoredAdvice:
    """Adds a row, unless the day's latest says exactly the same."""
    row = {name: getattr(advice, name) for name in _COLUMNS}
    row |= {name: json.dumps(row[name]) for name in ("alternatives", "notes")}
    with db.writing():
        if (latest := latest_advice(db, advice.date)) and latest == advice:
            return latest
        advice_id = db.insert(
            "advice", row | {"made_at": now, "action": ACTIONS[len(advice.picks)]}
        )
        save_choices(db, "advice_id", advice_id, advice.picks)
    return replace(advice, advice_id=advice_id)


def _advice(db: Ledger, advice_id: int | None) -> StoredAdvice | None:
    if advice_id is None:
        return None
    query = f"SELECT {', '.join(_COLUMNS)} FROM advice WHERE advice_id = ?"
    row = dict(db.rows(query, advice_id)[0])
    row |= {name: json.loads(row[name]) for name in ("alternatives", "notes")}
    row |= {name: bool(row[name]) for name in ("saver", "close_call")}
    row["date"] = date.fromisoformat(row["date"])
    row["wait_until"] = row["wait_until"] and datetime.fromisoformat(row["wait_until"])
    return StoredAdvice(**row, picks=choices_of(db, "advice_id", advice_id), advice_id=advice_id)


def latest_advice(db: Ledger, day: date) -> StoredAdvice | None:
    return _advice(db, db.value("SELECT max(advice_id) FROM advice WHERE date = ?", day))


def reached_advice(db: Ledger, day: date) -> StoredAdvice | None:
    """The last that the player was sent or shown."""
    return _advice(db, db.value("SELECT advice_id FROM days WHERE date = ?", day))


def sent_advice(db: Ledger, day: date) -> StoredAdvice | None:
    """The last that a message carried."""
    query = "SELECT max(advice_id) FROM messages WHERE date = ? AND sent_at IS NOT NULL"
    return _advice(db, db.value(query, day))


def mark_reached(db: Ledger, advice: StoredAdvice, now: datetime) -> None:
    query = "UPDATE advice SET reached_at = ? WHERE advice_id = ? AND reached_at IS NULL"
    db.rows(query, now, advice.advice_id)


def forget_showing(db: Ledger, advice: StoredAdvice) -> None:
    """Take back `mark_reached` for what never got to the screen, unless a message carried it."""
    query = """UPDATE advice SET reached_at = NULL WHERE advice_id = ?
               AND NOT EXISTS (SELECT 1 FROM messages
                               WHERE advice_id = advice.advice_id AND sent_at IS NOT NULL)"""
    db.rows(query, advice.advice_id)


def win_chances(db: Ledger, year: int) -> list[tuple[date, int, float]]:
    """Each day's target and the chance of it, by that day's last advice."""
    query = """SELECT date, target, win_chance, max(advice_id) FROM advice
               WHERE date BETWEEN ? AND ? GROUP BY date"""
    rows = db.rows(query, date(year, 1, 1), date(year, 12, 31))
    return [(date.fromisoformat(day), target, chance) for day, target, chance, _ in rows]


def topics_sent(db: Ledger, day: date) -> set[str]:
    query = "SELECT topic FROM messages WHERE date = ? AND sent_at IS NOT NULL"
    return {topic for (topic,) in db.rows(query, day)}


def save_message(
    db: Ledger,
    day: date,
    topics: Sequence[str],
    text: tuple[str, str],
    advice: StoredAdvice | None,
    now: datetime,
) -> None:
    """As about to be sent."""
    rows = [(day, topic, *text, advice and advice.advice_id, now) for topic in topics]
    db.upsert("messages", ("date", "topic", "title", "body", "advice_id", "tried_at"), rows)


def mark_sent(db: Ledger, day: date, topics: Sequence[str], now: datetime) -> None:
    for topic in topics:
        db.rows("UPDATE messages SET sent_at = ? WHERE date = ? AND topic = ?", now, day, topic)
