"""The hours in which the player can read a message and enter a pick."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Self

type Span = tuple[int, int]  # minutes after midnight; the end may be on the next day
type Window = tuple[datetime, datetime]

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MINUTES_A_DAY = 24 * 60
ONE_LOOK = 15  # minutes, for a time that is given alone
EVERY_DAY = -1
LONGEST_TEXT = 500

_TIME = r"(\d\d?)(?:[:.](\d\d)(?::00)?)?\s*(?:([ap])\.?m\b\.?)?"
_SPAN = re.compile(rf"{_TIME}(?:\s*-\s*{_TIME})?")
_DAY = r"(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|nes|ur)?(?:days?)?\b"
_DAYS = re.compile(rf"{_DAY}(?:\s*-\s*{_DAY})?")
_SYNONYMS = {
    r"[\u2010-\u2015]|\bto\b": "-",
    r"\bweekdays?\b": "mon-fri",
    r"\bweekends?\b": "sat-sun",
    r"\bnoon\b": "12pm",
    r"\bmidnight\b": "12am",
    r"\band\b|\bdaily\b|,|:(?!\d)": " ",
}


def minutes_of(text: str) -> int:
    """From "18:30" or "6:30 pm". Raises ValueError."""
    if not (found := re.fullmatch(_TIME, text.strip().lower())):
        raise ValueError(text)
    return _minutes(*found.groups())


def _minutes(hour: str, minute: str | None, half: str | None) -> int:
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    minutes = 60 * hours + int(minute or 0)
    if (half and not 1 <= int(hour) <= 12) or int(minute or 0) > 59 or minutes > MINUTES_A_DAY:
        raise ValueError(hour)
    return minutes


def _span(found: re.Match[str]) -> Span:
    hour, minute, half, *end = found.groups()
    if end[0] is None:
        start = _minutes(hour, minute, half)
        return start, start + ONE_LOOK
    stop = _minutes(*end)
    # In "6-10pm" the start takes the end's half of the day, and in "9-5pm" the other.
    halves = [half] if half or not end[2] or not 1 <= int(hour) <= 12 else ["a", "p"]
    starts = [_minutes(hour, minute, each) % MINUTES_A_DAY for each in halves]
    start = min(starts, key=lambda each: (stop - each - 1) % MINUTES_A_DAY)
    is_bare = not (minute or half or end[1] or end[2])
    if start == stop or (is_bare and stop < start <= 12 * 60):  # "9-5" could be day or night
        raise ValueError(found[0])
    return start, stop if stop > start else stop + MINUTES_A_DAY


def merged[T: (int, datetime)](spans: Iterable[tuple[T, T]]) -> list[tuple[T, T]]:
    """In order, with those that touch joined."""
    result: list[tuple[T, T]] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return result


@dataclass(frozen=True)
class Hours:
    by_weekday: tuple[tuple[Span, ...], ...]  # from Monday

    @classmethod
    def parse(cls, text: str) -> Self:
        """From "12:15-12:45 18:00-22:00" or "mon-fri 6-10pm; sat-sun 9am-10pm".

        Times that follow no day hold for every day that is not named. Raises ValueError.
        """
        if len(text) > LONGEST_TEXT:
            raise ValueError("too long")
        text = text.lower()
        for pattern, plain in _SYNONYMS.items():
            text = re.sub(pattern, plain, text)
        spans: dict[int, list[Span]] = {}
        for clause in re.split(r"[;\n]", text):
            days: list[int] = []
            rest, has_times = clause.strip(), False
            while rest:
                if found := _DAYS.match(rest):
                    first, last = WEEKDAYS.index(found[1]), WEEKDAYS.index(found[2] or found[1])
                    named = [(first + n) % 7 for n in range((last - first) % 7 + 1)]
                    days, has_times = named if has_times else days + named, False
                elif found := _SPAN.match(rest):
                    for day in days or [EVERY_DAY]:
                        spans.setdefault(day, []).append(_span(found))
                    has_times = True
                else:
                    raise ValueError(rest)
                rest = rest[found.end() :].lstrip()
            if days and not has_times:
                raise ValueError(clause)
        if not spans:
            raise ValueError(text)
        return cls(
            tuple(tuple(merged(spans.get(day, spans.get(EVERY_DAY, [])))) for day in range(7))
        )

    def windows(self, day: date, zone: tzinfo) -> list[Window]:
        """Those that begin on that date in his own zone."""
        return windows_of(self.by_weekday[day.weekday()], day, zone)

    def __str__(self) -> str:
        """As `parse` reads it."""
        runs: list[list[int]] = []
        for day, spans in enumerate(self.by_weekday):
            if day and spans == self.by_weekday[day - 1]:
                runs[-1].append(day)
            else:
                runs.append([day])
        clauses = []
        for run in runs:
            days = "-".join(dict.fromkeys(WEEKDAYS[day] for day in (run[0], run[-1])))
            if times := " ".join("-".join(map(_text, span)) for span in self.by_weekday[run[0]]):
                clauses.append(f"{days} {times}" if runs[1:] else times)
        return "; ".join(clauses)


def _text(minutes: int) -> str:
    minutes = minutes if minutes == MINUTES_A_DAY else minutes % MINUTES_A_DAY
    return f"{minutes // 60:02}:{minutes % 60:02}"


def windows_of(spans: Iterable[Span], day: date, zone: tzinfo) -> list[Window]:
    midnight = datetime.combine(day, time(), zone)

    def at(minutes: int) -> datetime:
        return (midnight + timedelta(minutes=minutes)).astimezone(UTC)

    return [(at(start), at(end)) for start, end in spans]


DEFAULT_HOURS = Hours((((7 * 60, 23 * 60),),) * 7)
