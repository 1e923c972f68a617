"""The seasons that a replay needs: from the player's own, and otherwise from Retrosheet."""

from contextlib import closing
from itertools import takewhile

from picker.forecast.forecaster import WARM_UP_SEASONS
from picker.notes import RefusalError
from picker.progress import Progress
from picker.settings import Settings
from picker.sources.league import Map, SourceError
from picker.store.cache.history import History
lazy from picker.sources.mlb import MajorLeague


def gather_seasons(
    settings: Settings, archive: History, year: int, progress: Progress, map_files: Map = map
) -> list[int]:
    """Put a season and those before it in the `archive`, and return the earlier years.

    Nothing is downloaded if the season and the one before it are stored. The player's own history
    is only read, since a season added to it would change his forecasts.
    """
    own, before = History(settings.cache), range(year - 1, year - 1 - WARM_UP_SEASONS, -1)
    usable = [each for each in before if own.is_whole(each)]
    archive.copy_from(own, usable + [year] * own.has_names(year))

    def missing() -> list[int]:
        unnamed = [] if archive.has_names(year) else [year]
        return unnamed + [each for each in before if not archive.is_whole(each)]

    if {year, year - 1} & set(missing()):
        try:
            _download(settings, archive, missing(), progress, map_files)
        except SourceError as error:
            if needed := sorted({year, year - 1} & set(missing())):
                files = [f"{each}eve.zip" for each in needed]
                raise RefusalError("replay_needs", problem=str(error), files=files) from None
    if year in missing():
        raise RefusalError("season_unpublished", year=year)
    if year - 1 in missing():
        raise RefusalError("no_season_before", year=year)
    return list(takewhile(archive.is_whole, before))


def _download(
    settings: Settings, archive: History, years: list[int], progress: Progress, map_files: Map
) -> None:
    """Newest first, up to the first that Retrosheet does not have."""
    urls = (settings.mlb_url, settings.retrosheet_url, settings.register_url)
    with (
        closing(MajorLeague(*urls, settings.requests_per_second)) as league,
        progress("Downloading seasons", len(years)) as advance,
    ):
        for year, season in league.past_seasons(years, map_files):
            if isinstance(season, SourceError):
                raise season
            if season is None:
                return
            archive.add_season(year, season)
            advance()
