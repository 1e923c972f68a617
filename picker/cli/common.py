"""What the commands share: options, the state folder, and how results are printed."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date, datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

import click

from picker.limits import YEARS

if TYPE_CHECKING:
    from picker.daily.desk import Desk
    from picker.settings import Settings

STATE = "picker.state"
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}


class Number(click.IntRange):
    name = "number"  # click would call a mistake "not a valid integer range"


def typed_date(typed: str) -> date:
    from picker.contest.clock import DAY

    text = typed.strip().lower()
    if text in _NEAR_DAYS:
        with desk_to_read() as desk:
            return desk.today + DAY * _NEAR_DAYS[text]
    with suppress(ValueError, TypeError, OverflowError):
        if (day := date(*map(int, text.replace("/", "-").split("-")))).year in YEARS:
            return day
    raise click.BadParameter(f"{text[:40]!r} is not a date such as 2024-06-01 or yesterday")


def _saver(_ctx: click.Context, _param: click.Parameter, value: str | None) -> bool | None:
    return None if value is None else value == "unused"


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
date_option = click.option(
    "--date", "day", type=typed_date, metavar="DATE", help="An Eastern date, or yesterday."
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
    from picker.settings import load_settings

    return load_settings(click.get_current_context().meta.get(STATE))


def cache_folder() -> Path:
    """Where game history and checkpoints are kept."""
    return settings().cache


@contextmanager
def desk_to_read() -> Iterator[Desk]:
    from picker.daily.desk import open_desk

    with open_desk(settings(), only_looking=True) as desk:
        yield desk


@contextmanager
def desk_to_write(up_to_date: bool = False, for_advice: bool = False) -> Iterator[Desk]:
    """With `up_to_date`, stale data is refreshed first."""
    from picker.daily.desk import open_desk

    with open_desk(settings()) as desk:
        if up_to_date:
            from picker.daily.live import refresh
            from picker.render.terminal import progress_bar

            refresh(desk, progress_bar, for_advice)
        yield desk


def _plain(value: object, zone: tzinfo | None) -> object:
    if isinstance(value, datetime):
        return value.astimezone(zone).isoformat()
    if isinstance(value, date | Path):
        return str(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if hasattr(value, "_asdict"):
        value = value._asdict()
    elif hasattr(value, "__dataclass_fields__"):
        value = vars(value)
    if isinstance(value, Mapping):
        return {key: _plain(x, zone) for key, x in value.items() if not getattr(x, "ndim", 0)}
    return [_plain(each, zone) for each in value] if isinstance(value, list | tuple) else value


def print_json(value: object, zone: tzinfo | None = None) -> None:
    """Records become objects, less any numpy tables. Times are ISO in `zone`; NaN is null."""
    import json

    click.echo(json.dumps(_plain(value, zone), indent=2))
