"""A channel in one chat with a Telegram bot."""

import logging
import math
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.client import HTTPResponse
from typing import Annotated, Any

import msgspec
lazy import urllib3

from picker.chat.http import MOST_BYTES, REQUEST_SECONDS, Client, UnansweredError
from picker.chat.message import (
    FILE_REFUSED,
    MOST_REPLIES,
    Attachment,
    ChatError,
    Delivery,
    Message,
    Reply,
    one_line,
    pages,
)

PAGE_BYTES = 3500  # a message holds 4,096 characters, with the title
BUTTON_BYTES = 64  # Telegram's limit on callback_data
CURSOR_SECONDS = 240  # how often a quiet chat's cursor changes, and so has to be stored

log = logging.getLogger("picker")


class Chat(msgspec.Struct):
    id: int
    type: str = ""
    first_name: str = ""


class _Message(msgspec.Struct):
    chat: Chat
    date: Annotated[int, msgspec.Meta(ge=0, lt=2**34)] = 0
    text: str = ""


class _Tap(msgspec.Struct):
    id: str
    message: _Message | None = None
    data: str = ""


class _Update(msgspec.Struct):
    update_id: int
    message: _Message | None = None
    callback_query: _Tap | None = None


class _User(msgspec.Struct):
    username: str


class _Cursor(msgspec.Struct):
    bot: str
    offset: int | None = None  # sending it makes Telegram drop every earlier update
    read_until: float = 0  # unread updates are later than this


class Bot:
    """The calls of the Bot API."""

    def __init__(self, token: str, telegram_url: str) -> None:
        self.token, self._url = token, f"{telegram_url.rstrip('/')}/bot{token}"
        self.client = Client("Telegram")

    def call(
        self,
        method: str,
        fields: dict[str, Any],
        result: Any = Any,
        file: Attachment | None = None,
        seconds: float | None = None,
    ) -> Any:
        def read(response: HTTPResponse) -> Any:
            body = response.read(MOST_BYTES)
            if response.status != 200:
                raise ChatError(_refusal(response.status, body))
            answer = msgspec.json.decode(body, type=dict[str, Any])
            return msgspec.convert(answer.get("result"), result)

        data, kind = msgspec.json.encode(fields), "application/json"
        if file:
            form = fields | {"document": (file.name, file.content)}
            data, kind = urllib3.encode_multipart_formdata(form)
        url = f"{self._url}/{method}"
        return self.client.request(url, read, data, {"Content-Type": kind}, seconds)

    def updates(self, offset: int | None, wait_seconds: float) -> list[_Update]:
        fields = {
            "offset": offset or 0,
            "limit": MOST_REPLIES,
            "timeout": math.ceil(wait_seconds),
            "allowed_updates": ["message", "callback_query"],
        }
        seconds = wait_seconds + REQUEST_SECONDS
        updates: list[_Update] = self.call("getUpdates", fields, list[_Update], seconds=seconds)
        return updates

    def username(self) -> str:
        return one_line(self.call("getMe", {}, _User).username)

    def latest_private_chat(self, wait_seconds: float) -> Chat | None:
        """Leaves that message unread, so that it is also the channel's first reply."""
        deadline, offset = time.monotonic() + wait_seconds, None
        while True:
            updates = self.updates(offset, min(30, max(0, deadline - time.monotonic())))
            for update in reversed(updates):
                if update.message and update.message.chat.type == "private":
                    return Chat(
                        update.message.chat.id, "", one_line(update.message.chat.first_name)
                    )
                offset = max(offset or 0, update.update_id + 1)
            if time.monotonic() >= deadline:
                return None


class Telegram:
    keeps_replies_for = timedelta(hours=24)

    def __init__(self, bot: Bot, chat_id: int) -> None:
        self._bot, self._chat_id = bot, chat_id
        self._bot_id = bot.token.partition(":")[0]
        self.key = f"telegram-{self._bot_id}"
        self._last_empty_read = 0.0

    def close(self) -> None:
        self._bot.client.close()

    def send(self, message: Message) -> Delivery:
        body, outcomes = message.body, []
        if message.attachment:
            try:
                outcomes.append(self._post("sendDocument", {}, message.attachment))
            except ChatError:
                body += f"\n{FILE_REFUSED}"
        too_long = [each for each in message.buttons if len(each.reply.encode()) > BUTTON_BYTES]
        keys = [
            {"text": button.label, "callback_data": button.reply}
            for button in message.buttons
            if button not in too_long
        ]
        across = 3 if all(len(key["text"]) <= 10 for key in keys) else 1
        rows = [keys[start : start + across] for start in range(0, len(keys), across)]
        texts = [_text(message.title, page) for page in pages(body, too_long, PAGE_BYTES)]
        if rows:
            texts[-1]["reply_markup"] = {"inline_keyboard": rows}
        try:
            outcomes += [self._post("sendMessage", text) for text in texts]
        except ChatError as error:
            log.warning("A message was not sent. %s", error)
            return Delivery.FAILED
        return Delivery.PROBABLY if Delivery.PROBABLY in outcomes else Delivery.DELIVERED

    def _post(
        self, method: str, fields: dict[str, Any], file: Attachment | None = None
    ) -> Delivery:
        try:
            self._bot.call(method, fields | {"chat_id": self._chat_id}, file=file)
        except UnansweredError:
            return Delivery.PROBABLY
        return Delivery.DELIVERED

    def read(self, cursor: str | None, wait_seconds: float) -> tuple[list[Reply], str | None]:
        start, place = time.time(), self._place(cursor)
        try:
            updates = self._bot.updates(place.offset, wait_seconds)
        except ChatError:
            if not self._bot.client.closed:
                raise
            return [], cursor
        now = time.time()
        if not updates:
            self._last_empty_read = now
            if abs(now - place.read_until) > CURSOR_SECONDS:
                place.read_until = now
            place.offset = None
            return [], msgspec.json.encode(place).decode()

        # A tap has no time of its own. One that ended the wait was made just now. One that was
        # already waiting gets its earliest possible time, as players answer a message promptly.
        waited = 1 < now - start < wait_seconds + 1
        earliest = now if waited else min(now, max(place.read_until, self._last_empty_read))
        replies, taps = [], []
        for update in updates:
            tap = update.callback_query
            message = tap.message if tap else update.message
            if not message or message.chat.id != self._chat_id:
                continue
            earliest = max(earliest, message.date)
            sent_at = datetime.fromtimestamp((earliest or now) if tap else message.date, UTC)
            text = one_line(tap.data if tap else message.text.removeprefix("/"))
            replies.append(Reply(f"telegram:{self._bot_id}:{update.update_id}", text, sent_at))
            taps += [tap.id] if tap else []
        for tap_id in taps[-3:]:  # stops the button's spinner; older taps have given up by now
            with suppress(ChatError):
                self._bot.call("answerCallbackQuery", {"callback_query_id": tap_id}, seconds=1)
        read_until = start if len(updates) < MOST_REPLIES else 0
        place = _Cursor(self._bot_id, updates[-1].update_id + 1, max(earliest, read_until))
        return replies, msgspec.json.encode(place).decode()

    def _place(self, cursor: str | None) -> _Cursor:
        with suppress(msgspec.DecodeError):
            place = msgspec.json.decode(cursor or "", type=_Cursor)
            # After a quiet week ids restart at random, and an old offset could drop new replies.
            if time.time() - place.read_until > 3 * self.keeps_replies_for.total_seconds():
                place.offset = None
            if place.bot == self._bot_id:
                return place
        return _Cursor(self._bot_id)


def _text(title: str, body: str) -> dict[str, Any]:
    """With no parse_mode nothing is read as markup. An entity, in UTF-16 units, bolds the title."""
    bold = {"type": "bold", "offset": 0, "length": len(title.encode("utf-16-le")) // 2}
    return {
        "text": f"{title}\n{body}".strip(),
        "entities": [bold] if title else [],
        "link_preview_options": {"is_disabled": True},
    }


def _refusal(status: int, body: bytes) -> str:
    if status == 409 and b"webhook" in body.lower():
        return "This Telegram bot has a webhook, so picker cannot read it. Give picker its own bot."
    return {
        401: "Telegram does not know the bot's token. Set `chat` again with `picker init`.",
        403: "The Telegram bot is blocked. Open its chat and press Start.",
        409: "Another program is reading this Telegram bot. Stop it, or give picker its own bot.",
        429: "Telegram's limit on messages has been reached.",
    }.get(status, f"Telegram answered HTTP {status}.")
