"""What each standing is worth with some game days still to come."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from picker.baseball import Floats, Table
from picker.contest.streak import Standing
from picker.errors import PickerError
from picker.strategy import solver
from picker.strategy.future_days import GameDay, draw_days, usual_season
from picker.strategy.moves import PASS, Legs
from picker.strategy.stakes import Stakes

__all__ = ["GameDay", "Outlook", "Threshold", "require_target", "usual_season"]


def require_target(target: int) -> None:
    if target < 1:
        raise PickerError(f"The target must be 1 or more, not {target}.")


class Threshold(NamedTuple):
    """The least chances worth playing at one streak; None for never."""

    streak: int
    single: float | None
    double: float | None


@dataclass(frozen=True, eq=False)
class Outlook:
    target: int
    values: Floats  # by `solver.place`

    @classmethod
    def solve(cls, target: int, calendar: Sequence[GameDay], record: Table) -> Self:
        """The days of the calendar are like those of the RECORD, lock rule included."""
        return cls.over(target, draw_days(calendar, record))

    @classmethod
    def flat(cls, target: int, days: int, chance: float) -> Self:
        """Every pick hits with that chance, independently, under the full rules."""
        if not 0 <= chance <= 1:
            raise PickerError(f"A chance lies between 0 and 1, such as 0.78, not {chance}.")
        if days < 0:
            raise PickerError(f"The number of days must be 0 or more, not {days}.")
        pick = Legs(np.array([chance]), np.zeros(1))
        return cls.over(
            target, [np.stack([[PASS], pick.single(), pick.double(pick, False)])] * days
        )

    @classmethod
    def over(cls, target: int, days: Sequence[Floats] | Floats) -> Self:
        """From the solver's own kind of days."""
        require_target(target)
        return cls(target, solver.solve(target, days))

    def chance(self, standing: Standing) -> float:
        """Of the target, before the calendar's first day. One reached earlier stays reached."""
        if standing.best >= self.target:
            return 1.0
        return float(self.values[solver.place(standing, self.target)])

    def stakes(self, standing: Standing) -> Stakes:
        """For a pick made the day before the calendar begins."""
        following = solver.successors(self.target)[:, solver.place(standing, self.target)]
        return Stakes(*self.values[following].tolist())

    def thresholds(self, saver: bool) -> list[Threshold]:
        """By streak, for a pick made the day before the calendar begins."""
        stakes = [self.stakes(Standing(streak, saver)) for streak in range(self.target)]
        return [Threshold(n, at.least_single(), at.least_double()) for n, at in enumerate(stakes)]
