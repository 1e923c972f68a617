"""When the player can read and enter: his usual hours, and any day that he has changed."""

import json
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta

from picker.contest.clock import DAY, EASTERN, eastern, eastern_minutes
from picker.context import Context
from picker.hours import DEFAULT_HOURS, MINUTES_A_DAY, ONE_LOOK, Span, Window, merged, windows_of
from picker.store.ledger.entries import entries_of_kind
lazy from picker.strategy.future_days import GameDay

TIME_TO_READ = timedelta(minutes=1)  # nothing is sent as a window closes
LOOK_AHEAD = timedelta(days=8)  # every weekday comes round within this


class Availability:
    def __init__(self, context: Context) -> None:
        self._settings = context.settings
        self.hours = context.settings.hours or DEFAULT_HOURS
        self.zone = context.settings.timezone or EASTERN
        self.changed: dict[date, list[Span]] = {
            entry.date: [(start, end) for start, end in json.loads(entry.value or "")]
            for entry in entries_of_kind(context.db, "hours")
        }
        self._windows: dict[date, list[Window]] = {}
        # With no hours set and nowhere to send it, a typed run's message disturbs nobody.
        settings = context.settings
        elsewhere = settings.hours or settings.notify or settings.chat or self.changed
        self._is_at_terminal = not (context.run_state.scheduled or elsewhere)

    def spans(self, local_day: date) -> list[Span]:
        return self.changed.get(local_day, [*self.hours.by_weekday[local_day.weekday()]])

    def _beginning_on(self, local_day: date) -> list[Window]:
        if local_day not in self._windows:
            windows = self._windows[local_day] = windows_of(
                self.spans(local_day), local_day, self.zone
            )
            if self._settings.morning and local_day not in self.changed:
                morning = eastern(local_day, self._settings.morning)
                windows.append((morning, morning + timedelta(minutes=ONE_LOOK)))
        return self._windows[local_day]

    def between(self, first: datetime, last: datetime) -> list[Window]:
        """His windows, cut to that period."""
        days = range(first.toordinal() - 2, last.toordinal() + 2)  # allows for any time zone
        windows = merged(each for day in days for each in self._beginning_on(date.fromordinal(day)))
        return [(max(a, first), min(b, last)) for a, b in windows if b >= first and a < last]

    def on(self, day: date) -> list[Window]:
        """Those within one of the contest's days."""
        windows = self.between(eastern(day, time()), eastern(day + DAY, time()))
        return [(start, end) for start, end in windows if start < end]

    def next_look(self, moment: datetime) -> datetime:
        """That moment if he can look then, and otherwise the start of his next window."""
        return next((start for start, _ in self.between(moment, moment + LOOK_AHEAD)), moment + DAY)

    def next_message(self, moment: datetime) -> datetime:
        """The first moment from then on at which a message may go."""
        if self._is_at_terminal:
            return moment
        windows = self.between(moment, moment + LOOK_AHEAD)
        return next((start for start, end in windows if end - start >= TIME_TO_READ), moment + DAY)

    def can_be_told(self, moment: datetime) -> bool:
        return self.next_message(moment) == moment

    def as_he_can_play(self, days: Iterable[GameDay]) -> list[GameDay]:
        """With his windows. A day without any can still be entered the evening before."""
        playable = []
        for day in days:
            windows = self.on(day.date) or [(end, end) for _, end in self.on(day.date - DAY)[-1:]]
            minutes = [[eastern_minutes(day.date, each) for each in window] for window in windows]
            playable.append(
                day._replace(windows=tuple((a, min(b, MINUTES_A_DAY)) for a, b in minutes))
            )
        return playable
