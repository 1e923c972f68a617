"""A channel on one ntfy topic, which carries both picker's messages and the player's replies."""

import hashlib
import json
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from http.client import HTTPResponse
from typing import Annotated, Any
from urllib.parse import urlencode

import msgspec

from picker.chat.address import NtfyAddress
from picker.chat.http import MOST_BYTES, Client, UnansweredError
from picker.chat.message import (
    FILE_REFUSED,
    MOST_REPLIES,
    Attachment,
    Button,
    ChatError,
    Delivery,
    Message,
    Reply,
    one_line,
    pages,
)

TAG = "picker"  # marks picker's own messages
MOST_BUTTONS = 3
PAGE_BYTES = 2800  # a phone's push holds 4,000, with the title and buttons
# A server may stream a message before it stores it, so each read starts a little earlier than
# the newest message seen. The cursor lists the messages seen since then.
OVERLAP_SECONDS = 30

log = logging.getLogger("picker")


class _Event(msgspec.Struct):
    id: str
    time: Annotated[int, msgspec.Meta(ge=0, lt=2**34)]
    event: str
    message: str = ""
    tags: tuple[str, ...] = ()


class Ntfy:
    keeps_replies_for = timedelta(hours=12)  # the server's default

    def __init__(self, address: NtfyAddress) -> None:
        self._address, self._url = address, f"{address.server}/{address.topic}"
        self.key = f"ntfy-{hashlib.sha256(self._url.encode()).hexdigest()[:12]}"
        self._login = {"Authorization": address.authorization} if address.authorization else {}
        self._client = Client("The ntfy server", address.verify)

    def close(self) -> None:
        self._client.close()

    def send(self, message: Message) -> Delivery:
        *first, last = pages(message.body, message.buttons[MOST_BUTTONS:], PAGE_BYTES)
        try:
            actions = self._actions(message.buttons[:MOST_BUTTONS])
            outcomes = [self._publish(message.title, page) for page in first]
            outcomes.append(self._publish(message.title, last, actions, message.attachment))
        except ChatError as error:
            log.warning("A message was not sent. %s", error)
            return Delivery.FAILED
        return Delivery.PROBABLY if Delivery.PROBABLY in outcomes else Delivery.DELIVERED

    def _publish(
        self,
        title: str,
        body: str,
        actions: Sequence[dict[str, Any]] = (),
        file: Attachment | None = None,
    ) -> Delivery:
        # Headers cannot hold every character, so text goes in JSON or beside a file in the query.
        text = {"title": title, "message": body.strip() or title}
        if file:
            query = text | {"tags": TAG, "filename": file.name, "actions": json.dumps(actions)}
            url, data = f"{self._url}?{urlencode(query)}", file.content
        else:
            extras = {"topic": self._address.topic, "tags": [TAG], "actions": actions}
            url, data = self._address.server, msgspec.json.encode(text | extras)
        try:
            self._client.request(url, _check, data, self._login)
        except UnansweredError:
            return Delivery.PROBABLY
        except ChatError:
            if not file:
                raise
            # A server takes no files unless it is set up to, and hangs up on one too large.
            return self._publish(title, f"{body}\n{FILE_REFUSED}", actions)
        return Delivery.DELIVERED

    def _actions(self, buttons: Sequence[Button]) -> list[dict[str, Any]]:
        # The lowest priority keeps the phone from ringing for its own tap.
        tap = {"action": "http", "url": f"{self._url}?priority=min"}
        return [
            tap | {"label": button.label, "body": button.reply, "headers": self._button_login}
            for button in buttons
        ]

    @cached_property
    def _button_login(self) -> dict[str, str]:
        """A button must carry the login, but never on a topic that can be read without one."""

        def is_private(response: HTTPResponse) -> bool:
            if response.status not in (401, 403):
                _check(response)
            return response.status != 200

        private = bool(self._login) and self._client.request(f"{self._url}/auth", is_private)
        return self._login if private else {}

    def read(self, cursor: str | None, wait_seconds: float) -> tuple[list[Reply], str | None]:
        seen: dict[str, int] = {}
        with suppress(msgspec.DecodeError):  # another channel's cursor
            seen = msgspec.json.decode(cursor or "{}", type=dict[str, int])
        # A stream can put a new message before the stored ones, so those are polled for first.
        replies = self._fetch(seen)
        if not replies and wait_seconds > 0:
            replies = self._wait(seen, wait_seconds)
        since = _since(seen)
        return replies, json.dumps({key: sent for key, sent in seen.items() if sent >= since})

    def _wait(self, seen: dict[str, int], seconds: float) -> list[Reply]:
        deadline = time.monotonic() + seconds
        try:
            return self._fetch(seen, seconds)
        except ChatError:
            if time.monotonic() < deadline and not self._client.closed:
                raise
        return []

    def _fetch(self, seen: dict[str, int], stream_seconds: float | None = None) -> list[Reply]:
        """The replies not in `seen`, to which every message read is added."""

        def read(response: HTTPResponse) -> list[Reply]:
            _check(response)
            replies: list[Reply] = []
            room, enough = MOST_BYTES, 1 if stream_seconds else MOST_REPLIES
            while len(replies) < enough and room > 2**16 and (line := response.readline(2**16)):
                room -= len(line)
                event = msgspec.json.decode(line, type=_Event)
                if event.event == "message" and event.id not in seen:
                    seen[event.id] = event.time
                    if TAG not in event.tags:
                        sent_at = datetime.fromtimestamp(event.time, UTC)
                        replies.append(Reply(f"ntfy:{event.id}", one_line(event.message), sent_at))
            return replies

        url = f"{self._url}/json?since={_since(seen) or 'all'}&poll={int(not stream_seconds)}"
        return self._client.request(url, read, None, self._login, stream_seconds)


def _since(seen: dict[str, int]) -> int:
    return max(seen.values(), default=OVERLAP_SECONDS) - OVERLAP_SECONDS


def _check(response: HTTPResponse) -> None:
    if response.status in (401, 403):
        raise ChatError("The ntfy server refused the login. Set `chat` again with `picker init`.")
    if response.status == 429:
        raise ChatError("The ntfy server's limit on requests or messages has been reached.")
    if response.status != 200:
        raise ChatError(f"The ntfy server answered HTTP {response.status}.")
