"""The chance of several targets, and the chances worth playing at each streak."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from picker.contest.streak import SAVER_RANGE, Standing
from picker.daily import prospects, words
from picker.daily.desk import Desk
from picker.render.reasons import goal_news
from picker.render.terminal import say, show_table
from picker.strategy.future_days import GameDay, usual_season
from picker.strategy.solver import Outlook, Threshold

USUAL_TARGETS = (10, 20, 30, 40, 57)
THRESHOLD_STEP = 5
THRESHOLDS_EXPLAINED = "The least chances of a hit worth playing on the next pick."
SAVER_EXPLAINED = " They jump near 10 and 15, where the saver's cover begins and ends."


@dataclass
class Odds:
    target: int
    win_chance: float
    goal: int  # what the thresholds are for
    streak: int
    assumed: int
    saver: bool
    days: int
    basis: str
    targets: dict[int, float]
    thresholds: list[Threshold]  # for the next pick


@dataclass(frozen=True)
class Suppose:
    """What to take in place of the player's own situation."""

    streak: int | None = None
    saver: bool | None = None
    days: int | None = None
    chance: float | None = None


def odds(desk: Desk, targets: Sequence[int], suppose: Suppose) -> Odds:
    ahead = prospects.days_ahead(desk)
    standing, days, usual_calendar = ahead.standing, ahead.days, ahead.usual_calendar
    if suppose.streak is not None:
        standing = Standing(suppose.streak, standing.saver, suppose.streak)
    if suppose.saver is not None:
        standing = replace(standing, saver=suppose.saver)
    if suppose.days is not None:
        usual_calendar = usual_calendar or suppose.days > len(days)
        days = usual_season(suppose.days) if usual_calendar else days[len(days) - suppose.days :]
    record = desk.evidence.record

    def outlook(target: int, calendar: Sequence[GameDay]) -> Outlook:
        if suppose.chance is None:
            return Outlook.solve(target, calendar, record)
        return Outlook.flat(target, len(calendar), suppose.chance)

    def chance(target: int) -> float:
        if suppose == Suppose():
            return prospects.win_chance(desk, target)
        return outlook(target, days).chance(standing)

    target = targets[0] if targets else desk.settings.target
    goal = ahead.goal(target) if suppose == Suppose() and not targets else target
    others = targets or [goal, *(each for each in USUAL_TARGETS if each > standing.best)]
    chances = {each: chance(each) for each in sorted({target, *others})}
    if suppose.chance is not None:
        basis = f"every pick hitting {suppose.chance:.1%} of the time"
    else:
        picks = "this model's record" if len(record) else "a usual record (none is stored yet)"
        basis = f"{picks} and {'a usual season' if usual_calendar else 'the schedule'}"
    thresholds = outlook(goal, days[1:]).thresholds(standing.saver) if days else []
    span = f"with {words.count(len(days), 'game day')} left"
    span = ahead.description if suppose == Suppose() else span
    where = (standing.streak, standing.assumed, standing.saver, len(days))
    basis = f"Computed {span}, for best play, from {basis}."
    return Odds(target, chances[target], goal, *where, basis, chances, thresholds)


def _least(chance: float | None) -> str:
    return "never" if chance is None else "any" if chance <= 0 else words.percent(chance)


def show_odds(view: Odds) -> None:
    if view.goal != view.target:
        reached, in_reach = view.win_chance > 0, view.targets[view.goal] > 0
        say(goal_news(view.target, view.goal, reached=reached, in_reach=in_reach))
    say(f"Chance of {view.goal}: {words.odds(view.targets[view.goal])}", "bold")
    standing = words.standing_text(Standing(view.streak, view.saver, assumed=view.assumed))
    say(f"{standing}.")
    say(view.basis)
    if len(view.targets) > 1:
        say()
        show_table((">Target", ">Chance"), [(n, words.odds(c)) for n, c in view.targets.items()])
    if not view.thresholds or view.targets[view.goal] in (0, 1):
        return
    edges = (SAVER_RANGE.start - 1, SAVER_RANGE.stop) if view.saver else ()
    shown = {*range(0, view.goal, THRESHOLD_STEP), *edges, view.streak, view.goal - 1}
    rows = [
        (f"{'now ' if streak == view.streak else ''}{streak}", _least(single), _least(double))
        for streak, single, double in view.thresholds
        if streak in shown
    ]
    say()
    show_table((">Streak", ">Single from", ">Double from, each"), rows)
    say(THRESHOLDS_EXPLAINED + SAVER_EXPLAINED * view.saver, "dim")
