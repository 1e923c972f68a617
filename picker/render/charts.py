"""The page's charts, as inline SVG whose colours follow the page's light or dark theme."""

import io
import re
from collections.abc import Callable, Sequence
from datetime import date

import numpy as np
from matplotlib import dates, rc_context, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from picker.baseball import Table
from picker.contest.season import Season
from picker.lab import metrics
from picker.render import format as fmt
from picker.render.curve import COLOURS, draw_curves
from picker.strategy.solver import Threshold

BLUE, ORANGE = COLOURS[:2]
INK = "#010101"  # stands for the page's text colour
_THEMED = {INK: "currentColor", BLUE.lower(): "var(--hit)", ORANGE.lower(): "var(--miss)"}
_STYLE = {
    "svg.fonttype": "none",
    "font.size": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "grid.color"), INK),
    **dict.fromkeys(("xtick.color", "ytick.color"), INK),
}
_SIZE = (4.4, 3.0)  # inches: small, so that its text is legible at a phone's width
_MARGINS = (0.17, 0.17, 0.77, 0.8)
ROLLING_DAYS = 30
FORECASTS_PER_GROUP, MOST_GROUPS = 1000, 25


def _svg(name: str, draw: Callable[[Axes], None]) -> str:
    out = io.StringIO()
    with rc_context(_STYLE | {"svg.hashsalt": name}):  # type: ignore[arg-type]
        figure = Figure(figsize=_SIZE)
        axes = figure.add_axes(_MARGINS)
        axes.grid(alpha=0.15)
        draw(axes)
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(out, format="svg", transparent=True, metadata=blank)
    svg = out.getvalue()
    svg = svg[svg.index("<svg") :]
    svg = re.sub(r'<g id="\w+"', "<g", svg)  # every chart would repeat the same ids
    svg = re.sub(r"<style.*?</style>", "", svg, flags=re.DOTALL)  # it would style the whole page
    return re.sub("|".join(_THEMED), lambda colour: _THEMED[colour[0]], svg)


def _by_date(axes: Axes, days: Sequence[date]) -> None:
    axes.set_xlim(dates.date2num(days[0]) - 1, dates.date2num(days[-1]) + 1 + len(days) / 25)
    weeks = (days[-1] - days[0]).days // 7
    daily = dates.DayLocator(interval=max(1, 2 * weeks + 2))
    axes.xaxis.set_major_locator(dates.MonthLocator() if weeks > 10 else daily)
    axes.xaxis.set_major_formatter(dates.DateFormatter("%b" if weeks > 10 else "%b %d"))


def _in_percent(*axes: Axis) -> None:
    for axis in axes:
        axis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))


def streak_timeline(season: Season) -> str:
    def draw(axes: Axes) -> None:
        days, standings = list(season.standings), list(season.standings.values())
        x, streak = dates.date2num(days), [after.streak for _, after in standings]
        axes.fill_between(x, streak, step="post", color=BLUE, alpha=0.25, linewidth=0)
        axes.step(x, streak, where="post", color=BLUE, linewidth=1.2)
        for at, (before, after) in zip(x, standings, strict=True):
            if before.saver and not after.saver:
                axes.plot(at, after.streak, "D", color=ORANGE)
        axes.set(ylabel="Streak", ylim=(0, max(5, *streak) * 1.2))
        axes.yaxis.set_major_locator(ticker.MaxNLocator(5, integer=True))
        _by_date(axes, days)

    return _svg("streak", draw)


def calibration_curve(slate: Table) -> str:
    groups = min(max(len(slate) // FORECASTS_PER_GROUP, 3), MOST_GROUPS)
    curve = metrics.curve(slate["p"], slate["hit"], slate["day"], groups)

    def draw(axes: Axes) -> None:
        draw_curves(axes, {"equal groups, with 95% band": curve})
        axes.legend().remove()  # the caption says it, and covers no data
        _in_percent(axes.xaxis, axes.yaxis)

    return _svg("curve", draw)


def calibration_over_time(top: Table) -> str:
    days = np.unique(top["day"]).tolist()
    windows = [top[(top["day"] <= day) & (top["day"] > day - ROLLING_DAYS)] for day in days]
    rolling = np.array([metrics.agreement(w["p"], w["hit"], w["day"]) for w in windows])
    _, stated, observed, low, high = rolling.T

    def draw(axes: Axes) -> None:
        when = list(map(date.fromordinal, days))
        x = dates.date2num(when)
        axes.fill_between(x, low, high, color=BLUE, alpha=0.18, linewidth=0)
        axes.plot(x, observed, color=BLUE)
        axes.plot(x, stated, "--", color=ORANGE)
        axes.set(ylabel="Hit rate", ylim=(min(0.5, observed.min() - 0.05), 1))
        _in_percent(axes.yaxis)
        _by_date(axes, when)

    return _svg("rolling", draw)


def win_chance(days: Sequence[date], chances: Sequence[float]) -> str:
    def label(chance: float, _position: int | None) -> str:
        power = round(-np.log10(chance))
        if power <= 2:
            return fmt.percent(chance, 0)
        return f"1 in {10 ** (power % 3)}{['', 'k', 'M', 'B', 'T'][min(power // 3, 4)]}"

    def draw(axes: Axes) -> None:
        shown = np.array(chances)
        axes.set_position((0.21, _MARGINS[1], 0.73, _MARGINS[3]))
        axes.semilogy(
            dates.date2num(days), np.where(shown > 0, shown, np.nan), ".-", color=BLUE, ms=2
        )
        low, high = np.floor(np.log10(shown[shown > 0].min())), np.ceil(np.log10(shown.max()))
        axes.set_ylim(10 ** max(min(low, high - 1), -12), 10**high)
        axes.yaxis.set_major_formatter(ticker.FuncFormatter(label))
        axes.yaxis.set_minor_locator(ticker.NullLocator())
        _by_date(axes, days)

    return _svg("chance", draw)


def thresholds(least: Sequence[Threshold], streak: int) -> str:
    def draw(axes: Axes) -> None:
        streaks, single, double = np.nan_to_num(np.array(least, float), nan=2).T
        axes.plot(streaks, single, color=BLUE, label="single")
        axes.plot(streaks, double, "--", color=ORANGE, label="double, each")
        axes.axvline(streak, color=INK, linewidth=1, linestyle=":", label="you")
        axes.set(xlabel="Streak", ylabel="Least chance worth playing", ylim=(0.5, 1))
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
        axes.legend(loc="lower right")
        _in_percent(axes.yaxis)

    return _svg("thresholds", draw)
