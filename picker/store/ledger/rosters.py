"""Which team each player is on: the active rosters, and picks that follow a batter who moved."""

import json
from datetime import date, datetime, timedelta
from typing import NamedTuple

from picker.store.ledger.db import Ledger

USABLE_FOR = timedelta(days=3)  # an earlier day's roster, when today's cannot be had


class Roster(NamedTuple):
    """One team's, as last read on one day."""

    date: date
    team_id: int
    players: frozenset[int] = frozenset()  # empty when not known
    departed: frozenset[int] = frozenset()  # on it earlier that day, and now off it
    sought: frozenset[int] = frozenset()  # of those, the ones looked for on the other rosters
    read_at: datetime | None = None
    asked_at: datetime | None = None
    failures: int = 0  # in a row
    requests: int = 0  # that day


def save_roster(db: Ledger, roster: Roster) -> None:
    lists = (json.dumps(sorted(ids)) for ids in (roster.players, roster.departed, roster.sought))
    db.upsert("rosters", Roster._fields, [(*roster[:2], *lists, *roster[5:])])


def _between(db: Ledger, first: date, last: date) -> list[Roster]:
    query = f"SELECT {', '.join(Roster._fields)} FROM rosters WHERE date BETWEEN ? AND ?"
    rows = db.query(query, first, last)
    return [
        Roster(
            date.fromisoformat(day),
            team,
            frozenset(json.loads(players)),
            frozenset(json.loads(departed)),
            frozenset(json.loads(sought)),
            read_at and datetime.fromisoformat(read_at),
            datetime.fromisoformat(asked_at),
            *counts,
        )
        for day, team, players, departed, sought, read_at, asked_at, *counts in rows
    ]


def rosters_on(db: Ledger, day: date) -> dict[int, Roster]:
    """By team, for those asked about that day."""
    return {roster.team_id: roster for roster in _between(db, day, day)}


def active_players(db: Ledger, day: date) -> dict[int, set[int]]:
    """By team, from its latest roster. A player on two belongs to the one that was read later."""
    known = [roster for roster in _between(db, day - USABLE_FOR, day) if roster.players]
    active: dict[int, set[int]] = {}
    placed: set[int] = set()
    for roster in sorted(known, key=lambda roster: (roster.date, roster.read_at))[::-1]:
        if roster.team_id not in active:
            active[roster.team_id] = set(roster.players - placed)
        placed |= roster.players
    return active


def is_off_roster(db: Ledger, day: date, team: int | None, player: int) -> bool:
    """Whether the team's latest roster is known, and lacks him."""
    players = active_players(db, day).get(team or 0)
    return bool(players and player not in players)


def drop_inactive_projections(db: Ledger, day: date) -> bool:
    """Take batters who are off that day's rosters out of later days. Returns whether any was."""
    statement = """DELETE FROM projections AS p WHERE date > ?1 AND EXISTS (
                       SELECT 1 FROM rosters r WHERE (r.date, r.team_id) = (?1, p.team_id)
                       AND p.batter_id NOT IN (SELECT value FROM json_each(r.players))
                       AND r.players != '[]') RETURNING 1"""
    return bool(db.query(statement, day))


def follow_traded_picks(db: Ledger, day: date) -> None:
    """Move each pick to the game of the batter's new team, once he is seen with that team.

    The player chose a batter, and picker supplied the game. Advice that is still open is revised
    instead, so advice moves only when a box score shows where he played.
    """
    query = """SELECT c.rowid, entry_id, advice_id, batter_id, home_id, away_id
               FROM choices c JOIN games g ON (g.date, g.game_pk) = (?1, c.game_pk)
               WHERE (entry_id IN (SELECT entry_id FROM entries WHERE date = ?1)
                      OR advice_id IN (SELECT advice_id FROM advice WHERE date = ?1))
               AND (c.game_pk, batter_id) NOT IN (
                   SELECT game_pk, batter_id FROM entries
                   WHERE date = ?1 AND kind = 'grade' AND undone_at IS NULL)"""
    move = """UPDATE choices SET game_pk = ?1 WHERE rowid = ?2 AND NOT EXISTS (
                  SELECT 1 FROM choices
                  WHERE (entry_id, advice_id, game_pk, batter_id) IS (?3, ?4, ?1, ?5))"""
    for choice, entry, advice, batter, *teams in db.query(query, day):
        seen = _games_with(db, day, batter, box_scores_only=entry is None)
        if seen and not any(team in teams for team, _ in seen):
            db.execute(move, seen[0][1], choice, entry, advice, batter)


def _games_with(db: Ledger, day: date, batter: int, box_scores_only: bool) -> list[tuple[int, int]]:
    """His teams and games that day, by the best evidence: box scores, lineups, then rosters."""
    found = """SELECT team_id, game_pk FROM {} JOIN games USING (date, game_pk)
               WHERE date = ? AND batter_id = ? AND {} ORDER BY number"""
    rows = db.query(found.format("outcomes", "team_id NOTNULL"), day, batter)
    if not (rows or box_scores_only):
        rows = db.query(
            found.format("forecasts", "confirmed AND status != 'postponed'"), day, batter
        )
    if not (rows or box_scores_only):
        query = """SELECT ?2, game_pk FROM games WHERE date = ?1 AND ?2 IN (home_id, away_id)
                   AND NOT resumed ORDER BY number"""
        today = rosters_on(db, day)
        for team, players in active_players(db, day).items():
            if batter in players and team in today and batter in today[team].players:
                rows = db.query(query, day, team)
    return [(team, game_pk) for team, game_pk in rows]
