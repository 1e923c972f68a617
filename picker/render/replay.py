"""The story of a replayed season, and how to look around in it."""

import shlex

from picker.app.history import Streak
from picker.app.replay import Story
from picker.render import format as fmt
lazy from picker.render.terminal import say

LIMITS = (
    "A replay cannot know when lineups were posted, or of scratches and rainouts. It posts the "
    "real lineups 2 to 4 hours early, and supposes that you entered every pick."
)


def _best_streak(best: Streak, view: Story) -> str:
    span = f"from {best.first:%b} {best.first.day} to {best.last:%b} {best.last.day}"
    saver = ", with the Streak Saver's help" * bool(best.saver_used)
    if best.ended_by:
        end = fmt.sentence(f"It was ended by {fmt.listed(best.ended_by)}")
    else:
        end = "It lasted to the end of the season." if view.is_over else "It is still alive."
    return f"The best streak was {best.length}, {span}{saver}. {end}"


def story_lines(view: Story) -> list[str]:
    until = "" if view.is_over else f" up to the morning of {fmt.day_name(view.date)}"
    lines = [f"{view.season} replayed{until}, for a target of {view.target}."]
    if view.best:
        lines.append(_best_streak(view.best, view))
        if view.best.length >= view.target:
            lines.append("That reached the target.")
    if view.tries:
        lines.append(
            f"The picks got a hit {view.hits} times in {view.tries} "
            f"({view.hits / view.tries:.1%}). Their stated chances averaged "
            f"{view.expected_hits / view.tries:.1%}, which is {view.expected_hits:.0f} hits, "
            f"give or take {view.standard_deviation:.0f}."
        )
    played = fmt.count(view.days_played, "day")
    lines.append(f"picker played on {played} and passed on {view.days_passed}.")
    if not view.is_over:
        lines.append(f"The streak stands at {view.streak}.")
    first, last = view.learned_from[0], view.learned_from[-1]
    seasons = f"{first}-{last}" if first < last else f"{last} alone"
    return [*lines, f"The model learned from {seasons}, and then from each day as it ended."]


def show_story(view: Story) -> None:
    for number, line in enumerate(story_lines(view)):
        say(line, "" if number else "bold")
    say(LIMITS, "dim")
    say("\nLook around:")
    commands = ["history --streaks", "calibration"] if view.is_over else ["today", "why", "history"]
    for command in (*commands, "report"):
        say(f"  picker --state {shlex.quote(str(view.state))} {command}", wrap=False)
