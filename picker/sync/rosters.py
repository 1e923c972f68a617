"""Reading each active roster as often as it can matter. docs/trust.md gives the reasons."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime, time, timedelta

from picker.contest.clock import DAY, eastern
from picker.context import Context
from picker.sources.league import League, SourceError
from picker.store.ledger import people
from picker.store.ledger.advice import Pick, advice_by_id
from picker.store.ledger.entries import entry_by_id
from picker.store.ledger.forecasts import ForecastRow, forecasts_on, replace_forecasts
from picker.store.ledger.games import games_on
from picker.store.ledger.rosters import (
    Roster,
    active_players,
    drop_inactive_projections,
    follow_traded_picks,
    rosters_on,
    save_roster,
)
from picker.store.ledger.season import choices_on

type Trust = dict[int, timedelta]  # by team, how old its roster may be

# With the gap to the next poll, a pick's roster is never more than 30 minutes old. Polls are
# 20 minutes apart in the morning, and 10 at most by the time that lineups are posted.
PROJECTED_PICK, POSTED_PICK = timedelta(minutes=10), timedelta(minutes=20)
CANDIDATE = timedelta(minutes=25)
LEADING_CANDIDATES = 5
DAY_BEGINS = time(6)  # a roster read before this is last night's
FIRST_RETRY, LONGEST_RETRY = timedelta(minutes=5), timedelta(minutes=80)
MOST_FAILURES_IN_A_ROW = 3  # after these it is the source that is down, not one team
REQUESTS_A_FAILURE = 4
# After this many in a day, only rosters that a pick or advice depends on are read again.
SPARE_REQUESTS = 70

log = logging.getLogger("picker")


def read_rosters(context: Context, league: League) -> None:
    """Every team with a game still open, once a day, and the teams of the player's picks."""
    now, today = context.now(), context.today
    games = [game for game in games_on(context.db, today).values() if game.is_open(now)]
    rosters, known = rosters_on(context.db, today), active_players(context.db, today)
    dawn, may_retry = eastern(today, DAY_BEGINS), _has_spare_requests(context)
    trust: Trust = {}
    for game in games:
        for team in (game.home_id, game.away_id):
            if team in rosters and rosters[team].failures and not may_retry:
                continue
            if now >= dawn:
                trust[team] = now - dawn + timedelta.resolution
            elif team not in known or game.locks_at - now < timedelta(hours=6):
                trust[team] = DAY
    _read(context, league, trust)
    picks = _held_picks(context)
    check(context, league, trust_for(context, picks))
    find_new_team(context, league, [pick.batter_id for pick in picks])


def check_leaders(context: Context, league: League) -> None:
    """Keep the top of the list true, for as long as the day has requests to spare."""
    is_day = context.now() >= eastern(context.today, DAY_BEGINS)
    while is_day and _has_spare_requests(context):
        if not check(context, league, trust_for_named(context, leaders(context))):
            return


def leaders(context: Context) -> list[int]:
    """The likeliest batters who can still be picked."""
    now, games = context.now(), games_on(context.db, context.today)
    rows = forecasts_on(context.db, context.today).values()
    return [row.batter_id for row in rows if games[row.game_pk].is_open(now)][:LEADING_CANDIDATES]


def trust_for(context: Context, picks: Iterable[Pick]) -> Trust:
    """For batters whom the player has, or is about to be told to enter."""
    trust: Trust = {}
    for pick in picks:
        row = forecasts_on(context.db, context.today, pick.game_pk).get(pick.key)
        if row:
            trust[row.team_id] = POSTED_PICK if row.confirmed else PROJECTED_PICK
        elif team := people.team_of(context.db, context.today, pick.batter_id):
            trust.setdefault(team, CANDIDATE)
    return trust


def _held_picks(context: Context) -> Sequence[Pick]:
    db, choices = context.db, choices_on(context.db, context.today)
    held = entry_by_id(db, choices.entry_id) or advice_by_id(db, choices.reached_id)
    games, picks = games_on(db, context.today), held.picks if held else ()
    return () if any(games[pick.game_pk].is_closed(context.now()) for pick in picks) else picks


def trust_for_named(context: Context, batters: Collection[int]) -> Trust:
    """For batters whom the player names or is shown. A posted lineup says enough."""
    db, today = context.db, context.today
    rows = {row.batter_id: row for row in forecasts_on(db, today).values()}
    teams = [
        rows[who].team_id if who in rows else people.team_of(db, today, who)
        for who in batters
        if not (who in rows and rows[who].confirmed)
    ]
    return {team: CANDIDATE for team in teams if team}


def is_stale(context: Context, trust: Trust) -> bool:
    return bool(_due(rosters_on(context.db, context.today), trust, context.now()))


def check(context: Context, league: League, trust: Trust) -> bool:
    """Read the rosters that are too old. Returns whether that took away anyone's forecast."""
    if not _read(context, league, trust):
        return False
    db, today, now = context.db, context.today, context.now()
    games = [pk for pk, game in games_on(db, today).items() if game.is_open(now)]
    with db.writing():
        rows = [row for row in forecasts_on(db, today).values() if row.game_pk in games]
        kept = able_to_play(context, rows)
        replace_forecasts(db, today, games, kept, now)
        follow_traded_picks(db, today)
        return drop_inactive_projections(db, today) or len(kept) < len(rows)


def unsought(context: Context, batters: Collection[int]) -> list[Roster]:
    """The rosters that one of these batters has left today, for a team not yet looked for."""
    rosters = rosters_on(context.db, context.today).values()
    missing = set(batters).difference(*(roster.players for roster in rosters))
    return [roster for roster in rosters if missing & (roster.departed - roster.sought)]


def find_new_team(context: Context, league: League, batters: Collection[int]) -> None:
    """If one of these batters has left his team today, look once for him on the other rosters."""
    if left := unsought(context, batters):
        for roster in left:
            save_roster(context.db, roster._replace(sought=roster.departed))
        games = [game for game in games_on(context.db, context.today).values() if game.is_offered]
        teams = {team for game in games for team in (game.home_id, game.away_id)}
        check(context, league, dict.fromkeys(teams, FIRST_RETRY))


def able_to_play(context: Context, rows: Iterable[ForecastRow]) -> list[ForecastRow]:
    """A roster can lag behind a call-up, so a posted batter goes only if he was seen to leave."""
    rosters = rosters_on(context.db, context.today)

    def is_able(row: ForecastRow) -> bool:
        roster = rosters.get(row.team_id)
        if not (roster and roster.players) or row.batter_id in roster.players:
            return True
        return bool(row.confirmed) and row.batter_id not in roster.departed

    return list(filter(is_able, rows))


def _has_spare_requests(context: Context) -> bool:
    rosters = rosters_on(context.db, context.today).values()
    return sum(roster.requests for roster in rosters) < SPARE_REQUESTS


def _due(rosters: Mapping[int, Roster], trust: Trust, now: datetime) -> list[int]:
    """Those that have not failed come first, so that a few bad ones cannot hold up the rest."""

    def is_due(team: int) -> bool:
        if not (roster := rosters.get(team)) or not roster.asked_at:
            return True
        wait = trust[team]
        if roster.failures:
            wait = min(FIRST_RETRY * 2 ** min(roster.failures - 1, 8), LONGEST_RETRY)
        return not timedelta(0) <= now - roster.asked_at < wait

    failures = {team: roster.failures for team, roster in rosters.items()}
    return sorted(filter(is_due, trust), key=lambda team: (failures.get(team, 0), team))


def _read(context: Context, league: League, trust: Trust) -> bool:
    """Returns whether any roster changed. One that cannot be had stays as it was last read."""
    rosters, now = rosters_on(context.db, context.today), context.now()
    read: list[tuple[Roster, Roster]] = []
    failures = 0
    for team in _due(rosters, trust, now):
        if failures >= MOST_FAILURES_IN_A_ROW:
            break
        old = rosters.get(team, Roster(context.today, team))
        try:
            players = frozenset(league.roster(team)) or old.players
        except SourceError as error:
            log.debug("The roster of team %d will be tried again. %s", team, error)
            requests = old.requests + REQUESTS_A_FAILURE
            new = old._replace(asked_at=now, failures=old.failures + 1, requests=requests)
        else:
            departed = (old.departed | old.players) - players
            new = Roster(*old[:2], players, departed, old.sought, now, now, 0, old.requests + 1)
        failures = failures + 1 if new.failures else 0
        read.append((old, new))
    with context.db.writing():
        for _, new in read:
            save_roster(context.db, new)
    return any(old.players != new.players for old, new in read)
