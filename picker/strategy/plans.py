"""Timing: whether to commit or wait, when to look again, and when advice is worth changing.

Gains are in points: what one percentage point of a pick's hit chance is worth at today's stakes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from picker.strategy.candidates import Candidate, Picks, best_entry, leaders, lock_of, points_of
from picker.strategy.reasons import Reasons
from picker.strategy.stakes import Stakes
from picker.strategy.waiting import LineupNews, is_out_by, next_look, worth_of_waiting


class ChangeMargin(NamedTuple):
    """Advice changes for a share of the chance of the goal, held between two numbers of points.

    So a short streak, where most days are spent and little is at stake, gets few messages.
    """

    share: float = 0.005
    least: float = 0.5
    most: float = 3.0

    def points(self, stakes: Stakes) -> float:
        return min(max(self.share * stakes.stay / stakes.point, self.least), self.most)


WORTH_A_CHANGE = ChangeMargin()  # docs/rule.md has the evidence
WORTH_A_WAIT = 0.25  # points
UNSETTLED = 3  # a gain of up to this many margins is held back if a lineup to come might undo it
NOTICE = timedelta(hours=1)  # nothing is held back nearer a lock than this


class Plan(NamedTuple):
    picks: Picks
    reason: str
    wait_until: datetime | None


@dataclass(frozen=True)
class Planner:
    """For one look at the batters whose games are still open."""

    candidates: Sequence[Candidate]
    now: datetime
    stakes: Stakes
    news: LineupNews
    reasons: Reasons

    def afresh(self, best: Picks) -> Plan:
        """The best entry as things stand, unless later lineups are worth letting its lock go."""
        picks, earliest = best, self.now
        while (waiting := self._waiting_points(picks)) > WORTH_A_WAIT:
            later = best_entry(self._open_at(lock_of(picks)), self.stakes)
            if self._points(later) + waiting - WORTH_A_WAIT <= self._points(picks):
                break
            picks, earliest = later, lock_of(picks)
        awaited = self._awaited(picks, earliest)
        if picks == best:
            reason = self.reasons.best(picks, self.candidates)
        else:
            reason = self.reasons.waiting(best)
            awaited = awaited or leaders(self._projected(earliest), 1)
        return Plan(picks, reason, next_look(awaited, lock_of(picks), earliest))

    def steadied(self, keep: Picks, new: Plan) -> Plan:
        """What the player already has, unless the new plan is clearly better."""
        if set(keep) == set(new.picks):
            return new._replace(picks=keep)
        if lock_of(keep) <= self.now:
            return Plan(keep, self.reasons.locked(keep), None)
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
            return Plan(keep, self.reasons.kept(keep), look)
        due = [one for one in self._projected(self.now) if is_out_by(one, deadline)]
        doubts = [one for one in new.picks if one in due] or self._threats(new.picks, due)
        if patient and doubts and gain <= UNSETTLED * self._margin:
            return Plan(keep, self.reasons.holding(keep), next_look(doubts, deadline, self.now))
        return new

    @property
    def _margin(self) -> float:
        return WORTH_A_CHANGE.points(self.stakes)

    def _points(self, picks: Picks) -> float:
        return points_of(picks, self.stakes)

    def _open_at(self, moment: datetime) -> list[Candidate]:
        return [one for one in self.candidates if one.locks_at > moment]

    def _projected(self, moment: datetime) -> list[Candidate]:
        return [one for one in self._open_at(moment) if not one.confirmed]

    def _if_started(self, picks: Picks, deadline: datetime) -> Picks:
        """Doubt about a lineup that will be out before the deadline is no cause to switch yet."""
        pairs = zip(picks, self.news.started(picks), strict=True)
        return tuple(started if is_out_by(pick, deadline) else pick for pick, started in pairs)

    def _waiting_points(self, early: Picks) -> float:
        """What committing to `early` gives up. Until its own lineup is out, that can wait too."""
        lock = lock_of(early)
        if not early or not all(pick.confirmed for pick in early if pick.locks_at == lock):
            return 0.0
        later = self._open_at(lock)
        return worth_of_waiting(later, lock, self.stakes, self.news) / self.stakes.point

    def _awaited(self, picks: Picks, earliest: datetime) -> list[Candidate]:
        projected = [pick for pick in picks if not pick.confirmed]
        return projected or self._threats(picks, self._projected(earliest))

    def _threats(self, picks: Picks, projected: Sequence[Candidate]) -> list[Candidate]:
        """Batters whose lineups, out in time and a little kind, would overturn the picks."""
        lock = lock_of(picks)
        in_time = leaders([one for one in projected if is_out_by(one, lock)])
        if not in_time:
            return []
        best = best_entry([*picks, *self.news.started(in_time, luck=1)], self.stakes)
        overturns = self._points(best) - self._points(picks) > (self._margin if picks else 0)
        return [one for one in best if overturns and not one.confirmed]
