"""Where the player stands at this moment, and his chance of a target from there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from picker.app.advise import DayStrategy
from picker.app.day import DayState
from picker.contest.clock import DAY
from picker.contest.goal import choose_goal
from picker.contest.streak import Standing
from picker.context import Context
from picker.notes import Note, note
from picker.store.ledger.advice import DayAdvice, same_batters
from picker.store.ledger.games import game_days
from picker.strategy.future_days import GameDay, usual_season
from picker.strategy.solver import Outlook, Threshold

USUAL_TARGETS = (10, 20, 30, 40, 57)


class RemainingDays(NamedTuple):
    """The days on which a pick can still be chosen, and the standing before them."""

    standing: Standing
    days: list[GameDay]
    basis: Note
    usual_calendar: bool = False  # no schedule is known, so these are a usual season's days
    in_play: bool = False  # today's pick has locked, and awaits its result

    def goal(self, target: int) -> int:
        days = len(self.days) + self.in_play
        return choose_goal(target, self.standing.streak, self.standing.best, days)


def remaining_days(strategy: DayStrategy) -> RemainingDays:
    day = strategy.day
    after_today = day.season.after(day.date)
    if not strategy.game_days:
        usual = strategy.availability.as_he_can_play(usual_season())
        scheduled = game_days(day.db, date(day.date.year, 1, 1), date(day.date.year, 12, 31))
        if not scheduled:
            return RemainingDays(after_today, usual, note("over_usual_season"), True)
        if max(scheduled) < day.date:
            return RemainingDays(Standing(), usual, note("next_season"), True)
    in_play = bool(day.is_locked and day.played and not day.played.is_decided)
    days = strategy.game_days if day.can_be_played else strategy.later_days
    has_pick = in_play or (day.can_be_played and day.entry)
    basis = note("with_pick_and_days_left" if has_pick else "with_days_left", days=len(days))
    standing = day.standing if day.can_be_played else after_today
    return RemainingDays(standing, days, basis, in_play=in_play)


def win_chance(strategy: DayStrategy, target: int) -> float:
    """With today's entered or locked pick if there is one, and otherwise with the best."""
    day = strategy.day
    if day.games and not (day.is_locked and day.played and day.played.is_decided):
        if day.entry or day.is_locked:
            return strategy.adviser(target, day.standing).win_chance(
                strategy.as_candidates(day.picks)
            )
        if (candidates := strategy.candidates(day.now)) and not day.is_paused:
            adviser = strategy.adviser(target, day.standing)
            return adviser.advise(
                [*candidates.values()], day.now, None, strategy.windows
            ).win_chance
    remaining, past_forecasts = remaining_days(strategy), day.context.forecast_summary.record
    return Outlook.solve(target, remaining.days, past_forecasts).chance(remaining.standing)


@dataclass(frozen=True)
class Position:
    streak: int  # with today's result, once there is one
    assumed: int
    saver: bool
    best: int
    pending: list[date]  # days whose pick has locked and has no result yet
    target: int
    win_chance: float
    goal: int  # the target, or what is played for once that is reached or out of reach
    goal_chance: float
    basis: Note
    pauses: list[tuple[date, date]]  # the first and last day of each that is not over
    advice_changed: bool  # from the advice that is assumed
    certain: bool  # whether the streak rests on no assumed pick


def get_position(context: Context) -> Position:
    return position_of(DayStrategy(DayState(context)))


def position_of(strategy: DayStrategy) -> Position:
    day, target = strategy.day, strategy.day.context.settings.target
    standing, remaining = day.season.after(day.date), remaining_days(strategy)
    goal = remaining.goal(target)
    chances = {each: win_chance(strategy, each) for each in {target, goal}}
    advice = strategy.advice() if isinstance(day.counted, DayAdvice) else None
    paused = {each for each in day.paused_days if each >= day.date}
    firsts = sorted(each for each in paused if each - DAY not in paused)
    return Position(
        standing.streak,
        standing.assumed,
        standing.saver,
        standing.best,
        [each.date for each in day.season.pending(before=day.date + DAY * day.is_locked)],
        target,
        chances[target],
        goal,
        chances[goal],
        remaining.basis,
        list(zip(firsts, sorted(each for each in paused if each + DAY not in paused), strict=True)),
        advice is not None and not same_batters(advice.picks, day.picks),
        standing.certain,
    )


@dataclass(frozen=True)
class Scenario:
    """What to take in place of the player's own situation."""

    streak: int | None = None
    saver: bool | None = None
    days: int | None = None
    chance: float | None = None


@dataclass(frozen=True)
class Odds:
    target: int
    win_chance: float
    goal: int  # what the thresholds are for
    streak: int
    assumed: int
    saver: bool
    days: int
    basis: Note
    targets: dict[int, float]
    thresholds: list[Threshold]  # for the next pick


def get_odds(context: Context, targets: Sequence[int] = (), what_if: Scenario = Scenario()) -> Odds:
    strategy = DayStrategy(DayState(context))
    remaining, is_own = remaining_days(strategy), what_if == Scenario()
    standing, days, usual_calendar = remaining.standing, remaining.days, remaining.usual_calendar
    if what_if.streak is not None:
        standing = Standing(what_if.streak, standing.saver, what_if.streak)
    if what_if.saver is not None:
        standing = replace(standing, saver=what_if.saver)
    if what_if.days is not None:
        usual_calendar = usual_calendar or what_if.days > len(days)
        usual = strategy.availability.as_he_can_play(usual_season(what_if.days))
        days = usual if usual_calendar else days[len(days) - what_if.days :]
    past_forecasts = context.forecast_summary.record

    def outlook(target: int, calendar: Sequence[GameDay]) -> Outlook:
        if what_if.chance is None:
            return Outlook.solve(target, calendar, past_forecasts)
        return Outlook.flat(target, len(calendar), what_if.chance)

    def chance(target: int) -> float:
        return win_chance(strategy, target) if is_own else outlook(target, days).chance(standing)

    target = targets[0] if targets else context.settings.target
    goal = remaining.goal(target) if is_own and not targets else target
    others = targets or [goal, *(each for each in USUAL_TARGETS if each > standing.best)]
    chances = {each: chance(each) for each in sorted({target, *others})}
    basis = note(
        "odds_basis",
        days=remaining.basis if is_own else note("with_days_left", days=len(days)),
        chance=what_if.chance,
        has_forecasts=bool(len(past_forecasts)),
        usual_calendar=usual_calendar,
    )
    thresholds = outlook(goal, days[1:]).thresholds(standing.saver) if days else []
    where = (standing.streak, standing.assumed, standing.saver, len(days))
    return Odds(target, chances[target], goal, *where, basis, chances, thresholds)
