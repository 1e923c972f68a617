"""Models side by side, walked through stored seasons and scored on the same batters."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from picker.baseball import PITCHER, Day, Floats, Table
from picker.errors import PickerError
from picker.forecast.catalog import MODELS
from picker.lab import metrics
from picker.lab.metrics import CalibrationBin, Estimate
from picker.lab.models import ModelSpec, ValidatedModel
from picker.lab.play import PlayedSeason, play_season
from picker.lab.scorecard import Scorecard, constant_forecast, gain, scorecard
from picker.lab.seasons import name_seasons, seasons_to_walk
from picker.lab.walk import WalkForward
from picker.progress import Advance, Progress, silent, spread
from picker.store.cache.history import History
lazy from picker.forecast.classic.fitted import Fitted

STEPS_PER_SEASON = 50  # of the progress bar


@dataclass(frozen=True)
class Options:
    warm_up: int | None = None  # how many earlier seasons to learn from; None for all
    raw: bool = False  # leave the calibrator out
    morning: bool = False  # projected lineups and no weather
    in_sample: bool = False  # also score each fitted model on its own training games
    play: bool = True  # also play each season by the rules


@dataclass(frozen=True)
class InSample:
    scores: Scorecard
    curve: list[CalibrationBin]


@dataclass(frozen=True, eq=False)
class ModelResult:
    model: str
    forecasts: Table  # walk.FORECAST
    scores: Scorecard
    against_first: Estimate  # the gain over the first model
    curve: list[CalibrationBin]
    in_sample: InSample | None
    played: list[PlayedSeason]


@dataclass(frozen=True, eq=False)
class Backtest:
    seasons: list[int]
    warm_up: list[int]
    options: Options
    days: int
    baseline: Scorecard
    results: list[ModelResult]


class _Walked(NamedTuple):
    forecasts: Table
    in_sample: InSample | None
    played: list[Callable[[], PlayedSeason]]  # each call waits for the season, or plays it


def backtest(
    history: History,
    seasons: Sequence[int],
    specs: Sequence[ModelSpec],
    options: Options,
    progress: Progress = silent,
    pool: Executor | None = None,
) -> Backtest:
    """With a `pool`, the first model walks here while other processes do the rest.

    A user's own model always walks here, because it may not load in another process.
    """
    named = {str(spec): spec for spec in specs}
    models = [spec.build() for spec in named.values()]
    if options.in_sample and not any(isinstance(model.unchecked, Fitted) for model in models):
        raise PickerError(
            "--in-sample needs a fitted model. Add --model power, logistic or neural."
        )
    years = seasons_to_walk(history, seasons, options.warm_up)
    elsewhere = {
        name: pool.submit(_walk_in_worker, history, years, seasons, spec, options)
        for name, spec in list(named.items())[1:]
        if pool and spec.name in MODELS
    }
    here = [model for model in models if model.label not in elsewhere]
    with progress("Walking forward", (len(years) + len(elsewhere)) * STEPS_PER_SEASON) as advance:
        walked = _walk(history, years, seasons, here, options, advance, pool)
        for name, future in elsewhere.items():
            done = future.result()
            walked[name] = done._replace(played=[_start(pool, play) for play in done.played])
            spread(advance, STEPS_PER_SEASON, 1)()
    first, hit, day = _scored(walked[models[0].label].forecasts)
    if not len(first):
        raise PickerError(f"{name_seasons(seasons)} has no finished nine-inning game to score yet.")
    chances = {name: _scored(walked[name].forecasts)[0] for name in named}
    scores = {name: _start(pool, scorecard, p, hit, day) for name, p in chances.items()}
    curves = {name: metrics.curve(p, hit, day) for name, p in chances.items()}
    baseline = scorecard(constant_forecast(hit, day), hit, day, ranks=False)
    results = []
    with progress("Playing the seasons", len(named) * len(seasons) * options.play) as advance:
        for name, p in chances.items():
            forecasts, in_sample, waiting = walked[name]
            played = []
            for season in waiting:
                played.append(season())
                advance()
            lead = gain(p, first, hit, day)
            results.append(
                ModelResult(name, forecasts, scores[name](), lead, curves[name], in_sample, played)
            )
    warm_up = [year for year in years if year not in seasons]
    return Backtest(list(seasons), warm_up, options, len(set(day.tolist())), baseline, results)


def _start[T](pool: Executor | None, work: Callable[..., T], *arguments: object) -> Callable[[], T]:
    """A function that gives the work's result. Without a pool, calling it does the work."""
    return pool.submit(work, *arguments).result if pool else partial(work, *arguments)


def _walk(
    history: History,
    years: Sequence[int],
    scored: Sequence[int],
    models: Sequence[ValidatedModel],
    options: Options,
    advance: Advance = lambda: None,
    pool: Executor | None = None,
) -> dict[str, _Walked]:
    played: dict[WalkForward, list[Callable[[], PlayedSeason]]] = {
        WalkForward(model, years, scored, calibrate=not options.raw, morning=options.morning): []
        for model in models
    }
    for year, days in zip(years, _read_ahead(history, years), strict=True):
        after_day = spread(advance, STEPS_PER_SEASON, len(days) * len(models))
        for walk, seasons in played.items():
            walk.season(year, days, after_day)
            if options.play and year in scored:
                seasons.append(_start(pool, play_season, walk.record(year), year))
    return {
        walk.model.label: _Walked(
            walk.forecasts(), _in_sample(walk.model) if options.in_sample else None, seasons
        )
        for walk, seasons in played.items()
    }


def _walk_in_worker(
    history: History, years: Sequence[int], scored: Sequence[int], spec: ModelSpec, options: Options
) -> _Walked:
    return _walk(history, years, scored, [spec.build()], options)[str(spec)]


def _read_ahead(history: History, years: Sequence[int]) -> Iterator[list[Day]]:
    """Each season's days. A thread is enough to load the next, since unzipping frees the GIL."""
    with ThreadPoolExecutor(1) as reader:
        following = reader.submit(history.season, years[0])
        for year in years[1:]:
            season, following = following.result(), reader.submit(history.season, year)
            yield list(season.days())
        yield list(following.result().days())


def _scored(forecasts: Table) -> tuple[Floats, Floats, Table]:
    scored = forecasts["scored"]
    return forecasts["p"][scored], forecasts["hit"][scored], forecasts["day"][scored]


def _in_sample(model: ValidatedModel) -> InSample | None:
    if not isinstance(model.unchecked, Fitted):
        return None
    rows, p, hit = model.unchecked.in_sample()
    batters = rows["position"] != PITCHER
    scored = p[batters], hit[batters], rows["day"][batters]
    return InSample(scorecard(*scored), metrics.curve(*scored))
