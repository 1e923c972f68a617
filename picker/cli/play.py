"""Commands that record what the player did."""

from collections.abc import Callable
from datetime import date

import click

from picker.cli.options import (
    Number,
    context,
    date_option,
    game_option,
    json_option,
    print_json,
    print_lines,
    saver_option,
    typed_date,
)
from picker.limits import HIGHEST_STREAK
lazy from picker.app import avoid as avoiding
lazy from picker.app import corrections, picks
lazy from picker.app.hours import change_hours, get_hours
lazy from picker.app.odds import get_position
lazy from picker.contest.grading import Result
lazy from picker.context import Context
lazy from picker.render.avoid import avoided_lines
lazy from picker.render.entries import correction_lines, position_lines, recorded_pick_lines
lazy from picker.render.hours import hours_lines
lazy from picker.render.json import correction_data, recorded_pick_data
lazy from picker.render.terminal import progress_bar


def _record(as_json: bool, action: Callable[[Context], picks.RecordedPick]) -> None:
    with context() as opened:
        view, zone = action(opened), opened.settings.timezone
    if as_json:
        print_json(recorded_pick_data(view), zone)
    else:
        print_lines(recorded_pick_lines(view, zone))


def correct(as_json: bool, action: Callable[[Context], corrections.Correction]) -> None:
    with context() as opened:
        view, zone = action(opened), opened.settings.timezone
    if as_json:
        print_json(correction_data(view), zone)
    else:
        print_lines(correction_lines(view, zone))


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
    _record(as_json, lambda opened: picks.pick(opened, batters, games, day, progress_bar))


@click.command("pass")
@date_option
@json_option
def pass_(day: date | None, as_json: bool) -> None:
    """Record that you entered nobody.

    Example: picker pass --date yesterday
    """
    _record(as_json, lambda opened: picks.pass_day(opened, day, progress_bar))


@click.command()
@json_option
def undo(as_json: bool) -> None:
    """Take back your last pick, pass or correction.

    Example: picker undo
    """
    correct(as_json, corrections.undo)


@click.group(invoke_without_command=True, subcommand_metavar="[set N]")
@json_option
@click.pass_context
def streak(ctx: click.Context, as_json: bool) -> None:
    """Show your streak and its odds, or correct it with `set`.

    Example: picker streak
    """
    if ctx.invoked_subcommand is None:
        with context(read_only=True) as opened:
            position = get_position(opened)
        if as_json:
            print_json(position)
        else:
            print_lines(position_lines(position))


@streak.command("set")
@click.argument("length", type=Number(0, HIGHEST_STREAK), metavar="N")
@saver_option
@click.option(
    "--date", "day", type=typed_date, metavar="DATE", help="As it stood before that day's pick."
)
@json_option
def set_streak(length: int, saver: bool | None, day: date | None, as_json: bool) -> None:
    """Set the streak to the number that MLB's app shows.

    Example: picker streak set 12 --saver used
    """
    correct(as_json, lambda opened: corrections.set_streak(opened, length, saver, day))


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
    correct(as_json, lambda opened: corrections.grade(opened, day, batter, Result(result), game_pk))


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
    if cancel == (until is not None):
        raise click.UsageError("Give either --until DATE or --cancel")
    if until:
        correct(as_json, lambda opened: corrections.pause(opened, until, first))
    else:
        correct(as_json, lambda opened: corrections.end_pause(opened, first))


@click.command()
@click.argument("name", nargs=-1, metavar="[BATTER|TEAM]")
@click.option(
    "--until", type=typed_date, metavar="DATE", help="The last day.  [default: the season's]"
)
@click.option("--lift", is_flag=True, help="Stop avoiding him or them.")
@json_option
def avoid(name: tuple[str, ...], until: date | None, lift: bool, as_json: bool) -> None:
    """Keep a batter or team out of the advice, or list who is.

    Example: picker avoid rockies --until tomorrow
    """
    text = " ".join(name)
    if (lift and until) or (not text and (lift or until)):
        raise click.UsageError("Give a batter or team, with either --until or --lift")
    if lift:
        correct(as_json, lambda opened: avoiding.lift(opened, text))
    elif text:
        correct(as_json, lambda opened: avoiding.avoid(opened, text, until))
    else:
        with context(read_only=True) as opened:
            view = avoiding.get_avoided(opened)
        print_json(view) if as_json else print_lines(avoided_lines(view))


@click.command()
@click.argument("words", nargs=-1, metavar="[busy|free|set ...]")
@json_option
def hours(words: tuple[str, ...], as_json: bool) -> None:
    """Show what your hours keep of the odds, or change them.

    `busy tonight`, `free today` and `12:00-13:00 tomorrow` change one day.
    `set 12:15-12:45 18:00-22:00` changes your usual hours.

    Example: picker hours busy tonight
    """
    if words:
        correct(as_json, lambda opened: change_hours(opened, words))
        return
    with context(read_only=True) as opened:
        view, zone = get_hours(opened), opened.settings.timezone
    print_json(view, zone) if as_json else print_lines(hours_lines(view, zone))


COMMANDS: list[click.Command] = [pick, pass_, undo, streak, grade, pause, avoid, hours]
