"""From what the player typed to a batter in a game."""

from collections.abc import Sequence
from datetime import date

from picker.daily import names
from picker.daily.desk import Desk
from picker.daily.words import clock_time
from picker.errors import PickerError
from picker.store.ledger import people
from picker.store.ledger.games import Game, game_days, games_on

MOST_CHOICES_LISTED = 8
MOST_WORDS = 10
GAME_NUMBERS = (1, 2)
LONGEST_ID = 9


def require_games(desk: Desk, day: date) -> None:
    if not games_on(desk.db, day):
        known = game_days(desk.db, date(day.year, 1, 1), date(day.year, 12, 31))
        why_not = "There are no games on" if known else "No schedule is stored for"
        raise PickerError(f"{why_not} {day}. For another day, add --date.")


class Lookup:
    """The batters and games of one day."""

    def __init__(self, desk: Desk, day: date) -> None:
        self._desk, self._day = desk, day
        self._games = games_on(desk.db, day)
        require_games(desk, day)
        batters = people.recent_batters(desk.db, day)
        rosters = desk.memo.rosters.items() if day >= (desk.memo.rosters_read or date.max) else ()
        self._teams = batters | {who: int(team) for team, roster in rosters for who in roster}
        self._teams |= people.recent_batters(desk.db, day, days=0)
        self._names = {who: p.name for who, p in people.players(desk.db, self._teams).items()}
        self._batters = {who: name for who, name in self._names.items() if who in batters}

    def group(self, arguments: Sequence[str]) -> list[str]:
        return names.regroup(arguments[:MOST_WORDS], self._names)

    def find(self, text: str, game_pks: Sequence[int] = ()) -> tuple[int, Game]:
        """With `game_pks`, only in one of those games. 1 and 2 mean those of a doubleheader."""
        for unknown in set(game_pks) - {*self._games, *GAME_NUMBERS}:
            raise PickerError(f"There is no game {unknown} on {self._day}.")
        # A pitcher with the same name is meant only if no batter is.
        found = names.matches(text, self._batters) or names.matches(text, self._names)
        if (
            not found
            and text.isdecimal()
            and len(text) <= LONGEST_ID
            and set(game_pks) & set(self._games)
        ):
            return int(text), self._pickable(text, [self._games[game_pks[0]]])[0]
        if not found:
            raise PickerError(self._nobody(text))
        playing = {who: games for who in found if (games := self._games_of(who, game_pks))}
        if len(playing) > 1 or (not playing and len(found) > 1):
            raise PickerError(self._shared(text, list(playing or found)))
        name = self._names[next(iter(playing or found))]
        if not playing:
            where = f"is not in game {game_pks[0]}" if game_pks else "has no game"
            raise PickerError(f"{name} {where} on {self._day}.")
        ((batter, games),) = playing.items()
        games = self._pickable(name, games)
        if len(games) > 1:
            raise PickerError(f"{name} has two games. Add {' or '.join(map(self._option, games))}.")
        return batter, games[0]

    def has_two_games(self, text: str) -> bool:
        games = [game for who in names.matches(text, self._batters) for game in self._games_of(who)]
        return {game.number for game in games if game.is_offered} == set(GAME_NUMBERS)

    def _games_of(self, batter: int, game_pks: Sequence[int] = ()) -> list[Game]:
        return [
            game
            for game in sorted(self._games.values(), key=lambda game: (game.number, game.locks_at))
            if self._teams[batter] in (game.home_id, game.away_id)
            and (not game_pks or game.is_one_of(game_pks))
        ]

    def _pickable(self, name: str, games: list[Game]) -> list[Game]:
        """A game that is off can be named, since the pick may have been entered before that."""
        fresh = [game for game in games if not game.resumed]
        if not fresh:
            raise PickerError(f"{name}'s game resumes an earlier one, and the contest omits those.")
        return [game for game in fresh if game.is_offered] or fresh

    def _option(self, game: Game) -> str:
        lock = clock_time(game.locks_at, self._desk.settings.timezone)
        return f"--game {game.game_pk} (game {game.number}, locks {lock})"

    def _nobody(self, text: str) -> str:
        if near := names.near_misses(text, self._batters):
            return f"No batter matches {text[:40]!r}. Did you mean {' or '.join(near)}?"
        return (
            f"No batter matches {text[:40]!r} on {self._day}. "
            "See `picker today`, or give his MLB id and --game."
        )

    def _shared(self, text: str, batters: list[int]) -> str:
        teams = people.abbreviations(self._desk.db)
        listed = sorted(
            f"{self._names[b]} ({teams.get(self._teams[b], '?')}, {b})" for b in batters
        )
        more = len(listed) - MOST_CHOICES_LISTED
        choices = "; ".join(listed[:MOST_CHOICES_LISTED]) + (f"; {more} more" if more > 0 else "")
        return f"{text[:40]!r} could be {choices}. Type more of the name, or the id."
