"""The top of past slates, from which the days still to come are drawn."""

import numpy as np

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
