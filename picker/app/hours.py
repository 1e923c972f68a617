"""What the player's hours keep of the odds, and changing them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from picker.app.advise import DayStrategy
from picker.app.availability import Availability
from picker.app.corrections import Correction, correcting
from picker.app.day import DayState
from picker.app.lookup import find_date
from picker.app.odds import get_position, remaining_days
from picker.contest.clock import DAY, eastern
from picker.context import Context
from picker.hours import DEFAULT_HOURS, WEEKDAYS, Hours, Span, merged
from picker.notes import Note, RefusalError, note
from picker.settings import load_settings, parse_setting, save_settings
from picker.store.ledger.entries import add_entry
from picker.strategy.hours import value_hours

PARTS_OF_DAY: dict[str, Span] = {
    "morning": (0, 12 * 60),
    "afternoon": (12 * 60, 17 * 60),
    "evening": (17 * 60, 48 * 60),
}
WHOLE_DAY: Span = (0, 48 * 60)
_SYNONYMS = {"tonight": "evening", "night": "evening"}
_FILLERS = {"this", "on", "all", "day", "--date"}


@dataclass(frozen=True)
class HoursView:
    hours: str
    is_default: bool
    timezone: str
    changed_days: dict[str, str]  # the hours of each coming date that he has changed
    goal: int
    share: float  # of the odds of a player who can always look
    extra_look: datetime | None  # as a moment of today
    share_with_look: float


def get_hours(context: Context) -> HoursView:
    strategy = DayStrategy(DayState(context))
    remaining, available = remaining_days(strategy), strategy.availability
    goal = remaining.goal(context.settings.target)
    value = value_hours(goal, remaining.standing, remaining.days, context.forecast_summary.record)
    midnight = eastern(context.today, time())
    return HoursView(
        str(available.hours),
        context.settings.hours is None,
        str(available.zone),
        {
            str(day): _text(spans)
            for day, spans in sorted(available.changed.items())
            if day >= context.today
        },
        goal,
        value.share,
        None if value.extra_look is None else midnight + timedelta(minutes=value.extra_look),
        value.share_with_look,
    )


def _text(spans: Sequence[Span]) -> str:
    return str(Hours((tuple(spans),) * 7))


def change_hours(context: Context, typed: Sequence[str]) -> Correction:
    """One day's, from "busy tonight", "free sat" or "12-1pm tomorrow"; or "set" and the usual."""
    words = " ".join(typed).lower().split()
    if words[:1] == ["set"]:
        return _set_usual_hours(context, " ".join(words[1:]))
    available = Availability(context)
    today = context.now().astimezone(available.zone).date()
    words = [_SYNONYMS.get(word, word) for word in words if word not in _FILLERS]
    days = {word: day for word in words if (day := _day(context, word, today))}
    rest = [word for word in words if word not in days]
    chosen = min(days.values(), default=today)
    if len(set(days.values())) > 1 or chosen < today:
        raise RefusalError("hours_for_one_day")
    spans = _spans(rest, available.spans(chosen))

    def change() -> list[Note]:
        add_entry(context.db, "hours", chosen, context.now(), value=json.dumps(spans))
        changed = note("hours_changed" if spans else "hours_none", day=chosen, hours=_text(spans))
        looks = Availability(context).between(context.now(), eastern(context.today + DAY, time()))
        state = DayState(context)
        is_last_look = state.can_be_played and not (looks or state.counted or state.is_paused)
        return [changed, *[note("last_look_today")] * is_last_look]

    return correcting(context, change)


def _day(context: Context, word: str, today: date) -> date | None:
    if word in ("today", "tomorrow"):
        return today + DAY * (word == "tomorrow")
    if word[:3] in WEEKDAYS and word.isalpha():
        return today + DAY * ((WEEKDAYS.index(word[:3]) - today.weekday()) % 7)
    return find_date(context, word) if word[:4].isdecimal() or "/" in word else None


def _spans(words: list[str], usual: list[Span]) -> list[Span]:
    verb = words[0] if words[:1] in (["busy"], ["free"]) else None
    when = " ".join(words[bool(verb) :])
    try:
        if verb and (not when or when in PARTS_OF_DAY):
            ((earliest, latest),) = DEFAULT_HOURS.by_weekday[0]
            start, end = PARTS_OF_DAY.get(when, WHOLE_DAY)
            named = [(start, end) if verb == "busy" else (max(start, earliest), min(end, latest))]
        else:
            named = [*Hours.parse(when).by_weekday[0]]
    except ValueError:
        raise RefusalError("hours_not_understood", text=" ".join(words)) from None
    if verb != "busy":
        return merged([*usual, *named]) if verb else named
    for start, end in named:
        pieces = [part for a, b in usual for part in ((a, min(b, start)), (max(a, end), b))]
        usual = [(a, b) for a, b in pieces if a < b]
    return usual


def _set_usual_hours(context: Context, text: str) -> Correction:
    hours, before = parse_setting("hours", text, "Your hours"), get_position(context)
    save_settings(context.settings.config, {"hours": str(hours)})
    context.settings = load_settings(context.settings.state)
    code = "hours_set" if context.settings.hours == hours else "hours_overridden"
    return Correction([note(code, hours=str(hours))], before, get_position(context))
