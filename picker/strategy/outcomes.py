"""A day's four outcomes: how likely each is for a pick, and what each is worth.

Outcome probabilities lie along an array's last axis: unchanged, one hit, two hits. The rest is the
chance of a miss.
"""

from dataclasses import dataclass
from functools import cache
from math import sqrt
from typing import Any, NamedTuple, Self

import numpy as np

from picker.baseball import Floats, Table

USUAL_PICK = 0.77  # a round figure for the day's best, used only to set scales
# Between two teammates' hits in one game, in 2015-2019; opponents' are unrelated.
# From benchmarks/rule_constants.py.
TEAMMATE_CORRELATION = 0.039

PASS = np.array([1.0, 0.0, 0.0])
SURE_MISS = np.zeros(3)


@dataclass(frozen=True, eq=False)
class PickProbs:
    """The chances of a hit and of a Pass, for any number of picks."""

    hit: Floats
    void: Floats  # the chance of a Pass

    @classmethod
    def of(cls, p: Floats, pass_chance: Floats) -> Self:
        return cls(p * (1 - pass_chance), pass_chance)

    def __getitem__(self, index: Any) -> PickProbs:
        return PickProbs(self.hit[index], self.void[index])

    def where(self, condition: Table, otherwise: PickProbs) -> PickProbs:
        return PickProbs(
            np.where(condition, self.hit, otherwise.hit),
            np.where(condition, self.void, otherwise.void),
        )

    def single(self) -> Floats:
        return np.stack([self.void, self.hit, np.zeros_like(self.hit)], axis=-1)

    def double(self, other: PickProbs, teammates: Table | bool) -> Floats:
        covariance = TEAMMATE_CORRELATION * teammates * self._spread() * other._spread()
        one = self.hit * other.void + self.void * other.hit
        return np.stack([self.void * other.void, one, self.hit * other.hit + covariance], axis=-1)

    def _spread(self) -> Floats:
        return np.sqrt(self.hit * np.maximum(1 - self.hit - self.void, 0))


NOBODY = PickProbs(np.zeros(1), np.zeros(1))  # a sure miss, so never picked


@cache
def pick_combinations(batters: int, size: int) -> Table:
    """Every way to choose one or two of so many, as rows of places, the earliest lock first."""
    return np.transpose(np.triu_indices(batters, 1)) if size == 2 else np.arange(batters)[:, None]


def outcome_probs(who: Table, probs: PickProbs, size: int) -> Floats:
    """The outcomes of each of the `pick_combinations`, along the last axis of `who`."""
    if size == 1:
        return probs.single()
    first, second = pick_combinations(who.shape[-1], size).T
    game, team, batter = (
        who[name][..., first] == who[name][..., second] for name in ("game", "team", "batter")
    )
    # The rules may not allow one batter in both games of a doubleheader, so that is a sure miss.
    outcomes: Floats = (
        probs[..., first].double(probs[..., second], game & team) * ~batter[..., None]
    )
    return outcomes


class OutcomeValues(NamedTuple):
    """The chance of the goal after a miss, no change, one hit and two hits."""

    miss: float
    unchanged: float
    one_hit: float
    two_hits: float

    def expected(self, outcomes: Floats) -> Floats:
        gains: Floats = outcomes @ (np.array(self[1:]) - self.miss)
        return self.miss + gains

    @property
    def value_per_point(self) -> float:
        """What a percentage point of one pick's hit chance is worth: a scale for any streak."""
        return 0.01 * max(self.one_hit - self.miss, USUAL_PICK * (self.two_hits - self.miss))

    def guide(self) -> OutcomeValues:
        """The values to decide by. With nothing at stake, a hit is good and one is enough."""
        return self if self.value_per_point else OutcomeValues(0, 0.1, 1, 0)

    def single_threshold(self) -> float | None:
        """The chance at which a single is as good as a pass."""
        return self._break_even(self.unchanged, self.one_hit)

    def second_threshold(self) -> float | None:
        """The chance at which adding a second pick neither helps nor hurts, whatever the first."""
        return self._break_even(self.one_hit, self.two_hits)

    def product_threshold(self) -> float | None:
        """The chance of both hitting at which a double is as good as a pass."""
        return self._break_even(self.unchanged, self.two_hits)

    def double_threshold(self) -> float | None:
        """The chance at which two such picks beat both a single and a pass."""
        second, product = self.second_threshold(), self.product_threshold()
        return None if second is None or product is None else max(second, sqrt(product))

    def _break_even(self, held: float, won: float) -> float | None:
        return max(held - self.miss, 0) / (won - self.miss) if won > max(held, self.miss) else None
