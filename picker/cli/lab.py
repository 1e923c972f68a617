"""The lab's commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from picker.cli.options import json_option, print_json, settings
from picker.errors import PickerError
lazy from picker.app import lab
lazy from picker.process_pool import process_pool
lazy from picker.render.backtest import plot_backtest, show_backtest, show_tuning
lazy from picker.render.terminal import progress_bar

PICTURE_TYPES = (".png", ".svg", ".pdf")
MOST_TRIALS = 10_000

_FILE = click.Path(path_type=Path)
_MODEL_HELP = (
    "ratings (the default), log5, elo, power, logistic, neural or package.module:Class. "
    "Constants may follow, as in elo,k=2,margin=0."
)
_seasons_argument = click.argument("seasons", metavar="SEASON...", nargs=-1, required=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise PickerError(f"Cannot write {path} ({reason}). Choose another file.") from error


def _writable(_context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Fails now, not after a long walk."""
    if path is None:
        return None
    if option.name == "plot" and path.suffix.lower() not in PICTURE_TYPES:
        raise PickerError(f"Cannot draw {path}. End its name with {', '.join(PICTURE_TYPES)}.")
    with _writing(path):
        existed = path.exists() or path.is_symlink()
        path.open("ab").close()
        if not existed:
            path.unlink()
    return path


@click.command()
@_seasons_argument
@click.option("--model", "models", multiple=True, metavar="NAME", help=f"{_MODEL_HELP} Repeatable.")
@click.option(
    "--plot", type=_FILE, callback=_writable, metavar="FILE", help="Draw the calibration curve."
)
@click.option(
    "--forecasts",
    type=_FILE,
    callback=_writable,
    metavar="FILE",
    help="Write every forecast as CSV.",
)
@click.option("--morning", is_flag=True, help="Forecast with projected lineups and no weather.")
@click.option("--raw", is_flag=True, help="Leave the calibrator out.")
@click.option(
    "--in-sample",
    is_flag=True,
    help="Also score fitted models on their training games. Implies --raw.",
)
@click.option("--no-play", is_flag=True, help="Skip playing each season by the rules.")
@click.option(
    "--warm-up",
    type=click.IntRange(min=1),
    metavar="N",
    help="Learn from only the N seasons before, not all.",
)
@json_option
def backtest(
    seasons: tuple[str, ...],
    models: tuple[str, ...],
    plot: Path | None,
    forecasts: Path | None,
    morning: bool,
    raw: bool,
    in_sample: bool,
    no_play: bool,
    warm_up: int | None,
    as_json: bool,
) -> None:
    """Score models by walking forward through stored seasons.

    \b
    Example: picker backtest 2024 --model ratings --model elo --plot curve.png
    """
    options = lab.Options(warm_up, raw or in_sample, morning, in_sample, play=not no_play)
    chosen = settings()
    with process_pool() as pool:
        test = lab.run_backtest(chosen, seasons, models, options, progress_bar, pool)
    if forecasts:
        with _writing(forecasts):
            lab.write_forecasts(chosen, test, forecasts)
    if plot:
        with _writing(plot):
            plot_backtest(test, plot)
    if as_json:
        print_json(test)
    else:
        show_backtest(test)


@click.command()
@_seasons_argument
@click.option("--model", metavar="NAME", help=_MODEL_HELP)
@click.option(
    "--judge", multiple=True, metavar="SEASON", help="Report on these, not on every later season."
)
@click.option("--only", multiple=True, metavar="CONSTANT", help="Search only this one. Repeatable.")
@click.option(
    "--trials",
    type=click.IntRange(1, MOST_TRIALS),
    metavar="N",
    help="The most tries; by default 10 for each constant.",
)
@click.option(
    "--warm-up",
    type=click.IntRange(min=1),
    default=3,
    show_default=True,
    metavar="N",
    help="Learn from the N seasons before.",
)
@json_option
def tune(
    seasons: tuple[str, ...],
    model: str | None,
    judge: tuple[str, ...],
    only: tuple[str, ...],
    trials: int | None,
    warm_up: int,
    as_json: bool,
) -> None:
    """Search a model's constants, and judge them on later seasons.

    \b
    Example: picker tune 2015-2017 --model elo --judge 2018-2019
    """
    tuning = lab.run_tuning(settings(), seasons, model, judge, only, trials, warm_up, progress_bar)
    if as_json:
        print_json(tuning)
    else:
        show_tuning(tuning)


COMMANDS: list[click.Command] = [backtest, tune]
