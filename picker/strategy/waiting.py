"""Optimal stopping within a day: commit to a pick before its lock, or wait for later lineups."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist
from typing import Self

import numpy as np

from picker.baseball import Floats, Table, where
from picker.strategy.candidates import Candidate, leaders, probs_of, table_of
from picker.strategy.looks import LOCK_TO_START, USUAL_LINEUP, Looks, last_look, posting_time
from picker.strategy.outcomes import (
    NOBODY,
    PASS,
    OutcomeValues,
    PickProbs,
    outcome_probs,
    pick_combinations,
)
from picker.strategy.past_forecasts import BENCH_HIT_CHANCE, BENCH_PASS_CHANCE, STARTER_PASS_CHANCE

SCENARIOS = 64
AWAITED = 8  # how many leaders of the later games are weighed
ENOUGH_ROWS = 30  # to measure the news from past forecasts


@dataclass(frozen=True, eq=False)
class Scenarios:
    """Equally likely days. Arrays are [scenario, batter], with batters in order of their locks."""

    who: Table  # with the fields batter, game and team
    last_looks: Floats  # the last minute at which the player can pick him
    posted_at: Floats
    projected: PickProbs
    posted: PickProbs

    def seen_at(self, minute: Floats | float) -> PickProbs:
        return self.posted.where(self.posted_at <= minute, self.projected)


def play_out(
    scenarios: Scenarios, values: OutcomeValues, sizes: Collection[int], otherwise: Floats
) -> Floats:
    """The outcome probabilities of the picks that each scenario ends with.

    At his last look before each lock, the player commits unless later picks look better. Those
    that await a lineup are credited with the mean gain from such waiting in these scenarios. The
    last lock is settled first, so that this gain is known.
    """
    count, batters = scenarios.last_looks.shape
    rows, floor = np.arange(count), float(values.expected(otherwise))
    endings = np.tile(otherwise, (batters + 1, count, 1))  # for a player still free at each turn
    for turn in reversed(range(batters + 1 - min(sizes))):
        minute = scenarios.last_looks[:, turn, None]
        who, probs = scenarios.who[:, turn:], scenarios.seen_at(minute)[:, turn:]
        outcomes = np.hstack([outcome_probs(who, probs, size) for size in sizes])
        expected = values.expected(outcomes)
        firsts = [pick_combinations(batters - turn, size)[:, 0] for size in sizes]
        turns = turn + np.concatenate(firsts)

        awaited = (scenarios.last_looks > minute) & (scenarios.posted_at > minute)
        waits = awaited.any(axis=1)
        next_news = where(waits, awaited.argmax(axis=1), batters)
        later = turns >= next_news[:, None]
        continuation = where(later, expected, floor).max(axis=1, initial=floor)
        if waits.any():
            gains = values.expected(endings[next_news, rows]) - continuation
            continuation[waits] += gains[waits].mean()

        best = where(later, -np.inf, expected).argmax(axis=1)
        commits = (turns[best] == turn) & (expected[rows, best] >= continuation)
        endings[turn] = where(commits[:, None], outcomes[rows, best], endings[turn + 1])
    first: Floats = endings[0]
    return first


@dataclass(frozen=True)
class LineupNews:
    """How a projected batter's chances move once his lineup is posted."""

    starter_pass: float = STARTER_PASS_CHANCE
    bench_pass: float = BENCH_PASS_CHANCE
    bench_p: float = BENCH_HIT_CHANCE
    surprise: float = 0.007  # standard deviation of a starter's p, from his slot and the weather

    @classmethod
    def of(cls, record: Table) -> Self:
        projected, started = ~np.isnan(record["morning_p"]), record["started"]
        starters, bench = projected & started, projected & ~started
        if min(starters.sum(), bench.sum()) < ENOUGH_ROWS:
            return cls()
        p, passes = record["p"], record["pass_chance"]
        usual = passes[starters].mean(), passes[bench].mean(), p[bench].mean()
        morning = PickProbs.of(record["morning_p"], record["morning_pass_chance"])
        _, expected = cls(*usual).split(morning[starters])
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

    def scenarios(
        self, candidates: Sequence[Candidate], looks: Looks, spread: float = 0
    ) -> Scenarios:
        """Ways for the lineups to turn out. A batter who is left out is never picked.

        `spread` is the standard deviation of any further news about a team before that day.
        """
        candidates = sorted(candidates, key=lambda one: one.locks_at)
        table = table_of(candidates)
        _, side = np.unique(table[["game", "team"]], return_inverse=True)
        uniform, normal = _latin_hypercube(len(table))
        known = np.array([one.lineup_posted for one in candidates], bool)
        locks = np.array([looks.minute(one.locks_at) for one in candidates])

        p = np.clip(table["p"] + spread * normal[0][:, side], 0, 1)
        projected = PickProbs.of(p, np.tile(table["pass_chance"], (SCENARIOS, 1)))
        starts, p = self.split(projected)
        p = np.clip(p + self.surprise * normal[1], 0, 1)
        posted = PickProbs.of(p, np.array(self.starter_pass)).where(uniform[0] < starts, NOBODY)
        posted_at = posting_time(locks + LOCK_TO_START, uniform[1][:, side], not_before=0)
        return Scenarios(
            np.tile(table, (SCENARIOS, 1)),
            np.tile(last_look(looks.windows, locks), (SCENARIOS, 1)),
            where(known, -np.inf, posted_at),
            projected,
            projected.where(known, posted),
        )


def is_posted_by(
    candidate: Candidate, minute: float, looks: Looks, lead: float = USUAL_LINEUP
) -> bool:
    """Whether his lineup is out by then, if it comes `lead` minutes before the start."""
    start = looks.minute(candidate.locks_at) + LOCK_TO_START
    return candidate.lineup_posted or start - lead <= minute


def value_of_waiting(
    later: Sequence[Candidate], minute: float, looks: Looks, values: OutcomeValues, news: LineupNews
) -> float:
    """What the lineups posted after that minute add to the best picks among the later games."""
    later = leaders(later, AWAITED)
    if all(is_posted_by(one, minute, looks) for one in later):
        return 0.0
    scenarios = news.scenarios(later, looks)
    seen = scenarios.seen_at(minute)
    blind = np.hstack([outcome_probs(scenarios.who, seen, size) for size in (1, 2)])
    informed = play_out(scenarios, values, (1, 2), PASS)
    gain = values.expected(informed) - values.expected(blind).max(axis=1, initial=values.unchanged)
    return max(float(gain.mean()), 0.0)


@cache
def _latin_hypercube(batters: int) -> tuple[Floats, Floats]:
    """Two uniform and two normal draws for each scenario and batter, the same every time."""
    uniform = (np.arange(SCENARIOS) + 0.5) / SCENARIOS
    normal = np.array([NormalDist().inv_cdf(share) for share in uniform])
    # Squares times unrelated irrationals, modulo 1, shuffle each column differently.
    keys = np.arange(1, SCENARIOS + 1)[:, None] ** 2 * np.sqrt(np.pi + np.arange(4 * batters)) % 1
    orders = keys.argsort(axis=0).reshape(SCENARIOS, 4, batters).swapaxes(0, 1)
    return uniform[orders[:2]], normal[orders[2:]]
