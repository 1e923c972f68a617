"""The lab's figures for one set of forecasts."""

from dataclasses import dataclass
from datetime import date

lazy import pandas as pd

from picker.baseball import Floats, Table
from picker.lab import metrics
from picker.lab.metrics import Brier, CalibrationBin, Estimate

TOP_COUNTS = (1, 2, 5, 10)
# No honest forecaster is known to pick better than this over several seasons.
LEAK_RATE, LEAK_DAYS = 0.81, 500
_EPOCH = date(1970, 1, 1).toordinal()


def dates_of(day: Table) -> Table:
    return (day - _EPOCH).astype("datetime64[D]")


def constant_forecast(hit: Floats, day: Table) -> Floats:
    """The baseline: each season's overall hit rate, known only in hindsight."""
    season = pd.DatetimeIndex(dates_of(day)).year
    return pd.Series(hit).groupby(season).transform("mean").to_numpy(float)


def gain(p: Floats, rival: Floats, hit: Floats, day: Table) -> Estimate:
    """The log loss saved against a rival's forecasts, in thousandths."""
    saved = metrics.log_losses(rival, hit) - metrics.log_losses(p, hit)
    return metrics.mean_by_day(1000 * saved, day)


@dataclass(frozen=True)
class Scorecard:
    log_loss: float
    skill: Estimate  # the gain over the constant forecast
    rmse: float
    brier: Brier
    slope: Estimate
    overall: CalibrationBin
    top: dict[int, CalibrationBin]
    peak: CalibrationBin | None

    @property
    def suggests_a_leak(self) -> bool:
        best = self.top.get(1)
        if best is None:
            return False
        return (best.observed if best.forecasts >= LEAK_DAYS else best.low) > LEAK_RATE


def scorecard(p: Floats, hit: Floats, day: Table, *, ranks: bool = True) -> Scorecard:
    """`ranks` is False for the baseline, whose forecasts are all equal."""
    return Scorecard(
        log_loss=metrics.log_loss(p, hit),
        skill=gain(p, constant_forecast(hit, day), hit, day),
        rmse=metrics.rmse(p, hit),
        brier=metrics.brier(p, hit),
        slope=metrics.slope(p, hit, day) if ranks else metrics.UNKNOWN,
        overall=metrics.agreement(p, hit, day),
        top={count: metrics.top(p, hit, day, count) for count in TOP_COUNTS if ranks},
        peak=metrics.peak(p, hit, day) if ranks else None,
    )
