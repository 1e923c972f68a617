"""An assistant for MLB's Beat the Streak. docs/python.md describes the names exported here."""

lazy from picker.api import Picker
lazy from picker.baseball import Day, Slate
lazy from picker.contest.streak import Standing
lazy from picker.errors import PickerError
lazy from picker.forecast.catalog import build_model
lazy from picker.forecast.elo import Elo, Matches
lazy from picker.forecast.forecaster import Forecaster
lazy from picker.forecast.model import Forecast, Model
lazy from picker.sources.simulated import SimulatedLeague
lazy from picker.store.cache.history import History
lazy from picker.strategy.solver import Outlook

__version__ = "2.0.0"
__all__ = [
    "Day",
    "Elo",
    "Forecast",
    "Forecaster",
    "History",
    "Matches",
    "Model",
    "Outlook",
    "Picker",
    "PickerError",
    "SimulatedLeague",
    "Slate",
    "Standing",
    "build_model",
]
