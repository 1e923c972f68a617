"""Whether a scheduled run has anything to do. The idle daemon asks this, so it loads little."""

from contextlib import suppress
from datetime import datetime, timedelta

from picker.daemon.alarms import has_news
from picker.settings import Settings
from picker.store.ledger.db import Ledger, peek_at_ledger
from picker.store.ledger.state import load_run_state

LONGEST_SLEEP = timedelta(days=2)  # any longer, and it is the clock that was wrong


def changes(settings: Settings, db: Ledger) -> list[int]:
    """Numbers that change whenever the player enters something or edits a setting."""
    edited = settings.config.stat().st_mtime_ns if settings.config.exists() else 0
    return [edited, *db.query("SELECT count(*), count(undone_at) FROM entries")[0]]


def is_due(settings: Settings, now: datetime) -> bool:
    """A ledger that cannot be read makes a run due, so that the run can say what is wrong."""
    with suppress(Exception), peek_at_ledger(settings.ledger) as db:
        state = load_run_state(db)
        asleep = state.next_due and now < state.next_due < now + LONGEST_SLEEP
        asleep = asleep and not (state.ran_at and now < state.ran_at)  # the clock was put back
        return not asleep or state.changes_seen != changes(settings, db) or has_news(settings, now)
    return True
