"""Bill James's log5: the batter's, the pitcher's and the league's hit rates, combined as odds."""

from typing import ClassVar

import numpy as np

from picker.baseball import Day, Floats, Outcome, Slate, Table
from picker.forecast.arrays import Index
from picker.forecast.classic.trips import USUAL_HIT_RATE, Trips
from picker.forecast.model import Forecast, State

LEAGUE_PRIOR_TRIPS = 1000
ROLES = ("batter", "pitcher")


def log5(batter: Floats, pitcher: Floats, league: float) -> Floats:
    hit = batter * pitcher / league
    return hit / (hit + (1 - batter) * (1 - pitcher) / (1 - league))


class Log5:
    """Each rate is hits per trip, fading with age and padded with trips at the league's rate."""

    TUNABLE: ClassVar = {
        "batter_prior_trips": (50.0, 2000.0),
        "pitcher_prior_trips": (50.0, 3000.0),
        "half_life_days": (50.0, 1500.0),
    }

    def __init__(
        self,
        batter_prior_trips: float = 240,
        pitcher_prior_trips: float = 210,
        half_life_days: float = 200,  # game days
    ) -> None:
        if min(batter_prior_trips, pitcher_prior_trips, half_life_days) <= 0:
            raise ValueError("every constant must be above 0")
        self._prior_trips = {"batter": batter_prior_trips, "pitcher": pitcher_prior_trips}
        self._fade = 0.5 ** (1 / half_life_days)
        self._players = {role: Index() for role in ROLES}
        self._tallies: State = {role: np.zeros((2, 1)) for role in ROLES}  # hits, then trips
        self._trips = Trips()

    def forecast(self, slate: Slate) -> Forecast:
        hits, trips = self._tallies["batter"].sum(axis=1)
        league = (hits + USUAL_HIT_RATE * LEAGUE_PRIOR_TRIPS) / (trips + LEAGUE_PRIOR_TRIPS)
        batter, starter = (self._rates(role, slate.batters[role], league) for role in ROLES)
        # Against an average bullpen, log5 gives back the batter's own rate.
        return self._trips.forecast(slate.batters, log5(batter, starter, league), batter)

    def _rates(self, role: str, players: Table, league: float) -> Floats:
        hits, trips = self._tallies[role][:, self._players[role].rows(players)]
        prior = self._prior_trips[role]
        rates: Floats = (hits + league * prior) / (trips + prior)
        return rates

    def learn(self, day: Day) -> None:
        hit = day.appearances["outcome"] <= Outcome.HOME_RUN
        for role, players in self._players.items():
            rows, before = players.add(day.appearances[role]), self._tallies[role]
            today = [np.bincount(each, minlength=len(players)) for each in (rows[hit], rows)]
            tallies = self._tallies[role] = np.array(today, float)
            tallies[:, : before.shape[1]] += before * self._fade
            tallies[:, 0] = 0  # unknown players have no past
        self._trips.learn(day)

    def state(self) -> State:
        ids = {f"{role}_ids": players.ids() for role, players in self._players.items()}
        return self._tallies | ids | {"trips": self._trips.games}

    def restore(self, state: State) -> None:
        self._players = {role: Index(state[f"{role}_ids"]) for role in ROLES}
        self._tallies = {role: state[role] for role in ROLES}
        self._trips.games = state["trips"]
