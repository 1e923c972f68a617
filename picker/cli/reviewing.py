"""Commands that show advice and the record."""

from datetime import date
from pathlib import Path

import click

from picker.cli.common import (
    Number,
    date_option,
    desk_to_read,
    desk_to_write,
    game_option,
    json_option,
    print_json,
    saver_option,
)
from picker.limits import HIGHEST_STREAK, HIGHEST_TARGET, MOST_DAYS, YEARS

season_option = click.option(
    "--season",
    "year",
    type=Number(YEARS.start, YEARS.stop - 1),
    metavar="YEAR",
    help="By default the latest that you played.",
)


@click.command()
@date_option
@click.option("--team", help="Only this team's batters: NYY or yankees.")
@click.option("--count", "-n", type=Number(1), help="How many batters.  [default: 10]")
@json_option
def today(day: date | None, team: str | None, count: int | None, as_json: bool) -> None:
    """Show today's advice and the ranked batters.

    Example: picker today --team NYY --count 5
    """
    from picker.report.today import narrow, showing
    from picker.report.today_text import show_today
    from picker.store.ledger.people import find_teams

    with desk_to_write(up_to_date=True, for_advice=day is None) as desk:
        teams = find_teams(desk.db, team) if team else None
        with showing(desk, day or desk.today) as view:
            narrow(view, teams, count if as_json else None)
            if as_json:
                print_json(view, desk.settings.timezone)
            else:
                show_today(view, desk.settings.timezone, count)


@click.command()
@click.argument("batter", nargs=-1, required=True, metavar="BATTER")
@game_option
@date_option
@json_option
def why(batter: tuple[str, ...], game_pk: int | None, day: date | None, as_json: bool) -> None:
    """Show what raises and lowers a batter's chance.

    Example: picker why arraez
    """
    from picker.report import why as report

    with desk_to_write(up_to_date=True) as desk:
        view = report.why(desk, day or desk.today, " ".join(batter), game_pk)
        (print_json if as_json else report.show_why)(view, desk.settings.timezone)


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
    from picker.report import history as report

    if as_csv and as_json:
        raise click.UsageError("Give either --csv or --json")
    with desk_to_read() as desk:
        season = report.chosen_season(desk, year)
    days, streaks = season.days[-(last or 0) :], report.streaks(season)[-(last or 0) :]
    if as_json:
        print_json(streaks if by_streak else report.days_data(days))
    elif as_csv:
        text = report.streaks_csv(streaks) if by_streak else report.days_csv(days)
        click.echo(text.encode(), nl=False)
    else:
        report.show_history(season, days, streaks if by_streak else None)


@click.command()
@season_option
@json_option
def calibration(year: int | None, as_json: bool) -> None:
    """Show how the stated chances have come true.

    Example: picker calibration
    """
    from picker.report import calibration as report

    with desk_to_read() as desk:
        year = year or report.latest_season(desk)
        view = report.calibration(desk, year, report.settled_groups(desk, year))
    (print_json if as_json else report.show_calibration)(view)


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
    from picker.report import odds as report

    with desk_to_read() as desk:
        view = report.odds(desk, targets, report.Suppose(streak, saver, days, chance))
    (print_json if as_json else report.show_odds)(view)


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
    from picker.report.page import write_page

    with desk_to_read() as desk:
        path = write_page(desk, out, year)
    if as_json:
        print_json({"path": path})
    else:
        click.echo(f"Wrote {path}")


COMMANDS: list[click.Command] = [history, calibration, odds, report]
