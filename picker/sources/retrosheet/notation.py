"""Retrosheet's shorthand for a play and for its pitches."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from picker.baseball import Contact, Hand, Outcome, Table

_RUNNERS_ONLY = re.compile(r"NP|SB|CS|PO|WP|PB|BK|DI|OA|FLE")
_OUTCOMES = [
    (re.compile(pattern), outcome)
    for pattern, outcome in {
        r"K": Outcome.STRIKEOUT,
        r"S\d*$": Outcome.SINGLE,
        r"D(GR)?\d*$": Outcome.DOUBLE,
        r"T\d*$": Outcome.TRIPLE,
        r"HP$": Outcome.HIT_BY_PITCH,
        r"HR?\d*$": Outcome.HOME_RUN,
        r"W($|\+)": Outcome.WALK,
        r"IW?($|\+)": Outcome.INTENTIONAL_WALK,
        r"C$": Outcome.INTERFERENCE,
        r"\d*E\d": Outcome.ERROR,
        r"FC\d?$|\d[\d()BE]*$": Outcome.OUT,
    }.items()
]
_FLIGHT = re.compile(r"(B?)([GLFP])(\d.*|[DT]P|[+-]?)")
_CONTACT = {
    "G": Contact.GROUND_BALL,
    "L": Contact.LINE_DRIVE,
    "F": Contact.FLY_BALL,
    "P": Contact.POP_UP,
}
_EMPHASIS = str.maketrans("", "", "!#?")
_PITCH_CALLS = {
    "pitches": "BCFHIKLMOPQRSTUXY",
    "swings": "FLMOQRSTXY",
    "whiffs": "MOQST",
    "called_strikes": "C",
}
_FACING = {int(Hand.LEFT): int(Hand.RIGHT), int(Hand.RIGHT): int(Hand.LEFT)}
_MOST_CALLS = 100  # far past the longest plate appearance, and within a byte


class NotationError(ValueError):
    """Says in plain words what is wrong with a record."""


@lru_cache(maxsize=256)
def between(text: str, lowest: int, highest: int) -> int:
    if not (text.isdecimal() and lowest <= int(text) <= highest):
        raise NotationError(f"{text[:20]!r} is not a number from {lowest} to {highest}")
    return int(text)


@lru_cache(maxsize=16384)
def read_play(play: str) -> tuple[int, int] | None:
    """The Outcome and Contact of a play, less its advances; None if the batter is still up."""
    event, *modifiers = play.translate(_EMPHASIS).upper().split("/")
    if _RUNNERS_ONLY.match(event):
        return None
    outcome = next((outcome for pattern, outcome in _OUTCOMES if pattern.match(event)), None)
    if outcome is None:
        raise NotationError(f"{play[:20]!r} is not a play")
    if outcome >= Outcome.STRIKEOUT:
        return int(outcome), int(Contact.NONE)
    if "SH" in modifiers:
        return int(Outcome.SAC_BUNT), int(Contact.BUNT)
    flight = next(filter(None, map(_FLIGHT.fullmatch, modifiers)), None)
    contact = Contact.NONE if not flight else Contact.BUNT if flight[1] else _CONTACT[flight[2]]
    return int(Outcome.SAC_FLY if "SF" in modifiers else outcome), int(contact)


def side_used(bats: int, throws: int) -> int:
    """A switch-hitter stands opposite the pitcher's arm."""
    return _FACING.get(throws, Hand.UNKNOWN) if bats == Hand.SWITCH else bats


def count_pitches(appearances: Table, sequences: Sequence[str]) -> None:
    """Fill in each appearance's pitch counts from its calls, written as in "CBFX"."""
    lengths = np.fromiter(map(len, sequences), np.intp, len(sequences))
    calls = np.frombuffer("".join(sequences).encode("ascii", "replace").upper(), np.uint8)
    ends = np.cumsum(lengths)
    for column, letters in _PITCH_CALLS.items():
        counted = np.isin(np.arange(256), list(letters.encode()))
        running = np.concatenate([np.zeros(1, np.int32), np.cumsum(counted[calls], dtype=np.int32)])
        totals = running[ends] - running[ends - lengths]
        appearances[column] = np.minimum(totals, _MOST_CALLS)
