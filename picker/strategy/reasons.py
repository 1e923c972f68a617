"""The advice in one plain line."""

from collections.abc import Sequence
from dataclasses import dataclass

from picker.contest.goal import goal_news
from picker.contest.streak import SAVER_RANGE, Standing
from picker.strategy.candidates import Candidate, Picks, are_teammates
from picker.strategy.stakes import Stakes

NO_BATTERS = "no batter is left to pick today"


@dataclass(frozen=True)
class Reasons:
    target: int
    goal: int
    standing: Standing
    days: int  # left, counting today
    stakes: Stakes

    def in_full(self, reason: str) -> str:
        """Says first when the target is no longer what is being played for."""
        in_reach = self.stakes.two > 0
        if in_reach and self.goal == self.target:
            return reason
        reached = max(self.standing.best, self.standing.streak) >= self.target
        return f"{goal_news(self.target, self.goal, reached=reached, in_reach=in_reach)}; {reason}"

    def best(self, picks: Picks, candidates: Sequence[Candidate]) -> str:
        if not candidates:
            return NO_BATTERS
        if not self.stakes.point:
            return (
                "he is simply the likeliest to play and hit"
                if picks
                else "no pick is likely to hit"
            )
        if not picks:
            return self._pass(*sorted((one.p for one in candidates), reverse=True)[:2])
        if len(picks) == 2:
            return self._double(*picks)
        others = [one.p for one in candidates if one.batter != picks[0].batter]
        return self._single(picks[0].p, max(others, default=None))

    def waiting(self, early: Picks) -> str:
        return f"waiting for later lineups is worth more than an early {_chances(early)}"

    def kept(self, picks: Picks) -> str:
        return f"nothing is clearly better than {_chances(picks)} {self._situation}"

    def holding(self, picks: Picks) -> str:
        return f"staying with {_chances(picks)} until more lineups are out"

    def locked(self, picks: Picks) -> str:
        return f"locked at {_chances(picks)}"

    @property
    def _situation(self) -> str:
        when = "on the last day" if self.days == 1 else f"with {self.days} days left"
        return f"at {self.standing.streak} {when}"

    def _pass(self, best: float, next_best: float = 0) -> str:
        single, double = self.stakes.least_single(), self.stakes.least_double()
        if single is not None:
            shown, needed = _apart(best, single)
            pair = f", or {_two_at(double, next_best)}" if double and double < single else ""
            return f"best today is {shown}; {self._situation} you need {needed}{pair}"
        if double is not None:
            return (
                f"{self._situation} only a double helps, and it takes {_two_at(double, next_best)}"
            )
        return f"{self._situation} no pick can help today"

    def _single(self, p: float, next_best: float | None) -> str:
        shown, needed = _apart(p, self.stakes.least_single() or 0)
        if self.stakes.stay <= self.stakes.miss:
            reason = f"his chance is {shown}; {self._situation} there is nothing to lose"
        else:
            reason = f"his chance is {shown}; {self._situation}{self._cover} you need {needed}"
        second = self.stakes.least_second()
        if self.standing.streak + 1 == self.goal:
            return f"{reason}, and one hit makes {self.goal}"
        if second is None:
            return f"{reason}, and a second pick would not help"
        if next_best is not None and next_best < second:
            return f"{reason}, and {_apart(next_best, second)[1]} for a second pick"
        return reason

    def _double(self, first: Candidate, second: Candidate) -> str:
        both, least = f"their chances are {_chances((first, second))}", self.stakes.least_second()
        if self.stakes.one <= self.stakes.miss:
            return f"{both}; {self._situation} only a double keeps {self.goal} in reach"
        if least is not None and second.p >= least:
            needed = _apart(second.p, least)[1]
            return f"{both}; {self._situation}{self._cover} a second pick needs {needed}"
        if least is not None and are_teammates(first, second):
            return f"{both}; {self._situation} that is just enough, as teammates hit together"
        return f"{both}; {self._situation} a second pick helps in case one does not bat"

    @property
    def _cover(self) -> str:
        covered = self.standing.saver and self.standing.streak in SAVER_RANGE
        return " and the saver" if covered else ""


def _percent(chance: float) -> str:
    return f"{chance:.0%}"


def _chances(picks: Picks) -> str:
    return " and ".join(_percent(pick.p) for pick in picks) or "a pass"


def _two_at(needed: float, next_best: float) -> str:
    """Two who clear the bar are passed over only when one of them may not bat."""
    return f"two {'sure starters ' * (next_best >= needed)}at {_apart(next_best, needed)[1]}"


def _apart(one: float, other: float) -> tuple[str, str]:
    """With a decimal where whole percentages would hide the difference."""
    if _percent(one) != _percent(other):
        return _percent(one), _percent(other)
    return f"{one:.1%}", f"{other:.1%}"
