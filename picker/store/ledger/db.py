"""Opening `picks.db` safely, and the few ways in which it is read and written."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, Literal

lazy from filelock import FileLock

from picker.errors import PickerError
from picker.store.files import replacing
from picker.store.ledger.backups import Backups
from picker.store.ledger.migrate import STEPS, migrate, version_of

type Kind = Literal["real", "replay", "simulated"]
BUSY_SECONDS = 30
_LOST = "then check `picker history` for anything you entered after it was made."
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

sqlite3.register_adapter(date, date.isoformat)
sqlite3.register_adapter(datetime, lambda instant: instant.astimezone(UTC).isoformat())


class LedgerError(PickerError):
    """The ledger cannot be used until a person acts."""


class _DamagedError(Exception):
    pass


class Ledger:
    def __init__(self, connection: sqlite3.Connection, backups: Backups) -> None:
        self._connection, self.backups = connection, backups
        connection.row_factory = sqlite3.Row
        self.kind: Kind = self.value("SELECT clock FROM ledger")
        connection.execute("PRAGMA foreign_keys = ON")
        if self.kind == "simulated":  # can be played again, so need not survive a power cut
            connection.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")

    @property
    def is_read_only(self) -> bool:
        return bool(self.value("PRAGMA query_only"))

    def query(self, query: str, *values: object) -> list[sqlite3.Row]:
        return self._connection.execute(query, values).fetchall()

    def execute(self, statement: str, *values: object) -> None:
        self._connection.execute(statement, values)

    def value(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.query(query, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, which waits for other writers before it reads anything."""
        if self._connection.in_transaction:
            yield
            return
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def insert(self, table: str, row: Mapping[str, object]) -> int:
        cursor = self._connection.execute(_insert(table, list(row)), tuple(row.values()))
        return cursor.lastrowid or 0

    def insert_all(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        with self.writing():
            self._connection.executemany(_insert(table, columns), rows)

    def upsert(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """A row that is already right is not written again."""
        old, new = ", ".join(columns), ", ".join(f"excluded.{column}" for column in columns)
        change = f"ON CONFLICT DO UPDATE SET ({old}) = ({new}) WHERE ({old}) IS NOT ({new})"
        with self.writing():
            self._connection.executemany(f"{_insert(table, columns)} {change}", rows)

    def check(self) -> None:
        if self.value("PRAGMA quick_check(1)") != "ok":
            raise _DamagedError

    def back_up(self, day: date) -> None:
        self.backups.take_daily(self._connection, day)


def _insert(table: str, columns: Sequence[str]) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)


@contextmanager
def open_ledger(
    path: Path, backups: Backups, kind: Kind, read_only: bool = False
) -> Iterator[Ledger]:
    """Creates or migrates it if need be. Damage met at any point becomes a LedgerError."""
    try:
        if not path.exists() or _version(path) < len(STEPS):
            _prepare(path, backups, kind)
        with closing(_connect(path)) as connection:
            ledger = Ledger(connection, backups)
            if ledger.kind == "real" and kind != "real":
                raise PickerError(
                    f"{path} was begun on the real clock, so PICKER_NOW is refused. "
                    "Unset it, or replay with another --state folder."
                )
            ledger.execute(f"PRAGMA query_only = {read_only}")
            yield ledger
    except (_DamagedError, sqlite3.DatabaseError) as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE or type(error) is _DamagedError:
            raise LedgerError(f"{path} is damaged and was left as it is. {_fix(backups)}") from None
        if isinstance(error, sqlite3.OperationalError):
            raise LedgerError(
                f"Cannot write in {path.parent}: {error}. Nothing was lost."
            ) from None
        raise


@contextmanager
def peek_at_ledger(path: Path) -> Iterator[Ledger]:
    """For a quick look that neither creates nor migrates it."""
    with closing(
        sqlite3.connect(f"{path.as_uri()}?mode=rw", timeout=BUSY_SECONDS, uri=True)
    ) as connection:
        yield Ledger(connection, Backups(path.parent))


def _version(path: Path) -> int:
    with closing(_connect(path)) as connection:
        if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'ledger'").fetchall():
            raise _DamagedError
        version = version_of(connection)
    if version > len(STEPS):
        raise LedgerError(f"{path} was written by a newer picker. Upgrade picker to open it.")
    return version


def _prepare(path: Path, backups: Backups, kind: Kind) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(".migration.lock")):
        if not path.exists():
            _create(path, backups, kind)
        elif (version := _version(path)) < len(STEPS):
            with closing(_connect(path)) as connection:
                backups.take(connection, f"before-format-{version + 1}")
            migrate(path)


def _create(path: Path, backups: Backups, kind: Kind) -> None:
    if newest := backups.newest():
        raise LedgerError(
            f"{path} is missing. Copy the newest backup, {newest}, to that name; "
            f"{_LOST} To start afresh, remove the backups."
        )
    with replacing(path) as draft:
        migrate(draft)
        with closing(_connect(draft)) as connection:
            connection.execute("INSERT INTO ledger VALUES (?)", (kind,))


def _fix(backups: Backups) -> str:
    if newest := backups.newest():
        return f"Move it aside and copy the newest backup, {newest}, to its name; {_LOST}"
    return "There is no backup; move it aside to start afresh."
