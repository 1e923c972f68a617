"""One SQLite file of measurements, which are matched to either source's plate appearances."""

import logging
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from picker.baseball import TRACKING, Table, find

log = logging.getLogger("picker")

# The stored format, which must never change: one row for each plate appearance, in order.
MEASUREMENT = np.dtype(
    [
        ("day", "<i4"),
        ("batter", "<i8"),
        ("pitcher", "<i8"),
        ("exit_speed", "<f4"),
        ("launch_angle", "<f4"),
        ("fastball_speed", "<f4"),
    ]
)
_SCHEMA = """
CREATE TABLE IF NOT EXISTS games (
    day INTEGER, game INTEGER, number INTEGER, measured INTEGER, checksum INTEGER, rows BLOB,
    PRIMARY KEY (day, game)
);
CREATE INDEX IF NOT EXISTS games_summary ON games (day, game, checksum);
"""
# A later reading corrects an earlier one, unless it has lost most of the measurements.
_SAVE = """INSERT INTO games VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
           SET (measured, checksum, rows) = (excluded.measured, excluded.checksum, excluded.rows)
           WHERE excluded.measured >= 0.9 * measured"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Measurements:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "tracking.db"

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=30)) as db, db:
            db.executescript(_SCHEMA)
            yield db

    @contextmanager
    def _surviving_damage(self) -> Iterator[None]:
        """Forecasts go on without a damaged file, which is kept in case it can be recovered."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
                raise
            names = (self._path.with_name(f"damaged-{number}.db") for number in count(1))
            aside = self._path.rename(next(name for name in names if not name.exists()))
            log.warning("%s was damaged, and has been moved to %s.", self._path, aside.name)

    def _read(self, query: str, *values: int) -> list[Any]:
        if self._path.exists():
            with self._surviving_damage(), self._open() as db:
                return db.execute(query, values).fetchall()
        return []

    def save(self, games: Iterable[tuple[date, int, int, Table]]) -> None:
        """Each is a day, a game, its number in a doubleheader, and its plate appearances."""
        rows = []
        for day, game, number, appearances in games:
            that_day = appearances[appearances["day"] == day.toordinal()]
            measured = sum(int((~np.isnan(that_day[name])).sum()) for name in TRACKING)
            kept = that_day[list(MEASUREMENT.names or ())].astype(MEASUREMENT)
            blob = kept.tobytes() if measured else b""
            rows.append((day.toordinal(), game, number, measured, zlib.crc32(blob), blob))
        for _ in range(2 if rows else 0):  # the second time into a new file
            with self._surviving_damage():
                with self._open() as db:
                    db.executemany(_SAVE, rows)
                return

    def held(self, first: date, last: date) -> set[tuple[date, int]]:
        """The games that have been read for measurements, whether or not they had any."""
        query = "SELECT day, game FROM games WHERE day BETWEEN ? AND ?"
        rows = self._read(query, first.toordinal(), last.toordinal())
        return {(date.fromordinal(day), game) for day, game in rows}

    def checksums(self) -> dict[int, int]:
        """A number for each stored `day` that changes when its measurements do."""
        query = "SELECT day, sum(checksum) FROM games WHERE checksum GROUP BY day ORDER BY day"
        return dict(self._read(query))

    def fill_in(self, appearances: Table) -> None:
        """Write the stored measurements into rows that lack them. Players must have MLB's ids."""
        if not len(appearances):
            return
        query = "SELECT checksum, rows FROM games WHERE day BETWEEN ? AND ? ORDER BY day, number"
        games = self._read(query, int(appearances["day"].min()), int(appearances["day"].max()))
        intact = (b for checksum, b in games if isinstance(b, bytes) and zlib.crc32(b) == checksum)
        stored = np.frombuffer(b"".join(intact), MEASUREMENT)
        if not len(stored):
            return
        places = _match(stored, appearances)
        for name in TRACKING:
            lacking = (places >= 0) & np.isnan(appearances[name])
            appearances[name][lacking] = stored[name][places[lacking]]


def _match(stored: Table, appearances: Table) -> Table:
    """Each plate appearance's place in `stored`, or -1.

    Retrosheet and MLB number games differently, so rows are matched by the day, the two players
    and how often they had already met that day.
    """
    pairs = np.zeros(len(stored) + len(appearances), np.int64)
    for name in ("day", "batter", "pitcher"):
        values, codes = np.unique(np.append(stored[name], appearances[name]), return_inverse=True)
        pairs = pairs * len(values) + codes
    keys = []
    for meetings in np.split(pairs, [len(stored)]):
        order = np.argsort(meetings, kind="stable")
        earlier = np.empty_like(order)
        earlier[order] = np.arange(len(order)) - np.searchsorted(meetings[order], meetings[order])
        keys.append(meetings * 100 + earlier)
    return find(*keys)
