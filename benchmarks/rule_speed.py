"""CPU time of a solve and of a day's advice."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from statistics import median
from timeit import repeat

import numpy as np

from picker.baseball import Table
from picker.contest.streak import Standing
from picker.strategy.advice import Adviser
from picker.strategy.candidates import Candidate
from picker.strategy.future_days import usual_season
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
    return 100 * median(repeat(job, timer=time.process_time, number=10, repeat=9))


def report(record: Table) -> None:
    season, slate = usual_season(), midday_slate()
    jobs = {
        "A full solve: 57 in 183 days": lambda: Outlook.solve(57, season, record),
        "The same for a target of 200": lambda: Outlook.solve(200, season, record),
        "Solving and advising in mid-season, 400 candidates": lambda: Adviser(
            57, Standing(), season[91:], record
        ).advise(slate, NOON),
    }
    for name, job in jobs.items():
        print(f"{name}: {milliseconds(job):.0f} ms")
