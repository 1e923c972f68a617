"""What the demo shows once its season has been played."""

import shlex

from picker.daily.desk import Desk
from picker.render.terminal import say
from picker.report import calibration, history
from picker.report.page import write_page
from picker.report.today import day_view
from picker.report.today_text import SIMULATED, show_today

BATTERS, DAYS, STREAKS = 5, 5, 3


def _calibration(desk: Desk) -> calibration.Calibration:
    year = desk.today.year
    return calibration.calibration(desk, year, calibration.settled_groups(desk, year))


def tour(desk: Desk) -> dict[str, object]:
    return {
        "simulated": True,
        "today": day_view(desk, desk.today, shown=True),
        "history": history.days_data(history.chosen_season(desk, None).days),
        "calibration": _calibration(desk),
        "report": write_page(desk),
    }


def show_tour(desk: Desk) -> None:
    say(SIMULATED, "bold yellow")
    say("\n$ picker today", "cyan")
    show_today(day_view(desk, desk.today, shown=True), desk.settings.timezone, BATTERS)
    season = history.chosen_season(desk, None)
    say(f"\n$ picker history --last {DAYS}", "cyan")
    history.show_history(season, season.days[-DAYS:], None)
    say("\nThe longest of picker history --streaks", "cyan")
    history.show_streaks(sorted(history.streaks(season), key=lambda each: -each.length)[:STREAKS])
    say("\n$ picker calibration", "cyan")
    calibration.show_calibration(_calibration(desk))
    say(f"\nThe report: {write_page(desk)}", wrap=False)
    state = shlex.quote(str(desk.settings.state))
    say(f"Look around this simulated league: picker --state {state} odds", wrap=False)
    say("For real games, start with: picker today")
