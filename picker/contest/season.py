"""A player's season: each day's picks and results, and the streak that follows from them."""

import datetime
from dataclasses import dataclass, field
from typing import NamedTuple

from picker.baseball import BattingLine
from picker.contest.grading import Result
from picker.contest.streak import ACTIONS, Standing, StreakReset, standing_on


class GradedPick(NamedTuple):
    batter_id: int
    name: str
    game_pk: int
    game_number: int
    p: float | None
    result: Result
    line: BattingLine | None
    game_status: str | None  # None until the game has been read
    grade: str  # "provisional", "frozen", "late" or "overridden"; "pending" until there is one


class PlayedDay(NamedTuple):
    """A day with a pick or a pass that counts."""

    date: datetime.date
    confirmed: bool
    picks: list[GradedPick]
    advised: list[GradedPick] | None  # None if picker gave no advice
    before: Standing
    after: Standing
    told_to_change: bool = False  # he confirmed it, but was then told to change it, and may have

    @property
    def is_sure(self) -> bool:
        return self.confirmed and not self.told_to_change

    @property
    def action(self) -> str:
        return ACTIONS[len(self.picks)]

    @property
    def results(self) -> list[Result]:
        return [pick.result for pick in self.picks]

    @property
    def is_decided(self) -> bool:
        """Whether its picks have moved the streak as far as they will."""
        return Result.NO_HIT in self.results or Result.PENDING not in self.results

    @property
    def saver_spent(self) -> bool:
        return self.before.saver and not self.after.saver


@dataclass(frozen=True)
class Season:
    year: int
    days: list[PlayedDay]
    standings: dict[datetime.date, tuple[Standing, Standing]]
    resets: list[StreakReset] = field(default_factory=list)
    # The advice's own record, which includes the days on which the player never saw it.
    advised: dict[datetime.date, list[GradedPick]] = field(default_factory=dict)

    def before(self, day: datetime.date) -> Standing:
        return standing_on(day, self.standings)

    def after(self, day: datetime.date) -> Standing:
        return self.standings[day][1] if day in self.standings else self.before(day)

    @property
    def final(self) -> Standing:
        return self.after(datetime.date(self.year, 12, 31))

    def on(self, day: datetime.date) -> PlayedDay | None:
        return next((each for each in reversed(self.days) if each.date == day), None)

    def pending(self, before: datetime.date) -> list[PlayedDay]:
        return [day for day in self.days if day.date < before and Result.PENDING in day.results]
