"""Models side by side, walked through stored seasons and scored on the same batters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from picker.baseball import PITCHER, Floats, Table
from picker.errors import PickerError
from picker.lab import metrics
from picker.lab.metrics import Agreement, Estimate
from picker.lab.models import Checked, ModelSpec
from picker.lab.play import PlayedSeason, play_season
from picker.lab.scorecard import Scorecard, constant_forecast, gain, scorecard
from picker.lab.walk import Walker
from picker.lab.years import name_seasons, seasons_to_walk
from picker.progress import Progress, silent, spread
from picker.store.cache.history import History

if TYPE_CHECKING:
    from picker.forecast.classic.fitted import Fitted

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
    curve: list[Agreement]


@dataclass(frozen=True, eq=False)
class Result:
    model: str
    forecasts: Table  # walk.FORECAST
    scores: Scorecard
    against_first: Estimate  # the gain over the first model
    curve: list[Agreement]
    in_sample: InSample | None
    played: list[PlayedSeason]


@dataclass(frozen=True, eq=False)
class Backtest:
    seasons: list[int]
    warm_up: list[int]
    options: Options
    days: int
    baseline: Scorecard
    results: list[Result]


def backtest(
    history: History,
    seasons: Sequence[int],
    entrants: Sequence[ModelSpec],
    options: Options,
    progress: Progress = silent,
) -> Backtest:
    models = [entrant.build() for entrant in {str(each): each for each in entrants}.values()]
    if options.in_sample and not any(map(_fitted, models)):
        raise PickerError(
            "--in-sample needs a fitted model. Add --model power, logistic or neural."
        )
    walked = seasons_to_walk(history, seasons, options.warm_up)
    walkers = [
        Walker(model, walked, seasons, calibrate=not options.raw, morning=options.morning)
        for model in models
    ]
    with progress("Walking forward", len(walked) * STEPS_PER_SEASON) as advance:
        for year in walked:
            days = list(history.season(year).days())
            after_day = spread(advance, STEPS_PER_SEASON, len(days) * len(walkers))
            for walker in walkers:
                walker.walk(year, days, after_day)
    first, hit, day = _scored(walkers[0].forecasts())
    if not len(first):
        raise PickerError(f"{name_seasons(seasons)} has no finished nine-inning game to score yet.")
    played = _play(walkers, seasons if options.play else [], progress)
    return Backtest(
        seasons=list(seasons),
        warm_up=[year for year in walked if year not in seasons],
        options=options,
        days=len(set(day.tolist())),
        baseline=scorecard(constant_forecast(hit, day), hit, day, ranks=False),
        results=[_result(walker, first, options, played[walker]) for walker in walkers],
    )


def _scored(forecasts: Table) -> tuple[Floats, Floats, Table]:
    scored = forecasts["scored"]
    return forecasts["p"][scored], forecasts["hit"][scored], forecasts["day"][scored]


def _play(
    walkers: Sequence[Walker], seasons: Sequence[int], progress: Progress
) -> dict[Walker, list[PlayedSeason]]:
    played: dict[Walker, list[PlayedSeason]] = {walker: [] for walker in walkers}
    with progress("Playing the seasons", len(walkers) * len(seasons)) as advance:
        for walker in walkers:
            for year in seasons:
                played[walker].append(play_season(walker.record(year), year))
                advance()
    return played


def _result(walker: Walker, first: Floats, options: Options, played: list[PlayedSeason]) -> Result:
    forecasts = walker.forecasts()
    p, hit, day = _scored(forecasts)
    return Result(
        model=walker.model.label,
        forecasts=forecasts,
        scores=scorecard(p, hit, day),
        against_first=gain(p, first, hit, day),
        curve=metrics.curve(p, hit, day),
        in_sample=_in_sample(walker.model) if options.in_sample else None,
        played=played,
    )


def _fitted(model: Checked) -> Fitted | None:
    from picker.forecast.classic.fitted import Fitted  # brings in scipy

    return model.unchecked if isinstance(model.unchecked, Fitted) else None


def _in_sample(model: Checked) -> InSample | None:
    if not (fitted := _fitted(model)):
        return None
    rows, p, hit = fitted.in_sample()
    batters = rows["position"] != PITCHER
    scored = p[batters], hit[batters], rows["day"][batters]
    return InSample(scorecard(*scored), metrics.curve(*scored))
