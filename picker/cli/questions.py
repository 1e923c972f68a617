"""The questions that `picker init` asks."""

from collections.abc import Callable

import click
from tzlocal import get_localzone_name

from picker.chat.notify import check_urls
from picker.cli.common import Number
from picker.daily.desk import Desk
from picker.daily.first_steps import Answers
from picker.errors import PickerError
from picker.limits import HIGHEST_STREAK, HIGHEST_TARGET
from picker.settings import parse_setting
from picker.store.ledger.season import read_season


def _checked(check: Callable[[str], object]) -> Callable[[str], str]:
    """Makes a wrong answer ask again."""

    def accept(answer: str) -> str:
        try:
            if answer.strip():
                check(answer.strip())
        except PickerError as error:
            raise click.UsageError(str(error)) from None
        return answer.strip()

    return accept


def _machine_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except LookupError, ValueError:  # the machine's zone has no name, or two
        return "UTC"


def ask(desk: Desk) -> Answers:
    settings, standing = desk.settings, read_season(desk.db, desk.today.year).before(desk.today)
    target = click.prompt("Target streak", settings.target, type=Number(1, HIGHEST_TARGET))
    streak = click.prompt("Current streak", standing.streak, type=Number(0, HIGHEST_STREAK))
    saver = click.prompt(
        "Streak Saver",
        "unused" if standing.saver else "used",
        type=click.Choice(["used", "unused"], case_sensitive=False),
    )
    zone = click.prompt(
        "Time zone",
        settings.timezone.key if settings.timezone else _machine_zone(),
        value_proc=_checked(lambda answer: parse_setting("timezone", answer, "The time zone")),
    )
    blank = "keep the present one" if settings.notify else "just print them"
    url = click.prompt(
        f"Apprise URL for messages, such as ntfy://my-topic (Enter to {blank})",
        "",
        show_default=False,
        value_proc=_checked(lambda answer: check_urls([answer])),
    )
    return Answers(target, streak, saver == "unused", zone or None, (url,) if url else None)
