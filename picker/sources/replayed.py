"""A real past season, served as if it were being played now."""

from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import date, datetime, timedelta
from functools import lru_cache, partial

import numpy as np

from picker.baseball import GameTables, Hand, Player, Table, Team, where
from picker.contest.clock import EASTERN
from picker.errors import PickerError
from picker.sources.identity import park_names
from picker.sources.league import BoxScore, League, Register, Schedule, SourceError
from picker.sources.timeline import GAME_LENGTH, Timeline

ROSTER_GAMES = 12  # a player leaves a roster after missing this many of his team's games
_USUAL_PLATE_APPEARANCES = 76
_SECOND_GAME_DELAY = 210  # minutes after the first game's start


class ReplayedLeague(League):
    """Shows only what was known at `clock()`. `seasons` gives a stored season, with its names."""

    def __init__(
        self, year: int, seasons: Callable[[int], GameTables | None], clock: Callable[[], datetime]
    ) -> None:
        season = seasons(year)
        if season is None or not len(season.games):
            raise PickerError(f"There are no games of {year} to replay.")
        if not len(season.names):
            raise PickerError(f"The {year} season was stored without names. Import it again.")
        self._year, self._seasons, self._clock = year, seasons, clock
        games = _with_starts(season.games)
        self._players, self._teams = _people(season)
        self._places = {game: place for place, game in enumerate(games["game"].tolist())}
        self._opening_day = date.fromordinal(int(games["day"].min()))
        lineups, plays = (self._in_game_order(table) for table in season.tables[1:])
        ends = np.flatnonzero(np.diff(plays["game"], append=0))
        resumes_on = where(plays["resumed"][ends], plays["day"][ends], 0)
        shares = np.diff(ends, prepend=-1) / _USUAL_PLATE_APPEARANCES
        self._timeline = Timeline(
            GameTables(games, lineups, plays),
            self._players,
            self._teams,
            resumes_on=resumes_on.tolist(),
            lengths=[timedelta(minutes=round(GAME_LENGTH * share)) for share in shares.tolist()],
            parks=park_names(),
        )
        self._rosters_on = lru_cache(1)(partial(_rosters, _who_played(plays)))
        self._announced_at = lru_cache(1)(self._announced)

    def _in_game_order(self, table: Table) -> Table:
        places = [self._places[game] for game in table["game"].tolist()]
        return table.take(np.argsort(places, kind="stable"))

    def opening_day(self, year: int) -> date | None:
        return self._opening_day if year == self._year else None

    def schedule(self, first: date, last: date) -> Schedule:
        return self._timeline.schedule(first, last, self._clock())

    def slate(self, day: date) -> Schedule:
        return self._timeline.slate(day, self._clock())

    def box_score(self, game: int) -> BoxScore:
        if game not in self._places:
            raise SourceError(f"The {self._year} season has no game {game}.")
        return self._timeline.box_score(self._places[game], self._clock())

    def teams(self, year: int) -> list[Team]:
        return list(self._teams.values())

    def players(self, ids: Collection[int]) -> list[Player]:
        return [self._players[player] for player in ids if player in self._players]

    def roster(self, team: int) -> set[int]:
        """Those who played for it lately, and anyone whom it has announced for today."""
        now = self._clock().astimezone(EASTERN)
        lately = self._rosters_on(now.toordinal()).get(team)
        return lately | self._announced_at(now).get(team, set()) if lately else set()

    def _announced(self, now: datetime) -> dict[int, set[int]]:
        announced: dict[int, set[int]] = defaultdict(set)
        for listing in self._timeline.slate(now.date(), now):
            for side in () if listing.resumed else (listing.home, listing.away):
                announced[side.team.id] |= {his.id for his in (*side.lineup, side.pitcher) if his}
        return announced

    def past_season(self, year: int) -> GameTables | None:
        return self._seasons(year) if year < self._year else None

    def register(self) -> Register:
        return Register({}, {})


def _with_starts(games: Table) -> Table:
    """Retrosheet often has no start for the second game of a doubleheader."""
    games = games.copy()
    openers = {(day, park): start for day, park, start in _starts(games[games["number"] == 1])}
    for place, (day, park, start) in enumerate(_starts(games)):
        if games["number"][place] > 1 and start < openers.get((day, park), -999) + GAME_LENGTH / 2:
            games["start"][place] = openers[day, park] + _SECOND_GAME_DELAY
    return games


def _starts(games: Table) -> list[tuple[int, int, int]]:
    return list(games[["day", "park", "start"]].tolist())


def _people(season: GameTables) -> tuple[dict[int, Player], dict[int, Team]]:
    named = {row[0]: row[1:] for row in season.names.tolist()}
    games, lineups, plays = season.tables
    ids = (plays["batter"], plays["pitcher"], lineups["batter"])
    players, teams = {}, {}
    for who in np.unique(np.concat([*ids, games["home_pitcher"], games["away_pitcher"]])).tolist():
        name, _, bats, throws, pitcher = named.get(who, (f"Player {abs(who)}", "", 0, 0, False))
        players[who] = Player(who, name, Hand(bats), Hand(throws), pitcher)
    for team in np.union1d(games["home"], games["away"]).tolist():
        name, abbreviation, *_ = named.get(team, (f"Team {abs(team)}", "?"))
        teams[team] = Team(team, name, abbreviation)
    return players, teams


def _who_played(plays: Table) -> dict[int, dict[int, int]]:
    """By day, each player's team."""
    teams: dict[int, dict[int, int]] = defaultdict(dict)
    for who, club in (("pitcher", "opponent"), ("batter", "team")):
        columns = (plays[column].tolist() for column in ("day", who, club))
        for day, player, team in zip(*columns, strict=True):
            teams[day][player] = team
    return teams


def _rosters(who_played: dict[int, dict[int, int]], today: int) -> dict[int, set[int]]:
    """Each player goes with the team that he last played for before today."""
    latest: dict[int, tuple[int, int]] = {}
    played = defaultdict(list)
    for day in range(today - 2 * ROSTER_GAMES, today):
        teams = who_played.get(day, {})
        latest |= {player: (day, team) for player, team in teams.items()}
        for team in set(teams.values()):
            played[team].append(day)
    since = {team: dates[-ROSTER_GAMES:][0] for team, dates in played.items()}
    rosters = defaultdict(set)
    for player, (day, team) in latest.items():
        if day >= since[team]:
            rosters[team].add(player)
    return rosters
