"""The best single and double that each past day offered a player bound by the locks."""

from typing import NamedTuple

import numpy as np

from picker.baseball import Floats, Table
from picker.strategy.locks import Board, play_out
from picker.strategy.moves import PASS, SURE_MISS, Legs
from picker.strategy.stakes import USUAL_PICK, Stakes

CONTENDERS = 6  # of each past day's batters
# In mid-streak each hit multiplies the chance of the target by about 1 / USUAL_PICK. That ranks
# one single against another, or one double against another, well enough for every streak.
MID_STREAK = Stakes(miss=0, stay=1, one=1 / USUAL_PICK, two=1 / USUAL_PICK**2)


class Offers(NamedTuple):
    day: Table
    games: Table
    moves: Floats  # [pass, single or double; day; outcome]

    @staticmethod
    def of(day: Table, games: Table, singles: Floats, doubles: Floats) -> Offers:
        return Offers(day, games, np.stack([np.tile(PASS, (len(day), 1)), singles, doubles]))


def offers_of(record: Table) -> Offers:
    rows, present = contenders(record)
    board = board_of(rows, present)
    singles, doubles = (play_out(board, MID_STREAK, [size], SURE_MISS) for size in (1, 2))
    return Offers.of(rows["day"][:, 0], rows["games"][:, 0], singles, doubles)


def contenders(record: Table) -> tuple[Table, Table]:
    """[day, batter] rows in order of start, and which of them are not padding for a short day."""
    promise = np.fmax(record["p"], record["morning_p"])
    order = np.argsort(record["day"] - promise / 2)  # by day, the most promising first
    _, first, count = np.unique(record["day"], return_index=True, return_counts=True)
    ranks = np.minimum(np.arange(CONTENDERS), count[:, None] - 1)
    chosen = order[first[:, None] + ranks]
    by_start = np.argsort(record["start"][chosen], axis=1, kind="stable")
    return record.take(np.take_along_axis(chosen, by_start, 1)), by_start < count[:, None]


def board_of(rows: Table, present: Table) -> Board:
    """Padding, and a batter whom nobody expected to start, look like sure misses."""
    nobody = Legs(np.zeros(1), np.zeros(1))
    projected = Legs.of(rows["morning_p"], rows["morning_pass_chance"])
    posted = Legs.of(rows["p"], rows["pass_chance"])
    return Board(
        rows,
        rows["start"],
        projected.where(present & ~np.isnan(projected.hit), nobody),
        posted.where(present & rows["started"], nobody),
    )


def with_lineups_known(record: Table) -> Table:
    """The RECORD as if every lineup were posted before the day's first lock."""
    known: Table = record[record["started"]]
    known["start"], known["morning_p"] = 0, np.nan
    return known
