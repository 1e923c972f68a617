"""Keeping the ledger's schedule current, and working out when each game locks."""

import math
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from picker.baseball import GameStatus
from picker.contest.clock import DAY, LOCK_LEAD, eastern
from picker.context import Context
from picker.sources.league import Listing, SourceError
from picker.store.ledger import games, people
from picker.store.ledger.db import Ledger
from picker.store.ledger.games import Game
from picker.sync.context import Sync

WEEK = timedelta(days=7)
_SEEN_WITHIN = timedelta(minutes=20)
_EARLIEST_USUAL_START = time(12)  # assumed for a lone game that has no set time


def locks_at(listing: Listing, schedule: Sequence[Listing]) -> datetime:
    """A game with no set time locks with the same teams' game before it."""
    if listing.time_set:
        return listing.starts_at - LOCK_LEAD
    teams = {listing.home.team.id, listing.away.team.id}
    starts = [
        other.starts_at
        for other in schedule
        if other.date == listing.date and other.time_set and other.home.team.id in teams
    ]
    return min(starts, default=eastern(listing.date, _EARLIEST_USUAL_START)) - LOCK_LEAD


def _stays_locked(context: Context, old: Game | None, new: Game) -> Game:
    """The rules do not say that a delay reopens a pick, so a game seen to lock stays locked."""
    seen = context.run_state.slate_read_at
    if old and seen and seen + _SEEN_WITHIN >= old.locks_at and context.now() >= old.locks_at:
        return new._replace(locks_at=min(old.locks_at, new.locks_at))
    return new


def _keeps_weather(old: Game | None, new: Game) -> Game:
    """Only a day's slate gives the weather, so a listing without any does not erase it."""
    if old and (new.temperature, new.wind, new.sky) == (None, None, None):
        return new._replace(temperature=old.temperature, wind=old.wind, sky=old.sky)
    return new


def store_listings(context: Context, listings: Sequence[Listing], first: date, last: date) -> None:
    """Make the ledger agree with all that is listed from `first` to `last`."""
    db = context.db
    listed = {
        (each.date, each.game): Game(
            each.date,
            each.game,
            each.home.team.id,
            each.away.team.id,
            each.number,
            each.status,
            each.resumed,
            each.time_set,
            locks_at(each, listings),
            each.park,
            each.park_name or None,
            None if math.isnan(each.weather.temperature) else float(each.weather.temperature),
            each.weather.wind_text or None,
            each.weather.sky or None,
        )
        for each in listings
    }
    with db.writing():
        stored = {(game.date, game.game_pk): game for game in games.games_between(db, first, last)}
        vanished = [game for key, game in stored.items() if key not in listed and game.is_offered]
        if vanished and not listed:
            raise SourceError(f"MLB's schedule for {first} came back empty. Try again later.")
        people.save_teams(db, (side.team for each in listings for side in (each.home, each.away)))
        changed = [(stored.get(key), new) for key, new in listed.items() if stored.get(key) != new]
        games.save_games(
            db, (_stays_locked(context, old, _keeps_weather(old, new)) for old, new in changed)
        )
        # A game that is merely absent is called off only once it turns up on another day.
        for game in vanished:
            if game.status not in (GameStatus.FINAL, GameStatus.SUSPENDED):
                moved = games.is_listed_elsewhere(db, game)
                status = GameStatus.POSTPONED if moved else GameStatus.UNKNOWN
                games.save_games(db, [game._replace(status=status)])


def _read(sync: Sync, first: date, last: date) -> None:
    last = min(last, date(first.year, 12, 31))
    store_listings(sync.context, sync.league.schedule(first, last), first, last)


def read_schedule(sync: Sync) -> None:
    """The whole season weekly, the coming week daily, and last night's games until they end."""
    db, state, today = sync.context.db, sync.context.run_state, sync.context.today
    new_year, years_end = date(today.year, 1, 1), date(today.year, 12, 31)
    unfinished = games.unfinished_days(db, before=today)
    known = games.games_between(db, today, today) or games.game_days(db, new_year, years_end)
    if state.week_read == today and (known or state.next_opening_day or today.month < 3):
        if today - DAY in unfinished:
            _read(sync, today - DAY, today - DAY)
        return
    if (
        known
        and state.season_read
        and new_year <= state.season_read <= today < state.season_read + WEEK
    ):
        _read(sync, min([today, *(day for day in unfinished if day >= new_year)]), today + WEEK)
    else:
        _read(sync, new_year, years_end)
        state.season_read = today
    if left_over := [day for day in unfinished if day.year == today.year - 1]:
        _read(sync, left_over[0], left_over[-1])
    state.next_opening_day = None
    if not games.game_days(db, today, years_end):
        opening = sync.league.opening_day(today.year + (today.month > 6))
        state.next_opening_day = opening if opening and opening > today else None
    state.week_read = today


def is_in_season(db: Ledger, today: date) -> bool:
    """Whether there is a game within a week, or was one in the last two days."""
    return bool(games.game_days(db, today - 2 * DAY, today + WEEK))


def read_unpublished_schedule(sync: Sync) -> None:
    """Last season's, if its games have to come from MLB."""
    year = sync.context.today.year - 1
    span = date(year, 1, 1), date(year, 12, 31)
    if sync.context.cache_state.unpublished == year and not games.game_days(sync.context.db, *span):
        _read(sync, *span)
