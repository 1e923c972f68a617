"""Sending a message to everywhere that the settings name: `chat` and `notify`."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress

from picker.chat.message import Delivery, Message
from picker.errors import PickerError
from picker.settings import Settings
lazy from picker.chat.channel import open_channel, same_destination
lazy from picker.chat.notify import deliver
lazy from picker.render.replies import for_phone

type Show = Callable[[str], None]

log = logging.getLogger("picker")


def send_to_chat(settings: Settings, message: Message) -> bool:
    """Whether the message went out. False if there is no `chat`."""
    if not settings.chat:
        return False
    with closing(open_channel(settings.chat, settings.telegram_url)) as channel:
        return channel.send(for_phone(message)) != Delivery.FAILED


def beside_chat(settings: Settings) -> list[str]:
    """The `notify` URLs, less any that would give the chat a second copy."""
    chat = settings.chat
    return [url for url in settings.notify if not (chat and same_destination(url, chat))]


def send_everywhere(settings: Settings, message: Message) -> bool:
    """Whether any destination took it. One is enough, as trying again would repeat it there."""
    urls, in_chat = beside_chat(settings), send_to_chat(settings, message)
    try:
        return (bool(urls) and deliver(urls, message) != Delivery.FAILED) or in_chat
    except PickerError as error:  # a mistyped `notify`
        if not in_chat:
            raise
        log.warning("%s", error)
        return True


class Sender:
    """Delivers a message and prints it. A scheduled run's printing is seen by nobody."""

    def __init__(self, settings: Settings, show: Show, scheduled: bool) -> None:
        self._settings, self._show, self._scheduled = settings, show, scheduled
        self.failed = False

    def __call__(self, message: Message) -> bool | None:
        """Whether the player can have seen the message, or None if it could not be sent."""
        has_destination = bool(self._settings.chat or self._settings.notify)
        if has_destination and not send_everywhere(self._settings, message):
            self.failed = True
            return None
        log.debug("Sent: %s", " | ".join([message.title, *message.body.splitlines()]))
        with suppress(OSError, SystemExit):  # a closed terminal must not undo a delivery
            self._show(f"{message.title}\n{message.body}")
            return has_destination or not self._scheduled
        return has_destination
