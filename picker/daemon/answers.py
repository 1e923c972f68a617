"""What each word of a reply does. Like the terminal's commands, each only calls `app/`."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date

from picker.app import corrections, picks
from picker.app.lookup import find_date
from picker.app.odds import get_position
from picker.chat.message import Button, Message
from picker.contest.clock import DAY
from picker.contest.grading import Result
from picker.context import Context
from picker.daemon.request import Request
from picker.errors import PickerError
from picker.hours import WEEKDAYS
from picker.limits import HIGHEST_STREAK
from picker.notes import RefusalError
from picker.render import format as fmt
from picker.render import replies as words
from picker.render.entries import correction_lines, position_lines, recorded_pick_lines
lazy from picker.app import avoid, hours, names
lazy from picker.app.day import DayState
lazy from picker.app.report import get_report, is_page_current
lazy from picker.app.setup import set_saver
lazy from picker.app.target import set_target
lazy from picker.app.today import showing_today
lazy from picker.app.week import get_week
lazy from picker.app.why import get_whys
lazy from picker.render.avoid import avoided_lines
lazy from picker.render.hours import hours_lines
lazy from picker.render.messages import today_message
lazy from picker.render.page import render_page
lazy from picker.render.week import week_lines
lazy from picker.render.why import why_lines

type Action = Callable[[Context, Request], Message]

_WEEKDAY = rf"({'|'.join(WEEKDAYS)})(s|rs?|[a-z]*day)?"
_SAVERS = {"used": False, "spent": False, "unused": True, "available": True}
_RESULTS = {
    **{str(result): result for result in (Result.HIT, Result.NO_HIT, Result.PASS)},
    **dict.fromkeys(("miss", "missed"), Result.NO_HIT),
}


class UsageError(Exception):
    """The word is known, but what follows it is not. Guessing could record the wrong thing."""


def _require(condition: object) -> None:
    if not condition:
        raise UsageError


def _only(request: Request, *options: str, arguments: bool = False) -> None:
    given = {*request.options, *("game" for _ in request.games)}
    _require(given <= set(options) and (arguments or not request.arguments))


def _number(text: str, most: int = 10**9) -> int:
    _require(text.isdecimal() and int(text) <= most)
    return int(text)


def _games(request: Request) -> list[int]:
    return [_number(each) for each in request.games]


def _day(context: Context, request: Request, option: str = "date") -> date | None:
    """Besides the terminal's dates: 7/4 for the nearest July 4, and "until friday"."""
    if (text := request.options.get(option)) is None:
        return None
    today = context.today
    if found := re.fullmatch(r"(\d\d?)/(\d\d?)(?:/(?:20)?(\d\d))?", text):
        years = [2000 + int(found[3])] if found[3] else range(today.year - 1, today.year + 2)
        days = []
        for year in years:
            with suppress(ValueError):
                days.append(date(year, int(found[1]), int(found[2])))
        if days:
            return min(days, key=lambda day: abs(day - today))
    if re.fullmatch(_WEEKDAY, text):
        ahead = (WEEKDAYS.index(text[:3]) - today.weekday()) % 7
        if option != "date" or not ahead:
            return today + DAY * ahead
        if request.word != "today":  # he may be correcting a past day, or planning a trip
            raise RefusalError(
                "which_weekday", last=today + DAY * (ahead - 7), next=today + DAY * ahead
            )
        return today + DAY * ahead
    return find_date(context, text)


def _batters(request: Request) -> list[str]:
    """With "and" between them, the names need no sorting out."""
    names = re.split(r"\s(?:and|&|\+)\s", " ".join(request.arguments))
    return names if names[1:] else list(request.arguments)


def _corrected(context: Context, view: corrections.Correction) -> Message:
    lines = correction_lines(view, context.settings.timezone)
    return words.answer("Recorded", lines, view.after.advice_changed)


def _pick(context: Context, request: Request) -> Message:
    on = _day(context, request)
    if "advice" in request.options:
        _only(request, "advice", "date")
        view = picks.pick_advice(context, _number(request.options["advice"]), on or context.today)
    else:
        _only(request, "date", "game", arguments=True)
        view = picks.pick(context, _batters(request), _games(request), on)
    return words.pick_answer(recorded_pick_lines(view, context.settings.timezone))


def _pass(context: Context, request: Request) -> Message:
    _only(request, "date")
    view = picks.pass_day(context, _day(context, request))
    return words.pick_answer(recorded_pick_lines(view, context.settings.timezone))


def _streak(context: Context, request: Request) -> Message:
    _only(request, "saver", "date", arguments=True)
    numbers = [each for each in request.arguments if each not in ("set", "is", "to")]
    saver = request.options.get("saver")
    _require(saver is None or saver in _SAVERS)
    if saver and not numbers and "date" not in request.options:
        return _corrected(context, set_saver(context, _SAVERS[saver]))
    _require(len(numbers) == 1)
    streak, on = _number(numbers[0], HIGHEST_STREAK), _day(context, request)
    return _corrected(
        context, corrections.set_streak(context, streak, _SAVERS.get(saver or ""), on)
    )


def _saver(context: Context, request: Request) -> Message:
    _only(request, arguments=True)
    _require(len(request.arguments) == 1 and request.arguments[0] in _SAVERS)
    return _corrected(context, set_saver(context, _SAVERS[request.arguments[0]]))


def _grade(context: Context, request: Request) -> Message:
    _only(request, "date", "game", arguments=True)
    _require(request.arguments[1:] and request.arguments[-1] in _RESULTS and not request.games[1:])
    batter, result = " ".join(request.arguments[:-1]), _RESULTS[request.arguments[-1]]
    on = _day(context, request) or _day_picked(context, batter)
    return _corrected(context, corrections.grade(context, on, batter, result, *_games(request)))


def _day_picked(context: Context, batter: str) -> date:
    """Yesterday or, once his game has begun, today."""
    days = []
    for day in (DayState(context, context.today - DAY), DayState(context)):
        picked = {each.batter_id: each.name for each in day.batters_of(day.picks)}
        days += [day.date] if day.is_locked and names.matches(batter, picked) else []
    if days[1:]:
        raise RefusalError("picked_both_days", text=batter, days=days)
    return days[0] if days else context.today - DAY


def _pause(context: Context, request: Request) -> Message:
    first = _day(context, request, "from")
    if request.arguments in (("cancel",), ("end",), ("off",), ("over",), ("stop",)):
        _only(request, "from", arguments=True)
        return _corrected(context, corrections.end_pause(context, first))
    if request.options.get("date") in ("today", "tomorrow") and len(request.options) == 1:
        until = first = _day(context, request)
        _only(request, "date")
    else:
        until = _day(context, request, "until")
        _only(request, "from", "until")
    if until is None:
        raise UsageError
    return _corrected(context, corrections.pause(context, until, first))


def _target(context: Context, request: Request) -> Message:
    _only(request, arguments=True)
    numbers = [each for each in request.arguments if each not in ("set", "to")]
    _require(len(numbers) == 1)
    return _corrected(context, set_target(context, numbers[0]))


def _hours(context: Context, request: Request) -> Message:
    typed = [request.word] * (request.word != "hours") + list(request.arguments)
    return _corrected(context, hours.change_hours(context, typed))


def _avoid(context: Context, request: Request) -> Message:
    named = [each for each in request.arguments if each not in ("lift", "cancel")]
    _require(named)
    if len(named) < len(request.arguments):
        _only(request, arguments=True)
        return _corrected(context, avoid.lift(context, " ".join(named)))
    only_today = request.options == {"date": "today"}
    _only(request, "date" if only_today else "until", arguments=True)
    until = context.today if only_today else _day(context, request, "until")
    return _corrected(context, avoid.avoid(context, " ".join(named), until))


def _undo(context: Context, request: Request) -> Message:
    _only(request)
    return replace(_corrected(context, corrections.undo(context)), title="Undone")


def _show_week(context: Context, request: Request) -> Message:
    _only(request)
    return words.answer("The week ahead", week_lines(get_week(context), context.settings.timezone))


def _show_why(context: Context, request: Request) -> Message:
    _only(request, "date", "game", arguments=True)
    on, games = _day(context, request), _games(request)
    views = get_whys(context, request.arguments, games[-1] if games else None, on)
    return words.answer("Why", why_lines(views, context.settings.timezone))


def _show_streak(context: Context, _request: Request) -> Message:
    position = get_position(context)
    return words.answer("Your streak", position_lines(position), position.advice_changed)


def _show_hours(context: Context, _request: Request) -> Message:
    lines = hours_lines(hours.get_hours(context), context.settings.timezone)
    return words.answer("Your hours", lines)


def _show_avoided(context: Context, _request: Request) -> Message:
    return words.answer("Avoiding", avoided_lines(avoid.get_avoided(context)))


def _show_report(context: Context, request: Request) -> Message:
    _only(request)
    if is_page_current(context):  # drawing the charts takes seconds
        return words.report_answer(context.settings.report.read_bytes(), context.today)
    return words.report_answer(render_page(get_report(context)).encode(), context.today)


_CHANGES: dict[str, Action] = {
    "pick": _pick,
    "pass": _pass,
    "streak": _streak,
    "saver": _saver,
    "grade": _grade,
    "pause": _pause,
    "target": _target,
    **dict.fromkeys(("hours", "busy", "free"), _hours),
    "avoid": _avoid,
    "undo": _undo,
}
# A word that is in both tables only shows something when it is sent alone.
_LOOKS: dict[str, Action] = {
    "week": _show_week,
    "why": _show_why,
    "streak": _show_streak,
    "saver": _show_streak,
    "target": lambda context, _: words.target_answer(context.settings.target),
    "hours": _show_hours,
    "avoid": _show_avoided,
    "report": _show_report,
    "help": lambda *_: words.help_answer(),
}


def records(request: Request) -> bool:
    """Whether it would change the ledger."""
    only_looks = request.word in _LOOKS and request == Request(request.word)
    return request.word in _CHANGES and not only_looks


def record(context: Context, request: Request) -> Message:
    return _CHANGES[request.word](context, request)


@contextmanager
def showing(context: Context, request: Request) -> Iterator[Message]:
    """Yields the answer to send. Today's advice counts as seen only if the block succeeds."""
    if request.word != "today":
        yield _LOOKS[request.word](context, request)
        return
    _only(request, "date")
    on = _day(context, request)
    with showing_today(context, None if on == context.today else on) as view:
        yield today_message(view, context.settings.timezone)


def refusal(context: Context, request: Request, error: PickerError | UsageError) -> Message:
    """Why it cannot be done or, where he only has to choose, a button for each choice."""
    if isinstance(error, UsageError):
        return words.usage_answer(request.word)
    if isinstance(error, RefusalError) and (found := _choices(context, request, error)):
        question, choices = found
        buttons = [Button(label, str(_dated(context, meant))) for label, meant in choices]
        return words.choice_answer(question, buttons, records(request))
    return words.refusal_answer(error, records(request))


def _choices(
    context: Context, request: Request, error: RefusalError
) -> tuple[str, list[tuple[str, Request]]] | None:
    figures, zone = error.note.figures, context.settings.timezone

    def renamed(name: object) -> Request:
        pattern = rf"(?<!\S){re.escape(figures['text'])}(?!\S)"
        text = re.sub(pattern, lambda _: str(name).lower(), " ".join(request.arguments), count=1)
        return replace(request, arguments=tuple(text.split()))

    def in_game(meant: Request, game_pk: int) -> Request:
        return replace(meant, games=(*meant.games, str(game_pk)))

    match error.note.code:
        case "shared_name":
            batters = sorted(figures["choices"], key=lambda each: bool(each.absence))
            return "Do you mean", [(f"{b.name} ({b.team})", renamed(b.batter_id)) for b in batters]
        case "misspelt_batter":
            return "Do you mean", [(name, renamed(name)) for name in figures["near"]]
        case "two_games":
            return f"{figures['name']} has two games:", [
                (words.game_label(game.number, game.locks_at, zone), in_game(request, game.game_pk))
                for game in figures["games"]
            ]
        case "fits_both_picks":
            batters = DayState(context, figures["day"]).batters_of(figures["picks"])
            dated = {"date": str(figures["day"])}
            return "That fits both picks:", [
                (
                    fmt.name_with_game(b),
                    replace(in_game(renamed(b.batter_id), b.game_pk), options=dated),
                )
                for b in batters
            ]
        case "picked_both_days":
            return "You picked him on both days:", [
                (fmt.day_name(day), replace(request, options={"date": str(day)}))
                for day in figures["days"]
            ]
    return None


def _dated(context: Context, request: Request) -> Request:
    """With each day spelt out, so that a button means the same when it is tapped tomorrow."""
    days = {name: _day(context, request, name) for name in ("date", "until")}
    if request.word == "avoid":
        days = {"until": days["until"] or days["date"]}
    else:
        days["date"] = days["date"] or context.today
    return replace(request, options={name: str(day) for name, day in days.items() if day})
