"""What the models that are refitted from scratch share: their memory, timetable and inputs."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from picker.baseball import PITCHER, SLATE_ROW, Day, Floats, Slate, Table, find
from picker.contest.grading import score_day
from picker.forecast.classic.trips import full_length
from picker.forecast.model import SUREST, Forecast

USUAL_CHANCE = 0.63  # of a hit in a game, for a starter of whom nothing is known
FEWEST_ROWS = 100  # below which nothing is fitted
FIELDS = (
    "batter", "pitcher", "park", "team", "opponent", "slot", "home", "night", "bats", "throws",
)  # fmt: skip

Predictor = Callable[[csr_array], Floats]


class OneHot:
    """A column for each value seen often enough in some fields. Others switch nothing on."""

    def __init__(self, rows: Table, fewest_games: float) -> None:
        self._levels = {}
        for field in FIELDS:
            values = _values(rows, field)
            _, first, games = np.unique(values, return_index=True, return_counts=True)
            # In order of appearance, so that a fit does not depend on what the ids happen to be.
            self._levels[field] = values[np.sort(first[games >= fewest_games])]

    def __call__(self, rows: Table) -> csr_array:
        width, columns = 0, []
        for field, levels in self._levels.items():
            places = find(levels, _values(rows, field))
            columns.append(np.where(places < 0, -1, places + width))
            width += len(levels)
        cells = np.stack(columns, axis=1).astype("i4")
        seen = cells >= 0
        starts = np.append(0, seen.sum(axis=1).cumsum()).astype("i4")
        return csr_array((np.ones(starts[-1]), cells[seen], starts), shape=(len(rows), width))


def _values(rows: Table, field: str) -> Table:
    if field == "batter":  # pitchers bat too seldom to be told apart
        return np.where(rows["position"] == PITCHER, 0, rows["batter"])
    return rows[field]


class Fitted(ABC):
    """Learning only files a day away. The fit is made when a forecast needs it."""

    REHEARSAL_SEASONS = 1  # the lab asks for no forecasts, and so no fits, further back

    def __init__(self, past_seasons: float, refit_days: float, fewest_games: float = 1) -> None:
        if past_seasons < 1 or refit_days < 1:
            raise ValueError("past_seasons and refit_days must be at least 1")
        self._past_seasons, self._refit_days = round(past_seasons), round(refit_days)
        self._fewest_games = fewest_games
        self._seasons: dict[int, list[tuple[int, Table, Floats]]] = {}
        self._fitted_on: list[int] = []
        self._fit: tuple[Table, Floats, OneHot, Predictor] | None = None

    @abstractmethod
    def fit(self, inputs: csr_array, hit: Floats, age: Floats) -> Predictor:
        """Fit on one-hot rows, each `age` days older than the newest."""

    def learn(self, day: Day) -> None:
        hit = score_day(day)
        kept = ~np.isnan(hit) & full_length(day, day.slate.batters)
        season = self._seasons.setdefault(day.date.year, [])
        season.append((day.date.toordinal(), day.slate.batters[kept], hit[kept]))
        for year in sorted(self._seasons)[: -self._past_seasons - 1]:
            del self._seasons[year]

    def forecast(self, slate: Slate) -> Forecast:
        self._refit_for(slate)
        return Forecast(self._chances(slate.batters))

    def in_sample(self) -> tuple[Table, Floats, Floats]:
        """The latest fit's own training rows, its chances for them and their results.

        For the lab alone: these are not forecasts, as the fit has seen every answer.
        """
        if self._fit is None:
            return np.empty(0, SLATE_ROW), np.empty(0), np.empty(0)
        rows, hit, _, _ = self._fit
        return rows, self._chances(rows), hit

    def _chances(self, rows: Table) -> Floats:
        if self._fit is None or not len(rows):
            return np.full(len(rows), USUAL_CHANCE)
        _, _, encode, predict = self._fit
        return np.clip(predict(encode(rows)), 1 - SUREST, SUREST)

    def _refit_for(self, slate: Slate) -> None:
        """Refits fall on fixed dates, so asking for a forecast changes no later one."""
        today, year = slate.date.toordinal(), slate.date.year
        years = [*[past for past in self._seasons if past < year][-self._past_seasons :], year]
        cut = today - today % self._refit_days
        days = [day for year in years for day in self._seasons.get(year, []) if day[0] < cut]
        if (dates := [day[0] for day in days]) == self._fitted_on:
            return
        self._fitted_on, self._fit = dates, None
        hit = np.concatenate([np.empty(0), *(day[2] for day in days)])
        if len(hit) >= max(FEWEST_ROWS, 2 * self._fewest_games) and hit.min() < hit.max():
            rows = np.concatenate([day[1] for day in days], dtype=SLATE_ROW)
            encode = OneHot(rows, self._fewest_games)
            age = (dates[-1] - rows["day"]).astype(float)
            self._fit = rows, hit, encode, self.fit(encode(rows), hit, age)
