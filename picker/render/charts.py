"""The page's charts, as shapes and ticks for the template to write as SVG.

Positions are percentages of the plot, so that a chart takes any width while its text keeps its
size. matplotlib would double the time that the page takes.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import numpy as np

from picker.baseball import Table
from picker.contest.season import Season
from picker.lab import metrics
from picker.render import format as fmt
from picker.strategy.solver import Threshold

type Points = Iterable[tuple[float, float]]

MOST_TICKS = 6
ROLLING_DAYS = 30
FORECASTS_PER_GROUP, MOST_GROUPS = 1000, 25
LEAST_POWER = -12  # of ten, on the chart of the chance of the target
_THOUSANDS = ("", "k", "M", "B", "T")


class Axis(NamedTuple):
    low: float
    high: float
    ticks: dict[float, str]

    def place(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)


@dataclass
class Chart:
    x: Axis
    y: Axis
    x_title: str = ""
    shapes: list[tuple[str, str]] = field(default_factory=list)  # a CSS class and an SVG path
    legend: dict[str, str] = field(default_factory=dict)  # by CSS class

    def _at(self, points: Points) -> list[str]:
        return [f"{self.x.place(x):g},{100 - self.y.place(y):g}" for x, y in points]

    def _add(self, style: str, path: str, label: str) -> None:
        if path:
            self.shapes.append((style, path))
            self.legend |= {style: label} if label else {}

    def line(self, style: str, points: Points, label: str = "") -> None:
        at = self._at(points)
        self._add(style, f"M{' '.join(at)}" if at else "", label)

    def dots(self, style: str, points: Points, label: str = "") -> None:
        self._add(style, "".join(f"M{at}h.01" for at in self._at(points)), label)

    def band(self, x: Iterable[float], low: Table, high: Table) -> None:
        lower, upper = (list(zip(x, edge, strict=True)) for edge in (low, high))
        self.line("band", lower + upper[::-1], "range that luck allows (95%)")


def _numbers(low: float, high: float, unit: str = "") -> Axis:
    """Widened to round whole numbers."""
    steps = (size * 10**power for power in range(3) for size in (1, 2, 5))
    step = next(s for s in steps if math.ceil(high / s) - math.floor(low / s) <= MOST_TICKS)
    first = math.floor(low / step) * step
    last = max(math.ceil(high / step) * step, first + step)
    return Axis(first, last, {n: f"{n}{unit}" for n in range(first, last + 1, step)})


def _dates(ordinals: Sequence[int]) -> Axis:
    days = [date.fromordinal(day) for day in range(ordinals[0], ordinals[-1] + 1)]
    if len(days) > 75:
        ticks = {day: f"{day:%b}" for day in days if day.day == 1}
    else:
        ticks = {day: f"{day:%b} {day.day}" for day in days[:: math.ceil(len(days) / 4)]}
    return Axis(ordinals[0], ordinals[-1] + 1, {d.toordinal(): text for d, text in ticks.items()})


def streak_timeline(season: Season) -> Chart:
    standings = {day.toordinal(): each for day, each in season.standings.items()}
    days, streaks = list(standings), [after.streak for _, after in standings.values()]
    chart = Chart(_dates(days), _numbers(0, max(5, *streaks)))
    spans = zip(days, [*days[1:], days[-1] + 1], streaks, strict=True)
    steps = [(day, streak) for first, last, streak in spans for day in (first, last)]
    chart.line("band", [(days[0], 0), *steps, (days[-1] + 1, 0)])
    chart.line("solid", steps)
    saved = [(day, new.streak) for day, (old, new) in standings.items() if old.saver > new.saver]
    chart.dots("mark", saved, "Streak Saver used")
    return chart


def _power_of_ten(power: int) -> str:
    if power >= -2:
        return fmt.percent(10**power, 0)
    return f"1 in {10 ** (-power % 3)}{_THOUSANDS[-power // 3]}"


def win_chance(chances: dict[date, float]) -> Chart:
    """On a scale of powers of ten. At least one chance must be above zero."""
    powers = {d.toordinal(): max(math.log10(p), LEAST_POWER) for d, p in chances.items() if p > 0}
    high = max(math.ceil(max(powers.values())), LEAST_POWER + 1)
    low = min(math.floor(min(powers.values())), high - 1)
    ticks = range(high, low - 1, -math.ceil((high - low) / MOST_TICKS))
    y = Axis(low, high, {power: _power_of_ten(power) for power in ticks})
    chart = Chart(_dates([day.toordinal() for day in chances]), y)
    chart.line("solid", powers.items())
    chart.dots("dots", [max(powers.items())])
    return chart


def calibration_curve(slate: Table) -> Chart:
    groups = min(max(len(slate) // FORECASTS_PER_GROUP, 3), MOST_GROUPS)
    curve = metrics.curve(slate["p"], slate["hit"], slate["day"], groups)
    _, predicted, observed, low, high = 100 * np.array(curve).T
    axis = _numbers(min(predicted.min(), low.min()), max(predicted.max(), high.max()), "%")
    chart = Chart(axis, axis, "Chance that picker gave")
    chart.band(predicted, low, high)
    chart.line("dashed", [(axis.low, axis.low), (axis.high, axis.high)], "perfect forecasts")
    chart.dots("dots", zip(predicted, observed, strict=True), "share who got a hit")
    return chart


def calibration_over_time(top: Table) -> Chart:
    days = sorted(set(top["day"].tolist()))
    days = days[min(len(days) // 3, 7) :]  # the first few alone would swing wildly
    windows = [top[(top["day"] <= day) & (top["day"] > day - ROLLING_DAYS)] for day in days]
    rolling = [metrics.agreement(w["p"], w["hit"], w["day"]) for w in windows]
    _, predicted, observed, low, high = 100 * np.array(rolling).T
    chart = Chart(_dates(days), _numbers(min(50, observed.min(), predicted.min()), 100, "%"))
    chart.band(days, np.maximum(low, chart.y.low), high)
    chart.line("solid", zip(days, observed, strict=True), "share who got a hit")
    chart.line("dashed", zip(days, predicted, strict=True), "chance that picker gave")
    return chart


def thresholds(least: Sequence[Threshold], streak: int) -> Chart:
    single = [(each.streak, 100 * each.single) for each in least if each.single is not None]
    double = [(each.streak, 100 * each.double) for each in least if each.double is not None]
    chart = Chart(_numbers(0, len(least) - 1), _numbers(0, 100, "%"), "Streak")
    chart.line("solid", single, "pick one")
    chart.line("dashed", double, "pick two")
    chart.dots("mark", [point for point in single + double if point[0] == streak], "you")
    return chart
