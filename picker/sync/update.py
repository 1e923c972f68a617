"""One pass over the sources: the schedule, past seasons, results, the model and today's games."""

import time
from datetime import date, timedelta

from picker.contest.clock import DAY
from picker.errors import PickerError
from picker.forecast.forecaster import Forecaster
from picker.sources.league import Listing
from picker.store.cache.arrays import DamagedCacheError
from picker.store.ledger.games import games_on
from picker.sync import projections, results, schedule, seasons, slate
from picker.sync.context import Sync, log
from picker.sync.learning import learn
from picker.sync.lines import read_lines_so_far

SHORT_CATCH_UP_SECONDS = 30.0
ADVICE_LEAD = timedelta(minutes=30)  # a catch-up gives way to advice this long before a lock
MOST_REBUILDS = 40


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
    context = sync.context
    with sync.tolerating_failure():
        schedule.read_schedule(sync)
    in_season = schedule.is_in_season(context.db, context.today)
    if in_season or (off_season and not context.run_state.problems):
        with sync.tolerating_failure():
            seasons.download_seasons(sync)
        with sync.tolerating_failure():
            seasons.link_identities(sync)
    # Ratings that cannot be tied to today's players would rank them all as unknowns.
    linked = context.cache_state.linked_archive or sync.history.learned_links()
    ready = bool(linked and sync.history.archived_years())
    cut_short = _catch_up(sync, time_budget, backfill=in_season and ready)
    forecaster = learn(sync) if ready and (in_season or off_season) else None
    listings = _read_today(sync, forecaster) if games_on(context.db, context.today) else []
    read_lines_so_far(sync)
    if forecaster and not cut_short:
        projections.project(sync, forecaster, listings)
    return cut_short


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
    ungraded = results.settle_grades(context.db, date.min, context.today - DAY, context.now())
    wanted, cache.missing_games = unread | ungraded, len(unread)
    state.failed_games = [game for _, game in sorted(wanted) if game in state.failed_games]
    try:
        cache.missing_games = len(unread & results.read_games(sync, wanted, out_of_time))
    except KeyboardInterrupt:
        cache.missing_games = len(results.unread_games(sync))
        return False
    return out_of_time() and cache.missing_games > 0


def _read_today(sync: Sync, forecaster: Forecaster | None) -> list[Listing]:
    context, listings = sync.context, []
    with sync.tolerating_failure():
        listings = slate.read_slate(sync)
        if forecaster:
            slate.forecast_slate(sync, listings, forecaster)
    wanted = results.settle_grades(context.db, context.today, context.today, context.now())
    results.read_games(sync, wanted, lambda: False)
    return listings
