"""The calibration curve, drawn on any matplotlib axes."""

from collections.abc import Mapping, Sequence
from itertools import chain, cycle

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.ticker import MaxNLocator, PercentFormatter

from picker.lab.metrics import CalibrationBin

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7")  # told apart by colour-blind readers too
MARGIN = 0.02


def draw_curves(
    axes: Axes,
    curves: Mapping[str, Sequence[CalibrationBin]],
    scale_to: Sequence[CalibrationBin] = (),
) -> None:
    """Each labelled `metrics.curve` with its error band, against the diagonal.

    The axes also leave room for the groups in `scale_to`, so that several can share a scale.
    """
    for (label, groups), colour in zip(curves.items(), cycle(COLOURS)):
        if not groups:
            continue
        _, stated, observed, low, high = np.array(groups).T
        if len(groups) > 1:
            axes.fill_between(stated, low, high, color=colour, alpha=0.18, linewidth=0)
        else:
            axes.vlines(stated, low, high, color=colour, alpha=0.4)
        axes.plot(stated, observed, "o", color=colour, markersize=3, label=label)
    ends = [(group.stated, group.observed) for group in chain(scale_to, *curves.values())]
    limits = (np.min(ends) - MARGIN, np.max(ends) + MARGIN) if ends else (0, 1)
    axes.plot(limits, limits, "--", color="0.45", linewidth=1, label="stated = observed", zorder=1)
    axes.set(xlim=limits, ylim=limits, xlabel="Stated chance of a hit", ylabel="Observed hit rate")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.2)
    axes.legend(loc="upper left", frameon=False)
