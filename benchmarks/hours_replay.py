"""Real days replayed as their lineups come out, and the chance of 57 from a way of playing them.

An adviser is too slow to ask at every streak on every day. So a season is first scored exactly for
a clairvoyant player who has the adviser's thresholds: within each day he knows what his later
looks will show. The adviser is then asked at one standing a day, drawn by how much it matters to
that season, and what it loses against him is compounded.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from functools import cache

import numpy as np
from rule_records import TARGET

from picker.baseball import Floats, Table
from picker.contest.clock import eastern
from picker.contest.streak import Standing
from picker.strategy import solver
from picker.strategy.candidates import Candidate
from picker.strategy.future_days import GOLDEN
from picker.strategy.outcomes import NOBODY, PASS, OutcomeValues, PickProbs

type Windows = tuple[tuple[int, int], ...]
type Picked = tuple[int, ...]  # places among a day's rows

MORNING = 9 * 60
LOCK_LEAD, TIME_TO_ENTER, LAST_POLL = 5, 10, 13  # minutes, as the daemon has them
LINEUP_LEADS = (120, 240)  # minutes before the start; Retrosheet has no posting times
WATCHED = 10  # within a window he looks when these leaders' lineups come, and before their locks
STANDINGS, FOLLOWING = solver.standings(TARGET), solver.successors(TARGET)
OPENING = solver.state_index(Standing(), TARGET)


class RealDay:
    """One day's RECORD rows, with a posting time for each lineup. Times are Eastern minutes."""

    def __init__(self, rows: Table) -> None:
        self.rows = rows = rows[np.argsort(rows["start"], kind="stable")]
        self.date = date.fromordinal(rows["day"][0])
        self.locks = rows["start"] - LOCK_LEAD
        sides, side = np.unique(rows[["game", "team"]], return_inverse=True)
        leads = np.random.default_rng(rows["day"][0]).integers(*LINEUP_LEADS, len(sides))
        self.posted_at = rows["start"] - leads[side]
        self.places = {key: n for n, key in enumerate(rows[["batter", "game"]].tolist())}
        self._midnight = eastern(self.date, time())

    def at(self, minute: float) -> datetime:
        return self._midnight + timedelta(minutes=float(minute))

    def minute(self, moment: datetime) -> float:
        return (moment - self._midnight) / timedelta(minutes=1)

    def candidates(self, minute: float, kind: type = Candidate) -> dict[int, Candidate]:
        """By place, those who can still be entered."""
        rows, posted = self.rows, self.posted_at <= minute
        listed = np.where(posted, rows["started"], ~np.isnan(rows["morning_p"]))
        columns = [rows[name] for name in ("batter", "game", "team")]
        for name in ("p", "pass_chance"):
            columns.append(np.where(posted, rows[name], rows[f"morning_{name}"]))
        fields = list(zip(*(column.tolist() for column in columns), strict=True))
        return {
            n: kind(*fields[n], self.at(self.locks[n]), bool(posted[n]))
            for n in np.flatnonzero(listed & (self.locks - TIME_TO_ENTER >= minute)).tolist()
        }

    def next_look(self, after: float, windows: Windows, picked: Picked) -> float | None:
        """His next look: at the edge of a window, or within one when there may be news."""
        leaders = np.argsort(-np.fmax(self.rows["morning_p"], self.rows["p"]))[:WATCHED]
        watched = [*leaders, *picked]
        news = [MORNING, *self.posted_at[watched], *(self.locks[watched] - LAST_POLL)]
        looks = [
            look
            for first, last in windows
            for look in (*news, last, first if first >= MORNING else last)
            if first <= look <= last and look > after
        ]
        return min(looks, default=None)

    def actions(self, windows: Windows) -> Actions:
        return Actions(self, windows)


@cache
def _pairs(count: int) -> tuple[Table, Table]:
    return np.triu_indices(count, 1)


class Actions:
    """The outcome probabilities of a pass, every single and every double on one day."""

    def __init__(self, day: RealDay, windows: Windows) -> None:
        rows, deadlines = day.rows, day.locks - TIME_TO_ENTER
        looks = [np.where(a <= deadlines, np.minimum(b, deadlines), -1) for a, b in windows]
        look, (first, second) = np.max(looks, axis=0), _pairs(len(rows))
        posted = PickProbs.of(rows["p"], rows["pass_chance"])
        morning = PickProbs.of(rows["morning_p"], rows["morning_pass_chance"])
        morning = morning.where(~np.isnan(morning.hit), NOBODY)
        same = {
            name: rows[name][first] == rows[name][second] for name in ("game", "team", "batter")
        }
        possible = np.concatenate([[True], look >= 0, (look[first] >= 0) & ~same["batter"]])

        def table(own: PickProbs, partner: PickProbs) -> Floats:
            doubles = own[first].double(partner, same["game"] & same["team"])
            return np.vstack([PASS, own.single(), doubles]) * possible[:, None]

        partner = posted[second].where(day.posted_at[second] <= look[first], morning[second])
        # As they look at his last look before their lock, and as they turn out.
        self.seen = table(posted.where(day.posted_at <= look, morning), partner)
        self.final = table(posted, posted[second])
        self.batters = len(rows)

    def index(self, picked: Picked) -> int:
        if len(picked) < 2:
            return sum(1 + place for place in picked)
        first, second = _pairs(self.batters)
        return 1 + self.batters + np.argmax((first == min(picked)) & (second == max(picked)))


class ScoredSeason:
    """The clairvoyant player's season. `beliefs` are his values for each next day.

    With no beliefs he knows every later day's forecasts as well.
    """

    def __init__(self, days: Sequence[Actions], beliefs: Sequence[Floats] | None) -> None:
        values, self.days, self.taken, self.after = solver.solve(TARGET, []), days, [], []
        for n, day in reversed(list(enumerate(days))):
            after, believed = values[FOLLOWING], (beliefs[n] if beliefs else values)[FOLLOWING]
            taken = (day.seen @ (believed[1:] - believed[0])).argmax(axis=0)
            values = after[0] + (day.final[taken].T * (after[1:] - after[0])).sum(axis=0)
            self.taken.insert(0, taken)
            self.after.insert(0, after)
        self.chance = values[OPENING]

        self.occupancy = [np.eye(len(values))[OPENING]]  # his chance of each standing, by day
        for day, taken in zip(days, self.taken, strict=True):
            outcomes = day.final[taken].T
            flows = self.occupancy[-1] * np.vstack([1 - outcomes.sum(axis=0), outcomes])
            self.occupancy.append(np.bincount(FOLLOWING.ravel(), flows.ravel(), len(values)))

    def draw(self, n: int, streaks: range = range(TARGET)) -> tuple[int, float]:
        """A state for day n, by its importance, and the weight that makes `loss` unbiased."""
        points = np.array([OutcomeValues(*each).value_per_point for each in self.after[n].T])
        wanted = np.array([standing.streak in streaks for standing in STANDINGS])
        importance = self.occupancy[n] * np.maximum(points, 0) * wanted
        if not importance.any() or not self.chance:
            return OPENING, 0.0
        state = draw_evenly(importance, n)
        return state, importance.sum() / points[state] / self.chance

    def loss(self, n: int, state: int, picked: Picked) -> float:
        """How much chance of the target these picks give up against his."""
        day, values = self.days[n], OutcomeValues(*self.after[n][:, state])
        his, these = values.expected(day.seen[[self.taken[n][state], day.index(picked)]])
        return his - these


def draw_evenly(weights: Floats, n: int) -> int:
    """The nth of a sequence of draws that covers the weights evenly."""
    return int(np.searchsorted(weights.cumsum() / weights.sum(), (n + 1) * GOLDEN % 1))


class Player:
    """Enters the advice at each look. `messages` counts what he is told after the first."""

    def __init__(self, adviser, day: RealDay, windows: Windows, released: type | None = None):
        """`released` is the Candidate class of an adviser that knows nothing of windows."""
        self.adviser, self.day, self.windows, self.released = adviser, day, windows, released
        self.periods = [(day.at(first), day.at(last)) for first, last in windows]
        self.picked: Picked | None = None
        self.messages: Counter[str] = Counter()

    def is_locked(self, minute: float) -> bool:
        return any(self.day.locks[n] - TIME_TO_ENTER < minute for n in self.picked or ())

    def look(self, minute: float, periods=None, only_if_scratched: bool = False) -> None:
        day, held = self.day, self.picked
        scratched = any(
            day.posted_at[n] <= minute and not day.rows["started"][n] for n in held or ()
        )
        if self.is_locked(minute) or (only_if_scratched and not scratched):
            return
        candidates = day.candidates(minute, self.released or Candidate)
        keep = None if held is None or scratched else [candidates[n] for n in held]
        periods = self.periods if periods is None else periods
        hours = () if self.released else (periods,)
        advice = self.adviser.advise(list(candidates.values()), day.at(minute), keep, *hours)
        self.picked = tuple(day.places[pick[:2]] for pick in advice.picks)
        self.messages["scratch"] += scratched
        self.messages["change"] += keep is not None and set(held) != set(self.picked)

    def follow(self, after: float | None = None, only_if_scratched: bool = False) -> Picked:
        """Look whenever there may be news, from the morning message or after that minute."""
        minute = self.morning() - 1e-6 if after is None else after
        while (minute := self.day.next_look(minute, self.windows, self.picked or ())) is not None:
            self.look(minute, only_if_scratched=only_if_scratched)
        return self.picked or ()

    def morning(self) -> float:
        return min(MORNING, self.day.locks[0] - 90)

    def follow_one_message(self, timed: bool) -> Picked:
        """One message, in the morning or at the best time, and another after a scratch."""
        minute = max(self.morning(), self.windows[0][0])
        if timed:
            minute = self.await_message(minute)[0] or minute
        self.look(minute, periods=[] if timed else None)
        return self.follow(minute, only_if_scratched=True)

    def follow_timed_messages(self) -> Picked:
        """At most one message in each window, and another after a scratch."""
        for n, (first, last) in enumerate(self.windows):
            minute, worthwhile = self.await_message(first)
            if worthwhile:
                self.look(minute, self.periods[n + 1 :])
            minute = minute or first
            while minute := self.day.next_look(minute, ((first, last),), self.picked or ()):
                self.look(minute, self.periods[n + 1 :], only_if_scratched=True)
        return self.picked or ()

    def await_message(self, minute: float) -> tuple[float | None, bool]:
        """Ask for the best time again whenever it comes, or there may be news."""
        day = self.day
        while True:
            candidates = list(day.candidates(minute).values())
            timing = self.adviser.message_time(candidates, day.at(minute), self.periods)
            if timing is None or day.minute(timing.at) <= minute:
                return (minute, timing.worthwhile) if timing else (None, False)
            news = day.next_look(minute + 30, self.windows, ())
            minute = min(day.minute(timing.at), news or np.inf)
