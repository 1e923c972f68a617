"""Commands that set picker up and keep it running."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from picker.cli.common import (
    STATE,
    Number,
    desk_to_read,
    desk_to_write,
    json_option,
    print_json,
    saver_option,
    settings,
)
from picker.errors import PickerError
from picker.limits import HIGHEST_STREAK, HIGHEST_TARGET

if TYPE_CHECKING:
    from picker.settings import Settings


@click.command()
@click.option("--seed", type=Number(0, 2**31), default=0, help="Another league.")
@json_option
def demo(seed: int, as_json: bool) -> None:
    """Play a simulated season, offline, and show the result.

    Example: picker demo
    """
    from picker.daily.demo import played_season
    from picker.render.terminal import progress_bar
    from picker.report.tour import show_tour, tour

    with played_season(settings(), seed, progress_bar) as desk:
        if as_json:
            print_json(tour(desk), desk.settings.timezone)
        else:
            show_tour(desk)


@click.command()
@click.option("--target", type=Number(1, HIGHEST_TARGET), help="The streak to play for.")
@click.option("--streak", type=Number(0, HIGHEST_STREAK), help="Before today's pick.")
@saver_option
@click.option("--timezone", metavar="ZONE", help="Such as America/Chicago.")
@click.option("--notify", multiple=True, metavar="URL", help="An Apprise URL; may be repeated.")
def init(
    target: int | None,
    streak: int | None,
    saver: bool | None,
    timezone: str | None,
    notify: tuple[str, ...],
) -> None:
    """Set your target, streak, time zone and where messages go.

    With no options it asks for each. It ends by sending a test message.

    Example: picker init --target 57 --notify ntfy://my-topic
    """
    from picker.cli.questions import ask
    from picker.daily.first_steps import Answers, set_up

    answers = Answers(target, streak, saver, timezone, notify or None)
    with desk_to_write() as desk:
        given = any(answer is not None for answer in answers)
        set_up(desk, answers if given else ask(desk), click.echo)
    click.echo("Next: `picker today`, and `picker service` to keep it running.")


def _unattended_settings() -> Settings:
    try:
        return settings()
    except PickerError as error:
        from picker.daily.live import raise_alarm
        from picker.settings import salvaged_settings

        raise_alarm(salvaged_settings(click.get_current_context().meta.get(STATE)), error)
        raise


@click.command()
@click.option("--scheduled", is_flag=True, help="For cron: only if due, and update the report.")
def run(scheduled: bool) -> None:
    """Do whatever is due, once: learn, grade, advise, send.

    Example: picker run
    """
    from picker.daily.due import is_due

    chosen = _unattended_settings() if scheduled else settings()
    if scheduled and not is_due(chosen, chosen.clock()):
        return

    from picker.daily import live
    from picker.render.terminal import progress_bar, say
    from picker.report.page import refresh_page

    live.run(chosen, say, progress_bar, unattended=refresh_page if scheduled else None)


@click.command()
def daemon() -> None:
    """Keep running, and do each thing when it is due.

    Example: picker daemon
    """
    from picker.daily.daemon import Daemon

    Daemon(settings()).serve()


@click.command()
@json_option
@click.pass_context
def status(ctx: click.Context, as_json: bool) -> None:
    """Show whether all is well; the exit code is 1 if not.

    Example: picker status
    """
    from picker.report import status as report

    with desk_to_read() as desk:
        if desk.settings.notify:
            from picker.chat.notify import check_urls

            check_urls(desk.settings.notify)
        view = report.status(desk)
        (print_json if as_json else report.show_status)(view, desk.settings.timezone)
    ctx.exit(0 if view.ok else 1)


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@json_option
def import_(paths: tuple[Path, ...], as_json: bool) -> None:
    """Load Retrosheet zips or folders from disk, with no network.

    Example: picker import 2023eve.zip 2024eve.zip
    """
    from picker.cli.process_pool import parser_pool
    from picker.store.cache.history import History

    with parser_pool() as pool:
        seasons = History(settings().cache).import_paths(paths, pool.map)
    if as_json:
        print_json(seasons)
        return
    for year, games, appearances, whole in seasons:
        part = "" if whole else " (part of the season)"
        click.echo(f"{year}: {games:,} games, {appearances:,} plate appearances{part}")


COMMANDS: list[click.Command] = [demo, init, run, daemon, status, import_]
