"""Models as named on the command line, and the checks on what they return."""

import math
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from picker.baseball import Day, Floats, Slate
from picker.errors import PickerError
from picker.forecast.catalog import MODELS, build_model, describe
from picker.forecast.model import Forecast, Model

HIGHEST = {"p": 1, "pass_chance": 0.99, "trips": 20}  # that a forecast may give


@dataclass(frozen=True)
class ModelSpec:
    name: str
    constants: Mapping[str, float]

    @classmethod
    def parse(cls, text: str) -> Self:
        """From the likes of "elo", "elo,k=2,margin=0" and "mine:Model"."""
        name, *settings = (piece.strip() for piece in text.split(","))
        name = name.replace(".py:", ":")
        if name not in MODELS and "" not in sys.path:
            sys.path.append("")  # the working directory; last, so that it hides no library
        return cls(name, dict(map(_constant, settings)))

    def __str__(self) -> str:
        return ",".join([self.name, *(f"{key}={n:.12g}" for key, n in self.constants.items())])

    def with_constants(self, constants: Mapping[str, float]) -> Self:
        return replace(self, constants={**self.constants, **constants})

    def build(self) -> ValidatedModel:
        return ValidatedModel(str(self), build_model(self.name, **self.constants))


def _constant(setting: str) -> tuple[str, float]:
    key, _, text = setting.partition("=")
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise PickerError(f"{setting!r} does not set a constant. Write it as in elo,k=2,margin=0.")
    return key.strip(), int(value) if value.is_integer() else value


class ValidatedModel:
    """A model whose mistakes come out as one line, instead of as nonsense in the figures."""

    def __init__(self, label: str, model: Model) -> None:
        self.label, self.unchecked = label, model

    def learn(self, day: Day) -> None:
        for table in (*day.tables, day.lines, day.slate.batters):
            table.flags.writeable = False  # every model is scored on these
        with self._explained(f"learn {day.date}"):
            self.unchecked.learn(day)

    def forecast(self, slate: Slate) -> Forecast:
        slate.batters.flags.writeable = False  # it is shared with the other models
        with self._explained(f"forecast {slate.date}"):
            given = self.unchecked.forecast(slate)
            if not isinstance(given, Forecast):
                raise PickerError(
                    f"{self.label} must return a picker.forecast.model.Forecast, "
                    f"not {type(given).__name__}."
                )
            optional = {"pass_chance": given.pass_chance, "trips": given.trips}
            passes, trips = (
                None if values is None else self._column(slate, name, values)
                for name, values in optional.items()
            )
            return Forecast(self._column(slate, "p", given.p), passes, trips, given.contributions)

    def _column(self, slate: Slate, name: str, given: Floats) -> Floats:
        values, most = np.array(given, float), HIGHEST[name]
        if values.shape != slate.batters.shape:
            raise PickerError(
                f"{self.label} gave {name} the shape {values.shape} on {slate.date}. "
                f"It needs one value for each of the {len(slate.batters)} batters."
            )
        if len(wrong := values[~((values >= 0) & (values <= most))]):
            raise PickerError(
                f"{self.label} gave {name} = {wrong[0]:g} on {slate.date}. "
                f"It must be a number from 0 to {most}."
            )
        return values

    @contextmanager
    def _explained(self, task: str) -> Iterator[None]:
        try:
            yield
        except PickerError:
            raise
        except Exception as mistake:  # a user's own code can raise anything
            frames = traceback.extract_tb(mistake.__traceback__)
            source = getattr(sys.modules[type(self.unchecked).__module__], "__file__", None)
            frame = ([frame for frame in frames if frame.filename == source] or frames)[-1]
            place = f"{Path(frame.filename).name} line {frame.lineno}"
            message = f"{self.label} failed to {task}, at {place} ({describe(mistake)})."
            raise PickerError(message) from mistake
