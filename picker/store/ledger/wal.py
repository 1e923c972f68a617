"""SQLite's write-ahead log, which lets picker write while another program has a query open.

SQLite applies any `picks.db-wal` that it finds, even to a backup that was copied over `picks.db`,
and that ruins the copy. So a ledger is stamped before it first gets a log, backups are not, and a
log beside a file without the stamp is thrown away.
"""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
lazy import shutil

from picker.store.files import replacing

STAMP = int.from_bytes(b"pick")


def log_files(path: Path) -> list[Path]:
    return [path.with_name(f"{path.name}-{suffix}") for suffix in ("wal", "shm")]


def has_logged_writes(path: Path) -> bool:
    with suppress(FileNotFoundError):
        return log_files(path)[0].stat().st_size > 0
    return False


def can_write(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def connect_without_log(path: Path) -> sqlite3.Connection:
    """Reads the file as it is on disk. It takes no lock and makes no file."""
    return sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)


def is_on(connection: sqlite3.Connection) -> bool:
    return connection.execute("PRAGMA journal_mode").fetchall() == [("wal",)]


def turn_on(connection: sqlite3.Connection) -> None:
    connection.executescript(f"PRAGMA application_id = {STAMP}; PRAGMA journal_mode = WAL")


def turn_off(connection: sqlite3.Connection) -> None:
    """For a copy, which then stands alone in one file."""
    connection.execute("PRAGMA journal_mode = OFF")
    connection.execute("PRAGMA application_id = 0")


def flush(connection: sqlite3.Connection) -> None:
    """Move the log into the main file, so that a plain copy is whole. It waits for no reader."""
    with suppress(sqlite3.OperationalError):
        connection.execute("PRAGMA busy_timeout = 0")
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def has_foreign_log(path: Path) -> bool:
    if not log_files(path)[0].exists():
        return False
    # Not with open(), because closing any handle on a file drops the process's locks on it.
    with suppress(sqlite3.DatabaseError), closing(connect_without_log(path)) as connection:
        return bool(connection.execute("PRAGMA application_id").fetchone()[0] != STAMP)
    return False


def drop_foreign_log(path: Path) -> None:
    # A new file, so that a program which still has the old log open cannot write it into this one.
    with replacing(path) as draft:
        shutil.copy(path, draft)
    for file in log_files(path):
        file.unlink(missing_ok=True)
