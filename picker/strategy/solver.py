"""The dynamic program: backward induction over streak, saver and days left.

A day is a set of equally likely samples. In each the player takes the best of a few actions, so a
day is an array of outcome probabilities, [action, sample, outcome]. `values[state_index(standing)]`
is the chance of reaching the target from that standing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from picker.baseball import Floats, Table
from picker.contest.grading import Result
from picker.contest.streak import Standing
from picker.errors import PickerError
from picker.strategy.future_days import GameDay, PastDays
from picker.strategy.outcomes import PASS, OutcomeValues, PickProbs

# A miss, then the three outcomes whose probabilities an action gives.
OUTCOMES = ((Result.NO_HIT,), (Result.PASS,), (Result.HIT,), (Result.HIT, Result.HIT))
# Past this the standings would soon differ by rounding alone, so further days are left uncounted.
CERTAIN = 1 - 1e-9


def state_index(standing: Standing, target: int) -> int:
    return 2 * min(standing.streak, target) + standing.saver


def streak_at(states: NDArray[np.intp]) -> NDArray[np.intp]:
    return states // 2


def standings(target: int) -> list[Standing]:
    """In order of `state_index`."""
    return [Standing(streak, saver) for streak in range(target + 1) for saver in (False, True)]


@cache
def successors(target: int) -> NDArray[np.intp]:
    """For each of the OUTCOMES, the state that follows each state. The target is never lost."""
    return np.array(
        [
            [
                state_index(now.after(results) if now.streak < target else now, target)
                for now in standings(target)
            ]
            for results in OUTCOMES
        ]
    )


def backward_induction(target: int, days: Sequence[Floats] | Floats) -> Iterator[Floats]:
    """The values with no day left, then one day, and so on. A day is [action, sample, outcome]."""
    following = successors(target)
    values = np.repeat(np.arange(target + 1) == target, 2).astype(float)
    yield values
    for day in days[::-1]:
        if values[0] < CERTAIN:
            after = values.take(following)
            actions, samples, outcomes = day.shape
            gains = np.dot(day.reshape(-1, outcomes), after[1:] - after[0])
            best = gains.reshape(actions, samples, -1).max(axis=0)
            values = after[0] + np.add.reduce(best) / samples
        yield values


def solve(target: int, days: Sequence[Floats] | Floats) -> Floats:
    """The values before the first of the days."""
    *_, values = backward_induction(target, days)
    return values


class Solution(NamedTuple):
    days: Floats  # the calendar's playable days, as sampled
    values: list[Floats]  # before each of them, and after the last


@lru_cache(maxsize=4)  # one command often asks the same question twice
def solve_calendar(target: int, calendar: tuple[GameDay, ...], past: PastDays) -> Solution:
    require_target(target)
    days = past.sample(calendar)
    return Solution(days, list(backward_induction(target, days))[::-1])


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
    """The value of each standing with some game days still to come."""

    target: int
    values: Floats  # by `state_index`

    @classmethod
    def solve(cls, target: int, calendar: Sequence[GameDay], record: Table) -> Self:
        """The calendar's days are sampled from the RECORD, and played within their windows."""
        return cls(target, solve_calendar(target, tuple(calendar), PastDays.of(record)).values[0])

    @classmethod
    def flat(cls, target: int, days: int, chance: float) -> Self:
        """Every pick hits with that chance, independently, under the full rules."""
        if not 0 <= chance <= 1:
            raise PickerError(f"A chance lies between 0 and 1, such as 0.78, not {chance}.")
        if days < 0:
            raise PickerError(f"The number of days must be 0 or more, not {days}.")
        pick = PickProbs(np.array([chance]), np.zeros(1))
        return cls.over(
            target, [np.stack([[PASS], pick.single(), pick.double(pick, False)])] * days
        )

    @classmethod
    def over(cls, target: int, days: Sequence[Floats] | Floats) -> Self:
        """From days given as outcome probabilities."""
        require_target(target)
        return cls(target, solve(target, days))

    def chance(self, standing: Standing) -> float:
        """The chance of the target before the calendar's first day."""
        if standing.best >= self.target:
            return 1.0
        return float(self.values[state_index(standing, self.target)])

    def outcome_values(self, standing: Standing) -> OutcomeValues:
        """For a pick made the day before the calendar begins."""
        following = successors(self.target)[:, state_index(standing, self.target)]
        return OutcomeValues(*self.values[following].tolist())

    def thresholds(self, saver: bool) -> list[Threshold]:
        """By streak, for a pick made the day before the calendar begins."""
        values = [self.outcome_values(Standing(streak, saver)) for streak in range(self.target)]
        return [
            Threshold(n, at.single_threshold(), at.double_threshold())
            for n, at in enumerate(values)
        ]
