"""How much each skill varies among players, teams and parks: the Kalman filters' priors.

`benchmarks/fit_priors.py` writes the two tables: the columns for outcomes from 2010 to 2019, and
those for exit speed and fastball speed from 2022 and 2023.
"""

import numpy as np

from picker.baseball import Floats
from picker.forecast.ratings.skills import SKILLS

FORM_SHARE = 0.24  # a batter's form varies this much as batters do, in every skill
# The league's level wanders by about a sixth of these in a year. They were chosen by log loss.
LEAGUE_SPREADS = (21, 21, 10, 14, 28, 10, 10, 18, 7, 21, 10, 20)

# fmt: off
# Standard deviations, in hundredths of log-odds. A platoon rating is the gap between hands.
SPREADS = {
    #                      K   BB   GB   PU   HR   GH   AH   XB   Sw   Wh   EV   FB
    "batter":          (  34,  32,  24,  34,  48,  11,  11,  19,  18,  34,  18),
    "batter platoon":  (  15,  17,  12,  15,  15,   9,   2,  16,   8,  14),
    "pitcher":         (  29,  25,  29,  23,  13,   7,  12,  10,  10,  23,   6, 116),
    "pitcher platoon": (  24,  20,  24,  25,   7,   9,  12,  10,   9,  25),
    "defence":         (   1,   0,   0,   1,   0,   4,   2,   6,   0,   1),
    "catcher":         (   4,   5,   2,   3,   3,   0,   3,   3,   2,   3),
    "park":            (   6,   4,   3,   8,  15,   5,   7,  10,   1,   6,   3),
    "home edge":       (   4,   0,   3,   3,   0,   4,   4,   4,   0,   3),
    "park wind":       (   0,   2,   2,   0,   7,   0,   0,   0,   1,   1),
}
# Correlations of each skill with those before it, in hundredths.
CORRELATIONS = {
    "batter": (
         48,                                                    # walk
        -26, -26,                                               # grounder
          0,  -9, -40,                                          # pop-up
         63,  45, -44,  24,                                     # home run
          6,   1,  23, -12,   0,                                # ground hit
          8,  -1,  66, -72, -11,  31,                           # air hit
         47,  34, -29,  17,  67,  38, -13,                      # extra bases
          3, -62,   3,   9,   2,   9,  12,  -3,                 # swing
         91,  37, -23,   3,  71,   6,  11,  50,  24,            # whiff
         42,  32,  -6, -10,  76,  27,  19,  69,  -2,  50,       # exit speed
    ),
    "pitcher": (
         31,                                                    # walk
        -27,  -6,                                               # grounder
         42,  13, -87,                                          # pop-up
         -8,  20, -67,  42,                                     # home run
         13,  12, -71,  46,  55,                                # ground hit
        -33,  -6,  92, -86, -63, -65,                           # air hit
        -19,   7, -46,  23,  83,  35, -37,                      # extra bases
         16, -57, -24,  32,  -3,  16, -30,   4,                 # swing
         86,  40, -17,  34,   4,  -3, -24,  -9,  15,            # whiff
        -23,   4,  18, -40,  26,  28,  20,  34,  -6, -24,       # exit speed
         54,  32,  11,   3, -26,   3,   1, -30,  12,  51,  20,  # fastball
    ),
}
# fmt: on


def prior_cov(term: str, scale: float, correlation: float) -> Floats:
    """The covariance of a player's ratings, or the variances of any other term's."""
    player = term.split()[0]
    spreads = {
        "league": LEAGUE_SPREADS,
        "batter form": FORM_SHARE * np.array(SPREADS["batter"][: len(SKILLS)]),
        **SPREADS,
    }[term]
    deviations = scale * np.array(spreads) / 100
    if player not in CORRELATIONS:
        return np.asarray(deviations**2)
    size = len(deviations)
    lower, places = np.zeros((size, size)), np.tril_indices(size, -1)
    lower[places] = correlation * np.array(CORRELATIONS[player][: len(places[0])]) / 100
    return np.asarray((lower + lower.T + np.eye(size)) * np.outer(deviations, deviations))
