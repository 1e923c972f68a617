"""The days still to come, drawn from past days with a like slate at a like time of year."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from picker.baseball import Floats, Table
from picker.strategy.moves import Legs
from picker.strategy.offers import Offers, offers_of
from picker.strategy.stakes import USUAL_PICK

MENUS = 32  # past days drawn for each day to come
SLATE_WIDTH = 0.25  # in the logarithm of the number of games
SEASON_WIDTH = 30  # days of the year
# How far the latest days ran above or below like days, and the share of that expected to last.
DRIFT_DAYS, DRIFT_KEPT = 40, 0.5
FREAK_DAY = 0.06  # no one day counts as further from the usual best pick than this
YEAR = 365.2425
GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly over 0 to 1

# A record shorter than this is made up to it with stand-by days, which summarise the backtest.
ENOUGH_DAYS = 120
STAND_BY_BEST = NormalDist(0.778, 0.021)  # the best pick of a full slate
STAND_BY_PER_LOG_GAMES = 0.018
STAND_BY_SECOND_GAP = 0.013
STAND_BY_PASS = 0.001

FULL_SLATE = 15
USUAL_WEEK = (10, 15, 15, 9, 15, 15, 15)  # games from Monday to Sunday
USUAL_LAST_DAY = date(2025, 9, 28)  # a Sunday; the year plays no part


class GameDay(NamedTuple):
    date: date
    games: int


def usual_season(days: int = 183) -> list[GameDay]:
    """The last so many game days of an ordinary season, for when there is no schedule."""
    dates = [USUAL_LAST_DAY - timedelta(days=back) for back in reversed(range(days))]
    return [GameDay(day, USUAL_WEEK[day.weekday()]) for day in dates]


def draw_days(calendar: Sequence[GameDay], record: Table) -> Floats:
    """The solver's days for a calendar."""
    return draw_from(calendar, offers_of(record))


def draw_from(calendar: Sequence[GameDay], past: Offers) -> Floats:
    """Evenly spaced quantiles of the past days, shifted from date to date to cover the tails."""
    playing = [(day.date.toordinal(), day.games) for day in calendar if day.games > 0]
    days, games = np.array(playing, int).reshape(-1, 2).T
    weights, moves = likeness(days, games, past), _at_current_level(past)
    if len(past.day) < ENOUGH_DAYS:
        share, stand_by = len(past.day) / ENOUGH_DAYS, _stand_by()
        weights = np.hstack([share * weights, (1 - share) * likeness(days, games, stand_by)])
        moves = np.hstack([moves, stand_by.moves])
    order = np.argsort(moves[1, :, 1] + moves[2, :, 2], kind="stable")
    # Each row of weights sums to 1, so one running total serves every day at once.
    rows = np.arange(len(days))[:, None]
    shift = np.clip(days[:, None] * GOLDEN % 1, 1e-6, 1 - 1e-6)
    drawn = np.searchsorted(weights[:, order].cumsum(), rows + (np.arange(MENUS) + shift) / MENUS)
    return np.ascontiguousarray(moves[:, order[drawn % len(order)]].swapaxes(0, 1))


def likeness(days: Table, games: Table, past: Offers) -> Floats:
    """How much each past day counts toward each day to come; every row sums to 1."""
    size = (
        np.log(games.astype(float))[:, None] - np.log(np.maximum(past.games, 1.0), dtype=float)
    ) / SLATE_WIDTH
    season = (days[:, None] % YEAR - past.day % YEAR) / SEASON_WIDTH
    weights: Floats = 1 / ((1 + size**2) ** 2 * (1 + season**2))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def _at_current_level(past: Offers) -> Floats:
    """The past days' moves, with every hit chance scaled toward the level of the latest days."""
    if len(past.day) < ENOUGH_DAYS:
        return past.moves
    best, latest = past.moves[1, :, 1], slice(-DRIFT_DAYS, None)
    usual = likeness(past.day[latest], np.maximum(past.games[latest], 1.0), past) @ best
    drift = np.clip(best[latest] - usual, -FREAK_DAY, FREAK_DAY).mean()
    moves: Floats = past.moves * (1 + DRIFT_KEPT * drift / USUAL_PICK) ** np.arange(3)
    moves /= np.maximum(moves.sum(axis=-1, keepdims=True), 1)
    return moves


@cache
def _stand_by() -> Offers:
    quantiles = [STAND_BY_BEST.inv_cdf((n + 0.5) / MENUS) for n in range(MENUS)]
    games = np.repeat([1, 2, 4, 7, 10, FULL_SLATE], MENUS)
    best = np.resize(quantiles, len(games)) + STAND_BY_PER_LOG_GAMES * np.log(games / FULL_SLATE)
    void = np.full(len(games), STAND_BY_PASS)
    first, second = Legs.of(best, void), Legs.of(best - STAND_BY_SECOND_GAP, void)
    return Offers.of(np.zeros_like(games), games, first.single(), first.double(second, False))
