"""The running record: what the ledger's forecasts stated, against what happened."""

import datetime
import math
from dataclasses import dataclass

import numpy as np

from picker.baseball import Table
from picker.contest.grading import Result
from picker.daily import words
from picker.daily.desk import Desk
from picker.lab import metrics
from picker.render.terminal import say, show_table
from picker.store.ledger.forecasts import SETTLED, latest_forecast_day, scored_forecasts
from picker.store.ledger.season import read_season

RECENT_DAYS = 30
TOP = 5
FEWEST_DAYS = 14  # before that, even the interval cannot be trusted
# Six figures looked at every day would cross a 95% line all the time, so drift takes 3 errors.
DRIFT_ERRORS = 3.0
SMALLEST_DRIFT = 0.01
PICKS, TOP_FIVE, SLATE = "picks", "top five", "whole slate"


@dataclass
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


@dataclass
class Calibration:
    season: int
    record: str  # "live", "replay" or "simulated"; never a backtest
    figures: list[Figures]
    correction: float
    verdict: str


def settled_groups(desk: Desk, year: int) -> dict[str, Table]:
    """A season's SETTLED rows without Passes, for the picks, the top five and everyone."""
    slate = scored_forecasts(desk.db, datetime.date(year, 1, 1), datetime.date(year, 12, 31))
    picks = [
        (day.date.toordinal(), pick.p, pick.result == Result.HIT)
        for day in read_season(desk.db, year).days
        for pick in day.picks
        if pick.p is not None and pick.result in (Result.HIT, Result.NO_HIT)
    ]
    top = slate[metrics.daily_rank(slate["p"], slate["day"]) <= TOP]
    groups = {PICKS: np.array(picks, SETTLED), TOP_FIVE: top, SLATE: slate}
    return {name: rows[~np.isnan(rows["hit"])] for name, rows in groups.items()}


def latest_season(desk: Desk) -> int:
    return (latest_forecast_day(desk.db) or desk.today).year


def calibration(desk: Desk, year: int, groups: dict[str, Table]) -> Calibration:
    last = groups[SLATE]["day"].max(initial=0)
    figures = [
        _figures(period, name, rows[rows["day"] > last - days])
        for period, days in ((f"last {RECENT_DAYS} days", RECENT_DAYS), ("season", 366))
        for name, rows in groups.items()
    ]
    figures = [each for each in figures if each.forecasts]
    record = "live" if desk.db.clock == "real" else desk.db.clock
    return Calibration(year, record, figures, desk.evidence.correction, _verdict(figures, year))


def _figures(period: str, group: str, rows: Table) -> Figures:
    p, hit = rows["p"], rows["hit"]
    forecasts, *agreement = metrics.agreement(p, hit, rows["day"])
    rmse, days = metrics.rmse(p, hit), len(np.unique(rows["day"]))
    values = (period, group, forecasts, days, *agreement, metrics.log_loss(p, hit), rmse, rmse**2)
    return Figures(*values)  # type: ignore[arg-type]


def _errors(each: Figures) -> float:
    """How many standard errors the stated chance lies above what was observed."""
    gap = each.stated - each.observed
    error = (each.high - each.observed if gap > 0 else each.observed - each.low) / metrics.Z
    return gap / error if error > 0 and abs(gap) >= SMALLEST_DRIFT else 0.0


def _verdict(figures: list[Figures], year: int) -> str:
    if not figures:
        return f"No forecast of {year} has been graded. `picker backtest` tries past seasons."
    judged = [each for each in figures if each.days >= FEWEST_DAYS]
    if not judged:
        return f"Too early to judge: that takes {FEWEST_DAYS} days of results."
    worst = max(judged, key=lambda each: abs(_errors(each)))
    if abs(_errors(worst)) < DRIFT_ERRORS:
        return "No sign of drift: every gap is within what chance alone would give."
    gap = 100 * (worst.stated - worst.observed)
    return (
        f"Drift: the {worst.group} ran {abs(gap):.1f} points too {'high' if gap > 0 else 'low'} "
        f"over the {worst.period}, more than chance explains. The correction adapts daily."
    )


def correction_text(correction: float) -> str:
    return (
        f"Correction in force at the top of the slate: {100 * correction:+.1f} points, "
        "learned from past seasons and this one. The stated chances include it."
    )


def figure_cells(each: Figures) -> tuple[str, ...]:
    span = "-" if math.isnan(each.low) else f"{100 * each.low:.0f}-{100 * each.high:.0f}%"
    rates = (words.percent(each.stated), words.percent(each.observed), span)
    scores = (f"{score:.3f}" for score in (each.log_loss, each.rmse, each.brier))
    return (each.group, f"{each.forecasts:,}", *rates, *scores)


HEADINGS = (">Count", ">Stated", ">Observed", ">95% range", ">Log loss", ">RMSE", ">Brier")


def show_calibration(view: Calibration) -> None:
    say(view.verdict, "bold")
    if not view.figures:
        return
    say(f"The {view.record} record of {view.season}: forecasts as they stood at each lock.")
    for period in dict.fromkeys(each.period for each in view.figures):
        say()
        rows = [figure_cells(each) for each in view.figures if each.period == period]
        show_table((period.capitalize(), *HEADINGS), rows)
    say()
    say(correction_text(view.correction))
