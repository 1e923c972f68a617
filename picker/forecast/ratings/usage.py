"""How managers use their players: who plays, who is lifted, how long a starter lasts."""

from dataclasses import dataclass

import numpy as np

from picker.baseball import Floats, Hand
from picker.forecast.arrays import Rows
from picker.forecast.online import DecayingCount, RunningMean, StateTable
from picker.forecast.sides import LEFT_HANDED_PITCHERS, PlateAppearances, Sides, throwing_left

USUAL_DEPTH = 23.0  # batters faced by a starter
NEWCOMER_DEPTH = -2.0  # against the usual
STARTS_WEIGHT, OUTINGS_WEIGHT = 0.5, 0.27  # how much of his past depth carries over
NEWCOMER_PITCHES = 80.0
USUAL_LOST_TRIPS, MOST_LOST_TRIPS = 0.15, 2  # to substitutes, in a game
USUAL_TEMPERATURE = 73.0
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
    rest: Floats  # days since he started, beyond his team's days off
    extra_trips: Floats  # beyond those expected of him
    starter_pitches: Floats  # in recent starts
    starter_rest: Floats  # days
    climate: Floats  # the park's recent temperature


class Usage:
    def __init__(self) -> None:
        # Each has a time constant and a prior weight, both in games.
        self._league_depth, self._depth = RunningMean(300, 1), RunningMean(8, 0.5)
        self._outings = RunningMean(3, 0.5)
        self._lost, self._lost_by_hand = (
            RunningMean(60, 8),
            (RunningMean(40, 12), RunningMean(40, 12)),
        )
        self._extra_trips, self._pitches = RunningMean(100, 30), RunningMean(3, 0.5)
        self._starts, self._games = (
            DecayingCount(MONTH, SEASON, CAREER),
            DecayingCount(MONTH, SEASON),
        )
        self._climate = RunningMean(6, 0.1)

    def tables(self) -> dict[str, StateTable]:
        return {
            "league depth": self._league_depth,
            "depth": self._depth,
            "outings": self._outings,
            "lost": self._lost,
            "lost to right": self._lost_by_hand[0],
            "lost to left": self._lost_by_hand[1],
            "extra trips": self._extra_trips,
            "pitches": self._pitches,
            "starts": self._starts,
            "games": self._games,
            "climate": self._climate,
        }

    def features(self, sides: Sides) -> UsageFeatures:
        rows, today = sides.rows, sides.today
        batter, throws_left = rows["batter"], throwing_left(rows["throws"])
        lost = self._lost.of(batter, USUAL_LOST_TRIPS)
        to_right, to_left = (average.of(batter, lost) for average in self._lost_by_hand)
        player, team = self._starts.rows(batter), self._games.rows(rows["team"])
        starts, games = self._starts.on(today, player), self._games.on(today, team)
        season = (starts[:, 1] + 0.3) / (games[:, 1] + 1)
        rest = self._games["day"][team] - self._starts["day"][player]
        return UsageFeatures(
            depth=self._expected_depth(sides),
            lost_trips=to_right + (to_left - to_right) * (throws_left + LEFT_HANDED_PITCHERS),
            lost_trips_overall=lost,
            playing_time=np.minimum((starts[:, 0] + 2 * season) / (games[:, 0] + 2), 1),
            season_playing_time=np.minimum(season, 1),
            career_starts=starts[:, 2],
            rest=np.clip(rest, 0, LONGEST_REST),
            extra_trips=self._extra_trips.of(batter, 0),
            starter_pitches=self._pitches.of(rows["pitcher"], NEWCOMER_PITCHES),
            starter_rest=today - self._outings["day"][self._outings.rows(rows["pitcher"])],
            climate=self._climate.of(rows["park"], USUAL_TEMPERATURE),
        )

    def _usual_depth(self) -> float:
        return float(self._league_depth.of(np.ones(1, int), USUAL_DEPTH)[0])

    def _expected_depth(self, sides: Sides) -> Floats:
        """Outings in relief count too, which is how an opener shows."""
        pitcher, usual = sides.rows["pitcher"], self._usual_depth()
        starts, outings = self._depth.of(pitcher, NEWCOMER_DEPTH), self._outings.of(pitcher, usual)
        return usual + STARTS_WEIGHT * starts + OUTINGS_WEIGHT * (outings - usual)

    def learn(self, sides: Sides, played: PlateAppearances, expected_trips: Floats) -> None:
        rows, today = sides.rows, sides.today
        first = played.starter[played.number == 1]  # a row for each side that batted
        self._learn_pitchers(sides, played, first)
        self._learn_batters(sides, played, expected_trips)
        self._games.learn(today, rows["team"][first])
        measured = first[rows["home"][first] & ~np.isnan(rows["temperature"][first])]
        self._climate.learn(today, rows["park"][measured], rows["temperature"][measured])

    def _learn_pitchers(self, sides: Sides, played: PlateAppearances, first: Rows) -> None:
        rows, today = sides.rows, sides.today
        side = sides.own[played.starter]
        depth = np.bincount(side, ~played.relief)[sides.own[first]]
        pitches = np.bincount(side, ~played.relief * played.rows["pitches"])[sides.own[first]]
        self._pitches.learn(today, rows["pitcher"][first], pitches)
        self._depth.learn(today, rows["pitcher"][first], depth - self._usual_depth())
        self._league_depth.learn(today, np.ones(len(depth), int), depth)
        self._outings.learn(today, *np.unique(played.rows["pitcher"], return_counts=True))

    def _learn_batters(
        self, sides: Sides, played: PlateAppearances, expected_trips: Floats
    ) -> None:
        rows, today, batter = sides.rows, sides.today, sides.rows["batter"]
        lost = np.minimum(
            np.bincount(played.starter, played.substitute, len(rows)), MOST_LOST_TRIPS
        )
        self._lost.learn(today, batter, lost)
        for average, hand in zip(self._lost_by_hand, (Hand.RIGHT, Hand.LEFT), strict=True):
            average.learn(today, batter[rows["throws"] == hand], lost[rows["throws"] == hand])
        trips = np.bincount(played.starter, ~played.substitute, len(rows))
        self._extra_trips.learn(today, batter, trips - expected_trips)
        self._starts.learn(today, batter)


class Bullpens(StateTable):
    """Each pitcher's team and hand, and the batters he has lately faced in relief."""

    def __init__(self) -> None:
        super().__init__(team=0, left=0.0, work=0.0)

    def shares(self, teams: Rows) -> tuple[Rows, Floats, Floats]:
        """The relievers, their `throwing_left`, and each one's share of each team's relief."""
        active = np.flatnonzero(self["work"] > 0.1)
        work = (teams[:, None] == self["team"][active]) * self["work"][active]
        shares = work / (work.sum(axis=1, keepdims=True) + UNKNOWN_RELIEF)
        return self.ids()[active], self["left"][active], shares

    def learn(self, today: int, played: PlateAppearances) -> None:
        rows, places = self.get_or_add(played.rows["pitcher"])
        self["work"][:] *= np.exp(-1 / BULLPEN_DAYS)
        relieved = np.bincount(places, played.relief)
        work = np.where(relieved, 1, ROTATION_DISCOUNT) * self["work"][rows] + relieved
        self.write(rows, day=today, work=work)
        left = throwing_left(played.rows["throws"])
        self.write(rows[places], team=played.rows["opponent"], left=left)
