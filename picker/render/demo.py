"""What the demo shows once its season has been played."""

import shlex
from pathlib import Path

from picker.app.report import Report
from picker.render.calibration import show_calibration
from picker.render.history import show_history, show_streaks
from picker.render.json import days_data
from picker.render.terminal import say
from picker.render.today import SIMULATED, show_today

BATTERS, DAYS, STREAKS = 5, 5, 3


def demo_data(view: Report, page: Path) -> dict[str, object]:
    return {
        "simulated": True,
        "today": view.today,
        "history": days_data(view.history.season.days),
        "calibration": view.calibration,
        "report": page,
    }


def show_demo(view: Report, page: Path) -> None:
    say(SIMULATED, "bold yellow")
    say("\n$ picker today", "cyan")
    show_today(view.today, view.zone, BATTERS)
    say(f"\n$ picker history --last {DAYS}", "cyan")
    show_history(view.history, DAYS)
    say("\nThe longest of picker history --streaks", "cyan")
    show_streaks(sorted(view.history.streaks, key=lambda each: -each.length)[:STREAKS])
    say("\n$ picker calibration", "cyan")
    show_calibration(view.calibration)
    say(f"\nThe report: {page}", wrap=False)
    state = shlex.quote(str(page.parent))
    say(f"Look around this simulated league: picker --state {state} odds", wrap=False)
    say("For real games, start with: picker today")
