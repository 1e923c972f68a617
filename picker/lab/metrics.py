"""How good some forecasts were: plain functions of equally long arrays.

`p` is the stated chance, `hit` is 1 or 0, and `day` is any label for the date. Leave Passes out
first. With no rows, a figure is NaN. Intervals are 95% and allow for batters on one day sharing
their luck: the same weather, and often the same pitcher.
"""

import math
from typing import NamedTuple

import numpy as np

from picker.baseball import Floats, Table
from picker.forecast.model import SUREST

Z = 1.96  # standard errors either side, for 95%
CURVE_GROUPS = 100
BRIER_GROUPS = 20  # with more, the groups' own noise would swell both parts
PEAK = 0.99  # the quantile at which the highest 1% of forecasts begins
NEWTON_STEPS = 30


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class CalibrationBin(NamedTuple):
    """Stated against observed, with the interval of what was observed."""

    forecasts: int
    stated: float
    observed: float
    low: float
    high: float


class Brier(NamedTuple):
    """The score is about reliability - resolution + uncertainty."""

    score: float
    reliability: float  # how far the stated chances were from coming true; 0 is best
    resolution: float  # how well they told good days from bad; higher is better
    uncertainty: float  # the score of always stating the overall hit rate


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else math.nan


def _by_day(values: Floats, day: Table) -> Floats:
    return np.bincount(np.unique(day, return_inverse=True)[1], values).astype(float)


def _error(influence: Floats, day: Table) -> float:
    """The standard error of an estimate whose error is the sum of each row's influence."""
    daily = _by_day(influence, day)
    return math.sqrt(daily @ daily * len(daily) / (len(daily) - 1)) if len(daily) > 1 else math.nan


def mean_by_day(values: Floats, day: Table) -> Estimate:
    """The mean of all rows, with an interval that treats each day as one draw."""
    mean = _mean(values)
    margin = Z * _error((values - mean) / len(values), day)
    return Estimate(mean, mean - margin, mean + margin)


def log_losses(p: Floats, hit: Floats) -> Floats:
    losses: Floats = -np.log(np.clip(np.where(hit == 1, p, 1 - p), 1 - SUREST, SUREST))
    return losses


def log_loss(p: Floats, hit: Floats) -> float:
    return _mean(log_losses(p, hit))


def rmse(p: Floats, hit: Floats) -> float:
    return math.sqrt(_mean((p - hit) ** 2))


def _groups(p: Floats, count: int) -> Table:
    """Each row's group, lowest forecasts first. Sizes are equal, but ties stay together."""
    below = np.searchsorted(np.sort(p), p)
    return np.unique(below * count // max(len(p), 1), return_inverse=True)[1]


def brier(p: Floats, hit: Floats) -> Brier:
    """Murphy's decomposition, over groups of similar forecasts."""
    group, overall = _groups(p, BRIER_GROUPS), _mean(hit)
    stated, observed = ((np.bincount(group, x) / np.bincount(group))[group] for x in (p, hit))
    errors = (p - hit, stated - observed, observed - overall, hit - overall)
    return Brier(*(_mean(error**2) for error in errors))


def slope(p: Floats, hit: Floats, day: Table) -> Estimate:
    """The slope of the true log-odds on the stated. Below 1, the forecasts are overconfident."""
    p = np.clip(p, 1 - SUREST, SUREST)
    odds = np.log(p / (1 - p))
    hits, misses = odds[hit == 1], odds[hit == 0]
    if not (len(hits) and len(misses) and hits.min() < misses.max() and misses.min() < hits.max()):
        return UNKNOWN  # unless hits and misses overlap, no finite slope fits best
    inputs, line = np.stack([np.ones(len(p)), (odds - odds.mean()) / odds.std()]), np.zeros(2)
    for _ in range(NEWTON_STEPS):
        fitted = (1 + np.tanh(line @ inputs / 2)) / 2
        influence = np.linalg.pinv(inputs * fitted * (1 - fitted) @ inputs.T) @ inputs
        step = influence @ (hit - fitted)
        line += step
        if np.abs(step).max() < 1e-9:
            margin = Z * _error(influence[1] * (hit - fitted), day)
            return Estimate(*((line[1] + np.array([0, -margin, margin])) / odds.std()).tolist())
    return UNKNOWN


def agreement(p: Floats, hit: Floats, day: Table) -> CalibrationBin:
    """Wilson's interval, on the effective sample size once picks are clustered by day."""
    if not len(p):
        return CalibrationBin(0, math.nan, *UNKNOWN)
    rate = _mean(hit)
    variance = _error((hit - rate) / len(p), day) ** 2
    size = min(len(p), rate * (1 - rate) / variance) if variance > 0 else len(p)
    centre = (rate * size + Z**2 / 2) / (size + Z**2)
    margin = Z * math.sqrt(rate * (1 - rate) * size + Z**2 / 4) / (size + Z**2)
    return CalibrationBin(len(p), _mean(p), rate, max(centre - margin, 0), min(centre + margin, 1))


def daily_rank(p: Floats, day: Table) -> Table:
    """1 for each day's highest forecast, 2 for the next, and so on."""
    order = np.lexsort((-p, day))
    rank = np.empty(len(p), int)
    rank[order] = np.arange(len(p)) - np.searchsorted(day[order], day[order]) + 1
    return rank


def top(p: Floats, hit: Floats, day: Table, count: int) -> CalibrationBin:
    """For each day's highest `count` forecasts."""
    chosen = daily_rank(p, day) <= count
    return agreement(p[chosen], hit[chosen], day[chosen])


def peak(p: Floats, hit: Floats, day: Table) -> CalibrationBin:
    """For the highest 1% of all the forecasts."""
    chosen = p >= (np.quantile(p, PEAK) if len(p) else 0)
    return agreement(p[chosen], hit[chosen], day[chosen])


def curve(p: Floats, hit: Floats, day: Table, groups: int = CURVE_GROUPS) -> list[CalibrationBin]:
    """The forecasts, sorted and cut into equal groups."""
    group = _groups(p, groups)
    members = (np.flatnonzero(group == each) for each in np.unique(group))
    return [agreement(p[rows], hit[rows], day[rows]) for rows in members]
