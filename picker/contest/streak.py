"""The streak and the saver, as a fold over each day's results."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from picker.contest.grading import Result

ACTIONS = ("pass", "single", "double")  # by the number of picks
SAVER_RANGE = range(10, 16)


@dataclass(frozen=True)
class Standing:
    """Where a player stands in one season. The default is opening day."""

    streak: int = 0
    saver: bool = True  # not yet spent
    best: int = 0
    assumed: int = 0  # hits in the streak from picks that the player never confirmed
    # False if the streak rests on any day that he never confirmed, even a miss or a pass.
    certain: bool = field(default=True, compare=False)

    def after(self, results: Iterable[Result], confirmed: bool = True) -> Standing:
        """A pending pick holds the whole day back, unless its partner has already missed."""
        day = list(results)
        if Result.NO_HIT in day:
            if self.saver and self.streak in SAVER_RANGE:
                return replace(self, saver=False, certain=self.certain and confirmed)
            return replace(self, streak=0, assumed=0, certain=confirmed)
        if Result.PENDING in day:
            return self
        hits = day.count(Result.HIT)
        streak, assumed = self.streak + hits, self.assumed + (0 if confirmed else hits)
        certain = self.certain and confirmed
        return Standing(streak, self.saver, max(self.best, streak), assumed, certain)


class Played(NamedTuple):
    results: Sequence[Result]
    confirmed: bool = True


class StreakReset(NamedTuple):
    """The player's word on where he stood before a day's pick, or after its result."""

    date: date
    streak: int
    saver: bool | None = None
    after_result: bool = False  # then that day's picks no longer move the streak


def fold(
    days: Mapping[date, Played], resets: Sequence[StreakReset]
) -> dict[date, tuple[Standing, Standing]]:
    """The standing before and after each day that has a pick or a reset, oldest first."""
    standings: dict[date, tuple[Standing, Standing]] = {}
    standing, year, earned = Standing(), 0, 0
    for day in sorted({*days, *(reset.date for reset in resets)}):
        if day.year != year:
            standing, year, earned = Standing(), day.year, 0
        before, after = standing, None
        for _, streak, saver, after_result in (each for each in resets if each.date == day):
            # A length that was only typed, and is typed over, sets no record.
            typed = Standing(streak, before.saver if saver is None else saver, max(earned, streak))
            before, after = (before, typed) if after_result else (typed, None)
        standing = after or before.after(*days.get(day, Played(())))
        standings[day] = (before, standing)
        if standing.streak != before.streak and not after:
            earned = standing.best
    return standings


def standing_on(day: date, standings: Mapping[date, tuple[Standing, Standing]]) -> Standing:
    """Before that day's pick."""
    if day in standings:
        return standings[day][0]
    earlier = [each for each in standings if each < day and each.year == day.year]
    return standings[max(earlier)][1] if earlier else Standing()
