"""Bringing the model up to yesterday, from the last checkpoint that the history still bears out."""

from collections.abc import Callable
from datetime import date

from picker.contest.clock import DAY
from picker.daily.job import Job
from picker.forecast.catalog import build_model
from picker.forecast.forecaster import Forecaster
from picker.store.cache.checkpoints import ForecastSummary


def learn(job: Job) -> Forecaster:
    history, yesterday = job.history, job.desk.today - DAY
    fingerprint = history.fingerprints()
    start = job.desk.checkpoints.newest_valid_day(yesterday, fingerprint)
    forecaster = _restored(job, (start, fingerprint(start)) if start else None)
    if start != yesterday:
        job.learned = None  # it is about to change, and may be interrupted half-way
        seasons = 1 if start else len(history.years())
        with job.progress("Learning", seasons) as advance:
            for day in history.days(after=start or date.min, through=yesterday):
                through = forecaster.learned_through
                if through and through != start and day.date.year > through.year:
                    advance()
                    if day.date.year >= yesterday.year - 1:
                        _save(job, forecaster, through, fingerprint)
                forecaster.learn(day)
    if through := forecaster.learned_through:
        if through != start:
            _save(job, forecaster, through, fingerprint)
        job.learned = (through, fingerprint(through)), forecaster
    return forecaster


def _restored(job: Job, checkpoint: tuple[date, str] | None) -> Forecaster:
    if job.learned and job.learned[0] == checkpoint:
        return job.learned[1]
    forecaster = Forecaster(build_model(job.desk.settings.model))
    if checkpoint:
        forecaster.restore(job.desk.checkpoints.load(*checkpoint))
    return forecaster


def _save(job: Job, forecaster: Forecaster, day: date, fingerprint: Callable[[date], str]) -> None:
    evidence = ForecastSummary(forecaster.record(), forecaster.correction())
    job.desk.checkpoints.save(day, fingerprint(day), forecaster.state(), evidence)
