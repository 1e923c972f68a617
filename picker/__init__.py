"""An assistant for MLB's Beat the Streak. docs/python.md describes the names exported here."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from picker.baseball import Day, Slate
    from picker.contest.streak import Standing
    from picker.errors import PickerError
    from picker.forecast.catalog import build_model
    from picker.forecast.elo import Elo, Matches
    from picker.forecast.forecaster import Forecaster
    from picker.forecast.model import Forecast, Model
    from picker.sources.simulated import SimulatedLeague
    from picker.store.cache.history import History
    from picker.strategy.solver import Outlook

__version__ = "1.0.0"
__all__ = [
    "Day",
    "Elo",
    "Forecast",
    "Forecaster",
    "History",
    "Matches",
    "Model",
    "Outlook",
    "PickerError",
    "SimulatedLeague",
    "Slate",
    "Standing",
    "build_model",
]

# Imported on first use, so that `picker --help` does not wait for numpy.
_MODULES = {
    "baseball": ("Day", "Slate"),
    "strategy.solver": ("Outlook",),
    "contest.streak": ("Standing",),
    "errors": ("PickerError",),
    "forecast.catalog": ("build_model",),
    "forecast.elo": ("Elo", "Matches"),
    "forecast.forecaster": ("Forecaster",),
    "forecast.model": ("Forecast", "Model"),
    "sources.simulated": ("SimulatedLeague",),
    "store.cache.history": ("History",),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"picker.{module}"), name)
    raise AttributeError(f"module 'picker' has no attribute {name!r}")
