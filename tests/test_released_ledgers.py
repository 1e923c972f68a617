"""A ledger written by each released version opens whole.

`released/format-1.db` is eight days of a four-team simulated league, written by release 1.0, with
picks, a pass, a set streak, a grade, a pause and an undo. The JSON is what that release showed.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from picker.sources.simulated import SimulatedLeague
from tests.harness import Harness, at

RELEASED = Path(__file__).with_name("released")
SHOWN = json.loads((RELEASED / "format-1.json").read_text(encoding="utf-8"))
LAST_DAY = date(2040, 4, 8)


@pytest.fixture
def upgraded(tmp_path):
    shutil.copy(RELEASED / "format-1.db", tmp_path / "picks.db")
    player = Harness(tmp_path)
    player.league.real = SimulatedLeague(3, teams=4, days=40, clock=lambda: player.now)
    return player


def test_every_stored_value_and_view_is_as_it_was(upgraded):
    with closing(
        sqlite3.connect(f"{(RELEASED / 'format-1.db').as_uri()}?immutable=1", uri=True)
    ) as old:
        query = "SELECT name FROM sqlite_master WHERE type != 'index' AND name NOT GLOB '_*'"
        names = [name for (name,) in old.execute(query)]
        for name in names:
            rows = old.execute(f"SELECT * FROM {name}")
            columns = ", ".join(column for column, *_ in rows.description)
            now = upgraded.rows(f"SELECT {columns} FROM {name}")
            assert sorted(now, key=repr) == sorted(rows, key=repr), name
    assert {"entries", "picks", "graded_choices"} < set(names)
    assert upgraded.rows("PRAGMA foreign_key_check") == []


def test_the_commands_show_what_the_old_release_showed(upgraded):
    at_the_time = {"env": {"PICKER_NOW": at("09:00", LAST_DAY).isoformat()}}
    assert upgraded.json("history", **at_the_time) == SHOWN["history"]
    assert upgraded.json("history", "--streaks", **at_the_time) == SHOWN["streaks"]
    assert upgraded.json("streak", **at_the_time).items() >= SHOWN["streak"].items()
    reason = upgraded.json("today", "--date", "2040-04-05", **at_the_time)["reason"]
    assert reason.lower() == f"{SHOWN['reason']}.".lower()


def test_play_goes_on_without_repeating_the_days_message(upgraded):
    assert upgraded.run(at("09:05", LAST_DAY)) == []
    assert "Took back your pause" in upgraded.cli("undo")
    assert upgraded.run(at("09:00", LAST_DAY, later=2))
