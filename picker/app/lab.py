"""Backtests and tuning, on the seasons stored in a state folder."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from pathlib import Path

lazy import pandas as pd

from picker.forecast.catalog import DEFAULT_MODEL
from picker.lab.backtest import Backtest, backtest
from picker.lab.backtest import Options as Options
from picker.lab.frames import forecasts_frame, scores_frame
from picker.lab.models import ModelSpec
from picker.lab.seasons import parse_seasons
from picker.lab.tune import Tuning, tune
from picker.progress import Progress, silent
from picker.settings import Settings
from picker.store.cache.history import History

Seasons = int | str | Iterable[int | str]  # such as 2024, "2015-2019" or [2019, 2021]


def run_backtest(
    settings: Settings,
    seasons: Seasons,
    models: Sequence[str],
    options: Options,
    progress: Progress = silent,
    pool: Executor | None = None,
) -> Backtest:
    years = _years(seasons)
    specs = [ModelSpec.parse(text) for text in models or [DEFAULT_MODEL]]
    pool = pool if len(years) * len(specs) > 1 else None  # one season has nothing to overlap
    return backtest(History(settings.cache), years, specs, options, progress, pool)


def backtest_frames(
    settings: Settings,
    seasons: Seasons,
    models: str | Sequence[str] = (),
    *,
    warm_up: int | None = None,
    raw: bool = False,
    morning: bool = False,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each model's scores, and every forecast with the columns of `backtest --forecasts`.

    It starts no processes, since each would run the calling script again.
    """
    names = [models] if isinstance(models, str) else models
    test = run_backtest(settings, seasons, names, Options(warm_up, raw, morning, play=False))
    return scores_frame(test), forecasts_frame(test, History(settings.cache).links())


def write_forecasts(settings: Settings, test: Backtest, path: Path) -> None:
    forecasts_frame(test, History(settings.cache).links()).to_csv(
        path, index=False, lineterminator="\n", compression="gzip" if path.suffix == ".gz" else None
    )


def run_tuning(
    settings: Settings,
    seasons: Seasons,
    model: str | None,
    judge: Sequence[str] = (),
    only: Sequence[str] = (),
    trials: int | None = None,
    warm_up: int | None = None,
    progress: Progress = silent,
) -> Tuning:
    history, spec = History(settings.cache), ModelSpec.parse(model or DEFAULT_MODEL)
    return tune(
        history, _years(seasons), spec, parse_seasons(judge), only, trials, warm_up, progress
    )


def _years(seasons: Seasons) -> list[int]:
    texts = [str(seasons)] if isinstance(seasons, int | str) else list(map(str, seasons))
    return parse_seasons(texts or [""])
