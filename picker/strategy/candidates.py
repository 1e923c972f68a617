"""Today's batters, and the best entry of each kind among them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from picker.baseball import Floats, Table
from picker.strategy.locks import entries, moves_of
from picker.strategy.moves import PASS, Legs
from picker.strategy.stakes import Stakes

NEVER = datetime.max.replace(tzinfo=UTC)
# A pick is worth (1 - pass_chance) * (p - bar), and the bar runs from 0, with nothing to lose, to
# near the best p. Pairs are tried among the leaders at each of these bars.
BARS = (0.0, 0.45, 0.7)
LEADERS = 12

_ROW = [("batter", "i8"), ("game", "i8"), ("team", "i8"), ("p", "f8"), ("pass_chance", "f8")]


class Candidate(NamedTuple):
    batter: int
    game: int
    team: int
    p: float  # of a hit, given no Pass
    pass_chance: float  # for a projected batter it includes not playing
    locks_at: datetime
    confirmed: bool


Picks = tuple[Candidate, ...]


def table_of(candidates: Sequence[Candidate]) -> Table:
    return np.array([candidate[: len(_ROW)] for candidate in candidates], _ROW)


def legs_of(table: Table) -> Legs:
    return Legs.of(table["p"], table["pass_chance"])


def move_of(picks: Sequence[Candidate]) -> Floats:
    if not picks:
        return PASS
    legs = legs_of(table_of(picks))
    return legs[0].single() if len(picks) == 1 else legs[0].double(legs[1], are_teammates(*picks))


def are_teammates(first: Candidate, second: Candidate) -> bool:
    return (first.game, first.team) == (second.game, second.team)


def lock_of(picks: Sequence[Candidate]) -> datetime:
    """A double locks with the earlier of its games; a pass can be undone all day."""
    return min((pick.locks_at for pick in picks), default=NEVER)


def leaders(candidates: Sequence[Candidate], count: int = LEADERS) -> list[Candidate]:
    """Those who could be in the best entry, likeliest first; of equals, the later lock first."""
    ranked = sorted(candidates, key=lambda one: (one.p, one.locks_at, -one.batter), reverse=True)
    p, counts = np.array([(one.p, 1 - one.pass_chance) for one in ranked]).reshape(-1, 2).T
    merits = [p, *(counts * (p - bar) for bar in BARS)]
    places = np.argsort(-np.array(merits), axis=1, kind="stable")[:, :count]
    return [ranked[place] for place in np.unique(places)]


def best_of_each_kind(candidates: Sequence[Candidate], stakes: Stakes) -> list[Picks]:
    """A pass, then the best single and the best double, as far as they exist."""
    shortlist = leaders(candidates)
    table = table_of(shortlist)
    best: list[Picks] = [()]
    for size in range(1, min(2, len({one.batter for one in shortlist})) + 1):
        worth = stakes.worth(moves_of(table, legs_of(table), size))
        places = entries(len(table), size)
        if size == 2:
            worth[np.equal(*table["batter"][places].T)] = -np.inf
        best.append(tuple(shortlist[place] for place in places[worth.argmax()]))
    return best


def best_entry(candidates: Sequence[Candidate], stakes: Stakes) -> Picks:
    """Of equals, the one with fewer picks."""
    return max(best_of_each_kind(candidates, stakes), key=lambda one: worth_of(one, stakes))


def worth_of(picks: Sequence[Candidate], stakes: Stakes) -> float:
    return float(stakes.worth(move_of(picks)))


def points_of(picks: Sequence[Candidate], stakes: Stakes) -> float:
    """The gain over a pass, in units of `Stakes.point`."""
    return (worth_of(picks, stakes) - stakes.stay) / stakes.point


def best_backup(picks: Picks, candidates: Sequence[Candidate], stakes: Stakes) -> Candidate | None:
    """The best stand-in for the pick likeliest to be scratched, if he is better than nobody."""
    if not picks:
        return None
    partner = sorted(picks, key=lambda pick: (pick.pass_chance, -pick.p))[:-1]
    picked, lock = {pick.batter for pick in picks}, lock_of(picks)
    others = [one for one in candidates if one.batter not in picked]
    for pool in ([one for one in others if one.locks_at >= lock], others):
        worth = {one: worth_of([*partner, one], stakes) for one in leaders(pool, 2)}
        if worth and max(worth.values()) > worth_of(partner, stakes):
            return max(worth, key=worth.__getitem__)
    return None
