"""`picker init`: its questions, the way through ntfy or Telegram, and the test message."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import click
from tzlocal import get_localzone_name

from picker.app.setup import Answers, record_test_message, save_answers, settings_in, standing_now
from picker.chat import channel
from picker.chat.address import PUBLIC_NTFY, check_chat_url
from picker.chat.message import Button, Delivery, Message
from picker.chat.notify import check_urls, deliver
from picker.cli.options import Number
from picker.context import Context
from picker.daemon.replies import wait_for_reply
from picker.daemon.send import beside_chat, send_to_chat
from picker.errors import PickerError
from picker.hours import DEFAULT_HOURS
from picker.limits import HIGHEST_STREAK, HIGHEST_TARGET
from picker.settings import Settings, parse_setting

WAIT_SECONDS = 180  # for him to write from his phone
TEST = Message("picker is set up", "Each day's advice will arrive like this.")
CHAT_TEST = Message(
    TEST.title,
    f'{TEST.body} Tap the button or send "hello", to check that picker hears you.',
    (Button("It works", "hello"),),
)
MUST_BE_AWAKE = (
    "This machine must be awake and online whenever you want a message or an answer. "
    "A laptop with its lid closed sends nothing."
)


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
    settings, standing = context.settings, standing_now(context)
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
    blank = "keep the present one" if settings.notify else "skip; your phone comes next"
    url = click.prompt(
        f"Apprise URL for one-way messages, such as email (Enter to {blank})",
        "",
        show_default=False,
        value_proc=_checked(lambda answer: check_urls([answer])),
    )
    answers = Answers(target, streak, saver == "unused", zone or None, (url,) if url else None)
    try:
        answers = answers._replace(hours=_ask_hours(settings))
        answers = answers._replace(
            chat=_ask_chat(settings, has_notify=bool(url or settings.notify))
        )
    except click.Abort as abort:
        if not isinstance(abort.__context__, EOFError):  # a script may answer only the first five
            raise
        click.echo()
    return answers


def _ask_hours(settings: Settings) -> str | None:
    click.echo(
        "\nWhen can you read a message and enter a pick? picker plans around those hours.\n"
        "For example: 12:15-12:45 18:00-22:00, or mon-fri 6pm-10pm; sat-sun 9am-10pm"
    )
    usual = str(settings.hours or DEFAULT_HOURS)
    check = _checked(lambda answer: parse_setting("hours", answer, "Your hours"))
    hours: str = click.prompt("Your hours", usual, value_proc=check)
    return None if hours in ("", usual) else hours


def _ask_chat(settings: Settings, has_notify: bool) -> str | None:
    click.echo(
        "\nWith ntfy or Telegram, advice comes to your phone with buttons, and you can reply.\n"
        "ntfy needs no account. Give a service, or paste a chat URL that you already have."
    )
    usual = "keep" if settings.chat else "ntfy" if sys.stdin.isatty() and not has_notify else "none"
    words = ["ntfy", "telegram", "none", *["keep"] * bool(settings.chat)]

    def check(answer: str) -> None:
        if "://" in answer:
            check_chat_url(answer)
        elif answer.lower() not in (*words, "no"):
            raise PickerError(f"Answer {', '.join(words)} or a URL.")

    answer = click.prompt(f"Your phone ({', '.join(words)})", usual, value_proc=_checked(check))
    if answer.lower() in ("keep", ""):
        return None
    if answer.lower() != "ntfy":
        return chat_url(settings, answer)
    server = click.prompt("ntfy server", PUBLIC_NTFY, value_proc=_checked(channel.new_ntfy_url))
    token = click.prompt("Access token, if you have one", "", show_default=False, hide_input=True)
    return _new_topic(server, token)


def chat_url(settings: Settings, answer: str) -> str | None:
    """The `chat` setting for a URL, "ntfy", "telegram" or "none"."""
    match answer.strip().lower():
        case "none" | "no" | "":
            return "" if settings.chat else None
        case "ntfy":
            return _new_topic(PUBLIC_NTFY, "")
        case "telegram":
            return _find_telegram_chat(settings)
    return answer.strip()


def _new_topic(server: str, token: str) -> str:
    url = channel.new_ntfy_url(server, token)
    server, _, topic = channel.subscribe_link(url, app=False).rpartition("/")
    click.echo("\nInstall the ntfy app. On Android, scan this with the camera to subscribe:\n")
    for row in channel.qr_code(channel.subscribe_link(url)).splitlines():
        click.secho(row, fg="bright_white", bg="black")
    click.echo(
        f"\nOn an iPhone, tap + in the app and type these:\n  Topic:  {topic}\n  Server: {server}\n"
        "The iPhone app has the buttons but no box to type in. To type a reply, open\n"
        f"{server}/{topic} in a browser, or choose Telegram.\n"
        "Keep the topic to yourself. Whoever knows it can read your advice and change your record."
    )
    if token:
        click.echo("Add your user for that server in the app's settings too.")
    return url


def _find_telegram_chat(settings: Settings) -> str | None:
    click.echo("\nIn Telegram, send /newbot to @BotFather and follow it. It gives you a token.")
    links: list[str] = []
    token = click.prompt(
        "The bot's token",
        hide_input=True,
        value_proc=_checked(
            lambda t: links.append(channel.telegram_link(t, settings.telegram_url))
        ),
    )
    if not links:
        return None
    for row in channel.qr_code(links[0]).splitlines():
        click.secho(row, fg="bright_white", bg="black")
    click.echo(f"Scan that or open {links[0]}, and press Start. Waiting for you...")
    found = channel.find_telegram_chat(token, settings.telegram_url, WAIT_SECONDS)
    if found and click.confirm(f"{found[1] or 'Someone'} wrote to the bot. Is that you?", True):
        return found[0]
    click.echo("Telegram is not set up. Write to the bot, then run `picker init --chat telegram`.")
    return None


def set_up(context: Context, answers: Answers, wait_seconds: float) -> None:
    """URLs are secrets, perhaps kept nowhere else, so only one that works replaces another."""
    old = context.settings
    settings_in(answers)  # refuses a wrong answer before anything is sent
    urls = old.notify
    if answers.notify is not None:
        urls = parse_setting("notify", list(answers.notify), "Where to send messages")
        check_urls(urls)
    new = replace(old, notify=urls, chat=old.chat if answers.chat is None else answers.chat or None)
    notified = not beside_chat(new) or deliver(beside_chat(new), TEST) != Delivery.FAILED
    in_chat = not new.chat or send_to_chat(new, CHAT_TEST)
    keeps_notify = not notified and old.notify not in ((), urls)
    replaces_chat = bool(old.chat and new.chat and new.chat != old.chat)
    save_answers(
        context,
        answers._replace(
            notify=None if keeps_notify or not answers.notify else urls,
            chat=None if replaces_chat else answers.chat,
        ),
    )
    click.echo(f"Saved {old.config}.")
    if not (new.chat or urls):
        click.echo("Messages will only be printed and logged.")
    elif (new.chat and in_chat) or (beside_chat(new) and notified):
        record_test_message(context, TEST.title, TEST.body)
        click.echo(f"Sent a test message. {MUST_BE_AWAKE}")
    if new.chat and in_chat:
        if wait_seconds and not _hears_reply(new, wait_seconds) and replaces_chat:
            raise PickerError("No reply came from the new chat, so the old one stays.")
        if replaces_chat:
            save_answers(context, Answers(chat=answers.chat))
    if not (notified and in_chat):
        stays = ", so the old URL stays" * (keeps_notify or (replaces_chat and not in_chat))
        where = "" if in_chat else " to the chat"
        raise PickerError(
            f"The test message was not delivered{where}{stays}. Check the URL and try again."
        )


def _hears_reply(settings: Settings, seconds: float) -> bool:
    click.echo('Tap "It works" on your phone, or send "hello". Waiting (Ctrl-C skips this)...')
    with suppress(KeyboardInterrupt):
        if wait_for_reply(settings, seconds):
            click.echo("Got your reply. You can play from your phone.")
            return True
    click.echo("No reply came. Check that your phone has the test message.")
    return False
