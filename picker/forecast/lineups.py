"""Who will start, and where in the order, before the lineup is posted."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from picker.baseball import LINEUP, Day, Floats, Hand, Table, find, find_batters, joined
from picker.forecast.arrays import Groups, Rows, expit, logit, restore_all, state_of
from picker.forecast.model import State
from picker.forecast.online import Features, Population, Regression, StateTable
from picker.forecast.sides import CATCHER, SLOTS, is_batting_pitcher

Rosters = Mapping[int, Collection[int]]

# Time constants, in team games, over which a batter's starts are counted: three against any
# starter, then one against right-handers and one against left-handers.
WINDOWS = np.array([2.0, 8.0, 50.0, 15.0, 10.0])
MONTH, SEASON, BY_HAND = 1, 2, 3
SLOT_TIME_CONSTANT = 3.0  # starts
LEAST_CHANCE = 0.12  # of starting, to be projected at all
GONE_AFTER = 45  # games missed
LONG_BREAK = 14  # days without news of a team
MOST_SHIFT = 0.7  # in log-odds, to make a side's chances add up to a lineup
PRIOR_SD, TIME_CONSTANT = 0.3, 500.0  # of the regression; the second in game days


class _TeamGames(NamedTuple):
    """Each game twice, once for each team."""

    games: Table
    team: Table
    faces: Table  # the Hand of the other team's starter

    @staticmethod
    def of(games: Table) -> _TeamGames:
        return _TeamGames(
            joined([games, games], games.dtype),
            np.concatenate([games["away"], games["home"]]),
            np.concatenate([games["home_throws"], games["away_throws"]]),
        )


class _Candidates(NamedTuple):
    side: Rows
    player: Rows
    features: Features
    log_odds: Floats


class Lineups:
    """Each team's recent starters, and a regression on who among them starts next."""

    def __init__(self) -> None:
        players = StateTable(
            team=0,
            position=0,
            bats=0,
            missed=0,  # games since he last started
            starts=np.zeros(len(WINDOWS)),
            games=np.zeros(len(WINDOWS)),
            slot=np.zeros(2),  # against right-handers and left-handers
        )
        self._batters = Population()
        self._players = self._batters.keep("players", players)
        self._starts = Regression(PRIOR_SD, TIME_CONSTANT)
        self._known: dict[bytes, _Candidates] = {}  # a day is usually projected, and then learned

    def project(self, games: Table, posted: Table, active: Rosters) -> Table:
        """LINEUP rows for each side that has none among `posted`."""
        sides, players = _TeamGames.of(games), self._players
        known = (sides.games["game"][:, None] == posted["game"]) & (
            sides.team[:, None] == posted["team"]
        )
        side, player, _, log_odds = self._candidates(sides, active)
        chance = _filling_lineups(side, log_odds)
        kept = (chance >= LEAST_CHANCE) & ~known.any(axis=1)[side]
        traded = find(posted["batter"], self._batters.ids()[player])
        kept &= (traded < 0) | (np.append(posted["team"], 0)[traded] == sides.team[side])
        side, player = side[kept], player[kept]
        rows = np.zeros(len(side), LINEUP)
        rows["game"], rows["day"] = sides.games["game"][side], sides.games["day"][side]
        rows["team"], rows["batter"] = sides.team[side], self._batters.ids()[player]
        rows["position"], rows["bats"] = players["position"][player], players["bats"][player]
        rows["slot"] = np.rint(players["slot"][player, _column(sides.faces[side])])
        rows["start_chance"] = chance[kept]
        return rows

    def _candidates(self, sides: _TeamGames, active: Rosters) -> _Candidates:
        if active:
            return self._find_candidates(sides, active)
        inputs = sides.team, sides.faces, sides.games["day"], sides.games["night"]
        if (key := b"".join(column.tobytes() for column in inputs)) not in self._known:
            self._known = {key: self._find_candidates(sides, {})}
        return self._known[key]

    def _find_candidates(self, sides: _TeamGames, active: Rosters) -> _Candidates:
        players = self._players
        team = np.where(players["missed"] < GONE_AFTER, players["team"], 0)
        rosters = {team_id: list(roster) for team_id, roster in active.items() if roster}
        for team_id, roster in rosters.items():
            team[team == team_id] = 0
            team[self._batters.rows(np.array(roster))] = team_id
        team[0] = 0
        around = np.flatnonzero(team)
        side, player = np.divmod(
            np.flatnonzero(sides.team[:, None] == team[around]), len(around) or 1
        )
        player = around[player]
        # After a winter he may have left, unless a roster says that he has not.
        after_break = sides.games["day"][side] - players["day"][player] > LONG_BREAK
        unsure = after_break & (find(np.array(list(rosters)), sides.team) < 0)[side]
        features, usual = self._features(sides, side, player, after_break, unsure)
        return _Candidates(side, player, features, usual + self._starts.predict(features)[:, 0])

    def _features(
        self, sides: _TeamGames, side: Rows, player: Rows, after_break: Table, unsure: Table
    ) -> tuple[Features, Floats]:
        """The regression's inputs, and the log-odds that it adjusts."""
        players, faces = self._players, sides.faces[side]
        starts, games = (players[name].take(player, axis=0) for name in ("starts", "games"))
        shares = (starts + 0.3) / (games + 0.5)
        hand = (np.arange(len(player)), BY_HAND + _column(faces))
        by_hand = (starts[hand] + 2 * shares[:, MONTH]) / (games[hand] + 2)
        lately, month, season = logit(0.02 + 0.96 * shares[:, :BY_HAND]).T
        by_hand = np.where(faces == Hand.UNKNOWN, month, logit(0.02 + 0.96 * by_hand))
        missed = np.where(after_break, 0, players["missed"][player])
        catcher, played = players["position"][player] == CATCHER, missed == 0
        by_day = ~sides.games["night"][side]
        twice = ((sides.team[:, None] == sides.team).sum(axis=1) > 1)[side]
        bats = players["bats"][player]
        return {
            "intercept": np.ones(len(player)),
            "share lately": lately * ~after_break,
            "share this month": month * ~after_break,
            "share this season": season,
            "share against this hand": by_hand,
            "started the last game": played,
            "missed one game": missed == 1,
            "games missed": np.log1p(missed),
            "regular due back": missed * (season > 0) * (missed < 5) / 2,
            "caught the last game": catcher * played,
            "day game after playing": by_day * played,
            "catcher in a day game": by_day * catcher * (2 * played - 1),
            "doubleheader": twice * month,
            "may have left": unsure,
            "same hand": bats == faces,
            "both left-handed": (bats == faces) * (bats == Hand.LEFT),
            "newcomer": 1 / (1 + games[:, SEASON]),
        }, by_hand

    def learn(self, day: Day) -> None:
        sides = _TeamGames.of(day.games)
        starters = day.slate.batters
        starters = starters.compress(~is_batting_pitcher(starters))
        if not len(starters):
            return
        side, player, features, log_odds = self._candidates(sides, {})
        if len(side):
            wanted = np.zeros(len(side), [("game", "i8"), ("batter", "i8")])
            wanted["game"], wanted["batter"] = (
                sides.games["game"][side],
                self._batters.ids()[player],
            )
            p = expit(log_odds)
            started = find_batters(starters, wanted) >= 0
            self._starts.learn_exactly(features, started - p, np.maximum(p * (1 - p), 0.01))
        self._record_starts(day.date.toordinal(), sides, starters)
        self._known = {}

    def _record_starts(self, today: int, sides: _TeamGames, starters: Table) -> None:
        players = self._players
        if today - players["day"].max() > LONG_BREAK:
            self._batters.forget(today)
        starters = starters.take(starters["number"].argsort(kind="stable"))
        player = self._batters.get_or_add(starters["batter"])
        players.write(player, **{name: starters[name] for name in ("team", "position", "bats")})
        slots, slot = players["slot"][player], starters["slot"][:, None]
        # A start against the other hand says less about where he bats.
        pull = np.where(_against(starters["throws"])[:, BY_HAND:], 1, 0.25) / SLOT_TIME_CONSTANT
        players.write(player, slot=np.where(slots, slots + pull * (slot - slots), slot))
        self._count_games(today, sides, player, starters["throws"])

    def _count_games(self, today: int, sides: _TeamGames, player: Rows, faced: Table) -> None:
        """For everybody whose team played, whether he started or not."""
        players = self._players
        teams = np.sort(sides.team)
        by_team = (teams[:, None] == sides.team) @ _against(sides.faces)
        team = teams[:-1].searchsorted(players["team"])
        plays = (teams[team] == players["team"]) & (players["team"] != 0)
        counted = plays & (players["missed"] < GONE_AFTER)
        counted[player] = True
        playing = counted.nonzero()[0]
        games = by_team.take(team[playing], axis=0)
        starts, starters = np.zeros_like(games), Groups(playing.searchsorted(player))
        starts[starters.rows] = starters.sums(_against(faced))
        kept = np.exp(-games / WINDOWS)
        players.write(
            playing,
            day=today,
            missed=np.where(starts[:, 0], 0, players["missed"][playing] + games[:, 0]),
            starts=players["starts"].take(playing, axis=0) * kept + starts,
            games=players["games"].take(playing, axis=0) * kept + games,
        )

    def state(self) -> State:
        return state_of({"batters": self._batters, "starts": self._starts})

    def restore(self, state: State) -> None:
        restore_all({"batters": self._batters, "starts": self._starts}, state)
        self._known = {}


def _column(faces: Table) -> Rows:
    return np.asarray(faces == Hand.LEFT, np.intp)


def _against(faces: Table) -> Floats:
    """Which of the WINDOWS a game against that hand counts toward."""
    counts = np.ones((len(faces), len(WINDOWS)))
    counts[:, BY_HAND], counts[:, BY_HAND + 1] = faces == Hand.RIGHT, faces == Hand.LEFT
    return counts


def _filling_lineups(side: Rows, log_odds: Floats) -> Floats:
    """When regulars are off the roster, others play. One place is left for an unknown."""
    p = expit(log_odds)
    short = SLOTS - 1 - np.bincount(side, p)
    shift = np.clip(short / (np.bincount(side, p * (1 - p)) + 0.1), 0, MOST_SHIFT)
    return expit(log_odds + shift[side])
