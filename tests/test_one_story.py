"""Every interface tells the same story, and only the right ones write it down."""

import ast
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import picker
from picker.baseball import GameStatus
from picker.render.notes import SENTENCES
from picker.sources.league import LineupPlayer
from tests.harness import DAY, HOUR, MINUTE, at


def first_pick(player):
    return min(player.picks(), key=lambda pick: pick.locks_at)


def test_a_locked_pick_stays_locked_when_the_cache_is_deleted(advised):
    advised.live_until(first_pick(advised).locks_at - HOUR)
    advised.live_until(first_pick(advised).locks_at - MINUTE)
    picks, pick = advised.picks(), first_pick(advised)
    shutil.rmtree(advised.settings.cache)
    later = {"status": GameStatus.SCHEDULED, "starts_at": pick.locks_at + 3 * HOUR}
    advised.league.change(pick.game_pk, **later)
    advised.league.scratch(pick)
    assert advised.run(pick.locks_at + 15 * MINUTE) == []
    assert advised.picks() == picks and advised.json("today")["locked"]


@pytest.mark.parametrize(
    "command", ["report", "history", "calibration", "odds", "streak", "status"]
)
def test_a_look_writes_nothing_even_when_the_advice_would_change(advised, command):
    before = advised.dump()
    advised.cli(command, env={"PICKER_TARGET": "12"})
    assert advised.dump() == before


def test_only_today_stores_advice(advised):
    advice = advised.rows("SELECT * FROM advice")
    advised.cli("streak", "set", 56)
    advised.cli("why", advised.picks()[0].batter_id)
    assert advised.rows("SELECT * FROM advice") == advice
    advised.cli("today")
    assert len(advised.rows("SELECT * FROM advice")) == len(advice) + 1


def test_the_page_names_the_pick_that_counts_when_the_advice_has_moved_on(advised):
    names = " + ".join(pick.name for pick in advised.day().picks)
    advised.cli("streak", "set", 56)
    advised.cli("report")
    page = advised.settings.report.read_text(encoding="utf-8")
    assert f"picker assumes {names}." in page and "assumes you will" not in page
    assert advised.json("history")[-1]["action"] == "double"


def test_a_fresh_ledger_beside_an_old_cache_finds_the_days_games(advised):
    shown = advised.json("today")["candidates"]
    advised.settings.ledger.unlink()
    with advised.context() as context:
        assert context.run_state.week_read is None
    assert len(advised.run()) == 1
    assert advised.json("today")["candidates"] == shown


def test_status_remembers_an_undelivered_message_until_one_is_delivered(player):
    player.delivering = False
    player.run(at("09:00"))
    player.run(at("23:50"))
    assert "was not delivered" in player.cli("status", fails=True)
    player.delivering = True
    player.run(at("09:00", later=1))
    assert "All is well" in player.cli("status")


def test_what_the_player_was_told_stays_as_it_was_told(advised):
    told, pick = advised.rows("SELECT * FROM choices"), first_pick(advised)
    advised.league.change(pick.game_pk, starts_at=pick.locks_at - HOUR)
    starter = LineupPlayer(2, "Late Call", 1)
    advised.league.change_sides(pick.game_pk, lambda side: side._replace(pitcher=starter))
    assert len(advised.run(at("09:20"))) == 1
    assert advised.rows("SELECT * FROM choices")[: len(told)] == told


@pytest.mark.parametrize(
    ("assume", "seen", "counts"),
    [("seen", True, True), ("seen", False, False), ("always", False, True), ("never", True, False)],
)
def test_whether_advice_counts_is_decided_on_delivery_and_stays(player, assume, seen, counts):
    player.settings, player.seen = replace(player.settings, assume=assume), seen
    assert len(player.run(at("09:00"))) == 1
    player.settings = replace(player.settings, assume="seen" if assume == "never" else "never")
    player.run(at("09:00", later=1))
    assert (player.day() is not None) == counts
    query = "SELECT DISTINCT result != 'pending' FROM graded_choices WHERE date = ? AND advised"
    assert player.rows(query, DAY) == [(1,)]


def test_every_note_has_a_sentence():
    used = {
        call.args[0].value
        for file in Path(picker.__file__).parent.rglob("*.py")
        for call in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call)
        and getattr(call.func, "id", "") in ("note", "RefusalError")
        and isinstance(call.args[0], ast.Constant)
    }
    assert len(used) > 50 and used - SENTENCES.keys() == set()
