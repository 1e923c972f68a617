"""Everybody and everything that the model keeps figures on."""

from typing import NamedTuple

import numpy as np

from picker.baseball import Table
from picker.forecast.arrays import Rows
from picker.forecast.online import Population

LEAGUE = np.ones(1, np.intp)  # its id, and its row


class RowsOf(NamedTuple):
    """For each batter on a slate, the rows of all concerned in their populations' tables."""

    batter: Rows
    pitcher: Rows
    team: Rows
    opponent: Rows
    park: Rows


class Participants(NamedTuple):
    league: Population
    batters: Population
    pitchers: Population
    teams: Population
    parks: Population

    @staticmethod
    def new() -> Participants:
        return Participants(*(Population() for _ in Participants._fields))

    def holding(self, term: str) -> Population:
        """The population that a kind of rating, such as "batter form", is kept for."""
        return {
            "league": self.league,
            "batter": self.batters,
            "catcher": self.batters,
            "pitcher": self.pitchers,
            "defence": self.teams,
            "home": self.teams,
            "park": self.parks,
        }[term.split()[0]]

    def on_slate(self, batters: Table, *, add: bool = False) -> RowsOf:
        """With `add`, newcomers get rows of their own."""
        look_up = Population.get_or_add if add else Population.rows
        populations = self.batters, self.pitchers, self.teams, self.teams, self.parks
        ids = (batters[name] for name in RowsOf._fields)
        return RowsOf(*map(look_up, populations, ids, strict=True))
