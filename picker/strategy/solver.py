"""Backward induction over streak, saver and days left.

A day is a set of equally likely menus, and a menu is a few moves of which the player takes the
best. `values[place(standing)]` is the chance of reaching the target from there.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from picker.baseball import Floats
from picker.contest.grading import Result
from picker.contest.streak import Standing

# A miss, then what a move can bring.
OUTCOMES = ((Result.NO_HIT,), (Result.PASS,), (Result.HIT,), (Result.HIT, Result.HIT))
# Past this the standings would soon differ by rounding alone, so further days are left uncounted.
CERTAIN = 1 - 1e-9


def place(standing: Standing, target: int) -> int:
    return 2 * min(standing.streak, target) + standing.saver


def streak_at(places: NDArray[np.intp]) -> NDArray[np.intp]:
    return places // 2


def standings(target: int) -> list[Standing]:
    """In order of `place`."""
    return [Standing(streak, saver) for streak in range(target + 1) for saver in (False, True)]


@cache
def successors(target: int) -> NDArray[np.intp]:
    """For each of the OUTCOMES, the place that follows each place. The target is never lost."""
    return np.array(
        [
            [
                place(now.after(results) if now.streak < target else now, target)
                for now in standings(target)
            ]
            for results in OUTCOMES
        ]
    )


def induct(target: int, days: Sequence[Floats] | Floats) -> Iterator[Floats]:
    """The values with no day left, then one day, and so on. A day is [move, menu, outcome]."""
    following = successors(target)
    values = np.repeat(np.arange(target + 1) == target, 2).astype(float)
    yield values
    for day in days[::-1]:
        if values[0] < CERTAIN:
            after = values[following]
            gains = (day @ (after[1:] - after[0])).max(axis=0)
            values = after[0] + gains.sum(axis=0) / len(gains)
        yield values


def solve(target: int, days: Sequence[Floats] | Floats) -> Floats:
    """The values before the first of the days."""
    *_, values = induct(target, days)
    return values
