"""Past seasons from Retrosheet, and the links between its ids and MLB's."""

from contextlib import suppress
from datetime import date, datetime, timedelta

import numpy as np

from picker.baseball import NAME, joined
from picker.sources.identity import links_from_names, links_from_schedule
from picker.sources.league import SourceError
from picker.store.cache.history import History
from picker.sync import measurements
from picker.sync.context import Sync, log
from picker.sync.learning import learn_ahead
lazy from picker.process_pool import parallel_map

SEASON_OVER_MONTH = 11
REGISTER_INTERVAL = timedelta(days=7)
RETRY = timedelta(hours=1)  # of a download that the advice can do without
HOME_PARK_GAMES = 10  # fewer is a neutral site, not worth a request


def download_seasons(sync: Sync) -> None:
    """Store each missing season that can be had. It is an error only if none is stored."""
    state, today, history = sync.context.cache_state, sync.context.today, sync.history
    newest = today.year if today.month >= SEASON_OVER_MONTH else today.year - 1
    wanted = range(newest - sync.past_seasons + 1, newest + 1)
    years = [year for year in wanted if not history.is_whole(year)]
    state.unpublished_seasons = [year for year in state.unpublished_seasons if year in years]
    has_some = bool(history.archived_years())
    resting = has_some and _is_resting(state.archive_failed_at, sync.context.now())
    asked = has_some and state.archive_asked == today
    due = [y for y in years if not (asked if y in state.unpublished_seasons else resting)]
    try:
        errors = _download(sync, due) if due else []
    finally:
        if not (stored := history.archived_years()):
            state.unpublished_seasons = []  # more likely a wrong address, so MLB is not asked
        from_mlb = {year for year in state.unpublished_seasons if year >= today.year - 1}
        state.missing_seasons = [y for y in years if y not in from_mlb and not history.is_whole(y)]
    if due:
        state.archive_asked = today
    if not stored:
        nothing = "Retrosheet has no seasons. Check PICKER_RETROSHEET_URL, or use `picker import`."
        raise errors[0] if errors else SourceError(nothing)
    if errors:
        state.archive_failed_at = sync.context.now()
        log.warning("%s picker goes on with the other seasons, and will try again.", errors[0])


def _is_resting(failed_at: datetime | None, now: datetime) -> bool:
    return bool(failed_at and timedelta(0) <= now - failed_at < RETRY)


def _download(sync: Sync, years: list[int]) -> list[SourceError]:
    """Each season is stored as it comes, so an interrupted run loses little.

    The newest comes first, since it settles the links between ids. The rest come oldest first,
    and each is learned while other processes parse the later ones.
    """
    state, history, errors = sync.context.cache_state, sync.history, []
    order = [years[-1], *years[:-1]]
    linked = False
    with sync.progress("Reading past seasons", len(years)) as advance, parallel_map() as map_files:
        for year, season in sync.league.past_seasons(order, map_files):
            unpublished = {*state.unpublished_seasons} - {year}
            if isinstance(season, SourceError):
                errors.append(season)
            elif season is None:
                state.unpublished_seasons = sorted(unpublished | {year})
            else:
                history.add_season(year, season)
                state.unpublished_seasons = sorted(unpublished)
                log.debug("Stored the %d season.", year)
                if year != order[-1] and not linked:
                    with suppress(SourceError):  # it is tried again once all are stored
                        link_identities(sync)
                    linked = True
                if year not in (order[0], order[-1]):
                    learn_ahead(sync, year)
            advance()
    return errors


def link_identities(sync: Sync) -> None:
    """Whenever a season is added, and weekly for as long as one of its players has no link."""
    state, today, history = sync.context.cache_state, sync.context.today, sync.history
    years = history.archived_years()
    overdue = state.unlinked_on and abs(today - state.unlinked_on) >= REGISTER_INTERVAL
    failed_at = state.register_failed_at
    can_wait = history.learned_links() or history.live.checksums() if failed_at else None
    retry = failed_at and not (can_wait and _is_resting(failed_at, sync.context.now()))
    if not years or (state.linked_archive == _checksum(history) and not (overdue or retry)):
        return
    was_asked = failed_at or (state.register_read == today and history.learned_links())
    if retry or (not was_asked and _has_unlinked_players(history, years[-sync.past_seasons :])):
        _read_register(sync)
    _link_teams_and_parks(sync, years[-1])
    state.unlinked_on = today if _has_unlinked_players(history, years[-1:]) else None
    state.linked_archive = _checksum(history)


def _read_register(sync: Sync) -> None:
    state, history = sync.context.cache_state, sync.history
    try:
        measurements.read_register(sync)
    except SourceError as error:
        state.register_failed_at = sync.context.now()
        log.warning("%s picker goes on without it, and will try again.", error)
        if not history.learned_links():
            _link_by_name(sync)
    else:
        state.register_read, state.register_failed_at = sync.context.today, None


def _link_by_name(sync: Sync) -> None:
    """Until the register can be had, so that past seasons still count for today's players."""
    history = sync.history
    names = joined((history.season(year).names for year in history.archived_years()[-2:]), NAME)
    with suppress(SourceError):
        if links := links_from_names(names, sync.league.season_players(sync.context.today.year)):
            history.add_links(links)


def _link_teams_and_parks(sync: Sync, year: int) -> None:
    season = sync.history.season(year)
    ids, counts = np.unique([season.games["park"], season.games["home"]], return_counts=True)
    if new := set(ids[(ids < 0) & (counts >= HOME_PARK_GAMES)].tolist()):
        schedule = sync.league.schedule(date(year, 1, 1), date(year, 12, 31))
        links = links_from_schedule(season, schedule)
        sync.history.add_links({ours: links[ours] for ours in new & links.keys()})


def _has_unlinked_players(history: History, years: list[int]) -> bool:
    seasons = (history.season(year).appearances for year in reversed(years))
    return any(min(plays["batter"].min(), plays["pitcher"].min()) < 0 for plays in seasons)


def _checksum(history: History) -> int:
    return sum(history.archive_checksums().values())
