"""From one plate appearance to a game: the chance of a hit through the batting order."""

from typing import NamedTuple

import numpy as np

from picker.baseball import Floats
from picker.forecast.arrays import expit
from picker.forecast.sides import SLOTS, Sides

TRIPS = np.arange(6)[:, None]  # hardly anybody comes up a seventh time still hitless
USUAL_ON_BASE, PITCHER_ON_BASE = 0.32, 0.16
# A side sends up about this many batters, more if they reach base. At home it skips the last
# inning when ahead, and so more often if it is the better side.
USUAL_BATTERS, BATTERS_PER_ON_BASE = 38.8, 40.0
HOME_LOSS, HOME_LOSS_PER_EDGE = 1.85, 8.0
# This share of the usual number is certain to bat, and the number beyond it is log-logistic.
CERTAIN_SHARE, LENGTH_SPREAD = 0.57, 0.16
BATTERS_PER_RUNNER = 1.3  # that his side loses when he makes an out instead of reaching base
HOOK_SPREAD = 2.2  # batters, around the starter's expected depth
LIFT_MIDPOINT, LIFT_SPREAD = 28.0, 3.2  # the batter of the game around whom substitutes come in
MISHAP_CHANCE = 0.001  # of a Pass through an early injury or a suspended game


class GameChances(NamedTuple):
    p: Floats
    pass_chance: Floats
    trips: Floats
    opposing_on_base: Floats  # the other lineup's rate, against the usual


def numbers(sides: Sides) -> Floats:
    """Which batter of the game he is on each trip."""
    return np.asarray(sides.slot + SLOTS * TRIPS)


def starter_stays(sides: Sides, depth: Floats) -> Floats:
    """The chance that each trip is against the starter."""
    return expit((depth + 0.5 - numbers(sides)) / HOOK_SPREAD)


def through_the_order(sides: Sides, hit: Floats, walk: Floats, lost_trips: Floats) -> GameChances:
    """Sums, over his trips, the chance that he is still hitless, gets that trip, and hits."""
    number, innings = numbers(sides), sides.rows["innings"] / 9
    on_base = (hit[:4] + walk[:4]).sum(axis=0) / 4
    lineups = sides.mean(np.where(sides.batting_pitcher, PITCHER_ON_BASE, on_base) - USUAL_ON_BASE)
    own, edge = lineups[sides.own], lineups[sides.own] - lineups[sides.other]
    batters = innings * (USUAL_BATTERS + BATTERS_PER_ON_BASE * own)
    batters -= sides.rows["home"] * (HOME_LOSS + HOME_LOSS_PER_EDGE * edge)
    certain = innings * CERTAIN_SHARE * USUAL_BATTERS
    stays = np.exp(-lost_trips * expit((number - LIFT_MIDPOINT) / LIFT_SPREAD))

    def reaches(length: Floats) -> Floats:
        needed = np.maximum(number - 0.5 - certain, 0.1) / np.maximum(length - certain, 1)
        return np.asarray(stays / (1 + np.exp(np.log(needed) / LENGTH_SPREAD)))

    runners_lost = TRIPS * (on_base - (walk[:4] / (1 - hit[:4])).sum(axis=0) / 4)
    comes_up = reaches(batters - BATTERS_PER_RUNNER * runners_lost)
    hitless, all_walks = np.ones_like(hit), walk.copy()
    for trip in range(1, len(TRIPS)):  # quicker than np.cumprod down so short an axis
        hitless[trip] = hitless[trip - 1] * (1 - hit[trip - 1])
        all_walks[trip] *= all_walks[trip - 1]
    last_trip = comes_up.copy()
    last_trip[:-1] -= comes_up[1:]
    only_walks = (last_trip * all_walks).sum(axis=0)
    p = (hitless * comes_up * hit).sum(axis=0) / (1 - only_walks)
    trips = reaches(batters).sum(axis=0)
    return GameChances(p, only_walks + MISHAP_CHANCE, trips, lineups[sides.other])
