"""The daemon: a small process that listens for replies and starts each run when it is due.

Runs and answers are processes of their own, so the daemon stays small and outlives any failure.
"""

import logging
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Event, Lock, Thread
from time import monotonic, time

from apscheduler.schedulers.background import BackgroundScheduler

from picker.daemon.alarms import run_failed
from picker.daemon.due import is_due
from picker.daemon.listener import Listener
from picker.errors import PickerError
from picker.log import logging_to_file
from picker.settings import Settings, load_settings, state_folder
from picker.store.ledger.db import peek_at_ledger
from picker.store.ledger.replies import next_open

TICK_SECONDS = 20
REST_AFTER_FAILURE_SECONDS = 240
LONGEST_RUN_SECONDS = 3 * 3600
LONGEST_ANSWERING_SECONDS = 600
ANSWER_AGAIN_SECONDS = 60  # when an answer could not be sent
REPLIES_FIRST_SECONDS = 15  # how long a run waits for the replies that came while asleep
GRACE_SECONDS = 5  # for a child to finish, rather than be cut between sending and recording
_INSTALLED_IN = Path(__file__).resolve().parents[2]

log = logging.getLogger("picker")


class Daemon:
    def __init__(self, state: Path | None) -> None:
        self._settings = Settings(state_folder(state))
        self._config_seen: object = None
        self._is_mistyped = False
        self._reading_config, self._stopping = Lock(), Event()
        self._rest_until = 0.0
        self._listener = Listener(self._settings, self._complain)

    def serve(self) -> None:
        """Until SIGTERM or Ctrl-C."""
        for name in (signal.SIGTERM, signal.SIGINT):
            signal.signal(name, lambda *_: self._stopping.set())
        if sys.platform != "win32":
            signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the terminal was closed
        self._follow_settings()
        answerer = Thread(target=self._answer_replies)
        self._listener.start()
        answerer.start()
        # A tick lasts as long as its run, and APScheduler warns of each tick skipped meanwhile.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        scheduler = BackgroundScheduler(timezone=UTC)
        # APScheduler would drop a late tick, and after a laptop's sleep every tick is late.
        lateness = {"misfire_grace_time": None, "coalesce": True}
        first = datetime.now(UTC)
        scheduler.add_job(
            self._tick, "interval", seconds=TICK_SECONDS, next_run_time=first, **lateness
        )
        scheduler.start()
        try:
            while not self._stopping.wait(1):  # an endless wait cannot be interrupted on Windows
                self._follow_settings()
        finally:
            self._stopping.set()
            self._listener.arrived.set()
            self._listener.caught_up.set()
            scheduler.shutdown()
            answerer.join()

    def _follow_settings(self) -> None:
        """While config.toml is mistyped the last good settings hold, and a run raises the alarm."""
        with self._reading_config:
            try:
                file = self._settings.config.stat()
                config = (file.st_mtime_ns, file.st_size, file.st_mode)
            except OSError:
                config = (0, 0, 0)
            if config != self._config_seen:
                self._config_seen, self._rest_until = config, 0.0
                try:
                    self._settings, self._is_mistyped = load_settings(self._settings.state), False
                    self._listener.arrived.set()  # any that waited for the settings to be mended
                except PickerError, OSError:
                    self._is_mistyped = True
            self._listener.follow(self._settings)

    def _tick(self) -> None:
        self._follow_settings()
        settings, config = self._settings, self._config_seen
        if monotonic() < self._rest_until:
            return
        if not (self._is_mistyped or is_due(settings, settings.clock())):
            return
        self._listener.caught_up.wait(REPLIES_FIRST_SECONDS)
        command, began = ["picker", "--state", str(settings.state), "run", "--scheduled"], time()
        exit_code = self._child(command, LONGEST_RUN_SECONDS)
        if exit_code and not self._stopping.is_set():
            run_failed(settings.state, exit_code, began)
            if config == self._config_seen:
                self._rest_until = monotonic() + REST_AFTER_FAILURE_SECONDS

    def _answer_replies(self) -> None:
        while not self._stopping.is_set():
            self._listener.arrived.clear()
            settings = self._settings
            if settings.chat and not self._is_mistyped and _has_open_reply(settings):
                command = ["picker.daemon.replies", str(settings.state)]
                self._child(command, LONGEST_ANSWERING_SECONDS)
            if not self._stopping.is_set():
                self._listener.arrived.wait(ANSWER_AGAIN_SECONDS)

    def _child(self, command: list[str], longest_seconds: float) -> int:
        """Runs `python -m` with that command, and returns its exit code."""
        if self._stopping.is_set():
            return 0
        _leave_closed_terminal()
        deadline = monotonic() + longest_seconds
        try:
            child = subprocess.Popen(
                [sys.executable, "-m", *command], cwd=_INSTALLED_IN, stdin=subprocess.DEVNULL
            )
        except OSError as error:
            self._complain(f"The daemon could not start a process: {error}")
            return 1
        with child:
            while child.poll() is None and monotonic() < deadline and not self._stopping.wait(0.05):
                pass
            with suppress(subprocess.TimeoutExpired):
                child.wait(GRACE_SECONDS)
            child.kill()
        return child.returncode

    def _complain(self, problem: str) -> None:
        _leave_closed_terminal()
        with suppress(OSError), logging_to_file(self._settings):
            log.warning("%s", problem)


def _has_open_reply(settings: Settings) -> bool:
    with suppress(PickerError, OSError, sqlite3.Error), peek_at_ledger(settings.ledger) as db:
        return next_open(db) is not None
    return False


def _leave_closed_terminal() -> None:
    """Writing to a terminal that has been closed fails, here and in every child."""
    for stream in (1, 2):
        try:
            os.write(stream, b"")
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
