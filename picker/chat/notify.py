"""One-way delivery through Apprise. Its URLs are secrets, and are never shown."""

import logging
import sys
import time
from collections.abc import Iterable, Sequence
from threading import Thread, current_thread
from traceback import walk_stack, walk_tb
from types import FrameType

lazy import apprise
lazy from apprise.attachment.memory import AttachMemory

from picker.chat.message import Delivery, Message
from picker.errors import PickerError

SILENCE_SECONDS = 10.0  # Apprise's own 4 is too short for a busy server
TOTAL_SECONDS = 30.0

log = logging.getLogger("picker")


def check_urls(urls: Sequence[str]) -> None:
    """Raises PickerError for a URL that Apprise does not accept."""
    _services(urls)


def deliver(urls: Sequence[str], message: Message) -> Delivery:
    """Sends to every URL, without buttons, and returns the best outcome.

    One delivery is enough, because trying again would repeat the message there.
    """
    senders = [_Sender(service, message) for service in _services(urls)]
    deadline = time.monotonic() + TOTAL_SECONDS
    for sender in senders:
        sender.start()
    outcomes = [sender.outcome_by(deadline) for sender in senders]
    for number, outcome in enumerate(outcomes, 1):
        if outcome is Delivery.FAILED:
            log.warning("Destination number %d did not take the message.", number)
    return next((best for best in Delivery if best in outcomes), Delivery.FAILED)


def _services(urls: Sequence[str]) -> list[apprise.NotifyBase]:
    apprise_log = logging.getLogger("apprise")
    apprise_log.setLevel(logging.DEBUG)
    apprise_log.addFilter(_note_time_out)
    # Apprise's own time limit uses threads that would keep picker from exiting.
    asset = apprise.AppriseAsset(async_mode=False, service_timeout=0)
    services: list[apprise.NotifyBase] = []
    for number, url in enumerate(urls, 1):
        found = apprise.Apprise(asset=asset)
        if not found.add(url):
            raise PickerError(
                f"notify: URL number {number} is not one that Apprise accepts, "
                "such as ntfy://my-topic. Set it again with `picker init`."
            )
        services += found
    for service in services:
        for limit in ("socket_connect_timeout", "socket_read_timeout"):
            if getattr(service, limit) == getattr(apprise.URLBase, limit):
                setattr(service, limit, SILENCE_SECONDS)
    return services


class _Sender(Thread):
    """Sends to one service, in a thread that can be left behind if the server stalls."""

    def __init__(self, service: apprise.NotifyBase, message: Message) -> None:
        super().__init__(daemon=True)
        self.service, self.message = service, message
        self.outcome = Delivery.FAILED

    def run(self) -> None:
        file = self.message.attachment if self.service.attachment_support else None
        sent = apprise.Apprise([self.service]).notify(
            self.message.body,
            self.message.title,
            body_format=apprise.NotifyFormat.TEXT,
            attach=file and AttachMemory(content=file.content, name=file.name),
        )
        if sent:
            self.outcome = Delivery.DELIVERED

    def outcome_by(self, deadline: float) -> Delivery:
        self.join(max(0, deadline - time.monotonic()))
        frame = sys._current_frames().get(self.ident or 0) if self.is_alive() else None
        if frame and _awaits_acknowledgement(walk_stack(frame)):
            return Delivery.PROBABLY
        return self.outcome


def _note_time_out(_record: logging.LogRecord) -> bool:
    """Drops Apprise's log records, which quote URLs, after looking at the error behind each.

    Apprise reports every failure as False, but logs while it is handling the exception.
    """
    sender, error = current_thread(), sys.exception()
    calls: list[tuple[FrameType, int]] = []
    while error and isinstance(sender, _Sender):
        calls += walk_tb(error.__traceback__)
        if isinstance(error, TimeoutError) and _awaits_acknowledgement(calls):
            sender.outcome = Delivery.PROBABLY
        error = error.__context__
    return False


def _awaits_acknowledgement(stack: Iterable[tuple[FrameType, int]]) -> bool:
    """Whether these calls come after the whole message was written to the server.

    The kind of error cannot tell: a stalled TLS handshake is a "read time-out" too.
    """
    calls = {frame.f_code.co_qualname for frame, _ in stack}
    return "HTTPConnection.getresponse" in calls or {"SMTP.data", "SMTP.getreply"} <= calls
