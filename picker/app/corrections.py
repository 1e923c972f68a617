"""Corrections to the record: the streak, a grade, a pause, and taking any of them back."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from picker.app import names
from picker.app.day import DayState
from picker.app.odds import Position, get_position
from picker.contest.grading import Result
from picker.contest.streak import StreakReset
from picker.context import Context
from picker.notes import Note, RefusalError, note
from picker.store.ledger import entries

LONGEST_PAUSE = timedelta(days=366)


@dataclass(frozen=True)
class Correction:
    """What was recorded, and what that did to the streak and the odds."""

    notes: list[Note]
    before: Position
    after: Position


def correcting(context: Context, change: Callable[[], list[Note]]) -> Correction:
    before = get_position(context)
    return Correction(change(), before, get_position(context))


def set_streak(context: Context, streak: int, saver: bool | None = None) -> Correction:
    def change() -> list[Note]:
        entries.enter_streak(context.db, StreakReset(context.today, streak, saver), context.now())
        return [note("streak_set", streak=streak, day=context.today)]

    return correcting(context, change)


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
        if undone.kind == "pause" and undone.until is None:
            return [note("undid_end_of_pause")]
        if undone.kind != "pick":
            return [note("undid_entry", kind=undone.kind, day=undone.date)]
        day = DayState(context, undone.date)
        gone, left = ([b.name for b in day.batters_of(each)] for each in (undone.picks, day.picks))
        leaves = "leaves_entry" if day.entry else "leaves_advice" if day.counted else "leaves_none"
        return [note("undid_pick", names=gone, day=day.date, then=note(leaves, names=left))]

    return correcting(context, change)
