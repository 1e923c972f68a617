"""Delivering a message through Apprise. Its URLs are secrets, and are never shown."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

from picker.errors import PickerError

if TYPE_CHECKING:
    from apprise import Apprise

log = logging.getLogger("picker")


def destinations(urls: Sequence[str]) -> list[Apprise]:
    """One sender for each URL. Raises PickerError for one that Apprise does not accept."""
    from apprise import Apprise

    logging.getLogger("apprise").disabled = True  # it quotes URLs
    senders = [Apprise() for _ in urls]
    for number, (sender, url) in enumerate(zip(senders, urls, strict=True), 1):
        if not sender.add(url):
            raise PickerError(
                f"notify: URL number {number} is not one that Apprise accepts, "
                "such as ntfy://my-topic. Set it again with `picker init`."
            )
    return senders


def deliver(urls: Sequence[str], title: str, body: str) -> bool:
    """Delivered to anyone counts, since trying again would repeat it there."""
    from apprise import NotifyFormat

    results = [
        bool(service.notify(body, title, body_format=NotifyFormat.TEXT))
        for sender in destinations(urls)
        for service in (type(sender)([each]) for each in sender)
    ]
    for number, delivered in enumerate(results, 1):
        if not delivered:
            log.warning("Destination number %d did not take the message.", number)
    return any(results)
