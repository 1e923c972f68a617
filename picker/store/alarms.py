"""What alarms remember: where to reach the player, and what he has been told.

It is kept outside the state folder, which may be the thing that is broken, in a file that only its
owner can read. The file is padded and written in place, so that a full disk can still take it.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from pathlib import Path

import msgspec
lazy from filelock import FileLock

from picker.settings import Settings

FILE_BYTES = 8192
LOCK_SECONDS = 90  # longer than a message can take to send


@dataclass(frozen=True)
class Fault:
    key: str  # the same for as long as the fault is the same, whatever its text
    text: str  # the cause and the fix
    stops_advice: bool = True
    patience: timedelta = timedelta(0)  # how long it may last before he is told


@dataclass(frozen=True, repr=False)
class Contact:
    """From the last settings that could be used."""

    notify: tuple[str, ...] = ()
    chat: str | None = None
    telegram_url: str = ""
    hours: str = ""
    timezone: str = ""
    morning: time | None = None
    has_config: bool = False

    @property
    def is_set(self) -> bool:
        return bool(self.notify or self.chat)


@dataclass
class AlarmState:
    contact: Contact = field(default_factory=Contact)
    fault: Fault | None = None
    since: datetime | None = None  # when `fault` began, or the last one ended
    told: list[str] = field(default_factory=list)  # the faults that he believes still stand
    sent: list[tuple[str, datetime]] = field(default_factory=list)  # the last day's alarms
    tried_at: datetime | None = None  # when a message last failed
    unfinished_runs: int = 0
    reported_at: float = 0  # by the machine's own clock


def _places(settings: Settings) -> list[Path]:
    """The second is for a user with no home folder to write in, as in a container."""
    return [settings.alarm_file, settings.state / ".alarms.json"]


def read_alarm_state(settings: Settings) -> AlarmState:
    states = []
    for path in _places(settings):
        with suppress(OSError, ValueError):
            states.append(msgspec.json.decode(path.read_bytes(), type=AlarmState))
    return max(states, key=lambda state: state.reported_at, default=AlarmState())


def save_alarm_state(settings: Settings, state: AlarmState) -> bool:
    """Whether it could be saved."""
    content = msgspec.json.encode(state)
    for path in _places(settings):
        with suppress(OSError):
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.touch(0o600)
            with path.open("r+b", buffering=0) as file:
                file.write(content.ljust(max(FILE_BYTES, os.fstat(file.fileno()).st_size)))
            if path.read_bytes().rstrip() == content:
                return True
    return False


@contextmanager
def editing(settings: Settings) -> Iterator[AlarmState]:
    """Saves any change at the end. One process edits at a time, if a lock can be had."""
    with ExitStack() as stack:
        with suppress(OSError):
            settings.alarm_file.parent.mkdir(0o700, parents=True, exist_ok=True)
            lock = FileLock(settings.alarm_file.with_suffix(".lock"), LOCK_SECONDS, mode=0o600)
            stack.enter_context(lock)
        state = read_alarm_state(settings)
        yield state
        save_alarm_state(settings, state)
