"""The coming week's games, forecast from the schedule, probable starters and rotations."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from picker.baseball import GAME, Hand, Table
from picker.contest.clock import DAY, LOCK_LEAD, eastern_minutes
from picker.forecast.days_ahead import forecast_ahead
from picker.forecast.forecaster import Forecaster
from picker.forecast.lineups import Rosters
from picker.forecast.rotations import RECENT_DAYS, with_guessed_starters
from picker.sources.league import Listing, SourceError
from picker.store.ledger import games, people
from picker.store.ledger.forecasts import ForecastRow
from picker.store.ledger.projections import is_week_stale, replace_projections, stale_days
from picker.store.ledger.rosters import active_players
from picker.sync.context import Sync, log
from picker.sync.people import read_players
from picker.sync.rosters import check
from picker.sync.schedule import store_listings
from picker.sync.slate import forecast_rows

PROBABLES_DAYS = 3  # each costs a request, and teams seldom name a starter sooner
NIGHT = 17 * 60  # minutes after midnight Eastern
INNINGS = 9

type Probables = dict[tuple[date, int, int], int]  # the starter, by day, game and team


def project(sync: Sync, forecaster: Forecaster, todays: Sequence[Listing]) -> None:
    """Renew the projections that are stale. If the league cannot answer, the old ones stay."""
    context, state, now = sync.context, sync.context.run_state, sync.context.now()
    last = context.today + sync.days_ahead * DAY
    days = [day for day in stale_days(context.db, state, now) if day <= last]
    if not days or state.problems:
        return
    try:
        listings = [*todays, *_read_ahead(sync, days)]
    except SourceError as error:
        log.debug("The days ahead were not renewed. %s", error)
        return
    _forecast(sync, forecaster, days, _probables(sync, listings))
    state.tomorrow_projected_at = now
    if is_week_stale(state, now):
        state.week_projected_at = now


def _read_ahead(sync: Sync, days: Sequence[date]) -> list[Listing]:
    """Day after day, until one has no starter named."""
    listings: list[Listing] = []
    for day in days:
        if (day - sync.context.today).days > PROBABLES_DAYS:
            break
        slate = sync.league.slate(day)
        store_listings(sync, slate, day, day)
        listings += slate
        if not any(each.home.pitcher or each.away.pitcher for each in slate):
            break
    return listings


def _probables(sync: Sync, listings: Sequence[Listing]) -> Probables:
    named = {
        (each.date, each.game, side.team.id): side.pitcher
        for each in listings
        for side in (each.home, each.away)
        if side.pitcher
    }
    people.save_names(sync.context.db, {who.id: who.name for who in named.values()})
    return {key: who.id for key, who in named.items()}


def _forecast(sync: Sync, forecaster: Forecaster, days: Sequence[date], named: Probables) -> None:
    context, today = sync.context, sync.context.today
    coming = with_guessed_starters(_coming_games(sync, days[-1], named), _recent_games(sync))
    rosters = _known_rosters(sync, coming)
    starters = {day: {who for key, who in named.items() if key[0] == day} for day in days}
    rows: dict[date, list[ForecastRow]] = {day: [] for day in days}
    for day in days:
        if len(theirs := coming[coming["day"] == day.toordinal()]):
            forecast = forecast_ahead(forecaster, today, theirs, starters[day], rosters)
            rows[day] = forecast_rows(forecast, context.model_version)
    ids = {who for each in rows.values() for row in each for who in (row.batter_id, row.pitcher_id)}
    known = read_players(sync, {who for who in ids if who})
    with context.db.writing():
        for day in days:
            kept = [row for row in rows[day] if row.batter_id in known]
            replace_projections(context.db, day, kept, starters[day], context.now())


def _coming_games(sync: Sync, last: date, named: Probables) -> Table:
    """GAME rows from today on, with no weather, and 0 for a starter who is not named."""
    known, rows = read_players(sync, set(named.values())), []
    for game in games.games_between(sync.context.db, sync.context.today, last):
        if game.is_offered:
            teams = (game.home_id, game.away_id)
            pitchers = [named.get((game.date, game.game_pk, team), 0) for team in teams]
            throws = [min(known[p].throws, Hand.RIGHT) if p in known else 0 for p in pitchers]
            start = eastern_minutes(game.date, game.locks_at + LOCK_LEAD)
            where = (game.game_pk, game.date.toordinal(), game.park_id, game.number)
            conditions = (start, start >= NIGHT, INNINGS, np.nan, 0, False)
            rows.append((*where, *conditions, *teams, *pitchers, *throws, False))
    return np.array(rows, GAME)


def _recent_games(sync: Sync) -> Table:
    today = sync.context.today
    first = today - RECENT_DAYS * DAY
    played = sync.history.season(today.year, first, today - DAY).games
    return played[(played["day"] >= first.toordinal()) & (played["day"] < today.toordinal())]


def _known_rosters(sync: Sync, coming: Table) -> Rosters:
    """Those read for today's games. With no games today, as before Opening Day, tomorrow's."""
    context, today = sync.context, sync.context.today
    if not games.games_on(context.db, today):
        tomorrow = coming[coming["day"] == today.toordinal() + 1]
        teams = {*tomorrow["home"].tolist(), *tomorrow["away"].tolist()}
        check(context, sync.league, dict.fromkeys(teams, DAY))
    return active_players(context.db, today)
