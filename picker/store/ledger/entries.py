"""What the player told picker. Rows are only ever added, or marked as undone."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from picker.contest.grading import Result
from picker.contest.streak import Correction
from picker.store.ledger.advice import StoredAdvice
from picker.store.ledger.choices import Choice, choices_of, save_choices
from picker.store.ledger.db import Ledger


class Undone(NamedTuple):
    kind: str
    date: date
    picks: tuple[Choice, ...]
    was_cancellation: bool  # of a pause


def _add(db: Ledger, kind: str, day: date, now: datetime, **details: object) -> int:
    return db.insert("entries", {"kind": kind, "date": day, "made_at": now, **details})


def enter_picks(db: Ledger, day: date, picks: Sequence[Choice], now: datetime) -> None:
    """No picks is a pass."""
    with db.writing():
        save_choices(db, "entry_id", _add(db, "pick", day, now), picks)


def enter_streak(db: Ledger, correction: Correction, now: datetime) -> None:
    _add(db, "streak", correction.date, now, streak=correction.streak, saver=correction.saver)


def enter_grade(db: Ledger, day: date, pick: Choice, result: Result, now: datetime) -> None:
    _add(db, "grade", day, now, batter_id=pick.batter_id, game_pk=pick.game_pk, result=result)


def enter_pause(db: Ledger, first: date, until: date | None, now: datetime) -> None:
    """Without `until`, ends every pause from `first` on."""
    _add(db, "pause", first, now, until=until)


def undo_last(db: Ledger, now: datetime) -> Undone | None:
    query = """UPDATE entries SET undone_at = ? WHERE entry_id =
               (SELECT max(entry_id) FROM entries WHERE undone_at IS NULL)
               RETURNING kind, date, entry_id, kind = 'pause' AND until IS NULL"""
    for kind, day, entry_id, cancelled in db.rows(query, now):
        picks = choices_of(db, "entry_id", entry_id)
        return Undone(kind, date.fromisoformat(day), picks, bool(cancelled))
    return None


def corrected_since(db: Ledger, advice: StoredAdvice) -> bool:
    """Whether the player himself has done something since to move the streak that it assumed."""
    query = """SELECT 1 FROM entries e, advice a WHERE a.advice_id = ?
               AND coalesce(e.undone_at, e.made_at) >= a.made_at AND e.kind != 'pause'
               AND (e.kind = 'streak' OR e.date < a.date)"""
    return bool(db.value(query, advice.advice_id))


def tally_of_entries(db: Ledger) -> list[int]:
    """Counts that change whenever the pick of record or a correction can have."""
    query = """SELECT count(*), count(undone_at), (SELECT count(reached_at) FROM advice)
               FROM entries"""
    return list(db.rows(query)[0])


def entered_picks(db: Ledger, day: date) -> tuple[Choice, ...] | None:
    entry_id = db.value("SELECT entry_id FROM days WHERE date = ?", day)
    return None if entry_id is None else choices_of(db, "entry_id", entry_id)


def corrections(db: Ledger) -> list[Correction]:
    query = """SELECT date, streak, saver FROM entries
               WHERE kind = 'streak' AND undone_at IS NULL ORDER BY entry_id"""
    return [
        Correction(date.fromisoformat(day), streak, None if saver is None else bool(saver))
        for day, streak, saver in db.rows(query)
    ]


def paused_days(db: Ledger) -> set[date]:
    query = "SELECT date, until FROM entries WHERE kind = 'pause' AND undone_at IS NULL"
    paused: set[date] = set()
    for first_text, until in db.rows(f"{query} ORDER BY entry_id"):
        first = date.fromisoformat(first_text)
        if until is None:
            paused = {day for day in paused if day < first}
        else:
            length = (date.fromisoformat(until) - first).days + 1
            paused.update(first + timedelta(days=offset) for offset in range(length))
    return paused
