"""The default model: rate each skill, play it through the batting order, and adjust."""

from dataclasses import dataclass
from typing import ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from picker.baseball import Day, Floats, Slate
from picker.contest.grading import score_day
from picker.forecast.arrays import expit, logit, restore_all, state_of
from picker.forecast.model import Forecast, Restorable, State
from picker.forecast.online import Features, KalmanFilter, Regression, RunningMean, StateTable
from picker.forecast.ratings import batting_order, covariates, priors, skills
from picker.forecast.ratings.skill_model import Matchups, SkillModel
from picker.forecast.ratings.usage import Usage
from picker.forecast.sides import PlateAppearances, Sides

PITCHER_HIT_CHANCE = 0.22
WIDEST_SPREAD = 5
PLATOON_CORRELATION = 0.88  # as a share of the correlations between the skills themselves
ADJUSTMENT_TIME_CONSTANT = 2500.0  # game days
WINTER = 100  # days without games
PARTS = ("batter", "park", "weather", "starter", "bullpen", "trips")
USUAL_TRIPS = 4.1
AVERAGE_TIME_CONSTANT = 3000  # batters; the parts are measured against their recent average


@dataclass(frozen=True, eq=False)
class _Steps:
    """A forecast, with the steps to it that learning needs."""

    sides: Sides
    matchups: Matchups
    game: batting_order.GameChances
    adjustments: Features
    p: Floats
    parts: Floats


class Ratings:
    """Each `_spread` scales how far that kind of rating may move: 0 switches it off."""

    TUNABLE: ClassVar[dict[str, tuple[float, float]]] = {
        "batter_spread": (0.5, 1.5),
        "pitcher_spread": (0.5, 1.5),
        "form_spread": (0.0, 2.0),
        "platoon_spread": (0.0, 2.0),
        "park_spread": (0.0, 2.0),
        "fielding_spread": (0.0, 2.0),
        "correlation": (0.0, 1.0),
        "batter_memory": (1000.0, 15000.0),
        "pitcher_memory": (1000.0, 15000.0),
        "circumstance_spread": (0.01, 0.2),
        "adjustment_spread": (0.002, 0.05),
    }

    def __init__(
        self,
        batter_spread: float = 1.0,
        pitcher_spread: float = 1.0,
        form_spread: float = 1.0,
        platoon_spread: float = 1.0,
        park_spread: float = 1.0,
        fielding_spread: float = 1.0,
        correlation: float = 1.0,
        batter_memory: float = 4800.0,
        pitcher_memory: float = 2900.0,
        circumstance_spread: float = 0.05,
        adjustment_spread: float = 0.01,
    ) -> None:
        if not (0 <= correlation <= 1 and batter_memory > 0 and pitcher_memory > 0):
            raise ValueError("correlation must be from 0 to 1, and a memory above 0")
        spreads = [batter_spread, pitcher_spread, form_spread, platoon_spread, park_spread]
        spreads += [fielding_spread, circumstance_spread, adjustment_spread]
        if not all(0 <= spread <= WIDEST_SPREAD for spread in spreads):
            raise ValueError(f"a spread must be from 0 to {WIDEST_SPREAD}")

        platoon = (platoon_spread, PLATOON_CORRELATION * correlation, 5500.0)
        terms = {  # scales for its spreads and its correlations, and its time constant in days
            "league": (1.0, 0.0, 25_000.0),  # it wanders, with next to no pull back
            "batter": (batter_spread, correlation, batter_memory),
            "batter form": (form_spread, correlation, 45.0),
            "batter platoon": platoon,
            "pitcher": (pitcher_spread, correlation, pitcher_memory),
            "pitcher platoon": platoon,
            "defence": (fielding_spread, 0.0, 800.0),
            "catcher": (fielding_spread, 0.0, 1600.0),
            "park": (park_spread, 0.0, 8000.0),
            "home edge": (park_spread, 0.0, 6000.0),
            "park wind": (park_spread, 0.0, 9000.0),
        }
        ratings = {
            term: KalmanFilter(priors.prior_cov(term, scale, link), memory)
            for term, (scale, link, memory) in terms.items()
        }
        self._skills, self._usage = SkillModel(ratings, circumstance_spread), Usage()
        self._adjustment = Regression(adjustment_spread, ADJUSTMENT_TIME_CONSTANT)
        self._average = RunningMean(AVERAGE_TIME_CONSTANT, 1)  # of each part, numbered from 1
        self._steps: WeakKeyDictionary[Slate, _Steps] = WeakKeyDictionary()

    def forecast(self, slate: Slate) -> Forecast:
        if not len(slate.batters):
            return Forecast(np.empty(0))
        steps = self._steps[slate] = self._compute(slate)
        parts = steps.parts - self._average.of(_numbered(1), 0)[:, None]
        contributions = dict(zip(PARTS, parts, strict=True))
        return Forecast(steps.p, steps.game.pass_chance, steps.game.trips, contributions)

    def _compute(self, slate: Slate) -> _Steps:
        sides = Sides(slate)
        usage = self._usage.features(sides)
        matchups = self._skills.matchups(sides, usage)
        stays = batting_order.starter_stays(sides, usage.depth)
        hit, walk = matchups.by_trip(stays)
        game = batting_order.through_the_order(sides, hit, walk, usage.lost_trips)
        adjustments = covariates.of_adjustment(slate.date, sides, usage, game)
        p = expit(logit(game.p) + self._adjustment.predict(adjustments)[:, 0])
        parts = _parts(matchups, stays[:4].mean(axis=0), p)
        pitchers = sides.batting_pitcher
        parts[0, pitchers] += logit(PITCHER_HIT_CHANCE) - logit(p[pitchers])
        p[pitchers] = PITCHER_HIT_CHANCE
        return _Steps(sides, matchups, game, adjustments, p, parts)

    def learn(self, day: Day) -> None:
        if not len(day.lineups):
            return
        steps = self._steps.get(day.slate) or self._compute(day.slate)
        self._steps.clear()
        sides, played = steps.sides, PlateAppearances.of(day, steps.sides)
        if not len(played.rows):
            return
        if sides.today - self._average["day"].max() > WINTER:
            for table in self._tables().values():
                table.forget(sides.today)
        self._skills.learn(sides, played, steps.matchups)
        self._usage.learn(sides, played, steps.game.trips)

        hit = score_day(day)
        counted = ~np.isnan(hit) & ~sides.batting_pitcher
        p = steps.p[counted]
        features = {name: column[counted] for name, column in steps.adjustments.items()}
        self._adjustment.learn_exactly(features, hit[counted] - p, p * (1 - p))
        self._average.learn(sides.today, _numbered(len(p)), steps.parts[:, counted].ravel())

    def _tables(self) -> dict[str, StateTable]:
        return {**self._skills.ratings, **self._usage.tables(), "bullpens": self._skills.bullpens}

    def _pieces(self) -> dict[str, Restorable]:
        regressions = {"covariates": self._skills.regression, "adjustment": self._adjustment}
        return {**self._tables(), **regressions, "average": self._average}

    def state(self) -> State:
        return state_of(self._pieces())

    def restore(self, state: State) -> None:
        restore_all(self._pieces(), state)
        self._steps.clear()


def _numbered(times: int) -> Floats:
    return np.repeat(np.arange(1, len(PARTS) + 1), times)


def _parts(matchups: Matchups, starters_share: Floats, p: Floats) -> Floats:
    """The step in log-odds as each of the PARTS is added in turn. The remainder is `trips`."""
    shares = {"starter": starters_share[:, None], "bullpen": 1 - starters_share[:, None]}
    steps = [matchups.parts[name] * shares.get(name, 1) for name in PARTS[:-1]]
    hit, _ = skills.hit_and_walk(matchups.league + np.cumsum([0 * steps[0], *steps], axis=0))
    return np.diff(logit(np.vstack([1 - (1 - hit) ** USUAL_TRIPS, p])), axis=0)
