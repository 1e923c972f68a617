"""What goes to the player's phone, and what comes back."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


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
