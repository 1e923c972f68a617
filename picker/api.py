"""picker from Python: the same actions as the command line, with tables as DataFrames."""

import datetime
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

lazy import pandas as pd

from picker.app import corrections, picks
from picker.app.calibration import by_month, get_calibration
from picker.app.history import get_history
from picker.app.lookup import find_date
from picker.app.today import showing_today
from picker.context import Context, open_context
from picker.errors import PickerError
from picker.notes import RefusalError
from picker.render.history import DAY_COLUMNS, day_rows
from picker.render.json import correction_data, plain, recorded_pick_data
from picker.render.notes import error_text
from picker.settings import load_settings
lazy from picker.app.lab import backtest_frames

type Date = datetime.date | str | None


class Picker:
    """One state folder. Each dict holds the keys of the matching command's `--json`."""

    def __init__(self, state: Path | str | None = None) -> None:
        self._state = load_settings(Path(state) if state else None).state

    @contextmanager
    def _open(self, read_only: bool = False) -> Iterator[Context]:
        try:
            with open_context(load_settings(self._state), read_only=read_only) as context:
                yield context
        except RefusalError as refusal:
            raise PickerError(error_text(refusal)) from None

    def today(self, date: Date = None) -> dict[str, Any]:
        """The advice and the ranked batters. Today's advice then counts as seen."""
        with self._open() as context, showing_today(context, _date(context, date)) as view:
            return _data(context, view)

    def pick(
        self, *batters: str | int, date: Date = None, games: Sequence[int] = ()
    ) -> dict[str, Any]:
        """Record whom you entered, by name or MLB id. With no batter, confirm the advice."""
        with self._open() as context:
            view = picks.pick(context, [*map(str, batters)], games, _date(context, date))
            return _data(context, recorded_pick_data(view))

    def pass_day(self, date: Date = None) -> dict[str, Any]:
        with self._open() as context:
            return _data(context, recorded_pick_data(picks.pass_day(context, _date(context, date))))

    def set_streak(self, streak: int, saver: bool | None = None) -> dict[str, Any]:
        with self._open() as context:
            return _data(context, correction_data(corrections.set_streak(context, streak, saver)))

    def undo(self) -> dict[str, Any]:
        with self._open() as context:
            return _data(context, correction_data(corrections.undo(context)))

    def history(self, season: int | None = None) -> pd.DataFrame:
        """A row for each pick, and for each day passed."""
        with self._open(read_only=True) as context:
            rows = day_rows(get_history(context, season).season.days)
        frame = pd.DataFrame(rows, columns=DAY_COLUMNS).convert_dtypes()
        return frame.astype({"date": "datetime64[s]", "confirmed": bool})

    def calibration(self, season: int | None = None, monthly: bool = False) -> pd.DataFrame:
        """A row for each period and group of forecasts."""
        with self._open(read_only=True) as context:
            view = get_calibration(context, season)
        return by_month(view) if monthly else pd.DataFrame(view.figures)

    def backtest(
        self, seasons: int | str | Sequence[int], models: str | Sequence[str] = (), **options: Any
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """A row of scores for each model, and a row for each forecast."""
        return backtest_frames(load_settings(self._state), seasons, models, **options)


def _date(context: Context, date: Date) -> datetime.date | None:
    return None if date is None else find_date(context, str(date).split()[0])


def _data(context: Context, view: object) -> dict[str, Any]:
    return dict(plain(view, context.settings.timezone))
