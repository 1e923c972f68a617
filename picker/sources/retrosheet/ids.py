"""Retrosheet's text ids as negative integers, which cannot collide with MLB's."""

import re
from functools import lru_cache

from picker.sources.retrosheet.notation import NotationError

# Twelve base-38 digits, the length of a game id, just fit a 64-bit integer.
_DIGITS = " 0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-"
_VALID = re.compile(r"[0-9A-Za-z-]{1,12}")


@lru_cache(maxsize=8192)
def encode(text: str) -> int:
    if not _VALID.fullmatch(text):
        raise NotationError(f"{text[:20]!r} is not a Retrosheet id")
    number = 0
    for character in text.upper():
        number = number * len(_DIGITS) + _DIGITS.index(character)
    return -number


def decode(number: int) -> str:
    """In capitals. Retrosheet writes player ids in lower case."""
    text, number = "", -number
    while number > 0:
        number, digit = divmod(number, len(_DIGITS))
        text = _DIGITS[digit] + text
    return text
