"""Putting a backup in the ledger's place, and reading what the player entered in either."""

import sqlite3
from contextlib import closing, suppress
from datetime import date, datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from picker.store.files import replacing
from picker.store.ledger import wal
from picker.store.ledger.backups import copy_ledger, is_sound
from picker.store.ledger.db import lock_for_replacing
from picker.store.ledger.migrate import STEPS, version_of


class DayPick(NamedTuple):
    """No batters is a pass."""

    batters: tuple[tuple[int, str], ...]  # ids and names
    confirmed: bool


class Record(NamedTuple):
    picks: dict[date, DayPick]  # those that count
    entries: dict[tuple[int, str], dict[str, Any]]  # all others, by their id and time
    last_change: datetime | None


def can_restore(backup: Path) -> bool:
    with suppress(sqlite3.DatabaseError), closing(wal.connect_without_log(backup)) as db:
        return version_of(db) <= len(STEPS) and is_sound(backup)
    return False


def read_record(path: Path) -> Record | None:
    """From a ledger of any format, without changing it. None if it is too damaged."""
    with suppress(sqlite3.DatabaseError, ValueError, TypeError, KeyError):
        has_log = wal.has_logged_writes(path) and not wal.has_foreign_log(path)
        uri = f"{path.absolute().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}"
        with closing(sqlite3.connect(uri, uri=True)) as db:
            db.row_factory = sqlite3.Row
            return _record(db)
    return None


def _record(db: sqlite3.Connection) -> Record:
    days = dict(db.execute("SELECT date, confirmed FROM days").fetchall())
    batters: dict[str, list[tuple[int, str]]] = {day: [] for day in days}
    for day, batter, name in db.execute(
        "SELECT date, batter_id, name FROM picks ORDER BY position"
    ):
        batters[day].append((batter, name or str(batter)))
    entries = db.execute(
        """SELECT entries.*, name FROM entries LEFT JOIN players ON player_id = batter_id
           WHERE kind != 'pick' ORDER BY entry_id"""
    ).fetchall()
    (last_change,) = db.execute(
        """SELECT max(moment) FROM (SELECT coalesce(undone_at, made_at) AS moment FROM entries
           UNION ALL SELECT reached_at FROM advice)"""
    ).fetchone()
    return Record(
        {date.fromisoformat(d): DayPick(tuple(batters[d]), bool(days[d])) for d in days},
        {(row["entry_id"], row["made_at"]): dict(row) for row in entries},
        last_change and datetime.fromisoformat(last_change),
    )


def replace_ledger(path: Path, backup: Path) -> Path | None:
    """Returns the name under which the file that was there is kept."""
    with lock_for_replacing(path), replacing(path) as draft:
        with closing(wal.connect_without_log(backup)) as source:
            copy_ledger(source, draft)
        kept = None
        if path.exists():
            names = (path.with_name(f"{path.stem}-replaced-{n}{path.suffix}") for n in count(1))
            kept = next(name for name in names if not name.exists())
            has_log = wal.has_logged_writes(path) and not wal.has_foreign_log(path)
            path.rename(kept)
            if has_log:
                wal.log_files(path)[0].rename(wal.log_files(kept)[0])
        for file in wal.log_files(path):
            file.unlink(missing_ok=True)
    return kept
