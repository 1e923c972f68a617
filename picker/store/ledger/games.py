"""The ledger's schedule, and what each game's box score said."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime
from typing import Any, NamedTuple

import numpy as np

from picker.baseball import LINE, BattingLine, GameStatus
from picker.contest.grading import Result, result_of, score
from picker.store.ledger.db import Ledger

CALLED_OFF = (GameStatus.POSTPONED, GameStatus.CANCELLED)
PLAYED = (GameStatus.FINAL, GameStatus.SUSPENDED)
_OUTCOME_KEY = ("date", "game_pk", "batter_id", "team_id")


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
    missing_since: datetime | None = None  # when MLB's schedule was first seen to lack it

    def is_open(self, now: datetime) -> bool:
        return self.status == GameStatus.SCHEDULED and not self.resumed and now < self.locks_at

    def is_closed(self, now: datetime) -> bool:
        """Whether a pick on it can no longer be changed. One on a game called off early can."""
        return now >= self.locks_at or self.status in (GameStatus.PLAYING, *PLAYED)

    def is_one_of(self, pks_or_numbers: Collection[int]) -> bool:
        return self.game_pk in pks_or_numbers or self.number in pks_or_numbers

    def number_among(self, days_games: Iterable[Game]) -> int | None:
        """Its number, if its teams have another game on offer that day."""
        theirs = [g for g in days_games if g.is_offered and self.home_id in (g.home_id, g.away_id)]
        return self.number if len(theirs) > 1 else None

    @property
    def is_offered(self) -> bool:
        """Whether the contest offers it as a pick on this date, at any hour."""
        return not (self.resumed or self.missing_since or self.status in CALLED_OFF)


class BoxScoreReading(NamedTuple):
    """The reading of a box score that a game's grades rest on."""

    date: date
    game_pk: int
    status: GameStatus
    read_at: datetime
    frozen: bool
    late: bool


class IncompleteGame(NamedTuple):
    date: date
    game_pk: int
    read_at: datetime
    version: str  # of the picker that read it
    holds_up_a_pick: bool


def save_games(db: Ledger, games: Iterable[Game]) -> None:
    db.upsert("games", Game._fields, games)


def delete_unless_used(db: Ledger, game: Game) -> bool:
    """Returns False, and keeps the game, if a pick, a forecast or a grade refers to it."""
    picked = """SELECT 1 FROM choices WHERE game_pk = ?2 AND (
                    entry_id IN (SELECT entry_id FROM entries WHERE date = ?1)
                    OR advice_id IN (SELECT advice_id FROM advice WHERE date = ?1))"""
    if db.value(picked, game.date, game.game_pk):
        return False
    db.execute("DELETE FROM projections WHERE date = ? AND game_pk = ?", game.date, game.game_pk)
    try:
        db.execute("DELETE FROM games WHERE date = ? AND game_pk = ?", game.date, game.game_pk)
    except sqlite3.IntegrityError:
        return False
    return True


def games_between(db: Ledger, first: date, last: date) -> list[Game]:
    query = f"SELECT {', '.join(Game._fields)} FROM games WHERE date BETWEEN ? AND ?"
    return [_game(*row) for row in db.query(query, first, last)]


def _game(day: str, pk: int, home: int, away: int, number: int, status: str, *rest: Any) -> Game:
    resumed, time_set, locks_at, *place, missing_since = rest
    flags = (GameStatus(status), bool(resumed), bool(time_set))
    lock = datetime.fromisoformat(locks_at)
    missing = missing_since and datetime.fromisoformat(missing_since)
    return Game._make(
        (date.fromisoformat(day), pk, home, away, number, *flags, lock, *place, missing)
    )


def games_on(db: Ledger, day: date) -> dict[int, Game]:
    return {game.game_pk: game for game in games_between(db, day, day)}


class DayOfGames(NamedTuple):
    games: int
    last_lock: datetime


def game_days(db: Ledger, first: date, last: date) -> dict[date, DayOfGames]:
    """The games that each day offers, oldest first, leaving out days with none."""
    # A game with no set time could be at night, as most are.
    query = """SELECT date, count(*), max(iif(time_set, locks_at, date || 'T23:00:00+00:00'))
               FROM games
               WHERE date BETWEEN ? AND ? AND NOT resumed AND status NOT IN (?, ?)
               AND missing_since IS NULL GROUP BY date"""
    return {
        date.fromisoformat(day): DayOfGames(games, datetime.fromisoformat(last_lock))
        for day, games, last_lock in db.query(query, first, last, *CALLED_OFF)
    }


def count_games(db: Ledger, first: date, last: date) -> int:
    """Those that began between two dates, or should have."""
    query = """SELECT count(DISTINCT game_pk) FROM games
               WHERE date BETWEEN ? AND ? AND NOT resumed AND status NOT IN (?, ?, ?)"""
    return int(db.value(query, first, last, GameStatus.UNKNOWN, *CALLED_OFF))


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
    rows = db.query(query, first, last, *PLAYED)
    return {(date.fromisoformat(day), game) for day, game in rows}


def reading_of(db: Ledger, day: date, game: int) -> BoxScoreReading | None:
    query = "SELECT status, read_at, frozen, late FROM readings WHERE date = ? AND game_pk = ?"
    for status, read_at, frozen, late in db.query(query, day, game):
        read_at = datetime.fromisoformat(read_at)
        return BoxScoreReading(day, game, GameStatus(status), read_at, bool(frozen), bool(late))
    return None


def save_reading(
    db: Ledger,
    reading: BoxScoreReading,
    lines: Mapping[int, BattingLine],
    teams: Mapping[int, int],
    unreadable: Collection[int] = (),
) -> None:
    """Grade every batter in a game, in place of any earlier reading.

    An `unreadable` batter keeps the line that an earlier reading gave him, or else is pending.
    """
    key = (reading.date, reading.game_pk)
    query = f"""SELECT batter_id, {", ".join(BattingLine._fields)} FROM outcomes
                WHERE date = ? AND game_pk = ? AND result != 'pending'"""
    with db.writing():
        earlier = db.query(query, *key) if unreadable else []
        lines = {who: BattingLine(*line) for who, *line in earlier if who in unreadable} | {**lines}
        forget_reading(db, *key)
        db.insert("readings", reading._asdict())
        _insert_outcomes(db, reading, lines, teams)
        pending = [(*key, who, teams.get(who), Result.PENDING) for who in {*unreadable} - {*lines}]
        db.insert_all("outcomes", (*_OUTCOME_KEY, "result"), pending)


def grade_pending(
    db: Ledger,
    reading: BoxScoreReading,
    lines: Mapping[int, BattingLine],
    teams: Mapping[int, int],
    unreadable: Collection[int],
) -> None:
    """Grade the batters whom a frozen reading left pending. The others' grades stand."""
    key = (reading.date, reading.game_pk)
    readable = pending_batters(db, *key).difference(unreadable)
    with db.writing():
        for batter in readable:
            query = "DELETE FROM outcomes WHERE date = ? AND game_pk = ? AND batter_id = ?"
            db.execute(query, *key, batter)
        _insert_outcomes(db, reading, {who: lines[who] for who in readable & {*lines}}, teams)


def _insert_outcomes(
    db: Ledger, reading: BoxScoreReading, lines: Mapping[int, BattingLine], teams: Mapping[int, int]
) -> None:
    day, table = reading.date.isoformat(), np.array(list(lines.values()), LINE)
    scores = score(table, suspended=reading.status == GameStatus.SUSPENDED).tolist()
    rows = [
        (day, reading.game_pk, batter, teams.get(batter), *line, result_of(scored))
        for (batter, line), scored in zip(lines.items(), scores, strict=True)
    ]
    db.insert_all("outcomes", (*_OUTCOME_KEY, *BattingLine._fields, "result"), rows)


def pending_batters(db: Ledger, day: date, game: int) -> set[int]:
    """Those whose lines could not be read."""
    query = "SELECT batter_id FROM outcomes WHERE date = ? AND game_pk = ? AND result = 'pending'"
    return {batter for (batter,) in db.query(query, day, game)}


def mark_incomplete(db: Ledger, day: date, game: int, now: datetime, version: str) -> None:
    columns = ("date", "game_pk", "read_at", "version")
    db.upsert("incomplete_games", columns, [(day, game, now, version)])


def mark_complete(db: Ledger, day: date, game: int) -> None:
    db.execute("DELETE FROM incomplete_games WHERE date = ? AND game_pk = ?", day, game)


def incomplete_games(db: Ledger, first: date, last: date) -> list[IncompleteGame]:
    query = """SELECT date, game_pk, read_at, version, EXISTS (
                   SELECT 1 FROM graded_choices c
                   WHERE (c.date, c.game_pk, c.result) = (i.date, i.game_pk, 'pending')
               ) FROM incomplete_games i JOIN games USING (date, game_pk)
               WHERE date BETWEEN ? AND ?"""
    return [
        IncompleteGame(date.fromisoformat(day), pk, datetime.fromisoformat(read_at), *rest)
        for day, pk, read_at, *rest in db.query(query, first, last)
    ]


def forget_reading(db: Ledger, day: date, game: int) -> None:
    db.execute("DELETE FROM readings WHERE date = ? AND game_pk = ?", day, game)


def freeze_reading(db: Ledger, day: date, game: int) -> None:
    db.execute("UPDATE readings SET frozen = 1 WHERE date = ? AND game_pk = ?", day, game)
