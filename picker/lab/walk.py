"""Walking forward: forecast a day, learn it, go on. The daily step makes the same two calls."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from picker.baseball import PITCHER, Day, Table
from picker.contest.grading import score_day
from picker.errors import PickerError
from picker.forecast.classic.trips import full_length
from picker.forecast.forecaster import RECORD_BATTERS, Calibrated, Forecaster
from picker.lab.metrics import daily_rank
from picker.lab.models import ValidatedModel
from picker.strategy.past_forecasts import RECORD

# A RECORD row for every batter on a slate, with the chance predicted for him that day.
FORECAST = np.dtype([*RECORD.descr, ("raw_p", "f8"), ("scored", "?")])


def is_scored(day: Day, batters: Table, hit: Table) -> Table:
    """Leaves out void picks, pitchers, short games, and suspended ones, where nobody can miss."""
    scored: Table = ~np.isnan(hit) & (batters["position"] != PITCHER) & full_length(day, batters)
    return scored


def walk_forward[T](
    days: Iterable[Day], forecast: Callable[[Day], T], learn: Callable[[Day], None]
) -> Iterator[T]:
    """Each day's forecast, made before that day is learned."""
    for day in days:
        yield forecast(day)
        learn(day)


def _rows(day: Day, forecast: Calibrated) -> Table:
    batters = forecast.slate.batters
    rows = np.zeros(len(batters), FORECAST)
    for name in ("day", "game", "team", "batter", "start"):
        rows[name] = batters[name]
    rows["p"] = rows["morning_p"] = forecast.p
    rows["pass_chance"] = rows["morning_pass_chance"] = forecast.pass_chance
    rows["raw_p"], rows["games"], rows["started"] = forecast.raw_p, len(day.games), True
    rows["hit"] = score_day(day, None if forecast.slate is day.slate else batters)
    rows["scored"] = is_scored(day, batters, rows["hit"])
    return rows


class WalkForward:
    """Walks one calibrated model through the seasons, and keeps the scored ones' forecasts."""

    def __init__(
        self,
        model: ValidatedModel,
        walked: Sequence[int],
        scored: Sequence[int],
        *,
        calibrate: bool = True,
        morning: bool = False,
    ) -> None:
        self.model, self._scored, self._morning = model, scored, morning
        self._forecaster = Forecaster(model, calibrate=calibrate)
        self._forecasts: dict[int, Table] = {}
        self._records: dict[int, Table] = {}  # as each scored season began
        # A slow model forecasts only the last few warm-up seasons, for its calibrator to learn.
        rehearsal = getattr(model.unchecked, "REHEARSAL_SEASONS", len(walked))
        if not isinstance(rehearsal, int) or rehearsal < 0:
            raise PickerError(f"{model.label}'s REHEARSAL_SEASONS must be a whole number.")
        self._rehearsed = {
            year
            for place, year in enumerate(walked)
            if set(walked[place : place + rehearsal + 1]) & set(scored)
        }

    def season(self, year: int, days: Sequence[Day], after_day: Callable[[], None]) -> None:
        forecaster, rows = self._forecaster, [np.empty(0, FORECAST)]
        learner = forecaster if year in self._rehearsed else self.model
        if year in self._scored:
            self._records[year] = forecaster.record()

        def forecast(day: Day) -> Table:
            if year not in self._scored:
                return rows[0]
            slate = forecaster.morning_slate(day) if self._morning else day.slate
            return _rows(day, forecaster.forecast(slate))

        for made in walk_forward(days, forecast, learner.learn):
            rows.append(made)
            after_day()
        self._forecasts[year] = np.concatenate(rows)

    def forecasts(self) -> Table:
        return np.concatenate(list(self._forecasts.values()))

    def record(self, year: int) -> Table:
        """A RECORD through a scored year, each row with the one chance that a player would act on.

        The forecaster's own record of that year is recalibrated with hindsight, so the year's
        rows come from the forecasts as they were made.
        """
        past, rows = self._records[year].copy(), self._forecasts[year]
        if self._morning:
            past = past[~np.isnan(past["morning_p"])]
            past["p"], past["pass_chance"] = past["morning_p"], past["morning_pass_chance"]
            past["started"] = True
        rows = rows[daily_rank(rows["p"], rows["day"]) <= RECORD_BATTERS]
        return np.concatenate([past, rows[list(RECORD.names or ())].astype(RECORD)])
