"""A model's state after a day, named for the history and the code that produced it."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from picker.baseball import Table
from picker.forecast.model import State
from picker.store.cache.arrays import DamagedCacheError, read_arrays, write_arrays
from picker.strategy.past_forecasts import RECORD

RECENT_KEPT = 4  # enough to replay a late game from just before its day
# The code that a checkpoint depends on, besides the games: any change to it means learning again.
SHAPED_BY = (
    "baseball.py",
    "contest",
    "forecast",
    "sources/identity.py",
    "store/cache",
    "store/measurements",
    "strategy/past_forecasts.py",
)
_PACKAGE = Path(__file__).parents[2]
_RECORD, _CORRECTION = "@record", "@correction"


class ForecastSummary(NamedTuple):
    """What the strategy needs from a model, readable without building the model."""

    record: Table  # the top of past slates
    correction: float  # how far calibration now moves the best batters' chances


@cache
def _code_checksum() -> str:
    checksum = 0
    for path in (_PACKAGE / name for name in SHAPED_BY):
        for source in sorted(path.rglob("*.py")) if path.is_dir() else [path]:
            checksum = zlib.crc32(source.read_bytes(), checksum)
    return f"{checksum:08x}"


@lru_cache(maxsize=1)  # a checkpoint's name determines its contents
def _summary_in(file: Path) -> ForecastSummary:
    arrays = read_arrays(file, _RECORD, _CORRECTION)
    return ForecastSummary(arrays[_RECORD], float(arrays[_CORRECTION]))


class Checkpoints:
    def __init__(self, cache: Path, model: str) -> None:
        self._folder = cache / "checkpoints" / model

    def _path(self, day: date, fingerprint: str) -> Path:
        return self._folder / f"{day}.{fingerprint}.{_code_checksum()}.npz"

    def _stored(self, through: date = date.max) -> list[tuple[date, Path]]:
        """Newest first."""
        files = self._folder.glob("[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9].*.npz")
        dated = [(date.fromisoformat(file.name[:10]), file) for file in files]
        return sorted((item for item in dated if item[0] <= through), reverse=True)

    def latest_day(self) -> date | None:
        return next((day for day, _ in self._stored()), None)

    def newest_valid_day(self, through: date, fingerprint: Callable[[date], str]) -> date | None:
        """The last day whose checkpoint still agrees with the history."""
        for day, file in self._stored(through):
            if file == self._path(day, fingerprint(day)):
                return day
        return None

    def load(self, day: date, fingerprint: str) -> State:
        arrays = read_arrays(self._path(day, fingerprint))
        return {name: array for name, array in arrays.items() if not name.startswith("@")}

    def save(self, day: date, fingerprint: str, state: State, summary: ForecastSummary) -> None:
        extras = {_RECORD: summary.record, _CORRECTION: np.array(summary.correction)}
        path = self._path(day, fingerprint)
        write_arrays(path, state | extras)
        # Whatever was saved from this day on rests on a history that has since changed.
        earlier = self._stored(day - date.resolution)
        last_season = [item for item in earlier if item[0].year < day.year][:1]
        kept = {path, *(file for _, file in earlier[: RECENT_KEPT - 1] + last_season)}
        for _, file in self._stored():
            if file not in kept:
                file.unlink(missing_ok=True)

    def summary(self, through: date) -> ForecastSummary:
        """From the newest readable checkpoint, even one that an upgrade has outdated."""
        for _, file in self._stored(through):
            with suppress(DamagedCacheError, FileNotFoundError):
                if (summary := _summary_in(file)).record.dtype == RECORD:
                    return summary
        return ForecastSummary(np.empty(0, RECORD), 0.0)


class HeldCheckpoints(Checkpoints):
    """For one process that plays many days: the latest stays in memory until `write`."""

    _held: tuple[date, str, State, ForecastSummary] | None = None

    def save(self, day: date, fingerprint: str, state: State, summary: ForecastSummary) -> None:
        is_new_month = not self._held or self._held[0].replace(day=1) != day.replace(day=1)
        self._held = (day, fingerprint, state, summary)
        if is_new_month:  # something to go back to, should an earlier game change
            self.write()

    def write(self) -> None:
        if self._held:
            super().save(*self._held)

    def newest_valid_day(self, through: date, fingerprint: Callable[[date], str]) -> date | None:
        if (held := self._held) and held[0] <= through and held[1] == fingerprint(held[0]):
            return held[0]
        return super().newest_valid_day(through, fingerprint)

    def load(self, day: date, fingerprint: str) -> State:
        if self._held and self._held[:2] == (day, fingerprint):
            self.write()
        return super().load(day, fingerprint)

    def summary(self, through: date) -> ForecastSummary:
        held = self._held
        return held[3] if held and held[0] <= through else super().summary(through)
