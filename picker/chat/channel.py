"""The two-way channel of the `chat` setting: checking its URL, setting it up and opening it."""

import io
import re
from datetime import timedelta
from typing import Protocol
from urllib.parse import quote, urlsplit
lazy import secrets

lazy import segno

from picker.chat.address import BOT_TOKEN, NtfyAddress, check_chat_url, is_guessable, parse
from picker.chat.message import Delivery, Message, Reply
from picker.errors import PickerError
lazy from picker.chat.ntfy import Ntfy
lazy from picker.chat.telegram import Bot, Telegram


class Channel(Protocol):
    key: str  # names what is read, without giving the secret away
    keeps_replies_for: timedelta

    def send(self, message: Message) -> Delivery:
        """Never raises for a fault of the network or the server; it logs the reason."""

    def read(self, cursor: str | None, wait_seconds: float) -> tuple[list[Reply], str | None]:
        """The owner's replies after `cursor`, oldest first, and the cursor for the next read.

        Waits up to `wait_seconds` for the first. Store both before reading again, as passing
        the new cursor lets the server forget those replies. Raises ChatError.
        """

    def close(self) -> None:
        """Also ends a read that is waiting in another thread."""


def open_channel(url: str, telegram_url: str) -> Channel:
    check_chat_url(url)
    address = parse(url)
    if isinstance(address, NtfyAddress):
        return Ntfy(address)
    return Telegram(Bot(address.token, telegram_url), address.chat_id)


def same_destination(a: str, b: str) -> bool:
    """Whether two URLs reach the same topic or chat, however each is written."""
    try:
        return a == b or parse(a) == parse(b)
    except PickerError:
        return False


def new_ntfy_url(server: str, token: str | None = None) -> str:
    """A URL with a random topic. `server` is a host or a web address, and HTTPS by default."""
    found = re.fullmatch(r"(?:(https?|ntfys?)://)?([^/@?#\s]+)/?", server.strip().lower())
    if not found:
        raise PickerError("The ntfy server must be a host or an address, such as https://ntfy.sh.")
    scheme = "ntfy" if found[1] in ("http", "ntfy") else "ntfys"
    query = f"?token={quote(token.strip(), safe='')}" if token else ""
    while is_guessable(topic := f"picker-{secrets.token_hex(12)}"):
        pass
    url = f"{scheme}://{found[2]}/{topic}{query}"
    check_chat_url(url)
    return url


def subscribe_link(url: str, *, app: bool = True) -> str:
    """The link that subscribes ntfy's Android app or, without `app`, opens the topic's page.

    The iPhone app takes neither: its user types the server and topic. No link holds the token.
    """
    address = parse(url)
    if not isinstance(address, NtfyAddress):
        raise PickerError("Only an ntfy topic has a link to subscribe to.")
    if not app:
        return f"{address.server}/{address.topic}"
    server = urlsplit(address.server)
    return f"ntfy://{server.netloc}/{address.topic}" + "?secure=false" * (server.scheme == "http")


def qr_code(link: str) -> str:
    """Block characters, to be printed light on dark."""
    text = io.StringIO()
    segno.make(link, micro=False).terminal(out=text, compact=True)
    return text.getvalue()


def telegram_link(token: str, telegram_url: str) -> str:
    """The link that opens a chat with the bot. Raises PickerError for a wrong token."""
    return f"https://t.me/{_bot(token, telegram_url).username()}"


def find_telegram_chat(
    token: str, telegram_url: str, wait_seconds: float
) -> tuple[str, str] | None:
    """The `chat` URL for whoever last wrote to the bot in private, and that person's name.

    Anyone can write to a bot, so show the name. None if nobody writes in time.
    """
    bot = _bot(token, telegram_url)
    chat = bot.latest_private_chat(wait_seconds)
    return (f"tgram://{bot.token}/{chat.id}", chat.first_name) if chat else None


def _bot(token: str, telegram_url: str) -> Bot:
    if found := re.fullmatch(BOT_TOKEN, token.strip(), re.ASCII):
        return Bot(found[1], telegram_url)
    raise PickerError("A bot's token looks like 123456:ABC-def. Telegram's @BotFather gives it.")
