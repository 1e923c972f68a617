"""Copies of the ledger: one a day, and one before each migration."""

import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

from picker.store.files import replacing

DAILY_COPIES = 14


class Backups:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def newest(self) -> Path | None:
        copies = self.folder.glob("picks-*.db")
        return max(copies, key=lambda copy: (copy.stat().st_mtime, copy.name), default=None)

    def has(self, day: date) -> bool:
        return (self.folder / f"picks-{day}.db").exists()

    def take_daily(self, ledger: sqlite3.Connection, day: date) -> None:
        self.take(ledger, str(day))
        for old in sorted(self.folder.glob("picks-????-??-??.db"))[:-DAILY_COPIES]:
            old.unlink()

    def take(self, ledger: sqlite3.Connection, label: str) -> None:
        with (
            replacing(self.folder / f"picks-{label}.db") as draft,
            closing(sqlite3.connect(draft)) as copy,
        ):
            copy.execute("PRAGMA journal_mode = OFF")  # the draft is thrown away on any failure
            ledger.backup(copy)
