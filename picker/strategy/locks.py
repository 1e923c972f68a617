"""A day as it unfolds: at each lock the player commits or waits, on the lineups then out."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

import numpy as np

from picker.baseball import Floats, Table
from picker.strategy.moves import Legs
from picker.strategy.stakes import Stakes

# At one lock, the lineups of games that lock up to this many minutes later are out. They come
# about three hours before a game, and a person needs some time to act on them.
FORESIGHT = 150


@dataclass(frozen=True, eq=False)
class Board:
    """Many days at once. Every array is [day, batter], with batters in the order of their locks."""

    who: Table  # with the fields batter, game and team
    locks: Table  # in minutes
    projected: Legs
    posted: Legs

    def seen_at(self, minute: Table | float) -> Legs:
        return self.posted.where(self.locks <= minute + FORESIGHT, self.projected)


@cache
def entries(batters: int, size: int) -> Table:
    """Every way to choose one or two of so many, as rows of places, the earliest lock first."""
    return np.transpose(np.triu_indices(batters, 1)) if size == 2 else np.arange(batters)[:, None]


def moves_of(who: Table, legs: Legs, size: int) -> Floats:
    """The move of each of the `entries`, along the last axis of `who`."""
    if size == 1:
        return legs.single()
    first, second = entries(who.shape[-1], size).T
    game, team, batter = (
        who[name][..., first] == who[name][..., second] for name in ("game", "team", "batter")
    )
    # The rules may not allow one batter in both games of a doubleheader, so that is a sure miss.
    moves: Floats = legs[..., first].double(legs[..., second], game & team) * ~batter[..., None]
    return moves


def play_out(board: Board, stakes: Stakes, sizes: Collection[int], otherwise: Floats) -> Floats:
    """The move that each day ends in, at the chances known when it locks.

    At each lock the player commits unless a later entry looks better. One whose lineups are all
    still to come is credited with what waiting for such lineups has gained, on average, on these
    days. The last lock is settled first, so that the gain is known.
    """
    days, batters = board.locks.shape
    rows, floor = np.arange(days), float(stakes.worth(otherwise))
    endings = np.tile(otherwise, (batters + 1, days, 1))  # for a player still free at each turn
    for turn in reversed(range(batters)):
        minute = board.locks[:, turn, None]
        who, legs = board.who[:, turn:], board.seen_at(minute)[:, turn:]
        moves = np.hstack([moves_of(who, legs, size) for size in sizes])
        turns = turn + np.concatenate([entries(batters - turn, size)[:, 0] for size in sizes])
        if not len(turns):
            continue
        worth, seen = stakes.worth(moves), (board.locks <= minute + FORESIGHT).sum(axis=1)
        unseen = turns >= seen[:, None]
        hope = np.where(unseen, worth, floor).max(axis=1, initial=floor)
        if (waiting := unseen.any(axis=1)).any():
            hope[waiting] += (stakes.worth(endings[seen, rows]) - hope)[waiting].mean()
        best = np.where(unseen, -np.inf, worth).argmax(axis=1)
        commits = (turns[best] == turn) & (worth[rows, best] >= hope)
        endings[turn] = np.where(commits[:, None], moves[rows, best], endings[turn + 1])
    first: Floats = endings[0]
    return first
