"""The top of past slates, from which the days still to come are drawn."""

import numpy as np

from picker.baseball import Table

# The rates to fall back on until past forecasts give better ones.
BENCH_PASS_CHANCE = 0.75  # for a regular who is left out of the lineup
BENCH_HIT_CHANCE = 0.25  # for him too, if he comes off the bench and bats
STARTER_PASS_CHANCE = 0.0015

# One row for each batter near the top of a past day, as forecast walking forward; oldest day first.
# `p` is always the calibrated chance of a hit given that the pick is not a Pass.
RECORD = np.dtype(
    [
        ("day", "i4"),
        ("games", "i1"),  # the size of that day's slate
        ("game", "i8"),
        ("team", "i8"),
        ("batter", "i8"),
        ("start", "i2"),  # minutes after midnight Eastern
        ("started", "?"),  # False for a projected batter who was left out of the lineup
        ("p", "f8"),  # once his lineup was posted; off the bench if he was left out
        ("pass_chance", "f8"),
        ("morning_p", "f8"),  # before any lineup was posted; NaN if he was not projected
        ("morning_pass_chance", "f8"),
        ("hit", "f8"),  # 1, 0, or NaN for a Pass
    ]
)


def with_lineups_known(record: Table) -> Table:
    """The RECORD as if every lineup were posted before the day's first lock."""
    known: Table = record[record["started"]]
    known["start"], known["morning_p"] = 0, np.nan
    return known
