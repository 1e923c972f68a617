"""The messages that were sent or tried, and what they told the player about his picks."""

from collections.abc import Sequence
from datetime import date, datetime

from picker.store.ledger.advice import DayAdvice, Pick, advice_by_id
from picker.store.ledger.db import Ledger


def topics_sent(db: Ledger, day: date) -> set[str]:
    query = "SELECT topic FROM messages WHERE date = ? AND sent_at IS NOT NULL"
    return {topic for (topic,) in db.query(query, day)}


def sent_advice(db: Ledger, day: date) -> DayAdvice | None:
    """The last that a message carried."""
    query = "SELECT max(advice_id) FROM messages WHERE date = ? AND sent_at IS NOT NULL"
    return advice_by_id(db, db.value(query, day))


def save_message(
    db: Ledger,
    day: date,
    topics: Sequence[str],
    text: tuple[str, str],
    advice: DayAdvice | None,
    now: datetime,
) -> None:
    """As about to be sent."""
    rows = [(day, topic, *text, advice and advice.advice_id, now, None) for topic in topics]
    columns = ("date", "topic", "title", "body", "advice_id", "tried_at", "sent_at")
    db.upsert("messages", columns, rows)


def mark_sent(db: Ledger, day: date, topics: Sequence[str], now: datetime) -> None:
    query = "UPDATE messages SET sent_at = ? WHERE date = ? AND topic = ?"
    for topic in topics:
        db.execute(query, now, day, topic)


def undelivered_at(db: Ledger) -> datetime | None:
    """When a message last failed, unless one has been delivered since."""
    query = """SELECT max(tried_at) FROM messages WHERE sent_at IS NULL
               AND tried_at > (SELECT coalesce(max(sent_at), '') FROM messages)"""
    tried_at = db.value(query)
    return datetime.fromisoformat(tried_at) if tried_at else None


def save_told(db: Ledger, day: date, picks: Sequence[Pick], now: datetime) -> None:
    columns = ("date", "game_pk", "batter_id", "pitcher_id", "locks_at", "told_at")
    db.upsert("told", columns, [(day, *p.key, p.pitcher_id, p.locks_at, now) for p in picks])


def as_last_told(db: Ledger, day: date, picks: Sequence[Pick], since: datetime) -> list[Pick]:
    """The picks, with any starter and lock that a message has given since they were chosen."""
    query = """SELECT game_pk, batter_id, pitcher_id, locks_at FROM told
               WHERE date = ? AND told_at >= ?"""
    told = {
        (game, batter): {"pitcher_id": pitcher, "locks_at": datetime.fromisoformat(locks_at)}
        for game, batter, pitcher, locks_at in db.query(query, day, since)
    }
    return [pick._replace(**told.get(pick.key, {})) for pick in picks]


def last_sent_on(db: Ledger, topic: str) -> date | None:
    day = db.value("SELECT max(date) FROM messages WHERE topic = ? AND sent_at IS NOT NULL", topic)
    return date.fromisoformat(day) if day else None


def last_sent_at(db: Ledger, day: date) -> datetime | None:
    """When a message last carried advice for that day."""
    query = "SELECT max(sent_at) FROM messages WHERE date = ? AND advice_id IS NOT NULL"
    return datetime.fromisoformat(sent_at) if (sent_at := db.value(query, day)) else None


def save_question(db: Ledger, day: date, now: datetime) -> None:
    db.execute("INSERT OR IGNORE INTO questions VALUES (?, ?)", day, now)


def question_days(db: Ledger, through: date) -> list[date]:
    """Those of that day's season on which the player was asked for his streak, oldest first."""
    query = "SELECT date FROM questions WHERE date BETWEEN ? AND ? ORDER BY date"
    return [
        date.fromisoformat(day) for (day,) in db.query(query, date(through.year, 1, 1), through)
    ]
