"""Elo at the plate: each trip is a match, which the batter wins with a hit."""

import datetime
import math
from typing import ClassVar

import numpy as np

from picker.baseball import Day, Outcome, Slate, Table
from picker.forecast.classic.trips import USUAL_HIT_RATE, Trips
from picker.forecast.elo import SCALE, Elo, Matches
from picker.forecast.model import Forecast, State

# Pitchers win most matches, so equal ratings must not mean even odds. The batters' handicap
# starts from the usual hit rate and follows the league by an Elo step of its own.
USUAL_EDGE = SCALE * math.log10(USUAL_HIT_RATE / (1 - USUAL_HIT_RATE))
LEAGUE_K = 0.03
DECISIVE = (Outcome.DOUBLE, Outcome.TRIPLE, Outcome.HOME_RUN, Outcome.STRIKEOUT)
ROUT = 2  # the decisiveness of those outcomes


def _matches(day: datetime.date, rows: Table, pitchers: Table) -> Matches:
    """Batters get even ids and pitchers odd, so that one who does both has two ratings."""
    venue = np.where(rows["home"], 1, -1)
    return Matches(day.toordinal(), 2 * rows["batter"], 2 * pitchers + 1, venue)


class BaseballElo:
    """The constants are those of `Elo`. A 0 switches a refinement off."""

    TUNABLE: ClassVar = {
        "k": (0.1, 5.0),
        "carry": (0.0, 1.0),
        "home": (-10.0, 10.0),
        "rest": (-20.0, 20.0),
        "margin": (-1.0, 2.0),
    }

    def __init__(
        self,
        k: float = 1.2,
        carry: float = 0.82,
        home: float = 3.4,
        rest: float = -2.5,
        margin: float = 0.34,
    ) -> None:
        self._elo = Elo(k, carry, home, rest, margin)
        self._edge = USUAL_EDGE
        self._year = 0
        self._trips = Trips()

    def forecast(self, slate: Slate) -> Forecast:
        batters, new_season = slate.batters, slate.date.year != self._year
        nobody = np.zeros(len(batters), "i8")  # the bullpen is rated as an unknown pitcher
        starter, bullpen = (
            self._elo.expect(_matches(slate.date, batters, pitchers), self._edge, new_season)
            for pitchers in (batters["pitcher"], nobody)
        )
        return self._trips.forecast(batters, starter, bullpen)

    def learn(self, day: Day) -> None:
        if day.date.year != self._year:
            self._elo.start_season()
            self._year = day.date.year
        trips = day.appearances[
            (day.appearances["batter"] != 0) & (day.appearances["pitcher"] != 0)
        ]
        hit = trips["outcome"] <= Outcome.HOME_RUN
        decisiveness = np.where(np.isin(trips["outcome"], DECISIVE), float(ROUT), 1.0)
        matches = _matches(day.date, trips, trips["pitcher"])
        self._edge += LEAGUE_K * self._elo.update(matches, hit, decisiveness, self._edge).sum()
        self._trips.learn(day)

    def state(self) -> State:
        own = {"edge": np.array(self._edge), "year": np.array(self._year)}
        return self._elo.state() | own | {"trips": self._trips.games}

    def restore(self, state: State) -> None:
        self._elo.restore(state)
        self._edge, self._year = float(state["edge"]), int(state["year"])
        self._trips.games = state["trips"]
