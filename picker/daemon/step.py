"""The one idempotent step: bring the store up to date, advise, and send what is due."""

from collections.abc import Callable

from picker.app.advise import DayStrategy
from picker.app.day import DayState
from picker.app.messages import DueMessage, due_message
from picker.app.today import reach_when_seen
from picker.chat.message import Message
from picker.context import Context
from picker.daemon.due import changes
from picker.daemon.next_run import next_due
from picker.render.messages import message_text
from picker.store.ledger.advice import DayAdvice, Reach, mark_reach, save_advice
from picker.store.ledger.messages import mark_sent, save_message, save_told
from picker.sync.context import Sync
from picker.sync.update import update

# Returns whether the player can have seen the message, or None if it could not be sent.
type Send = Callable[[Message], bool | None]


def step(sync: Sync, send: Send) -> None:
    """The sources' failures are left in the run state's `problems`."""
    context, state = sync.context, sync.context.run_state
    try:
        if update(sync):
            _advise_and_send(context, send)  # today's advice comes before a long catch-up
            update(sync, float("inf"))
        state.changes_seen = changes(context.settings, context.db)
        advice = _advise_and_send(context, send)
        if not state.problems:
            state.succeeded_at = context.now()
        state.next_due = next_due(DayState(context), advice)
    finally:
        context.save_state()


def _advise_and_send(context: Context, send: Send) -> DayAdvice | None:
    strategy = DayStrategy(DayState(context))
    advice = strategy.advice()
    advice = advice and save_advice(context.db, advice)
    if due := due_message(strategy, advice):
        _send(strategy.day, due, send)
    return advice


def _send(day: DayState, due: DueMessage, send: Send) -> None:
    context, db = day.context, day.db
    message = Message(*message_text(due, context.settings.timezone))
    # Written first, so that a disk too full to record a message does not send it at every run.
    with db.writing():
        save_message(db, due.date, due.topics, (message.title, message.body), due.advice, day.now)
        if due.advice:
            mark_reach(db, due.advice, Reach.GIVEN, day.now)
    if (seen := send(message)) is None:
        return
    with db.writing():
        mark_sent(db, due.date, due.topics, day.now)
        if due.advice and (seen or context.settings.assume == "always"):
            mark_reach(db, due.advice, reach_when_seen(context), context.now())
        picks = (*day.picks, *(due.advice.picks if due.advice else ()))
        save_told(db, day.date, [day.pick_of(*pick.key) for pick in picks], day.now)
