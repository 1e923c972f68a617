"""Checking this computer's clock against MLB's, before anything is stored under a wrong time."""

from collections.abc import Callable
from datetime import datetime, timedelta

from picker.errors import PickerError
from picker.sources.league import SourceError
from picker.sync.context import Sync

TOLERANCE = timedelta(minutes=30)  # allows for drift and cached answers, but not a wrong time zone
_UNITS = {"day": timedelta(days=1), "hour": timedelta(hours=1), "minute": timedelta(minutes=1)}


class WrongClockError(PickerError):
    """Nothing can be read, advised or sent until the clock is right."""


def on_the_right_clock[Answer](sync: Sync, ask: Callable[[], Answer]) -> Answer:
    """Make a request of MLB, and compare the time on its answer, or its refusal, with ours."""
    before = sync.league.server_time()
    try:
        answer = ask()
    except SourceError:
        if sync.league.server_time() != before:
            _compare(sync)
        raise
    _compare(sync)
    _forget_the_future(sync, sync.context.now())
    return answer


def _compare(sync: Sync) -> None:
    now, theirs = sync.context.now(), sync.league.server_time()
    if theirs is None or abs(now - theirs) <= TOLERANCE:
        return
    sync.context.reload_state()  # drops whatever this run has noted so far
    # Rounded, so that each run words it alike and the alarm goes out once.
    gap = abs(now - theirs)
    unit = next(unit for unit, length in _UNITS.items() if gap >= 0.9 * length)
    count = round(gap / _UNITS[unit])
    clock = "PICKER_NOW" if sync.context.settings.now else "This computer's clock"
    side = "ahead of" if now > theirs else "behind"
    raise WrongClockError(
        f"{clock} is about {count} {unit}{'s' * (count > 1)} {side} MLB's clock. "
        "picker does nothing until it is set right."
    )


def _forget_the_future(sync: Sync, now: datetime) -> None:
    """A run that could not reach MLB cannot tell that its clock is ahead. Undo what it noted."""
    state = sync.context.run_state
    if state.ran_at and state.ran_at > now + TOLERANCE:
        sync.context.db.execute("DELETE FROM messages WHERE tried_at > ?", now + TOLERANCE)
        state.ran_at, state.failed_at = now, None
