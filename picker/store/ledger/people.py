"""The ledger's players and teams."""

import json
from collections.abc import Collection, Iterable, Mapping
from datetime import date

from picker.baseball import Hand, Player, Team
from picker.store.ledger.db import Ledger
from picker.store.ledger.rosters import active_players, rosters_on

_LETTERS = {Hand.LEFT: "L", Hand.RIGHT: "R", Hand.SWITCH: "S"}
_HANDS = {letter: hand for hand, letter in _LETTERS.items()}


def save_teams(db: Ledger, teams: Iterable[Team]) -> None:
    """A source without abbreviations gives the name instead, which does not replace one."""
    known = abbreviations(db)
    rows = {
        (team, name, known.get(team, name) if short in ("", name) else short)
        for team, name, short in set(teams)
    }
    db.upsert("teams", ("team_id", "name", "abbreviation"), sorted(rows))


def abbreviations(db: Ledger) -> dict[int, str]:
    return {row[0]: row[1] for row in db.query("SELECT team_id, abbreviation FROM teams")}


def team_names(db: Ledger) -> dict[str, str]:
    """By abbreviation."""
    return {row[0]: row[1] for row in db.query("SELECT abbreviation, name FROM teams")}


def save_players(db: Ledger, players: Iterable[Player]) -> None:
    rows = [
        (p.id, p.name, _LETTERS.get(p.bats), _LETTERS.get(p.throws), p.pitcher)
        for p in set(players)
    ]
    db.upsert("players", ("player_id", "name", "bats", "throws", "pitcher"), rows)


def save_names(db: Ledger, names: Mapping[int, str]) -> None:
    db.upsert("players", ("player_id", "name"), names.items())


def save_past_batters(db: Ledger, rows: Iterable[tuple[int, date, int]]) -> None:
    """Each is a batter, the day of his last game and his team."""
    db.upsert("past_batters", ("batter_id", "date", "team_id"), rows)


def teams_of(db: Ledger, day: date, only: int | None = None) -> dict[int, int]:
    """The team on that day of each batter of that season or the last, and of each active player."""
    mine = "batter_id = coalesce(?3, batter_id)"
    # SQLite takes the team from the row that has the latest date.
    earlier = f"""SELECT batter_id, team_id, max(date) FROM (
                      SELECT date, batter_id, team_id FROM past_batters
                      UNION ALL SELECT date, batter_id, team_id FROM outcomes WHERE team_id NOTNULL
                  ) WHERE date >= ?1 AND date < ?2 AND {mine} GROUP BY batter_id"""
    that_day = f"""SELECT batter_id, team_id, confirmed AS weight FROM forecasts
                   WHERE date = ?2 AND {mine} UNION ALL SELECT batter_id, team_id, 2 FROM outcomes
                   WHERE date = ?2 AND {mine} AND team_id NOTNULL ORDER BY weight"""
    values = (date(day.year - 1, 1, 1), day, only)
    active = {who: team for team, players in active_players(db, day).items() for who in players}
    today = rosters_on(db, day)
    fresh = {who: team for who, team in active.items() if team in today and today[team].read_at}
    latest, seen = db.query(earlier, *values), db.query(that_day, *values)
    yesterday = (day - date.resolution).isoformat()
    # From the weakest evidence to the strongest.
    teams = {who: team for who, team, _ in latest} | active
    teams |= {who: team for who, team, last in latest if last == yesterday}
    teams |= {who: team for who, team, _ in seen} | fresh
    return teams | {who: team for who, team, weight in seen if weight}


def team_of(db: Ledger, day: date, batter: int) -> int | None:
    return teams_of(db, day, batter).get(batter)


def players(db: Ledger, ids: Collection[int]) -> dict[int, Player]:
    """Those whose names are known."""
    query = """SELECT player_id, name, bats, throws, pitcher FROM players
               WHERE player_id IN (SELECT value FROM json_each(?))"""
    unknown = Hand.UNKNOWN
    return {
        who: Player(
            who, name, _HANDS.get(bats, unknown), _HANDS.get(throws, unknown), bool(pitcher)
        )
        for who, name, bats, throws, pitcher in db.query(query, json.dumps(list(ids)))
    }


def lacking_details(db: Ledger, ids: Collection[int]) -> set[int]:
    """Those whose name, hands or position is not known."""
    query = """SELECT value FROM json_each(?) WHERE value NOT IN (
                   SELECT player_id FROM players WHERE bats NOTNULL AND pitcher NOTNULL)"""
    return {who for (who,) in db.query(query, json.dumps(list(ids)))}


def name_of(db: Ledger, player: int) -> str:
    return db.value("SELECT name FROM players WHERE player_id = ?", player) or f"Player {player}"


def name_of_either(db: Ledger, player: int | None, team: int | None) -> str:
    name: str = db.value("SELECT name FROM teams WHERE team_id = ?", team) or name_of(
        db, player or 0
    )
    return name
