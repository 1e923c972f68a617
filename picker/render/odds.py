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


def show_odds(view: Odds) -> None:
    if view.goal != view.target:
        reached, in_reach = view.win_chance > 0, view.targets[view.goal] > 0
        say(fmt.sentence(goal_news(view.target, view.goal, reached=reached, in_reach=in_reach)))
    say(f"Chance of {view.goal}: {fmt.odds(view.targets[view.goal])}", "bold")
    say(fmt.streak_sentence(view.streak, view.assumed, view.saver))
    say(sentence_of(view.basis))
    if len(view.targets) > 1:
        say()
        show_table((">Target", ">Chance"), [(n, fmt.odds(c)) for n, c in view.targets.items()])
    if rows := threshold_rows(view):
        say()
        show_table(THRESHOLD_HEADINGS, rows)
        say(thresholds_explained(view), "dim")
