"""From what the player typed to a date, a team, or a batter in a game."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import date
from math import inf
from typing import NamedTuple

from picker.app import names
from picker.app.day import DayState
from picker.contest.clock import DAY
from picker.context import Context
from picker.limits import YEARS
from picker.notes import RefusalError
from picker.store.ledger import people
from picker.store.ledger.games import Game, game_days
from picker.store.ledger.rosters import active_players, is_off_roster

MOST_WORDS = 10
GAME_NUMBERS = (1, 2)
LONGEST_ID = 9
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_NICKNAMES = {
    "as": "athletics", "os": "orioles", "yanks": "yankees", "nats": "nationals", "ari": "arizona",
    "cards": "cardinals", "dbacks": "diamondbacks", "d-backs": "diamondbacks", "chw": "white sox",
}  # fmt: skip


class Namesake(NamedTuple):
    name: str
    team: str
    batter_id: int
    absence: str | None = None  # "off_roster" or "no_game", if he is not playing that day


def find_date(context: Context, typed: str) -> date:
    text = typed.strip().lower()
    if text in _NEAR_DAYS:
        return context.today + DAY * _NEAR_DAYS[text]
    with suppress(ValueError, TypeError, OverflowError):
        if (day := date(*map(int, text.replace("/", "-").split("-")))).year in YEARS:
            return day
    raise RefusalError("not_a_date", text=text)


def find_teams(context: Context, texts: Sequence[str]) -> set[str]:
    """The abbreviations of the teams meant by the start of an abbreviation or of a word."""
    teams, meant = people.team_names(context.db) if texts else {}, set[str]()
    for text in texts:
        wanted = text.strip().casefold()
        wanted = _NICKNAMES.get(wanted.replace("'", ""), wanted)
        found = {short for short in teams if short.casefold() == wanted}
        found = found or {s for s in teams if f" {wanted}" in f" {s} {teams[s]}".casefold()}
        if teams and not found:
            raise RefusalError("no_such_team", text=text, teams=sorted(teams))
        meant |= found
    return meant


def require_games(day: DayState) -> None:
    if not day.games:
        known = game_days(day.db, date(day.date.year, 1, 1), date(day.date.year, 12, 31))
        raise RefusalError("no_games_on" if known else "no_schedule_for", day=day.date)


class Batters:
    """Everyone who can be named on one day: the batters of that season and the last."""

    def __init__(self, day: DayState) -> None:
        self._day = day
        self._teams = people.teams_of(day.db, day.date)
        known, batting = people.players(day.db, self._teams), {who for _, who in day.forecasts}
        self._names = {who: player.name for who, player in known.items()}
        self._batters = {who: p.name for who, p in known.items() if who in batting or not p.pitcher}

    def group(self, arguments: Sequence[str]) -> list[str]:
        return names.regroup(arguments[:MOST_WORDS], self._names)

    def could_mean(self, text: str) -> list[int]:
        """A pitcher can be meant only by his id."""
        return names.matches(text, self._names if text.strip().isdecimal() else self._batters)

    def batter(self, text: str, among: Collection[int] = ()) -> int:
        """The one batter meant. Whether a namesake is playing never decides that.

        `among` holds the teams of a game that the player gave by its id.
        """
        found = self.could_mean(text)
        found = [who for who in found if self._teams[who] in among] or found
        if len(found) > 1:
            raise RefusalError("shared_name", text=text, choices=self._namesakes(found))
        if found:
            return found[0]
        if pitchers := names.matches(text, self._names):
            raise RefusalError("is_a_pitcher", name=self._names[pitchers[0]], player_id=pitchers[0])
        if near := names.near_misses(text, self._batters):
            raise RefusalError("misspelt_batter", text=text, near=near)
        raise RefusalError("no_such_batter", text=text, day=self._day.date)

    def _is_off_roster(self, batter: int) -> bool:
        in_lineup = any(who == batter for _, who in self._day.forecasts)
        team = self._teams[batter]
        return not in_lineup and is_off_roster(self._day.db, self._day.date, team, batter)

    def _namesakes(self, batters: list[int]) -> list[Namesake]:
        """Those who are playing come first, the likeliest to get a hit before the rest."""
        day, teams = self._day, people.abbreviations(self._day.db)
        offered = [game for game in day.games.values() if game.is_offered]
        playing = {team for game in offered for team in (game.home_id, game.away_id)}
        active, ranks = active_players(day.db, day.date), dict[int, int]()
        for rank, (_, who) in enumerate(day.forecasts):
            ranks.setdefault(who, rank)

        def namesake(who: int) -> Namesake:
            team = self._teams[who]
            absence = None if team in playing or not playing else "no_game"
            if who not in ranks and who not in active.get(team, {who}):
                absence = "off_roster"
            return Namesake(self._names[who], teams.get(team, "?"), who, absence)

        return sorted(
            map(namesake, batters),
            key=lambda each: (bool(each.absence), ranks.get(each.batter_id, inf), each.name),
        )


class Lookup(Batters):
    """The batters and games of one day."""

    def __init__(self, day: DayState) -> None:
        require_games(day)
        super().__init__(day)

    def find(self, text: str, game_pks: Sequence[int] = ()) -> tuple[int, Game]:
        """With `game_pks`, only in one of those games. 1 and 2 mean those of a doubleheader."""
        day = self._day
        for unknown in set(game_pks) - {*day.games, *GAME_NUMBERS}:
            raise RefusalError("no_such_game", game_pk=unknown, day=day.date)
        given = [day.games[pk] for pk in game_pks if pk in day.games]
        is_id = text.isdecimal() and len(text) <= LONGEST_ID
        if given and is_id and not self.could_mean(text):
            return int(text), self._pickable(text, given[:1])[0]
        batter = self.batter(text, {team for g in given for team in (g.home_id, g.away_id)})
        name, games = self._names[batter], self._games_of(batter, game_pks)
        if not games and given and is_id and self._is_off_roster(batter):
            games = given[:1]  # the player may know of a move that the rosters do not show yet
        if not games and game_pks:
            raise RefusalError("not_in_game", name=name, game_pk=game_pks[0], day=day.date)
        if not games:
            code = "inactive_and_no_game" if self._is_off_roster(batter) else "has_no_game"
            team = people.abbreviations(day.db).get(self._teams[batter], "?")
            raise RefusalError(code, name=name, team=team, day=day.date)
        games = self._pickable(name, games)
        if len(games) > 1:
            zone = day.context.settings.timezone
            raise RefusalError("two_games", name=name, batter_id=batter, games=games, zone=zone)
        return batter, games[0]

    def has_two_games(self, text: str) -> bool:
        games = [game for who in self.could_mean(text) for game in self._games_of(who)]
        return {game.number for game in games if game.is_offered} == set(GAME_NUMBERS)

    def _games_of(self, batter: int, game_pks: Sequence[int] = ()) -> list[Game]:
        return [
            game
            for game in sorted(self._day.games.values(), key=lambda g: (g.number, g.locks_at))
            if self._teams[batter] in (game.home_id, game.away_id)
            and (not game_pks or game.is_one_of(game_pks))
        ]

    def _pickable(self, name: str, games: list[Game]) -> list[Game]:
        """A game that is off can be named, since the pick may have been entered before that."""
        fresh = [game for game in games if not game.resumed]
        if not fresh:
            raise RefusalError("resumed_game", name=name)
        return [game for game in fresh if game.is_offered] or fresh
