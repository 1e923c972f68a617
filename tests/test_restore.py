"""Backups and `picker restore`, for a player who never starts a run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

FIRST, SECOND = "2040-04-01", "2040-04-02"


@pytest.fixture
def played(small):
    """He confirmed the advice on one day. On the next he chose for himself and set his streak."""
    small.at(f"{FIRST}T09:00").call("today")
    small.call("pick")
    last = small.at(f"{SECOND}T09:00").call_json("today")["candidates"][-1]
    small.call("streak", "set", 7)
    small.call("pick", last["batter_id"])
    small.call("grade", FIRST, picks(small)[0][1], "hit")
    return small


def picks(small):
    return small.rows("SELECT date, batter_id, confirmed FROM picks ORDER BY date, position")


@pytest.mark.parametrize("damage", [None, b"not a database" * 99], ids=["missing", "damaged"])
def test_the_newest_backup_has_all_that_he_typed(played, damage):
    ledger, before = played.state / "picks.db", played.call_json("history")
    ledger.write_bytes(damage) if damage else ledger.unlink()
    assert "`picker restore`" in played.call("history", fails=True)
    done = played.call_json("restore")
    assert (Path(done["backup"]).name, done["enter_again"]) == (f"picks-{SECOND}.db", [])
    assert (done["is_complete"], done["known_until"][:10]) == (False, SECOND)
    assert (done["kept"] and Path(done["kept"]).read_bytes()) == damage
    assert played.call_json("history") == before


def test_an_older_backup_comes_with_the_commands_that_make_up_for_it(played):
    before, newest = picks(played), played.state / "backups" / f"picks-{SECOND}.db"
    newest_content = newest.read_bytes()
    said = played.call("restore", FIRST)
    assert picks(played) != before and "set your streak to 7" in said
    played.call("today")
    for command in re.findall(r"`picker ((?:pick|grade) .*)`", said):
        played.call(*shlex.split(command))
    assert picks(played) == before
    assert played.rows("SELECT count(*) FROM graded_choices WHERE overridden AND counts") == [(1,)]
    assert newest_content in [copy.read_bytes() for copy in newest.parent.iterdir()]


def test_a_damaged_backup_is_refused_by_name_and_passed_over_otherwise(played):
    ledger, newest = played.state / "picks.db", played.state / "backups" / f"picks-{SECOND}.db"
    newest.write_bytes(newest.read_bytes()[:-9000])
    before = ledger.read_bytes()
    for typed in (SECOND, "2040-01-01", ledger, __file__):
        played.call("restore", typed, fails=True)
    assert ledger.read_bytes() == before
    done = played.call_json("restore")
    assert (Path(done["backup"]).name, len(done["enter_again"])) == (f"picks-{FIRST}.db", 3)


def test_a_released_ledger_can_be_restored(small, tmp_path):
    old = shutil.copy(Path(__file__).parent / "released" / "format-1.db", tmp_path)
    small.call("restore", old)
    assert small.rows("SELECT count(*) FROM day_choices") > [(0,)]


def test_a_backup_that_cannot_be_made_does_not_fail_the_entry(small, caplog):
    shutil.rmtree(small.state / "backups")
    (small.state / "backups").touch()
    small.call("streak", "set", 7)
    assert "No backup could be made" in caplog.text
    assert small.call_json("streak")["streak"] == 7
