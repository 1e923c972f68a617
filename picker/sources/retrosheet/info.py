"""The info records of a Retrosheet game: who, where, when and in what weather."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from math import nan
from typing import Any

from picker.limits import YEARS
from picker.sources.retrosheet.ids import encode
from picker.sources.retrosheet.notation import NotationError, between

Info = Mapping[str, Any]

_DATE = re.compile(r"(\d{4})[/-]?(\d\d?)[/-]?(\d\d?)(00:00(:00)?)?")
_YEAR_LAST = re.compile(r"\d\d?[-/.]\w{1,3}[-/.]\d{2,4}")
_TIME = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)(?::00)?([AP]M)?")
_USUAL_START = {True: 19 * 60, False: 13 * 60}  # by night and by day
_WIND = {"tolf": 1, "tocf": 1, "torf": 1, "fromlf": -1, "fromcf": -1, "fromrf": -1}
# Start times are local, and a park's id begins with its city.
_HOURS_BEHIND_EASTERN = {
    city: hours
    for hours, cities in {
        1: "ARL BIR CHI DYE HOU KAN MIL MIN MNT OMA STL",
        2: "DEN MEX",
        3: "ANA LAS LOS OAK PHO SAC SAN SEA SFO",
        -5: "LON",
        -13: "SEO TOK",
        -15: "SYD",
    }.items()
    for city in cities.split()
}


def read_date(text: str) -> int:
    if found := _DATE.fullmatch(text):
        year = between(found[1], YEARS[0], YEARS[-1])
        with suppress(ValueError):
            return date(year, int(found[2]), int(found[3])).toordinal()
    raise NotationError(f"{text[:20]!r} is not a date")


def _game_date(text: str) -> int | None:
    """None where a spreadsheet has made it ambiguous, as in 4/9/24. The game's id has it too."""
    return None if _YEAR_LAST.fullmatch(text) else read_date(text)


def _start_time(text: str) -> int | None:
    found = _TIME.fullmatch(text.upper())
    if not found or not (hour := int(found[1])):  # 0:00 means not known
        return None
    if found[3]:
        hour = hour % 12 + 12 * (found[3] == "PM")
    elif hour < 10:  # older files leave out the PM
        hour += 12
    return 60 * hour + int(found[2])


def _measure(text: str) -> int:
    """0 for "-1", "unknown" and the other ways of leaving it out."""
    return between(text, 0, 200) if text.isdecimal() else 0


def _identifier(text: str) -> str:
    encode(text)
    return text.upper()


# How to read each kind of info that is used.
READERS: dict[str, Callable[[str], Any]] = {
    "visteam": encode,
    "hometeam": encode,
    "site": _identifier,
    "date": _game_date,
    "starttime": _start_time,
    "number": lambda text: max(1, between(text or "0", 0, 3)),
    "innings": lambda text: between(text or "9", 1, 9),
    "temp": _measure,
    "windspeed": _measure,
    **dict.fromkeys(("daynight", "gametype", "htbf", "sky", "winddir"), str.lower),
}


def is_regular_season(info: Info) -> bool:
    """Retrosheet's "playoff" is a tie-breaker, which counts as a regular game."""
    return info.get("gametype", "regular") in ("", "regular", "playoff")


def conditions(game_id: str, info: Info, suspended: bool) -> dict[str, Any]:
    """The columns of GAME that do not depend on who played."""
    for key in ("visteam", "hometeam", "site", "date"):
        if key not in info:
            raise NotationError(f"the game that ends here has no info,{key} record")
    if info["visteam"] == info["hometeam"]:
        raise NotationError("the game that ends here has the same team on both sides")
    night, indoors = info.get("daynight") != "day", info.get("sky") == "dome"
    start = info.get("starttime") or _USUAL_START[night]
    weather = {} if suspended else info  # a suspended game's is that of its second day
    direction = 0 if indoors else _WIND.get(weather.get("winddir", ""), 0)
    return {
        "game": encode(game_id),
        "day": info["date"] or read_date(game_id[3:11]),
        "park": encode(info["site"]),
        "number": info.get("number", 1),
        "start": start + 60 * _HOURS_BEHIND_EASTERN.get(info["site"][:3], 0),
        "night": night,
        "innings": info.get("innings", 9),
        "temperature": weather.get("temp") or nan,
        "wind": direction * weather.get("windspeed", 0),
        "indoors": indoors,
        "suspended": suspended,
    }
