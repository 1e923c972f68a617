"""What one day's four outcomes are worth, and the hit chances at which actions break even."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from picker.baseball import Floats

USUAL_PICK = 0.77  # a round figure for the day's best, used only to set scales


class Stakes(NamedTuple):
    """The chance of the goal after a miss, no change, one hit and two hits."""

    miss: float
    stay: float
    one: float
    two: float

    def worth(self, moves: Floats) -> Floats:
        gains: Floats = moves @ (np.array(self[1:]) - self.miss)
        return self.miss + gains

    @property
    def point(self) -> float:
        """What a percentage point of one pick's hit chance is worth: a scale for any streak."""
        return 0.01 * max(self.one - self.miss, USUAL_PICK * (self.two - self.miss))

    def least_single(self) -> float | None:
        """The chance at which a single is as good as a pass."""
        return self._break_even(self.stay, self.one)

    def least_second(self) -> float | None:
        """The chance at which adding a second pick neither helps nor hurts, whatever the first."""
        return self._break_even(self.one, self.two)

    def least_product(self) -> float | None:
        """The chance of both hitting at which a double is as good as a pass."""
        return self._break_even(self.stay, self.two)

    def least_double(self) -> float | None:
        """The chance at which two such picks beat both a single and a pass."""
        second, product = self.least_second(), self.least_product()
        return None if second is None or product is None else max(second, sqrt(product))

    def _break_even(self, held: float, won: float) -> float | None:
        return max(held - self.miss, 0) / (won - self.miss) if won > max(held, self.miss) else None
