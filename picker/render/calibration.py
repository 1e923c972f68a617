"""How the forecasts have come true."""

import math
from itertools import groupby
from typing import Any

from picker.app.calibration import PICKS, SLATE, TOP_FIVE, Calibration, Figures, by_month
from picker.notes import note
from picker.render import format as fmt
from picker.render.notes import sentence_of
lazy from picker.render.terminal import say, show_table

type Table = tuple[tuple[str, ...], list[tuple[str, ...]]]  # headings and rows

GROUPS = {PICKS: "your picks", TOP_FIVE: "top five", SLATE: "all batters"}
RATE_HEADINGS = (">Count", ">Forecast", ">Hit rate", ">95% range")
SCORE_HEADINGS = (">Log loss", ">RMSE", ">Brier")
COLUMNS_EXPLAINED = (
    "Forecast is the average chance that picker gave, and hit rate is the share who got a hit. "
    "A forecast inside the 95% range is as close as luck allows. The top five are each day's."
)


def _rates(each: Figures) -> tuple[str, ...]:
    span = "-" if math.isnan(each.low) else f"{100 * each.low:.0f}-{100 * each.high:.0f}%"
    return (f"{each.forecasts:,}", fmt.percent(each.stated), fmt.percent(each.observed), span)


def _scores(each: Figures) -> tuple[str, ...]:
    return tuple(f"{score:.3f}" for score in (each.log_loss, each.rmse, each.brier))


def tables(view: Calibration, rates: bool = True, scores: bool = True) -> list[Table]:
    """One for each period."""
    headings = (*RATE_HEADINGS * rates, *SCORE_HEADINGS * scores)
    return [
        (
            (period.capitalize(), *headings),
            [(GROUPS[f.group], *_rates(f) * rates, *_scores(f) * scores) for f in figures],
        )
        for period, figures in groupby(view.figures, lambda each: each.period)
    ]


def show_calibration(view: Calibration, monthly: bool = False) -> None:
    say(sentence_of(view.verdict), "bold")
    if not view.figures:
        return
    say(f"These are the {view.ledger_kind} forecasts of {view.season}, as they stood at each lock.")
    for headings, rows in tables(view):
        say()
        show_table(headings, rows)
    if monthly:
        say()
        months: list[Any] = by_month(view).to_numpy().tolist()
        show_table(
            ("Month", "", *RATE_HEADINGS[:3]),
            [
                (month.strftime("%B"), GROUPS[group], f"{n:,}", *map(fmt.percent, rates))
                for month, group, n, *rates in months
            ],
        )
    say()
    say(COLUMNS_EXPLAINED, "dim")
    if round(view.calibration_shift, 3):
        say(sentence_of(note("calibration_shift", shift=view.calibration_shift)))
