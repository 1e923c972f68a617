"""Games read from the league's API, kept until Retrosheet publishes their season."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from picker.baseball import GameTables, Table
from picker.store.cache.arrays import DTYPES, DamagedCacheError, with_columns

_SCHEMA = """
CREATE TABLE IF NOT EXISTS parts (
    day INTEGER, game INTEGER, checksum INTEGER,
    games BLOB, lineups BLOB, appearances BLOB, PRIMARY KEY (day, game)
);
CREATE INDEX IF NOT EXISTS parts_summary ON parts (day, game, checksum);
CREATE TABLE IF NOT EXISTS layout (columns TEXT);
"""
# The blobs are raw rows, so the file notes their columns. Version 1 did not, and used these.
_FIRST_LAYOUT = (
    "game:i8 day:i4 park:i8 number:i1 start:i2 night:? innings:i1 temperature:f4 wind:f4 indoors:? "
    "home:i8 away:i8 home_pitcher:i8 away_pitcher:i8 home_throws:i1 away_throws:i1 suspended:?\n"
    "game:i8 day:i4 team:i8 batter:i8 slot:i1 position:i1 bats:i1 confirmed:? start_chance:f4\n"
    "game:i8 day:i4 park:i8 team:i8 opponent:i8 home:? resumed:? inning:i1 slot:i1 batter:i8 "
    "pitcher:i8 bats:i1 throws:i1 outcome:i1 contact:i1 pitches:i1 swings:i1 whiffs:i1 "
    "called_strikes:i1"
)
_SAVE = "REPLACE INTO parts VALUES (?, ?, ?, ?, ?, ?)"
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
                _convert(connection)
                yield connection
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
                raise
            self._path.unlink(missing_ok=True)
            raise DamagedCacheError(self._path) from None

    def save(self, parts: list[tuple[date, int, GameTables]]) -> None:
        """Each is a day, a game and that game's play, of which the day's share is kept."""
        rows = [
            _row(day.toordinal(), game, [t[t["day"] == day.toordinal()] for t in play.tables])
            for day, game, play in parts
        ]
        with self._open() as db:
            db.executemany(_SAVE, rows)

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
            damaged = [row[:1] for row in rows if not _intact(DTYPES.values(), *row[1:])]
            db.executemany("DELETE FROM parts WHERE rowid = ?", damaged)
        if damaged:
            raise DamagedCacheError(self._path.with_name(f"part of {self._path.name}"))
        blobs = [bytearray().join(row[column] for row in rows) for column in (2, 3, 4)]
        return GameTables(*map(np.frombuffer, blobs, DTYPES.values(), strict=False))

    def forget(self, year: int) -> None:
        span = (date(year, 1, 1).toordinal(), date(year, 12, 31).toordinal())
        with self._open() as db:
            db.execute("DELETE FROM parts WHERE day BETWEEN ? AND ?", span)


def _row(day: int, game: int, tables: Iterable[Table]) -> tuple[int | bytes, ...]:
    blobs = [table.tobytes() for table in tables]
    return day, game, zlib.crc32(b"".join(blobs)), *blobs


def _intact(dtypes: Iterable[np.dtype[Any]], checksum: int, *blobs: bytes) -> bool:
    pairs = zip(blobs, dtypes, strict=True)
    whole = all(isinstance(blob, bytes) and not len(blob) % dtype.itemsize for blob, dtype in pairs)
    return whole and zlib.crc32(b"".join(blobs)) == checksum


def _convert(db: sqlite3.Connection) -> None:
    """Rewrite the games of another version with today's columns, to save fetching them again."""
    layout = "\n".join(" ".join(f"{c[0]}:{c[1]}" for c in t.descr) for t in DTYPES.values())
    query = "SELECT coalesce(max(columns), ?) FROM layout"
    if db.execute(query, [""]).fetchone() == (layout,):
        return
    db.execute("BEGIN IMMEDIATE")  # another process may be converting too
    (stored,) = db.execute(query, [_FIRST_LAYOUT]).fetchone()
    try:
        old = [np.dtype([tuple(c.split(":")) for c in line.split()]) for line in stored.split("\n")]
        rows = []
        for day, game, checksum, *blobs in db.execute("SELECT * FROM parts"):
            if _intact(old, checksum, *blobs):
                tables = map(np.frombuffer, blobs, old, strict=True)
                rows.append(
                    _row(day, game, map(with_columns, tables, DTYPES.values(), strict=True))
                )
    except (AttributeError, TypeError, ValueError) as error:
        raise sqlite3.DatabaseError("unreadable layout") from error
    db.execute("DELETE FROM parts")
    db.executemany(_SAVE, rows)
    db.execute("DELETE FROM layout")
    db.execute("INSERT INTO layout VALUES (?)", [layout])
    db.commit()
