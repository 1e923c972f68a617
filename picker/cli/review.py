"""Commands that show advice and the record."""

from datetime import date
from pathlib import Path

import click

from picker.cli.options import (
    Number,
    context,
    date_option,
    game_option,
    json_option,
    print_json,
    saver_option,
)
from picker.limits import HIGHEST_STREAK, HIGHEST_TARGET, MOST_DAYS, YEARS
lazy from picker.app.calibration import get_calibration
lazy from picker.app.history import get_history
lazy from picker.app.odds import Scenario, get_odds
lazy from picker.app.report import get_report, save_page
lazy from picker.app.today import showing_today
lazy from picker.app.why import get_whys
lazy from picker.render.calibration import show_calibration
lazy from picker.render.history import days_csv, show_history, streaks_csv
lazy from picker.render.json import days_data, streaks_data
lazy from picker.render.odds import show_odds
lazy from picker.render.page import render_page
lazy from picker.render.terminal import progress_bar
lazy from picker.render.today import show_today
lazy from picker.render.why import show_whys

season_option = click.option(
    "--season",
    "year",
    type=Number(YEARS.start, YEARS.stop - 1),
    metavar="YEAR",
    help="By default the latest that you played.",
)


@click.command()
@date_option
@click.option(
    "--team",
    "teams",
    multiple=True,
    help="Only this team's batters: NYY or yankees; may be repeated.",
)
@click.option("--count", "-n", type=Number(1), help="How many batters.  [default: 10]")
@json_option
def today(day: date | None, teams: tuple[str, ...], count: int | None, as_json: bool) -> None:
    """Show today's advice and the ranked batters.

    Example: picker today --team NYY --count 5
    """
    with (
        context() as opened,
        showing_today(opened, day, teams, count if as_json else None, progress_bar) as view,
    ):
        if as_json:
            print_json(view, opened.settings.timezone)
        else:
            show_today(view, opened.settings.timezone, count)


@click.command()
@click.argument("batters", nargs=-1, metavar="[BATTER [BATTER]]")
@game_option
@date_option
@json_option
def why(batters: tuple[str, ...], game_pk: int | None, day: date | None, as_json: bool) -> None:
    """Show the baseball behind a batter's chance, or compare two.

    With no name, it shows the day's pick.

    Example: picker why arraez witt
    """
    with context() as opened:
        views = get_whys(opened, batters, game_pk, day, progress_bar)
        if as_json:
            is_one = batters and len(views) == 1
            print_json(views[0] if is_one else views, opened.settings.timezone)
        else:
            show_whys(views, opened.settings.timezone)


@click.command()
@season_option
@click.option("--last", type=Number(1), metavar="N", help="Only the last N rows.")
@click.option("--streaks", "by_streak", is_flag=True, help="A row for each streak, not each day.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@json_option
def history(
    year: int | None, last: int | None, by_streak: bool, as_csv: bool, as_json: bool
) -> None:
    """Show a season's picks and results.

    Example: picker history --streaks
    """
    if as_csv and as_json:
        raise click.UsageError("Give either --csv or --json")
    with context(read_only=True) as opened:
        view = get_history(opened, year)
    days, streaks = view.season.days[-(last or 0) :], view.streaks[-(last or 0) :]
    if as_json:
        print_json(streaks_data(streaks) if by_streak else days_data(days))
    elif as_csv:
        click.echo((streaks_csv(streaks) if by_streak else days_csv(days)).encode(), nl=False)
    else:
        show_history(view, last, by_streak)


@click.command()
@season_option
@json_option
def calibration(year: int | None, as_json: bool) -> None:
    """Show how picker's forecasts have come true.

    Example: picker calibration
    """
    with context(read_only=True) as opened:
        view = get_calibration(opened, year)
    if as_json:
        print_json(view)
    else:
        show_calibration(view, monthly=True)


@click.command()
@click.option(
    "--target",
    "targets",
    type=Number(1, HIGHEST_TARGET),
    multiple=True,
    metavar="N",
    help="In place of yours; may be repeated.",
)
@click.option("--streak", type=Number(0, HIGHEST_STREAK), metavar="N", help="Start here.")
@saver_option
@click.option("--days", type=Number(0, MOST_DAYS), metavar="N", help="Game days left.")
@click.option("--chance", type=click.FloatRange(0, 1), metavar="P", help="Every pick's, as 0.78.")
@json_option
def odds(
    targets: tuple[int, ...],
    streak: int | None,
    saver: bool | None,
    days: int | None,
    chance: float | None,
    as_json: bool,
) -> None:
    """Show the chance of your target, and when to pick or double.

    Example: picker odds --target 30 --streak 12
    """
    with context(read_only=True) as opened:
        view = get_odds(opened, targets, Scenario(streak, saver, days, chance))
    (print_json if as_json else show_odds)(view)


@click.command()
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="By default report.html in the state folder.",
)
@season_option
@json_option
def report(out: Path | None, year: int | None, as_json: bool) -> None:
    """Write the season as one web page that needs no network.

    Example: picker report --out season.html
    """
    with context(read_only=True) as opened:
        path = save_page(opened, render_page(get_report(opened, year)), out)
    if as_json:
        print_json({"path": path})
    else:
        click.echo(f"Wrote {path}")


COMMANDS: list[click.Command] = [history, calibration, odds, report]
