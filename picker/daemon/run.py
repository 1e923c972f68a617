"""`picker run`: the step against the real league, with its messages, alarms and heartbeat."""

import logging
import re
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from picker.daemon import alarms
from picker.daemon.due import is_due
from picker.errors import PickerError
from picker.progress import Progress
from picker.render import alarms as words
from picker.settings import Settings, load_settings, salvaged_settings
from picker.store.alarms import Fault, read_alarm_state
lazy from picker.app.report import get_report, is_page_current, save_page
lazy from picker.chat.http import Client
lazy from picker.context import Context, open_context
lazy from picker.daemon.replies import read_replies
lazy from picker.daemon.send import Sender, Show
lazy from picker.daemon.step import step
lazy from picker.log import logging_to_file
lazy from picker.render.notes import error_text
lazy from picker.render.page import render_page
lazy from picker.store.ledger.games import game_days
lazy from picker.store.run_lock import LostTurnError, run_lock
lazy from picker.sync.clock import WrongClockError
lazy from picker.sync.live import first_problem, live_sync

HEARTBEAT_SECONDS = 10.0
LONGEST_WAIT = timedelta(minutes=30)  # for another run
LONGEST_OUTAGE = timedelta(hours=1)  # with no schedule, which other warnings need

log = logging.getLogger("picker")


@dataclass(frozen=True)
class _Outcome:
    problem: str | None = None  # the run's error
    fault: Fault | None = None  # what needs the player


def run(state: Path | None, show: Show, progress: Progress, scheduled: bool = False) -> None:
    """Do whatever is due. Nobody reads a scheduled run's errors, so they go to the phone."""
    settings = _settings(state, scheduled)
    if settings.chat:
        read_replies(settings)
    if scheduled and not is_due(settings, settings.clock()):
        return
    with logging_to_file(settings):
        outcome = _attempt(settings, show, progress, scheduled)
        if outcome is None:
            return
        if scheduled or not (outcome.problem or outcome.fault):
            alarms.run_ended(settings, outcome.fault)
        if outcome.problem:
            raise PickerError(outcome.problem)
        if settings.heartbeat_url and not outcome.fault:
            _fetch_heartbeat(settings.heartbeat_url)


def _settings(state: Path | None, scheduled: bool) -> Settings:
    try:
        return load_settings(state)
    except PickerError as error:
        if not scheduled:
            raise
        with logging_to_file(salvaged := salvaged_settings(state)):
            alarms.run_ended(salvaged, Fault("settings", str(error)))
            raise


def _attempt(
    settings: Settings, show: Show, progress: Progress, scheduled: bool
) -> _Outcome | None:
    """None if another run does the work."""
    try:
        alarms.remember(settings)
        with run_lock(settings.state) as alone:
            if alone:
                if scheduled:
                    alarms.run_began(settings)
                return _step(settings, show, progress, scheduled)
    except LostTurnError:
        return None
    except WrongClockError as error:
        return _Outcome(str(error), Fault("clock", str(error)))
    except PickerError as error:
        return _stopped(error_text(error))
    except OSError as error:
        return _stopped(words.disk_trouble(error, settings.state))
    except Exception as error:
        log.exception("picker crashed.")
        return _stopped(words.crashed(error, settings.log))
    if scheduled:
        return _Outcome(fault=Fault("held up", words.HELD_UP, patience=LONGEST_WAIT))
    log.info("Another run is still at work, and will do whatever is due.")
    return None


def _stopped(problem: str) -> _Outcome:
    # One bad disk fails in many places, and figures such as a backup's date change.
    key = "disk" if problem.startswith("Cannot ") else re.sub(r"\d+", "", problem)[:200]
    return _Outcome(problem, Fault(key, problem))


def _step(settings: Settings, show: Show, progress: Progress, scheduled: bool) -> _Outcome:
    with open_context(settings) as context:
        context.run_state.scheduled = scheduled
        send = Sender(settings, show, scheduled)
        with live_sync(context, progress) as sync:
            step(sync, send)
        page_fault = _refresh_page(context) if scheduled else None
        problem = first_problem(context) or (words.UNDELIVERED if send.failed else None)
        fault = _source_fault(context) or page_fault
    if context.backup_failure and not fault:
        fault = Fault("backup", context.backup_failure, stops_advice=False)
    return _Outcome(problem, fault)


def _source_fault(context: Context) -> Fault | None:
    """Any other outage is told by the day's own message, before the lock."""
    problems = context.run_state.problems
    if blocked := [problem for problem in problems if "(HTTP 406)" in problem]:
        return Fault("blocked", blocked[0])
    standing = read_alarm_state(context.settings).fault if problems else None
    if standing and standing.key == "blocked":
        return standing  # a different failure does not show that the block is over
    if problems and not game_days(context.db, date(context.today.year, 1, 1), date.max):
        return Fault("no schedule", problems[0], patience=LONGEST_OUTAGE)
    return None


def _refresh_page(context: Context) -> Fault | None:
    """The advice has gone out by now, so a failure must not say that picker has stopped."""
    try:
        if not is_page_current(context):
            save_page(context, render_page(get_report(context)))
    except OSError as error:
        problem = words.disk_trouble(error, context.settings.report)
        log.warning("%s", problem)
        return Fault("report", problem, stops_advice=False)
    except PickerError, sqlite3.Error:
        raise
    except Exception as error:
        log.exception("The report could not be made.")
        return Fault("report", words.crashed(error, context.settings.log), stops_advice=False)
    return None


def _fetch_heartbeat(url: str) -> None:
    status = None
    with suppress(PickerError):
        status = Client("heartbeat_url").request(url, lambda r: r.status, seconds=HEARTBEAT_SECONDS)
    if not status or status >= 300:
        log.warning("heartbeat_url %s.", f"answered HTTP {status}" if status else "did not answer")
