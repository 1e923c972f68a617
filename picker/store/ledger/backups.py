"""Copies of the ledger: one for each day, and one before each migration."""

import sqlite3
from contextlib import closing, suppress
from datetime import date
from itertools import count
from pathlib import Path

from picker.store.files import replacing
from picker.store.ledger import wal

DAILY_COPIES = 14

# What cannot be fetched or worked out again. These queries suit every format of the ledger.
_RECORDS = """
    SELECT 'entry', entry_id, made_at, date || kind FROM entries
    UNION ALL SELECT 'undo', entry_id, undone_at, '' FROM entries WHERE undone_at NOTNULL
    UNION ALL SELECT 'advice', advice_id, made_at, date FROM advice WHERE reached_at NOTNULL"""
_RECENCY = """
    SELECT coalesce(max(moment), ''), (SELECT count(*) + count(undone_at) FROM entries), count(*)
    FROM (SELECT coalesce(undone_at, made_at) AS moment FROM entries
          UNION ALL SELECT coalesce(reached_at, made_at) FROM advice
          UNION ALL SELECT read_at FROM readings)"""


class Backups:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def exist(self) -> bool:
        return any(self.folder.glob("picks-*.db"))

    def newest_first(self) -> list[Path]:
        """Those that can be read, by the last thing recorded in each. File times can mislead."""
        found = []
        for copy in self.folder.glob("picks-*.db"):
            with suppress(sqlite3.DatabaseError), closing(wal.connect_without_log(copy)) as db:
                found.append((db.execute(_RECENCY).fetchone(), copy))
        return [copy for _, copy in sorted(found, reverse=True)]

    def newest(self) -> Path | None:
        """The newest that is not damaged."""
        return next(filter(is_sound, self.newest_first()), None)

    def has(self, day: date) -> bool:
        return self._path(day).exists()

    def is_current(self, ledger: sqlite3.Connection, day: date) -> bool:
        return self.has(day) and _records_in(self._path(day)) == _records(ledger)

    def take_daily(self, ledger: sqlite3.Connection, day: date) -> None:
        self.take(ledger, str(day))
        # Copies with a later date, from a clock that was wrong, must not push this one out.
        others = sorted(set(self.folder.glob("picks-????-??-??.db")) - {self._path(day)})
        for old in others[: 1 - DAILY_COPIES]:
            old.unlink(missing_ok=True)

    def take(self, ledger: sqlite3.Connection, label: str) -> None:
        """A copy of that name which holds something that the ledger lacks is kept beside it."""
        path = self._path(label)
        with replacing(path) as draft:
            copy_ledger(ledger, draft)
            if (_records_in(path) or set()) - _records(ledger):
                names = (self._path(f"{label}-kept-{number}") for number in count(1))
                path.rename(next(name for name in names if not name.exists()))

    def _path(self, label: date | str) -> Path:
        return self.folder / f"picks-{label}.db"


def copy_ledger(ledger: sqlite3.Connection, draft: Path) -> None:
    with closing(sqlite3.connect(draft)) as copy:
        # The draft is thrown away on any failure, so it needs neither a journal nor a shared log.
        copy.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF")
        ledger.backup(copy)
        copy.execute("SELECT 1 FROM sqlite_master").fetchall()  # notices the mode that it now has
        wal.turn_off(copy)


def is_sound(copy: Path) -> bool:
    """Whether the file is a ledger, and whole."""
    with suppress(sqlite3.DatabaseError), closing(wal.connect_without_log(copy)) as db:
        is_ledger = bool(db.execute("SELECT clock FROM ledger").fetchall())
        return is_ledger and db.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    return False


def _records(ledger: sqlite3.Connection) -> set[tuple[object, ...]]:
    return set(map(tuple, ledger.execute(_RECORDS)))


def _records_in(copy: Path) -> set[tuple[object, ...]] | None:
    with suppress(sqlite3.DatabaseError), closing(wal.connect_without_log(copy)) as db:
        return _records(db)
    return None
