"""Timing within today: commit or wait, when to look again, and when advice is worth changing.

Gains are in points. A point is what one percentage point of a pick's hit chance is worth today.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np

from picker.strategy.candidates import Candidate, Picks, best_picks, leaders, lock_of, points_of
from picker.strategy.looks import EARLIEST_LINEUP, ENTRY_TIME, LATEST_LINEUP, Looks
from picker.strategy.outcomes import PASS, OutcomeValues, outcome_probs, pick_combinations
from picker.strategy.waiting import AWAITED, LineupNews, is_posted_by, play_out, value_of_waiting


class ChangeMargin(NamedTuple):
    """Advice changes for a share of the chance of the goal, held between two numbers of points.

    So a short streak, where most days are spent and little is at stake, gets few messages.
    """

    share: float = 0.005
    least: float = 0.5
    most: float = 3.0

    def points(self, values: OutcomeValues) -> float:
        points = self.share * values.unchanged / values.value_per_point
        return min(max(points, self.least), self.most)


WORTH_A_CHANGE = ChangeMargin()  # docs/rule.md has the evidence
WORTH_A_WAIT = 0.25  # points
NEGLIGIBLE = 0.05  # points
UNSETTLED = 3  # a gain of up to this many margins is held back if a lineup to come might undo it
# The rest are in minutes.
PATIENCE = 50  # no change is held back when his last look is nearer than this
LOOK_LEADS = (120, 60, 30, 15)  # when to look again before a lock; by 120 most lineups are out
MESSAGE_NOTICE = 30  # a message comes this long before the lock, if his window allows


class Plan(NamedTuple):
    picks: Picks
    wait_until: datetime | None
    code: str | None = None  # of the Reason, when these are not simply the best picks
    passed_over: Picks = ()  # the early picks that waiting gives up


class MessageTime(NamedTuple):
    at: datetime
    worthwhile: bool  # False if he may as well wait for a later window


@dataclass(frozen=True)
class Planner:
    """For the batters whose games are still open. Minutes count from now, the looks' origin."""

    candidates: Sequence[Candidate]
    looks: Looks
    values: OutcomeValues
    news: LineupNews

    def best_plan(self, best: Picks) -> Plan:
        """The best picks as things stand, unless later lineups are worth letting their lock go."""
        picks, earliest = best, 0.0
        while (waiting := self._waiting_points(picks)) > WORTH_A_WAIT:
            later = best_picks(self._open_after(self._last_look(picks)), self.values)
            if self._points(later) + waiting - WORTH_A_WAIT <= self._points(picks):
                break
            picks, earliest = later, self._last_look(picks)
        awaited = self._awaited(picks, earliest)
        if picks == best:
            return Plan(picks, self._next_look(awaited, picks))
        awaited = awaited or leaders(self._projected(earliest), 1)
        return Plan(picks, self._next_look(awaited, picks, earliest), "waiting", best)

    def apply_hysteresis(self, keep: Picks, new: Plan) -> Plan:
        """What the player already has, unless the new plan is clearly better."""
        if set(keep) == set(new.picks):
            return new._replace(picks=keep)
        if lock_of(keep) <= self.looks.origin:
            return Plan(keep, None, "locked")
        both = (*keep, *new.picks)
        deadline = self._last_look(both)
        patient = deadline > PATIENCE
        hoped = self._if_started(keep, deadline) if patient else keep
        gain = self._points(new.picks) - max(self._points(keep), self._points(hoped))
        if self._last_look(keep) < self._last_look(new.picks):
            gain += self._waiting_points(keep)
        elif self._last_look(new.picks) < self._last_look(keep):
            gain -= self._waiting_points(new.picks)
        if gain <= self._margin:
            return Plan(keep, self._next_look(self._awaited(keep), keep), "kept")
        due = [one for one in self._projected() if is_posted_by(one, deadline, self.looks)]
        doubts = [one for one in new.picks if one in due] or self._threats(new.picks, due)
        if patient and doubts and gain <= UNSETTLED * self._margin:
            return Plan(keep, self._next_look(doubts, both), "holding")
        return new

    def message_time(self) -> MessageTime | None:
        """The best moment for one message in the first window. None if no pick is open in it."""
        if not self.looks.windows:
            return None
        (first, last), *rest = self.looks.windows
        minute, later_looks = self.looks.minute, Looks(self.looks.origin, tuple(rest))
        in_time = [one for one in self.candidates if minute(one.locks_at) >= first + ENTRY_TIME]
        if not in_time:
            return None
        later = [one for one in in_time if later_looks.last_before(one.locks_at) > 0]
        early = [one for one in in_time if not later_looks.last_before(one.locks_at)]
        end = max(first, last - ENTRY_TIME)
        if not early:
            return MessageTime(self.looks.moment(end), False)

        skipping = self.values.unchanged
        if later:
            scenarios = self.news.scenarios(leaders(later, AWAITED), later_looks)
            skipping = self.values.expected(play_out(scenarios, self.values, (1, 2), PASS)).mean()
        contenders = [*leaders(early, AWAITED), *leaders(later, 2)]
        contenders.sort(key=lambda one: one.locks_at)
        scenarios = self.news.scenarios(contenders, self.looks)
        locks = np.array([minute(one.locks_at) for one in contenders])
        # Lineups only accumulate, so the best moment is when they are out or just before a lock.
        moments = np.concatenate([[first], locks - LATEST_LINEUP, locks - MESSAGE_NOTICE])
        moments = np.unique(np.clip(moments, first, end))
        firsts = np.concatenate([pick_combinations(len(locks), size)[:, 0] for size in (1, 2)])
        must_commit = np.array([one not in later for one in contenders])[firsts]

        def points_at(moment: float) -> float:
            seen = scenarios.seen_at(moment)
            outcomes = np.hstack([outcome_probs(scenarios.who, seen, size) for size in (1, 2)])
            enterable = must_commit & (
                (locks[firsts] - MESSAGE_NOTICE >= moment) | (moment == first)
            )
            best = self.values.expected(outcomes[:, enterable]).max(axis=1, initial=skipping)
            return float((best.mean() - skipping) / self.values.value_per_point)

        points = np.array([points_at(moment) for moment in moments])
        # Of moments that are about as good, the earliest leaves him the most time.
        best = moments[np.argmax(points >= points.max() - NEGLIGIBLE)]
        worthwhile = not later or bool(points.max() > NEGLIGIBLE)
        return MessageTime(self.looks.moment(float(best)), worthwhile)

    @property
    def _margin(self) -> float:
        return WORTH_A_CHANGE.points(self.values)

    def _points(self, picks: Picks) -> float:
        return points_of(picks, self.values)

    def _last_look(self, picks: Sequence[Candidate]) -> float:
        return self.looks.last_before(lock_of(picks))

    def _open_after(self, minute: float) -> list[Candidate]:
        """Those whom he can still pick at a look after that minute."""
        return [one for one in self.candidates if self.looks.last_before(one.locks_at) > minute]

    def _projected(self, minute: float = 0) -> list[Candidate]:
        return [one for one in self._open_after(minute) if not one.lineup_posted]

    def _if_started(self, picks: Picks, deadline: float) -> Picks:
        """Doubt about a lineup that will be out before the deadline is no cause to switch yet."""
        pairs = zip(picks, self.news.started(picks), strict=True)
        return tuple(
            started if is_posted_by(pick, deadline, self.looks) else pick for pick, started in pairs
        )

    def _waiting_points(self, early: Picks) -> float:
        """What committing to `early` gives up.

        That is nothing while their own lineup is awaited and he can look again before their lock.
        """
        lock, look = lock_of(early), self._last_look(early)
        unposted = any(not pick.lineup_posted for pick in early if pick.locks_at == lock)
        if not early or (unposted and look > 0):
            return 0.0
        value = value_of_waiting(self._open_after(look), look, self.looks, self.values, self.news)
        return value / self.values.value_per_point

    def _awaited(self, picks: Picks, earliest: float = 0) -> list[Candidate]:
        """The batters whose lineups are a reason to look again."""
        look = self._last_look(picks)
        projected = [
            pick
            for pick in picks
            if not pick.lineup_posted and is_posted_by(pick, look, self.looks, EARLIEST_LINEUP)
        ]
        return projected or self._threats(picks, self._projected(earliest))

    def _threats(self, picks: Picks, projected: Sequence[Candidate]) -> list[Candidate]:
        """Batters who would overturn the picks if their lineups came in time, a bit above par."""
        look, looks = self._last_look(picks), self.looks
        in_time = [
            one
            for one in projected
            if is_posted_by(one, min(look, looks.last_before(one.locks_at)), looks)
        ]
        if not in_time:
            return []
        best = best_picks([*picks, *self.news.started(leaders(in_time), luck=1)], self.values)
        overturns = self._points(best) - self._points(picks) > (self._margin if picks else 0)
        return [one for one in best if overturns and not one.lineup_posted]

    def _next_look(
        self, awaited: Sequence[Candidate], picks: Picks, earliest: float = 0
    ) -> datetime | None:
        """His first look once the awaited lineups should be out, or else his last one in time."""
        deadline = self._last_look([*picks, *awaited])
        if not awaited or deadline <= earliest:
            return None
        lock = self.looks.minute(lock_of([*picks, *awaited]))
        due = self.looks.minute(max(one.locks_at for one in awaited)) - LOOK_LEADS[0]
        ideal = [min(due, lock - LOOK_LEADS[-2]), *(lock - lead for lead in LOOK_LEADS[1:])]
        wanted = next((look for look in ideal if look > earliest), deadline)
        return self.looks.moment(min(self.looks.first_from(wanted), deadline))
