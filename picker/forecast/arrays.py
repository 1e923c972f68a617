"""Small pieces of numpy that the forecasts share."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from picker.baseball import Floats, Table
from picker.forecast.model import Restorable, State

Rows = NDArray[np.intp]
_NEAR_CERTAIN = 1 - 1e-4


def logit(chance: Floats | float) -> Floats:
    held: Floats = np.maximum(np.asarray(chance), 1 - _NEAR_CERTAIN)
    held = np.minimum(held, _NEAR_CERTAIN)
    odds = held / (1 - held)
    return np.asarray(np.log(odds))


def expit(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


class Groups:
    """Observations grouped by their row in a table."""

    def __init__(self, rows: Rows) -> None:
        self.of_each = rows
        self.rows = np.bincount(rows).nonzero()[0]  # the distinct ones
        places = np.empty(self.rows[-1] + 1 if len(rows) else 0, np.intp)
        places[self.rows] = np.arange(len(self.rows))
        self.places, self._cells = places[rows], dict[int, Rows]()

    def sums(self, values: Floats) -> Floats:
        """The total of each column of `values` in each group."""
        width = values.shape[1]
        if width not in self._cells:
            self._cells[width] = ((self.places * width)[:, None] + np.arange(width)).ravel()
        return np.bincount(self._cells[width], values.ravel()).reshape(-1, width)


def state_of(parts: Mapping[str, Restorable]) -> State:
    """Several states as one."""
    states = {name: part.state() for name, part in parts.items()}
    return {f"{name}.{key}": state[key] for name, state in states.items() for key in state}


def restore_all(parts: Mapping[str, Restorable], state: State) -> None:
    for name, part in parts.items():
        prefix = f"{name}."
        keys = [key for key in state if key.startswith(prefix)]
        part.restore({key.removeprefix(prefix): state[key].copy() for key in keys})


class Index:
    """A row for each id met so far. Row 0 stands for everybody else."""

    def __init__(self, ids: Table | None = None) -> None:
        self._hold(np.zeros(1, np.int64) if ids is None else ids)

    def _hold(self, ids: Table) -> None:
        self._ids, self._order = ids, np.argsort(ids)
        self._sorted = ids[self._order]

    def __len__(self) -> int:
        return len(self._ids)

    def ids(self) -> Table:
        return self._ids.copy()

    def rows(self, ids: Table) -> Rows:
        places = self._sorted[:-1].searchsorted(ids)
        return np.asarray(self._order[places] * (self._sorted[places] == ids))

    def add(self, ids: Table) -> Rows:
        """The rows of `ids`, with new ones at the end for ids not met before."""
        rows = self.rows(ids)
        if not rows.all() and (new_ids := sorted(set(ids[rows == 0].tolist()) - {0})):
            self._hold(np.append(self._ids, new_ids))
            return self.rows(ids)
        return rows
