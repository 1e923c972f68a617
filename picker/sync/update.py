"""One pass over the sources: the schedule, past seasons, results, the model and today's games."""

import time
from datetime import date, timedelta

from picker.contest.clock import DAY
from picker.errors import PickerError
from picker.sources.league import Schedule
from picker.store.cache.arrays import DamagedCacheError
from picker.store.ledger.games import games_on
from picker.sync import measurements, people, projections, results, schedule, seasons, slate
from picker.sync.context import Sync, log
from picker.sync.learning import learn
from picker.sync.lines import read_lines_so_far

SHORT_CATCH_UP_SECONDS = 30.0
ADVICE_LEAD = timedelta(minutes=30)  # a catch-up gives way to advice this long before a lock
MOST_REBUILDS = 40
SLATE_TRUSTED_SECONDS = 60  # after a longer catch-up, the day's games are read again
NO_REGISTER = (
    "Could not get the player register, so past seasons cannot be tied to today's players. "
    "Check the connection and PICKER_REGISTER_URL."
)


def update(sync: Sync, time_budget: float | None = None, off_season: bool = True) -> bool:
    """Returns whether catching up on box scores ran out of its `time_budget`, in seconds.

    Without `off_season`, nothing is downloaded or learned in winter. The sources' failures are
    left in the run state's `problems`.
    """
    for _ in range(MOST_REBUILDS):
        sync.context.run_state.problems = []
        try:
            return _update(sync, time_budget, off_season)
        except DamagedCacheError as error:
            log.warning("%s was damaged, and is being rebuilt.", error.path)
    raise PickerError(f"{sync.context.settings.cache} keeps being damaged. Check the disk.")


def _update(sync: Sync, time_budget: float | None, off_season: bool) -> bool:
    context, began = sync.context, time.monotonic()
    # The first request checks the clock, so nothing may be stored before it.
    with sync.tolerating_failure():
        schedule.read_schedule(sync)
    listings = _read_slate(sync)
    if context.run_state.schedule_shrank:
        with sync.tolerating_failure():
            schedule.read_schedule(sync)
    context.run_state.ran_at = context.now()
    in_season = schedule.is_in_season(context.db, context.today)
    if in_season or (off_season and not context.run_state.problems):
        with sync.tolerating_failure():
            seasons.download_seasons(sync)
        with sync.tolerating_failure():
            seasons.link_identities(sync)
            people.list_past_batters(sync)
    cut_short = _catch_up(sync, time_budget, backfill=in_season)
    ready = _is_ready(sync)
    if off_season and ready and _seconds_to_spare(sync) > SHORT_CATCH_UP_SECONDS:
        measurements.fill_gaps(sync, in_season)  # only in a run: `today` should not wait for it
    forecaster = learn(sync) if ready and (in_season or off_season) else None
    if time.monotonic() - began > SLATE_TRUSTED_SECONDS:
        listings = _read_slate(sync) or listings
    if listings and forecaster:
        with sync.tolerating_failure():
            slate.forecast_slate(sync, listings, forecaster)
    _grade_today(sync)
    read_lines_so_far(sync)
    if forecaster and not cut_short:
        projections.project(sync, forecaster, listings)
    return cut_short


def _is_ready(sync: Sync) -> bool:
    """Whether the history says anything of today's players. If not, all would be rated alike."""
    state, history = sync.context.cache_state, sync.history
    linked = state.linked_archive and not state.register_failed_at
    if history.archived_years() and (linked or history.learned_links()):
        return True
    has_this_season = bool(history.live.checksums())
    if state.register_failed_at:
        state.missing_seasons = sorted({*state.missing_seasons, *history.archived_years()})
        if not has_this_season:
            sync.context.run_state.problems.append(NO_REGISTER)
    return has_this_season


def _seconds_to_spare(sync: Sync) -> float:
    """How long a catch-up may take before today's advice comes first."""
    now, games = sync.context.now(), games_on(sync.context.db, sync.context.today)
    locks = [game.locks_at for game in games.values() if game.is_open(now)]
    spare = (min(locks) - ADVICE_LEAD - now).total_seconds() if locks else float("inf")
    return max(spare, SHORT_CATCH_UP_SECONDS)


def _catch_up(sync: Sync, time_budget: float | None, backfill: bool) -> bool:
    context, state, cache = sync.context, sync.context.run_state, sync.context.cache_state
    deadline = time.monotonic() + (time_budget or _seconds_to_spare(sync))

    def out_of_time() -> bool:
        return time.monotonic() > deadline

    if backfill:
        with sync.tolerating_failure():
            schedule.read_unpublished_schedule(sync)
    unread = results.unread_games(sync) if backfill else set()
    ungraded = _ungraded(sync, date.min, context.today - DAY)
    wanted, cache.missing_games = unread | ungraded, len(unread)
    if len(unread) > results.LONG_CATCH_UP:
        cache.refetched_on = context.today  # the day has no requests to spare
    state.failed_games = [game for _, game in sorted(wanted) if game in state.failed_games]
    try:
        cache.missing_games = len(unread & results.read_games(sync, wanted, out_of_time))
    except KeyboardInterrupt:
        cache.missing_games = len(results.unread_games(sync))
        return False
    return out_of_time() and cache.missing_games > 0


def _ungraded(sync: Sync, first: date, last: date) -> set[results.Key]:
    """With no word from MLB the clock cannot be checked, so no grade is frozen by it."""
    context = sync.context
    if context.run_state.week_read != context.today and not sync.league.server_time():
        return set()
    unsettled = results.settle_grades(context.db, first, last, context.now())
    return unsettled | results.worth_rereading(sync, first, last)


def _read_slate(sync: Sync) -> Schedule:
    if games_on(sync.context.db, sync.context.today):
        with sync.tolerating_failure():
            return slate.read_slate(sync)
    return Schedule()


def _grade_today(sync: Sync) -> None:
    today = sync.context.today
    results.read_games(sync, _ungraded(sync, today, today), lambda: False)
