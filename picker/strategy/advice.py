"""The adviser: today's action and its reason, and what the days ahead are likely to bring."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, NamedTuple

import numpy as np

from picker.baseball import Table
from picker.contest.clock import eastern
from picker.contest.goal import choose_goal
from picker.contest.streak import ACTIONS, SAVER_RANGE, Standing
from picker.strategy.candidates import (
    Candidate,
    Picks,
    are_teammates,
    best_backup,
    best_of_each_kind,
    leaders,
    lock_of,
    points_of,
    value_of,
)
from picker.strategy.future_days import GameDay, PastDays
from picker.strategy.looks import ALWAYS, ENTRY_TIME, Looks
from picker.strategy.outcomes import PASS, OutcomeValues
from picker.strategy.plans import MessageTime, Plan, Planner
from picker.strategy.solver import Outlook, require_target, solve_calendar
from picker.strategy.waiting import AWAITED, play_out

type Periods = Sequence[tuple[datetime, datetime]]

CLOSE_CALL = 0.5  # percentage points of one pick's hit chance


def forecast_spread(days_ahead: int, starters_guessed: bool = True) -> float:
    """How far a hit chance is taken to move before its day. See benchmarks/days_ahead.py."""
    return 0.009 + 0.002 * days_ahead if starters_guessed else 0.004 * days_ahead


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


class Wait(NamedTuple):
    """How long a player who passes today can expect to go without a pick."""

    days: float  # the mean number of calendar days until his next pick; 1 is tomorrow
    likely_day: date  # by then he is more likely than not to have played


class Adviser:
    """For one player on one day. `later_days` are those after today on which he can pick."""

    def __init__(
        self, target: int, standing: Standing, later_days: Sequence[GameDay], past_forecasts: Table
    ) -> None:
        require_target(target)
        self._target, self._standing, self._record = target, standing, past_forecasts
        self._later = tuple(day for day in later_days if day.is_playable)
        self._reached = max(standing.best, standing.streak) >= target
        self.goal = choose_goal(target, standing.streak, standing.best, 1 + len(self._later))
        self._past = PastDays.of(past_forecasts)
        self._solution = solve_calendar(self.goal, self._later, self._past)
        self._values = self._values_before(0)

    def on(self, day: date) -> Adviser:
        """The adviser for a later day if the streak is then as it is now, to price its picks."""
        later = [each for each in self._later if each.date > day]
        return Adviser(self._target, self._standing, later, self._record)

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
        windows: Periods | None = None,
    ) -> Advice:
        """The best plan for a player who is looking now, and can look again in these `windows`.

        With no `windows` he is always there. `keep` is the advice already given: it stands unless
        something is clearly better.
        """
        planner = self._planner(candidates, now, windows)
        candidates, guide = planner.candidates, planner.values
        options = {
            option: points_of(option, guide) for option in best_of_each_kind(candidates, guide)
        }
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

    def best_message_time(
        self, candidates: Sequence[Candidate], now: datetime, windows: Periods | None
    ) -> datetime | None:
        """When one message helps most in his current or next window; `now` if it is due.

        None if no pick can be entered in that window.
        """
        timing = self.message_time(candidates, now, windows)
        return timing.at if timing else None

    def message_time(
        self, candidates: Sequence[Candidate], now: datetime, windows: Periods | None
    ) -> MessageTime | None:
        """`best_message_time`, and whether that window is worth a message at all.

        Ask again as lineups are posted. His last useful window is always worth one.
        """
        return self._planner(candidates, now, windows).message_time()

    def play_chance(
        self, day: date, candidates: Sequence[Candidate] = (), spread: float = 0.01
    ) -> float:
        """The chance that one of the later days will be worth playing at the present streak.

        Without that day's projected `candidates`, it is judged by similar past days. `spread` is
        the standard deviation of the change in their chances between now and then.
        """
        index = next((n for n, each in enumerate(self._later) if each.date == day), None)
        if index is None:
            return 0.0
        values = self._values_before(index + 1).guide()
        if not candidates:
            return float(np.mean(values.expected(self._solution.days[index]).argmax(axis=0) > 0))
        looks = Looks(eastern(day, time()), self._later[index].windows or ALWAYS)
        first = min(first for first, _ in looks.windows)
        in_time = [one for one in candidates if looks.minute(one.locks_at) - ENTRY_TIME >= first]
        if not in_time:
            return 0.0
        scenarios = self._past.news.scenarios(leaders(in_time, AWAITED), looks, spread)
        return float(np.mean((play_out(scenarios, values, (1, 2), PASS) != PASS).any(axis=1)))

    def expected_wait(
        self, today: date, projected: Mapping[date, Sequence[Candidate]] | None = None
    ) -> Wait | None:
        """After a pass today. `projected` holds the candidates of any days that have forecasts.

        None if he is unlikely to play again this season.
        """
        waiting, days, likely_day = 1.0, 0.0, None
        for day, *_ in self._later:
            spread = forecast_spread((day - today).days)
            plays = waiting * self.play_chance(day, (projected or {}).get(day, ()), spread)
            waiting, days = waiting - plays, days + plays * (day - today).days
            if waiting <= 0.5:
                likely_day = likely_day or day
            if waiting < 1e-3:
                break
        return Wait(days / (1 - waiting), likely_day) if likely_day else None

    def _values_before(self, index: int) -> OutcomeValues:
        """For a pick made the day before that later day."""
        return Outlook(self.goal, self._solution.values[index]).outcome_values(self._standing)

    def _planner(
        self, candidates: Sequence[Candidate], now: datetime, windows: Periods | None
    ) -> Planner:
        still_open = [one for one in candidates if one.locks_at > now]
        return Planner(still_open, Looks.after(now, windows), self._values.guide(), self._past.news)

    def _reason(self, plan: Plan, candidates: Sequence[Candidate]) -> Reason:
        values, standing, code = self._values, self._standing, plan.code
        if code is None and not candidates:
            code = "no_batters"
        elif code is None:
            code = ACTIONS[len(plan.picks)] if values.value_per_point else "nothing_at_stake"
        picked = {pick.batter_id for pick in plan.picks}
        others = sorted((one.p for one in candidates if one.batter_id not in picked), reverse=True)
        figures = {
            "target": self._target,
            "goal": self.goal,
            "reached": self._reached,
            "in_reach": values.two_hits > 0,
            "streak": standing.streak,
            "days": 1 + len(self._later),  # counting today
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
