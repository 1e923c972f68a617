"""How managers use their players: who plays, who is lifted, how long a starter lasts."""

from dataclasses import dataclass

import numpy as np

from picker.baseball import Floats, Hand
from picker.forecast.arrays import Groups, Rows
from picker.forecast.online import DecayingCount, RunningMean, StateTable
from picker.forecast.ratings.participants import LEAGUE, Participants, RowsOf
from picker.forecast.sides import LEFT_HANDED_PITCHERS, PlateAppearances, Sides, throwing_left

USUAL_DEPTH = 23.0  # batters faced by a starter
NEWCOMER_DEPTH = -2.0  # against the usual
STARTS_WEIGHT, OUTINGS_WEIGHT = 0.5, 0.27  # how much of his past depth carries over
NEWCOMER_PITCHES = 80.0
USUAL_LOST_TRIPS, MOST_LOST_TRIPS = 0.15, 2  # to substitutes, in a game
USUAL_TEMPERATURE = 73.0
USUAL_AGE, YOUNGEST, OLDEST = 28.5, 18, 46  # a birth date beyond these is an error
MONTH, SEASON, CAREER = 30.0, 300.0, 1e5  # time constants, in days
LONGEST_REST = 9  # days
BULLPEN_DAYS = 25.0  # game days over which relief work fades
ROTATION_DISCOUNT = 0.3  # a reliever who starts a game has mostly left the bullpen
UNKNOWN_RELIEF = 10.0  # batters' worth of an average pitcher in every bullpen


@dataclass(frozen=True, eq=False)
class UsageFeatures:
    """One value per batter on a slate."""

    depth: Floats  # batters that the starter will face
    lost_trips: Floats  # to substitutes, against a starter of this hand
    lost_trips_overall: Floats
    playing_time: Floats  # share of his team's games, lately
    season_playing_time: Floats
    career_starts: Floats
    age: Floats
    rest: Floats  # days since he started, beyond his team's days off
    extra_trips: Floats  # beyond those expected of him
    starter_pitches: Floats  # in recent starts
    starter_rest: Floats  # days
    climate: Floats  # the park's recent temperature


class Usage:
    def __init__(self, everybody: Participants) -> None:
        league, batters, pitchers, teams, parks = (each.keep for each in everybody)
        # Each mean has a time constant and a prior weight, both in games.
        self._league_depth = league("depth", RunningMean(300, 1))
        self._depth = pitchers("depth", RunningMean(8, 0.5))
        self._outings = pitchers("outings", RunningMean(3, 0.5))
        self._pitches = pitchers("pitches", RunningMean(3, 0.5))
        self._lost = batters("lost trips", RunningMean(60, 8))
        self._lost_to_right = batters("lost to right", RunningMean(40, 12))
        self._lost_to_left = batters("lost to left", RunningMean(40, 12))
        self._extra_trips = batters("extra trips", RunningMean(100, 30))
        self._starts = batters("starts", DecayingCount(MONTH, SEASON, CAREER))
        self._births = batters("births", StateTable(born=0))
        self._games = teams("games", DecayingCount(MONTH, SEASON))
        self._climate = parks("climate", RunningMean(6, 0.1))

    def features(self, sides: Sides, who: RowsOf) -> UsageFeatures:
        today, batter, pitcher = sides.today, who.batter, who.pitcher
        lost = self._lost.of(batter, USUAL_LOST_TRIPS)
        to_right, to_left = (
            self._lost_to_right.of(batter, lost),
            self._lost_to_left.of(batter, lost),
        )
        left_handed = throwing_left(sides.rows["throws"]) + LEFT_HANDED_PITCHERS
        starts_lately, starts, career_starts = self._starts.on(today, batter)
        games_lately, games = self._games.on(today, who.team)
        season = (starts + 0.3) / (games + 1)
        rest = self._games["day"][who.team] - self._starts["day"][batter]
        age = (today - self._births["born"][batter]) / 365.25
        return UsageFeatures(
            depth=self._expected_depth(pitcher),
            lost_trips=to_right + (to_left - to_right) * left_handed,
            lost_trips_overall=lost,
            playing_time=np.minimum((starts_lately + 2 * season) / (games_lately + 2), 1),
            season_playing_time=np.minimum(season, 1),
            career_starts=career_starts,
            age=np.where((age > YOUNGEST) & (age < OLDEST), age, USUAL_AGE),
            rest=np.minimum(np.maximum(rest, 0), LONGEST_REST),
            extra_trips=self._extra_trips.of(batter, 0),
            starter_pitches=self._pitches.of(pitcher, NEWCOMER_PITCHES),
            starter_rest=today - self._outings["day"][pitcher],
            climate=self._climate.of(who.park, USUAL_TEMPERATURE),
        )

    def _usual_depth(self) -> float:
        return float(self._league_depth.of(LEAGUE, USUAL_DEPTH)[0])

    def _expected_depth(self, pitcher: Rows) -> Floats:
        """Outings in relief count too, which is how an opener is recognised."""
        usual = self._usual_depth()
        starts, outings = self._depth.of(pitcher, NEWCOMER_DEPTH), self._outings.of(pitcher, usual)
        return usual + STARTS_WEIGHT * starts + OUTINGS_WEIGHT * (outings - usual)

    def learn(
        self,
        sides: Sides,
        who: RowsOf,
        played: PlateAppearances,
        pitchers: Groups,
        expected_trips: Floats,
    ) -> None:
        rows, today = sides.rows, sides.today
        leadoff = played.starter[played.first]  # a row for each side that batted
        self._learn_pitchers(today, who.pitcher[leadoff], pitchers, played)
        self._learn_batters(sides, who.batter, played, expected_trips)
        self._games.learn(today, who.team[leadoff])
        measured = leadoff[rows["home"][leadoff] & ~np.isnan(rows["temperature"][leadoff])]
        self._climate.learn(today, who.park[measured], rows["temperature"][measured])

    def _learn_pitchers(
        self, today: int, starters: Rows, pitchers: Groups, played: PlateAppearances
    ) -> None:
        depth = np.bincount(played.side, ~played.relief)
        pitches = np.bincount(played.side, ~played.relief * played.rows["pitches"])
        self._pitches.learn(today, starters, pitches)
        self._depth.learn(today, starters, depth - self._usual_depth())
        self._league_depth.learn(today, LEAGUE.repeat(len(depth)), depth)
        self._outings.learn(today, pitchers.rows, np.bincount(pitchers.places))

    def _learn_batters(
        self, sides: Sides, batter: Rows, played: PlateAppearances, expected_trips: Floats
    ) -> None:
        today, count = sides.today, len(batter)
        lost = np.minimum(np.bincount(played.starter, played.substitute, count), MOST_LOST_TRIPS)
        self._lost.learn(today, batter, lost)
        for mean, hand in ((self._lost_to_right, Hand.RIGHT), (self._lost_to_left, Hand.LEFT)):
            faced = sides.rows["throws"] == hand
            mean.learn(today, batter[faced], lost[faced])
        trips = np.bincount(played.starter, ~played.substitute, count)
        self._extra_trips.learn(today, batter, trips - expected_trips)
        self._starts.learn(today, batter)
        own = ~played.substitute
        born = played.rows["batter_born"][own]
        self._births.write(batter[played.starter[own]], day=today, born=born)


class Bullpens(StateTable):
    """Each pitcher's team and hand, and the batters he has lately faced in relief."""

    def __init__(self) -> None:
        super().__init__(team=0, left=0.0, work=0.0)

    def shares(self, teams: Rows) -> tuple[Rows, Floats, Floats]:
        """The relievers' rows, their `throwing_left`, and their shares of each team's relief."""
        active = np.flatnonzero(self["work"] > 0.1)
        work = (teams[:, None] == self["team"][active]) * self["work"][active]
        shares = work / (work.sum(axis=1, keepdims=True) + UNKNOWN_RELIEF)
        return active, self["left"][active], shares

    def learn(self, today: int, rows: Rows, played: PlateAppearances) -> None:
        self["work"][:] *= np.exp(-1 / BULLPEN_DAYS)
        relieved = np.bincount(rows, played.relief)[rows]
        work = np.where(relieved, 1, ROTATION_DISCOUNT) * self["work"][rows] + relieved
        left = throwing_left(played.rows["throws"])
        self.write(rows, day=today, work=work, team=played.rows["opponent"], left=left)
