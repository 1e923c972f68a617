"""Commands that record what the player did."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import TYPE_CHECKING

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
    typed_date,
)
from picker.limits import HIGHEST_STREAK

if TYPE_CHECKING:
    from picker.daily.desk import Desk


@contextmanager
def _showing_effect(as_json: bool) -> Iterator[tuple[Desk, list[str]]]:
    """Afterwards prints the lines that the block added, and what it did to the streak and odds."""
    from picker.render.terminal import say
    from picker.report.standing import position, show_position

    with desk_to_write() as desk:
        before, lines = position(desk), list[str]()
        yield desk, lines
        after = position(desk, revise=True)
    if as_json:
        print_json(vars(after) | {"win_chance_before": before.win_chance})
        return
    for line in lines:
        say(line, "bold")
    show_position(after, before)


def _enter(
    day: date | None, batters: tuple[str, ...] | None, games: tuple[int, ...], as_json: bool
) -> None:
    from picker.daily import entering
    from picker.daily.planning import picks_of_record
    from picker.report.standing import position, price, show_priced

    with desk_to_write(up_to_date=True) as desk:
        day = day or desk.today
        replaced = picks_of_record(desk, day) or ()
        picks = (
            entering.pass_day(desk, day)
            if batters is None
            else entering.pick(desk, day, batters, games)
        )
        view, after = price(desk, day, picks, replaced), position(desk)
        if as_json:
            print_json(vars(after) | vars(view), desk.settings.timezone)
        else:
            show_priced(view, after)


@click.command()
@click.argument("batters", nargs=-1, metavar="[BATTER [BATTER]]")
@click.option(
    "--game",
    "games",
    type=int,
    multiple=True,
    metavar="PK",
    help="In a doubleheader: 1, 2 or MLB's id; once for each batter.",
)
@date_option
@json_option
def pick(batters: tuple[str, ...], games: tuple[int, ...], day: date | None, as_json: bool) -> None:
    """Record whom you entered; with no name, confirm the advice.

    A batter is a name, part of one, or an MLB id.

    Example: picker pick acuna "Witt Jr"
    """
    _enter(day, batters, games, as_json)


@click.command("pass")
@date_option
@json_option
def pass_(day: date | None, as_json: bool) -> None:
    """Record that you entered nobody.

    Example: picker pass --date yesterday
    """
    _enter(day, None, (), as_json)


@click.command()
@json_option
def undo(as_json: bool) -> None:
    """Take back your last pick, pass, grade, streak or pause.

    Example: picker undo
    """
    from picker.daily import entering

    with _showing_effect(as_json) as (desk, lines):
        lines.append(entering.undo(desk))


@click.group(invoke_without_command=True, subcommand_metavar="[set N]")
@json_option
@click.pass_context
def streak(ctx: click.Context, as_json: bool) -> None:
    """Show your streak and its odds, or correct it with `set`.

    Example: picker streak
    """
    from picker.report.standing import position, show_position

    if ctx.invoked_subcommand is None:
        with desk_to_read() as desk:
            (print_json if as_json else show_position)(position(desk))


@streak.command("set")
@click.argument("length", type=Number(0, HIGHEST_STREAK), metavar="N")
@saver_option
@json_option
def set_streak(length: int, saver: bool | None, as_json: bool) -> None:
    """Set the streak as it stood before today's pick.

    Example: picker streak set 12 --saver used
    """
    from picker.daily import entering

    with _showing_effect(as_json) as (desk, lines):
        entering.set_streak(desk, length, saver)
        lines.append(f"Set to {length} before today's pick, for the {desk.today.year} season.")


@click.command()
@click.argument("day", type=typed_date, metavar="DATE")
@click.argument("batter")
@click.argument("result", type=click.Choice(["hit", "no_hit", "pass"], case_sensitive=False))
@game_option
@json_option
def grade(day: date, batter: str, result: str, game_pk: int | None, as_json: bool) -> None:
    """Override one pick's result with the contest's.

    Example: picker grade 2024-06-01 judge hit
    """
    from picker.contest.grading import Result
    from picker.daily import entering

    with _showing_effect(as_json) as (desk, lines):
        lines.append(entering.grade(desk, day, batter, Result(result), game_pk))


@click.command()
@click.option("--until", type=typed_date, metavar="DATE", help="The last day off.")
@click.option(
    "--from", "first", type=typed_date, metavar="DATE", help="The first day off.  [default: today]"
)
@click.option("--cancel", is_flag=True, help="End every pause from today on.")
@json_option
def pause(until: date | None, first: date | None, cancel: bool, as_json: bool) -> None:
    """Take days off: no advice, no messages, no assumed picks.

    Example: picker pause --until 2024-07-04
    """
    from picker.daily import entering

    if cancel == (until is not None):
        raise click.UsageError("Give either --until DATE or --cancel")
    with _showing_effect(as_json) as (desk, lines):
        lines += entering.pause(desk, first or desk.today, until)


COMMANDS: list[click.Command] = [pick, pass_, undo, streak, grade, pause]
