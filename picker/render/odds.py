"""The chance of several targets, and the chances worth playing at each streak."""

from picker.app.odds import Odds
from picker.contest.streak import SAVER_RANGE
from picker.render import format as fmt
from picker.render.notes import sentence_of
from picker.render.reasons import goal_news
lazy from picker.render.terminal import say, show_table

THRESHOLD_STEP = 5
THRESHOLD_HEADINGS = (">Streak", ">Pick one at", ">Pick two if each is at")


def thresholds_explained(view: Odds) -> str:
    jumps = " They jump near 10 and 15, where the Streak Saver's cover begins and ends."
    return (
        "These are the lowest chances of a hit at which a pick is worth making."
        + jumps * view.saver
    )


def threshold_sentence(view: Odds) -> str:
    """Both thresholds at his own streak. Empty when there is nothing left to play for."""
    if not threshold_rows(view) or view.streak >= len(view.thresholds):
        return ""
    _, single, double = view.thresholds[view.streak]
    if single is None:
        one = "one pick alone gains nothing"
    else:
        one = f"one pick is worth making at {_or_better(single)}"
    if double is None:
        two = "A second pick adds nothing."
    else:
        two = f"Two are worth making if each is at {_or_better(double)}."
    return f"With a streak of {view.streak}, {one}. {two}"


def _or_better(chance: float) -> str:
    return f"{fmt.percent(chance)} or better" if chance > 0 else "any chance"


def _least(chance: float | None) -> str:
    return "never" if chance is None else "any" if chance <= 0 else fmt.percent(chance)


def threshold_rows(view: Odds) -> list[tuple[str, str, str]]:
    """Empty when there is nothing left to play for."""
    edges = (SAVER_RANGE.start - 1, SAVER_RANGE.stop) if view.saver else ()
    shown = {*range(0, view.goal, THRESHOLD_STEP), *edges, view.streak, view.goal - 1}
    return [
        (f"{'now ' if streak == view.streak else ''}{streak}", _least(single), _least(double))
        for streak, single, double in view.thresholds
        if streak in shown and 0 < view.targets[view.goal] < 1
    ]


def target_rows(view: Odds) -> list[tuple[str, str]]:
    return [(str(target), fmt.odds(chance)) for target, chance in view.targets.items()]


def goal_sentence(view: Odds) -> str:
    """Why the target is no longer played for. Empty while it is."""
    if view.goal == view.target:
        return ""
    reached, in_reach = view.win_chance > 0, view.targets[view.goal] > 0
    return fmt.sentence(goal_news(view.target, view.goal, reached=reached, in_reach=in_reach))


def show_odds(view: Odds) -> None:
    if news := goal_sentence(view):
        say(news)
    say(f"Chance of {view.goal}: {fmt.odds(view.targets[view.goal])}", "bold")
    say(fmt.streak_sentence(view.streak, view.assumed, view.saver))
    say(sentence_of(view.basis))
    if len(view.targets) > 1:
        say()
        show_table((">Target", ">Chance"), target_rows(view))
    if rows := threshold_rows(view):
        say()
        say(threshold_sentence(view))
        show_table(THRESHOLD_HEADINGS, rows)
        say(thresholds_explained(view), "dim")
