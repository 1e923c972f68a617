"""Whatever stops the advice reaches the phone once, with the fix, and so does the recovery."""

import errno
import os
import shutil
import signal
import stat
import threading
import time
from datetime import datetime, timedelta

import pytest

from picker.daemon import alarms, run
from picker.render.alarms import NEEDS_YOU, RECOVERY, STOPPED
from picker.settings import Settings, load_settings
from picker.store import run_lock
from picker.store.alarms import Fault
from tests.small_league import SECRET

WORKING = RECOVERY[0]
MORNING = "2040-04-01T09:00"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, modes and limits")


@pytest.fixture(autouse=True)
def no_page(monkeypatch):
    """Drawing the report takes longer than all the rest of a run."""
    monkeypatch.setattr(run, "is_page_current", lambda _context: True)


@pytest.fixture
def config(small, league):
    path = small.state / "config.toml"

    def write(more="", notify=f'notify = "{league.notify}"'):
        text = f'{notify}\nheartbeat_url = "{league.heartbeat_url}"\n{more}'
        path.write_text(text, encoding="utf-8")
        return path

    write()
    return write


def scheduled(small, now=None, fails=False, times=1):
    """The titles of the alarms and recoveries that these runs sent."""
    messages = small.standin.messages
    before = len(messages)
    for _ in range(times):
        small.at(now or small.now).call("run", "--scheduled", fails=fails)
    return [title for title, _ in messages[before:] if title in (STOPPED, NEEDS_YOU, WORKING)]


def test_a_slip_made_before_any_run_is_told_with_its_fix(small, league, config):
    config("morning = 8:30")
    assert scheduled(small, fails=True, times=3) == [STOPPED]
    assert 'line 3: write it as morning = "8:30"' in league.messages[0][1]
    assert "8:30" in (small.state / "picker.log").read_text(encoding="utf-8")
    assert league.heartbeats == 0
    config('morning = "8:30"')
    assert scheduled(small, times=2) == [WORKING]
    assert league.heartbeats == 1


@pytest.mark.parametrize("slip", ["notify = json://oops", 'notfy = "a://b"', 'notify = "oops://b"'])
def test_a_slip_in_the_destination_is_told_to_the_last_good_one(small, config, slip):
    assert scheduled(small) == []
    config(notify=slip)
    assert scheduled(small, fails=True, times=2) == [STOPPED]
    config()
    assert scheduled(small) == [WORKING]


@pytest.mark.parametrize("lose", [os.unlink, lambda path: os.truncate(path, 0)])
def test_a_lost_config_is_told_but_a_destination_removed_is_forgotten(small, config, lose):
    scheduled(small)
    lose(config())
    assert scheduled(small, times=2) == [STOPPED]
    config(notify="")
    assert scheduled(small) == []
    assert SECRET not in Settings(small.state).alarm_file.read_text(encoding="utf-8")


@posix_only
def test_each_state_folder_has_a_private_file_outside_it(small, config, tmp_path):
    scheduled(small)
    path = Settings(small.state).alarm_file
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert not path.is_relative_to(small.state)
    assert path != Settings(tmp_path / "other" / small.state.name).alarm_file


def test_a_destination_given_to_init_is_remembered_before_any_run(small, league):
    small.call("init", "--notify", league.notify)
    (small.state / "config.toml").write_text("target = 30", encoding="utf-16")
    assert scheduled(small, fails=True) == [STOPPED]


def test_a_typed_run_shows_its_error_and_sends_no_alarm(small, league, config):
    config("target = 0")
    assert "target must be" in small.call("run", fails=True)
    assert league.messages == []


def test_a_damaged_ledger_is_told_and_so_is_its_restoring(small, league, config):
    (small.state / "picks.db").write_bytes(b"damaged")
    assert scheduled(small, fails=True, times=2) == [STOPPED]
    assert "`picker restore`" in league.messages[0][1]
    small.call("restore")
    assert scheduled(small) == [WORKING]


def test_a_crash_is_told_and_its_traceback_logged_without_secrets(
    small, league, config, monkeypatch
):
    def crash(*_):
        raise KeyError(f"no route to {league.notify} or /ping/{SECRET}")

    with monkeypatch.context() as patch:
        patch.setattr(run, "step", crash)
        assert scheduled(small, MORNING, fails=True, times=3) == [STOPPED]
    log = (small.state / "picker.log").read_text(encoding="utf-8")
    assert "Traceback" in log and "in crash" in log and "KeyError: 'no route to ***" in log
    assert SECRET not in log + str(league.messages)
    assert "crashed with KeyError" in small.call("status", fails=True)
    assert scheduled(small) == [WORKING]


def test_being_refused_by_mlb_from_the_first_run_is_told(small, league, config):
    for made in ("backups", "cache"):
        shutil.rmtree(small.state / made)
    (small.state / "picks.db").unlink()
    league.status = 406
    assert scheduled(small, MORNING, fails=True) == [STOPPED]
    assert scheduled(small, "2040-04-02T09:00", fails=True) == []
    league.status = 403
    assert scheduled(small, "2040-04-03T09:00", fails=True) == []
    assert "HTTP 406" in league.messages[0][1] and league.heartbeats == 0


def test_an_outage_that_hides_the_schedule_is_told_after_an_hour(small, league, config):
    shutil.rmtree(small.state / "backups")
    (small.state / "picks.db").unlink()
    league.status = 403
    assert scheduled(small, MORNING, fails=True) == []
    assert scheduled(small, "2040-04-01T10:00", fails=True) == [STOPPED]


def test_an_alarm_waits_for_his_hours_and_for_a_phone_that_takes_it(small, league, config):
    config('hours = "12:15-12:45"\ntimezone = "America/Chicago"')
    scheduled(small)
    config("hours = noon")
    assert scheduled(small, "2040-03-31T12:20", fails=True) == []
    league.phone_status = 500
    assert scheduled(small, "2040-03-31T13:15", fails=True) == []
    league.phone_status = 200
    assert scheduled(small, "2040-03-31T13:20", fails=True, times=2) == [STOPPED]


def test_a_fault_that_ends_before_he_could_read_of_it_is_never_told(small, config):
    config("target = 0")
    assert scheduled(small, "2040-04-01T02:00", fails=True) == []
    config()
    assert scheduled(small, "2040-04-01T02:05") + scheduled(small, MORNING) == []


@pytest.mark.parametrize(("kinds", "most"), [(1, 3), (3, 8), (99, 10)])
def test_a_flapping_fault_does_not_flood_him(small, league, config, monkeypatch, kinds, most):
    def report(minutes, fault):
        now = datetime.fromisoformat(small.now) + timedelta(minutes=minutes)
        monkeypatch.setenv("PICKER_NOW", now.isoformat())
        alarms.run_ended(load_settings(small.state), fault)

    for turn in range(30):
        report(10 * turn, Fault(str(turn % kinds), "Something broke."))
        report(10 * turn + 5, None)
    assert len(league.messages) <= most and league.messages[-1][0] == STOPPED
    report(12 * 60, None)
    assert league.messages[-1][0] == WORKING


def test_runs_that_are_killed_are_told_by_the_next(small, config, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(run, "step", die)
    assert scheduled(small, MORNING, fails=True, times=2) == []
    assert scheduled(small, fails=True, times=2) == [STOPPED]


def test_the_daemon_speaks_for_a_run_only_if_that_could_not(small, league, config, monkeypatch):
    monkeypatch.setenv("PICKER_NOW", small.now)
    before = time.time()
    scheduled(small)
    alarms.run_failed(small.state, 1, before)
    assert league.messages == []
    for _ in range(2):
        alarms.run_failed(small.state, -9, time.time() + 1)
    assert [title for title, _ in league.messages] == [STOPPED]


def test_a_wrong_clock_is_one_fault_however_far_out_it_is(small, league, config):
    small.at(MORNING)
    for small.now in ("2040-04-02T09:00-04:00", "2041-04-01T09:00-04:00"):
        small.call("run", "--scheduled", fails=True)
    ((title, body),) = league.messages
    assert title == STOPPED and "MLB's clock" in body
    assert scheduled(small, MORNING) == [WORKING]


def test_a_report_that_cannot_be_written_stops_neither_advice_nor_backup(
    small, league, config, monkeypatch
):
    def full(_context):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(run, "is_page_current", full)
    assert scheduled(small, MORNING) == [NEEDS_YOU]
    assert len(league.messages) == 2 and (small.state / "backups/picks-2040-04-01.db").exists()


def test_a_heartbeat_that_fails_costs_nothing_and_is_not_quoted(small, league, config):
    small.variables["PICKER_HEARTBEAT_URL"] = f"{league.url}/wrong/{SECRET}"
    assert scheduled(small, MORNING) == []
    log = (small.state / "picker.log").read_text(encoding="utf-8")
    assert "heartbeat_url answered HTTP 404" in log and SECRET not in log


def test_a_run_that_is_kept_waiting_says_so_after_half_an_hour(small, config, monkeypatch):
    monkeypatch.setattr(run_lock, "WAIT_SECONDS", 0.01)
    monkeypatch.setattr(run_lock, "BEAT_SECONDS", 0.02)
    with run_lock.run_lock(small.state):
        assert scheduled(small, MORNING) + scheduled(small, "2040-04-01T09:25") == []
        assert scheduled(small, "2040-04-01T09:30") == [STOPPED]
    assert scheduled(small) == [WORKING]


@posix_only
def test_a_suspended_today_holds_up_no_run_and_goes_on_afterwards(
    small, league, config, monkeypatch
):
    asked, suspended = threading.Event(), threading.Event()
    league.before_answer = lambda _path: (asked.set(), suspended.wait(60))
    monkeypatch.setattr(run_lock, "SUSPENDED_AFTER_SECONDS", 0.1)
    with small.at(MORNING).start("today") as today:
        try:
            assert asked.wait(60)
            today.send_signal(signal.SIGSTOP)
            suspended.set()
            assert scheduled(small) == [] and len(league.messages) == 1
            left_by_run = small.rows("SELECT * FROM run_state")
        finally:
            today.send_signal(signal.SIGCONT)
        errors = today.communicate()[1]
    assert (today.returncode, errors) == (0, "")
    assert small.rows("SELECT * FROM run_state") == left_by_run


@posix_only
@pytest.mark.parametrize("room", [2048, 0])
def test_a_full_disk_is_told_once_and_loses_nothing(small, league, config, room):
    import resource

    def full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    scheduled(small, MORNING)
    small.call("pick")
    history, league.messages[:] = small.call("history", "--json"), []
    assert small.attempt("history", "--json", preexec_fn=full).stdout == history
    # With no room even for the alarm's marker, it goes at the start of his hours alone.
    for time_of_day, *command in (("07:00", "run", "--scheduled"), ("09:00", "run", "--scheduled")):
        done = small.at(f"2040-04-02T{time_of_day}").attempt(*command, preexec_fn=full)
        assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert [title for title, _ in league.messages] == [STOPPED]
    assert scheduled(small) == [WORKING] * bool(room)
    assert small.rows("SELECT DISTINCT confirmed FROM picks WHERE date = '2040-04-01'") == [(1,)]


def without_privileges():
    """Root ignores file modes, so as root a child gives up that power before it starts."""
    if os.geteuid() == 0:
        import ctypes

        drop_capability, overrides = 24, (1, 2, 3)  # of modes when writing and reading, of owners
        for capability in overrides:
            assert ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0) == 0


@posix_only
def test_a_read_only_folder_is_told_once_and_can_still_be_looked_at(small, league, config):
    scheduled(small, MORNING)
    history, league.messages[:] = small.call("history"), []
    paths = [small.state, *small.state.rglob("*")]
    for path in paths:
        path.chmod(path.stat().st_mode & ~0o222)
    try:
        small.at("2040-04-01T10:00")
        assert small.attempt("history", preexec_fn=without_privileges).stdout == history
        for _ in range(2):
            done = small.attempt("run", "--scheduled", preexec_fn=without_privileges)
            assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    finally:
        for path in paths:
            path.chmod(path.stat().st_mode | 0o200)
    ((title, body),) = league.messages
    assert title == STOPPED and str(small.state) in body
    assert scheduled(small) == [WORKING]


@pytest.mark.skipif("os.name != 'posix' or os.geteuid()", reason="only root can give a file away")
def test_a_config_that_another_user_owns_is_used_as_it_is(small, config):
    config().chmod(0o644)
    os.chown(config(), 12345, 12345)
    done = small.attempt("streak", preexec_fn=without_privileges)
    assert (done.returncode, stat.S_IMODE(config().stat().st_mode)) == (0, 0o644)
