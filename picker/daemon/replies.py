"""Answering stored replies: each is applied exactly once, in order, as of when it was sent.

The daemon runs this module as a process of its own. `picker run` calls `read_replies`.
"""

import logging
import os
import re
import sqlite3
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
lazy import difflib

import msgspec

from picker.chat.channel import Channel, open_channel
from picker.chat.message import LONGEST_REPLY, MOST_REPLIES, ChatError, Delivery, Message
from picker.contest.clock import DAY, contest_day
from picker.context import Context, open_context
from picker.daemon.inbox import holding, store_replies
from picker.daemon.request import Request, parse
from picker.errors import PickerError
from picker.log import logging_to_file
from picker.render import replies as words
from picker.settings import Settings, load_settings
from picker.store.ledger import replies
from picker.store.ledger.db import Ledger
from picker.store.ledger.replies import Outcome, StoredReply
lazy from picker.app.availability import Availability
lazy from picker.app.corrections import read_due_result
lazy from picker.app.day import DayState
lazy from picker.daemon import answers
lazy from picker.progress import silent
lazy from picker.store.ledger.games import game_days
lazy from picker.sync.live import refresh

# The most answers in a period. Unknown words have their own limits, so they crowd out nothing.
# ntfy.sh takes 250 messages a day, and the advice must still get through.
MOST_ANSWERS = {timedelta(minutes=10): 30, DAY: 120}
MOST_ANSWERS_TO_UNKNOWN = {timedelta(minutes=10): 10, DAY: 20}
MOST_READS = 20  # in one run
MOST_FAILED_SENDS = 2  # in one pass; the other answers wait for the next
DOUBLE_TAP = timedelta(minutes=1)
NOTABLY_LATE = timedelta(minutes=10)
OLD_LINEUPS = timedelta(minutes=30)
WAIT_FOR_OTHER_ANSWERER_SECONDS = 30

log = logging.getLogger("picker")


class _UnsentError(Exception):
    pass


class _OvertakenError(Exception):
    def __init__(self, at: datetime) -> None:
        self.at = at


def read_replies(settings: Settings) -> None:
    """Fetch the replies that are waiting, unless a daemon is listening, and answer them.

    Call it before taking the run's lock. It never raises, so that the run still happens.
    """
    try:
        with open_context(settings) as context, _chat(settings) as channel:
            with holding(settings, channel.key) as is_only_reader:
                try:
                    for _ in range(MOST_READS * is_only_reader):
                        if store_replies(settings, channel) < MOST_REPLIES:
                            break
                except ChatError as error:
                    with logging_to_file(settings):
                        log.warning("Replies cannot be read for now: %s", error)
            Answerer(context, channel, in_a_hurry=not is_only_reader).answer_all()
    except PickerError, OSError:
        pass  # a fault of the ledger or the disk, which the run meets too and reports
    except Exception:
        with logging_to_file(settings):
            log.exception("Replies could not be answered.")


def wait_for_reply(settings: Settings, seconds: float) -> bool:
    """Whether a reply comes in that time. It is answered like any other."""
    deadline = time.monotonic() + seconds
    with open_context(settings) as context, _chat(settings) as channel:
        before = replies.count_replies(context.db)
        while replies.count_replies(context.db) == before:
            if (left := deadline - time.monotonic()) <= 0:
                return False
            with holding(settings, channel.key) as is_only_reader:  # or else the daemon reads
                if not (is_only_reader and store_replies(settings, channel, min(left, 20))):
                    time.sleep(0.5)
        Answerer(context, channel, in_a_hurry=True).answer_all()
    return True


def _chat(settings: Settings) -> closing[Channel]:
    return closing(open_channel(settings.chat or "", settings.telegram_url))


class Answerer:
    """`in_a_hurry` answers from what is stored wherever that can give the right answer."""

    def __init__(self, context: Context, channel: Channel, in_a_hurry: bool) -> None:
        self._context, self._db, self._channel = context, context.db, channel
        self._in_a_hurry, self._has_refreshed, self._failed_sends = in_a_hurry, False, 0

    def answer_all(self) -> None:
        settings = self._context.settings
        if not (replies.next_open(self._db) or replies.untold_loss(self._db, self._channel.key)):
            return
        with holding(settings, "answers", WAIT_FOR_OTHER_ANSWERER_SECONDS) as alone:
            if not alone:
                return
            last = 0
            while reply := replies.next_open(self._db, after=last):
                last = reply.reply_id
                request = parse(reply.text) if len(reply.text) <= LONGEST_REPLY else Request("")
                if reply.outcome is None and request.word in words.EXAMPLES.keys() - {"help"}:
                    self._catch_up(request)
                # If its answer is not sent, the reply stays open and the answer is tried again.
                with logging_to_file(settings), suppress(_UnsentError):
                    self._answer(reply, request)
            with logging_to_file(settings), suppress(_UnsentError):
                self._tell_of_loss(is_looking=bool(last))

    def _answer(self, reply: StoredReply, request: Request) -> None:
        is_known, now = request.word in words.EXAMPLES, self._context.now()
        outcome, message = reply.outcome, reply.answer and _decoded(reply.answer)
        if outcome is None and answers.records(request):
            outcome, message = self._apply(reply, request)
        outcome = outcome or (Outcome.SHOWN if is_known else Outcome.UNKNOWN)
        left = min(
            most - replies.count_answers(self._db, now - period, now, not is_known)
            for period, most in (MOST_ANSWERS if is_known else MOST_ANSWERS_TO_UNKNOWN).items()
        )
        try:
            if left <= 0:
                pass
            elif message:
                self._send(message, is_last=left == 1)
            elif is_known:
                self._show(request, is_last=left == 1)
            else:
                near = difflib.get_close_matches(request.word, words.EXAMPLES, 1, cutoff=0.7)
                self._send(words.unknown_answer(near))
        except _UnsentError:
            if now - reply.sent_at < DAY:
                raise
            left = 0
        replies.close_reply(self._db, reply.reply_id, outcome, left > 0, now)
        log.debug("Reply %d: %s.", reply.reply_id, outcome)  # its text could be a secret

    def _apply(self, reply: StoredReply, request: Request) -> tuple[Outcome, Message]:
        """The change and the mark that it was made are one transaction."""
        db, zone = self._db, self._context.settings.timezone
        then = replace(self._context, now=lambda: reply.sent_at, offline=True)
        try:
            with db.writing():
                outcome, message = self._change(then, reply)
                replies.mark_applied(db, reply.reply_id, outcome, _encoded(message))
            self._context.settings = then.settings  # it may have changed the target
            return outcome, message
        except _OvertakenError as later:
            outcome = Outcome.OVERTAKEN
            message = words.overtaken_answer(reply.text, reply.sent_at, later.at, zone)
        except Exception as error:  # noqa: BLE001 - one bad reply must not block those after it
            outcome, message = Outcome.REFUSED, _failure(then, request, error)
        replies.mark_applied(db, reply.reply_id, outcome, _encoded(message))
        return outcome, message

    def _change(self, then: Context, reply: StoredReply) -> tuple[Outcome, Message]:
        db = self._db
        request, first = _as_meant(db, reply), replies.last_recorded(db)
        if first and _as_meant(db, first) == request and _is_double_tap(first, reply, request):
            return Outcome.REPEAT, words.repeat_answer(_decoded(first.answer or ""))
        if request.word == "undo" and (later := replies.changed_after(db, reply.sent_at)):
            raise _OvertakenError(later)
        last_entry = replies.last_entry_id(db)
        message = answers.record(then, request)
        if later := replies.overridden_at(db, last_entry):
            raise _OvertakenError(later)
        if self._context.now() - reply.sent_at > NOTABLY_LATE:
            message = words.sent_earlier(message, reply.sent_at, then.settings.timezone)
        return Outcome.RECORDED, message

    def _show(self, request: Request, is_last: bool) -> None:
        """What he asks to see is shown as it is now, however long ago he asked."""
        if self._failed_sends >= MOST_FAILED_SENDS:
            raise _UnsentError
        context = replace(self._context, offline=True)
        try:
            with answers.showing(context, request) as message:
                self._send(message, is_last)
        except _UnsentError:
            raise
        except Exception as error:  # noqa: BLE001 - as in `_apply`
            self._send(_failure(context, request, error), is_last)

    def _send(self, message: Message, is_last: bool = False) -> None:
        message = words.for_phone(words.last_before_silence(message) if is_last else message)
        if (
            self._failed_sends >= MOST_FAILED_SENDS
            or self._channel.send(message) == Delivery.FAILED
        ):
            self._failed_sends += 1
            raise _UnsentError

    def _catch_up(self, request: Request) -> None:
        """Ask MLB first, outside any transaction, if there is time or the answer needs it."""
        context = self._context
        context.reload_state()
        corrects_streak = request.word in ("streak", "saver") and answers.records(request)
        if corrects_streak and "date" not in request.options:
            read_due_result(context)  # or the hit that his number includes would be added again
        elif not self._has_refreshed and (not self._in_a_hurry or _needs_lineups(context, request)):
            with holding(context.settings, "run") as no_run_at_work:
                self._has_refreshed = no_run_at_work
            if no_run_at_work:
                with suppress(PickerError):  # the answer says what is missing
                    refresh(context, silent)

    def _tell_of_loss(self, is_looking: bool) -> None:
        """Within his hours, and only if there were games to reply about."""
        context, key = self._context, self._channel.key
        if not (loss := replies.untold_loss(self._db, key)):
            return
        if game_days(self._db, contest_day(loss[0]) - DAY, contest_day(loss[1]) + DAY):
            if not (is_looking or Availability(context).can_be_told(context.now())):
                return
            self._send(words.loss_notice(*loss, context.settings.timezone))
        replies.forget_loss(self._db, key)


def _needs_lineups(context: Context, request: Request) -> bool:
    """Whether the stored ones are too old to advise from. If MLB is failing, they have to do."""
    day, state = DayState(context), context.run_state
    is_old = not state.slate_read_at or day.now - state.slate_read_at > OLD_LINEUPS
    return request.word in ("today", "why") and is_old and day.can_be_played and not state.problems


def _as_meant(db: Ledger, reply: StoredReply) -> Request:
    """`pick` alone means the advice that he had seen when he sent it."""
    request, sent_at = parse(reply.text), reply.sent_at
    if request == Request("pick") and (
        seen := replies.advice_seen_by(db, contest_day(sent_at), sent_at)
    ):
        return Request("pick", options={"advice": str(seen)})
    return request


def _is_double_tap(first: StoredReply, again: StoredReply, request: Request) -> bool:
    """A button spells out its day, so it means the same whenever it is tapped again."""
    is_button = re.fullmatch(r"\d{4}-\d\d-\d\d", request.options.get("date", ""))
    is_quick = again.sent_at - first.sent_at <= DOUBLE_TAP
    return request.word != "undo" and bool(is_button or is_quick)


def _failure(context: Context, request: Request, error: Exception) -> Message:
    """A fault of the disk or the ledger is raised again, so that the reply waits for its repair."""
    if isinstance(error, sqlite3.DatabaseError) and not isinstance(error, sqlite3.IntegrityError):
        raise error
    if isinstance(error, PickerError | answers.UsageError):
        return answers.refusal(context, request, error)
    log.error("A reply failed.", exc_info=error)
    return words.failure_answer()


def _encoded(message: Message) -> str:
    return msgspec.json.encode(message).decode()


def _decoded(answer: str) -> Message:
    return msgspec.json.decode(answer, type=Message)


def main(state: str) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        settings = load_settings(Path(state))
        with open_context(settings) as context, _chat(settings) as channel:
            Answerer(context, channel, in_a_hurry=True).answer_all()
    except (PickerError, OSError) as error:
        sys.exit(f"Replies cannot be answered for now: {error}")


if __name__ == "__main__":
    main(sys.argv[1])
