import os
import sqlite3
from contextlib import closing
from datetime import date, timedelta

import pytest

from picker.contest.streak import StreakReset
from picker.errors import PickerError
from picker.store.ledger import db as ledger
from picker.store.ledger import migrate
from picker.store.ledger.backups import Backups
from picker.store.ledger.db import LedgerError, open_ledger
from picker.store.ledger.entries import enter_streak, streak_resets
from tests.harness import DAY, at

ENTERED = [StreakReset(DAY, 12, None)]


@pytest.fixture
def opened(tmp_path):
    def opened(clock="real"):
        return open_ledger(tmp_path / "picks.db", Backups(tmp_path / "backups"), clock)

    with opened() as db:
        enter_streak(db, ENTERED[0], at("09:00"))
        db.back_up(DAY)
    return opened


def add_step(monkeypatch, folder, sql):
    (step := folder / "900_later.sql").write_text(sql)
    for module in (migrate, ledger):
        monkeypatch.setattr(module, "STEPS", [*module.STEPS, step])


def test_a_migration_keeps_the_rows_and_takes_a_backup_first(opened, tmp_path, monkeypatch):
    add_step(monkeypatch, tmp_path, "ALTER TABLE entries ADD COLUMN remark TEXT;")
    with opened() as db:
        assert streak_resets(db, DAY.year) == ENTERED
        assert db.value("SELECT count(remark) FROM entries") == 0
    (backup,) = (tmp_path / "backups").glob("picks-before-format-*.db")
    with closing(sqlite3.connect(backup)) as copy:
        assert migrate.version_of(copy) == len(migrate.STEPS) - 1


def test_a_migration_that_fails_half_way_changes_nothing(opened, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(sqlite3.OperationalError):
        add_step(patch, tmp_path, "DELETE FROM entries; SELECT * FROM nowhere;")
        with opened():
            pass
    with opened() as db:
        assert streak_resets(db, DAY.year) == ENTERED


def test_a_ledger_from_a_newer_version_is_refused(opened, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        add_step(patch, tmp_path, "CREATE TABLE later (id INTEGER);")
        with opened():
            pass
    with pytest.raises(LedgerError, match="newer picker"), opened():
        pass


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"not a database" * 99,
        lambda data: data[: len(data) // 2],
        lambda data: data[:-20000] + b"\xff" * 20000,
    ],
)
def test_a_damaged_ledger_is_left_alone_and_the_backup_is_named(opened, tmp_path, spoil):
    path = tmp_path / "picks.db"
    path.write_bytes(damaged := spoil(path.read_bytes()))
    with pytest.raises(LedgerError, match=f"damaged.*picks-{DAY}.db"), opened() as db:
        db.check()
    assert path.read_bytes() == damaged


def test_a_missing_ledger_with_backups_is_not_made_anew(opened, tmp_path):
    (path := tmp_path / "picks.db").unlink()
    with pytest.raises(LedgerError, match=f"missing.*picks-{DAY}.db"), opened():
        pass
    assert not path.exists()
    (tmp_path / "backups" / f"picks-{DAY}.db").rename(path)
    with opened() as db:
        assert streak_resets(db, DAY.year) == ENTERED


def test_the_last_fourteen_daily_backups_are_kept(opened, tmp_path):
    days = [date(2040, 5, 1) + timedelta(days=n) for n in range(20)]
    with opened() as db:
        for day in days:
            db.back_up(day)
    kept = sorted(file.name for file in (tmp_path / "backups").iterdir())
    assert kept == [f"picks-{day}.db" for day in days[-14:]]


def test_a_ledger_begun_on_the_real_clock_refuses_another(opened):
    with pytest.raises(PickerError, match="PICKER_NOW is refused"), opened("replay"):
        pass


def test_a_draft_left_by_a_kill_is_cleared_but_not_one_being_written(opened, tmp_path):
    left, busy = (tmp_path / "backups" / f".picks-{DAY}.db.{pid}.picker-draft" for pid in (1, 2))
    foreign = tmp_path / "backups" / ".letter.1.draft"
    for file in (left, busy, foreign):
        file.touch()
    for file in (left, foreign):
        os.utime(file, (0, 0))
    with opened() as db:
        db.back_up(DAY + timedelta(days=1))
    assert (left.exists(), busy.exists(), foreign.exists()) == (False, True, True)
