"""The default model: rate each skill, play it through the batting order, and adjust."""

from dataclasses import dataclass
from typing import ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from picker.baseball import Day, Floats, Slate
from picker.contest.grading import score_day
from picker.forecast.arrays import Groups, expit, logit, restore_all, state_of
from picker.forecast.model import Forecast, Restorable, State
from picker.forecast.online import AttributingFilter, Features, KalmanFilter, Regression
from picker.forecast.ratings import batting_order, covariates, priors, skills
from picker.forecast.ratings.participants import LEAGUE, Participants, RowsOf
from picker.forecast.ratings.skill_model import Matchups, SkillModel
from picker.forecast.ratings.usage import Usage
from picker.forecast.sides import PlateAppearances, Sides

PITCHER_HIT_CHANCE = 0.22
WIDEST_SPREAD = 5
PLATOON_CORRELATION = 0.88  # as a share of the correlations between the skills themselves
ADJUSTMENT_TIME_CONSTANT = 2500.0  # game days
WINTER = 100  # days without games
PARTS = ("batter", "park", "weather", "starter", "bullpen")  # in the order that they are added
AVERAGE_TIME_CONSTANT = 3000  # batters; the parts are measured against their recent average


@dataclass(frozen=True, eq=False)
class _Steps:
    """A forecast, with the steps to it that learning needs."""

    sides: Sides
    who: RowsOf
    matchups: Matchups
    starters_share: Floats  # of each batter's trips
    game: batting_order.GameChances
    adjustments: Features
    p: Floats
    parts: dict[str, Floats]


class Ratings:
    """Each `_spread` scales that kind of rating's prior standard deviation: 0 switches it off.

    Each `_memory` is a time constant, in days.
    """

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
            "league": (1.0, 0.0, 25_000.0),  # almost a random walk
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
            term: _filter(term, priors.prior_cov(term, scale, link), memory)
            for term, (scale, link, memory) in terms.items()
        }
        self._everybody = Participants.new()
        self.skill_model = SkillModel(self._everybody, ratings, circumstance_spread)
        self._usage = Usage(self._everybody)
        self._everybody.league.get_or_add(LEAGUE)
        self._adjustment = Regression(adjustment_spread, ADJUSTMENT_TIME_CONSTANT)
        self._average = _Average()
        self._steps: WeakKeyDictionary[Slate, _Steps] = WeakKeyDictionary()

    def forecast(self, slate: Slate) -> Forecast:
        if not len(slate.batters):
            return Forecast(np.empty(0))
        steps = self._steps[slate] = self._compute(slate)
        contributions = self._contributions(steps)
        return Forecast(steps.p, steps.game.pass_chance, steps.game.trips, contributions)

    def _compute(self, slate: Slate) -> _Steps:
        sides = Sides(slate)
        who = self._everybody.on_slate(sides.rows)
        usage = self._usage.features(sides, who)
        matchups = self.skill_model.matchups(sides, who, usage)
        stays = batting_order.starter_stays(sides, usage.depth)
        hit, walk = matchups.by_trip(stays)
        game = batting_order.through_the_order(sides, hit, walk, usage.lost_trips)
        starters_share = stays[:4].sum(axis=0) / 4
        parts = _parts(matchups, starters_share)
        inputs = covariates.of_adjustment(slate.date, sides, usage, game, parts["park"])
        adjustments = {name: self._adjustment.predict(each)[:, 0] for name, each in inputs.items()}
        p = expit(logit(game.p) + sum(adjustments.values()))
        parts["trips"] += logit(game.p)
        for name, adjustment in adjustments.items():
            parts[name] = parts.get(name, 0) + adjustment
        if (pitchers := sides.batting_pitcher).any():
            parts["batter"][pitchers] += logit(PITCHER_HIT_CHANCE) - logit(p[pitchers])
            p[pitchers] = PITCHER_HIT_CHANCE
        features = {name: column for each in inputs.values() for name, column in each.items()}
        return _Steps(sides, who, matchups, starters_share, game, features, p, parts)

    def _contributions(self, steps: _Steps) -> dict[str, Floats]:
        """The parts against the average starter's, with those due to measurements split off."""
        today, who = steps.sides.today, steps.who
        parts = {name: steps.parts[name] - mean for name, mean in self._average.means().items()}
        contact = self.skill_model.tracked(today, "batter", who.batter)
        stuff = self.skill_model.tracked(today, "pitcher", who.pitcher) * steps.starters_share
        parts["batter"] -= contact
        parts["starter"] -= stuff
        extras = {"contact": contact, "starter's stuff": stuff, "age": steps.parts["age"]}
        return parts | {name: part for name, part in extras.items() if part.any()}

    def learn(self, day: Day) -> None:
        if not len(day.lineups):
            return
        steps = self._steps.get(day.slate) or self._compute(day.slate)
        self._steps.clear()
        sides, played = steps.sides, PlateAppearances.of(day, steps.sides)
        if not len(played.rows):
            return
        if sides.today - self._average.day > WINTER:
            for population in self._everybody[1:]:  # all but the league
                population.forget(sides.today)
        who = self._everybody.on_slate(sides.rows, add=True)
        pitchers = Groups(self._everybody.pitchers.get_or_add(played.rows["pitcher"]))
        self.skill_model.learn(sides, who, played, pitchers, steps.matchups)
        self._usage.learn(sides, who, played, pitchers, steps.game.trips)

        hit = score_day(day)
        counted = ~np.isnan(hit) & ~sides.batting_pitcher
        p = steps.p[counted]
        features = {name: column[counted] for name, column in steps.adjustments.items()}
        self._adjustment.learn_exactly(features, hit[counted] - p, p * (1 - p))
        self._average.learn(
            sides.today, np.array([steps.parts[name][counted] for name in _Average.NAMES])
        )

    def _pieces(self) -> dict[str, Restorable]:
        regressions = {"covariates": self.skill_model.regression, "adjustment": self._adjustment}
        return {**self._everybody._asdict(), **regressions, "average": self._average}

    def state(self) -> State:
        return state_of(self._pieces())

    def restore(self, state: State) -> None:
        restore_all(self._pieces(), state)
        self.skill_model.forget_bullpens()
        self._steps.clear()


class _Average:
    """The recent mean of each part."""

    NAMES = (*PARTS, "trips")

    def __init__(self) -> None:
        self.day, self._totals = 0, np.zeros(1 + len(self.NAMES))  # the count comes first

    def means(self) -> dict[str, float]:
        return dict(zip(self.NAMES, self._totals[1:] / (self._totals[0] + 1), strict=True))

    def learn(self, today: int, parts: Floats) -> None:
        count = parts.shape[1]
        decay = np.exp(-count / AVERAGE_TIME_CONSTANT)
        self.day, self._totals = today, decay * self._totals + np.append(count, parts.sum(axis=1))

    def state(self) -> State:
        return {"day": np.array(self.day), "totals": self._totals}

    def restore(self, state: State) -> None:
        self.day, self._totals = int(state["day"]), state["totals"]


def _filter(term: str, prior_cov: Floats, time_constant: float) -> KalmanFilter:
    if term in ("batter", "pitcher"):
        return AttributingFilter(prior_cov, time_constant, direct=len(skills.SKILLS))
    return KalmanFilter(prior_cov, time_constant)


def _parts(matchups: Matchups, starters_share: Floats) -> dict[str, Floats]:
    """The step in log-odds as each of the PARTS is added in turn, with the usual trips.

    `trips` is what remains, once the caller has added the batter's real log-odds to it.
    """
    shares = {"starter": starters_share[:, None], "bullpen": 1 - starters_share[:, None]}
    levels = np.empty((1 + len(PARTS), *matchups.parts["batter"].shape))
    levels[0] = matchups.league
    for step, name in enumerate(PARTS):
        np.add(levels[step], matchups.parts[name] * shares.get(name, 1), out=levels[step + 1])
    log_odds = skills.game_log_odds(levels)
    return dict(zip(PARTS, log_odds[1:] - log_odds[:-1], strict=True)) | {"trips": -log_odds[-1]}
