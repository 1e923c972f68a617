"""A small invented league, and models of known quality, for the tests of the forecast path."""

from dataclasses import replace
from datetime import date
from functools import cache

import numpy as np

from picker.baseball import Outcome
from picker.forecast.arrays import expit, logit
from picker.forecast.forecaster import Forecaster
from picker.forecast.model import Forecast
from picker.forecast.ratings import Ratings
from picker.sources.simulated import SimulatedLeague

LEAGUE = SimulatedLeague(seed=4, teams=10, days=120)


@cache
def season(year):
    return list(LEAGUE.season(year).days())


def measured(play):
    """A copy with invented measurements. Ids alone settle how hard players hit and throw."""
    rows = play.appearances.copy()
    noise = np.random.default_rng(int(rows["day"][:1].sum())).normal(size=(2, len(rows)))
    in_play = (rows["outcome"] <= Outcome.ERROR) | (rows["outcome"] == Outcome.SAC_FLY)
    speed = (84 + rows["batter"] % 9 + 12 * noise[0]).clip(20, 120)
    rows["exit_speed"] = np.where(in_play, speed, np.nan)
    rows["launch_angle"] = np.where(in_play, 12, np.nan)
    rows["fastball_speed"] = 91 + rows["pitcher"] % 7 + noise[1]
    rows["batter_born"] = date(2002, 1, 1).toordinal() + 200 * (rows["batter"] % 23 - 11)
    return replace(play, appearances=rows)


def walked(forecaster, days):
    for day in days:
        forecaster.learn(day)
    return forecaster


@cache
def _first_season_state():
    return walked(Forecaster(Ratings()), season(2030)).state()


def seasoned():
    """A forecaster of its own for each caller, which has learned 2030."""
    forecaster = Forecaster(Ratings())
    forecaster.restore(_first_season_state())
    return forecaster


class Boastful:
    """Knows the true chances of the days it is given, and overstates them."""

    def __init__(self, days):
        self.truth = {}
        for day in days:
            chances = LEAGUE.true_chances(day)
            self.truth[day.date] = dict(zip(day.lineups["batter"].tolist(), chances, strict=True))

    def forecast(self, slate):
        known = self.truth[slate.date]
        truth = np.array([known.get(batter, 0.6) for batter in slate.batters["batter"].tolist()])
        return Forecast(expit(2 * logit(truth) - 0.4))

    def learn(self, day):
        pass
