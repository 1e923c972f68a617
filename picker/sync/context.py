"""What bringing the store up to date works with: an open state folder, and a league to ask."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

from picker.context import Context
from picker.forecast.forecaster import WARM_UP_SEASONS, Forecaster
from picker.progress import Progress, silent
from picker.sources.league import League, SourceError
from picker.store.cache.history import History
from picker.store.ledger.projections import DAYS_AHEAD

log = logging.getLogger("picker")


@dataclass
class Sync:
    context: Context
    league: League
    progress: Progress = silent
    past_seasons: int = WARM_UP_SEASONS  # how many to download
    days_ahead: int = DAYS_AHEAD  # how many to project
    # The forecaster last used, and its checkpoint, so that a long-lived process need not reload it.
    learned: tuple[tuple[date, str], Forecaster] | None = None

    @property
    def history(self) -> History:
        return History(self.context.settings.cache)

    @contextmanager
    def tolerating_failure(self) -> Iterator[None]:
        """Note a source's failure and go on, since the rest of the run may not need it."""
        try:
            yield
        except SourceError as error:
            if str(error) not in (problems := self.context.run_state.problems):
                problems.append(str(error))
