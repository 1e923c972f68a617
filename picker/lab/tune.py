"""Tuning a model's constants on some seasons, and judging the result on later ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import minimize

from picker.baseball import Day, Floats
from picker.contest.grading import score_day
from picker.errors import PickerError
from picker.forecast.catalog import default_constants, model_class
from picker.lab.metrics import Estimate, log_loss
from picker.lab.models import ModelSpec
from picker.lab.scorecard import constant_forecast, gain
from picker.lab.seasons import name_seasons, seasons_to_walk
from picker.lab.walk import is_scored, walk_forward
from picker.progress import Progress, silent
from picker.store.cache.history import History

Constants = dict[str, float]

FIRST_STEP, LAST_STEP = 0.15, 0.005  # as shares of each range
DIGITS = 3  # so that what is tried is exactly what is printed
TRIALS_PER_CONSTANT = 10
FINAL_WALKS = 4  # before and after, on the seasons tuned on and on the later ones


@dataclass(frozen=True)
class Comparison:
    """Log losses on some seasons, and the thousandths that tuning saved there."""

    seasons: list[int]
    constant: float
    before: float
    after: float
    gain: Estimate


@dataclass(frozen=True)
class Tuning:
    model: str  # with the constants found, as `--model` takes it
    ranges: dict[str, tuple[float, float]]
    before: Constants
    after: Constants
    tuned_on: Comparison
    later: Comparison


class _Fold:
    """Some seasons and their warm-up, held in memory to be walked again and again."""

    def __init__(self, days: Sequence[Day], seasons: Sequence[int]) -> None:
        self._seasons = list(seasons)
        self._days = [day for day in days if day.date.year <= seasons[-1]]
        hits = {day: score_day(day) for day in days if day.date.year in seasons}
        kept = {day: is_scored(day, day.slate.batters, hit) for day, hit in hits.items()}
        self._kept = {day: rows for day, rows in kept.items() if rows.any()}
        if not self._kept:
            raise PickerError(f"{name_seasons(seasons)} has no finished nine-inning game to score.")
        self.hit = np.concatenate([hits[day][rows] for day, rows in self._kept.items()])
        self._day = np.concatenate([day.lineups["day"][rows] for day, rows in self._kept.items()])

    def walk(self, spec: ModelSpec) -> Floats:
        """The model's own chances. A calibrator would hide some of what a constant does."""
        model = spec.build()

        def forecast(day: Day) -> Floats:
            return (
                model.forecast(day.slate).p[self._kept[day]] if day in self._kept else np.empty(0)
            )

        return np.concatenate(list(walk_forward(self._days, forecast, model.learn)))

    def compare(self, before: Floats, after: Floats) -> Comparison:
        forecasts = (constant_forecast(self.hit, self._day), before, after)
        constant, old, new = (log_loss(p, self.hit) for p in forecasts)
        return Comparison(
            self._seasons, constant, old, new, gain(after, before, self.hit, self._day)
        )


def tune(
    history: History,
    seasons: Sequence[int],
    spec: ModelSpec,
    later: Sequence[int] = (),
    only: Sequence[str] = (),
    trials: int | None = None,
    warm_up: int | None = None,
    progress: Progress = silent,
) -> Tuning:
    """`later` defaults to every later stored season, and `only` to all the tunable constants."""
    spec.build()  # so that a wrong constant is refused before any season is read
    ranges = _ranges(spec.name, only)
    seasons_to_walk(history, seasons, warm_up)  # a missing season is the first thing to report
    later = _later_seasons(history, seasons, later)
    walked = seasons_to_walk(history, [*seasons, *later], warm_up)
    days = [day for year in walked for day in history.season(year).days()]
    training, test = _Fold(days, seasons), _Fold(days, later)
    usual = default_constants(spec.name) | dict(spec.constants)
    before = {name: usual[name] for name in ranges}
    trials = trials or TRIALS_PER_CONSTANT * len(ranges)
    with progress("Searching", trials + FINAL_WALKS) as advance:

        def walk(fold: _Fold, tried: ModelSpec) -> Floats:
            chances = fold.walk(tried)
            advance()
            return chances

        def loss(constants: Constants) -> float:
            return log_loss(walk(training, spec.with_constants(constants)), training.hit)

        after = search(loss, ranges, before, trials)
        tuned, untuned = spec.with_constants(after), walk(training, spec)
        tuned_on = training.compare(untuned, walk(training, tuned))
        if tuned_on.after > tuned_on.before:  # the search may begin beside the usual constants
            tuned, after, tuned_on = spec, before, training.compare(untuned, untuned)
        judged = test.compare(walk(test, spec), walk(test, tuned))
    return Tuning(str(tuned), ranges, before, after, tuned_on, judged)


def search(
    loss: Callable[[Constants], float],
    ranges: Mapping[str, tuple[float, float]],
    start: Mapping[str, float],
    trials: int,
) -> Constants:
    """The best of at most `trials` tries. A constant not in `start` starts mid-range."""
    low, high = np.array(list(ranges.values()), float).T
    by_ratio = low > 0  # a range such as 10 to 1000 has its middle at 100

    def scaled(values: Floats) -> Floats:
        return np.where(by_ratio, np.log(np.where(by_ratio, values, 1)), values)

    origin, width = scaled(low), scaled(high) - scaled(low)
    tried: dict[tuple[float, ...], float] = {}

    def loss_at(shares: Floats) -> float:
        values = origin + shares * width
        values[by_ratio] = np.exp(values[by_ratio])
        point = tuple(float(f"{value:.{DIGITS}g}") for value in values)
        if point not in tried:
            tried[point] = loss(dict(zip(ranges, point, strict=True)))
        return tried[point]

    given = np.clip([start.get(name, np.nan) for name in ranges], low, high)
    shares = np.nan_to_num((scaled(given) - origin) / width, nan=0.5)
    # Each try is a whole walk. COBYQA needs no derivatives and few tries.
    minimize(
        loss_at,
        shares,
        method="COBYQA",
        bounds=[(0, 1)] * len(shares),
        options={"maxfev": trials, "initial_tr_radius": FIRST_STEP, "final_tr_radius": LAST_STEP},
    )
    return dict(zip(ranges, min(tried, key=tried.__getitem__), strict=True))


def _ranges(name: str, only: Sequence[str]) -> dict[str, tuple[float, float]]:
    ranges = getattr(model_class(name), "TUNABLE", {})
    if not ranges:
        raise PickerError(f"{name} has nothing to tune: its class lists no TUNABLE constants.")
    for constant in only:
        if constant not in ranges:
            raise PickerError(f"{name} cannot tune {constant!r}. Choose from {', '.join(ranges)}.")
    try:
        chosen = {key: (float(ranges[key][0]), float(ranges[key][1])) for key in only or ranges}
    except LookupError, TypeError, ValueError:
        chosen = {}
    if not chosen or not all(-np.inf < low < high < np.inf for low, high in chosen.values()):
        raise PickerError(
            f"{name}'s TUNABLE must give each constant a range, as (lowest, highest)."
        )
    return chosen


def _later_seasons(history: History, seasons: Sequence[int], later: Sequence[int]) -> Sequence[int]:
    later = later or [year for year in history.years() if year > seasons[-1]]
    if not later or later[0] <= seasons[-1]:
        raise PickerError(
            f"Tuning must be judged on seasons after {seasons[-1]}. "
            "Tune on earlier ones, and leave at least one stored season for --judge."
        )
    return later
