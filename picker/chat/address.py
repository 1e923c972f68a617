"""The `chat` URL, written as Apprise writes it. It is a secret, so no error quotes it."""

import re
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from urllib.parse import parse_qsl, unquote, urlsplit

from picker.errors import PickerError

PUBLIC_NTFY = "https://ntfy.sh"
BOT_TOKEN = r"(?:bot)?(\d+:[\w-]+)"


@dataclass(frozen=True, repr=False)
class NtfyAddress:
    server: str
    topic: str
    authorization: str | None = field(default=None, compare=False)
    verify: bool = field(default=True, compare=False)


@dataclass(frozen=True, repr=False)
class TelegramAddress:
    token: str
    chat_id: int


def parse(url: str) -> NtfyAddress | TelegramAddress:
    url = url.strip()
    if url.lower().startswith("tgram://"):
        return _telegram(url)
    with suppress(ValueError):
        return _ntfy(url)
    raise PickerError(
        "chat must be one URL such as ntfys://HOST/TOPIC or tgram://TOKEN/CHAT_ID. "
        "Remove it, and `picker init` makes one."
    )


def check_chat_url(url: str) -> None:
    """Raises PickerError unless the URL is a channel that only its owner can write to."""
    address = parse(url)
    if isinstance(address, NtfyAddress) and is_guessable(address.topic):
        raise PickerError(
            "chat: that ntfy topic is easy to guess, and whoever guesses it can change your "
            "picks. Remove it, and `picker init` makes a long random one."
        )


def is_guessable(topic: str) -> bool:
    """Whether the topic looks chosen by a person: short, repetitive, or words and a number."""
    steps = [ord(b) - ord(a) for a, b in pairwise(topic)]
    if len(set(topic)) < 8 or sum(abs(step) > 1 for step in steps) < 11:
        return True
    words = re.split("[-_]", topic)
    switches = sum(len(re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", word)[1:]) for word in words)
    return len(topic) < 16 or (switches < 5 and max(map(len, words)) < 24)


def _telegram(url: str) -> TelegramAddress:
    pattern = rf"tgram://{BOT_TOKEN}/(-?\d{{1,20}})/?(\?\S*)?"
    if found := re.fullmatch(pattern, unquote(url), re.ASCII | re.IGNORECASE):
        return TelegramAddress(found[1], int(found[2]))
    raise PickerError(
        "chat needs a bot's token and one numeric chat id: tgram://TOKEN/CHAT_ID. "
        "Remove it, and `picker init` finds the id."
    )


def _ntfy(url: str) -> NtfyAddress:
    parts = urlsplit(url)
    options = {key.lower(): value for key, value in parse_qsl(parts.query)}
    host, port = parts.netloc.rpartition("@")[2], parts.port
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    topics = [*filter(None, parts.path.split("/")), *options.get("to", "").split()]
    pasted = parts.scheme in ("http", "https") and host.lower() == "ntfy.sh"
    if not (pasted or parts.scheme in ("ntfy", "ntfys")) or not re.fullmatch(r"[!-~]+", host):
        raise ValueError
    mode = options.get("mode", "private" if user or password or parts.path.strip("/") else "cloud")
    if parts.hostname == "ntfy.sh":
        server = PUBLIC_NTFY
    elif mode.lower() == "cloud":
        server, topics = PUBLIC_NTFY, [host, *topics]
    else:
        scheme, usual_port = ("https", 443) if parts.scheme == "ntfys" else ("http", 80)
        server = f"{scheme}://{host.lower().removesuffix(f':{port}' * (port == usual_port))}"
    (topic,) = topics
    if not re.fullmatch(r"[\w-]{1,64}", topic, re.ASCII):
        raise ValueError

    token, auth = options.get("token"), options.get("auth", "").lower()
    if auth == "token" or (not auth and not password and user.startswith("tk_")):
        token = token or password or user
    if token and not re.fullmatch(r"[!-~]+", token):
        raise ValueError
    basic = f"Basic {b64encode(f'{user}:{password}'.encode()).decode()}"
    authorization = f"Bearer {token}" if token else basic if user or password else None
    verify = options.get("verify", "yes").lower() not in ("no", "false", "0")
    return NtfyAddress(server, topic, authorization, verify)
