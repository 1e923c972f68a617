"""Each stored season's plate appearances, cut down to what statistics need and quick to read.

A season takes about a tenth of a second to unpack, and a batter's record against a pitcher needs
every season. So each is also kept uncompressed, a column at a time, until its games change.
"""

from contextlib import suppress
from pathlib import Path

import numpy as np

from picker.baseball import GameTables, Table, find
from picker.store.cache.arrays import DamagedCacheError, read_arrays, write_arrays
from picker.store.cache.history import History

type Columns = dict[str, Table]

FORMAT = 1
_COPIED = ("day", "slot", "inning", "throws", "outcome", "pitches")
_IDS = ("batter", "pitcher", "opponent")  # stored as places in a list of the distinct ids
_LINEUP = 9


def _columns(season: GameTables) -> Columns:
    """Oldest game first, and in each game the visitors first. `game` counts from 0."""
    games = season.games[["game", "day", "number"]]
    in_order = games["game"][np.lexsort((games["number"], games["day"]))]
    game = find(in_order, season.appearances["game"])
    side = 2 * game + season.appearances["home"]
    order = np.argsort(side, kind="stable")[np.count_nonzero(game < 0) :]
    columns = {name: season.appearances[name][order] for name in (*_COPIED, *_IDS)}
    _, firsts, sizes = np.unique(side[order], return_index=True, return_counts=True)
    first = np.repeat(firsts, sizes)  # of the same side in the same game
    return columns | {
        "game": game[order].astype("u2"),
        "relief": columns["pitcher"] != columns["pitcher"][first],
        "first_trip": np.arange(len(order)) - first < _LINEUP,  # of a batter who started
    }


class AppearanceIndex:
    """Without `may_write`, a season that is not indexed yet is read the slow way each time."""

    def __init__(self, cache: Path, may_write: bool) -> None:
        self._history, self._folder = History(cache), cache / "appearances"
        self._may_write = may_write
        self.years: list[int] = []
        if may_write or any(cache.glob("*.db")):  # opening the history would create its database
            with suppress(DamagedCacheError):  # the next run fetches it again
                self._archived = self._history.archive_checksums()
                self._live = self._history.live.checksums()
                self.years = self._history.years()

    def read(self, year: int, *names: str) -> Columns:
        """The named columns. They are empty if the season is not stored."""
        if year in self.years:
            with suppress(DamagedCacheError):
                return self._stored(year, names) or self._build(year, names)
            self.years.remove(year)
        nothing = _columns(GameTables.join([]))
        return {name: nothing[name] for name in names}

    def _file(self, year: int) -> Path:
        return self._folder / f"{year}.npz"

    def _version(self, year: int) -> str:
        """Changes with the season's games or the links between ids, and with nothing else."""
        live = sum(checksum for day, checksum in self._live.items() if day.year == year)
        return f"{FORMAT} {self._archived.get(0)} {self._archived.get(year)} {live}"

    def _stored(self, year: int, names: tuple[str, ...]) -> Columns | None:
        ids = [name for name in names if name in _IDS]
        try:
            arrays = read_arrays(self._file(year), "version", *names, *(f"{n}_ids" for n in ids))
        except FileNotFoundError, DamagedCacheError:
            return None
        if arrays.pop("version") != self._version(year):
            return None
        for name in ids:
            arrays[name] = arrays.pop(f"{name}_ids").take(arrays[name])
        return arrays

    def _build(self, year: int, names: tuple[str, ...]) -> Columns:
        columns = _columns(self._history.games(year))
        if self._may_write:
            arrays = columns | {"version": np.array(self._version(year))}
            for name in _IDS:
                arrays[f"{name}_ids"], places = np.unique(columns[name], return_inverse=True)
                arrays[name] = places.astype("u2")
            with suppress(OSError):  # it only saves time
                write_arrays(self._file(year), arrays)
        return {name: columns[name] for name in names}
