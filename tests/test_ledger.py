import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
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


def enter(opened, streak, back_up=None):
    with opened() as db:
        enter_streak(db, StreakReset(DAY, streak, None), at("09:00", later=streak))
        if back_up:
            db.back_up(back_up)


def entered(opened):
    with opened() as db:
        db.check()
        return [reset.streak for reset in streak_resets(db, DAY.year)]


@contextmanager
def open_query(path):
    """In another process, as the locks of one process do not block each other the same way."""
    code = """if True:
        import sqlite3, sys
        db = sqlite3.connect(sys.argv[1])
        rows = db.execute("SELECT * FROM sqlite_master")
        print(bool(rows.fetchone()), flush=True)
        sys.stdin.read()
        rows.close(), db.close()"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, path], **pipes) as reader:
        assert reader.stdout.readline().strip() == b"True"
        yield reader


def test_an_open_query_holds_up_neither_an_entry_nor_its_backup(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(ledger, "BUSY_SECONDS", 0)
    with open_query(tmp_path / "picks.db"):
        enter(opened, 13, back_up=DAY)
        assert entered(opened) == [12, 13]
    with closing(sqlite3.connect(tmp_path / "backups" / f"picks-{DAY}.db")) as copy:
        assert copy.execute("SELECT count(*) FROM entries").fetchall() == [(2,)]
        assert copy.execute("PRAGMA journal_mode").fetchall() == [("delete",)]
    assert [file.name for file in (tmp_path / "backups").iterdir()] == [f"picks-{DAY}.db"]


@pytest.mark.parametrize(
    "reader_is_killed", [True, pytest.param(False, marks=pytest.mark.skipif("os.name != 'posix'"))]
)
def test_a_backup_copied_over_the_ledger_ignores_the_log_left_there(
    opened, tmp_path, reader_is_killed
):
    path = tmp_path / "picks.db"
    with open_query(path) as reader:
        for streak in range(13, 16):
            enter(opened, streak)
        if reader_is_killed:
            reader.kill(), reader.wait()
        assert (tmp_path / "picks.db-wal").stat().st_size > 0
        shutil.copyfile(tmp_path / "backups" / f"picks-{DAY}.db", path)
        assert entered(opened) == [12]
    assert entered(opened) == [12]


def test_the_ledgers_own_log_survives_a_kill(opened, tmp_path):
    with open_query(tmp_path / "picks.db") as reader:
        enter(opened, 13)
        reader.kill()
    assert (tmp_path / "picks.db-wal").stat().st_size > 0
    assert entered(opened) == [12, 13]


def test_a_plain_copy_is_whole_while_an_idle_program_has_the_ledger_open(opened, tmp_path):
    with closing(sqlite3.connect(tmp_path / "picks.db")) as idle:
        idle.execute("SELECT * FROM entries").fetchall()
        enter(opened, 13)
        assert (tmp_path / "picks.db-wal").stat().st_size == 0


def test_the_newest_backup_is_told_by_its_content_and_is_sound(opened, tmp_path):
    for streak in (13, 14):
        enter(opened, streak, back_up=DAY + timedelta(days=streak))
    first, second, third = sorted((tmp_path / "backups").iterdir())
    first = first.rename(first.with_name("picks-2041-01-01.db"))
    for age, copy in enumerate((first, second, third)):
        os.utime(copy, (0, 10**9 - age))
    assert Backups(first.parent).newest() == third
    third.write_bytes(third.read_bytes()[:-4096] + b"\xff" * 4096)
    assert Backups(first.parent).newest() == second


def test_a_backup_is_never_replaced_by_one_that_lacks_its_entries(opened, tmp_path):
    next_day, folder = DAY + timedelta(days=1), tmp_path / "backups"
    enter(opened, 13, back_up=next_day)
    richer = (folder / f"picks-{next_day}.db").read_bytes()
    shutil.copyfile(folder / f"picks-{DAY}.db", tmp_path / "picks.db")
    for streak in (14, 15):  # by now it has more entries, but not the same ones
        enter(opened, streak, back_up=next_day)
    assert [kept.read_bytes() for kept in folder.glob("*kept*")] == [richer]
    assert Backups(folder).newest().name == f"picks-{next_day}.db"


def test_backups_dated_by_a_wrong_clock_do_not_push_out_todays(opened, tmp_path):
    with opened() as db:
        for day in [*(date(2050, 5, n) for n in range(1, 16)), DAY]:
            db.back_up(day)
    assert (tmp_path / "backups" / f"picks-{DAY}.db").exists()
