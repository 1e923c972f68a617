"""The questions that `picker init` asks."""

from collections.abc import Callable

import click
from tzlocal import get_localzone_name

from picker.app.day import DayState
from picker.app.setup import Answers, save_answers
from picker.chat.message import Delivery, Message
from picker.chat.notify import check_urls, deliver
from picker.cli.options import Number
from picker.context import Context
from picker.errors import PickerError
from picker.limits import HIGHEST_STREAK, HIGHEST_TARGET
from picker.settings import parse_setting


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


def ask(context: Context) -> Answers:
    settings, standing = context.settings, DayState(context).standing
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


def set_up(context: Context, answers: Answers) -> None:
    urls = context.settings.notify
    if answers.notify is not None:
        urls = parse_setting("notify", list(answers.notify), "Where to send messages")
    test = Message("picker is set up", "Each day's advice will arrive like this.")
    failed = bool(urls) and deliver(urls, test) == Delivery.FAILED
    # URLs are secrets, perhaps kept nowhere else, so only one that works replaces another.
    kept = failed and context.settings.notify not in ((), urls)
    save_answers(context, answers._replace(notify=None if kept or not answers.notify else urls))
    click.echo(f"Saved {context.settings.config}.")
    if failed:
        old = ", so the old URL stays" if kept else ""
        raise PickerError(f"The test message was not delivered{old}. Check the URL and try again.")
    click.echo("Sent a test message." if urls else "Messages will only be printed and logged.")
