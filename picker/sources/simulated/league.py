"""The simulated league, behind the same methods as the real one."""

from collections.abc import Callable, Collection
from datetime import UTC, date, datetime
from functools import lru_cache, partial

import numpy as np

from picker.baseball import Day, Floats, GameTables, Player, Team, find_batters
from picker.contest.clock import EASTERN
from picker.errors import PickerError
from picker.sources.league import BoxScore, League, Register, Schedule, SourceError
from picker.sources.simulated.calendar import IDS_A_YEAR, opening_day
from picker.sources.simulated.names import MOST_TEAMS
from picker.sources.simulated.season import Season, play_season
from picker.sources.simulated.talents import FIRST_PLAYER, FIRST_TEAM, ROSTER, Talents
from picker.sources.simulated.truth import true_chances
from picker.sources.timeline import Timeline

_MOST_DAYS = 240  # which ends a season in November
_SEASONS_KEPT = 3


class SimulatedLeague(League):
    """The same seed gives the same games. The League methods show what is known at `clock()`."""

    def __init__(
        self,
        seed: int = 0,
        *,
        teams: int = 30,
        days: int = 183,
        clock: Callable[[], datetime] | None = None,
    ) -> None:
        if seed < 0 or not 2 <= teams <= MOST_TEAMS or not 1 <= days <= _MOST_DAYS:
            raise PickerError(
                f"A simulated league takes a seed of 0 or more, 2 to {MOST_TEAMS} teams "
                f"and 1 to {_MOST_DAYS} days."
            )
        self._seed, self._days = seed, days
        self._clock = clock or partial(datetime.now, UTC)
        self._talents = Talents(np.random.default_rng(seed), teams)
        self._season = lru_cache(_SEASONS_KEPT)(self._play_season)
        self._timeline = lru_cache(_SEASONS_KEPT)(self._list_season)

    def _play_season(self, year: int) -> Season:
        rng = np.random.default_rng([self._seed, year])
        return play_season(rng, self._talents, year, self._days)

    def _list_season(self, year: int) -> Timeline:
        season = self._season(year)
        return Timeline(
            season.play,
            self._talents.players,
            {team.id: team for team in self._talents.teams},
            resumes_on=season.calendar.resumes_on.tolist(),
            postponed=season.calendar.postponed.tolist(),
        )

    def season(self, year: int) -> GameTables:
        """The whole season, whatever the clock says."""
        return GameTables(*(table.copy() for table in self._season(year).play.tables))

    def true_chances(self, day: Day) -> Floats:
        """For each row of `day.slate`: the true chance of a hit, given no Pass."""
        season = self._season(day.date.year)
        played = GameTables(
            *(table[table["day"] == day.date.toordinal()] for table in season.play.tables)
        )
        rows = find_batters(played.lineups, day.lineups)
        if (rows < 0).any():
            raise PickerError(f"Some of those batters did not start in this league on {day.date}.")
        return true_chances(self._talents, season.calendar, played)[rows]

    def opening_day(self, year: int) -> date:
        return opening_day(year)

    def schedule(self, first: date, last: date) -> Schedule:
        return self._timeline(first.year).schedule(first, last, self._clock())

    def slate(self, day: date) -> Schedule:
        return self._timeline(day.year).slate(day, self._clock())

    def box_score(self, game: int) -> BoxScore:
        year, place = divmod(game, IDS_A_YEAR)
        if not date.min.year <= year <= date.max.year or place >= len(
            self._season(year).play.games
        ):
            raise SourceError(f"The simulated league has no game {game}.")
        return self._timeline(year).box_score(place, self._clock())

    def teams(self, year: int) -> list[Team]:
        return self._talents.teams

    def players(self, ids: Collection[int]) -> list[Player]:
        return [self._talents.players[player] for player in ids if player in self._talents.players]

    def roster(self, team: int) -> set[int]:
        first = FIRST_PLAYER + (team - FIRST_TEAM) * ROSTER
        return set(range(first, first + ROSTER)) if first in self._talents.players else set()

    def past_season(self, year: int) -> GameTables | None:
        return self.season(year) if year < self._clock().astimezone(EASTERN).year else None

    def register(self) -> Register:
        return Register({}, {})
