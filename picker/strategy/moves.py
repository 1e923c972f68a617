"""Moves: the chances of no change, one hit and two hits, on an array's last axis.

What is left over is the chance of a miss.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from picker.baseball import Floats, Table

# Between two teammates' hits in one game; opponents' are unrelated. See docs/rule.md.
TEAMMATE_CORRELATION = 0.035

PASS = np.array([1.0, 0.0, 0.0])
SURE_MISS = np.zeros(3)


@dataclass(frozen=True, eq=False)
class Legs:
    """Any number of picks, each a Hit, a Pass or a miss."""

    hit: Floats
    void: Floats  # the chance of a Pass

    @classmethod
    def of(cls, p: Floats, pass_chance: Floats) -> Self:
        return cls(p * (1 - pass_chance), pass_chance)

    def __getitem__(self, index: Any) -> Legs:
        return Legs(self.hit[index], self.void[index])

    def where(self, condition: Table, otherwise: Legs) -> Legs:
        return Legs(
            np.where(condition, self.hit, otherwise.hit),
            np.where(condition, self.void, otherwise.void),
        )

    def single(self) -> Floats:
        return np.stack([self.void, self.hit, np.zeros_like(self.hit)], axis=-1)

    def double(self, other: Legs, teammates: Table | bool) -> Floats:
        covariance = TEAMMATE_CORRELATION * teammates * self._spread() * other._spread()
        one = self.hit * other.void + self.void * other.hit
        return np.stack([self.void * other.void, one, self.hit * other.hit + covariance], axis=-1)

    def _spread(self) -> Floats:
        return np.sqrt(self.hit * np.maximum(1 - self.hit - self.void, 0))
