"""`picker run`: the step against the real league, with its messages delivered."""

import logging

from picker.chat.message import Message
from picker.context import Context, open_context
from picker.daemon.send import Sender, Show
from picker.errors import PickerError
from picker.progress import Progress
from picker.settings import Settings
from picker.store.cache.state import load_cache_state, save_cache_state
from picker.store.ledger.db import LedgerError
from picker.sync.live import first_problem, live_sync, logging_to_file, only_run
lazy from picker.app.report import get_report, is_page_current, save_page
lazy from picker.daemon.step import step
lazy from picker.render.page import render_page

log = logging.getLogger("picker")


def run(settings: Settings, show: Show, progress: Progress, scheduled: bool = False) -> None:
    """Do whatever is due."""
    with only_run(settings) as alone:
        if not alone:
            if not scheduled:
                log.info("Another run is still at work, and will do whatever is due.")
            return
        try:
            with logging_to_file(settings), open_context(settings) as context:
                context.run_state.scheduled, context.cache_state.alarm_sent = scheduled, ""
                send = Sender(settings, show, scheduled)
                with live_sync(context, progress) as sync:
                    step(sync, send)
                if scheduled:
                    _refresh_page(context)
                if problem := first_problem(context):
                    raise PickerError(problem)
                if send.failed:
                    raise PickerError("A message could not be delivered. Test with `picker init`.")
        except LedgerError as error:
            if scheduled:
                raise_alarm(settings, error)
            raise


def _refresh_page(context: Context) -> None:
    if not is_page_current(context):
        save_page(context, render_page(get_report(context)))


def raise_alarm(settings: Settings, error: PickerError) -> None:
    """Nobody reads a scheduled run's errors, so one that needs a person is sent, once."""
    state = load_cache_state(settings.cache)
    if state.alarm_sent == str(error):
        return
    state.alarm_sent = str(error)
    save_cache_state(settings.cache, state)  # first, so that a full disk cannot repeat the alarm
    with logging_to_file(settings):
        if (
            Sender(settings, lambda _text: None, True)(Message("picker has stopped", str(error)))
            is None
        ):
            state.alarm_sent = ""
            save_cache_state(settings.cache, state)
