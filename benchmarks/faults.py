"""Seeded trouble for the stand-in, most of it aimed at the day's pick."""

import random
from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from urllib.error import HTTPError

FAULTS = ("500", "503", "429", "truncated", "html", "hang", "drop")
FAULT_CHANCE = 0.02  # at each run
OUTAGE_CHANCE = 0.25  # that a fault outlasts the retries
DAILY_CHANCES = {"scratch": 0.2, "postpone": 0.06, "move_start": 0.12, "rescore": 0.15}


class Faults:
    def __init__(self, standin, seed):
        self.standin, self.random, self.done = standin, random.Random(seed), Counter()

    def before_run(self):
        if self.random.random() < FAULT_CHANCE:
            count = self.random.randint(4, 12) if self.random.random() < OUTAGE_CHANCE else 1
            fault = {"kind": self.random.choice(FAULTS), "count": count, "seconds": 1}
            self.standin.control(fault=fault)
            self.done["fault"] += 1

    def after_advice(self, pick, now):
        for kind, chance in DAILY_CHANCES.items():
            if self.random.random() < chance:
                # The stand-in refuses what cannot be, such as rescoring a hit that never was.
                with suppress(HTTPError):
                    order = {"gamePk": pick.game_pk} | getattr(self, kind)(pick, now)
                    self.standin.control(**{kind: order})
                    self.done[kind] += 1

    def _between(self, first, last):
        return (first + (last - first) * self.random.random()).replace(microsecond=0)

    def scratch(self, pick, _now):
        """The pick is left out of the posted lineup until first pitch."""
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
