"""Today's games, read from the league and forecast until each one locks."""

import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

import numpy as np

from picker.baseball import GAME, LINEUP, Hand, Player, Table
from picker.contest.clock import eastern_minutes
from picker.daily.job import Job
from picker.daily.schedule import store_listings
from picker.forecast.forecaster import Calibrated, Forecaster
from picker.sources.league import Listing, SourceError
from picker.store.ledger import games, people
from picker.store.ledger.forecasts import StoredForecast, replace_forecasts

_NOBODY = Player(0, "")


def read_slate(job: Job) -> list[Listing]:
    today = job.desk.today
    listings = job.league.slate(today)
    store_listings(job.desk, listings, today, today)
    job.desk.memo.slate_read_at = job.desk.clock()
    return listings


def forecast_slate(job: Job, listings: Sequence[Listing], forecaster: Forecaster) -> None:
    desk = job.desk
    listed = games.games_on(desk.db, desk.today)
    offered = [
        each for each in listings if each.date == desk.today and listed[each.game].is_offered
    ]
    if not any(listed[each.game].is_open(desk.clock()) for each in offered):
        return
    sides = [side for each in offered for side in (each.away, each.home)]
    named = {who.id: who.name for side in sides for who in (side.pitcher, *side.lineup) if who}
    rosters = _rosters(job, {side.team.id for side in sides if not side.lineup})
    known = _players(job, {*named, *(player for roster in rosters.values() for player in roster)})
    people.save_names(desk.db, {who: name for who, name in named.items() if who not in known})

    slate = forecaster.slate(desk.today, *_tables(offered, known), rosters)
    # The projection can name a player from a past season whom the league no longer knows.
    projected = set(slate.batters["batter"].tolist()).difference(named, known)
    nameless = projected.difference(_players(job, projected))
    rows = _rows(forecaster.forecast(slate), desk.model_version)
    now = desk.clock()
    still_open = [game.game_pk for game in listed.values() if game.is_open(now)]
    rows = [row for row in rows if row.game_pk in still_open and row.batter_id not in nameless]
    replace_forecasts(desk.db, desk.today, still_open, rows, now)


def _rosters(job: Job, teams: set[int]) -> dict[int, list[int]]:
    """Read once a day. They only sharpen projected lineups, so a failure is no problem."""
    memo = job.desk.memo
    if memo.rosters_read != job.desk.today:
        memo.rosters, memo.rosters_read = {}, job.desk.today
        with suppress(SourceError):
            for team in sorted(teams):
                memo.rosters[str(team)] = sorted(job.league.roster(team))
    return {int(team): roster for team, roster in memo.rosters.items()}


def _players(job: Job, ids: Collection[int]) -> dict[int, Player]:
    """Asks the league about anyone whose name or hands the ledger lacks."""
    known = people.players(job.desk.db, ids)
    if unknown := [who for who in ids if who > 0 and not known.get(who, _NOBODY).bats]:
        with job.tolerating_failure():
            found = job.league.players(sorted(unknown))
            people.save_players(job.desk.db, found)
            known |= {player.id: player for player in found}
    return known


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


def _rows(forecast: Calibrated, model: str) -> list[StoredForecast]:
    batters = forecast.slate.batters
    who = batters[["game", "batter", "team", "pitcher", "slot", "confirmed"]].tolist()
    figures = [forecast.p, forecast.raw_p, forecast.pass_chance, forecast.trips]
    figures = np.column_stack([batters["start_chance"], *figures]).tolist()
    parts = np.reshape(list(forecast.contributions.values()), (-1, len(batters) or 1)).T.round(3)
    named = [
        json.dumps(dict(zip(forecast.contributions, row, strict=True))) for row in parts.tolist()
    ]
    return [
        StoredForecast._make((game, batter, team, pitcher or None, *place, *numbers, why, model))
        for (game, batter, team, pitcher, *place), numbers, why in zip(
            who, figures, named, strict=False
        )
    ]
