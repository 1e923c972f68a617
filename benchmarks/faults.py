"""Seeded trouble for a season: from MLB, from the receiver and on picker's own machine."""

import random
from collections import Counter
from contextlib import nullcontext, suppress
from datetime import datetime, timedelta
from itertools import cycle
from typing import NamedTuple
from urllib.error import HTTPError

lazy from benchmarks.local_faults import LOCAL_FAULTS

FAULTS = ("500", "503", "429", "truncated", "html", "hang", "drop")
FAULT_CHANCE = 0.02  # at each run
OUTAGE_CHANCE = 0.25  # that a fault outlasts the retries
SLOW_RECEIVER_CHANCE = 0.1  # at each message
# Each day, for the first pick advised: through the stand-in's controls, and through the proxy.
DAILY_CHANCES = {"scratch": 0.2, "postpone": 0.06, "move_start": 0.12, "rescore": 0.15}
PROXY_CHANCES = {"injury": 0.2, "removal": 0.05, "emptied_day": 0.015, "unset_time": 0.08}
ROSTER_FAILURE_CHANCE = LOCAL_FAULT_CHANCE = 0.1  # each day
LOCAL_FAULT_HOURS = (0.5, 2, 6, 26)
TEAMS = (*range(108, 122), *range(133, 148), 158)
HOUR = timedelta(hours=1)


class LocalFault(NamedTuple):
    start: datetime
    end: datetime
    during_run: object


class Faults:
    """`scale` multiplies the daily chances, so that a short run can meet every kind."""

    def __init__(self, proxy, seed, scale=1):
        self.proxy, self.random, self.done = proxy, random.Random(seed), Counter()
        self.scale, self.local = scale, []
        self._kinds = cycle(self.random.sample(LOCAL_FAULTS, len(LOCAL_FAULTS)))

    def _happens(self, kind, chance):
        happens = self.random.random() < chance
        self.done[kind] += happens
        return happens

    def plan_day(self, midnight):
        start = self._between(midnight, midnight + 24 * HOUR)
        is_calm = not self.local or self.local[-1].end < midnight
        if is_calm and self.random.random() < LOCAL_FAULT_CHANCE * self.scale:
            end, kind = start + self.random.choice(LOCAL_FAULT_HOURS) * HOUR, next(self._kinds)
            self.local.append(LocalFault(start, end, kind))
            self.done[kind.__name__] += 1
        if self._happens("roster_failure", ROSTER_FAILURE_CHANCE * self.scale):
            self.proxy.down[self.random.choice(TEAMS)] = (midnight, midnight + 10 * HOUR)

    def local_fault(self, now):
        return next((each for each in self.local if each.start <= now < each.end), None)

    def during_run(self, state, now):
        if self._happens("fault", FAULT_CHANCE):
            count = self.random.randint(4, 12) if self.random.random() < OUTAGE_CHANCE else 1
            fault = {"kind": self.random.choice(FAULTS), "count": count, "seconds": 0}
            self.proxy.control(fault=fault)
        local = self.local_fault(now)
        return local.during_run(state) if local else nullcontext()

    def is_receiver_slow(self):
        return self._happens("slow_receiver", SLOW_RECEIVER_CHANCE * self.scale)

    def after_advice(self, day, pick, now):
        if now >= pick.locks_at:
            return
        for kind, chance in DAILY_CHANCES.items():
            if self.random.random() < chance * self.scale:
                # The stand-in refuses what cannot be, such as rescoring a hit that never was.
                with suppress(HTTPError):
                    order = {"gamePk": pick.game_pk} | getattr(self, kind)(pick, now)
                    self.proxy.control(**{kind: order})
                    self.done[kind] += 1
        for kind, chance in PROXY_CHANCES.items():
            if self._happens(kind, chance * self.scale):
                getattr(self, kind)(day, pick, self._between(now, pick.locks_at))

    def injury(self, _day, pick, at):
        """The pick leaves the active roster, and any lineup, until the small hours."""
        self.proxy.injured[pick.batter_id] = (at, pick.locks_at + 8 * HOUR)

    def removal(self, day, pick, at):
        self.proxy.removed[str(day), pick.game_pk] = at

    def emptied_day(self, day, _pick, _at):
        """Every game two days from now is taken off the schedule."""
        later = day + timedelta(days=2)
        for game_pk in self._games_on(later):
            self.proxy.removed[str(later), game_pk] = self.proxy.now

    def unset_time(self, day, _pick, _at):
        """Tomorrow's last game has no start time until 12:05 Eastern."""
        later = day + timedelta(days=1)
        for game_pk in self._games_on(later)[-1:]:
            self.proxy.unset[str(later), game_pk] = datetime.fromisoformat(f"{later}T12:05-04:00")

    def _games_on(self, day):
        with suppress(OSError, ValueError):  # a fault meant for picker
            schedule = self.proxy.standin.get(f"/api/v1/schedule?sportId=1&date={day}")
            return [game["gamePk"] for listed in schedule["dates"] for game in listed["games"]]
        return []

    def _between(self, first, last):
        return (first + (last - first) * self.random.random()).replace(microsecond=0)

    def scratch(self, pick, now):
        """The pick is left out of the posted lineup until first pitch."""
        self.proxy.scratched[pick.game_pk] = now
        return {
            "starter": pick.batter_id,
            "until": (pick.locks_at + timedelta(hours=1)).isoformat(),
        }

    def postpone(self, pick, now):
        order = {"at": self._between(now, pick.locks_at).isoformat()}
        makeup = {"makeup": (pick.locks_at + timedelta(days=1, minutes=5)).isoformat()}
        return order | (makeup if self.random.random() < 0.7 else {})

    def move_start(self, pick, now):
        start = pick.locks_at + timedelta(minutes=5 + self.random.choice((-120, -60, 45, 90)))
        announced = self._between(now, max(now, min(start, pick.locks_at) - timedelta(minutes=30)))
        return {"to": start.isoformat(), "at": announced.isoformat()}

    def rescore(self, pick, now):
        """In the small hours, when it counts, or in the afternoon, when it does not."""
        hour = self.random.choice(("04:30", "07:50", "14:00"))
        at = datetime.fromisoformat(f"{now.date() + timedelta(days=1)}T{hour}:00-04:00")
        return {"batter": pick.batter_id, "at": at.isoformat()}
