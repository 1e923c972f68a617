"""The league's people and parks, and the chance of each outcome when they meet."""

import numpy as np

from picker.baseball import Floats, Hand, Outcome, Player, Table
from picker.sources.simulated.names import invent_teams, player_names

# Each club's players in order: regulars by batting slot, bench, rotation, bullpen.
REGULARS, BATTERS, ROTATION, BULLPEN = 9, 13, 5, 8
ROSTER = BATTERS + ROTATION + BULLPEN
FIRST_PLAYER, FIRST_TEAM, FIRST_PARK = 100_001, 901, 9001  # ids, which follow the places here
MILD_DAY = 72  # Fahrenheit

# Each outcome's share of plate appearances, then the spread of its logarithm among batters,
# pitchers and parks, then what is added to its logarithm by the platoon advantage, by batting at
# home, by a degree of warmth and by a mile an hour of wind blowing out.
_SHARE, _BATTERS, _PITCHERS, _PARKS, _PLATOON, _HOME, _WARMTH, _WIND = np.array(
    [
        (0.1490, 0.085, 0.04, 0.025, 0.03, 0.01, 0.001, 0.0),  # single
        (0.0460, 0.090, 0.05, 0.060, 0.08, 0.02, 0.002, 0.002),  # double
        (0.0040, 0.500, 0.05, 0.250, 0.08, 0.10, 0.0, 0.0),  # triple
        (0.0280, 0.330, 0.12, 0.100, 0.14, 0.03, 0.008, 0.012),  # home run
        (0.4460, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0),  # out
        (0.0080, 0.100, 0.05, 0.0, 0.0, 0.0, 0.0, 0.0),  # error
        (0.2100, 0.240, 0.18, 0.030, -0.10, -0.04, -0.001, 0.0),  # strikeout
        (0.0065, 0.100, 0.05, 0.0, 0.0, 0.0, 0.0, 0.0),  # sacrifice fly
        (0.0020, 0.700, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0),  # sacrifice bunt
        (0.0740, 0.270, 0.20, 0.020, 0.18, 0.05, 0.0, 0.0),  # walk
        (0.0025, 0.500, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0),  # intentional walk
        (0.0090, 0.450, 0.30, 0.0, 0.0, 0.0, 0.0, 0.0),  # hit by pitch
        (0.0004, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0),  # interference
    ]
).T
_BASES = np.array([0.9, 1.25, 1.6, 2.0, 0, 0, 0, 0, 0, 0.7, 0.7, 0.7, 0])  # a manager's valuation
_MISJUDGED = 0.02  # the spread of his error in it
_BATS = {Hand.LEFT: 0.32, Hand.RIGHT: 0.57, Hand.SWITCH: 0.11}
_LEFT_HANDED_THROWERS = 0.28
_DOMES = 0.2


class Talents:
    """Talents multiply the league's rates, and never change from year to year."""

    def __init__(self, rng: np.random.Generator, teams: int) -> None:
        def factors(count: int, spread: Floats) -> Table:
            return np.exp(rng.normal(0, spread, (count, len(Outcome)))).astype("f4")

        people = teams * ROSTER
        self.batting = _best_first(rng, factors(people, _BATTERS))
        self.pitching = factors(people, _PITCHERS)
        self.parks = factors(teams, _PARKS)
        self.domes = rng.random(teams) < _DOMES
        self.bats = rng.choice(list(_BATS), people, p=list(_BATS.values()))
        self.throws = np.where(rng.random(people) < _LEFT_HANDED_THROWERS, Hand.LEFT, Hand.RIGHT)
        self.teams = invent_teams(rng, list(range(FIRST_TEAM, FIRST_TEAM + teams)))
        self.players = {}
        for place, name in enumerate(player_names(rng, people)):
            player, pitcher = FIRST_PLAYER + place, place % ROSTER >= BATTERS
            bats, throws = Hand(int(self.bats[place])), Hand(int(self.throws[place]))
            self.players[player] = Player(player, name, bats, throws, pitcher)

    def side_used(self, batters: Table, pitchers: Table) -> Table:
        bats = self.bats[batters]
        return np.where(bats == Hand.SWITCH, Hand.LEFT + Hand.RIGHT - self.throws[pitchers], bats)

    def conditions(self, games: Table, home: Table) -> Table:
        """The league's rates in the park and weather of each GAME, for one of its sides."""
        shift = (
            np.outer(home - 0.5, _HOME)
            + np.outer(games["temperature"] - MILD_DAY, _WARMTH)
            + np.outer(games["wind"], _WIND)
        )
        rates: Table = _SHARE * np.exp(shift) * self.parks[games["park"] - FIRST_PARK]
        return rates.astype("f4")

    def chances(self, conditions: Table, batters: Table, pitchers: Table) -> Table:
        """By side, plate appearance and Outcome."""
        platoon = np.exp(np.outer([-0.5, 0.5], _PLATOON)).astype("f4")
        advantage = (self.bats[batters] != self.throws[pitchers]).astype("i1")
        rates: Table = self.batting.take(batters, axis=0)
        rates *= self.pitching.take(pitchers, axis=0)
        rates *= platoon.take(advantage, axis=0)
        rates *= conditions[:, None]
        rates /= np.einsum("spo->sp", rates)[..., None]
        return rates


def _best_first(rng: np.random.Generator, batting: Table) -> Table:
    rates = batting * _SHARE
    worth = rates @ _BASES / rates.sum(axis=1) + rng.normal(0, _MISJUDGED, len(batting))
    places = np.arange(len(batting))
    return batting[np.lexsort((-worth, places % ROSTER >= BATTERS, places // ROSTER))]
