"""Bringing a ledger up to this version's format: one SQL file in `migrations/` for each step."""

import sqlite3
from functools import partial
from pathlib import Path

lazy from sqlite_utils import Database, Migrations

STEPS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))


def version_of(connection: sqlite3.Connection) -> int:
    """How many steps the ledger has had, known to this version or not."""
    (stamped,) = connection.execute("PRAGMA user_version").fetchone()
    (applied,) = connection.execute("SELECT count(*) FROM _sqlite_migrations").fetchone()
    return int(max(stamped, applied))


def migrate(path: Path) -> None:
    """Each step happens whole or not at all."""
    migrations = Migrations("picker")
    for number, step in enumerate(STEPS, 1):
        migrations(name=step.stem)(partial(_apply, number, step))  # type: ignore[type-var]
    with Database(path, execute_plugins=False) as db:
        migrations.apply(db)


def _apply(number: int, step: Path, db: Database) -> None:
    db.executescript(step.read_text(encoding="utf-8"))
    db.execute(f"PRAGMA user_version = {number}")
