"""What goes to the player's phone, and what comes back."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from picker.errors import PickerError

LONGEST_REPLY = 200  # characters
MOST_REPLIES = 100  # in one read; the rest wait for the next
FILE_REFUSED = "The file could not be sent."


@dataclass(frozen=True)
class Button:
    """Tapping it sends `reply`, as if the player had typed it."""

    label: str
    reply: str


@dataclass(frozen=True)
class Attachment:
    name: str
    content: bytes


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    buttons: tuple[Button, ...] = ()
    attachment: Attachment | None = None


@dataclass(frozen=True)
class Reply:
    """`id` is the same each time that one reply is read, so that it can be applied once."""

    id: str
    text: str
    sent_at: datetime


class Delivery(StrEnum):
    DELIVERED = "delivered"
    PROBABLY = "probably"  # sent whole, but not acknowledged in time: do not send it again
    FAILED = "failed"


class ChatError(PickerError):
    """A channel could not be read. Its text holds no secret."""


def one_line(text: str) -> str:
    """A reply's printable text, cut just past the limit so that the caller can refuse it."""
    line = " ".join(text.split())[: LONGEST_REPLY + 1]
    return "".join(filter(str.isprintable, line))


def pages(body: str, as_text: Iterable[Button], most_bytes: int) -> list[str]:
    """The body in parts that fit, ending with what to type for buttons that cannot be shown."""
    lines = [body, *(f'{button.label}: reply "{button.reply}"' for button in as_text)]
    rest, parts = "\n".join(lines), []
    while len(rest.encode()) > most_bytes:
        part = rest.encode()[:most_bytes].decode(errors="ignore")
        parts.append(part[: part.rfind("\n") + 1] or part)
        rest = rest[len(parts[-1]) :]
    return [*(part for part in parts if part.strip()), rest]
