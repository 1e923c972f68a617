"""Optimal stopping within a day: commit to a pick at its lock, or wait for later lineups."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from statistics import NormalDist
from typing import Self

import numpy as np

from picker.baseball import Floats, Table
from picker.strategy.candidates import Candidate, leaders, probs_of, table_of
from picker.strategy.outcomes import (
    PASS,
    OutcomeValues,
    PickProbs,
    outcome_probs,
    pick_combinations,
)

# At one lock, the lineups of games that lock up to this many minutes later are out. They come
# about three hours before a game, and a person needs some time to act on them.
FORESIGHT = 150
SCENARIOS = 64
AWAITED = 8  # leaders among the later games
ENOUGH_ROWS = 30  # to measure the news from the record
MINUTE = timedelta(minutes=1)
# Looks before a lock. By the first, nearly every lineup is out; the last leaves time to act.
LOOKS = tuple(minutes * MINUTE for minutes in (120, 60, 30, 15))


@dataclass(frozen=True, eq=False)
class LockScenarios:
    """Many days at once. Every array is [day, batter], with batters in the order of their locks."""

    who: Table  # with the fields batter, game and team
    locks: Table  # in minutes
    projected: PickProbs
    posted: PickProbs

    def seen_at(self, minute: Table | float) -> PickProbs:
        return self.posted.where(self.locks <= minute + FORESIGHT, self.projected)


def play_out(
    scenarios: LockScenarios, values: OutcomeValues, sizes: Collection[int], otherwise: Floats
) -> Floats:
    """The move that each day ends in, at the chances known when it locks.

    At each lock the player commits unless a later entry looks better. One whose lineups are all
    still to come is credited with what waiting for such lineups has gained, on average, on these
    days. The last lock is settled first, so that the gain is known.
    """
    days, batters = scenarios.locks.shape
    rows, floor = np.arange(days), float(values.expected(otherwise))
    endings = np.tile(otherwise, (batters + 1, days, 1))  # for a player still free at each turn
    for turn in reversed(range(batters)):
        minute = scenarios.locks[:, turn, None]
        who, probs = scenarios.who[:, turn:], scenarios.seen_at(minute)[:, turn:]
        outcomes = np.hstack([outcome_probs(who, probs, size) for size in sizes])
        turns = turn + np.concatenate(
            [pick_combinations(batters - turn, size)[:, 0] for size in sizes]
        )
        if not len(turns):
            continue
        expected, seen = (
            values.expected(outcomes),
            (scenarios.locks <= minute + FORESIGHT).sum(axis=1),
        )
        unseen = turns >= seen[:, None]
        continuation = np.where(unseen, expected, floor).max(axis=1, initial=floor)
        if (waiting := unseen.any(axis=1)).any():
            continuation[waiting] += (values.expected(endings[seen, rows]) - continuation)[
                waiting
            ].mean()
        best = np.where(unseen, -np.inf, expected).argmax(axis=1)
        commits = (turns[best] == turn) & (expected[rows, best] >= continuation)
        endings[turn] = np.where(commits[:, None], outcomes[rows, best], endings[turn + 1])
    first: Floats = endings[0]
    return first


@dataclass(frozen=True)
class LineupNews:
    """How a projected batter's chances move once his lineup is posted."""

    starter_pass: float = 0.003
    bench_pass: float = 0.75
    bench_p: float = 0.24
    surprise: float = 0.007  # standard deviation of a starter's p, from his slot and the weather

    @classmethod
    def of(cls, record: Table) -> Self:
        projected, started = ~np.isnan(record["morning_p"]), record["started"]
        starters, bench = projected & started, projected & ~started
        if min(starters.sum(), bench.sum()) < ENOUGH_ROWS:
            return cls()
        p, passes = record["p"], record["pass_chance"]
        usual = passes[starters].mean(), passes[bench].mean(), p[bench].mean()
        morning = PickProbs.of(
            record["morning_p"][starters], record["morning_pass_chance"][starters]
        )
        _, expected = cls(*usual).split(morning)
        return cls(*usual, float(np.std(p[starters] - expected)))

    def split(self, projected: PickProbs) -> tuple[Floats, Floats]:
        """The chance of starting, and p as a starter, that add up to these chances."""
        starts = (self.bench_pass - projected.void) / (self.bench_pass - self.starter_pass)
        starts = np.clip(starts, 1 / SCENARIOS, 1)
        from_bench = (1 - starts) * (1 - self.bench_pass) * self.bench_p
        counts = np.minimum(starts * (1 - self.starter_pass), 1 - projected.void)
        return starts, np.clip((projected.hit - from_bench) / np.maximum(counts, 1e-9), 0, 1)

    def started(self, candidates: Sequence[Candidate], luck: float = 0) -> list[Candidate]:
        """With each likely starter in his lineup, `luck` standard deviations above expectation."""
        starts, p = self.split(probs_of(table_of(candidates)))
        p = np.minimum(p + luck * self.surprise, 1)
        return [
            one._replace(p=chance, pass_chance=self.starter_pass)
            if likely and not one.lineup_posted
            else one
            for one, likely, chance in zip(candidates, starts > 0.5, p.tolist(), strict=True)
        ]

    def scenarios(self, candidates: Sequence[Candidate], origin: datetime) -> LockScenarios:
        """Equally likely ways for the lineups to turn out, with locks counted from `origin`."""
        candidates = sorted(candidates, key=lambda one: one.locks_at)
        table = table_of(candidates)
        projected = probs_of(table)
        starts, p = self.split(projected)
        draws, surprises = _even_draws(len(table))
        starter = PickProbs.of(
            np.clip(p + self.surprise * surprises, 0, 1), np.array(self.starter_pass)
        )
        posted = starter.where(
            draws < starts, PickProbs(np.zeros(1), np.zeros(1))
        )  # never a benched one
        locks = [(one.locks_at - origin) / MINUTE for one in candidates]
        return LockScenarios(
            np.tile(table, (SCENARIOS, 1)),
            np.tile(locks, (SCENARIOS, 1)),
            projected,
            projected.where(np.array([one.lineup_posted for one in candidates]), posted),
        )


def is_out_by(candidate: Candidate, lock: datetime) -> bool:
    """Whether his lineup should be posted in time to act on it before `lock`."""
    return candidate.lineup_posted or (candidate.locks_at - lock) / MINUTE <= FORESIGHT


def value_of_waiting(
    later: Sequence[Candidate], lock: datetime, values: OutcomeValues, news: LineupNews
) -> float:
    """What the lineups that come after `lock` add to the best entry among the later games."""
    later = leaders(later, AWAITED)
    if all(is_out_by(one, lock) for one in later):
        return 0.0
    scenarios = news.scenarios(later, lock)
    blind = np.hstack([outcome_probs(scenarios.who, scenarios.seen_at(0), size) for size in (1, 2)])
    informed = play_out(scenarios, values, (1, 2), PASS)
    gain = values.expected(informed) - values.expected(blind).max(axis=1, initial=values.unchanged)
    return max(float(gain.mean()), 0.0)


def next_look(awaited: Sequence[Candidate], lock: datetime, earliest: datetime) -> datetime | None:
    """When the awaited lineups should be out: after `earliest`, and in time for `lock`."""
    if not awaited:
        return None
    lock = min(lock, *(one.locks_at for one in awaited))
    due = max(one.locks_at for one in awaited) - LOOKS[0]
    looks = [min(due, lock - LOOKS[-2]), *(lock - lead for lead in LOOKS[1:])]
    return next((look for look in looks if look > earliest), earliest + (lock - earliest) / 2)


@cache
def _even_draws(batters: int) -> tuple[Floats, Floats]:
    """A uniform and a normal for each scenario and batter: one fixed Latin hypercube."""
    uniform = (np.arange(SCENARIOS) + 0.5) / SCENARIOS
    normal = np.array([NormalDist().inv_cdf(share) for share in uniform])
    # Squares times unrelated irrationals, modulo 1, shuffle each column differently.
    keys = np.arange(1, SCENARIOS + 1)[:, None] ** 2 * np.sqrt(np.pi + np.arange(2 * batters)) % 1
    orders = keys.argsort(axis=0)
    return uniform[orders[:, :batters]], normal[orders[:, batters:]]
