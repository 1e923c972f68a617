"""Commands that set picker up and keep it running."""

import sys
from pathlib import Path

import click

from picker.cli.options import (
    STATE,
    Number,
    context,
    json_option,
    print_json,
    saver_option,
    settings,
)
from picker.limits import HIGHEST_STREAK, HIGHEST_TARGET
lazy from picker.app.report import get_report, save_page
lazy from picker.app.restore import restore as restore_backup
lazy from picker.app.setup import Answers, import_seasons
lazy from picker.app.status import get_status
lazy from picker.app.winter import after_first_run, has_learned
lazy from picker.cli.questions import WAIT_SECONDS, ask, chat_url, set_up
lazy from picker.daemon import run as running
lazy from picker.daemon.alarms import check_destinations, remember
lazy from picker.daemon.loop import Daemon
lazy from picker.daemon.replay import simulated_season
lazy from picker.process_pool import process_pool
lazy from picker.render.demo import demo_data, show_demo
lazy from picker.render.notes import sentences_of
lazy from picker.render.page import render_page
lazy from picker.render.restore import restored_lines
lazy from picker.render.status import show_status
lazy from picker.render.terminal import progress_anywhere, progress_bar, say


@click.command()
@click.option("--seed", type=Number(0, 2**31), default=0, help="Another league.")
@json_option
def demo(seed: int, as_json: bool) -> None:
    """Play a simulated season, offline, and show the result.

    Example: picker demo
    """
    with simulated_season(settings(), seed, progress_bar) as opened:
        view = get_report(opened)
        page = save_page(opened, render_page(view))
    if as_json:
        print_json(demo_data(view, page), view.zone)
    else:
        show_demo(view, page)


@click.command()
@click.option("--target", type=Number(1, HIGHEST_TARGET), help="The streak to play for.")
@click.option("--streak", type=Number(0, HIGHEST_STREAK), help="As MLB's app shows it.")
@saver_option
@click.option("--timezone", metavar="ZONE", help="Such as America/Chicago.")
@click.option("--notify", multiple=True, metavar="URL", help="An Apprise URL; may be repeated.")
@click.option("--hours", metavar="TIMES", help='When you can look, such as "12:15-12:45 6-10pm".')
@click.option("--chat", metavar="URL", help="A two-way channel's URL, or ntfy, telegram or none.")
@click.option(
    "--wait",
    type=Number(0, 3600),
    metavar="SECONDS",
    help="For your first reply.  [default: 180, or 0 in a script]",
)
def init(
    target: int | None,
    streak: int | None,
    saver: bool | None,
    timezone: str | None,
    notify: tuple[str, ...],
    hours: str | None,
    chat: str | None,
    wait: int | None,
) -> None:
    """Set your target, streak, hours and where messages go.

    With no options it asks for each. It ends by sending a test message
    and, with a chat, waiting for your reply.

    Example: picker init --target 57 --chat ntfy
    """
    answers = Answers(target, streak, saver, timezone, notify or None, hours, chat)
    is_asking = answers == Answers()
    if wait is None:
        wait = WAIT_SECONDS if is_asking or (chat and sys.stdin.isatty()) else 0
    with context() as opened:
        if is_asking:
            answers = ask(opened)
        elif chat is not None:
            answers = answers._replace(chat=chat_url(opened.settings, chat))
        set_up(opened, answers, wait)
    remember(settings())
    click.echo("Next: `picker today`, and `picker service install` to keep it running.")


@click.command()
@click.option("--scheduled", is_flag=True, help="For cron: only if due, and update the report.")
def run(scheduled: bool) -> None:
    """Do whatever is due, once: learn, grade, advise, send.

    Example: picker run
    """
    is_first = not scheduled and not has_learned(settings())
    progress = progress_anywhere if is_first else progress_bar
    running.run(click.get_current_context().meta.get(STATE), say, progress, scheduled)
    if is_first:
        with context(read_only=True) as opened:
            for line in sentences_of(after_first_run(opened)):
                say(line)


@click.command()
def daemon() -> None:
    """Keep running: do each thing when due, and answer replies.

    Example: picker daemon
    """
    Daemon(click.get_current_context().meta.get(STATE)).serve()


@click.command()
@json_option
@click.pass_context
def status(ctx: click.Context, as_json: bool) -> None:
    """Show whether all is well; the exit code is 1 if not.

    Example: picker status
    """
    with context(read_only=True) as opened:
        check_destinations(opened.settings.notify, opened.settings.chat)
        view = get_status(opened)
        (print_json if as_json else show_status)(view, opened.settings.timezone)
    ctx.exit(0 if view.ok else 1)


@click.command()
@click.argument("backup", required=False)
@json_option
def restore(backup: str | None, as_json: bool) -> None:
    """Go back to a backup, and list what must be entered again.

    BACKUP is a date or a file; the default is the newest sound one. The file replaced is kept.

    Example: picker restore 2024-06-01
    """
    chosen = settings()
    view = restore_backup(chosen, backup)
    if as_json:
        print_json(view, chosen.timezone)
        return
    for line in restored_lines(view, chosen.timezone):
        say(line, wrap=False)


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@json_option
def import_(paths: tuple[Path, ...], as_json: bool) -> None:
    """Load Retrosheet zips or folders from disk, with no network.

    Example: picker import 2023eve.zip 2024eve.zip
    """
    with process_pool() as pool:
        seasons = import_seasons(settings(), paths, pool.map)
    if as_json:
        print_json(seasons)
        return
    for year, games, appearances, whole in seasons:
        part = "" if whole else " (part of the season)"
        click.echo(f"{year}: {games:,} games, {appearances:,} plate appearances{part}")


COMMANDS: list[click.Command] = [demo, init, run, daemon, status, restore, import_]
