"""Models by name. A model's module is imported only when it is asked for."""

import importlib
import inspect
import math
import re
from typing import TYPE_CHECKING

from picker.errors import PickerError

if TYPE_CHECKING:
    from picker.forecast.model import Model

MODELS = {
    "ratings": "picker.forecast.ratings:Ratings",
    "log5": "picker.forecast.classic.log5:Log5",
    "elo": "picker.forecast.classic.elo:BaseballElo",
    "power": "picker.forecast.classic.power:Power",
    "logistic": "picker.forecast.classic.logistic:Logistic",
    "neural": "picker.forecast.classic.neural:Neural",
}
DEFAULT_MODEL = "ratings"
DAEMON_MODELS = ("ratings", "log5", "elo")  # these are Restorable

_CLASS_PATH = re.compile(r"\w+(\.\w+)*:\w+")


def describe(mistake: BaseException) -> str:
    return " ".join(f"{type(mistake).__name__}: {mistake}".split())


def model_class(name: str) -> type[Model]:
    """The class behind a name in the catalog, or behind "package.module:Class"."""
    path = MODELS.get(name, name)
    if not _CLASS_PATH.fullmatch(path):
        raise PickerError(
            f"There is no model called {name!r}. "
            f"Choose {', '.join(MODELS)} or your own, as package.module:Class."
        )
    module, attribute = path.split(":")
    try:
        found: type[Model] = getattr(importlib.import_module(module), attribute)
    except Exception as mistake:  # a user's own code can raise anything
        raise PickerError(f"Cannot load the model {name} ({describe(mistake)}).") from mistake
    verbs = (getattr(found, verb, None) for verb in ("forecast", "learn"))
    if not (inspect.isclass(found) and all(map(callable, verbs))):
        raise PickerError(f"{name} is not a model: it must be a class with forecast and learn.")
    return found


def default_constants(name: str) -> dict[str, float]:
    """The numbers and switches that a model's constructor takes, at their usual values."""
    parameters = inspect.signature(model_class(name)).parameters.values()
    tunable = getattr(model_class(name), "TUNABLE", {})
    usual = {each.name: each.default for each in parameters}
    # A constructor that takes **constants shows no defaults, only the ranges to search.
    hidden = {key: math.nan for key in tunable if key not in usual}
    return {key: value for key, value in usual.items() if isinstance(value, int | float)} | hidden


def build_model(name: str, **constants: float) -> Model:
    known = default_constants(name)
    for key in constants.keys() - known.keys():
        raise PickerError(f"{name} has no constant {key!r}. It has {', '.join(known) or 'none'}.")
    try:
        return model_class(name)(**constants)
    except Exception as mistake:  # a user's own code can raise anything
        raise PickerError(f"Cannot build the model {name} ({describe(mistake)}).") from mistake
