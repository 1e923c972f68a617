"""Sample the days to come from similar past days, played as the player's hours allow."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache, cached_property, lru_cache
from math import inf
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from picker.baseball import Floats, Table, where
from picker.strategy.looks import (
    ALWAYS,
    ENTRY_TIME,
    LOCK_TO_START,
    Windows,
    last_look,
    posting_time,
)
from picker.strategy.outcomes import NOBODY, PASS, SURE_MISS, USUAL_PICK, OutcomeValues, PickProbs
from picker.strategy.past_forecasts import (
    BENCH_HIT_CHANCE,
    BENCH_PASS_CHANCE,
    RECORD,
    STARTER_PASS_CHANCE,
)
from picker.strategy.waiting import LineupNews, Scenarios, play_out

CONTENDERS = 6  # the batters of each past day who are weighed
# In mid-streak each hit multiplies the chance of the target by about 1 / USUAL_PICK. That ranks
# one single against another, or one double against another, well enough for every streak.
MID_STREAK = OutcomeValues(miss=0, unchanged=1, one_hit=1 / USUAL_PICK, two_hits=1 / USUAL_PICK**2)

SAMPLES_PER_DAY = 32
# The kernel that says how similar two days are.
SLATE_WIDTH = 0.25  # in the logarithm of the number of games
SEASON_WIDTH = 30  # days of the year
OTHER_WEEKDAY = 0.01  # start times depend on the weekday, so other weekdays count for little
# How far the latest days ran above or below similar days, and the share of that expected to last.
DRIFT_DAYS, DRIFT_KEPT = 40, 0.5
MAX_DRIFT = 0.06  # no one day counts as further from the usual best pick than this
YEAR = 365.2425
GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly over 0 to 1

# A record of fewer days than this is filled up with prior days. Their constants come from
# 2015-2019, by benchmarks/rule_constants.py.
ENOUGH_DAYS = 120
PRIOR_BEST = NormalDist(0.786, 0.020)  # the best pick of a full slate
PRIOR_PER_LOG_GAMES = 0.024
PRIOR_SECOND_GAP = 0.010  # each later batter is this much less likely, times log2 of his rank
PRIOR_START_CHANCE = 0.94
PRIOR_STARTS = (815, 970, 1149, 1176, 1215, 1266)  # minutes after midnight Eastern

FULL_SLATE = 15
USUAL_WEEK = (10, 15, 15, 9, 15, 15, 15)  # games from Monday to Sunday
USUAL_LAST_DAY = date(2025, 9, 28)  # a Sunday; the year plays no part


class GameDay(NamedTuple):
    """A day on the calendar. Its parks are left out, as knowing them does not raise the odds."""

    date: date
    games: int
    # When the player can read and enter, in minutes after that day's Eastern midnight. Negative
    # minutes are the evening before, and None means that he is always there.
    windows: Windows | None = None
    # Of the day's last game, in the same minutes, if known. A season's final day has no night
    # games, so a player who looks only in the evening must not count on it.
    last_start: float = inf

    @property
    def is_playable(self) -> bool:
        deadline = self.last_start - LOCK_TO_START - ENTRY_TIME
        windows = ALWAYS if self.windows is None else self.windows
        return self.games > 0 and any(first <= deadline for first, _ in windows)


def usual_season(days: int = 183) -> list[GameDay]:
    """The last so many game days of an ordinary season, for when there is no schedule."""
    dates = [USUAL_LAST_DAY - timedelta(days=back) for back in reversed(range(days))]
    return [GameDay(day, USUAL_WEEK[day.weekday()]) for day in dates]


class DailyBest(NamedTuple):
    """The best single and double that each past day offered a player with certain hours."""

    day: Table
    games: Table
    top_p: Floats  # of the day's best starter, whether or not the player could pick him
    outcomes: Floats  # [day; pass, single or double; outcome]

    def take(self, index: slice | Table) -> DailyBest:
        return DailyBest(*(column[index] for column in self))


class PastDays:
    """A RECORD, and what has been worked out from it so far."""

    def __init__(self, record: Table) -> None:
        self._record = record
        self._best: dict[Windows, DailyBest] = {}

    @staticmethod
    def of(record: Table) -> PastDays:
        """Equal records share one object, so that a second solve repeats no work."""
        return _past_days(np.asarray(record, RECORD).tobytes())

    @cached_property
    def news(self) -> LineupNews:
        return LineupNews.of(self._record)

    def best(self, windows: Windows) -> DailyBest:
        if windows not in self._best:
            self._best[windows] = daily_best(self._record, windows)
        return self._best[windows]

    def sample(self, calendar: Sequence[GameDay]) -> Floats:
        """The solver's days: [playable day, action, sample, outcome]."""
        playable = [day for day in calendar if day.is_playable]
        by_hours = defaultdict(list)
        for index, day in enumerate(playable):
            by_hours[day.windows or ALWAYS].append(index)
        days = np.empty((len(playable), 3, SAMPLES_PER_DAY, 3))
        for windows, indices in by_hours.items():
            days[indices] = sample_days([playable[n] for n in indices], self.best(windows), windows)
        return days


@lru_cache(maxsize=1)
def _past_days(record: bytes) -> PastDays:
    return PastDays(np.frombuffer(record, RECORD))


def daily_best(record: Table, windows: Windows = ALWAYS) -> DailyBest:
    """Play each past day through, once for a single and once for a double."""
    firsts = np.flatnonzero(np.diff(record["day"], prepend=-1))
    scenarios = _past_scenarios(record, firsts, windows)
    singles, doubles = (play_out(scenarios, MID_STREAK, [size], SURE_MISS) for size in (1, 2))
    outcomes = np.stack([np.tile(PASS, (len(firsts), 1)), singles, doubles], axis=1)
    chances: Floats = record["p"] * record["started"]
    top_p = np.maximum.reduceat(chances, firsts)
    return DailyBest(record["day"][firsts], record["games"][firsts], top_p, outcomes)


def _past_scenarios(record: Table, firsts: Table, windows: Windows) -> Scenarios:
    """Each past day's best batters among those whom the player could have picked."""
    starts = record["start"].astype(float)
    looks = last_look(windows, starts - LOCK_TO_START)
    # Posting times are not recorded, so each side gets a fixed one from the usual range.
    games, teams = record["game"] % 1009, record["team"] % 101
    quantiles = (games * GOLDEN + teams * 2**0.5) % 1
    posted_at = posting_time(starts, quantiles)
    in_time, morning_p = record["p"] * (posted_at <= looks), record["morning_p"]
    merit = np.fmax(morning_p, in_time) * (looks > -np.inf)

    counts = np.diff(firsts, append=len(record))[:, None]
    ranks = np.minimum(np.arange(CONTENDERS), counts - 1)  # a short day repeats its last batter
    order = np.argsort(record["day"] - merit / 2)
    chosen = order[firsts[:, None] + ranks]
    by_start = np.argsort(starts[chosen], axis=1, kind="stable")
    chosen = np.take_along_axis(chosen, by_start, 1)
    rows, present = record.take(chosen), (by_start < counts) & (looks[chosen] > -np.inf)
    projected = PickProbs.of(rows["morning_p"], rows["morning_pass_chance"])
    return Scenarios(
        rows,
        looks[chosen],
        posted_at[chosen],
        projected.where(present & ~np.isnan(projected.hit), NOBODY),
        PickProbs.of(rows["p"], rows["pass_chance"]).where(present & rows["started"], NOBODY),
    )


def sample_days(calendar: Sequence[GameDay], past: DailyBest, windows: Windows = ALWAYS) -> Floats:
    """The solver's days for a calendar of playable days that all have these windows."""
    days = np.array([day.date.toordinal() for day in calendar], int)
    games = np.array([day.games for day in calendar], int)
    weights = kernel_weights(days, games, past)
    if len(past.day) >= ENOUGH_DAYS:
        return draw_quantiles(days, weights, at_current_level(past))
    share, prior = len(past.day) / ENOUGH_DAYS, _prior_days(windows)
    prior_weights = _normalised(_slate_kernel(games, prior.games))
    weights = np.hstack([share * weights, (1 - share) * prior_weights])
    return draw_quantiles(days, weights, np.concatenate([past.outcomes, prior.outcomes]))


def draw_quantiles(days: Table, weights: Floats, outcomes: Floats) -> Floats:
    """Evenly spaced quantiles of the past days, shifted from date to date to cover the tails."""
    order = np.argsort(outcomes[:, 1, 1] + outcomes[:, 2, 2], kind="stable")
    shift = np.clip(days[:, None] * GOLDEN % 1, 1e-6, 1 - 1e-6)
    quantiles = (np.arange(SAMPLES_PER_DAY) + shift) / SAMPLES_PER_DAY
    # Each row of weights sums to 1, so one running total serves every day at once.
    totals = weights.take(order, axis=1).cumsum()
    drawn = np.searchsorted(totals, np.arange(len(days))[:, None] + quantiles) % len(order)
    return np.ascontiguousarray(outcomes.take(order[drawn], axis=0).swapaxes(1, 2))


def kernel_weights(days: Table, games: Table, past: DailyBest) -> Floats:
    """How much each past day counts toward each day to come; every row sums to 1."""
    season = np.subtract.outer(days % YEAR / SEASON_WIDTH, past.day % YEAR / SEASON_WIDTH)
    weekday = where(np.arange(7)[:, None] == past.day % 7, 1, OTHER_WEEKDAY)[days % 7]
    return _normalised(_slate_kernel(games, past.games) * weekday / (1 + season**2))


def _slate_kernel(games: Table, past_games: Table) -> Floats:
    sizes, index = np.unique(np.maximum(games, 1), return_inverse=True)
    gaps = np.log(sizes[:, None] / np.maximum(past_games, 1)) / SLATE_WIDTH
    weights: Floats = (1 / (1 + gaps**2) ** 2)[index]
    return weights


def _normalised(weights: Floats) -> Floats:
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def at_current_level(past: DailyBest) -> Floats:
    """The past days' outcomes, with every hit chance scaled toward the level of the latest days."""
    latest = past.take(slice(-DRIFT_DAYS, None))
    usual = kernel_weights(latest.day, latest.games, past) @ past.top_p
    drift = np.clip(latest.top_p - usual, -MAX_DRIFT, MAX_DRIFT).mean()
    outcomes: Floats = past.outcomes * (1 + DRIFT_KEPT * drift / USUAL_PICK) ** np.arange(3)
    outcomes /= np.maximum(outcomes @ np.ones((3, 1)), 1)
    return outcomes


@cache
def _prior_days(windows: Windows) -> DailyBest:
    """Made-up days of each size that stand for the major leagues."""
    games = np.repeat([1, 2, 4, 7, 10, FULL_SLATE], SAMPLES_PER_DAY)[:, None]
    day, rank = np.arange(len(games))[:, None], np.arange(CONTENDERS)
    quantiles = [PRIOR_BEST.inv_cdf((n + 0.5) / SAMPLES_PER_DAY) for n in range(SAMPLES_PER_DAY)]
    best = np.resize(quantiles, games.shape) + PRIOR_PER_LOG_GAMES * np.log(games / FULL_SLATE)

    rows = np.zeros((len(games), CONTENDERS), RECORD)
    rows["day"], rows["games"], rows["started"] = day, games, True
    rows["game"] = day + rank // 2 % games  # the leaders tend to come two to a game
    rows["team"] = rows["batter"] = rank
    rows["start"] = np.take(PRIOR_STARTS, rows["game"], mode="wrap")
    rows["p"] = best - PRIOR_SECOND_GAP * np.log2(1 + rank)
    rows["pass_chance"] = STARTER_PASS_CHANCE
    starting = PRIOR_START_CHANCE * (1 - STARTER_PASS_CHANCE)
    benched = (1 - PRIOR_START_CHANCE) * (1 - BENCH_PASS_CHANCE)
    rows["morning_p"] = (starting * rows["p"] + benched * BENCH_HIT_CHANCE) / (starting + benched)
    rows["morning_pass_chance"] = 1 - starting - benched
    return daily_best(rows.ravel(), windows)
