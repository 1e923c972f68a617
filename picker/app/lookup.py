"""From what the player typed to a date, a team, or a batter in a game."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from picker.app import names
from picker.app.day import DayState
from picker.contest.clock import DAY
from picker.context import Context
from picker.limits import YEARS
from picker.notes import RefusalError
from picker.store.ledger import people
from picker.store.ledger.games import Game, game_days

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


class Lookup:
    """The batters and games of one day."""

    def __init__(self, day: DayState) -> None:
        require_games(day)
        self._day, state = day, day.context.run_state
        batters = people.recent_batters(day.db, day.date)
        rosters = state.rosters.items() if day.date >= (state.rosters_read or date.max) else ()
        self._teams = batters | {who: team for team, roster in rosters for who in roster}
        self._teams |= people.recent_batters(day.db, day.date, days=0)
        self._names = {who: p.name for who, p in people.players(day.db, self._teams).items()}
        self._batters = {who: name for who, name in self._names.items() if who in batters}

    def group(self, arguments: Sequence[str]) -> list[str]:
        return names.regroup(arguments[:MOST_WORDS], self._names)

    def find(self, text: str, game_pks: Sequence[int] = ()) -> tuple[int, Game]:
        """With `game_pks`, only in one of those games. 1 and 2 mean those of a doubleheader."""
        day = self._day
        for unknown in set(game_pks) - {*day.games, *GAME_NUMBERS}:
            raise RefusalError("no_such_game", game_pk=unknown, day=day.date)
        # A pitcher with the same name is meant only if no batter is.
        found = names.matches(text, self._batters) or names.matches(text, self._names)
        is_id = text.isdecimal() and len(text) <= LONGEST_ID
        if not found and is_id and set(game_pks) & set(day.games):
            return int(text), self._pickable(text, [day.games[game_pks[0]]])[0]
        if not found:
            if near := names.near_misses(text, self._batters):
                raise RefusalError("misspelt_batter", text=text, near=near)
            raise RefusalError("no_such_batter", text=text, day=day.date)
        playing = {who: games for who in found if (games := self._games_of(who, game_pks))}
        if len(playing) > 1 or (not playing and len(found) > 1):
            raise RefusalError(
                "shared_name", text=text, choices=self._namesakes([*(playing or found)])
            )
        name = self._names[next(iter(playing or found))]
        if not playing and game_pks:
            raise RefusalError("not_in_game", name=name, game_pk=game_pks[0], day=day.date)
        if not playing:
            raise RefusalError("has_no_game", name=name, day=day.date)
        ((batter, games),) = playing.items()
        games = self._pickable(name, games)
        if len(games) > 1:
            zone = day.context.settings.timezone
            raise RefusalError("two_games", name=name, batter_id=batter, games=games, zone=zone)
        return batter, games[0]

    def has_two_games(self, text: str) -> bool:
        games = [game for who in names.matches(text, self._batters) for game in self._games_of(who)]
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

    def _namesakes(self, batters: list[int]) -> list[Namesake]:
        teams = people.abbreviations(self._day.db)
        return sorted(Namesake(self._names[b], teams.get(self._teams[b], "?"), b) for b in batters)
