"""Every stored game, from either source, as one run of days under one set of ids."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np

from picker.baseball import NAME, Day, GameTables, find
from picker.store.cache.arrays import (
    DTYPES,
    DamagedCacheError,
    checksum,
    read_arrays,
    with_columns,
    write_arrays,
)
from picker.store.cache.live_games import LiveGames
from picker.store.files import replacing
from picker.store.measurements.db import Measurements
lazy from picker.sources.identity import Links
lazy from picker.sources.retrosheet import Map, read_paths, without_repeats

_EARLIEST_END = (9, 25)  # month and day
_MOST_GAMES_APART = 4  # through cancellations and tie-breakers


class Imported(NamedTuple):
    season: int
    games: int
    plate_appearances: int
    whole: bool  # whether the season is now stored whole


class History:
    """A season's games come from Retrosheet or from MLB, never from both.

    MLB's measurements are kept beside the cache folder, and are added to either.
    """

    def __init__(self, cache: Path | str) -> None:
        cache = Path(cache)
        self.live = LiveGames(cache / "live.db")
        self._seasons = cache / "seasons"
        self._links, self._births = cache / "links.npz", cache / "births.npz"
        self.measurements = Measurements(cache.absolute().parent / "measurements")

    def _file(self, year: int) -> Path:
        return self._seasons / f"{year}.npz"

    def archived_years(self) -> list[int]:
        return sorted(int(file.stem) for file in self._seasons.glob("[0-9]" * 4 + ".npz"))

    def years(self) -> list[int]:
        return sorted({*self.archived_years(), *(day.year for day in self.live.checksums())})

    def is_whole(self, year: int) -> bool:
        """Whether Retrosheet's season is stored, and not just a part of it."""
        file = self._file(year)
        return file.exists() and bool(read_arrays(file, "whole")["whole"])

    def has_names(self, year: int) -> bool:
        """Whether the whole season is stored with its players' names, as version 1 did not."""
        return self.is_whole(year) and bool(len(self._archived(year).names))

    def copy_from(self, other: History, years: Iterable[int]) -> None:
        """Take some of another history's seasons, its links and its birth dates."""
        self._seasons.mkdir(parents=True, exist_ok=True)
        pairs = [(other._file(year), self._file(year)) for year in years]
        for source, copy in [*pairs, (other._links, self._links), (other._births, self._births)]:
            if source.exists():
                with replacing(copy) as draft:
                    source.copy(draft)

    def add_season(self, year: int, play: GameTables, whole: bool = True) -> None:
        """Store a season under Retrosheet's ids, in place of any earlier copy."""
        arrays = dict(zip(DTYPES, play.tables, strict=True), whole=np.array(whole))
        write_arrays(self._file(year), arrays | {"names": play.names}, compress=True)
        if whole:
            self.live.forget(year)

    def import_paths(self, paths: Iterable[Path], map_files: Map = map) -> list[Imported]:
        """Store Retrosheet's files from disk: all of them, or none if one is at fault."""
        seasons = read_paths(paths, map_files)
        for year, play in seasons.items():
            merged = play
            with suppress(DamagedCacheError, FileNotFoundError):
                merged = without_repeats([play, self._archived(year)])
            self.add_season(year, merged, _is_whole(merged))
        return [
            Imported(year, len(play.games), len(play.appearances), self.is_whole(year))
            for year, play in seasons.items()
        ]

    def _archived(self, year: int) -> GameTables:
        tables = read_arrays(self._file(year))
        play = (with_columns(tables[name], dtype) for name, dtype in DTYPES.items())
        return GameTables(*play, names=tables.get("names", np.zeros(0, NAME)))

    def learned_links(self) -> dict[int, int]:
        if not self._links.exists():
            return {}
        return dict(read_arrays(self._links, "pairs")["pairs"].tolist())

    def links(self) -> Links:
        return Links(self.learned_links())

    def add_links(self, links: Mapping[int, int]) -> None:
        pairs = sorted((self.learned_links() | dict(links)).items())
        write_arrays(self._links, {"pairs": np.array(pairs, "i8").reshape(-1, 2)})

    def has_births(self) -> bool:
        return self._births.exists()

    def add_births(self, births: Mapping[int, date]) -> None:
        if pairs := sorted((player, born.toordinal()) for player, born in births.items()):
            write_arrays(self._births, {"pairs": np.array(pairs, "i8")})

    def games(self, year: int, first: date = date.min, last: date = date.max) -> GameTables:
        """As `season`, but without measurements or birth dates."""
        if year in self._live_years() or not self._file(year).exists():
            return self.live.load(max(first, date(year, 1, 1)), min(last, date(year, 12, 31)))
        return self.links().apply(self._archived(year))

    def season(self, year: int, first: date = date.min, last: date = date.max) -> GameTables:
        play = self.games(year, first, last)
        self.measurements.fill_in(play.appearances)
        if len(play.appearances) and self.has_births():
            players, born = read_arrays(self._births, "pairs")["pairs"].T
            batters, each = np.unique(play.appearances["batter"], return_inverse=True)
            play.appearances["batter_born"] = np.append(born, 0)[find(players, batters)][each]
        return play

    def _live_years(self) -> set[int]:
        return {year for year in {d.year for d in self.live.checksums()} if not self.is_whole(year)}

    def days(self, after: date = date.min, through: date = date.max) -> Iterator[Day]:
        """Oldest first, holding one season in memory at a time."""
        first = after + timedelta(days=1)
        for year in self.years():
            if first.year <= year <= through.year:
                for day in self.season(year, first, through).days():
                    if first <= day.date <= through:
                        yield day

    def archive_checksums(self) -> dict[int, int]:
        """Each of Retrosheet's seasons by its year, and the links as year 0."""
        files = {0: self._links} | {year: self._file(year) for year in self.archived_years()}
        return {year: checksum(file) for year, file in files.items() if file.exists()}

    def fingerprints(self) -> Callable[[date], str]:
        """A function of a date that changes if anything stored up to that date does."""
        live, archived = self.live.checksums(), self.archive_checksums()
        measured = self.measurements.checksums()
        births = checksum(self._births) if self.has_births() else None

        def fingerprint(through: date) -> str:
            seasons = [item for item in archived.items() if item[0] <= through.year]
            days = [(day.toordinal(), value) for day, value in live.items() if day <= through]
            days += [item for item in measured.items() if item[0] <= through.toordinal()]
            return hashlib.sha256(repr((births, seasons, days)).encode()).hexdigest()[:16]

        return fingerprint


def _is_whole(play: GameTables) -> bool:
    """Whether it runs to the autumn, with every team playing about as often as the others."""
    sides = np.array([play.games["home"], play.games["away"]])
    _, games = np.unique(sides, return_counts=True)
    ends = date.fromordinal(int(play.games["day"].max()))
    return bool((ends.month, ends.day) >= _EARLIEST_END and np.ptp(games) <= _MOST_GAMES_APART)
