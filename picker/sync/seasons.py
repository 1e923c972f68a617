"""Past seasons from Retrosheet, and the links between its ids and MLB's."""

from datetime import date, timedelta

import numpy as np

from picker.sources.identity import links_from_schedule
from picker.sources.league import SourceError
from picker.store.cache.history import History
from picker.sync.context import Sync, log

SEASON_OVER_MONTH = 11
REGISTER_INTERVAL = timedelta(days=7)
HOME_PARK_GAMES = 10  # fewer is a neutral site, not worth a request


def download_seasons(sync: Sync) -> None:
    """Newest first, each stored as it comes, so that an interrupted run loses little."""
    state, today, history = sync.context.cache_state, sync.context.today, sync.history
    newest = today.year if today.month >= SEASON_OVER_MONTH else today.year - 1
    years = [y for y in range(newest, newest - sync.past_seasons, -1) if not history.is_whole(y)]
    if state.archive_asked == today:
        years = [year for year in years if year != state.unpublished]
    state.missing_seasons = years.copy()
    if not years:
        return
    with sync.progress("Downloading past seasons", len(years)) as advance:
        for year in years:
            season = sync.league.past_season(year)
            if season is not None:
                history.add_season(year, season)
                log.debug("Stored the %d season.", year)
            elif year == newest:
                state.unpublished = year
            else:
                raise SourceError(
                    f"Retrosheet has no {year}eve.zip. Check PICKER_RETROSHEET_URL, "
                    "or load the season with `picker import`."
                )
            state.missing_seasons.remove(year)
            advance()
    state.archive_asked = today


def link_identities(sync: Sync) -> None:
    """Whenever a season is added, and weekly for as long as one of its players has no link."""
    state, today, history = sync.context.cache_state, sync.context.today, sync.history
    years = history.archived_years()
    overdue = state.unlinked_on and abs(today - state.unlinked_on) >= REGISTER_INTERVAL
    if not years or (state.linked_archive == _checksum(history) and not overdue):
        return
    if _has_unlinked_players(history, years[-sync.past_seasons :]):
        history.add_links(sync.league.register().links)
    newest = history.season(years[-1])
    ids, counts = np.unique([newest.games["park"], newest.games["home"]], return_counts=True)
    if (counts[ids < 0] >= HOME_PARK_GAMES).any():
        schedule = sync.league.schedule(date(years[-1], 1, 1), date(years[-1], 12, 31))
        history.add_links(links_from_schedule(newest, schedule))
    state.unlinked_on = today if _has_unlinked_players(history, years[-1:]) else None
    state.linked_archive = _checksum(history)


def _has_unlinked_players(history: History, years: list[int]) -> bool:
    seasons = (history.season(year).appearances for year in reversed(years))
    return any(min(plays["batter"].min(), plays["pitcher"].min()) < 0 for plays in seasons)


def _checksum(history: History) -> int:
    return sum(history.archive_checksums().values())
