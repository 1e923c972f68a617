"""A simulated season, played through the same step as a real one."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time

from picker.contest.clock import eastern
from picker.context import Context, open_context
from picker.daemon.step import step
from picker.errors import PickerError
from picker.progress import Progress
from picker.settings import USUAL_MORNING, Settings
from picker.sources.simulated import SimulatedLeague
from picker.sync.context import Sync

YEAR = 2040  # far from any real season
TEAMS, PAST_SEASONS = 16, 2
GAME_DAYS_LEFT = 45  # it stops while there is still something to play for


@dataclass
class _Clock:
    now: datetime

    def __call__(self) -> datetime:
        return self.now


def _cleared(settings: Settings) -> Settings:
    """The demo's own folder, inside the state folder, emptied of any earlier demo."""
    demo = Settings(
        settings.state / "demo",
        settings.target,
        settings.model,
        morning=USUAL_MORNING,
        timezone=settings.timezone,
    )
    if demo.ledger.exists():
        with open_context(demo) as context:
            if not context.is_simulated:
                raise PickerError(f"{demo.ledger} is a real ledger. Give the demo another --state.")
        demo.ledger.unlink()
    shutil.rmtree(demo.cache, ignore_errors=True)
    shutil.rmtree(demo.backups, ignore_errors=True)  # made when an older demo was migrated
    return demo


@contextmanager
def played_season(settings: Settings, seed: int, progress: Progress) -> Iterator[Context]:
    """Yields the state on the morning of the last day played."""
    clock = _Clock(eastern(date(YEAR, 1, 1), time()))
    league = SimulatedLeague(seed, teams=TEAMS, clock=clock)
    game_days = sorted(set(league.season(YEAR).games["day"].tolist()))
    days = map(date.fromordinal, range(game_days[0], game_days[-GAME_DAYS_LEFT] + 1))
    mornings = [eastern(day, USUAL_MORNING) for day in days]
    with open_context(_cleared(settings), clock, "simulated") as context:
        sync = Sync(context, league, past_seasons=PAST_SEASONS, days_ahead=0)
        with progress("Playing a simulated season", len(mornings)) as advance:
            for clock.now in mornings:
                step(sync, send=lambda _message: True)
                advance()
        yield context
