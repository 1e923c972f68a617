"""What the player told picker. Rows are only ever added, or marked as undone."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from picker.contest.grading import Result
from picker.contest.streak import StreakReset
from picker.store.ledger.advice import DayAdvice, Pick, picks_of, save_picks
from picker.store.ledger.db import Ledger


class Entry(NamedTuple):
    kind: str
    until: date | None
    date: date
    made_at: datetime
    picks: tuple[Pick, ...]
    value: str | None


class Avoided(NamedTuple):
    """A batter or a team."""

    batter_id: int | None
    team_id: int | None


LIFTED = "lifted"  # the `value` of an entry that ends an avoidance


def add_entry(db: Ledger, kind: str, day: date, now: datetime, **details: object) -> int:
    return db.insert("entries", {"kind": kind, "date": day, "made_at": now, **details})


def enter_picks(
    db: Ledger, day: date, picks: Sequence[Pick], now: datetime, part_of: int | None = None
) -> None:
    """No picks is a pass. An entry that is `part_of` another is undone with it."""
    with db.writing():
        save_picks(db, "entry_id", add_entry(db, "pick", day, now, part_of=part_of), picks)


def enter_streak(db: Ledger, reset: StreakReset, now: datetime) -> int:
    details = reset._asdict()
    return add_entry(db, "streak", details.pop("date"), now, **details)


def enter_grade(db: Ledger, day: date, pick: Pick, result: Result, now: datetime) -> None:
    add_entry(db, "grade", day, now, batter_id=pick.batter_id, game_pk=pick.game_pk, result=result)


def enter_pause(db: Ledger, first: date, until: date | None, now: datetime) -> None:
    """Without `until`, ends every pause from `first` on."""
    add_entry(db, "pause", first, now, until=until)


def entry_by_id(db: Ledger, entry_id: int | None) -> Entry | None:
    if entry_id is None:
        return None
    query = "SELECT kind, date, made_at, until, value FROM entries WHERE entry_id = ?"
    ((kind, day, made_at, until, value),) = db.query(query, entry_id)
    when = date.fromisoformat(day), datetime.fromisoformat(made_at)
    picks = picks_of(db, "entry_id", entry_id)
    return Entry(kind, until and date.fromisoformat(until), *when, picks, value)


def entries_of_kind(db: Ledger, kind: str) -> list[Entry]:
    query = "SELECT entry_id FROM entries WHERE kind = ? AND undone_at IS NULL ORDER BY entry_id"
    return [entry for (each,) in db.query(query, kind) if (entry := entry_by_id(db, each))]


def avoided_on(db: Ledger, day: date) -> dict[Avoided, date]:
    """Each with the last day on which to avoid him or them. The latest entry for each holds."""
    query = """SELECT batter_id, team_id, until, max(entry_id) FROM entries
               WHERE kind = 'avoid' AND undone_at IS NULL AND date <= ? GROUP BY 1, 2"""
    return {
        Avoided(batter, team): date.fromisoformat(until)
        for batter, team, until, _ in db.query(query, day)
        if until and until >= str(day)
    }


def undo_last(db: Ledger, now: datetime) -> Entry | None:
    with db.writing():
        last = db.value(
            "SELECT max(entry_id) FROM entries WHERE coalesce(undone_at, part_of) ISNULL"
        )
        db.execute("UPDATE entries SET undone_at = ? WHERE ? IN (entry_id, part_of)", now, last)
        return entry_by_id(db, last)


def corrected_since(db: Ledger, advice: DayAdvice) -> bool:
    """Whether the player himself has done something since to move the streak that it assumed."""
    query = """SELECT 1 FROM entries WHERE coalesce(undone_at, made_at) >= ?
               AND (kind = 'streak' OR (kind IN ('pick', 'grade') AND date < ?))"""
    return bool(db.value(query, advice.made_at, advice.date))


def count_entries(db: Ledger) -> list[int]:
    """Counts that change whenever the pick that counts, or a correction, can have."""
    query = """SELECT count(*), count(undone_at), (SELECT count(assumed_at) FROM advice)
               FROM entries"""
    return list(db.query(query)[0])


def streak_resets(db: Ledger, year: int) -> list[StreakReset]:
    query = """SELECT date, streak, saver, after_result FROM entries WHERE kind = 'streak'
               AND undone_at IS NULL AND date BETWEEN ? AND ? ORDER BY entry_id"""
    return [
        StreakReset(
            date.fromisoformat(day), streak, saver if saver is None else bool(saver), bool(after)
        )
        for day, streak, saver, after in db.query(query, date(year, 1, 1), date(year, 12, 31))
    ]


def paused_days(db: Ledger) -> set[date]:
    query = "SELECT date, until FROM entries WHERE kind = 'pause' AND undone_at IS NULL"
    paused: set[date] = set()
    for first_text, until in db.query(f"{query} ORDER BY entry_id"):
        first = date.fromisoformat(first_text)
        if until is None:
            paused = {day for day in paused if day < first}
        else:
            length = (date.fromisoformat(until) - first).days + 1
            paused.update(first + timedelta(days=offset) for offset in range(length))
    return paused
