"""Today's games, read from the league and forecast until each one locks."""

import json
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from picker.baseball import GAME, LINEUP, Hand, Player, Table
from picker.contest.clock import eastern_minutes
from picker.forecast.forecaster import Calibrated, Forecaster
from picker.sources.league import Listing, Schedule
from picker.store.ledger import games, people
from picker.store.ledger.forecasts import ForecastRow, replace_forecasts
from picker.store.ledger.rosters import active_players, follow_traded_picks
from picker.sync import rosters
from picker.sync.clock import on_the_right_clock
from picker.sync.context import Sync
from picker.sync.people import read_players
from picker.sync.schedule import store_listings

_NOBODY = Player(0, "")


def read_slate(sync: Sync) -> Schedule:
    today = sync.context.today
    listings = on_the_right_clock(sync, partial(sync.league.slate, today))
    store_listings(sync, listings, today, today)
    sync.context.run_state.slate_read_at = sync.context.now()
    return listings


def forecast_slate(sync: Sync, listings: Sequence[Listing], forecaster: Forecaster) -> None:
    context = sync.context
    listed = games.games_on(context.db, context.today)
    offered = [
        each for each in listings if each.date == context.today and listed[each.game].is_offered
    ]
    if not any(listed[each.game].is_open(context.now()) for each in offered):
        return
    sides = [side for each in offered for side in (each.away, each.home)]
    named = {who.id: who.name for side in sides for who in (side.pitcher, *side.lineup) if who}
    rosters.read_rosters(context, sync.league)
    active = active_players(context.db, context.today)
    known = read_players(sync, {*named, *(who for team in active.values() for who in team)})
    people.save_names(context.db, {who: name for who, name in named.items() if who not in known})

    slate = forecaster.slate(context.today, *_tables(offered, known), active)
    # The projection can name a player from a past season whom the league no longer knows.
    projected = set(slate.batters["batter"].tolist()).difference(named, known)
    nameless = projected.difference(read_players(sync, projected))
    rows = forecast_rows(forecaster.forecast(slate), context.model_version)
    now = context.now()
    # A game whose listing could not be read keeps the forecasts that it has.
    still_open = [each.game for each in offered if listed[each.game].is_open(now)]
    rows = [row for row in rows if row.game_pk in still_open and row.batter_id not in nameless]
    with context.db.writing():
        able = rosters.able_to_play(context, rows)
        replace_forecasts(context.db, context.today, still_open, able, now)
        follow_traded_picks(context.db, context.today)
    rosters.check_leaders(context, sync.league)


def _tables(listings: Sequence[Listing], known: Mapping[int, Player]) -> tuple[Table, Table]:
    """The GAME rows, and the LINEUP rows that are posted."""
    game_rows, lineup_rows = [], []
    for each in listings:
        day = each.date.toordinal()
        pitchers = [side.pitcher.id if side.pitcher else 0 for side in (each.home, each.away)]
        throws = [min(known.get(pitcher, _NOBODY).throws, Hand.RIGHT) for pitcher in pitchers]
        start = eastern_minutes(each.date, each.starts_at)
        when = (each.game, day, each.park, each.number, start, each.night, each.innings)
        teams = (each.home.team.id, each.away.team.id)
        game_rows.append((*when, *each.weather[:3], *teams, *pitchers, *throws, False))
        lineup_rows += [
            (each.game, day, side.team.id, who.id, slot, who.position, bats, True, 1.0)
            for side in (each.away, each.home)
            for slot, who in enumerate(side.lineup, 1)
            for bats in [known.get(who.id, _NOBODY).bats]
        ]
    return np.array(game_rows, GAME), np.array(lineup_rows, LINEUP)


def forecast_rows(forecast: Calibrated, model: str) -> list[ForecastRow]:
    batters = forecast.slate.batters
    who = batters[["game", "batter", "team", "pitcher", "slot", "confirmed"]].tolist()
    figures = [forecast.p, forecast.raw_p, forecast.pass_chance, forecast.trips]
    figures = np.column_stack([batters["start_chance"], *figures]).tolist()
    parts = np.reshape(list(forecast.contributions.values()), (-1, len(batters) or 1)).T.round(3)
    named = [
        json.dumps(dict(zip(forecast.contributions, row, strict=True))) for row in parts.tolist()
    ]
    return [
        ForecastRow._make((game, batter, team, pitcher or None, *place, *numbers, why, model))
        for (game, batter, team, pitcher, *place), numbers, why in zip(
            who, figures, named, strict=False
        )
    ]
