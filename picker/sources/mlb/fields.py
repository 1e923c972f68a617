"""The values that MLB's answers share.

`whole`, `array` and `moment` raise on a bad value, for fields that nothing works without. The
others fall back, so that one odd field costs only what depends on it.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from math import nan
from typing import Any

from picker.baseball import DESIGNATED_HITTER, PITCHER, GameStatus, Hand, Player, Team, Weather

Json = Any
# What reading JSON of another shape raises.
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError)
LINEUP_SIZE = 9
FORFEITS = ("Q", "R")

# The abstract state will not do: it calls a postponed game Final, and a warm-up Live.
_STATUSES = {
    code: status
    for status, codes in {
        GameStatus.SCHEDULED: ("S", "P"),
        GameStatus.PLAYING: ("I", "M", "N"),
        GameStatus.SUSPENDED: ("T", "U"),
        GameStatus.FINAL: ("F", "O", *FORFEITS),
        GameStatus.POSTPONED: ("D",),
        GameStatus.CANCELLED: ("C",),
    }.items()
    for code in codes
}
_NOT_BEGUN = ("Scheduled", "Pre-Game", "Warmup", "Delayed Start")
_LONGEST_TEXT = 100
_HANDS = {"L": Hand.LEFT, "R": Hand.RIGHT, "S": Hand.SWITCH}
_POSITIONS = {str(number): number for number in range(1, 11)} | {"Y": DESIGNATED_HITTER}
_FIRST_TWO_WAY_SEASON = 2022  # since then, a starting pitcher who bats is also the DH
_WIND = re.compile(r"(\d{1,3}) mph, (out|in) ", re.IGNORECASE)
_TEMPERATURE = re.compile(r"[1-9]\d{0,2}")


def whole(value: Json, lowest: int = 1, highest: int = 2**53) -> int:
    if type(value) is not int or not lowest <= value <= highest:
        raise ValueError("not a whole number in its range")
    return value


def array(value: Json) -> list[Json]:
    if not isinstance(value, list):
        raise TypeError("not a list")
    return value


def at(value: Json, *keys: str) -> Json:
    """The value under those nested keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def number(value: Json, lowest: int = 1, highest: int = 2**53, default: int = 0) -> int:
    return value if type(value) is int and lowest <= value <= highest else default


def items(value: Json) -> list[Json]:
    return value if isinstance(value, list) else []


def readable[T](read: Callable[[Json], T], values: Iterable[Json]) -> list[T]:
    """Each value that can be read."""
    results = []
    for value in values:
        with suppress(*MALFORMED):
            results.append(read(value))
    return results


def text(value: Json) -> str:
    """Without anything that a terminal would act on. Empty if it is not text."""
    words = value[:_LONGEST_TEXT].split() if isinstance(value, str) else []
    return "".join(filter(str.isprintable, " ".join(words)))


def moment(value: Json) -> datetime:
    parsed = datetime.fromisoformat(value)
    if parsed.tzinfo is None:
        raise ValueError("a time without its zone")
    return parsed.astimezone(UTC)


def optional_time(value: Json) -> datetime | None:
    return next(iter(readable(moment, [value])), None)


def read_status(status: Json, before_start: bool = False) -> GameStatus:
    """A game with an unknown code is never graded, but can be picked if it has not begun."""
    if known := _STATUSES.get(text(at(status, "codedGameState"))):
        return known
    abstract, detailed = at(status, "abstractGameState"), text(at(status, "detailedState"))
    if abstract == "Final" or detailed.startswith(("Postponed", "Cancelled", "Suspended")):
        return GameStatus.UNKNOWN
    to_come = before_start or abstract == "Preview" or detailed.startswith(_NOT_BEGUN)
    return GameStatus.SCHEDULED if to_come else GameStatus.UNKNOWN


def read_hand(holder: Json, key: str) -> Hand:
    code = at(holder, key, "code")
    return _HANDS.get(code, Hand.UNKNOWN) if isinstance(code, str) else Hand.UNKNOWN


def read_name(person: Json) -> str:
    return text(person.get("fullName")) or f"Player {person['id']}"


def read_player(person: Json) -> Player:
    bats = read_hand(person, "batSide")
    throws = min(read_hand(person, "pitchHand"), Hand.RIGHT)  # as Retrosheet's rosters are read
    pitcher = at(person, "primaryPosition", "code") == str(PITCHER)
    return Player(whole(person["id"]), read_name(person), bats, throws, pitcher)


def read_team(team: Json) -> Team:
    name = text(team.get("name")) or f"Team {team['id']}"
    return Team(whole(team["id"]), name, text(team.get("abbreviation")) or name)


def batting_position(position: Json, day: date) -> int:
    """A starting batter's scoring number, or 0 if it is not given."""
    number = _POSITIONS.get(text(at(position, "code")), 0)
    two_way = number == PITCHER and day.year >= _FIRST_TWO_WAY_SEASON
    return DESIGNATED_HITTER if two_way else number


def read_weather(weather: Json) -> Weather:
    """Whatever is missing or odd counts as not known."""
    if not isinstance(weather, dict):
        return Weather()
    temperature = _TEMPERATURE.fullmatch(str(weather.get("temp")))
    sky, wind_text = text(weather.get("condition")), text(weather.get("wind"))
    indoors = sky.lower() in ("dome", "roof closed")
    wind = None if indoors else _WIND.match(wind_text)
    blowing_out = int(wind[1]) * (1 if wind[2].lower() == "out" else -1) if wind else 0
    degrees = float(temperature[0]) if temperature else nan
    return Weather(degrees, float(blowing_out), indoors, sky, wind_text)
