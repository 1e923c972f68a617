"""The scheduler: a small process that starts `picker run` whenever a run is due.

Each run is a process of its own, so the daemon stays small and outlives any one failure.
"""

import signal
import subprocess
import sys
import threading
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from time import monotonic

from apscheduler.schedulers.background import BackgroundScheduler

from picker.daemon.due import is_due
from picker.settings import Settings

TICK_SECONDS = 20
REST_AFTER_FAILURE_SECONDS = 240
LONGEST_RUN_SECONDS = 3 * 3600
GRACE_SECONDS = 5  # for a run to finish, rather than be cut between sending and recording
_INSTALLED_IN = Path(__file__).resolve().parents[2]


class Daemon:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._stopping = threading.Event()
        self._rest_until = 0.0

    def serve(self) -> None:
        """Until SIGTERM or Ctrl-C."""
        for name in (signal.SIGTERM, signal.SIGINT):
            signal.signal(name, lambda *_: self._stopping.set())
        scheduler = BackgroundScheduler(timezone=UTC)
        # APScheduler would drop a late tick, and after a laptop's sleep every tick is late.
        lateness = {"misfire_grace_time": None, "coalesce": True}
        first = datetime.now(UTC)
        scheduler.add_job(
            self._tick, "interval", seconds=TICK_SECONDS, next_run_time=first, **lateness
        )
        scheduler.start()
        while not self._stopping.wait(1):  # an endless wait cannot be interrupted on Windows
            pass
        scheduler.shutdown()

    def _tick(self) -> None:
        due = monotonic() >= self._rest_until and is_due(self._settings, self._settings.clock())
        if due and not self._stopping.is_set() and self._run() != 0:
            self._rest_until = monotonic() + REST_AFTER_FAILURE_SECONDS

    def _run(self) -> int:
        state = str(self._settings.state)
        command = [sys.executable, "-m", "picker", "--state", state, "run", "--scheduled"]
        deadline = monotonic() + LONGEST_RUN_SECONDS
        with subprocess.Popen(command, cwd=_INSTALLED_IN, stdin=subprocess.DEVNULL) as run:
            while run.poll() is None and monotonic() < deadline and not self._stopping.wait(0.2):
                pass
            with suppress(subprocess.TimeoutExpired):
                run.wait(GRACE_SECONDS)
            run.kill()
        return run.returncode
