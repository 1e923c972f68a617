"""The lock that lets one process at a time bring a state folder up to date.

Its holder touches a file every second. One that has stopped doing so is suspended, as by Ctrl-Z,
and loses its turn. When it wakes, its next write to the ledger fails.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from threading import Event, Thread

lazy from filelock import FileLock, Timeout

from picker.errors import PickerError

WAIT_SECONDS = 20.0
BEAT_SECONDS = 1.0
SUSPENDED_AFTER_SECONDS = 6.0

_turn: ContextVar[tuple[Path, bytes] | None] = ContextVar("turn", default=None)


class LostTurnError(PickerError):
    """This process was suspended, so what it had read is out of date."""


@contextmanager
def run_lock(state: Path) -> Iterator[bool]:
    """Yields False if another process is still at work after `WAIT_SECONDS`."""
    state.mkdir(parents=True, exist_ok=True)
    lock, holder = FileLock(state / ".run.lock"), state / ".run.holder"
    if not _acquire(lock, holder):
        yield False
        return
    name, done = os.urandom(8).hex().encode(), Event()
    try:
        holder.write_bytes(name)
        Thread(target=_beat, args=(holder, done), daemon=True).start()
        with _turn.set((holder, name)):
            yield True
    finally:
        done.set()
        with suppress(OSError):
            if holder.read_bytes() in (name, b""):
                holder.unlink()
        lock.release()


def require_turn() -> None:
    """Raises LostTurnError if the lock was taken from this process."""
    if turn := _turn.get():
        holder, name = turn
        with suppress(FileNotFoundError):
            if holder.read_bytes() == name:
                return
        raise LostTurnError("Another run took over while this one was suspended. Run it again.")


def _acquire(lock: FileLock, holder: Path) -> bool:
    began = changed = time.monotonic()
    beat = None
    while time.monotonic() - began < WAIT_SECONDS:
        with suppress(Timeout):
            lock.acquire(timeout=BEAT_SECONDS / 2)
            return True
        with suppress(OSError):  # no holder is named yet, or Windows will not delete an open file
            if (latest := holder.stat().st_mtime_ns) != beat:
                beat, changed = latest, time.monotonic()
            elif time.monotonic() - changed > SUSPENDED_AFTER_SECONDS:
                holder.unlink()
                Path(lock.lock_file).unlink()
    return False


def _beat(holder: Path, done: Event) -> None:
    while not done.wait(BEAT_SECONDS):
        with suppress(OSError):
            os.utime(holder)
