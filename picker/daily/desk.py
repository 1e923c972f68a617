"""Everything that can be known without the network: settings, the ledger and the time."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from picker import __version__
from picker.contest.clock import DAY, contest_day
from picker.settings import Settings
from picker.store.cache.checkpoints import Checkpoints, ForecastSummary
from picker.store.ledger.backups import Backups
from picker.store.ledger.db import Clock, Ledger, open_ledger
from picker.store.memo import Memo, load_memo


@dataclass
class Desk:
    settings: Settings
    db: Ledger
    clock: Callable[[], datetime]
    memo: Memo

    @property
    def today(self) -> date:
        return contest_day(self.clock())

    @property
    def checkpoints(self) -> Checkpoints:
        return Checkpoints(self.settings.cache, self.settings.model)

    @property
    def evidence(self) -> ForecastSummary:
        return self.checkpoints.summary(self.today - DAY)

    @property
    def model_version(self) -> str:
        return f"{self.settings.model} {__version__}"

    @property
    def is_simulated(self) -> bool:
        return self.db.clock == "simulated"


@contextmanager
def open_desk(
    settings: Settings,
    clock: Callable[[], datetime] | None = None,
    kind: Clock | None = None,
    only_looking: bool = False,
) -> Iterator[Desk]:
    """Only looking at an empty state folder leaves it empty."""
    kind = kind or ("replay" if clock or settings.now else "real")
    path, backups = settings.ledger, Backups(settings.backups)
    with ExitStack() as stack:
        if only_looking and not path.exists() and not backups.newest():
            path = Path(stack.enter_context(TemporaryDirectory())) / path.name
        db = stack.enter_context(open_ledger(path, backups, kind))
        memo = load_memo(settings.cache)
        if clock is None and db.clock == "simulated":
            # The demo's league stopped at its last run, and is looked at as of then.
            stopped_at = memo.succeeded_at or settings.clock()
            yield Desk(settings, db, lambda: stopped_at, memo)
        else:
            yield Desk(settings, db, clock or settings.clock, memo)
