"""A slate arranged as opposing lineups, and a day's plate appearances matched to its rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from picker.baseball import PITCHER, Day, Floats, Hand, Slate, Table, find
from picker.forecast.arrays import Rows

SLOTS, CATCHER = 9, 2
LEFT_HANDED_BATTERS, LEFT_HANDED_PITCHERS = 0.42, 0.28  # shares of plate appearances
_LOWEST_TWO_WAY_SLOT = 6  # a pitcher who bats this high is there for his bat


def _left(usual: float) -> Floats:
    """A centred indicator of left-handedness for each Hand, which is 0 for an unknown one."""
    values = {Hand.LEFT: 1 - usual, Hand.RIGHT: -usual}
    return np.array([values.get(hand, 0.0) for hand in Hand])


_BATTING_LEFT, _THROWING_LEFT = _left(LEFT_HANDED_BATTERS), _left(LEFT_HANDED_PITCHERS)


def batting_left(hands: Table) -> Floats:
    return _BATTING_LEFT.take(hands)


def throwing_left(hands: Table) -> Floats:
    return _THROWING_LEFT.take(hands)


def is_batting_pitcher(batters: Table) -> Table:
    """Nobody would pick one, so he is not rated, projected or learned from."""
    return np.asarray((batters["position"] == PITCHER) & (batters["slot"] > _LOWEST_TWO_WAY_SLOT))


class Sides:
    """A side is one team in one game. Its batters are weighted by their chance of starting."""

    def __init__(self, slate: Slate) -> None:
        self.today, self.rows = slate.date.toordinal(), slate.batters
        self.games = np.array(sorted(set(self.rows["game"].tolist())), np.int64)
        self.own = 2 * self.games.searchsorted(self.rows["game"]) + self.rows["home"]
        self.other = self.own ^ 1
        self.slot = self.rows["slot"].astype(int)
        self.starts = self.rows["start_chance"].astype(float)
        self.batting_pitcher = is_batting_pitcher(self.rows)

    def mean(self, values: Floats) -> Floats:
        """The mean of each lineup, in which any missing batters count as 0."""
        count = 2 * len(self.games)
        size = np.maximum(np.bincount(self.own, self.starts, count), SLOTS)
        return np.asarray(np.bincount(self.own, self.starts * values, count) / size)

    def bats_left(self, throws_left: Floats) -> Floats:
        """`batting_left`, with each switch hitter turned to face that `throwing_left`."""
        switched = 1 - LEFT_HANDED_PITCHERS - throws_left - LEFT_HANDED_BATTERS
        bats = self.rows["bats"]
        return np.where(bats == Hand.SWITCH, switched, batting_left(bats))


@dataclass(frozen=True, eq=False)
class PlateAppearances:
    """Those of games that began that day, one side after another."""

    rows: Table  # APPEARANCE
    starter: Rows  # the slate's row for the batter who started in that slot
    number: Rows  # 1 for a side's first of the game
    first: Rows  # where each side's plate appearances begin
    side: Rows  # a place in `first`
    game: Rows  # a place in the slate's games
    substitute: Table
    by_pitcher: Table
    relief: Table

    @classmethod
    def of(cls, day: Day, sides: Sides) -> Self:
        lineups = np.full((2 * len(sides.games) + 2, SLOTS + 1), -1)  # the last for unknown games
        lineups[sides.own, sides.slot] = np.arange(len(sides.rows))
        rows = day.appearances
        side = 2 * find(sides.games, rows["game"]) + rows["home"]
        starter = lineups[side, rows["slot"]]
        kept = np.flatnonzero((starter >= 0) & ~rows["resumed"])
        kept = kept[np.argsort(side[kept], kind="stable")]
        rows, side, starter = rows.take(kept), side[kept], starter[kept]
        number = np.arange(len(side)) - np.searchsorted(side, side) + 1
        substitute = rows["batter"] != sides.rows["batter"][starter]
        first_pitcher = rows["pitcher"][np.arange(len(side)) - number + 1]
        by_pitcher = sides.batting_pitcher[starter] & ~substitute
        first, relief = number == 1, rows["pitcher"] != first_pitcher
        return cls(
            rows,
            starter,
            number,
            first.nonzero()[0],
            first.cumsum() - 1,
            side // 2,
            substitute,
            by_pitcher,
            relief,
        )
