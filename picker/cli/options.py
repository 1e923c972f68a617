"""What the commands share: options, the state folder, and printing."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import date, tzinfo

import click

from picker.notes import RefusalError
lazy from picker.app.lookup import find_date
lazy from picker.context import Context, open_context
lazy from picker.render.json import json_text
lazy from picker.render.notes import error_text
lazy from picker.render.terminal import say
lazy from picker.settings import Settings, load_settings

STATE = "picker.state"


class Number(click.IntRange):
    name = "number"  # click would call a mistake "not a valid integer range"


def typed_date(typed: str) -> date:
    with context(read_only=True) as opened:
        try:
            return find_date(opened, typed)
        except RefusalError as refusal:
            raise click.BadParameter(error_text(refusal)) from None


def _saver(_ctx: click.Context, _param: click.Parameter, value: str | None) -> bool | None:
    return None if value is None else value == "unused"


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
date_option = click.option(
    "--date", "day", type=typed_date, metavar="DATE", help="An Eastern date, yesterday or tomorrow."
)
game_option = click.option(
    "--game", "game_pk", type=int, metavar="PK", help="In a doubleheader: 1, 2 or MLB's id."
)
saver_option = click.option(
    "--saver",
    type=click.Choice(["used", "unused"], case_sensitive=False),
    callback=_saver,
    help="Whether the Streak Saver is spent.",
)


def settings() -> Settings:
    return load_settings(click.get_current_context().meta.get(STATE))


def context(read_only: bool = False) -> AbstractContextManager[Context]:
    return open_context(settings(), read_only=read_only)


def print_json(value: object, zone: tzinfo | None = None) -> None:
    click.echo(json_text(value, zone))


def print_lines(lines: Sequence[str]) -> None:
    """The first in bold."""
    for number, line in enumerate(lines):
        say(line, "" if number else "bold")
