"""Today's decision: pass, single or double, whether to wait, and when to change advice.

Gains are in points. A point is what one percentage point of a pick's hit chance is worth today.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from picker.baseball import Table
from picker.contest.goal import choose_goal
from picker.contest.streak import SAVER_RANGE, Standing
from picker.strategy.candidates import (
    Candidate,
    Picks,
    are_teammates,
    best_backup,
    best_of_each_kind,
    best_picks,
    leaders,
    lock_of,
    points_of,
    value_of,
)
from picker.strategy.future_days import GameDay
from picker.strategy.outcomes import OutcomeValues
from picker.strategy.solver import Outlook, require_target
from picker.strategy.waiting import LineupNews, is_out_by, next_look, value_of_waiting

LOCK_LEAD = timedelta(minutes=5)
ACTIONS = ("pass", "single", "double")
CLOSE_CALL = 0.5  # percentage points of one pick's hit chance
# When no result can change the chance of the goal: a hit is good, a miss bad, and one is enough.
NOTHING_AT_STAKE = OutcomeValues(miss=0, unchanged=0.1, one_hit=1, two_hits=0)


class ChangeMargin(NamedTuple):
    """Advice changes for a share of the chance of the goal, held between two numbers of points.

    So a short streak, where most days are spent and little is at stake, gets few messages.
    """

    share: float = 0.005
    least: float = 0.5
    most: float = 3.0

    def points(self, values: OutcomeValues) -> float:
        return min(
            max(self.share * values.unchanged / values.value_per_point, self.least), self.most
        )


WORTH_A_CHANGE = ChangeMargin()  # docs/rule.md has the evidence
WORTH_A_WAIT = 0.25  # points
UNSETTLED = 3  # a gain of up to this many margins is held back if a lineup to come might undo it
NOTICE = timedelta(hours=1)  # nothing is held back nearer a lock than this


class Reason(NamedTuple):
    """Why the advice is what it is. The figures are plain JSON values; render/ has the words."""

    code: str
    figures: dict[str, Any]


@dataclass(frozen=True)
class Advice:
    picks: Picks  # what to enter if the player looks no more today
    reason: Reason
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
        self._values = Outlook.solve(self.goal, later_days, record).outcome_values(standing)
        self._guide = self._values if self._values.value_per_point else NOTHING_AT_STAKE
        self._standing, self._days = standing, days

    def value(self, picks: Sequence[Candidate]) -> float:
        """The chance of the goal if these none, one or two picks are entered today."""
        return value_of(picks, self._values)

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
        planner = Planner(candidates, now, guide, self._news)
        plan = planner.best_plan(max(options, key=options.__getitem__))
        if keep is not None:
            plan = planner.apply_hysteresis(tuple(keep), plan)
        picks = plan.picks
        rivals = [points for option, points in options.items() if len(option) != len(picks)]
        best_last = sorted([picks, *options], key=lambda one: (len(one), self.value(one)))
        return Advice(
            picks=picks,
            reason=self._reason(plan, candidates),
            close_call=any(abs(rival - points_of(picks, guide)) < CLOSE_CALL for rival in rivals),
            goal=self.goal,
            goal_chance=self.value(picks),
            win_chance=self.win_chance(picks),
            alternatives={ACTIONS[len(one)]: self.value(one) for one in best_last},
            backup=best_backup(picks, candidates, guide) if lock_of(picks) > now else None,
            wait_until=plan.wait_until,
        )

    def _reason(self, plan: Plan, candidates: Sequence[Candidate]) -> Reason:
        values, standing, code = self._values, self._standing, plan.code
        if code in ACTIONS and not candidates:
            code = "no_batters"
        elif code in ACTIONS and not values.value_per_point:
            code = "nothing_at_stake"
        picked = {pick.batter_id for pick in plan.picks}
        others = sorted((one.p for one in candidates if one.batter_id not in picked), reverse=True)
        figures = {
            "target": self._target,
            "goal": self.goal,
            "reached": self._reached,
            "in_reach": values.two_hits > 0,
            "streak": standing.streak,
            "days": self._days,  # counting today
            "saver_covers": standing.saver and standing.streak in SAVER_RANGE,
            "nothing_to_lose": values.unchanged <= values.miss,
            "needs_double": values.one_hit <= values.miss,
            "teammates": len(plan.picks) == 2 and are_teammates(*plan.picks),
            "chances": [float(pick.p) for pick in plan.passed_over or plan.picks],
            "next_best": [float(p) for p in others[:2]],
            "single_threshold": values.single_threshold(),
            "second_threshold": values.second_threshold(),
            "double_threshold": values.double_threshold(),
        }
        return Reason(code, figures)


class Plan(NamedTuple):
    picks: Picks
    code: str  # of the Reason
    wait_until: datetime | None
    passed_over: Picks = ()  # the early picks that waiting gives up


@dataclass(frozen=True)
class Planner:
    """For one look at the batters whose games are still open."""

    candidates: Sequence[Candidate]
    now: datetime
    values: OutcomeValues
    news: LineupNews

    def best_plan(self, best: Picks) -> Plan:
        """The best picks as things stand, unless later lineups are worth letting its lock go."""
        picks, earliest = best, self.now
        while (waiting := self._waiting_points(picks)) > WORTH_A_WAIT:
            later = best_picks(self._open_at(lock_of(picks)), self.values)
            if self._points(later) + waiting - WORTH_A_WAIT <= self._points(picks):
                break
            picks, earliest = later, lock_of(picks)
        awaited = self._awaited(picks, earliest)
        if picks == best:
            return Plan(picks, ACTIONS[len(picks)], next_look(awaited, lock_of(picks), earliest))
        awaited = awaited or leaders(self._projected(earliest), 1)
        return Plan(picks, "waiting", next_look(awaited, lock_of(picks), earliest), best)

    def apply_hysteresis(self, keep: Picks, new: Plan) -> Plan:
        """What the player already has, unless the new plan is clearly better."""
        if set(keep) == set(new.picks):
            return new._replace(picks=keep)
        if lock_of(keep) <= self.now:
            return Plan(keep, "locked", None)
        deadline = min(lock_of(keep), lock_of(new.picks))
        patient = deadline - self.now > NOTICE
        hoped = self._if_started(keep, deadline) if patient else keep
        gain = self._points(new.picks) - max(self._points(keep), self._points(hoped))
        if lock_of(keep) < lock_of(new.picks):
            gain += self._waiting_points(keep)
        elif lock_of(new.picks) < lock_of(keep):
            gain -= self._waiting_points(new.picks)
        if gain <= self._margin:
            look = next_look(self._awaited(keep, self.now), lock_of(keep), self.now)
            return Plan(keep, "kept", look)
        due = [one for one in self._projected(self.now) if is_out_by(one, deadline)]
        doubts = [one for one in new.picks if one in due] or self._threats(new.picks, due)
        if patient and doubts and gain <= UNSETTLED * self._margin:
            return Plan(keep, "holding", next_look(doubts, deadline, self.now))
        return new

    @property
    def _margin(self) -> float:
        return WORTH_A_CHANGE.points(self.values)

    def _points(self, picks: Picks) -> float:
        return points_of(picks, self.values)

    def _open_at(self, moment: datetime) -> list[Candidate]:
        return [one for one in self.candidates if one.locks_at > moment]

    def _projected(self, moment: datetime) -> list[Candidate]:
        return [one for one in self._open_at(moment) if not one.lineup_posted]

    def _if_started(self, picks: Picks, deadline: datetime) -> Picks:
        """Doubt about a lineup that will be out before the deadline is no cause to switch yet."""
        pairs = zip(picks, self.news.started(picks), strict=True)
        return tuple(started if is_out_by(pick, deadline) else pick for pick, started in pairs)

    def _waiting_points(self, early: Picks) -> float:
        """What committing to `early` gives up. Until its own lineup is out, that can wait too."""
        lock = lock_of(early)
        if not early or not all(pick.lineup_posted for pick in early if pick.locks_at == lock):
            return 0.0
        later = self._open_at(lock)
        return value_of_waiting(later, lock, self.values, self.news) / self.values.value_per_point

    def _awaited(self, picks: Picks, earliest: datetime) -> list[Candidate]:
        projected = [pick for pick in picks if not pick.lineup_posted]
        return projected or self._threats(picks, self._projected(earliest))

    def _threats(self, picks: Picks, projected: Sequence[Candidate]) -> list[Candidate]:
        """Batters whose lineups, out in time and a little kind, would overturn the picks."""
        lock = lock_of(picks)
        in_time = leaders([one for one in projected if is_out_by(one, lock)])
        if not in_time:
            return []
        best = best_picks([*picks, *self.news.started(in_time, luck=1)], self.values)
        overturns = self._points(best) - self._points(picks) > (self._margin if picks else 0)
        return [one for one in best if overturns and not one.lineup_posted]
