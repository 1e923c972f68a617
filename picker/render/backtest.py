"""The lab's results, as terminal tables and as a picture."""

import math
from collections.abc import Iterator
from pathlib import Path
from textwrap import fill

lazy from matplotlib.figure import Figure

from picker.lab.backtest import Backtest, ModelResult
from picker.lab.metrics import CalibrationBin, Estimate
from picker.lab.scorecard import LEAK_RATE, Scorecard
from picker.lab.seasons import name_seasons
from picker.render.curve import draw_curves
from picker.render.terminal import say, show_table
lazy from picker.lab.tune import Tuning

BASELINE, IN_SAMPLE = "constant", " in sample"
LONGEST_NAME, TITLE_WIDTH = 22, 40  # characters
PANEL_INCHES, PANELS_ACROSS, DOTS_PER_INCH = 4.6, 3, 110


def _number(value: float, form: str) -> str:
    return "" if math.isnan(value) else format(value, form)


def _estimate(estimate: Estimate, form: str = ".2f") -> str:
    margin = _number(estimate.high - estimate.value, ".2f")
    return _number(estimate.value, form) + (f" ±{margin}" if margin else "")


def _section(title: str) -> None:
    say()
    say(title, "bold")


def _setting(test: Backtest) -> str:
    lineups = "morning forecasts" if test.options.morning else "lineups posted"
    return f"{name_seasons(test.seasons)}, {lineups}, {'raw' if test.options.raw else 'calibrated'}"


def _by_name(test: Backtest) -> dict[str, ModelResult]:
    """A long model name gives way to a numbered one, so that the tables fit 80 columns."""
    longest = LONGEST_NAME - len(IN_SAMPLE) * test.options.in_sample
    named = {}
    for number, result in enumerate(test.results, start=1):
        stem = result.model.split(",")[0].split(":")[-1][: longest - len(" #99")]
        short = f"{stem} #{number}" if test.results[1:] else stem
        named[result.model if len(result.model) <= longest else short] = result
    return named


def show_backtest(test: Backtest) -> None:
    say(_setting(test), "bold")
    batters, warm_up = test.baseline.overall.forecasts, name_seasons(test.warm_up)
    say(f"{batters:,} batter-games on {test.days:,} days; also learned from {warm_up}.")
    results, cards = _by_name(test), {BASELINE: test.baseline}
    for name, result in results.items():
        if name != result.model:
            say(f"{name} is {result.model}")
        cards[name] = result.scores
        if result.in_sample:
            cards[name + IN_SAMPLE] = result.in_sample.scores
    _show_accuracy(results, cards)
    _show_calibration(cards)
    _section("Stated against observed, for each day's top batters and for all days together")
    show_table(
        ["Model", "Batters", ">Picks", ">Stated", ">Observed", ">Interval", ">Gap"],
        [row for card in cards.items() for row in _picks(*card)],
    )
    if test.options.play:
        _show_play(results)
    say()
    say("Skill is log loss saved against the constant, in thousandths. Intervals are 95%.", "dim")
    say("A slope under 1 is overconfident. Gap is stated minus observed, in points.", "dim")
    for name, result in results.items():
        if result.scores.suggests_a_leak:
            say(f"{name}'s top pick hits above {LEAK_RATE:.0%}: suspect a leak.", "bold red")


def _show_accuracy(results: dict[str, ModelResult], cards: dict[str, Scorecard]) -> None:
    _section("Accuracy")
    others = list(results)[1:]
    rows = []
    for name, card in cards.items():
        row = [name, _number(card.log_loss, ".5f"), _number(card.rmse, ".5f")]
        if name != BASELINE:
            row.append(_estimate(card.skill))
        if name in others:
            row.append(_estimate(results[name].against_first, "+.2f"))
        rows.append(row)
    lead = [">Against first"] if others else []
    show_table(["Model", ">Log loss", ">RMSE", ">Skill", *lead], rows)


def _show_calibration(cards: dict[str, Scorecard]) -> None:
    _section("Calibration")
    show_table(
        ["Model", ">Brier", ">Reliability", ">Resolution", ">Slope"],
        [
            [name, *(_number(part, ".5f") for part in card.brier[:3]), _estimate(card.slope)]
            for name, card in cards.items()
        ],
    )


def _picks(name: str, card: Scorecard) -> Iterator[list[str]]:
    groups = {f"top {count}": group for count, group in card.top.items()}
    groups |= {"highest 1%": card.peak} if card.peak else {}
    for place, (label, group) in enumerate((groups | {"all": card.overall}).items()):
        yield ["" if place else name, label, *_agreement(group)]


def _agreement(group: CalibrationBin) -> list[str]:
    if not group.forecasts:
        return ["0"]
    return [
        f"{group.forecasts:,}",
        f"{group.stated:.1%}",
        f"{group.observed:.1%}",
        f"{100 * group.low:.1f}-{group.high:.1%}",
        f"{100 * (group.stated - group.observed):+z.1f}",
    ]


def _show_play(results: dict[str, ModelResult]) -> None:
    _section("Played by the rules")
    rows = [
        [
            "" if place else name,
            season.year,
            f"{season.hits}-{season.misses}",
            season.passes,
            " ".join(map(str, sorted(season.streaks, reverse=True)[:3])) or "0",
            f"{season.expected_best:.1f}",
        ]
        for name, result in results.items()
        for place, season in enumerate(result.played)
    ]
    headings = ["Model", "Season", ">Hit-miss", ">Days off", ">Best streaks", ">Expected best"]
    show_table(headings, rows)


def plot_backtest(test: Backtest, path: Path) -> None:
    """A panel for each curve, all to one scale."""
    panels = []
    for result in test.results:
        if result.in_sample:
            panels.append((result.model, "on its training games", result.in_sample.curve))
        panels.append((result.model, "walking forward", result.curve))
    across = min(len(panels), PANELS_ACROSS - test.options.in_sample)
    down = math.ceil(len(panels) / across)
    figure = Figure((PANEL_INCHES * across, PANEL_INCHES * down), layout="constrained")
    for place, (model, label, curve) in enumerate(panels, start=1):
        axes = figure.add_subplot(down, across, place)
        draw_curves(axes, {label: curve}, scale_to=[group for *_, each in panels for group in each])
        axes.set_title(fill(model.replace(",", ", "), TITLE_WIDTH), parse_math=False)
    figure.suptitle(_setting(test))
    figure.savefig(path, dpi=DOTS_PER_INCH)


def show_tuning(tuning: Tuning) -> None:
    show_table(
        ["Constant", ">Range", ">Before", ">After"],
        [
            [
                name,
                f"{low:g} to {high:g}",
                *(_number(c[name], "g") for c in (tuning.before, tuning.after)),
            ]
            for name, (low, high) in tuning.ranges.items()
        ],
    )
    _section("Log loss of the raw forecasts")
    show_table(
        ["Seasons", ">Constant", ">Before", ">After", ">Thousandths saved"],
        [
            [
                f"{role} {name_seasons(each.seasons)}",
                *(f"{loss:.5f}" for loss in (each.constant, each.before, each.after)),
                _estimate(each.gain, "+.2f"),
            ]
            for role, each in (("tuned on", tuning.tuned_on), ("judged on", tuning.later))
        ],
    )
    say()
    if tuning.later.gain.low > 0:
        say("The gain holds on the later seasons.")
    else:
        say("The later seasons show no clear gain, so the constants can stay as they were.")
    say(f"To try what was found: --model {tuning.model}")
