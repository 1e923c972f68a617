"""How the forecasts have come true."""

import math
from typing import Any

from picker.app.calibration import PICKS, SLATE, TOP_FIVE, Calibration, Figures, by_month
from picker.notes import note
from picker.render import format as fmt
from picker.render.notes import sentence_of
lazy from picker.render.terminal import say, show_table

GROUPS = {PICKS: "your picks", TOP_FIVE: "top five", SLATE: "all batters"}
HEADINGS = (">Count", ">Forecast", ">Hit rate", ">95% range", ">Log loss", ">RMSE", ">Brier")


def shift_text(shift: float) -> str:
    return sentence_of(note("calibration_shift", shift=shift))


def figure_cells(each: Figures) -> tuple[str, ...]:
    span = "-" if math.isnan(each.low) else f"{100 * each.low:.0f}-{100 * each.high:.0f}%"
    rates = (fmt.percent(each.stated), fmt.percent(each.observed), span)
    scores = (f"{score:.3f}" for score in (each.log_loss, each.rmse, each.brier))
    return (GROUPS[each.group], f"{each.forecasts:,}", *rates, *scores)


def show_calibration(view: Calibration, monthly: bool = False) -> None:
    say(sentence_of(view.verdict), "bold")
    if not view.figures:
        return
    say(f"These are the {view.ledger_kind} forecasts of {view.season}, as they stood at each lock.")
    for period in dict.fromkeys(each.period for each in view.figures):
        say()
        rows = [figure_cells(each) for each in view.figures if each.period == period]
        show_table((period.capitalize(), *HEADINGS), rows)
    if monthly:
        say()
        months: list[Any] = by_month(view).to_numpy().tolist()
        show_table(
            ("Month", "", *HEADINGS[:3]),
            [
                (month.strftime("%B"), GROUPS[group], f"{n:,}", *map(fmt.percent, rates))
                for month, group, n, *rates in months
            ],
        )
    say()
    say(shift_text(view.calibration_shift))
