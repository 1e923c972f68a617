"""Today's batters, and the best picks of each kind among them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from picker.baseball import Floats, Table
from picker.strategy.outcomes import (
    PASS,
    OutcomeValues,
    PickProbs,
    outcome_probs,
    pick_combinations,
)

NEVER = datetime.max.replace(tzinfo=UTC)
# A pick is worth (1 - pass_chance) * (p - bar), and the bar runs from 0, with nothing to lose, to
# near the best p. Pairs are tried among the leaders at each of these bars.
BARS = (0.0, 0.45, 0.7)
LEADERS = 12

_ROW = [("batter", "i8"), ("game", "i8"), ("team", "i8"), ("p", "f8"), ("pass_chance", "f8")]


class Candidate(NamedTuple):
    batter_id: int
    game_pk: int
    team_id: int
    p: float  # of a hit, given no Pass
    pass_chance: float  # for a projected batter it includes not playing
    locks_at: datetime
    lineup_posted: bool


Picks = tuple[Candidate, ...]


def table_of(candidates: Sequence[Candidate]) -> Table:
    return np.array([candidate[: len(_ROW)] for candidate in candidates], _ROW)


def probs_of(table: Table) -> PickProbs:
    return PickProbs.of(table["p"], table["pass_chance"])


def outcomes_of(picks: Sequence[Candidate]) -> Floats:
    if not picks:
        return PASS
    probs = probs_of(table_of(picks))
    return (
        probs[0].single() if len(picks) == 1 else probs[0].double(probs[1], are_teammates(*picks))
    )


def are_teammates(first: Candidate, second: Candidate) -> bool:
    return (first.game_pk, first.team_id) == (second.game_pk, second.team_id)


def lock_of(picks: Sequence[Candidate]) -> datetime:
    """A double locks with the earlier of its games; a pass can be undone all day."""
    return min((pick.locks_at for pick in picks), default=NEVER)


def leaders(candidates: Sequence[Candidate], count: int = LEADERS) -> list[Candidate]:
    """Those who could be in the best picks, likeliest first; of equals, the later lock first."""
    ranked = sorted(candidates, key=lambda one: (one.p, one.locks_at, -one.batter_id), reverse=True)
    p, counts = np.array([(one.p, 1 - one.pass_chance) for one in ranked]).reshape(-1, 2).T
    merits = [p, *(counts * (p - bar) for bar in BARS)]
    places = np.argsort(-np.array(merits), axis=1, kind="stable")[:, :count]
    return [ranked[place] for place in np.unique(places)]


def best_of_each_kind(candidates: Sequence[Candidate], values: OutcomeValues) -> list[Picks]:
    """A pass, then the best single and the best double, as far as they exist."""
    shortlist = leaders(candidates)
    table = table_of(shortlist)
    best: list[Picks] = [()]
    for size in range(1, min(2, len({one.batter_id for one in shortlist})) + 1):
        expected = values.expected(outcome_probs(table, probs_of(table), size))
        places = pick_combinations(len(table), size)
        if size == 2:
            expected[np.equal(*table["batter"][places].T)] = -np.inf
        best.append(tuple(shortlist[place] for place in places[expected.argmax()]))
    return best


def best_picks(candidates: Sequence[Candidate], values: OutcomeValues) -> Picks:
    """Of equals, the one with fewer picks."""
    return max(best_of_each_kind(candidates, values), key=lambda one: value_of(one, values))


def value_of(picks: Sequence[Candidate], values: OutcomeValues) -> float:
    return float(values.expected(outcomes_of(picks)))


def points_of(picks: Sequence[Candidate], values: OutcomeValues) -> float:
    """The gain over a pass, in units of `OutcomeValues.value_per_point`."""
    return (value_of(picks, values) - values.unchanged) / values.value_per_point


def best_backup(
    picks: Picks, candidates: Sequence[Candidate], values: OutcomeValues
) -> Candidate | None:
    """The best stand-in for the pick likeliest to be scratched, if he is better than nobody."""
    if not picks:
        return None
    partner = sorted(picks, key=lambda pick: (pick.pass_chance, -pick.p))[:-1]
    picked, lock = {pick.batter_id for pick in picks}, lock_of(picks)
    others = [one for one in candidates if one.batter_id not in picked]
    for pool in ([one for one in others if one.locks_at >= lock], others):
        value = {one: value_of([*partner, one], values) for one in leaders(pool, 2)}
        if value and max(value.values()) > value_of(partner, values):
            return max(value, key=value.__getitem__)
    return None
