"""How much each skill varies among players, teams and parks: the Kalman filters' priors."""

import numpy as np

from picker.baseball import Floats
from picker.forecast.ratings.skills import SKILLS

# fmt: off
# Standard deviations, in hundredths of log-odds. A platoon rating is the gap between hands.
SPREADS = {
    #                   K  BB  GB  PU  HR  GH  AH  XB  Sw  Wh
    "league":         (21, 21, 10, 14, 28, 10, 10, 18,  7, 21),
    "batter":         (33, 35, 26, 37, 54, 13, 11, 19, 21, 31),
    "batter form":    ( 8, 10,  7,  8, 13,  2,  2,  4,  8,  7),
    "batter platoon": (15, 16,  9, 16, 16,  7,  5,  5,  9, 10),
    "pitcher":        (26, 28, 27, 22, 12,  6, 11, 11, 10, 23),
    "pitcher platoon":(20, 18, 22, 18, 13,  7,  7,  5, 10, 22),
    "defence":        ( 2,  2,  1,  2,  0,  5,  4,  5,  0,  0),
    "catcher":        ( 4,  4,  2,  0,  0,  0,  0,  0,  2,  2),
    "park":           ( 6,  4,  4,  9, 12,  5,  6,  7,  3,  5),
    "home edge":      ( 3,  3,  0,  0,  3,  3,  3,  0,  0,  0),
    "park wind":      ( 0,  0,  0,  0,  6,  0,  1,  0,  0,  0),
}
# Correlations of each skill with those before it, in hundredths.
CORRELATIONS = {
    "batter": (
         45,                                          # walk
        -27, -29,                                     # grounder
         -1, -12, -36,                                # pop-up
         57,  48, -51,  17,                           # home run
         -3, -17,  28,  -4,  -9,                      # ground hit
         11,   1,  55, -66,  -5,  17,                 # air hit
         41,  28, -28,  16,  55,  31, -14,            # extra bases
          4, -61,   3,  12,   0,  11,   9,  -5,       # swing
         89,  35, -28,   2,  69,  -4,  12,  44,  25,  # whiff
    ),
    "pitcher": (
         37,
        -19,  -3,
         41,  13, -80,
        -27,   0, -60,  28,
          7,  17, -61,  19,  43,
        -28,  -5,  88, -81, -52, -47,
        -19,  -6, -33,  10,  86,  19, -22,
         23, -47, -23,  35,  -9,   7, -26,  -1,
         86,  46, -10,  34, -20,  -2, -22, -11,  21,
    ),
}
# fmt: on


def prior_cov(term: str, scale: float, correlation: float) -> Floats:
    """The covariance of a player's ratings, or the variances of any other term's."""
    deviations = scale * np.array(SPREADS[term]) / 100
    player = term.partition(" ")[0]
    if player not in CORRELATIONS:
        return np.asarray(deviations**2)
    lower = np.zeros((len(SKILLS), len(SKILLS)))
    lower[np.tril_indices(len(SKILLS), -1)] = correlation * np.array(CORRELATIONS[player]) / 100
    return np.asarray((lower + lower.T + np.eye(len(SKILLS))) * np.outer(deviations, deviations))
