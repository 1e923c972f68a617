"""Telling the player, once, that a fault has stopped the advice, and when it is over.

`daemon/run.py` reports how each run ended. A run that is killed, or that crashes before it has
loaded, cannot do that. So after any run that exits with an error, unless the daemon is stopping,
it calls

    run_failed(state, exit_code, started_at)

with `time.time()` from before it started the child. That does nothing if the child has reported
for itself, and it never raises.
"""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from picker.chat.message import Message
from picker.contest.clock import DAY, EASTERN, eastern
from picker.errors import PickerError
from picker.hours import DEFAULT_HOURS, ONE_LOOK, Hours, Window
from picker.render import alarms as words
from picker.settings import Settings, parse_setting, salvaged_settings
from picker.store.alarms import (
    AlarmState,
    Contact,
    Fault,
    editing,
    read_alarm_state,
    save_alarm_state,
)
lazy from picker.chat.address import check_chat_url
lazy from picker.chat.notify import check_urls
lazy from picker.daemon.send import send_everywhere
lazy from picker.log import logging_to_file

RETRY = timedelta(minutes=5)
STEADY = timedelta(hours=6)  # how long a fault that keeps coming back must stay away
MOST_ALARMS_A_DAY = 5
MOST_UNFINISHED_RUNS = 2

log = logging.getLogger("picker")


def check_destinations(notify: Sequence[str], chat: str | None) -> None:
    """Raises PickerError for a URL that no message could be sent to."""
    if notify:
        check_urls(notify)
    if chat:
        check_chat_url(chat)


def remember(settings: Settings) -> None:
    """Keep where to reach the player. Raises PickerError if a new destination is mistyped."""
    contact, known = _contact(settings), read_alarm_state(settings)
    is_new = contact != known.contact and (contact.is_set or known.contact.is_set)
    if is_new and not _has_lost_config(settings, known):
        check_destinations(contact.notify, contact.chat)
        with editing(settings) as state:
            state.contact = contact


def run_began(settings: Settings) -> None:
    """Under cron, only the next run can notice that the last ones were killed."""
    if not _has_someone_to_tell(settings):
        return
    with editing(settings) as state:
        state.unfinished_runs += 1
    if state.unfinished_runs > MOST_UNFINISHED_RUNS:
        _report(settings, Fault("killed", words.KILLED))


def run_ended(settings: Settings, fault: Fault | None) -> None:
    """Record the fault, or that there is none, and send any news that he can read now."""
    _report(settings, fault, has_ended=True)


def run_failed(state: Path, exit_code: int, started_at: float) -> None:
    with suppress(Exception):
        settings = salvaged_settings(state)
        if read_alarm_state(settings).reported_at < started_at:
            fault = Fault("killed", words.KILLED)
            if exit_code > 0:
                fault = Fault("cannot start", words.CANNOT_START)
            with logging_to_file(settings):
                log.error("A run ended with exit code %d. %s", exit_code, fault.text)
                run_ended(settings, fault)


def has_news(settings: Settings, now: datetime) -> bool:
    """Whether a run should be made now, to tell of a fault or to see that it is over."""
    state = read_alarm_state(settings)
    if state.tried_at and abs(now - state.tried_at) < RETRY:
        return False
    is_mended = state.contact.is_set and _key(state.fault) == "settings"  # they were just read
    return is_mended or (_news(state, now) is not None and _can_look(state.contact, now))


def _has_someone_to_tell(settings: Settings) -> bool:
    return bool(settings.notify or settings.chat) or read_alarm_state(settings).contact.is_set


def _report(settings: Settings, fault: Fault | None, has_ended: bool = False) -> None:
    if not _has_someone_to_tell(settings):
        return
    now = settings.clock()
    with editing(settings) as state:
        if not fault and _has_lost_config(settings, state):
            fault = Fault("no config", words.no_config(settings.config))
        if not state.contact.is_set:  # the settings were mistyped before any run
            state.contact = _usable(_contact(settings))
        if _key(fault) != _key(state.fault) or not state.since or state.since > now:
            state.since = now
        state.fault, state.reported_at = fault, time.time()
        state.sent = [(key, at) for key, at in state.sent if abs(now - at) < DAY]
        state.unfinished_runs *= not has_ended
        message = _news(state, now)
        if not message or not _can_look(state.contact, now):
            return
        told, sent = state.told, state.sent
        state.told = [*told, fault.key] if fault else []
        state.sent = [*sent, (fault.key, now)] if fault else sent
        # Saved first. If nothing can be saved, only the clock can keep it from being repeated.
        may_send = save_alarm_state(settings, state) or _is_first_look(state.contact, now)
        if may_send and _send(settings, state, message):
            state.tried_at = None
        else:
            state.told, state.sent, state.tried_at = told, sent, now


def _key(fault: Fault | None) -> str | None:
    return fault.key if fault else None


def _news(state: AlarmState, now: datetime) -> Message | None:
    if not (state.contact.is_set and state.since):
        return None
    fault, lasted = state.fault, abs(now - state.since)
    lately = [key for key, at in state.sent if abs(now - at) < DAY]
    is_too_many = len(lately) >= MOST_ALARMS_A_DAY
    if fault:
        if fault.key in state.told or lasted < fault.patience or (state.told and is_too_many):
            return None
        title = words.STOPPED if fault.stops_advice else words.NEEDS_YOU
        return Message(title, words.alarm(fault.text, STEADY * (fault.key in lately)))
    is_flapping = is_too_many or any(lately.count(key) > 1 for key in state.told)
    if not state.told or (is_flapping and lasted < STEADY):
        return None
    return Message(*words.RECOVERY)


def _send(settings: Settings, state: AlarmState, message: Message) -> bool:
    contact = state.contact
    old = replace(settings, notify=contact.notify, chat=contact.chat)
    with suppress(PickerError):
        if send_everywhere(replace(old, telegram_url=contact.telegram_url), message):
            log.debug("Sent: %s | %s", message.title, message.body)
            return True
    return False


def _contact(settings: Settings) -> Contact:
    return Contact(
        settings.notify,
        settings.chat,
        settings.telegram_url,
        str(settings.hours or ""),
        str(settings.timezone or ""),
        settings.morning,
        _has_config(settings),
    )


def _has_config(settings: Settings) -> bool:
    with suppress(OSError):
        return settings.config.stat().st_size > 0
    return False


def _has_lost_config(settings: Settings, state: AlarmState) -> bool:
    """An unmounted disk, or a failed save that emptied the file, is no wish to stop messages."""
    was_set = state.contact.is_set and state.contact.has_config
    return was_set and not (settings.notify or settings.chat or _has_config(settings))


def _usable(contact: Contact) -> Contact:
    def is_valid(notify: Sequence[str], chat: str | None) -> bool:
        with suppress(PickerError):
            check_destinations(notify, chat)
            return True
        return False

    notify = tuple(url for url in contact.notify if is_valid([url], None))
    return replace(
        contact, notify=notify, chat=contact.chat if is_valid([], contact.chat) else None
    )


def _windows(contact: Contact, now: datetime) -> list[Window]:
    """From his usual hours alone. Those of a single day are in the ledger, which may be lost."""
    hours = Hours.parse(contact.hours) if contact.hours else DEFAULT_HOURS
    zone = parse_setting("timezone", contact.timezone, "timezone") if contact.timezone else EASTERN
    days = [now.astimezone(zone).date() + offset * DAY for offset in (-1, 0, 1)]
    mornings = [eastern(day, contact.morning) for day in days if contact.morning]
    looks = [(start, start + timedelta(minutes=ONE_LOOK)) for start in mornings]
    return looks + [window for day in days for window in hours.windows(day, zone)]


def _can_look(contact: Contact, now: datetime) -> bool:
    return any(start <= now < end for start, end in _windows(contact, now))


def _is_first_look(contact: Contact, now: datetime) -> bool:
    return any(start <= now < start + RETRY for start, _ in _windows(contact, now))
