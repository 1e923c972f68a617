"""Syncing with the real league: one process at a time, with a log."""

import logging
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from datetime import date, timedelta

from picker.context import Context
from picker.errors import PickerError
from picker.log import logging_to_file
from picker.progress import Progress, silent
from picker.store.ledger.forecasts import forecasts_on
from picker.store.ledger.games import game_days, games_on
from picker.store.ledger.projections import stale_days
from picker.store.run_lock import LostTurnError, run_lock
lazy from picker.sources.mlb import MajorLeague
lazy from picker.store.cache.history import History
lazy from picker.sync import rosters
lazy from picker.sync.context import Sync
lazy from picker.sync.update import SHORT_CATCH_UP_SECONDS, update

FRESH_FOR = timedelta(minutes=5)
NO_DATA_HINT = "There is no data yet; `picker demo` works offline."

log = logging.getLogger("picker")


@contextmanager
def live_sync(context: Context, progress: Progress) -> Iterator[Sync]:
    settings = context.settings
    if context.is_simulated:
        raise PickerError(f"{settings.state} holds the demo's simulated league. Use `picker demo`.")
    if year := context.run_state.replayed_season:
        raise PickerError(f"{settings.state} holds a replay of {year}. Use `picker replay`.")
    urls = (settings.mlb_url, settings.retrosheet_url, settings.register_url)
    with closing(MajorLeague(*urls, settings.requests_per_second)) as league:
        yield Sync(context, league, progress)


def first_problem(context: Context) -> str | None:
    state = context.run_state
    if not state.problems:
        return None
    has_data = state.season_read and History(context.settings.cache).archived_years()
    return state.problems[0] + ("" if has_data else f" {NO_DATA_HINT}")


def _is_fresh(context: Context) -> bool:
    state, now = context.run_state, context.now()
    if state.week_read != context.today or state.problems or stale_days(context.db, state, now):
        return False
    if not games_on(context.db, context.today):
        return True
    if not (state.slate_read_at and context.checkpoints.latest_day()):
        return False
    return timedelta(0) <= now - state.slate_read_at < FRESH_FOR


def _update_if_stale(context: Context, progress: Progress, always: bool) -> str | None:
    """Returns what went wrong, if anything."""
    state = context.settings.state
    if context.db.is_read_only:
        return f"Nothing new can be stored, as {state} is read-only."
    try:
        with run_lock(state) as alone:
            context.reload_state()
            if alone and (always or not _is_fresh(context)):
                with logging_to_file(context.settings), live_sync(context, progress) as sync:
                    try:
                        update(sync, SHORT_CATCH_UP_SECONDS, off_season=False)
                    finally:
                        context.save_state()
    except LostTurnError:
        return _update_if_stale(context, progress, always)
    return first_problem(context) if alone else "Another run is still catching up."


def refresh(
    context: Context, progress: Progress, for_advice: bool = False, always: bool = False
) -> None:
    """Bring stale data up to date for a player who is waiting. Sends nothing.

    A failure is an error if it leaves nothing to go on, and otherwise a warning.
    """
    if context.offline or context.is_played_back:
        return
    is_fresh = _is_fresh(context) and not always
    problem = None if is_fresh else _update_if_stale(context, progress, always)
    if problem is None:
        while for_advice and refresh_rosters(context, rosters.leaders(context)):
            pass  # one who is ruled out makes room for another
        return
    db, today = context.db, context.today
    still_open = any(game.is_open(context.now()) for game in games_on(db, today).values())
    has_schedule = game_days(db, date(today.year, 1, 1), date.max)
    if not has_schedule and context.run_state.week_read != today:
        raise PickerError(problem)
    if for_advice and still_open and not forecasts_on(db, today):
        raise PickerError(f"No advice yet. {problem}")
    log.warning("%s Going on with what is stored.", problem)


def refresh_rosters(context: Context, batters: Collection[int]) -> bool:
    """Make sure of these batters' teams today. Returns whether MLB was asked."""
    if context.offline or context.is_played_back or context.run_state.problems:
        return False
    trust = rosters.trust_for_named(context, batters)
    is_due = rosters.is_stale(context, trust) or rosters.unsought(context, batters)
    if context.db.is_read_only or not is_due:
        return False
    with live_sync(context, silent) as sync:
        rosters.check(context, sync.league, trust)
        rosters.find_new_team(context, sync.league, batters)
    return True
