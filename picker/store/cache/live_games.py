"""Games read from the league's API, kept until Retrosheet publishes their season."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

import numpy as np

from picker.baseball import APPEARANCE, GAME, LINEUP, GameTables
from picker.store.cache.arrays import DamagedCacheError

_SCHEMA = """
CREATE TABLE IF NOT EXISTS parts (
    day INTEGER, game INTEGER, checksum INTEGER,
    games BLOB, lineups BLOB, appearances BLOB, PRIMARY KEY (day, game)
);
CREATE INDEX IF NOT EXISTS parts_summary ON parts (day, game, checksum);
"""
_DTYPES = (GAME, LINEUP, APPEARANCE)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class LiveGames:
    """One part for each day on which a game was played: two for a suspended game."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._path, timeout=30)) as connection, connection:
                connection.execute("PRAGMA synchronous = OFF")  # a cache need not outlive a crash
                connection.executescript(_SCHEMA)
                yield connection
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
                raise
            self._path.unlink(missing_ok=True)
            raise DamagedCacheError(self._path) from None

    def save(self, parts: list[tuple[date, int, GameTables]]) -> None:
        """Each is a day, a game and that game's play, of which the day's share is kept."""
        rows = []
        for day, game, play in parts:
            blobs = [table[table["day"] == day.toordinal()].tobytes() for table in play.tables]
            rows.append((day.toordinal(), game, zlib.crc32(b"".join(blobs)), *blobs))
        with self._open() as db:
            db.executemany("REPLACE INTO parts VALUES (?, ?, ?, ?, ?, ?)", rows)

    def held(self, first: date, last: date) -> set[tuple[date, int]]:
        query = "SELECT day, game FROM parts WHERE day BETWEEN ? AND ?"
        with self._open() as db:
            rows = db.execute(query, (first.toordinal(), last.toordinal()))
            return {(date.fromordinal(day), game) for day, game in rows}

    def checksums(self) -> dict[date, int]:
        """A number for each stored day that changes when its games do."""
        with self._open() as db:
            rows = db.execute("SELECT day, sum(checksum) FROM parts GROUP BY day ORDER BY day")
            return {date.fromordinal(day): checksum for day, checksum in rows}

    def load(self, first: date, last: date) -> GameTables:
        query = """SELECT rowid, checksum, games, lineups, appearances FROM parts
                   WHERE day BETWEEN ? AND ? ORDER BY day, game"""
        with self._open() as db:
            rows = db.execute(query, (first.toordinal(), last.toordinal())).fetchall()
            damaged = [row[:1] for row in rows if not _intact(*row[1:])]
            db.executemany("DELETE FROM parts WHERE rowid = ?", damaged)
        if damaged:
            raise DamagedCacheError(self._path.with_name(f"part of {self._path.name}"))
        blobs = [bytearray().join(row[column] for row in rows) for column in (2, 3, 4)]
        return GameTables(*map(np.frombuffer, blobs, _DTYPES, strict=False))

    def forget(self, year: int) -> None:
        span = (date(year, 1, 1).toordinal(), date(year, 12, 31).toordinal())
        with self._open() as db:
            db.execute("DELETE FROM parts WHERE day BETWEEN ? AND ?", span)


def _intact(checksum: int, *blobs: bytes) -> bool:
    whole = all(isinstance(blob, bytes) for blob in blobs)
    return whole and zlib.crc32(b"".join(blobs)) == checksum
