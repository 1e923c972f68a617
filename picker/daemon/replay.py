"""A league's days played through the daily step: the demo's simulated season, or a real one."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime, time

from picker.app.advise import DayStrategy
from picker.app.message_times import MORNING_LEAD, advice_time, evening_time
from picker.contest.clock import DAY, eastern
from picker.context import Context, open_context
from picker.daemon.next_run import LAST_LOOK
from picker.daemon.step import step
from picker.notes import RefusalError
from picker.progress import Progress, silent
from picker.settings import USUAL_MORNING, Settings, save_settings
from picker.store.cache.checkpoints import HeldCheckpoints
from picker.store.cache.history import History
from picker.store.ledger import people
from picker.store.ledger.advice import DayAdvice
from picker.store.ledger.db import Kind
from picker.store.ledger.games import games_on
from picker.store.ledger.messages import topics_sent
from picker.store.ledger.projections import DAYS_AHEAD
from picker.store.run_lock import run_lock
from picker.sync.context import Sync
lazy from picker.sources.league import Map
lazy from picker.sources.replayed import ReplayedLeague
lazy from picker.sources.simulated import SimulatedLeague
lazy from picker.sync.replay_seasons import gather_seasons

DEMO_YEAR = 2040  # far from any real season
DEMO_TEAMS, DEMO_PAST_SEASONS = 16, 1
DEMO_GAME_DAYS_LEFT = 45  # it stops while there is still something to play for


@dataclass
class _Clock:
    now: datetime

    def __call__(self) -> datetime:
        return self.now


@contextmanager
def simulated_season(settings: Settings, seed: int, progress: Progress) -> Iterator[Context]:
    """Yields the state on the morning of the last day played. Its player looks once a day."""
    clock = _Clock(eastern(date(DEMO_YEAR, 1, 1), time()))
    league = SimulatedLeague(seed, teams=DEMO_TEAMS, clock=clock)
    game_days = sorted(set(league.season(DEMO_YEAR).games["day"].tolist()))
    days = _days(game_days[0], game_days[-DEMO_GAME_DAYS_LEFT])
    demo = replace(_inside(settings, "demo"), hours=None, morning=USUAL_MORNING)
    with _holding(demo), _new_ledger(demo, clock, "simulated") as context:
        sync = Sync(context, league, past_seasons=DEMO_PAST_SEASONS)
        _play(sync, clock, days, "Playing a simulated season", progress, looks_again=False)
        yield context


@contextmanager
def replayed_season(
    settings: Settings, year: int, until: date | None, progress: Progress, map_files: Map = map
) -> Iterator[Context]:
    """Yields the state on the morning of `until`, or of the day after the season's last game."""
    if until and until.year != year:
        raise RefusalError("until_other_season", day=until, year=year)
    if year > settings.clock().year:
        raise RefusalError("season_unpublished", year=year)
    replay, clock = _inside(settings, "replay"), _Clock(eastern(date(year, 1, 1), time()))
    with _holding(replay):
        archive = History(replay.state / "archive")
        earlier = gather_seasons(settings, archive, year, progress, map_files)
        season = archive.season(year)
        first, last = (int(edge) for edge in (season.games["day"].min(), season.games["day"].max()))
        if until and until.toordinal() < first:
            raise RefusalError("until_before_season", day=date.fromordinal(first))
        # The league holds the season, and hands it out a moment at a time. The model's own
        # history starts with the earlier seasons alone.
        league = ReplayedLeague(year, {year: season}.get, clock)
        with _new_ledger(replay, clock, "replay", year) as context:
            History(replay.cache).copy_from(archive, earlier)
            people.save_players(context.db, league.players(season.names["id"].tolist()))
            days = _days(first, min(last + 1, (until or date.max).toordinal()))
            sync = Sync(context, league, progress, past_seasons=len(earlier))
            _play(sync, clock, days, f"Replaying {year}", progress, looks_again=True)
            yield context


def _days(first: int, last: int) -> list[date]:
    return [date.fromordinal(day) for day in range(first, last + 1)]


def _inside(settings: Settings, folder: str) -> Settings:
    """The player's way of playing, in a folder of its own, with nowhere to send a message."""
    return Settings(
        settings.state / folder,
        settings.target,
        settings.model,
        morning=settings.morning,
        hours=settings.hours,
        assume="always",
        timezone=settings.timezone,
    )


@contextmanager
def _holding(settings: Settings) -> Iterator[None]:
    """Keeps other processes out of a folder, which must not hold anybody's own picks."""
    with run_lock(settings.state) as alone:
        if not alone:
            raise RefusalError("replay_at_work", path=settings.state)
        if settings.ledger.exists():
            with open_context(settings, read_only=True) as context:
                if not context.is_played_back:
                    raise RefusalError("holds_real_ledger", path=settings.ledger)
        yield


@contextmanager
def _new_ledger(
    settings: Settings, clock: _Clock, kind: Kind, year: int | None = None
) -> Iterator[Context]:
    """In place of whatever was played in that folder before."""
    for folder in (settings.cache, settings.backups, settings.state / "measurements"):
        shutil.rmtree(folder, ignore_errors=True)
    for file in (*settings.state.glob("picks.db*"), settings.config, settings.report):
        file.unlink(missing_ok=True)
    # Commands that open the folder later must see the same target and hours.
    kept = {name: getattr(settings, name) for name in ("model", "morning", "hours", "timezone")}
    kept = {name: str(value) for name, value in kept.items() if value is not None}
    save_settings(settings.config, {"target": settings.target, "assume": settings.assume, **kept})
    with open_context(settings, clock, kind) as context:
        context.run_state.replayed_season = year
        context.save_state()
        context.db.execute("PRAGMA synchronous = OFF")  # it can be played again
        yield context


def _play(
    sync: Sync,
    clock: _Clock,
    days: Sequence[date],
    title: str,
    progress: Progress,
    looks_again: bool,
) -> None:
    """A daemon polls all day. This runs only when something can be decided."""
    context = sync.context
    context.checkpoints = held = HeldCheckpoints(context.settings.cache, context.settings.model)
    context.run_state.scheduled = looks_again  # a scheduled run's messages keep to his hours

    def run(now: datetime, days_ahead: int = 0) -> tuple[DayStrategy, DayAdvice | None]:
        clock.now, sync.days_ahead = now, days_ahead
        context.run_state.week_projected_at = None
        return step(sync, send=lambda _message: True)

    def play(day: date) -> None:
        strategy, advice = run(_morning(context, day))
        while looks_again and (look := _next_look(strategy, advice)):
            strategy, advice = run(look, days_ahead=int(look == evening_time(strategy)))

    play(days[0] - DAY)  # reads the schedule, and learns the past seasons
    sync.progress = silent
    context.cache_state.unlinked_on = None  # this league has no register to ask again
    with progress(title, len(days)) as advance:
        for day in days[:-1]:
            play(day)
            advance()
        run(_morning(context, days[-1]), DAYS_AHEAD)
        advance()
    held.write()


def _morning(context: Context, day: date) -> datetime:
    """Early enough for the day's first game, wherever it is played."""
    early = (game.locks_at - MORNING_LEAD for game in games_on(context.db, day).values())
    return max(min([eastern(day, context.settings.morning_time), *early]), eastern(day, time()))


def _next_look(strategy: DayStrategy, advice: DayAdvice | None) -> datetime | None:
    """The day's message, the last look before the pick locks, or a message about tomorrow."""
    day, moments = strategy.day, [evening_time(strategy)]
    if advice:
        if "morning" not in topics_sent(day.db, day.date):
            moments += [advice_time(strategy, advice), *(start for start, _ in strategy.windows)]
        if lock := day.lock_of([*day.picks, *advice.picks]):
            moments.append(min(lock - LAST_LOOK, strategy.last_look_before(lock) or day.now))
        else:
            moments.append(advice.wait_until)
    midnight = eastern(day.date + DAY, time())
    return min((each for each in moments if each and day.now < each < midnight), default=None)
