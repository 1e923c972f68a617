"""The one idempotent step: bring the store up to date, advise, and send what is due."""

from collections.abc import Callable
from dataclasses import replace

from picker.app.advise import DayStrategy
from picker.app.day import DayState
from picker.app.message_times import slept_through_advice
from picker.app.messages import DueMessage, due_message
from picker.app.roster_check import rosters_changed
from picker.chat.message import Message
from picker.context import Context
from picker.daemon.due import changes
from picker.daemon.next_run import next_due
from picker.render.messages import message_of
from picker.store.ledger.advice import DayAdvice, Reach, mark_reach, save_advice
from picker.store.ledger.messages import mark_sent, save_message, save_question, save_told
from picker.store.ledger.state import load_run_state
from picker.sync.context import Sync
from picker.sync.update import update

# Returns whether the player can have seen the message, or None if it could not be sent.
type Send = Callable[[Message], bool | None]

MOST_MESSAGES = 4  # in one run


def step(sync: Sync, send: Send) -> tuple[DayStrategy, DayAdvice | None]:
    """Returns the day as it then stands. The sources' failures are left in `problems`."""
    context, state = sync.context, sync.context.run_state
    try:
        if slept_through_advice(DayStrategy(DayState(context)), load_run_state(context.db)):
            state.slept_on = context.today
        if update(sync):
            _advise_and_send(sync, send)  # today's advice comes before a long catch-up
            update(sync, float("inf"))
        state.changes_seen = changes(context.settings, context.db)
        strategy, advice = _advise_and_send(sync, send)
        if not state.problems:
            state.succeeded_at = context.now()
        state.next_due = next_due(strategy, advice)
    finally:
        context.save_state()
    return strategy, advice


def _advise_and_send(sync: Sync, send: Send) -> tuple[DayStrategy, DayAdvice | None]:
    """Returns the day as it stands afterwards."""
    context = sync.context
    strategy = DayStrategy(DayState(context))
    advice = strategy.advice()
    advice = advice and save_advice(context.db, advice)
    for _ in range(MOST_MESSAGES):
        due = due_message(strategy, advice)
        if due and due.advice and rosters_changed(context, sync.league, due.advice):
            return _advise_and_send(sync, send)
        if due is None or not _send(context, due, send):
            break
        strategy = strategy.reread()
    return strategy, advice


def _send(context: Context, due: DueMessage, send: Send) -> bool:
    db, day = context.db, DayState(context, due.view.date)
    due = replace(due, advice=due.advice and save_advice(db, due.advice))
    message = message_of(due, context.settings.timezone)
    # Written first, so that a disk too full to record a message does not send it at every run.
    with db.writing():
        save_message(db, day.date, due.topics, (message.title, message.body), due.advice, day.now)
        if due.advice:
            mark_reach(db, due.advice, Reach.GIVEN, day.now)
    if (seen := send(message)) is None:
        return False
    with db.writing():
        mark_sent(db, day.date, due.topics, day.now)
        if due.advice and (seen or context.settings.assume == "always"):
            mark_reach(db, due.advice, due.reach, context.now())
        if due.kind == "question" and seen:
            save_question(db, day.date, day.now)
        if due.advice:
            picks = (*day.picks, *due.advice.picks)
            save_told(db, day.date, [day.pick_of(*pick.key) for pick in picks], day.now)
    return True
