"""Sample the days to come from past days with a similar number of games and date."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from picker.baseball import Floats, Table
from picker.strategy.outcomes import PASS, SURE_MISS, USUAL_PICK, OutcomeValues, PickProbs
from picker.strategy.waiting import LockScenarios, play_out

CONTENDERS = 6  # of each past day's batters
# In mid-streak each hit multiplies the chance of the target by about 1 / USUAL_PICK. That ranks
# one single against another, or one double against another, well enough for every streak.
MID_STREAK = OutcomeValues(miss=0, unchanged=1, one_hit=1 / USUAL_PICK, two_hits=1 / USUAL_PICK**2)

SAMPLES_PER_DAY = 32  # past days drawn for each day to come
SLATE_WIDTH = 0.25  # in the logarithm of the number of games
SEASON_WIDTH = 30  # days of the year
# How far the latest days ran above or below like days, and the share of that expected to last.
DRIFT_DAYS, DRIFT_KEPT = 40, 0.5
MAX_DRIFT = 0.06  # no one day counts as further from the usual best pick than this
YEAR = 365.2425
GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly over 0 to 1

# A record shorter than this is made up to it with prior days, which summarise the backtest.
ENOUGH_DAYS = 120
PRIOR_BEST = NormalDist(0.778, 0.021)  # the best pick of a full slate
PRIOR_PER_LOG_GAMES = 0.018
PRIOR_SECOND_GAP = 0.013
PRIOR_PASS = 0.001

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


class DailyBest(NamedTuple):
    """The best single and double that each past day offered a player bound by the locks."""

    day: Table
    games: Table
    outcomes: Floats  # [pass, single or double; day; outcome]

    @staticmethod
    def of(day: Table, games: Table, singles: Floats, doubles: Floats) -> DailyBest:
        return DailyBest(day, games, np.stack([np.tile(PASS, (len(day), 1)), singles, doubles]))


def daily_best(record: Table) -> DailyBest:
    rows, present = contenders(record)
    scenarios = scenarios_of(rows, present)
    singles, doubles = (play_out(scenarios, MID_STREAK, [size], SURE_MISS) for size in (1, 2))
    return DailyBest.of(rows["day"][:, 0], rows["games"][:, 0], singles, doubles)


def contenders(record: Table) -> tuple[Table, Table]:
    """[day, batter] rows in order of start, and which of them are not padding for a short day."""
    best_p = np.fmax(record["p"], record["morning_p"])
    order = np.argsort(record["day"] - best_p / 2)  # by day, the most promising first
    _, first, count = np.unique(record["day"], return_index=True, return_counts=True)
    ranks = np.minimum(np.arange(CONTENDERS), count[:, None] - 1)
    chosen = order[first[:, None] + ranks]
    by_start = np.argsort(record["start"][chosen], axis=1, kind="stable")
    return record.take(np.take_along_axis(chosen, by_start, 1)), by_start < count[:, None]


def scenarios_of(rows: Table, present: Table) -> LockScenarios:
    """Padding, and a batter whom nobody expected to start, look like sure misses."""
    nobody = PickProbs(np.zeros(1), np.zeros(1))
    projected = PickProbs.of(rows["morning_p"], rows["morning_pass_chance"])
    posted = PickProbs.of(rows["p"], rows["pass_chance"])
    return LockScenarios(
        rows,
        rows["start"],
        projected.where(present & ~np.isnan(projected.hit), nobody),
        posted.where(present & rows["started"], nobody),
    )


def sample_days(calendar: Sequence[GameDay], record: Table) -> Floats:
    """The solver's days for a calendar."""
    return sample_from(calendar, daily_best(record))


def sample_from(calendar: Sequence[GameDay], past: DailyBest) -> Floats:
    """Evenly spaced quantiles of the past days, shifted from date to date to cover the tails."""
    playing = [(day.date.toordinal(), day.games) for day in calendar if day.games > 0]
    days, games = np.array(playing, int).reshape(-1, 2).T
    weights, outcomes = kernel_weights(days, games, past), _at_current_level(past)
    if len(past.day) < ENOUGH_DAYS:
        share, prior = len(past.day) / ENOUGH_DAYS, _prior_days()
        weights = np.hstack([share * weights, (1 - share) * kernel_weights(days, games, prior)])
        outcomes = np.hstack([outcomes, prior.outcomes])
    order = np.argsort(outcomes[1, :, 1] + outcomes[2, :, 2], kind="stable")
    # Each row of weights sums to 1, so one running total serves every day at once.
    rows = np.arange(len(days))[:, None]
    shift = np.clip(days[:, None] * GOLDEN % 1, 1e-6, 1 - 1e-6)
    drawn = np.searchsorted(
        weights[:, order].cumsum(), rows + (np.arange(SAMPLES_PER_DAY) + shift) / SAMPLES_PER_DAY
    )
    return np.ascontiguousarray(outcomes[:, order[drawn % len(order)]].swapaxes(0, 1))


def kernel_weights(days: Table, games: Table, past: DailyBest) -> Floats:
    """How much each past day counts toward each day to come; every row sums to 1."""
    size = (
        np.log(games.astype(float))[:, None] - np.log(np.maximum(past.games, 1.0), dtype=float)
    ) / SLATE_WIDTH
    season = (days[:, None] % YEAR - past.day % YEAR) / SEASON_WIDTH
    weights: Floats = 1 / ((1 + size**2) ** 2 * (1 + season**2))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def _at_current_level(past: DailyBest) -> Floats:
    """The past days' outcomes, with every hit chance scaled toward the level of the latest days."""
    if len(past.day) < ENOUGH_DAYS:
        return past.outcomes
    best, latest = past.outcomes[1, :, 1], slice(-DRIFT_DAYS, None)
    usual = kernel_weights(past.day[latest], np.maximum(past.games[latest], 1.0), past) @ best
    drift = np.clip(best[latest] - usual, -MAX_DRIFT, MAX_DRIFT).mean()
    outcomes: Floats = past.outcomes * (1 + DRIFT_KEPT * drift / USUAL_PICK) ** np.arange(3)
    outcomes /= np.maximum(outcomes.sum(axis=-1, keepdims=True), 1)
    return outcomes


@cache
def _prior_days() -> DailyBest:
    quantiles = [PRIOR_BEST.inv_cdf((n + 0.5) / SAMPLES_PER_DAY) for n in range(SAMPLES_PER_DAY)]
    games = np.repeat([1, 2, 4, 7, 10, FULL_SLATE], SAMPLES_PER_DAY)
    best = np.resize(quantiles, len(games)) + PRIOR_PER_LOG_GAMES * np.log(games / FULL_SLATE)
    void = np.full(len(games), PRIOR_PASS)
    first, second = PickProbs.of(best, void), PickProbs.of(best - PRIOR_SECOND_GAP, void)
    return DailyBest.of(np.zeros_like(games), games, first.single(), first.double(second, False))
