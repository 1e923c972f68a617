"""Corrections to the record: the streak, a grade, a pause, and taking any of them back."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from picker.app import names
from picker.app.day import DayState
from picker.app.odds import Position, get_position
from picker.baseball import GameStatus
from picker.contest.clock import DAY
from picker.contest.grading import Result
from picker.contest.season import PlayedDay
from picker.contest.streak import StreakReset
from picker.context import Context
from picker.errors import PickerError
from picker.limits import HIGHEST_STREAK
from picker.notes import Note, RefusalError, note
from picker.progress import silent
from picker.store.ledger import entries
from picker.store.ledger.games import reading_of
from picker.sync.live import refresh
lazy from picker.app.target import restore_target

LONGEST_PAUSE = timedelta(days=366)
PROMPT_READING = timedelta(minutes=3)  # a result read this soon after a reply was out before it


@dataclass(frozen=True)
class Correction:
    """What was recorded, and what that did to the streak and the odds."""

    notes: list[Note]
    before: Position
    after: Position


def correcting(context: Context, change: Callable[[], list[Note]]) -> Correction:
    before = get_position(context)
    return Correction(change(), before, get_position(context))


def set_streak(
    context: Context, streak: int, saver: bool | None = None, on: date | None = None
) -> Correction:
    """The number that MLB's app shows now or, with `on`, the streak before that day's pick."""
    if not 0 <= streak <= HIGHEST_STREAK:
        raise RefusalError("streak_out_of_range", most=HIGHEST_STREAK)
    if on and on > context.today:
        raise RefusalError("not_played_yet", day=on)
    if on is None:
        read_due_result(context)

    def change() -> list[Note]:
        day = DayState(context, on) if on else _day_in_play(context)
        played, now = day.played, context.now()
        if on or not (played and played.picks and _has_result(day, played, streak, saver)):
            entries.enter_streak(context.db, StreakReset(day.date, streak, saver), now)
            return [note("streak_set", streak=streak, day=day.date)]
        if streak != played.after.streak or saver not in (None, played.after.saver):
            entries.enter_streak(context.db, StreakReset(day.date, streak, saver, True), now)
            return [note("streak_overrules_result", streak=streak, expected=played.after.streak)]
        with context.db.writing():
            reset = StreakReset(day.date, played.before.streak, played.before.saver)
            entry_id = entries.enter_streak(context.db, reset, now)
            entries.enter_picks(context.db, day.date, day.picks, now, part_of=entry_id)
        return [note("streak_agrees", streak=streak, names=[pick.name for pick in played.picks])]

    return correcting(context, change)


def read_due_result(context: Context) -> None:
    if _awaits_result(context):
        with suppress(PickerError):  # he can correct his streak offline too
            refresh(context, silent, always=True)


def _awaits_result(context: Context) -> bool:
    days = (DayState(context, context.today - DAY), DayState(context))
    return any(day.is_locked and day.played and not day.played.is_decided for day in days)


def _day_in_play(context: Context) -> DayState:
    """Today, unless last night's pick is still playing."""
    yesterday = DayState(context, context.today - DAY)
    is_playing = any(
        yesterday.games[p.game_pk].status == GameStatus.PLAYING for p in yesterday.picks
    )
    undecided = yesterday.played and not yesterday.played.is_decided
    return yesterday if is_playing and undecided else DayState(context)


def _has_result(day: DayState, played: PlayedDay, streak: int, saver: bool | None) -> bool:
    """Whether the result was out when he typed that streak. A reply can be read hours later."""
    if not (day.is_locked and played.is_decided):
        return False
    readings = [reading_of(day.db, day.date, pick.game_pk) for pick in day.picks]
    was_read_later = any(each and each.read_at > day.now + PROMPT_READING for each in readings)
    saw_saver_spent = played.saver_spent and saver is False
    return not was_read_later or streak != played.before.streak or saw_saver_spent


def grade(
    context: Context, on: date, batter: str, result: Result, game_pk: int | None = None
) -> Correction:
    if on > context.today:
        raise RefusalError("not_played_yet", day=on)
    day = DayState(context, on)
    picks = [p for p in day.picks if game_pk is None or day.games[p.game_pk].is_one_of([game_pk])]
    picked = {each.batter_id: each.name for each in day.batters_of(picks)}
    meant = [each for each in picks if each.batter_id in names.matches(batter, picked)]
    if not meant:
        raise RefusalError("not_a_pick", text=batter, day=on, names=list(picked.values()))
    if len(meant) > 1:
        raise RefusalError("fits_both_picks", text=batter, day=on, picks=meant)

    def change() -> list[Note]:
        entries.enter_grade(context.db, on, meant[0], result, context.now())
        return [note("graded", name=picked[meant[0].batter_id], day=on, result=result)]

    return correcting(context, change)


def pause(context: Context, until: date, first: date | None = None) -> Correction:
    today = DayState(context)
    first = first or today.date
    if not today.date <= first <= until:
        raise RefusalError("pause_runs_forward", day=max(first, today.date))
    if until - today.date > LONGEST_PAUSE:
        raise RefusalError("pause_too_long")

    def change() -> list[Note]:
        entries.enter_pause(context.db, first, until, context.now())
        still_counts = [note("pick_still_counts")] if first == today.date and today.picks else []
        return [note("pause_set", first=first, until=until), *still_counts]

    return correcting(context, change)


def end_pause(context: Context, first: date | None = None) -> Correction:
    """Ends every pause from `first` on, by default from today."""
    first = max(first or context.today, context.today)
    if all(day < first for day in entries.paused_days(context.db)):
        raise RefusalError("no_pause")

    def change() -> list[Note]:
        entries.enter_pause(context.db, first, None, context.now())
        return [note("pause_over")]

    return correcting(context, change)


def undo(context: Context) -> Correction:
    def change() -> list[Note]:
        undone = entries.undo_last(context.db, context.now())
        if undone is None:
            raise RefusalError("nothing_to_undo")
        if undone.kind == "target":
            return [restore_target(context, undone)]
        if undone.kind == "pause" and undone.until is None:
            return [note("undid_end_of_pause")]
        if undone.kind != "pick":
            return [note("undid_entry", kind=undone.kind, day=undone.date)]
        day = DayState(context, undone.date)
        gone, left = ([b.name for b in day.batters_of(each)] for each in (undone.picks, day.picks))
        leaves = "leaves_entry" if day.entry else "leaves_advice" if day.counted else "leaves_none"
        return [note("undid_pick", names=gone, day=day.date, then=note(leaves, names=left))]

    return correcting(context, change)
