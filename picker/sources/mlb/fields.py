"""The values that MLB's schedule and its game feed share."""

import re
from datetime import UTC, date, datetime
from math import nan
from typing import Any

from picker.baseball import DESIGNATED_HITTER, PITCHER, GameStatus, Hand, Player, Weather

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


def text(value: Json) -> str:
    """Without anything that a terminal would act on."""
    return "".join(filter(str.isprintable, " ".join(value.split())))


def moment(value: Json) -> datetime:
    parsed = datetime.fromisoformat(value)
    if parsed.tzinfo is None:
        raise ValueError("a time without its zone")
    return parsed.astimezone(UTC)


def read_status(status: Json) -> GameStatus:
    return _STATUSES.get(status["codedGameState"], GameStatus.UNKNOWN)


def read_hand(holder: Json, key: str) -> Hand:
    return _HANDS.get((holder.get(key) or {}).get("code", ""), Hand.UNKNOWN)


def read_name(person: Json) -> str:
    return text(person.get("fullName") or "") or f"Player {person['id']}"


def read_player(person: Json) -> Player:
    throws = min(read_hand(person, "pitchHand"), Hand.RIGHT)  # as Retrosheet's rosters are read
    return Player(whole(person["id"]), read_name(person), read_hand(person, "batSide"), throws)


def batting_position(position: Json, day: date) -> int:
    """A starting batter's scoring number, or 0 if it is not given."""
    number = _POSITIONS.get((position or {}).get("code", ""), 0)
    two_way = number == PITCHER and day.year >= _FIRST_TWO_WAY_SEASON
    return DESIGNATED_HITTER if two_way else number


def read_weather(weather: Json) -> Weather:
    """Whatever is missing or odd counts as not known."""
    if not isinstance(weather, dict):
        return Weather()
    temperature = _TEMPERATURE.fullmatch(str(weather.get("temp")))
    indoors = str(weather.get("condition")).lower() in ("dome", "roof closed")
    wind = None if indoors else _WIND.match(str(weather.get("wind")))
    blowing_out = int(wind[1]) * (1 if wind[2].lower() == "out" else -1) if wind else 0
    return Weather(float(temperature[0]) if temperature else nan, float(blowing_out), indoors)
