"""Seven days from today: which are likely to be worth playing, and what to enter before a trip."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass

from picker.app.advise import DayStrategy
from picker.app.day import TIME_TO_ENTER, Batter, DayState
from picker.contest.clock import DAY
from picker.contest.grading import Result
from picker.contest.streak import ACTIONS, Standing
from picker.context import Context
from picker.notes import Note, note
from picker.progress import Progress, silent
from picker.store.ledger.advice import Pick
from picker.store.ledger.projections import is_week_stale
from picker.strategy.advice import Adviser, forecast_spread
from picker.sync import live

DAYS = 7
LEADERS = 3  # a day is as unsure as its best few batters


@dataclass(frozen=True)
class WeekDay:
    date: datetime.date
    games: int
    play_chance: float  # that the day will be worth playing at his present streak
    candidates: list[Batter]  # best first, less those he avoids
    action: str | None  # None with no games or no forecasts
    picks: list[Batter]  # what he has entered, or else what to enter if he cannot look again
    entered: bool
    locked: bool
    paused: bool
    advised_for: int  # the streak that `picks` suppose: every earlier day's picks hit
    spread: float  # how far `play_chance` allows each chance to move, as a standard deviation


@dataclass(frozen=True)
class Week:
    days: list[WeekDay]
    streak: int
    target: int
    simulated: bool
    notes: list[Note]


def get_week(context: Context, progress: Progress = silent, refresh: bool = True) -> Week:
    """Stores no advice, and takes none as seen. Without `refresh` it writes nothing."""
    if refresh:
        live.refresh(context, progress)
    today = DayStrategy(DayState(context))
    played, standing = today.day.played, today.standing
    present = played.after if played and played.picks and played.is_decided else standing
    target = context.settings.target
    # From the start of today, so that it can judge today as it does the later days.
    adviser = Adviser(target, present, today.game_days, context.forecast_summary.record)
    days = []
    for ahead in range(DAYS):
        strategy = DayStrategy(DayState(context, context.today + ahead * DAY)) if ahead else today
        days.append(_week_day(strategy, ahead, adviser, standing))
        standing = standing.after(_hoped_for(strategy.day, days[-1]))
    return Week(days, present.streak, target, context.is_simulated, list(_notes(today.day, days)))


def _week_day(strategy: DayStrategy, ahead: int, adviser: Adviser, standing: Standing) -> WeekDay:
    day = strategy.day
    candidates = strategy.candidates(day.now + TIME_TO_ENTER)
    batters, picks = [day.batters[key] for key in candidates], _picks(strategy, standing)
    spread = forecast_spread(ahead, any(each.starter_guessed for each in batters[:LEADERS]))
    if not ahead and (picks or not candidates):
        play_chance = float(bool(picks) and not day.is_paused)
    else:
        play_chance = adviser.play_chance(day.date, list(candidates.values()), spread)
    return WeekDay(
        day.date,
        sum(game.is_offered for game in day.games.values()),
        play_chance,
        batters,
        None if picks is None else ACTIONS[len(picks)],
        day.batters_of(picks or ()),
        day.entry is not None,
        day.is_locked,
        day.is_paused,
        standing.streak,
        spread,
    )


def _picks(strategy: DayStrategy, standing: Standing) -> tuple[Pick, ...] | None:
    """Today's are those of `picker today`. A paused day has picks too, for entering beforehand."""
    day = strategy.day
    if day.entry:
        return day.entry.picks
    if day.date == day.context.today:
        held = strategy.advice() or day.counted
        return held.picks if held else None
    candidates = list(strategy.candidates(day.now + TIME_TO_ENTER).values())
    if not candidates:
        return None
    advice = strategy.adviser(standing=standing).advise(candidates, day.now, windows=[])
    return tuple(day.pick_of(pick.game_pk, pick.batter_id) for pick in advice.picks)


def _hoped_for(day: DayState, shown: WeekDay) -> list[Result]:
    """A miss would leave little to lose, so later days are advised for a run of hits."""
    if day.played and day.is_locked and day.played.is_decided:
        return day.played.results
    return [Result.HIT for pick in shown.picks if day.games[pick.game_pk].is_offered]


def _notes(today: DayState, days: list[WeekDay]) -> Iterator[Note]:
    context, later = today.context, [day for day in days[1:] if day.games]
    if not any(day.games for day in days):
        yield note("no_games_this_week" if context.run_state.week_read else "no_schedule_yet")
    elif later and not any(day.candidates for day in later):
        yield note("week_not_forecast")
    elif later and is_week_stale(context.run_state, today.now):
        yield note("week_is_old", made_at=context.run_state.week_projected_at)
    yield from today.stale_data()
