"""When the player can look, and which lineups are posted by then. Times are in minutes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import inf
from typing import Self

import numpy as np

from picker.baseball import Floats, Table, where
from picker.contest.clock import LOCK_LEAD

MINUTE = timedelta(minutes=1)
LOCK_TO_START = LOCK_LEAD / MINUTE
ENTRY_TIME = 10  # a pick is entered at least this long before its lock
# Lineups are taken to be posted evenly between these times before the start.
EARLIEST_LINEUP, LATEST_LINEUP = 240, 120
USUAL_LINEUP = 165  # most are posted by this long before the start

# The (first, last) minute of each period in which he can read and enter. One look is (t, t).
type Windows = tuple[tuple[float, float], ...]
ALWAYS: Windows = ((-inf, inf),)


def last_look(windows: Windows, locks: Table | float) -> Floats:
    """The last minute at which he can enter a pick with each lock; -inf if there is none."""
    deadline = np.asarray(locks, float) - ENTRY_TIME
    look = np.full(deadline.shape, -inf)
    for first, last in windows:
        look = where(first <= deadline, np.maximum(look, np.minimum(last, deadline)), look)
    return look


def posting_time(starts: Table, quantiles: Floats, not_before: float = -inf) -> Floats:
    """When lineups are posted, given that none was by `not_before`. An overdue one comes soon."""
    earliest = np.maximum(starts - EARLIEST_LINEUP, not_before)
    latest = np.maximum(starts - LATEST_LINEUP, not_before + ENTRY_TIME)
    times: Floats = earliest + quantiles * (latest - earliest)
    return times


@dataclass(frozen=True)
class Looks:
    """One day's windows, in minutes after `origin`."""

    origin: datetime
    windows: Windows
    _last: dict[datetime, float] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def after(cls, now: datetime, windows: Iterable[tuple[datetime, datetime]] | None) -> Self:
        """What is left of these windows, sorted and joined. None means he is always there."""
        if windows is None:
            return cls(now, ((0, inf),))
        spans: list[tuple[float, float]] = []
        for start, end in sorted(window for window in windows if window[1] >= now):
            first, last = max((start - now) / MINUTE, 0), (end - now) / MINUTE
            if spans and first <= spans[-1][1]:
                first, overlapped = spans.pop()
                last = max(last, overlapped)
            spans.append((first, last))
        return cls(now, tuple(spans))

    def minute(self, moment: datetime) -> float:
        return (moment - self.origin) / MINUTE

    def moment(self, minute: float) -> datetime:
        return self.origin + minute * MINUTE

    def last_before(self, lock: datetime) -> float:
        """His last look in time for this lock. He is looking at the origin, so it is 0 or later."""
        if lock not in self._last:
            self._last[lock] = max(float(last_look(self.windows, self.minute(lock))), 0)
        return self._last[lock]

    def first_from(self, minute: float) -> float:
        starts = (max(first, minute) for first, last in self.windows if last >= minute)
        return min(starts, default=inf)
