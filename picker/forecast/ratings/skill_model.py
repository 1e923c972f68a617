"""The chance of each outcome of a plate appearance, as a sum of ratings in log-odds."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from picker.baseball import Floats, Table
from picker.forecast.arrays import expit, sums
from picker.forecast.online import Features, KalmanFilter, Regression
from picker.forecast.ratings import covariates, skills
from picker.forecast.ratings.usage import Bullpens, UsageFeatures
from picker.forecast.sides import (
    CATCHER,
    SLOTS,
    PlateAppearances,
    Sides,
    batting_left,
    throwing_left,
)

COVARIATE_TIME_CONSTANT = 1500.0  # game days
# The home players' own ratings absorb part of a park's effect, so its games count for less.
PARK_PRECISION = 0.5
STARTER_TRIPS = 3  # any later ones against him are taken to be like the third


@dataclass(frozen=True, eq=False)
class Matchups:
    """What each party adds to the league's log-odds, by batter on a slate and by skill."""

    league: Floats
    parts: dict[str, Floats]
    familiarity: Floats  # by trip as well: what facing the starter at that point adds
    covariates: dict[str, Features]  # those that last the whole game

    def by_trip(self, starter_stays: Floats) -> tuple[Floats, Floats]:
        """The chances of a hit and of a walk on each trip."""
        parts = self.parts
        common = self.league + parts["batter"] + parts["park"] + parts["weather"]
        starter, bullpen = common + parts["starter"] + self.familiarity, common + parts["bullpen"]
        trip = np.minimum(np.arange(len(starter_stays)), STARTER_TRIPS - 1)
        hit, walk = (
            starter_stays * chance[trip] + (1 - starter_stays) * chance[-1]
            for chance in skills.hit_and_walk(np.concatenate([starter, [bullpen]]))
        )
        return hit, walk


class SkillModel:
    def __init__(self, ratings: dict[str, KalmanFilter], covariate_sd: float) -> None:
        self.ratings, self.bullpens = ratings, Bullpens()
        self.regression = Regression(covariate_sd, COVARIATE_TIME_CONSTANT, len(skills.SKILLS))

    def matchups(self, sides: Sides, usage: UsageFeatures) -> Matchups:
        rows, effect = sides.rows, self.regression.predict
        rated, home = partial(self._rated, sides.today), rows["home"][:, None] - 0.5
        batter, platoon = rated("batter", rows["batter"]), rated("batter platoon", rows["batter"])
        inputs = covariates.of_game(sides, usage, batter)
        parts = {name: effect(features) for name, features in inputs.items()}
        parts["batter"] += batter + rated("batter form", rows["batter"])
        parts["park"] += rated("park", rows["park"]) + rated("home edge", rows["team"]) * home
        parts["weather"] += rated("park wind", rows["park"]) * covariates.wind(rows)[:, None]
        fielders = self._fielders(sides)
        staff = {"starter": self._starters(sides), "bullpen": self._relievers(sides)}
        for name, (pitcher, split, throws) in staff.items():
            bats, relief = sides.bats_left(throws), np.full(len(rows), name == "bullpen")
            matchup = covariates.of_matchup(bats, throws, relief, batter, pitcher)
            platoons = split * bats[:, None] + platoon * throws[:, None]
            parts[name] = pitcher + platoons + fielders + effect(matchup)
        league = skills.USUAL + rated("league", np.ones(1, int))
        number = sides.slot + SLOTS * np.arange(STARTER_TRIPS)[:, None]
        familiarity = effect(covariates.of_sequence(number, rows["home"]))
        return Matchups(league, parts, familiarity, inputs)

    def _rated(self, today: int, term: str, ids: Table) -> Floats:
        rating = self.ratings[term]
        return rating.predict(today, rating.rows(ids))

    def _fielders(self, sides: Sides) -> Floats:
        catching = np.flatnonzero(sides.rows["position"] == CATCHER)
        catchers = self._rated(sides.today, "catcher", sides.rows["batter"][catching])
        catchers *= sides.starts[catching, None]
        by_side = sums(sides.own[catching], catchers, 2 * len(sides.games))
        defence = self._rated(sides.today, "defence", sides.rows["opponent"])
        return np.asarray(by_side[sides.other] + defence)

    def _starters(self, sides: Sides) -> tuple[Floats, Floats, Floats]:
        """The ratings, the platoon ratings and the hand that each batter faces."""
        ids = sides.rows["pitcher"]
        return (
            self._rated(sides.today, "pitcher", ids),
            self._rated(sides.today, "pitcher platoon", ids),
            throwing_left(sides.rows["throws"]),
        )

    def _relievers(self, sides: Sides) -> tuple[Floats, Floats, Floats]:
        teams, team = np.unique(sides.rows["opponent"], return_inverse=True)
        ids, left, shares = self.bullpens.shares(teams)
        return (
            (shares @ self._rated(sides.today, "pitcher", ids))[team],
            (shares @ self._rated(sides.today, "pitcher platoon", ids))[team],
            (shares @ left)[team],
        )

    def learn(self, sides: Sides, played: PlateAppearances, matchups: Matchups) -> None:
        today, terms = sides.today, _terms(sides, played)
        opened = {term: self.ratings[term].get_or_add(ids) for term, (ids, _) in terms.items()}
        rated = {
            term: self.ratings[term].predict(today, rows).take(places, axis=0)
            for term, (rows, places) in opened.items()
        }
        features = covariates.of_appearances(
            played, matchups.covariates, rated["batter"], rated["pitcher"]
        )
        log_odds = skills.USUAL + self.regression.predict(features)
        for term, (_, factor) in terms.items():
            log_odds += rated[term] * factor

        successes, tries = skills.tally(played.rows)
        chance, counted = expit(log_odds), ~played.by_pitcher[:, None]
        gradient = counted * (successes - tries * chance)
        hessian = counted * tries * chance * (1 - chance)
        # The shared terms are updated first. Otherwise every rating would absorb the same error.
        league = self.ratings["league"].update(today, *opened.pop("league"), gradient, hessian)
        gradient -= hessian * league
        gradient -= hessian * self.regression.learn(features, gradient, hessian)
        for term, where in opened.items():
            factor, weight = terms[term][1], PARK_PRECISION if term == "park" else 1
            precision = hessian * (weight * factor**2)
            self.ratings[term].update(today, *where, gradient * factor, precision)
        self.bullpens.learn(today, played)


def _terms(sides: Sides, played: PlateAppearances) -> dict[str, tuple[Table, Floats | float]]:
    """Whose rating enters each plate appearance, and what it is multiplied by."""
    rows, catching = played.rows, sides.rows["position"] == CATCHER
    catchers = np.zeros(2 * len(sides.games), np.int64)
    catchers[sides.own[catching]] = sides.rows["batter"][catching]
    batter = np.where(played.by_pitcher, 0, rows["batter"])
    return {
        "league": (np.ones(len(rows), int), 1),
        "batter": (batter, 1),
        "batter form": (batter, 1),
        "batter platoon": (batter, throwing_left(rows["throws"])[:, None]),
        "pitcher": (rows["pitcher"], 1),
        "pitcher platoon": (rows["pitcher"], batting_left(rows["bats"])[:, None]),
        "defence": (rows["opponent"], 1),
        "catcher": (catchers[sides.other[played.starter]], 1),
        "park": (rows["park"], 1),
        "home edge": (rows["team"], rows["home"][:, None] - 0.5),
        "park wind": (rows["park"], covariates.wind(sides.rows)[played.starter, None]),
    }
