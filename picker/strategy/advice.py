"""Today's action: pass, single or double, and whether to look again later."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from picker.baseball import Table
from picker.contest.goal import choose_goal
from picker.contest.streak import Standing
from picker.strategy.candidates import (
    Candidate,
    Picks,
    best_backup,
    best_of_each_kind,
    lock_of,
    points_of,
    worth_of,
)
from picker.strategy.outlook import GameDay, Outlook, require_target
from picker.strategy.plans import Planner
from picker.strategy.reasons import Reasons
from picker.strategy.stakes import Stakes
from picker.strategy.waiting import LineupNews

__all__ = ["LOCK_LEAD", "Advice", "Adviser", "Candidate"]

LOCK_LEAD = timedelta(minutes=5)
ACTIONS = ("pass", "single", "double")
CLOSE_CALL = 0.5  # percentage points of one pick's hit chance
# When no result can change the chance of the goal: a hit is good, a miss bad, and one is enough.
NOTHING_AT_STAKE = Stakes(miss=0, stay=0.1, one=1, two=0)


@dataclass(frozen=True)
class Advice:
    picks: Picks  # what to enter if the player looks no more today
    reason: str
    close_call: bool  # another kind of action is about as good
    goal: int
    goal_chance: float
    win_chance: float
    alternatives: dict[str, float]  # the chance of the goal under the best of each action
    backup: Candidate | None  # None when it is better to do without a scratched pick
    wait_until: datetime | None

    @property
    def action(self) -> str:
        return ACTIONS[len(self.picks)]


class Adviser:
    """For one player on one day. `later_days` are those after today on which he can pick."""

    def __init__(
        self, target: int, standing: Standing, later_days: Sequence[GameDay], record: Table
    ) -> None:
        require_target(target)
        days = 1 + sum(day.games > 0 for day in later_days)
        self.goal = choose_goal(target, standing.streak, standing.best, days)
        self._target, self._news = target, LineupNews.of(record)
        self._reached = max(standing.best, standing.streak) >= target
        self._stakes = Outlook.solve(self.goal, later_days, record).stakes(standing)
        self._guide = self._stakes if self._stakes.point else NOTHING_AT_STAKE
        self._reasons = Reasons(target, self.goal, standing, days, self._stakes)

    def value(self, picks: Sequence[Candidate]) -> float:
        """The chance of the goal if these none, one or two picks are entered today."""
        return worth_of(picks, self._stakes)

    def win_chance(self, picks: Sequence[Candidate]) -> float:
        """The same for the target itself."""
        return self.value(picks) if self.goal == self._target else float(self._reached)

    def advise(
        self,
        candidates: Sequence[Candidate],
        now: datetime,
        keep: Sequence[Candidate] | None = None,
    ) -> Advice:
        """`keep` is the advice already given: it stands unless something is clearly better."""
        candidates, guide = [one for one in candidates if one.locks_at > now], self._guide
        options = {
            option: points_of(option, guide) for option in best_of_each_kind(candidates, guide)
        }
        planner = Planner(candidates, now, guide, self._news, self._reasons)
        plan = planner.afresh(max(options, key=options.__getitem__))
        picks, reason, wait_until = plan if keep is None else planner.steadied(tuple(keep), plan)
        rivals = [points for option, points in options.items() if len(option) != len(picks)]
        best_last = sorted([picks, *options], key=lambda one: (len(one), self.value(one)))
        return Advice(
            picks=picks,
            reason=self._reasons.in_full(reason),
            close_call=any(abs(rival - points_of(picks, guide)) < CLOSE_CALL for rival in rivals),
            goal=self.goal,
            goal_chance=self.value(picks),
            win_chance=self.win_chance(picks),
            alternatives={ACTIONS[len(one)]: self.value(one) for one in best_last},
            backup=best_backup(picks, candidates, guide) if lock_of(picks) > now else None,
            wait_until=wait_until,
        )
