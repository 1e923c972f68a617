"""A simulated season, played through the same step as a real one."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime, time

from picker.contest.clock import eastern
from picker.daily.desk import Desk, open_desk
from picker.daily.job import Job
from picker.daily.step import step
from picker.errors import PickerError
from picker.progress import Progress
from picker.settings import Settings
from picker.sources.simulated import SimulatedLeague

YEAR = 2040  # far from any real season
TEAMS, PAST_SEASONS = 16, 2
GAME_DAYS_LEFT = 45  # it stops while there is still something to play for
MORNING = time(9)


@dataclass
class _Clock:
    now: datetime

    def __call__(self) -> datetime:
        return self.now


def _cleared(settings: Settings) -> Settings:
    """The demo's own folder, inside the state folder, emptied of any earlier demo."""
    demo = replace(settings, state=settings.state / "demo", morning=MORNING, notify=(), now=None)
    if demo.ledger.exists():
        with open_desk(demo) as desk:
            if not desk.is_simulated:
                raise PickerError(f"{demo.ledger} is a real ledger. Give the demo another --state.")
        demo.ledger.unlink()
    shutil.rmtree(demo.cache, ignore_errors=True)
    return demo


@contextmanager
def played_season(settings: Settings, seed: int, progress: Progress) -> Iterator[Desk]:
    """Yields the desk on the morning of the last day played."""
    clock = _Clock(eastern(date(YEAR, 1, 1), time()))
    league = SimulatedLeague(seed, teams=TEAMS, clock=clock)
    game_days = sorted(set(league.season(YEAR).games["day"].tolist()))
    days = map(date.fromordinal, range(game_days[0], game_days[-GAME_DAYS_LEFT] + 1))
    mornings = [eastern(day, MORNING) for day in days]
    with open_desk(_cleared(settings), clock, "simulated") as desk:
        job = Job(desk, league, send=lambda _title, _body: True, past_seasons=PAST_SEASONS)
        with progress("Playing a simulated season", len(mornings)) as advance:
            for clock.now in mornings:
                step(job)
                advance()
        yield desk
