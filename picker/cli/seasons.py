"""Commands that look beyond today: at the week ahead, or at a season gone by."""

from dataclasses import replace
from datetime import date

import click

from picker.cli.options import Number, context, json_option, print_json, settings, typed_date
from picker.limits import YEARS
lazy from picker.app.replay import get_story
lazy from picker.app.week import get_week
lazy from picker.daemon.replay import replayed_season
lazy from picker.process_pool import process_pool
lazy from picker.render.replay import show_story
lazy from picker.render.terminal import progress_anywhere, progress_bar
lazy from picker.render.week import show_week


@click.command()
@click.option("--count", type=Number(1), default=10, help="Batters a day, in JSON.")
@json_option
def week(count: int, as_json: bool) -> None:
    """Show the next seven days, and what to enter before a trip.

    Example: picker week
    """
    with context() as opened:
        view, zone = get_week(opened, progress_bar), opened.settings.timezone
    if as_json:
        print_json([replace(day, candidates=day.candidates[:count]) for day in view.days], zone)
    else:
        show_week(view, zone)


@click.command()
@click.argument("season", type=Number(YEARS[0], YEARS[-1]))
@click.option("--until", type=typed_date, metavar="DATE", help="Stop on that day's morning.")
@json_option
def replay(season: int, until: date | None, as_json: bool) -> None:
    """Play a real past season, for your target and hours.

    It goes in replay/ inside the state folder, which --state then opens. Your own picks are
    left alone.

    Example: picker replay 2024 --until 2024-09-15
    """
    with (
        process_pool() as pool,
        replayed_season(settings(), season, until, progress_anywhere, pool.map) as opened,
    ):
        view = get_story(opened)
    (print_json if as_json else show_story)(view)
