"""Keeping the ledger's schedule current, and working out when each game locks."""

import math
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import partial

from picker.baseball import GameStatus
from picker.contest.clock import DAY, LOCK_LEAD, eastern, scoring_cutoff
from picker.context import Context
from picker.sources.league import Listing, Schedule, SourceError
from picker.store.ledger import games, people
from picker.store.ledger.db import Ledger
from picker.store.ledger.games import CALLED_OFF, PLAYED, Game
from picker.sync.clock import on_the_right_clock
from picker.sync.context import Sync

WEEK = timedelta(days=7)
_SEEN_WITHIN = timedelta(minutes=20)
_EARLIEST_USUAL_START = time(12)  # assumed for a lone game that has no set time


def locks_at(listing: Listing, schedule: Schedule) -> datetime:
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


def _game(listing: Listing, schedule: Schedule) -> Game:
    weather = listing.weather
    return Game(
        listing.date,
        listing.game,
        listing.home.team.id,
        listing.away.team.id,
        listing.number,
        listing.status,
        listing.resumed,
        listing.time_set,
        locks_at(listing, schedule),
        listing.park,
        listing.park_name or None,
        None if math.isnan(weather.temperature) else float(weather.temperature),
        weather.wind_text or None,
        weather.sky or None,
    )


def _updated(context: Context, old: Game, new: Game) -> Game:
    """A game's new listing, with what still holds of the old one."""
    if (new.temperature, new.wind, new.sky) == (None, None, None):  # only a slate has the weather
        new = new._replace(temperature=old.temperature, wind=old.wind, sky=old.sky)
    # The rules do not say that a delay reopens a pick, so a game seen to lock stays locked.
    # A lock that was only a guess gives way.
    seen = context.run_state.slate_read_at
    seen_to_lock = seen and seen + _SEEN_WITHIN >= old.locks_at and context.now() >= old.locks_at
    if old.time_set and seen_to_lock and not old.missing_since:
        lock = min(old.locks_at, new.locks_at) if new.time_set else old.locks_at
        return new._replace(locks_at=lock, time_set=True)
    return new


def _unlisted(db: Ledger, game: Game, now: datetime) -> Game:
    """A game that the schedule lacks is in doubt, and is called off once it cannot come back."""
    since = game.missing_since or now
    # One that vanished after its lock may have been played, so it is given longer to reappear.
    given_up_at = since + DAY if since >= game.locks_at else scoring_cutoff(game.date)
    if games.is_listed_elsewhere(db, game):
        status = GameStatus.POSTPONED
    elif now >= max(given_up_at, scoring_cutoff(game.date)):
        status = GameStatus.CANCELLED
    else:
        status = GameStatus.UNKNOWN
    return game._replace(status=status, missing_since=since)


def store_listings(sync: Sync, listings: Schedule, first: date, last: date) -> None:
    """Make the ledger agree with all that is listed from `first` to `last`."""
    context, db = sync.context, sync.context.db
    listed = {(each.date, each.game): _game(each, listings) for each in listings}
    stored = {(game.date, game.game_pk): game for game in games.games_between(db, first, last)}
    absent = [
        game
        for key, game in stored.items()
        if key not in listed and not listings.may_hide(*key) and game.status not in CALLED_OFF
    ]
    if not listed and any(not game.missing_since for game in absent):
        _confirm_empty(sync, first, last)
    with db.writing():
        people.save_teams(db, (side.team for each in listings for side in (each.home, each.away)))
        changed = [(stored.get(key), new) for key, new in listed.items() if stored.get(key) != new]
        games.save_games(db, (_updated(context, old, new) if old else new for old, new in changed))
        for old, new in changed:
            if old and old.status in CALLED_OFF and old.missing_since and new.is_offered:
                games.forget_reading(db, new.date, new.game_pk)  # its Passes were only inferred
        for game in absent:
            if game.status in PLAYED:
                continue
            context.run_state.schedule_shrank |= not game.missing_since
            if not games.delete_unless_used(db, game):
                games.save_games(db, [_unlisted(db, game, context.now())])


def _confirm_empty(sync: Sync, first: date, last: date) -> None:
    """An empty answer is believed if a wider one agrees, and still has the games already played."""
    span = max(first - WEEK, date(first.year, 1, 1)), min(last + WEEK, date(last.year, 12, 31))
    wider = sync.league.schedule(*span)
    lost_the_past = not wider and games.played_games(sync.context.db, *span)
    if lost_the_past or any(first <= listing.date <= last for listing in wider):
        raise SourceError(f"MLB's schedule for {first} came back empty. Try again later.")


def _read(sync: Sync, first: date, last: date) -> None:
    last = min(last, date(first.year, 12, 31))
    listings = on_the_right_clock(sync, partial(sync.league.schedule, first, last))
    store_listings(sync, listings, first, last)


def read_schedule(sync: Sync) -> None:
    """The whole season weekly, the coming week daily, and last night's games until they end."""
    db, state, today = sync.context.db, sync.context.run_state, sync.context.today
    new_year, years_end = date(today.year, 1, 1), date(today.year, 12, 31)
    unfinished = games.unfinished_days(db, before=today)
    known = games.games_between(db, today, today) or games.game_days(db, new_year, years_end)
    expects_none = state.next_opening_day or today.month < 3
    if state.week_read == today and not state.schedule_shrank and (known or expects_none):
        if today - DAY in unfinished:
            _read(sync, today - DAY, today - DAY)
        return
    begun = games.game_days(db, new_year, today - DAY)  # until then, the start may yet move
    read = state.season_read
    is_trusted = begun and read and new_year <= read <= today < read + WEEK
    if is_trusted and not state.schedule_shrank:
        _read(sync, min([today, *(day for day in unfinished if day >= new_year)]), today + WEEK)
    if not is_trusted or state.schedule_shrank:
        _read(sync, new_year, years_end)
        state.season_read, state.schedule_shrank = today, False
        _read_teams(sync)
    if left_over := [day for day in unfinished if day.year == today.year - 1]:
        _read(sync, left_over[0], left_over[-1])
    state.next_opening_day = None
    if not games.game_days(db, today, years_end):
        opening = sync.league.opening_day(today.year + (today.month > 6))
        state.next_opening_day = opening if opening and opening > today else None
    state.week_read = today


def _read_teams(sync: Sync) -> None:
    """For the abbreviations. Each day's slate has them too, so a failure costs little."""
    with suppress(SourceError):
        people.save_teams(sync.context.db, sync.league.teams(sync.context.today.year))


def is_in_season(db: Ledger, today: date) -> bool:
    """Whether there is a game within a week, or was one in the last two days."""
    return bool(games.game_days(db, today - 2 * DAY, today + WEEK))


def read_unpublished_schedule(sync: Sync) -> None:
    """Last season's, if its games have to come from MLB."""
    year = sync.context.today.year - 1
    span = date(year, 1, 1), date(year, 12, 31)
    unpublished = year in sync.context.cache_state.unpublished_seasons
    if unpublished and not games.game_days(sync.context.db, *span):
        _read(sync, *span)
