"""Real processes on the small league: the daemon, kills, races and other programs."""

import os
import signal
import sqlite3
import time
from contextlib import closing
from datetime import datetime

import pytest

from benchmarks import audit, crashes
from tests.small_league import OPENING_DAY

MORNING = f"{OPENING_DAY}T09:00"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def test_days_played_over_http_agree_with_the_box_scores(small, league):
    for day in range(1, 6):
        small.at(f"2040-04-{day:02}T09:00").call("run")
        small.call("pick")
    history = small.call_json("history")[:-1]
    assert len(history) == 4 and any(day["picks"] for day in history)
    assert small.call_json("status")["learned_through"] == "2040-04-04"
    assert audit.disagreements(league, history) == []
    history[-1]["streak"] += 1
    assert len(audit.disagreements(league, history)) == 1


def test_two_runs_at_once_send_one_message(small, league):
    small.at(MORNING).variables["PICKER_NOTIFY"] = league.notify
    runs = [small.start("run"), small.start("run")]
    printed = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0]
    assert (sorted(map(bool, printed)), len(league.messages)) == ([False, True], 1)
    before = (small.state / "picks.db").read_bytes()
    assert small.call("run") == ""
    assert (small.state / "picks.db").read_bytes() == before


@posix_only
def test_kills_and_races_leave_the_ledger_whole(small):
    landed, _ = crashes.survive(small, kills=4, first_day=OPENING_DAY)
    assert landed >= 4


@posix_only
def test_the_daemon_runs_at_start_writes_the_report_and_stops_on_sigterm(small, league):
    small.at(MORNING).variables["PICKER_NOTIFY"] = league.notify
    small.variables["PICKER_HEARTBEAT_URL"] = league.heartbeat_url
    daemon, deadline = small.start("daemon"), time.monotonic() + 120
    while not league.heartbeats and time.monotonic() < deadline:
        time.sleep(0.1)
    daemon.send_signal(signal.SIGTERM)
    errors = daemon.communicate(timeout=30)[1]
    assert (daemon.returncode, "Traceback" in errors, len(league.messages)) == (0, False, 1)
    assert (small.state / "report.html").exists()
    assert "Sent: " in (small.state / "picker.log").read_text(encoding="utf-8")
    asked = len(league.requests)
    assert small.call("run", "--scheduled") == ""
    assert (len(league.requests), league.heartbeats) == (asked, 1)
    assert small.call_json("status")["ok"]


def test_a_pick_is_recorded_while_another_program_has_a_query_open(small):
    small.at(MORNING).call("today")
    with closing(sqlite3.connect(small.state / "picks.db")) as other:
        rows = other.execute("SELECT * FROM forecasts")
        assert rows.fetchone()
        small.picker("pass")
        rows.close()
    assert small.call_json("history")[-1]["action"] == "pass"


def test_in_an_outage_today_gives_no_advice_rather_than_a_pass(small, league):
    league.status = 403
    assert "No advice yet." in small.at(MORNING).call("today", "--json", fails=True)


@pytest.mark.parametrize(
    ("eve", "zone", "due"),
    [
        ("2040-03-10T12:00-05:00", "Asia/Tokyo", "2040-03-11T08:00-04:00"),
        ("2039-11-05T12:00-04:00", "America/Los_Angeles", "2039-11-06T08:00-05:00"),
    ],
)
def test_the_day_begins_at_eight_eastern_when_clocks_change_in_any_zone(small, eve, zone, due):
    small.variables["TZ"] = zone
    assert small.run(eve) == ""
    next_due = small.call_json("status")["next_due"]
    assert datetime.fromisoformat(next_due) == datetime.fromisoformat(due)
