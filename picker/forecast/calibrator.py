"""Maps any model's chances to the rates at which they have come true."""

import numpy as np

from picker.baseball import Floats
from picker.forecast.arrays import expit, logit
from picker.forecast.model import State
from picker.forecast.online import Features, Regression

# The curve is straight in log-odds between these chances.
BENDS = logit(np.array([0.0, 0.5, 0.62, 0.7, 0.76, 0.82, 1.0]))
PIVOT = float(logit(0.66))
# Prior standard deviations of a model's error in level, in slope and at each bend.
LEVEL_SD, SLOPE_SD, BEND_SD = 0.1, 0.15, 0.15
LEAST_SLOPE = 0.05  # so that the model's ranking always survives
CURVE_TIME_CONSTANT, DRIFT_TIME_CONSTANT = 700.0, 45.0  # game days
TOP_SHARE, OTHERS_WEIGHT = 1 / 9, 0.3  # picks come from the top, so it counts for more
DRIFT_ALARM = 2.5  # standard errors, reckoned as if batters in one game were independent


class Calibrator:
    """A curve fitted over several seasons, and a shift when recent weeks plainly depart from it."""

    def __init__(self) -> None:
        self._curve = Regression(prior_sd=1.0, time_constant=CURVE_TIME_CONSTANT)
        # Recent gradient, hessian and variance: below the top of the slate, and at the top.
        self._recent = np.zeros((3, 2))
        self._cut = np.array(PIVOT)  # where the top usually begins
        self._heights = BENDS

    def apply(self, raw: Floats) -> Floats:
        return expit(np.asarray(np.interp(logit(raw), BENDS, self._heights)))

    def learn(self, raw: Floats, hit: Floats) -> None:
        """One day's forecasts, made before it, and their results. NaN is a Pass."""
        raw, hit = raw[~np.isnan(hit)], hit[~np.isnan(hit)]
        if not len(raw):
            return
        log_odds = logit(raw)
        cut = np.sort(log_odds)[int(len(raw) * (1 - TOP_SHARE))]
        basis, top = _basis(log_odds), log_odds >= cut
        p = expit(log_odds + self._curve.predict(basis)[:, 0])
        # A wild forecast must not look as if it carried no information.
        hessian, weight = np.maximum(p * (1 - p), 0.1), np.where(top, 1, OTHERS_WEIGHT)
        self._curve.learn_exactly(basis, weight * (hit - p), weight * hessian)
        kept, groups = 1 - 1 / DRIFT_TIME_CONSTANT, np.array([~top, top])
        today = np.array([hit - p, hessian, hessian]) @ groups.T
        self._recent = self._recent * np.array([kept, kept, kept**2])[:, None] + today
        self._cut = np.array(kept * self._cut + (1 - kept) * cut)
        self._redraw()

    def _drift(self) -> Floats:
        """The shift at each bend: 0 for a gap below DRIFT_ALARM, and nearly all of a large one."""
        gradient, hessian, variance = self._recent
        excess = np.maximum(gradient**2 - DRIFT_ALARM**2 * variance, 0)
        others, top = excess / np.where(excess, gradient * hessian, 1)
        return np.asarray(np.where(np.append(BENDS[1:], np.inf) > self._cut, top, others))

    def _redraw(self) -> None:
        heights = BENDS + self._curve.predict(_basis(BENDS))[:, 0] + self._drift()
        # Make the curve rise everywhere, keeping its height where the top of the slate begins.
        rises = np.maximum(np.diff(heights), LEAST_SLOPE * np.diff(BENDS))
        rising = np.append(0, np.cumsum(rises))
        self._heights = rising + np.interp(self._cut, BENDS, heights - rising)

    def state(self) -> State:
        own = {"recent": self._recent, "cut": self._cut, "heights": self._heights}
        return self._curve.state() | own

    def restore(self, state: State) -> None:
        self._curve.restore(state)
        self._recent, self._cut, self._heights = state["recent"], state["cut"], state["heights"]


def _basis(log_odds: Floats) -> Features:
    """A linear spline's basis: a level, a slope, and a hinge away from the pivot at each bend."""
    inner = BENDS[1:-1, None]
    hinges = BEND_SD * np.maximum((log_odds - inner) * np.sign(inner - PIVOT), 0)
    return {
        "level": np.full(len(log_odds), LEVEL_SD),
        "slope": SLOPE_SD * (log_odds - PIVOT),
        **{f"bend {number}": hinge for number, hinge in enumerate(hinges, 1)},
    }
