"""Small made-up slates and records for the tests of the rule."""

from datetime import UTC, date, datetime, timedelta

import numpy as np

from picker.contest.streak import Standing
from picker.strategy.advice import Adviser
from picker.strategy.candidates import Candidate
from picker.strategy.future_days import usual_season
from picker.strategy.past_forecasts import RECORD

NOW = datetime(2025, 7, 1, 15, tzinfo=UTC)
NO_RECORD = np.empty(0, RECORD)


def hours(count):
    return NOW + timedelta(hours=count)


def batter(number, p, *, locks=3, team=None, game=None, pass_chance=0.0, confirmed=True):
    """Alone in his game unless told otherwise; `locks` is in hours from NOW."""
    team = team or number
    return Candidate(number, game or team, team, p, pass_chance, hours(locks), confirmed)


def projected(number, p, *, locks=8, pass_chance=0.05, **rest):
    return batter(number, p, locks=locks, pass_chance=pass_chance, confirmed=False, **rest)


def past_day(day, chances, *, games=15, starts=None, mornings=None):
    """RECORD rows for batters who all started, each in a game of his own."""
    rows = np.zeros(len(chances), RECORD)
    rows["day"], rows["games"], rows["started"] = day.toordinal(), games, True
    rows["game"] = rows["team"] = rows["batter"] = np.arange(1, len(rows) + 1)
    rows["p"], rows["morning_p"] = chances, chances if mornings is None else mornings
    rows["start"], rows["hit"] = 19 * 60 if starts is None else starts, 1
    return rows


def past_dates(count=366):
    """Evenly over the summers of 2023 and 2024."""
    return [date(2023 + n // 183, 3, 30) + timedelta(days=n % 183) for n in range(count)]


def steady_record(chances, days=366, **options):
    return np.concatenate([past_day(day, chances, **options) for day in past_dates(days)])


def varied_record(level=0.77, seed=0):
    random = np.random.default_rng(seed)
    return np.concatenate(
        [past_day(day, random.normal(level - 0.02, 0.02, 5)) for day in past_dates()]
    )


VARIED = varied_record()


def adviser(streak=0, *, days=80, target=57, saver=False, best=None, record=VARIED):
    """`days` counts today."""
    standing = Standing(streak, saver, streak if best is None else best)
    return Adviser(target, standing, usual_season(days - 1), record)
