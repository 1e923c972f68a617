"""Bringing the model up to yesterday, from the last checkpoint that the history still bears out."""

from collections.abc import Callable
from datetime import date

from picker.contest.clock import DAY
from picker.forecast.catalog import build_model
from picker.forecast.forecaster import Forecaster
from picker.store.cache.checkpoints import ForecastSummary
from picker.sync.context import Sync


def learn(sync: Sync) -> Forecaster:
    history, yesterday = sync.history, sync.context.today - DAY
    fingerprint = history.fingerprints()
    start = sync.context.checkpoints.newest_valid_day(yesterday, fingerprint)
    forecaster = _restored(sync, (start, fingerprint(start)) if start else None)
    if start != yesterday:
        sync.learned = None  # it is about to change, and may be interrupted half-way
        seasons = sum(year > (start or date.min).year for year in history.years()) or 1
        with sync.progress("Learning", seasons) as advance:
            for day in history.days(after=start or date.min, through=yesterday):
                through = forecaster.learned_through
                if through and through != start and day.date.year > through.year:
                    advance()
                    if day.date.year >= yesterday.year - 1:
                        _save(sync, forecaster, through, fingerprint)
                forecaster.learn(day)
    if through := forecaster.learned_through:
        if through != start:
            _save(sync, forecaster, through, fingerprint)
        sync.learned = (through, fingerprint(through)), forecaster
    return forecaster


def learn_ahead(sync: Sync, year: int) -> None:
    """Learn through that year while later seasons are arriving. `learn` carries on from there."""
    history, years_end = sync.history, date(year, 12, 31)
    fingerprint = history.fingerprints()
    start = sync.context.checkpoints.newest_valid_day(years_end, fingerprint)
    forecaster = _restored(sync, (start, fingerprint(start)) if start else None)
    sync.learned = None
    for day in history.days(after=start or date.min, through=years_end):
        forecaster.learn(day)
    _save(sync, forecaster, years_end, fingerprint)
    sync.learned = (years_end, fingerprint(years_end)), forecaster


def _restored(sync: Sync, checkpoint: tuple[date, str] | None) -> Forecaster:
    if sync.learned and sync.learned[0] == checkpoint:
        return sync.learned[1]
    forecaster = Forecaster(build_model(sync.context.settings.model))
    if checkpoint:
        forecaster.restore(sync.context.checkpoints.load(*checkpoint))
    return forecaster


def _save(
    sync: Sync, forecaster: Forecaster, day: date, fingerprint: Callable[[date], str]
) -> None:
    summary = ForecastSummary(forecaster.record(), forecaster.correction())
    sync.context.checkpoints.save(day, fingerprint(day), forecaster.state(), summary)
