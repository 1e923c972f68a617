"""Replies from the phone: how far the chat has been read, and what became of each reply."""

from collections.abc import Iterable
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from picker.store.ledger.db import Ledger


class Outcome(StrEnum):
    RECORDED = "recorded"
    REFUSED = "refused"
    REPEAT = "repeat"  # a double tap
    OVERTAKEN = "overtaken"  # by something that he entered after sending it
    SHOWN = "shown"  # it only asked to see something
    UNKNOWN = "unknown"  # not one of the listed words


class StoredReply(NamedTuple):
    reply_id: int
    text: str
    sent_at: datetime
    outcome: Outcome | None  # None until it has been applied
    answer: str | None  # as JSON, kept so that it can be sent after a kill


class Place(NamedTuple):
    cursor: str | None
    read_at: datetime


def place_in(db: Ledger, channel: str) -> Place | None:
    query = "SELECT cursor, read_at FROM channels WHERE channel = ? AND read_at NOTNULL"
    rows = db.query(query, channel)
    return Place(rows[0][0], datetime.fromisoformat(rows[0][1])) if rows else None


def save_place(db: Ledger, channel: str, place: Place) -> None:
    db.upsert("channels", ("channel", "cursor", "read_at"), [(channel, *place)])
    db.execute("UPDATE channels SET problem = NULL")


def save_reading_problem(db: Ledger, channel: str, problem: str) -> None:
    db.upsert("channels", ("channel", "problem"), [(channel, problem)])


def reading_problem(db: Ledger) -> str | None:
    """Why replies could not be read, unless they have been since."""
    problem: str | None = db.value("SELECT problem FROM channels WHERE problem NOTNULL")
    return problem


def save_replies(db: Ledger, replies: Iterable[tuple[str, str, datetime]], now: datetime) -> None:
    """Each id, text and time, once. Times are kept in order, whatever the server's clock says."""
    query = """INSERT OR IGNORE INTO replies (source_id, text, sent_at) VALUES (?, ?, min(?, max(?,
               coalesce((SELECT sent_at FROM replies ORDER BY reply_id DESC LIMIT 1), ''))))"""
    for source_id, text, sent_at in replies:
        db.execute(query, source_id, text, now, sent_at.replace(microsecond=0))


def count_replies(db: Ledger) -> int:
    return int(db.value("SELECT count(*) FROM replies"))


def note_loss(db: Ledger, channel: str, first: datetime, last: datetime) -> None:
    """Replies sent in that period may have expired unread."""
    query = """UPDATE channels SET lost_from = coalesce(lost_from, ?), lost_until = ?
               WHERE channel = ?"""
    db.execute(query, first, last, channel)


def untold_loss(db: Ledger, channel: str) -> tuple[datetime, datetime] | None:
    query = "SELECT lost_from, lost_until FROM channels WHERE channel = ? AND lost_from NOTNULL"
    for first, last in db.query(query, channel):
        return datetime.fromisoformat(first), datetime.fromisoformat(last)
    return None


def forget_loss(db: Ledger, channel: str) -> None:
    db.execute("UPDATE channels SET lost_from = NULL, lost_until = NULL WHERE channel = ?", channel)


def _first(db: Ledger, condition: str, *values: object) -> StoredReply | None:
    query = f"SELECT {', '.join(StoredReply._fields)} FROM replies WHERE {condition} LIMIT 1"
    for reply_id, text, sent_at, outcome, answer in db.query(query, *values):
        when = datetime.fromisoformat(sent_at)
        return StoredReply(reply_id, text, when, outcome and Outcome(outcome), answer)
    return None


def next_open(db: Ledger, after: int = 0) -> StoredReply | None:
    return _first(db, "closed_at ISNULL AND reply_id > ? ORDER BY reply_id", after)


# This number grows with every entry and every undo.
_ENTRIES = "(SELECT count(*) + count(undone_at) FROM entries)"


def last_recorded(db: Ledger) -> StoredReply | None:
    """The last reply that recorded something, unless anything has been entered or undone since."""
    last = "(SELECT max(reply_id) FROM replies WHERE outcome = 'recorded')"
    return _first(db, f"reply_id = {last} AND entries_after = {_ENTRIES}")


def mark_applied(db: Ledger, reply_id: int, outcome: Outcome, answer: str) -> None:
    query = f"""UPDATE replies SET outcome = ?, answer = ?, entries_after = {_ENTRIES}
                WHERE reply_id = ?"""
    db.execute(query, outcome, answer, reply_id)


def close_reply(db: Ledger, reply_id: int, outcome: Outcome, answered: bool, now: datetime) -> None:
    query = "UPDATE replies SET outcome = ?, answered = ?, closed_at = ? WHERE reply_id = ?"
    db.execute(query, outcome, answered, now, reply_id)


def count_answers(db: Ledger, first: datetime, last: datetime, unknown: bool) -> int:
    """Those given to unknown words, or else to the listed ones."""
    query = """SELECT count(*) FROM replies WHERE closed_at BETWEEN ? AND ? AND answered
               AND (outcome = 'unknown') = ?"""
    return int(db.value(query, first, last, unknown))


def advice_seen_by(db: Ledger, day: date, moment: datetime) -> int | None:
    query = """SELECT advice_id FROM advice WHERE date = ? AND reached_at <= ?
               ORDER BY reached_at DESC, advice_id DESC"""
    advice_id: int | None = db.value(query, day, moment)
    return advice_id


def last_entry_id(db: Ledger) -> int:
    return int(db.value("SELECT coalesce(max(entry_id), 0) FROM entries"))


def changed_after(db: Ledger, moment: datetime) -> datetime | None:
    """When something was last entered or undone, if that was after the moment."""
    query = "SELECT max(coalesce(undone_at, made_at)) AS last FROM entries HAVING last > ?"
    last = db.value(query, moment)
    return datetime.fromisoformat(last) if last else None


def overridden_at(db: Ledger, last_old_id: int) -> datetime | None:
    """The time of an old entry that a new one would override although it was sent earlier."""
    query = """SELECT max(old.made_at) FROM entries new JOIN entries old USING (kind)
               WHERE new.entry_id > ?1 AND old.entry_id <= ?1 AND old.undone_at ISNULL
               AND old.made_at > new.made_at
               AND old.batter_id IS new.batter_id AND old.team_id IS new.team_id
               AND old.game_pk IS new.game_pk
               AND (old.date = new.date OR kind NOT IN ('pick', 'grade', 'hours'))"""
    made_at = db.value(query, last_old_id)
    return datetime.fromisoformat(made_at) if made_at else None
