"""CPU time of a solve and of a day's advice."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from statistics import median
from timeit import repeat

import numpy as np

from picker.baseball import Table
from picker.contest.streak import Standing
from picker.lab.play import play_season
from picker.strategy.advice import Adviser
from picker.strategy.candidates import Candidate
from picker.strategy.future_days import PastDays, usual_season
from picker.strategy.hours import value_hours
from picker.strategy.past_forecasts import RECORD
from picker.strategy.solver import Outlook

NOON = datetime(2025, 7, 1, 16, tzinfo=UTC)
CANDIDATES, PER_TEAM, EARLY_GAMES = 400, 14, 5


def midday_slate() -> list[Candidate]:
    """The afternoon's lineups are out and the evening's are not, so waiting must be weighed."""
    slate = []
    for batter, p in enumerate(np.random.default_rng(0).normal(0.65, 0.045, CANDIDATES).tolist()):
        team = batter // PER_TEAM
        early = team // 2 < EARLY_GAMES
        lock = NOON + timedelta(hours=1 if early else 7 + team // 2 % 4)
        slate.append(Candidate(batter, team // 2, team, p, 0.003 if early else 0.08, lock, early))
    return slate


def milliseconds(job: Callable[[], object]) -> float:
    """With nothing cached, as in a new process."""

    def forget() -> None:
        PastDays.of(np.empty(0, RECORD))

    return 1000 * median(repeat(job, forget, timer=time.process_time, number=1, repeat=7))


def report(record: Table, seasons: Table, year: int) -> None:
    """`record` is a full one, and `seasons` runs through `year`."""
    season, slate = usual_season(), midday_slate()
    evenings, weekends = ((18 * 60, 22 * 60),), ((9 * 60, 22 * 60),)
    own = [day._replace(windows=evenings if day.date.weekday() < 5 else weekends) for day in season]
    windows = [(NOON, NOON + timedelta(hours=10))]

    def advise() -> None:
        adviser = Adviser(57, Standing(), season[91:], record)
        adviser.advise(slate, NOON)
        adviser.message_time(slate, NOON, windows)

    jobs = {
        "A full solve: 57 in 183 days": lambda: Outlook.solve(57, season, record),
        "The same with other hours at weekends": lambda: Outlook.solve(57, own, record),
        "Solving, advising and timing a message in mid-season, 400 candidates": advise,
        "Finding the best extra look": lambda: value_hours(57, Standing(), own, record),
        "Playing a season in a backtest": lambda: play_season(seasons, year),
    }
    for name, job in jobs.items():
        print(f"| {name} | {milliseconds(job):.0f} ms |")
