"""MLB's tracking measurements, as two more skills to rate.

Each is scaled so that the noise in one measurement has a standard deviation of 1. Neither enters
the chance of a hit. They move the skills that do, through the correlations in `priors.py`.
"""

from typing import NamedTuple

import numpy as np

from picker.baseball import Contact, Floats, Outcome, Table
from picker.forecast.arrays import Rows

MEASURES = ("exit speed", "fastball")

# How hard a ball was hit is judged against others with the same result, since the result is
# already counted. So a hard out is bad luck, and a soft hit good luck. Speeds below the floor
# count alike, as they say little about the batter.
EXIT_SPEED_FLOOR = 90.0
EXIT_SPEEDS = {  # the mean and standard deviation in mph, with that floor, in 2022 and 2023
    "ground out": (93.5, 5.3),
    "ground hit": (96.8, 6.5),
    "pop-up": (90.4, 1.6),
    "air out": (94.3, 5.1),
    "air single": (95.4, 6.5),
    "air double or triple": (100.0, 6.4),
    "home run": (104.3, 4.3),
}
USUAL_FASTBALL, FASTBALL_NOISE, FASTBALL_FLOOR = 93.9, 2.0, 84.0  # mph


class Limits(NamedTuple):
    """What a working tracking system can report, in mph."""

    slowest: float
    fastest: float
    lowest_game_mean: float
    highest_game_mean: float
    least_game_sd: float


EXIT_SPEED_LIMITS = Limits(1, 125, 76, 98, 4)
FASTBALL_LIMITS = Limits(60, 107, 87, 100, 0.3)


def kind_of_ball(outcome: Outcome, contact: Contact) -> str | None:
    """A key of EXIT_SPEEDS, or None for a bunt or when no ball was put in play."""
    if outcome == Outcome.HOME_RUN:
        return "home run"
    if outcome == Outcome.STRIKEOUT or outcome >= Outcome.SAC_BUNT or contact == Contact.BUNT:
        return None
    if contact == Contact.GROUND_BALL:
        return "ground hit" if outcome < Outcome.HOME_RUN else "ground out"
    if contact == Contact.POP_UP:
        return "pop-up"
    if outcome > Outcome.HOME_RUN:
        return "air out"
    return "air single" if outcome == Outcome.SINGLE else "air double or triple"


_USUAL = np.array(
    [
        [EXIT_SPEEDS.get(kind_of_ball(outcome, contact) or "", (np.nan, 1)) for contact in Contact]
        for outcome in Outcome
    ]
)


def observations(appearances: Table, game: Rows) -> Floats:
    """The MEASURES in each plate appearance: NaN where one is missing or cannot be right."""
    exit_speed = _plausible(appearances["exit_speed"], game, EXIT_SPEED_LIMITS)
    fastball = _plausible(appearances["fastball_speed"], game, FASTBALL_LIMITS)
    mean, sd = _USUAL[appearances["outcome"], appearances["contact"]].T
    return np.column_stack(
        [
            (np.maximum(exit_speed, EXIT_SPEED_FLOOR) - mean) / sd,
            (np.maximum(fastball, FASTBALL_FLOOR) - USUAL_FASTBALL) / FASTBALL_NOISE,
        ]
    )


def any_measured(appearances: Table) -> bool:
    return not (np.isnan(appearances["exit_speed"]) & np.isnan(appearances["fastball_speed"])).all()


def _plausible(speeds: Table, game: Rows, limits: Limits) -> Floats:
    """Drops impossible speeds, and all those of a game that is far off or stuck at one value."""
    known = ~np.isnan(speeds)
    speeds = np.where(known, speeds, 0).clip(0, 2 * limits.fastest).astype(float)
    count = np.maximum(np.bincount(game, known), 1)
    mean = np.bincount(game, speeds) / count
    variance = np.bincount(game, speeds**2) / count - mean**2
    working = (mean >= limits.lowest_game_mean) & (mean <= limits.highest_game_mean)
    working &= variance >= limits.least_game_sd**2
    possible = (speeds >= limits.slowest) & (speeds <= limits.fastest)
    return np.where(possible & working[game], speeds, np.nan)
