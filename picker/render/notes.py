"""The sentence for each note's code. `{name:day}` writes a figure in one of the `_FORMS`."""

import re
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, tzinfo
from typing import Any

from picker.errors import PickerError
from picker.notes import Note, RefusalError
from picker.render import format as fmt
from picker.render.refusals import REFUSALS
lazy from picker.render.reasons import reason_text
lazy from picker.strategy.advice import Reason

_KEEP_RUNNING = "`picker service install` keeps picker running."
_ENTRY_KINDS = {
    "streak": "streak correction",
    "avoid": "`avoid`",
    "hours": "change of hours",
    "target": "new target",
}


def _old_data(games: int, seasons: Sequence[int]) -> str:
    missing = [fmt.count(games, "recent game")] if games else []
    missing += [f"the {year} season" for year in seasons]
    return f"This rests on old data: picker has yet to read {fmt.listed(missing)}."


def _calibration_shift(shift: float) -> str:
    ran, moved = ("high", "lowered") if shift < 0 else ("low", "raised")
    return (
        f"The model has run {ran} on its best batters, so their chances are {moved} by "
        f"{100 * abs(shift):.1f} points."
    )


def _odds_basis(chance: float | None, has_forecasts: bool, usual_calendar: bool, **_: Any) -> str:
    picks = (
        "the model's past forecasts" if has_forecasts else "usual forecasts (none is stored yet)"
    )
    calendar = "a usual season" if usual_calendar else "the schedule"
    basis = f"{picks} and {calendar}" if chance is None else "a {chance:.1%} chance on every pick"
    return f"Worked out {{days}}, for the best play, from {basis}."


def _expected_wait(days: float, **_: Any) -> str:
    wait = fmt.count(round(days), "day")
    return f"Expect to wait about {wait} for a pick; one is more likely than not by {{day:day}}."


def _avoid_cost(today: float, later: float, **_: Any) -> str:
    if max(today, later) < 0.0005:
        return "That costs almost nothing of your chance of {goal}."
    return (
        "That costs {today:.1%} of your chance of {goal} today, and about {later:.1%} on later "
        "days, judging by past seasons."
    )


def _drift(gap: float, group: str, **_: Any) -> str:
    whom = {"picks": "your picks", "top five": "each day's top five"}.get(group, "all batters")
    return (
        f"Drift: the chances given for {whom} ran {100 * abs(gap):.1f} points too "
        f"{'high' if gap > 0 else 'low'} over the {{period}}, more than luck explains. "
        "picker adjusts them every day."
    )


# A function is given the figures, and returns a template.
SENTENCES: dict[str, str | Callable[..., str]] = {
    "as_told": "{text:sentence}",
    # Why there is no advice
    "paused": "You paused this day.",
    "no_advice_that_day": "picker gave no advice that day.",
    "advice_was": "The advice was {names:picks}. {reason}",
    "as_it_stood": "The reason is as it was given. The batters' chances are those at each lock.",
    "pick_locked": "Your pick has locked.",
    "pick_locks": "Your pick locks at {at:time}.",
    "no_forecasts_yet": "There are no forecasts yet.",
    "no_game_left": "No game is left to pick.",
    "no_games_that_day": "No games are known on that day.",
    "play_resumes": "No games today; play resumes on {day:day}, {day.year}.",
    "no_date_for_spring": "No games today; play resumes in spring, on a date yet to be set.",
    "no_schedule_yet": "No schedule is stored yet; `picker run` reads it.",
    # Beside the advice
    "old_data": _old_data,
    "no_register": "The player register could not be read, so some batters may lack their past.",
    "left_out_of_streak": "The pick of {day:day} has no result yet, so the streak leaves it out.",
    "calibration_shift": _calibration_shift,
    "advice_changed": "The advice has changed from {names:picks}.",
    "supposes_a_hit": "That supposes that your pick of {day:day} hits.",
    "expected_wait": _expected_wait,
    "avoiding_costs_today": "What you avoid costs {cost:.1%} of your chance of {goal} today.",
    # Trouble with a pick
    "game_off": "{names:and}'s game is {status}.",
    "game_in_doubt": "{names:and}'s game is in doubt: MLB no longer lists it.",
    "game_moved": "{names:and}'s game has moved and locks at {locks_at:time}.",
    "out_of_lineup": "{name} is out of the lineup.",
    "off_roster": "{name} is not on his team's active roster.",
    "not_projected": "{name} is not expected to start.",
    "new_starter": "{name} now faces {pitcher}.",
    "game_never_seen_open": "picker did not see {name}'s game before it locked.",
    # After an entry
    "pick_is_void": "{name}'s game is {status}, so that pick does not count either way.",
    "will_be_void": "{absence} Unless he is activated and bats, that pick will not count.",
    "may_pinch_hit": "{absence} If he pinch-hits and makes an out, that is a miss.",
    "streak_was_set_later": "The streak does not move, because you set it on {day:day}.",
    "replaces_entry": "This replaces {names:picks}.",
    "already_locked": "That pick has locked, so it counts only if you entered it in time.",
    "replaces_locked": "This replaces {names:picks}, which had locked. If wrong: `picker undo`.",
    "streak_set": "Your streak is set to {streak}, before the pick of {day:day}.",
    "streak_agrees": "{streak} agrees with the result, so your pick of {names:picks} is confirmed.",
    "streak_overrules_result": (
        "Your streak is set to {streak}, after today's result. picker had {expected}, and today's "
        "pick no longer moves it. If MLB's app had not yet counted today: `picker undo`."
    ),
    "advice_of_earlier_day": "That button was for {day:day}, so the pick is recorded for that day.",
    "advice_since_replaced": "That advice has since been replaced, but the pick is recorded.",
    "priced_days_ahead": "This is before lineups, so the chance may move by a point or two.",
    "too_far_to_price": "picker gives chances only for the coming week.",
    "avoiding": "picker will keep {name} out of the advice for the rest of the season.",
    "avoiding_until": "picker will keep {name} out of the advice through {day:day}.",
    "avoid_cost": _avoid_cost,
    "avoid_lifted": "picker may advise {name} again.",
    "hours_changed": (
        "Your hours are now {hours} on {day:day} only. For every day, use `picker hours set`."
    ),
    "hours_none": "You have no hours on {day:day}, so no message will come then.",
    "hours_set": "Your hours are now {hours}.",
    "hours_overridden": "Saved {hours}, but the variable PICKER_HOURS wins while it is set.",
    "last_look_today": "No more messages will come today. For the best pick now: `picker today`.",
    "graded": "{name} on {day:day} is now a {result:result}.",
    "pause_set": "No advice from {first:day} through {until:day}.",
    "pick_still_counts": "Today's pick still counts. If you did not enter it: `picker pass`.",
    "pause_over": "The pause is over.",
    "undid_end_of_pause": "Took back your `pause --cancel`.",
    "undid_entry": lambda kind, **_: (
        f"Took back your {_ENTRY_KINDS.get(kind, kind)} of {{day:day}}."
    ),
    "undid_pick": "Took back {names:picks} for {day:day}. {then}",
    "leaves_entry": "That leaves {names:picks}.",
    "leaves_advice": "picker now assumes that you followed its advice, {names:picks}.",
    "leaves_none": "That leaves no pick.",
    # Replies from the phone
    "replies_unread": "Your replies cannot be read. {cause}",
    "saver_set": "Your Streak Saver is now {state}.",
    "target_set": "Your target is now {new}. It was {old}.",
    "target_restored": "Took back your new target. It is {target}.",
    # What the odds suppose
    "over_usual_season": "over a usual season",
    "next_season": "for next season, starting from 0",
    "with_days_left": "with {days:game day} left",
    "with_pick_and_days_left": "with your pick for today and {days:game day} left",
    "odds_basis": _odds_basis,
    # Calibration
    "nothing_graded": "No forecast of {year} has been graded. `picker backtest` tries others.",
    "too_early_to_judge": "It is too early to judge the forecasts: that takes {days} days.",
    "no_drift": "The forecasts are holding up: every gap is within what luck alone would give.",
    "drift": _drift,
    # Why
    "games_not_stored": (
        "These statistics leave out {games:game} of {year} that picker has not stored. "
        "`picker run` fetches them."
    ),
    "little_weight": (
        "picker gives very little weight to the last 7 or 15 games and to a batter's own split by "
        "hand, since such samples are mostly luck. It gives none to hitting streaks, the record "
        "against this starter or the sky. It relies on several seasons of the batter, the pitchers "
        "and the park, and on the batting order."
    ),
    "other_model": "The {model} model made this forecast, and may use none of these statistics.",
    # What a restored backup lacks
    "lost_pick": "{day:day}: you picked {names:picks}. `picker pick {ids} --date {day}`",
    "lost_assumed_pick": (
        "{day:day}: the advice was {names:picks}. "
        "If you entered it: `picker pick {ids} --date {day}`"
    ),
    "lost_pass": "{day:day}: you passed. `picker pass --date {day}`",
    "lost_streak": (
        "{day:day}: you set your streak to {entry[streak]}. "
        "Give what it is now with `picker streak set N`."
    ),
    "lost_grade": (
        "{day:day}: you graded {entry[name]}. "
        "`picker grade {day} {entry[batter_id]} {entry[result]}`"
    ),
    "lost_pause": "{day:day}: you paused. `picker pause --until {entry[until]}`",
    "lost_entry": lambda kind, **_: f"{{day:day}}: your {_ENTRY_KINDS.get(kind, kind)}.",
    "lost_undo": lambda kind, **_: (
        f"{{day:day}}: you took back your {_ENTRY_KINDS.get(kind, kind)}, which is here again."
    ),
    # The week ahead
    "no_games_this_week": "There are no games in the next seven days.",
    "week_not_forecast": "The days ahead have no forecasts yet. `picker week` makes them.",
    "week_is_old": "The later days were last forecast on {made_at:moment}.",
    # Winter
    "replay_is_over": "The replay of {year} is over. `picker replay --until` stops on a day.",
    "try_a_replay": "Meanwhile, `picker replay {year}` plays a real past season for you.",
    "learned_in_winter": lambda years: (
        f"picker has stored and learned {fmt.count(len(years), 'past season')}, "
        f"up to {years[-1]}. There is nothing more to do until there are games."
    ),
    "season_opens": "The season opens on {day:day}, {day.year}.",
    "season_has_no_date": "MLB has not yet said when next season opens.",
    # Status
    "undelivered": "The message of {tried_at:moment} was not delivered. Test with `picker init`.",
    "never_run": f"`picker run` has never run, so no messages go out. {_KEEP_RUNNING}",
    "run_overdue": f"A run has been due for {{length:duration}}. {_KEEP_RUNNING}",
    "nothing_has_run": f"Nothing has run for {{length:duration}}. {_KEEP_RUNNING}",
    "game_unread": "MLB has not answered for game {game_pk}.",
    "will_try_again": "{problem} `picker run` tries again.",
    "next_read_schedule": "read the schedule and any results",
    "next_keep_learning": "keep learning through your pause",
    "next_look_for_results": "look for results",
    "next_check_lineups": "check lineups",
    "next_prepare_advice": "prepare the day's message",
    **REFUSALS,
}

_FORMS: dict[str, Callable[[Any], str]] = {
    "and": fmt.listed,
    "or": lambda items: fmt.listed(items, "or"),
    "picks": lambda names: " + ".join(names) or "a pass",
    "day": lambda day: fmt.day_name(date.fromisoformat(str(day))),
    "duration": fmt.duration,
    "game": lambda games: fmt.count(games, "game"),
    "game day": lambda days: fmt.count(days, "game day"),
    "odds": fmt.odds,
    "result": lambda result: fmt.RESULTS[result],
    "sentence": lambda text: text if text.endswith((".", "?")) else fmt.sentence(text),
    "typed": lambda text: repr(text[:40]),
}


class _Writer(string.Formatter):
    def __init__(self, zone: tzinfo | None) -> None:
        self._zone = zone

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Note):
            return sentence_of(value, self._zone)
        if format_spec in ("time", "moment"):
            day = f"{fmt.day_name(value.astimezone(self._zone))}, " * (format_spec == "moment")
            return day + fmt.time_of_day(value, self._zone)
        return _FORMS[format_spec](value) if format_spec in _FORMS else format(value, format_spec)


def fill(template: str, figures: Mapping[str, Any], zone: tzinfo | None = None) -> str:
    return re.sub(r"(?<=\w)\.\.(?!\.)", ".", _Writer(zone).vformat(template, (), figures))  # "Jr.."


def sentence_of(note: Note, zone: tzinfo | None = None) -> str:
    if (template := SENTENCES.get(note.code)) is None:
        return reason_text(Reason(*note))
    template = template if isinstance(template, str) else template(**note.figures)
    return fill(template, note.figures, zone)


def sentences_of(notes: Iterable[Note], zone: tzinfo | None = None) -> list[str]:
    return [sentence_of(note, zone) for note in notes]


def error_text(error: PickerError) -> str:
    if isinstance(error, RefusalError):
        return sentence_of(error.note, error.note.figures.get("zone"))
    return str(error)
