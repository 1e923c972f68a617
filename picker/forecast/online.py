"""Estimators that learn one day at a time: running means, a Kalman filter and a regression."""

from collections.abc import Mapping

import numpy as np

from picker.baseball import Floats, Table
from picker.forecast.arrays import Index, Rows, sums
from picker.forecast.model import State

FORGET_AFTER = 900  # days without a game: two whole seasons
FADED = 4  # time constants, after which a rating is back at its prior

type Features = Mapping[str, Table]  # a regression's inputs: a column for each name


class StateTable:
    """A row of arrays for each id. Row 0 keeps the defaults, and stands for any unknown id."""

    lifetime: float = FORGET_AFTER

    def __init__(self, **defaults: Table | float) -> None:
        self._index = Index()
        self.columns = {name: np.array([value]) for name, value in {"day": 0, **defaults}.items()}

    def __getitem__(self, name: str) -> Table:
        return self.columns[name]

    def ids(self) -> Table:
        return self._index.ids()

    def rows(self, ids: Table) -> Rows:
        return self._index.rows(ids)

    def get_or_add(self, ids: Table) -> tuple[Rows, Rows]:
        """The distinct rows of `ids`, adding any that are new, and each id's place among them."""
        distinct, places = np.unique(ids, return_inverse=True)
        rows = self._index.add(distinct)
        if new := len(self._index) - len(self["day"]):
            for name, column in self.columns.items():
                self.columns[name] = np.concatenate([column, column[:1].repeat(new, axis=0)])
        return rows, places

    def write(self, rows: Rows, **values: Table | float) -> None:
        for name, value in values.items():
            column = self.columns[name]
            default = column[0].copy()
            column[rows] = value
            column[0] = default

    def forget(self, today: int) -> None:
        kept = self["day"] >= today - self.lifetime
        kept[0] = True
        self.restore({name: column[kept] for name, column in self.state().items()})

    def state(self) -> State:
        return {name: column.copy() for name, column in self.columns.items()} | {"ids": self.ids()}

    def restore(self, state: State) -> None:
        self._index = Index(state["ids"])
        self.columns = {name: state[name] for name in self.columns}


class RunningMean(StateTable):
    """An exponentially weighted mean for each id. Both constants count its own observations."""

    def __init__(self, time_constant: float, prior_weight: float) -> None:
        super().__init__(total=0.0, count=0.0)
        self._time_constant, self._prior_weight = time_constant, prior_weight

    def of(self, ids: Table, prior: Floats | float) -> Floats:
        """Each mean, shrunk toward `prior`."""
        rows = self.rows(ids)
        total, count = self["total"][rows], self["count"][rows]
        return np.asarray((total + self._prior_weight * prior) / (count + self._prior_weight))

    def learn(self, today: int, ids: Table, values: Table) -> None:
        rows, places = self.get_or_add(ids)
        count = np.bincount(places)
        decay = np.exp(-count / self._time_constant)
        total = self["total"][rows] * decay + np.bincount(places, values)
        self.write(rows, day=today, total=total, count=self["count"][rows] * decay + count)


class DecayingCount(StateTable):
    """How often each id has been seen, decaying with each of several time constants, in days."""

    def __init__(self, *time_constants: float) -> None:
        super().__init__(counts=np.zeros(len(time_constants)))
        self._time_constants = np.array(time_constants)

    def on(self, today: int, rows: Rows) -> Floats:
        days = (today - self["day"][rows])[:, None]
        return np.asarray(self["counts"][rows] * np.exp(-days / self._time_constants))

    def learn(self, today: int, ids: Table) -> None:
        rows, places = self.get_or_add(ids)
        self.write(rows, day=today, counts=self.on(today, rows) + np.bincount(places)[:, None])


class KalmanFilter(StateTable):
    """An extended Kalman filter for each id, whose state is a vector of ratings.

    The state is an Ornstein-Uhlenbeck process: left unobserved, its mean returns to 0 and its
    covariance to `prior_cov`, with `time_constant` in days. For independent ratings, `prior_cov`
    is just their variances.
    """

    def __init__(self, prior_cov: Floats, time_constant: float) -> None:
        super().__init__(mean=np.zeros(len(prior_cov)), covariance=prior_cov.astype(np.float32))
        self._prior_cov, self._time_constant = prior_cov, time_constant
        self.lifetime = min(FORGET_AFTER, FADED * time_constant)

    def _decay(self, today: int, rows: Rows) -> Floats:
        return np.asarray(np.exp((self["day"][rows] - today) / self._time_constant))

    def predict(self, today: int, rows: Rows) -> Floats:
        """The mean of each state today."""
        return np.asarray(self["mean"].take(rows, axis=0) * self._decay(today, rows)[:, None])

    def update(
        self, today: int, rows: Rows, places: Rows, gradient: Floats, hessian: Floats
    ) -> Floats:
        """Takes in each observation's log likelihood, and returns the step in each mean.

        `hessian` is the negated diagonal, which is the observation's precision.
        """
        gradient, hessian = (sums(places, each, len(rows)).T for each in (gradient, hessian))
        # Predict the covariance. Ids run along the last axis, which is faster.
        prior_cov, decay = self._prior_cov[..., None], self._decay(today, rows)
        covariance = self["covariance"].take(rows, axis=0).T.astype(float, order="C")
        covariance -= prior_cov
        covariance *= decay**2
        covariance += prior_cov
        # Update it, one rating at a time, which needs no matrix inverse.
        if self._prior_cov.ndim == 1:
            covariance /= 1 + covariance * hessian
            step = (covariance * gradient).T
        else:
            explained = np.empty_like(covariance)
            for i, precision in enumerate(hessian):
                gain = covariance[i] * np.sqrt(precision / (1 + precision * covariance[i, i]))
                covariance -= np.multiply(gain[:, None], gain, out=explained)
            step = np.einsum("ijn,jn->ni", covariance, gradient)
        self.write(rows, day=today, mean=self.predict(today, rows) + step, covariance=covariance.T)
        return np.asarray(step)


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
        self.weights = np.zeros((len(names), outputs))
        self._hessian = np.zeros((outputs, len(names), len(names)))

    def predict(self, features: Features) -> Floats:
        """What these features, which may be only some of them, add to each output's log-odds."""
        inputs = _matrix(features)
        if not self._rows:
            return np.zeros((*inputs.shape[:-1], self.weights.shape[1]))
        return np.asarray(inputs @ self.weights[[self._rows[name] for name in features]])

    def learn(self, features: Features, gradient: Floats, hessian: Floats) -> Floats:
        """Returns the change in each row's prediction. Uses the rows' mean hessian, for speed."""
        inputs = _matrix(features)
        today = hessian.mean(axis=0)[:, None, None] * (inputs.T @ inputs)
        return np.asarray(inputs @ self._newton_step(features, inputs.T @ gradient, today))

    def learn_exactly(self, features: Features, gradient: Floats, hessian: Floats) -> None:
        """For a single output, with each row's own hessian."""
        root = np.sqrt(hessian)[:, None]
        inputs = _matrix(features) * root
        self._newton_step(features, inputs.T @ (gradient[:, None] / root), inputs.T @ inputs)

    def _newton_step(self, features: Features, gradient: Floats, hessian: Floats) -> Floats:
        if not self._rows:
            self._start(list(features), self.weights.shape[1])
        self._hessian = (1 - self._forgetting) * self._hessian + hessian
        gradient = gradient - self._forgetting * self._ridge * self.weights
        hessian = self._hessian + self._ridge * np.eye(len(self.weights))
        step = np.linalg.solve(hessian, gradient.T[..., None])[..., 0].T
        self.weights = self.weights + step
        return np.asarray(step)

    def state(self) -> State:
        names = np.array(list(self._rows), str)
        return {"features": names, "weights": self.weights, "hessian": self._hessian}

    def restore(self, state: State) -> None:
        self._start(state["features"].tolist(), self.weights.shape[1])
        self.weights, self._hessian = state["weights"], state["hessian"]


def _matrix(features: Features) -> Floats:
    """The features along the last axis."""
    columns = np.array(list(features.values()), float)
    return columns.transpose(*range(1, columns.ndim), 0)
