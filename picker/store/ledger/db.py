"""Opening `picks.db` safely, and the few ways in which it is read and written."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, Literal

lazy from filelock import FileLock

from picker.errors import PickerError
from picker.store.files import replacing
from picker.store.ledger import wal
from picker.store.ledger.backups import Backups
from picker.store.ledger.migrate import STEPS, migrate, version_of
from picker.store.run_lock import require_turn

type Kind = Literal["real", "replay", "simulated"]
BUSY_SECONDS = 30
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_DISK_TROUBLE = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
)
_NO_BACKUP = "There is no backup; move it aside to start afresh."

log = logging.getLogger("picker")

sqlite3.register_adapter(date, date.isoformat)
sqlite3.register_adapter(datetime, lambda instant: instant.astimezone(UTC).isoformat())


class LedgerError(PickerError):
    """The ledger cannot be used until a person acts."""


class _DamagedError(Exception):
    pass


class Ledger:
    def __init__(self, connection: sqlite3.Connection, backups: Backups) -> None:
        self._connection, self.backups, self._is_checked = connection, backups, False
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
            require_turn()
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
        """Look for damage anywhere in the file, once for each time that it is opened."""
        if not self._is_checked and self.value("PRAGMA quick_check(1)") != "ok":
            raise _DamagedError
        self._is_checked = True

    def back_up(self, day: date) -> None:
        """Make that day's copy, or renew it if it lacks an entry or advice that was delivered."""
        if self.backups.is_current(self._connection, day):
            return
        self.check()  # a good copy must not give way to a damaged one
        # Writers wait, or an older copy by one process could replace a newer one by another.
        path = Path(self.value("SELECT file FROM pragma_database_list"))
        with self.writing(), closing(_connect(path)) as source:
            self.backups.take_daily(source, day)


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
        with closing(_open(path, backups, kind, read_only)) as connection:
            ledger = Ledger(connection, backups)
            if ledger.kind == "real" and kind != "real":
                raise PickerError(
                    f"{path} was begun on the real clock, so PICKER_NOW is refused. "
                    "Unset it, or replay with another --state folder."
                )
            read_only = read_only or not wal.can_write(path)  # a look needs no more
            ledger.execute(f"PRAGMA query_only = {read_only}")
            try:
                yield ledger
            finally:
                if not read_only:
                    wal.flush(connection)
    except (_DamagedError, sqlite3.DatabaseError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _DAMAGE or type(error) is _DamagedError:
            raise LedgerError(f"{path} is damaged and was left as it is. {_fix(backups)}") from None
        if code == sqlite3.SQLITE_BUSY:
            raise LedgerError(
                f"Another program has locked {path}. Close it, or if it is a suspended picker "
                "command, resume it with `fg`. Nothing was lost."
            ) from None
        if code in _DISK_TROUBLE:
            raise _cannot_write(path, error) from None
        raise


@contextmanager
def peek_at_ledger(path: Path) -> Iterator[Ledger]:
    """For a quick look that neither creates, migrates nor mends it."""
    if not wal.can_write(path) or wal.has_foreign_log(path):
        raise LedgerError(f"{path} is not ready for a run.")
    with closing(
        sqlite3.connect(f"{path.as_uri()}?mode=rw", timeout=BUSY_SECONDS, uri=True)
    ) as connection:
        yield Ledger(connection, Backups(path.parent))


def lock_for_replacing(path: Path) -> FileLock:
    """Held while the file is created, migrated or restored."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(path.with_name(".migration.lock"), timeout=4 * BUSY_SECONDS)


def _open(path: Path, backups: Backups, kind: Kind, read_only: bool) -> sqlite3.Connection:
    if path.exists() and not wal.can_write(path):
        return _open_unwritable(path)
    try:
        if not _is_ready(path, read_only):
            _prepare(path, backups, kind)
    except sqlite3.OperationalError as error:
        # On a full disk, SQLite has no room for the log's index.
        if read_only and path.exists() and error.sqlite_errorcode & 0xFF in _DISK_TROUBLE:
            return _open_unwritable(path)
        raise
    return _connect(path)


def _open_unwritable(path: Path) -> sqlite3.Connection:
    has_log = wal.has_logged_writes(path) and not wal.has_foreign_log(path)
    connection = _connect(path) if has_log else wal.connect_without_log(path)
    try:
        if _checked_version(connection, path) < len(STEPS):
            raise _cannot_write(path, "it must be writable once, to be upgraded")
    except BaseException:
        connection.close()
        raise
    return connection


def _is_ready(path: Path, read_only: bool) -> bool:
    if not path.exists() or wal.has_foreign_log(path):
        return False
    with closing(_connect(path)) as connection:
        is_current = _checked_version(connection, path) == len(STEPS)
        return is_current and (read_only or not _lacks_log(connection))


def _lacks_log(connection: sqlite3.Connection) -> bool:
    is_simulated = connection.execute("SELECT clock FROM ledger").fetchall() == [("simulated",)]
    return not (is_simulated or wal.is_on(connection))


def _checked_version(connection: sqlite3.Connection, path: Path) -> int:
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'ledger'").fetchall():
        raise _DamagedError
    if (version := version_of(connection)) > len(STEPS):
        raise LedgerError(f"{path} was written by a newer picker. Upgrade picker to open it.")
    return version


def _prepare(path: Path, backups: Backups, kind: Kind) -> None:
    with lock_for_replacing(path):
        if not path.exists():
            _create(path, backups, kind)
        if wal.has_foreign_log(path):
            wal.drop_foreign_log(path)
        with closing(_connect(path)) as connection:
            if (version := _checked_version(connection, path)) < len(STEPS):
                backups.take(connection, f"before-format-{version + 1}")
                migrate(path)
                log.info("Upgraded %s. A copy from before is in %s.", path, backups.folder)
            if _lacks_log(connection):
                wal.turn_on(connection)


def _create(path: Path, backups: Backups, kind: Kind) -> None:
    if backups.exist():
        raise LedgerError(
            f"{path} is missing. {_fix(backups)} To start afresh, remove {backups.folder}."
        )
    with replacing(path) as draft:
        migrate(draft)
        with closing(_connect(draft)) as connection:
            connection.execute("INSERT INTO ledger VALUES (?)", (kind,))


def _cannot_write(path: Path, cause: object) -> LedgerError:
    return LedgerError(
        f"Cannot write in {path.parent}: {cause}. Make sure that the disk has room and that you "
        "may write there. Nothing was lost."
    )


def _fix(backups: Backups) -> str:
    if newest := backups.newest():
        return f"Run `picker restore` to go back to the newest backup, {newest}."
    return "There is no sound backup." if backups.exist() else _NO_BACKUP
