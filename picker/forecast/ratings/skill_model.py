"""The chance of each outcome of a plate appearance, as a sum of ratings in log-odds."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from picker.baseball import Floats
from picker.forecast.arrays import Groups, Rows, expit
from picker.forecast.online import AttributingFilter, Features, KalmanFilter, Regression
from picker.forecast.ratings import covariates, skills, tracking
from picker.forecast.ratings.participants import LEAGUE, Participants, RowsOf
from picker.forecast.ratings.skills import DECISIVE, SKILLS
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
            chance[-1] + starter_stays * (chance[trip] - chance[-1])
            for chance in skills.hit_and_walk(np.concatenate([starter, [bullpen]]))
        )
        return hit, walk


class _Term(NamedTuple):
    """Whose rating enters each observation, and what it is multiplied by."""

    groups: Groups
    factor: Floats | None = None


class SkillModel:
    def __init__(
        self, everybody: Participants, ratings: dict[str, KalmanFilter], covariate_sd: float
    ) -> None:
        self._everybody, self.ratings = everybody, ratings
        for term, rating in ratings.items():
            everybody.holding(term).keep(term, rating)
        self._bullpens = everybody.pitchers.keep("bullpen", Bullpens())
        self._bullpens_on = 0  # the day that `_bullpen_means` are for
        self._bullpen_means: list[Floats] = []
        outputs = len(SKILLS) + len(tracking.MEASURES)
        self.regression = Regression(covariate_sd, COVARIATE_TIME_CONSTANT, outputs)

    def matchups(self, sides: Sides, who: RowsOf, usage: UsageFeatures) -> Matchups:
        rows, rated = sides.rows, partial(self._rated, sides.today)
        effect = partial(self.regression.predict, outputs=DECISIVE)
        batter, platoon = rated("batter", who.batter), rated("batter platoon", who.batter)
        inputs = covariates.of_game(sides, usage, batter)
        parts = {name: effect(features) for name, features in inputs.items()}
        parts["batter"] += batter + rated("batter form", who.batter)
        home = rows["home"][:, None] - 0.5
        parts["park"] += rated("park", who.park) + rated("home edge", who.team) * home
        parts["weather"] += rated("park wind", who.park) * covariates.wind(rows)[:, None]
        fielders = rated("defence", who.opponent) + self._catchers(sides, who)
        starters = (rated(term, who.pitcher) for term in ("pitcher", "pitcher platoon"))
        staff = {
            "starter": (*starters, throwing_left(rows["throws"])),
            "bullpen": self._relievers(sides, who),
        }
        for name, (pitcher, split, throws) in staff.items():
            bats, relief = sides.bats_left(throws), np.full(len(rows), name == "bullpen")
            matchup = covariates.of_matchup(bats, throws, relief, batter, pitcher)
            platoons = split * bats[:, None] + platoon * throws[:, None]
            parts[name] = pitcher + platoons + fielders + effect(matchup)
        league = skills.USUAL[:DECISIVE] + rated("league", LEAGUE)
        number = sides.slot + SLOTS * np.arange(STARTER_TRIPS)[:, None]
        return Matchups(league, parts, effect(covariates.of_sequence(number, rows["home"])), inputs)

    def tracked(self, today: int, term: str, rows: Rows) -> Floats:
        """How far measurements have moved the chance of a hit in a game, in log-odds."""
        rating = self.ratings[term]
        assert isinstance(rating, AttributingFilter)
        return np.asarray(rating.shift(today, rows) @ skills.SLOPES)

    def _rated(self, today: int, term: str, rows: Rows) -> Floats:
        return self.ratings[term].predict(today, rows, DECISIVE)

    def _catchers(self, sides: Sides, who: RowsOf) -> Floats:
        catching = (sides.rows["position"] == CATCHER).nonzero()[0]
        shares = (sides.other[:, None] == sides.own[catching]) * sides.starts[catching]
        return np.asarray(shares @ self._rated(sides.today, "catcher", who.batter[catching]))

    def _relievers(self, sides: Sides, who: RowsOf) -> tuple[Floats, Floats, Floats]:
        """The mean ratings, platoon ratings and hand of the bullpen that each batter faces."""
        if self._bullpens_on != sides.today:
            teams = self._everybody.teams.ids()
            rows, left, shares = self._bullpens.shares(teams)
            rated = (
                self._rated(sides.today, term, rows) for term in ("pitcher", "pitcher platoon")
            )
            self._bullpen_means = [shares @ each for each in (*rated, left)]
            self._bullpens_on = sides.today
        pitcher, split, throws = (each.take(who.opponent, axis=0) for each in self._bullpen_means)
        return pitcher, split, throws

    def forget_bullpens(self) -> None:
        """Their means are worked out once a day, until the ratings change."""
        self._bullpens_on = 0

    def learn(
        self,
        sides: Sides,
        who: RowsOf,
        played: PlateAppearances,
        pitchers: Groups,
        matchups: Matchups,
    ) -> None:
        today, first = sides.today, played.first
        players, places = self._player_terms(played, pitchers), self._side_terms(sides, who, played)
        successes, tries = skills.tally(played.rows)
        measured = tracking.any_measured(played.rows)
        width = len(SKILLS) + (len(tracking.MEASURES) if measured else 0)

        rated = self._predict(today, players, width)
        features = covariates.of_appearances(
            played, matchups.covariates, rated["batter"], rated["pitcher"]
        )
        shared = _total(self._predict(today, places, width), places, np.zeros((len(first), width)))
        shared[:, : len(SKILLS)] += skills.USUAL
        predicted = self.regression.predict(features, width) + shared.take(played.side, axis=0)
        predicted = _total(rated, players, predicted)

        tries[played.by_pitcher] = successes[played.by_pitcher] = 0
        chance = expit(predicted[:, : len(SKILLS)])
        expected = tries * chance
        gradient, hessian = successes - expected, expected * (1 - chance)
        if measured:
            errors = tracking.observations(played.rows, played.game) - predicted[:, len(SKILLS) :]
            known = ~np.isnan(errors)
            errors[~known] = 0
            gradient, hessian = np.hstack([gradient, errors]), np.hstack([hessian, known])

        # The shared terms are updated first. Otherwise every rating would absorb the same error.
        del places["league"]
        totals = (np.ones((1, len(gradient))) @ each for each in (gradient, hessian))
        gradient -= hessian * self.ratings["league"].update(today, LEAGUE, *totals)[:, :width]
        gradient -= hessian * self.regression.learn(features, gradient, hessian)
        self._update(today, players, gradient, hessian)
        self._update(today, places, *(np.add.reduceat(each, first) for each in (gradient, hessian)))
        self._bullpens.learn(today, pitchers.of_each, played)
        self.forget_bullpens()

    def _predict(self, today: int, terms: dict[str, _Term], width: int) -> dict[str, Floats]:
        return {
            name: self.ratings[name].predict(today, groups.rows, width).take(groups.places, axis=0)
            for name, (groups, _) in terms.items()
        }

    def _update(
        self, today: int, terms: dict[str, _Term], gradient: Floats, hessian: Floats
    ) -> None:
        plain: dict[Groups, tuple[Floats, Floats]] = {}
        for name, (groups, factor) in terms.items():
            rating = self.ratings[name]
            if factor is not None:
                columns = slice(rating.size)
                slope = groups.sums(gradient[:, columns] * factor)
                precision = groups.sums(hessian[:, columns] * factor**2)
            else:
                if groups not in plain:
                    plain[groups] = groups.sums(gradient), groups.sums(hessian)
                slope, precision = (each[:, : rating.size] for each in plain[groups])
            weight = PARK_PRECISION if name == "park" else 1
            rating.update(today, groups.rows, slope, weight * precision)

    def _player_terms(self, played: PlateAppearances, pitcher: Groups) -> dict[str, _Term]:
        """By plate appearance."""
        rows, everybody = played.rows, self._everybody
        batter = Groups(everybody.batters.get_or_add(rows["batter"] * ~played.by_pitcher))
        return {
            "batter": _Term(batter),
            "batter form": _Term(batter),
            "batter platoon": _Term(batter, throwing_left(rows["throws"])[:, None]),
            "pitcher": _Term(pitcher),
            "pitcher platoon": _Term(pitcher, batting_left(rows["bats"])[:, None]),
        }

    def _side_terms(self, sides: Sides, who: RowsOf, played: PlateAppearances) -> dict[str, _Term]:
        """By side, as these are the same for all of a side's plate appearances."""
        leadoff, catching = played.starter[played.first], sides.rows["position"] == CATCHER
        catchers = np.zeros(2 * len(sides.games), np.intp)
        catchers[sides.own[catching]] = who.batter[catching]
        park = Groups(who.park[leadoff])
        return {
            "league": _Term(Groups(LEAGUE.repeat(len(leadoff)))),
            "defence": _Term(Groups(who.opponent[leadoff])),
            "catcher": _Term(Groups(catchers[sides.other[leadoff]])),
            "park": _Term(park),
            "home edge": _Term(Groups(who.team[leadoff]), sides.rows["home"][leadoff, None] - 0.5),
            "park wind": _Term(park, covariates.wind(sides.rows)[leadoff, None]),
        }


def _total(rated: dict[str, Floats], terms: dict[str, _Term], total: Floats) -> Floats:
    """Adds the terms to `total`. One that rates only the first few skills adds only to those."""
    for name, (_, factor) in terms.items():
        total[:, : rated[name].shape[1]] += rated[name] if factor is None else rated[name] * factor
    return total
