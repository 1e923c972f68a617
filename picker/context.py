"""An open state folder: its settings, its ledger and the time. Nothing here needs the network."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
lazy from tempfile import TemporaryDirectory

from picker import __version__
from picker.contest.clock import DAY, contest_day
from picker.settings import Settings
from picker.store.cache.state import CacheState, load_cache_state, save_cache_state
from picker.store.ledger.backups import Backups
from picker.store.ledger.db import Kind, Ledger, open_ledger
from picker.store.ledger.state import RunState, load_run_state, save_run_state
lazy from picker.store.cache.checkpoints import Checkpoints, ForecastSummary

log = logging.getLogger("picker")


@dataclass
class Context:
    settings: Settings
    db: Ledger
    now: Callable[[], datetime]
    run_state: RunState
    cache_state: CacheState
    offline: bool = False  # go by what is stored, and wait for neither MLB nor a run
    backup_failure: str | None = None  # set when the context closes

    @property
    def today(self) -> date:
        return contest_day(self.now())

    @cached_property
    def checkpoints(self) -> Checkpoints:
        return Checkpoints(self.settings.cache, self.settings.model)

    @property
    def forecast_summary(self) -> ForecastSummary:
        return self.checkpoints.summary(self.today - DAY)

    @property
    def model_version(self) -> str:
        return f"{self.settings.model} {__version__}"

    @property
    def is_simulated(self) -> bool:
        return self.db.kind == "simulated"

    @property
    def is_played_back(self) -> bool:
        """Whether this is the demo or a replayed season, whose clock stands still."""
        return self.is_simulated or self.run_state.replayed_season is not None

    def reload_state(self) -> None:
        """Take in what another process's run has saved."""
        self.run_state = load_run_state(self.db)
        self.cache_state = load_cache_state(self.settings.cache)

    def save_state(self) -> None:
        save_run_state(self.db, self.run_state)
        save_cache_state(self.settings.cache, self.cache_state)


@contextmanager
def open_context(
    settings: Settings,
    now: Callable[[], datetime] | None = None,
    kind: Kind | None = None,
    read_only: bool = False,
) -> Iterator[Context]:
    """With `read_only` any write fails, and an empty state folder is left empty.

    Otherwise the day's backup is brought up to date at the end.
    """
    kind = kind or ("replay" if now or settings.now else "real")
    path, backups = settings.ledger, Backups(settings.backups)
    with ExitStack() as stack:
        if read_only and not path.exists() and not backups.exist():
            path = Path(stack.enter_context(TemporaryDirectory())) / path.name
        db = stack.enter_context(open_ledger(path, backups, kind, read_only))
        states = load_run_state(db), load_cache_state(settings.cache)
        context = Context(settings, db, now or settings.clock, *states)
        if now is None and context.is_played_back:
            stopped_at = context.run_state.succeeded_at or settings.clock()
            context.now = lambda: stopped_at
        is_backed_up = not (db.is_read_only or context.is_played_back)
        if is_backed_up and not backups.has(context.today):
            db.check()  # before the day's first write
        yield context
        if is_backed_up and not context.is_played_back:  # a new replay says so only once open
            _back_up(context)


def _back_up(context: Context) -> None:
    """What the player entered is already stored, so a failure here is only a warning."""
    try:
        context.db.back_up(context.today)
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        context.backup_failure = (
            f"No backup could be made in {context.settings.backups}: {cause}. "
            "Make sure that the disk has room and that you may write there."
        )
        log.warning("%s", context.backup_failure)
