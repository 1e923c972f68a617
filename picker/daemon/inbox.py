"""Reading replies from the chat into the ledger. The daemon does this, so it loads little."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

lazy from filelock import FileLock, Timeout

from picker.chat.channel import Channel
from picker.chat.message import ChatError
from picker.errors import PickerError
from picker.settings import Settings
from picker.store.ledger import replies
from picker.store.ledger.db import peek_at_ledger

RECORD_QUIET_READS_EVERY = timedelta(minutes=10)


@contextmanager
def holding(settings: Settings, name: str, wait_seconds: float = 0) -> Iterator[bool]:
    """Yields False if another process holds the lock of that name for too long."""
    lock = FileLock(settings.state / f".{name}.lock")
    try:
        lock.acquire(timeout=wait_seconds)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def store_replies(settings: Settings, channel: Channel, wait_seconds: float = 0) -> int:
    """Reads once, and returns how many replies came. Hold the lock named `channel.key`."""
    with peek_at_ledger(settings.ledger) as db:
        if db.kind == "real" and settings.now:
            raise PickerError("Replies are not read into a real ledger under PICKER_NOW.")
        last, was_failing = replies.place_in(db, channel.key), replies.reading_problem(db)
    started = settings.clock()
    try:
        new, cursor = channel.read(last.cursor if last else None, wait_seconds)
    except ChatError as error:
        with peek_at_ledger(settings.ledger) as db:
            replies.save_reading_problem(db, channel.key, str(error))
        raise
    is_same = last and not new and cursor == last.cursor and not was_failing
    if last and is_same and abs(started - last.read_at) < RECORD_QUIET_READS_EVERY:
        return 0
    now = settings.clock()
    with peek_at_ledger(settings.ledger) as db, db.writing():
        rows = [(each.id, each.text, now if settings.now else each.sent_at) for each in new]
        replies.save_replies(db, rows, now)
        replies.save_place(db, channel.key, replies.Place(cursor, started))
        if last and last.read_at < (kept_from := started - channel.keeps_replies_for):
            replies.note_loss(db, channel.key, last.read_at, kept_from)
    return len(new)
