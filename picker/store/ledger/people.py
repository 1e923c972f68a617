"""The ledger's players and teams."""

import json
from collections.abc import Collection, Iterable, Mapping
from datetime import date, timedelta

from picker.baseball import Hand, Player, Team
from picker.store.ledger.db import Ledger

_RECENT_DAYS = 75  # past the longest injured list
_LETTERS = {Hand.LEFT: "L", Hand.RIGHT: "R", Hand.SWITCH: "S"}
_HANDS = {letter: hand for hand, letter in _LETTERS.items()}


def save_teams(db: Ledger, teams: Iterable[Team]) -> None:
    """A schedule without abbreviations does not erase those already known."""
    known = abbreviations(db)
    rows = {(t.id, t.name, t.abbreviation or known.get(t.id, t.name)) for t in set(teams)}
    db.upsert("teams", ("team_id", "name", "abbreviation"), sorted(rows))


def abbreviations(db: Ledger) -> dict[int, str]:
    return {row[0]: row[1] for row in db.query("SELECT team_id, abbreviation FROM teams")}


def team_names(db: Ledger) -> dict[str, str]:
    """By abbreviation."""
    return {row[0]: row[1] for row in db.query("SELECT abbreviation, name FROM teams")}


def save_players(db: Ledger, players: Iterable[Player]) -> None:
    rows = [(p.id, p.name, _LETTERS.get(p.bats), _LETTERS.get(p.throws)) for p in set(players)]
    db.upsert("players", ("player_id", "name", "bats", "throws"), rows)


def save_names(db: Ledger, names: Mapping[int, str]) -> None:
    db.upsert("players", ("player_id", "name"), names.items())


def recent_batters(db: Ledger, day: date, days: int = _RECENT_DAYS) -> dict[int, int]:
    """The team of each who has batted in the days up to this one, or is forecast for it."""
    query = """SELECT batter_id, team_id FROM (
                   SELECT date, 0 AS played, batter_id, team_id FROM forecasts WHERE date = ?
                   UNION ALL SELECT date, 1, batter_id, team_id FROM outcomes
                   WHERE date BETWEEN ? AND ? AND team_id IS NOT NULL
               ) ORDER BY date, played"""
    return {row[0]: row[1] for row in db.query(query, day, day - timedelta(days), day)}


def players(db: Ledger, ids: Collection[int]) -> dict[int, Player]:
    """Those whose names are known."""
    query = """SELECT player_id, name, bats, throws FROM players
               WHERE player_id IN (SELECT value FROM json_each(?))"""
    unknown = Hand.UNKNOWN
    return {
        player: Player(player, name, _HANDS.get(bats, unknown), _HANDS.get(throws, unknown))
        for player, name, bats, throws in db.query(query, json.dumps(list(ids)))
    }


def name_of(db: Ledger, player: int) -> str:
    return db.value("SELECT name FROM players WHERE player_id = ?", player) or f"Player {player}"


def name_of_either(db: Ledger, player: int | None, team: int | None) -> str:
    name: str = db.value("SELECT name FROM teams WHERE team_id = ?", team) or name_of(
        db, player or 0
    )
    return name
