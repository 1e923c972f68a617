"""How the ledger's forecasts have come true."""

import datetime
from dataclasses import dataclass

import numpy as np
lazy import pandas as pd

from picker.baseball import Table
from picker.contest.grading import Result
from picker.context import Context
from picker.lab import metrics
from picker.notes import Note, note
from picker.store.ledger.forecasts import SCORED, latest_forecast_day, scored_forecasts
from picker.store.ledger.season import read_season

RECENT_DAYS = 30
TOP = 5
FEWEST_DAYS = 14  # before that, even the interval cannot be trusted
# Six figures looked at every day would cross a 95% line all the time, so drift takes 3 errors.
DRIFT_ERRORS = 3.0
SMALLEST_DRIFT = 0.01
PICKS, TOP_FIVE, SLATE = "picks", "top five", "whole slate"


@dataclass(frozen=True)
class Figures:
    period: str
    group: str
    forecasts: int
    days: int
    stated: float
    observed: float
    low: float
    high: float
    log_loss: float
    rmse: float
    brier: float


@dataclass(frozen=True)
class Calibration:
    season: int
    ledger_kind: str  # "live", "replay" or "simulated"; never a backtest
    figures: list[Figures]
    calibration_shift: float
    verdict: Note
    groups: dict[str, Table]  # the SCORED rows behind the figures, without Passes


def get_calibration(context: Context, year: int | None = None) -> Calibration:
    year = year or (latest_forecast_day(context.db) or context.today).year
    slate = scored_forecasts(context.db, datetime.date(year, 1, 1), datetime.date(year, 12, 31))
    picks = [
        (day.date.toordinal(), pick.p, pick.result == Result.HIT)
        for day in read_season(context.db, year).days
        for pick in day.picks
        if pick.p is not None and pick.result in (Result.HIT, Result.NO_HIT)
    ]
    top = slate[metrics.daily_rank(slate["p"], slate["day"]) <= TOP]
    groups = {PICKS: np.array(picks, SCORED), TOP_FIVE: top, SLATE: slate}
    groups = {name: rows[~np.isnan(rows["hit"])] for name, rows in groups.items()}
    figures, kind = figures_of(groups), "live" if context.db.kind == "real" else context.db.kind
    shift = context.forecast_summary.correction
    return Calibration(year, kind, figures, shift, verdict(figures, year), groups)


def by_month(calibration: Calibration) -> pd.DataFrame:
    """A row for each month and group: its `forecasts`, and the `stated` and `observed` rates."""
    frames = {name: pd.DataFrame(rows) for name, rows in calibration.groups.items()}
    rows = pd.concat(frames, names=["group"]).reset_index("group")
    days = pd.to_datetime(rows["day"] - datetime.date(1970, 1, 1).toordinal(), unit="D")
    return (
        rows.assign(month=days.dt.to_period("M"))
        .groupby(["month", "group"], as_index=False)
        .agg(forecasts=("p", "size"), stated=("p", "mean"), observed=("hit", "mean"))
    )


def figures_of(groups: dict[str, Table]) -> list[Figures]:
    last = groups[SLATE]["day"].max(initial=0)
    return [
        _figures(period, name, recent)
        for period, days in ((f"last {RECENT_DAYS} days", RECENT_DAYS), ("season", 366))
        for name, rows in groups.items()
        if len(recent := rows[rows["day"] > last - days])
    ]


def _figures(period: str, group: str, rows: Table) -> Figures:
    p, hit = rows["p"], rows["hit"]
    forecasts, stated, observed, low, high = metrics.agreement(p, hit, rows["day"])
    days, rmse = len(np.unique(rows["day"])), metrics.rmse(p, hit)
    scores = (metrics.log_loss(p, hit), rmse, rmse**2)
    return Figures(period, group, forecasts, days, stated, observed, low, high, *scores)


def _standard_errors(each: Figures) -> float:
    """How far the stated chance lies above what was observed."""
    gap = each.stated - each.observed
    error = (each.high - each.observed if gap > 0 else each.observed - each.low) / metrics.Z
    return gap / error if error > 0 and abs(gap) >= SMALLEST_DRIFT else 0.0


def verdict(figures: list[Figures], year: int) -> Note:
    if not figures:
        return note("nothing_graded", year=year)
    judged = [each for each in figures if each.days >= FEWEST_DAYS]
    if not judged:
        return note("too_early_to_judge", days=FEWEST_DAYS)
    worst = max(judged, key=lambda each: abs(_standard_errors(each)))
    if abs(_standard_errors(worst)) < DRIFT_ERRORS:
        return note("no_drift")
    return note("drift", group=worst.group, period=worst.period, gap=worst.stated - worst.observed)
