"""The week ahead, as a table and as a few lines for a phone."""

from datetime import tzinfo

from picker.app.day import Batter
from picker.app.week import Week, WeekDay
from picker.render import format as fmt
from picker.render.notes import sentences_of
from picker.render.today import starter_text
lazy from picker.render.terminal import say, show_table

TRIP = (
    "If you will be away, enter these picks now. Each supposes that the earlier ones hit. "
    "`picker pick NAME --date DATE` records one."
)

LESS_SURE = (
    "Later days are less sure. Until his opponent names a starter, a batter's chance may move by "
    "2 points, and about 1 in 10 of these batters will not start."
)


def chance_text(day: WeekDay) -> str:
    """To the nearest 5%, which is as well as it is known."""
    return "paused" if day.paused else f"{5 * round(20 * day.play_chance)}%"


def plan_text(day: WeekDay, digits: int = 1) -> str:
    """What he has entered, or what to enter."""
    if day.action is None:
        return "no pick" if day.games else "no games"
    mark = " (entered)" if day.entered else " (locked)" if day.locked else ""
    return (fmt.picks_text(day.picks, digits) or "pass") + mark


def week_lines(view: Week, zone: tzinfo | None) -> list[str]:
    notes = sentences_of(view.notes, zone)
    if not any(day.games for day in view.days):
        return notes
    lines = [
        f"{day.date:%a}: {plan_text(day, 0)}"
        + (", paused" if day.paused else f", play {chance_text(day)}" * bool(n and day.games))
        for n, day in enumerate(view.days)
    ]
    legend = (
        f'"Play" is the chance that the day is worth a pick at streak {view.streak}. '
        "Before a trip, enter any picks shown; each supposes the earlier ones hit."
    )
    return [*lines, legend, LESS_SURE, *notes]


def _best_text(batter: Batter) -> tuple[str, ...]:
    return batter.name, fmt.matchup(batter), starter_text(batter), fmt.percent(batter.p)


def show_week(view: Week, zone: tzinfo | None) -> None:
    if days := [day for day in view.days if day.games]:
        simulated = " (simulated)" * view.simulated
        say(f"The week ahead{simulated}, at a streak of {view.streak}", "bold")
        rows = [
            (fmt.day_name(day.date), day.games, chance_text(day))
            + (_best_text(day.candidates[0]) if day.candidates else ())
            for day in view.days
        ]
        show_table(("Day", ">Games", ">Play", "Best batter", "Game", "Starter", ">Hit"), rows)
        say("Play is the chance that the day will be worth a pick.", "dim")
        say("A starter marked ? is a guess from the rotation.", "dim")
        say(LESS_SURE, "dim")
        say(f"\n{TRIP}")
        plans = [(fmt.day_name(day.date), day.advised_for, plan_text(day)) for day in days]
        show_table(("Day", ">Streak", "Enter"), plans)
    for line in sentences_of(view.notes, zone):
        say(line, "yellow" if days else "")
