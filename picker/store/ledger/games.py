"""The ledger's schedule, and what each game's box score said."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime
from typing import Any, NamedTuple

import numpy as np

from picker.baseball import LINE, BattingLine, GameStatus
from picker.contest.grading import result_of, score
from picker.store.ledger.db import Ledger

CALLED_OFF = (GameStatus.POSTPONED, GameStatus.CANCELLED)
_PLAYED = (GameStatus.FINAL, GameStatus.SUSPENDED)


class Game(NamedTuple):
    """A game as listed under one date."""

    date: date
    game_pk: int
    home_id: int
    away_id: int
    number: int
    status: GameStatus
    resumed: bool
    time_set: bool  # if not, it locks with the game before it
    locks_at: datetime
    park_id: int = 0
    park_name: str | None = None
    temperature: float | None = None  # Fahrenheit
    wind: str | None = None  # such as "9 mph, Out To CF"
    sky: str | None = None  # such as "Partly Cloudy" or "Roof Closed"

    def is_open(self, now: datetime) -> bool:
        return self.status == GameStatus.SCHEDULED and not self.resumed and now < self.locks_at

    def is_closed(self, now: datetime) -> bool:
        """Whether a pick on it can no longer be changed. One on a game called off early can."""
        return now >= self.locks_at or self.status in (GameStatus.PLAYING, *_PLAYED)

    def is_one_of(self, pks_or_numbers: Collection[int]) -> bool:
        return self.game_pk in pks_or_numbers or self.number in pks_or_numbers

    def number_among(self, days_games: Iterable[Game]) -> int | None:
        """Its number, if its teams have another game on offer that day."""
        theirs = [g for g in days_games if g.is_offered and self.home_id in (g.home_id, g.away_id)]
        return self.number if len(theirs) > 1 else None

    @property
    def is_offered(self) -> bool:
        """Whether the contest offers it as a pick on this date, at any hour."""
        return not self.resumed and self.status not in CALLED_OFF


class BoxScoreReading(NamedTuple):
    """The reading of a box score that a game's grades rest on."""

    date: date
    game_pk: int
    status: GameStatus
    read_at: datetime
    frozen: bool
    late: bool


def save_games(db: Ledger, games: Iterable[Game]) -> None:
    db.upsert("games", Game._fields, games)


def games_between(db: Ledger, first: date, last: date) -> list[Game]:
    query = f"SELECT {', '.join(Game._fields)} FROM games WHERE date BETWEEN ? AND ?"
    return [_game(*row) for row in db.query(query, first, last)]


def _game(day: str, pk: int, home: int, away: int, number: int, status: str, *rest: Any) -> Game:
    resumed, time_set, locks_at, *place = rest
    flags = (GameStatus(status), bool(resumed), bool(time_set))
    lock = datetime.fromisoformat(locks_at)
    return Game(date.fromisoformat(day), pk, home, away, number, *flags, lock, *place)


def games_on(db: Ledger, day: date) -> dict[int, Game]:
    return {game.game_pk: game for game in games_between(db, day, day)}


def game_days(db: Ledger, first: date, last: date) -> dict[date, int]:
    """How many games each day offers, oldest first, leaving out days with none."""
    query = """SELECT date, count(*) FROM games
               WHERE date BETWEEN ? AND ? AND NOT resumed AND status NOT IN (?, ?) GROUP BY date"""
    return {date.fromisoformat(day): n for day, n in db.query(query, first, last, *CALLED_OFF)}


def unfrozen_games(db: Ledger, first: date, last: date) -> list[Game]:
    """Those with a forecast or a pick whose grade may yet be made or changed."""
    query = f"""SELECT {", ".join(f"g.{column}" for column in Game._fields)} FROM games g
        LEFT JOIN readings r USING (date, game_pk)
        WHERE g.date BETWEEN ? AND ? AND NOT g.resumed AND r.frozen IS NOT 1 AND (
            r.date IS NOT NULL
            OR EXISTS (SELECT 1 FROM forecasts f WHERE (f.date, f.game_pk) = (g.date, g.game_pk))
            OR (g.date, g.game_pk) IN (
                SELECT date, c.game_pk FROM entries JOIN choices c USING (entry_id)
            )
        ) ORDER BY g.date"""
    return [_game(*row) for row in db.query(query, first, last)]


def unfinished_days(db: Ledger, before: date) -> list[date]:
    """Days, oldest first, with a game that was not over when its listing was last read."""
    query = "SELECT DISTINCT date FROM games WHERE date < ? AND status IN (?, ?, ?) ORDER BY date"
    rows = db.query(query, before, GameStatus.SCHEDULED, GameStatus.PLAYING, GameStatus.UNKNOWN)
    return [date.fromisoformat(day) for (day,) in rows]


def is_listed_elsewhere(db: Ledger, game: Game) -> bool:
    query = """SELECT 1 FROM games WHERE game_pk = ? AND date != ? AND NOT resumed
               AND status NOT IN (?, ?, ?)"""
    return bool(db.value(query, game.game_pk, game.date, GameStatus.UNKNOWN, *CALLED_OFF))


def played_games(db: Ledger, first: date, last: date) -> set[tuple[date, int]]:
    """Each date and game on which there was play, now over for the day."""
    query = "SELECT date, game_pk FROM games WHERE date BETWEEN ? AND ? AND status IN (?, ?)"
    rows = db.query(query, first, last, *_PLAYED)
    return {(date.fromisoformat(day), game) for day, game in rows}


def reading_of(db: Ledger, day: date, game: int) -> BoxScoreReading | None:
    query = "SELECT status, read_at, frozen, late FROM readings WHERE date = ? AND game_pk = ?"
    for status, read_at, frozen, late in db.query(query, day, game):
        read_at = datetime.fromisoformat(read_at)
        return BoxScoreReading(day, game, GameStatus(status), read_at, bool(frozen), bool(late))
    return None


def save_reading(
    db: Ledger, reading: BoxScoreReading, lines: Mapping[int, BattingLine], teams: Mapping[int, int]
) -> None:
    """Grade every batter in a game, in place of any earlier reading."""
    day, table = reading.date.isoformat(), np.array(list(lines.values()), LINE)
    scores = score(table, suspended=reading.status == GameStatus.SUSPENDED).tolist()
    rows = [
        (day, reading.game_pk, batter, teams.get(batter), *line, result_of(scored))
        for (batter, line), scored in zip(lines.items(), scores, strict=True)
    ]
    with db.writing():
        forget_reading(db, reading.date, reading.game_pk)
        db.insert("readings", reading._asdict())
        columns = ("date", "game_pk", "batter_id", "team_id", *BattingLine._fields, "result")
        db.insert_all("outcomes", columns, rows)


def forget_reading(db: Ledger, day: date, game: int) -> None:
    db.execute("DELETE FROM readings WHERE date = ? AND game_pk = ?", day, game)


def freeze_reading(db: Ledger, day: date, game: int) -> None:
    db.execute("UPDATE readings SET frozen = 1 WHERE date = ? AND game_pk = ?", day, game)
