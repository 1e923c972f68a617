"""Whether picker is doing its job."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

from picker.app.day import DayState
from picker.contest.clock import contest_day
from picker.context import Context
from picker.notes import Note, note
from picker.store.alarms import read_alarm_state
from picker.store.ledger.messages import topics_sent, undelivered_at
from picker.store.ledger.replies import reading_problem

LONGEST_SILENCE = timedelta(hours=26)
OVERDUE = timedelta(minutes=30)


@dataclass(frozen=True)
class Health:
    ok: bool
    problems: list[Note]
    now: datetime
    last_success: datetime | None
    slate_read_at: datetime | None
    learned_through: date | None
    next_due: datetime | None
    next_action: Note
    model: str
    destinations: int
    state: Path
    newest_backup: Path | None


def get_status(context: Context) -> Health:
    context.db.check()
    day, state = DayState(context), context.run_state
    problems = list(_problems(day))
    return Health(
        not problems,
        problems,
        day.now,
        state.succeeded_at,
        state.slate_read_at,
        context.checkpoints.latest_day(),
        state.next_due,
        note(_next_action(day)),
        context.model_version,
        len(context.settings.notify) + bool(context.settings.chat),
        context.settings.state,
        context.db.backups.newest(),
    )


def _problems(day: DayState) -> Iterator[Note]:
    state, now = day.context.run_state, day.now
    fault = read_alarm_state(day.context.settings).fault
    for problem in dict.fromkeys([*([fault.text] if fault else []), *state.problems]):
        yield note("as_told", text=problem)
    if tried_at := undelivered_at(day.db):
        yield note("undelivered", tried_at=tried_at)
    if day.context.settings.chat and (cause := reading_problem(day.db)):
        yield note("replies_unread", cause=cause)
    if state.next_due is None and not state.problems:
        yield note("never_run")
    elif state.scheduled and state.next_due and now > state.next_due + OVERDUE:
        yield note("run_overdue", length=now - state.next_due)
    elif state.succeeded_at and now > state.succeeded_at + LONGEST_SILENCE and not state.problems:
        yield note("nothing_has_run", length=now - state.succeeded_at)
    if stale := day.stale_data():
        yield note("will_try_again", problem=stale[0])
    elif state.failed_games:
        yield note("will_try_again", problem=note("game_unread", game_pk=state.failed_games[0]))


def _next_action(day: DayState) -> str:
    next_due = day.context.run_state.next_due
    if not next_due or contest_day(next_due) > day.date or not day.games:
        return "next_read_schedule"
    if day.is_paused:
        return "next_keep_learning"
    if not day.can_be_played:
        return "next_look_for_results"
    return "next_check_lineups" if topics_sent(day.db, day.date) else "next_prepare_advice"
