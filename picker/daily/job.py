"""What one run works with: the desk, plus a league, game history and ways to speak."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date

from picker.daily.desk import Desk
from picker.forecast.forecaster import WARM_UP_SEASONS, Forecaster
from picker.progress import Progress, silent
from picker.sources.league import League, SourceError
from picker.store.cache.history import History

Send = Callable[[str, str], bool]  # a title and a body; True if it was delivered

log = logging.getLogger("picker")


@dataclass
class Job:
    desk: Desk
    league: League
    send: Send
    progress: Progress = silent
    past_seasons: int = WARM_UP_SEASONS  # how many to download
    problems: list[str] = field(default_factory=list)
    # The forecaster last used, and its checkpoint, so that a long-lived job need not reload it.
    learned: tuple[tuple[date, str], Forecaster] | None = None

    @property
    def history(self) -> History:
        return History(self.desk.settings.cache)

    @contextmanager
    def tolerating_failure(self) -> Iterator[None]:
        """Note a source's failure and go on, since the rest of the run may not need it."""
        try:
            yield
        except SourceError as error:
            if str(error) not in self.problems:
                self.problems.append(str(error))
