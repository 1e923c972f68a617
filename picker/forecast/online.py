"""Estimators that learn one day at a time: running means, a Kalman filter and a regression."""

from collections.abc import Mapping

import numpy as np

from picker.baseball import Floats, Table
from picker.forecast.arrays import Index, Rows
from picker.forecast.model import State

FORGET_AFTER = 900  # days without a game: two whole seasons

type Features = Mapping[str, Table]  # a regression's inputs: a column for each name


class StateTable:
    """A row of arrays for each id of a `Population`. Row 0 keeps the defaults."""

    def __init__(self, **defaults: Table | float) -> None:
        self._defaults = {name: np.array(value) for name, value in {"day": 0, **defaults}.items()}
        self.columns = {name: value[None].copy() for name, value in self._defaults.items()}

    def __getitem__(self, name: str) -> Table:
        return self.columns[name]

    def write(self, rows: Rows | slice, **values: Table | float) -> None:
        for name, value in values.items():
            column = self.columns[name]
            column[rows] = value
            column[0] = self._defaults[name]

    def forget(self, today: int) -> None:
        self.write(np.flatnonzero(self["day"] < today - FORGET_AFTER), **self._defaults)

    def rearrange(self, rows: Rows) -> None:
        self.columns = {name: column.take(rows, axis=0) for name, column in self.columns.items()}


class Population:
    """The ids of one kind, such as batters, and the tables that keep a row for each.

    The tables share their row numbers, so ids are looked up once. Row 0 is any unknown id.
    """

    def __init__(self) -> None:
        self._index, self._size = Index(), 1
        self._tables: dict[str, StateTable] = {}

    def keep[T: StateTable](self, name: str, table: T) -> T:
        self._tables[name] = table
        return table

    def ids(self) -> Table:
        return self._index.ids()

    def rows(self, ids: Table) -> Rows:
        return self._index.rows(ids)

    def get_or_add(self, ids: Table) -> Rows:
        rows = self._index.add(ids)
        if len(self._index) > self._size:
            spare = len(self._index) // 8  # so that the tables are seldom copied
            new = np.zeros(len(self._index) + spare - self._size, np.intp)
            self._rearrange(np.append(np.arange(self._size), new))
        return rows

    def _rearrange(self, rows: Rows) -> None:
        self._size = len(rows)
        for table in self._tables.values():
            table.rearrange(rows)

    def forget(self, today: int) -> None:
        """Drop the ids that no table has heard of for a long time."""
        for table in self._tables.values():
            table.forget(today)
        kept = np.any([table["day"] for table in self._tables.values()], axis=0)
        kept[0] = True
        self._index = Index(self.ids()[kept[: len(self._index)]])
        self._rearrange(np.flatnonzero(kept))

    def state(self) -> State:
        return {"ids": self.ids()} | {
            f"{name}.{key}": column.copy()
            for name, table in self._tables.items()
            for key, column in table.columns.items()
        }

    def restore(self, state: State) -> None:
        self._index = Index(state["ids"])
        for name, table in self._tables.items():
            table.columns = {key: state[f"{name}.{key}"] for key in table.columns}
            self._size = len(table["day"])


class RunningMean(StateTable):
    """An exponentially weighted mean for each id. Both constants count its own observations."""

    def __init__(self, time_constant: float, prior_weight: float) -> None:
        super().__init__(total=0.0, count=0.0)
        self._time_constant, self._prior_weight = time_constant, prior_weight

    def of(self, rows: Rows, prior: Floats | float) -> Floats:
        """Each mean, shrunk toward `prior`."""
        total, count = self["total"][rows], self["count"][rows]
        return np.asarray((total + self._prior_weight * prior) / (count + self._prior_weight))

    def learn(self, today: int, rows: Rows, values: Table) -> None:
        count = np.bincount(rows)[rows]
        decay = np.exp(count / -self._time_constant)
        total = self["total"][rows] * decay + np.bincount(rows, values)[rows]
        self.write(rows, day=today, total=total, count=self["count"][rows] * decay + count)


class DecayingCount(StateTable):
    """How often each id has been seen, decaying with each of several time constants, in days."""

    def __init__(self, *time_constants: float) -> None:
        super().__init__(counts=np.zeros(len(time_constants)))
        self._time_constants = np.array(time_constants)[:, None]

    def on(self, today: int, rows: Rows) -> Floats:
        """A row of counts for each time constant."""
        decay = np.exp((self["day"][rows] - today) / self._time_constants)
        return np.asarray(self["counts"].take(rows, axis=0).T * decay)

    def learn(self, today: int, rows: Rows) -> None:
        self.write(rows, day=today, counts=(self.on(today, rows) + np.bincount(rows)[rows]).T)


class KalmanFilter(StateTable):
    """An extended Kalman filter for each id, whose state is a vector of ratings.

    The state is an Ornstein-Uhlenbeck process: left unobserved, its mean returns to 0 and its
    covariance to `prior_cov`, with `time_constant` in days. For independent ratings, `prior_cov`
    is just their variances.
    """

    def __init__(self, prior_cov: Floats, time_constant: float, **columns: Table) -> None:
        self.size = len(prior_cov)
        super().__init__(
            mean=np.zeros(self.size), covariance=prior_cov.astype(np.float32), **columns
        )
        self._prior_cov, self._time_constant = prior_cov.astype(np.float32), time_constant

    def decay(self, today: int, rows: Rows) -> Floats:
        return np.asarray(np.exp((self["day"][rows] - today) / self._time_constant))

    def predict(self, today: int, rows: Rows, size: int | None = None) -> Floats:
        """The mean of each state today, or of its first `size` ratings."""
        mean = self["mean"].take(rows, axis=0)[:, :size]
        return np.asarray(mean * self.decay(today, rows)[:, None])

    def update(self, today: int, rows: Rows, gradient: Floats, hessian: Floats) -> Floats:
        """Takes in the day's log likelihood for each distinct row. Returns each mean's step.

        `hessian` is the negated diagonal, which is the observations' precision. Any ratings
        beyond its columns went unobserved.
        """
        decay = self.decay(today, rows)[:, None]
        covariance = self["covariance"].take(rows, axis=0)
        if unobserved := self.size - gradient.shape[1]:
            none = np.zeros((len(rows), unobserved))
            gradient, hessian = (np.concatenate([each, none], 1) for each in (gradient, hessian))
        if covariance.ndim == 2:
            covariance = self._prior_cov + decay**2 * (covariance - self._prior_cov)
            covariance /= 1 + covariance * hessian
            step = covariance * gradient
        else:
            covariance = self._updated_covariance(covariance, decay[:, 0], hessian)
            step = np.einsum("ijn,jn->ni", covariance, gradient.T.astype(np.float32, order="C"))
            covariance = covariance.T
        mean = self["mean"].take(rows, axis=0) * decay + step
        self.write(rows, day=today, mean=mean, covariance=covariance)
        return np.asarray(step)

    def _updated_covariance(self, stored: Table, decay: Floats, hessian: Floats) -> Table:
        """With ids along the last axis, which is faster."""
        prior_cov, covariance = self._prior_cov[..., None], np.ascontiguousarray(stored.T)
        covariance -= prior_cov
        covariance *= (decay**2).astype(np.float32)
        covariance += prior_cov
        # Taking in one rating's observations at a time needs no matrix inverse.
        noise = 1 / (hessian.T + 1e-20).astype(np.float32, order="C")
        explained = np.empty_like(covariance)
        for i in hessian.any(axis=0).nonzero()[0].tolist():
            gain = covariance[i] / np.sqrt(covariance[i, i] + noise[i])
            covariance -= np.multiply(gain[:, None], gain, out=explained)
        return covariance


class AttributingFilter(KalmanFilter):
    """Also follows how far the observations of its later ratings have moved the first `direct`."""

    def __init__(self, prior_cov: Floats, time_constant: float, direct: int) -> None:
        super().__init__(prior_cov, time_constant, shift=np.zeros(direct))

    def shift(self, today: int, rows: Rows) -> Floats:
        return np.asarray(self["shift"].take(rows, axis=0) * self.decay(today, rows)[:, None])

    def update(self, today: int, rows: Rows, gradient: Floats, hessian: Floats) -> Floats:
        shift = self.shift(today, rows)
        step, direct = super().update(today, rows, gradient, hessian), shift.shape[1]
        if gradient.shape[1] > direct or shift.any():
            # The filter is linear in the gradient. Direct observations wear the shift away.
            cause = np.concatenate([-hessian[:, :direct] * shift, gradient[:, direct:]], axis=1)
            covariance = self["covariance"].take(rows, axis=0)[:, :direct, : cause.shape[1]]
            self.write(rows, shift=shift + np.matvec(covariance, cause.astype(np.float32)))
        return step


class Regression:
    """Logistic ridge regressions on shared features, kept current by one Newton step a day.

    Each weight has a normal prior around 0. Old days are forgotten with `time_constant`, in days
    learned. The first day learned fixes the features' names.
    """

    def __init__(self, prior_sd: float, time_constant: float, outputs: int = 1) -> None:
        self._ridge, self._forgetting = max(prior_sd, 1e-9) ** -2, 1 / time_constant
        self._start([], outputs)

    def _start(self, names: list[str], outputs: int) -> None:
        self._rows = {name: row for row, name in enumerate(names)}
        self._prior_precision = self._ridge * np.eye(len(names))
        self.weights = np.zeros((len(names), outputs))
        self._hessian = np.zeros((outputs, len(names), len(names)))

    def predict(self, features: Features, outputs: int = 1) -> Floats:
        """What these features, which may be only some of them, add to the first outputs."""
        inputs = _matrix(features)
        if not self._rows:
            return np.zeros((*inputs.shape[:-1], outputs))
        rows = [self._rows[name] for name in features]
        return np.asarray(inputs @ self.weights.take(rows, axis=0)[:, :outputs])

    def learn(self, features: Features, gradient: Floats, hessian: Floats) -> Floats:
        """Returns the change in each row's prediction. Uses the rows' mean hessian, for speed."""
        inputs = _matrix(features)
        today = (np.ones(len(inputs)) @ hessian / len(inputs))[:, None, None] * (inputs.T @ inputs)
        return np.asarray(inputs @ self._newton_step(features, inputs.T @ gradient, today))

    def learn_exactly(self, features: Features, gradient: Floats, hessian: Floats) -> None:
        """For a single output, with each row's own hessian."""
        root = np.sqrt(hessian)[:, None]
        inputs = _matrix(features) * root
        self._newton_step(features, inputs.T @ (gradient[:, None] / root), inputs.T @ inputs)

    def _newton_step(self, features: Features, gradient: Floats, hessian: Floats) -> Floats:
        if not self._rows:
            self._start(list(features), self.weights.shape[1])
        outputs = gradient.shape[1]  # any later ones went unobserved
        weights, past = self.weights[:, :outputs], self._hessian[:outputs]
        past *= 1 - self._forgetting
        past += hessian
        gradient = gradient - self._forgetting * self._ridge * weights
        step = np.linalg.solve(past + self._prior_precision, gradient.T[..., None])[..., 0].T
        weights += step
        return np.asarray(step)

    def state(self) -> State:
        names = np.array(list(self._rows), str)
        return {"features": names, "weights": self.weights.copy(), "hessian": self._hessian.copy()}

    def restore(self, state: State) -> None:
        self._start(state["features"].tolist(), self.weights.shape[1])
        self.weights, self._hessian = state["weights"].copy(), state["hessian"].copy()


def _matrix(features: Features) -> Floats:
    """The features along the last axis."""
    columns = np.array(list(features.values()), float)
    return columns.transpose(*range(1, columns.ndim), 0)
