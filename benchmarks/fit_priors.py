"""Derives the spreads and correlations in picker/forecast/ratings/priors.py, and writes them.

    python benchmarks/fit_priors.py STATE

STATE holds 2008 to 2023, prepared by benchmarks/tracking.py. Outcomes are fitted on 2010 to 2019.
The two tracking measures exist only from 2022, so their columns are fitted on 2022 and 2023, with
the rest held fixed.

Walking forward, each player's season gives an estimate of his skills net of everything else that
the model knows, with a known sampling noise. The prior is the covariance that makes all those
estimates most likely (empirical Bayes). The walk uses the present priors, so a second run can move
a figure a little.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from picker.baseball import Floats
from picker.forecast.arrays import Rows
from picker.forecast.online import KalmanFilter
from picker.forecast.ratings import Ratings, priors, tracking
from picker.forecast.ratings.skill_model import PARK_PRECISION
from picker.forecast.ratings.skills import SKILLS
from picker.store.cache.history import History

FIRST_SEASON, OUTCOME_SEASONS, TRACKED_SEASONS = 2008, range(2010, 2020), range(2022, 2024)
NAMES = (*SKILLS, *tracking.MEASURES)
LABELS = ("K", "BB", "GB", "PU", "HR", "GH", "AH", "XB", "Sw", "Wh", "EV", "FB")
MOST_ROWS = 4000
LEAST_STRIKEOUT_PRECISION = {"batter": 15, "pitcher": 15}  # about 90 plate appearances
SHRINKAGE = 0.97  # of the correlations, so that they stay valid once rounded


class Season:
    """One kind of rating's log likelihood over a season, by row."""

    def __init__(self, size: int) -> None:
        self.weighted, self.precision = np.zeros((2, MOST_ROWS, size))
        self.noise = np.zeros((size, size))

    def add(self, rows: Rows, rating: Floats, gradient: Floats, hessian: Floats) -> None:
        size = gradient.shape[1]
        self.weighted[rows, :size] += hessian * rating[:, :size] + gradient
        self.precision[rows, :size] += hessian
        self.noise[:size, :size] += gradient[rows > 0].T @ gradient[rows > 0]


def walk(history: History) -> dict[str, dict[int, Season]]:
    model, seasons = Ratings(), defaultdict(dict)

    def listen(term: str, rating: KalmanFilter) -> None:
        update = rating.update

        def noting(today: int, rows: Rows, gradient: Floats, hessian: Floats) -> Floats:
            precision = hessian / PARK_PRECISION if term == "park" else hessian
            seasons[term][year].add(rows, rating.predict(today, rows), gradient, precision)
            return update(today, rows, gradient, hessian)

        rating.update = noting

    ratings = model.skill_model.ratings
    for term, rating in ratings.items():
        listen(term, rating)
    for year in range(FIRST_SEASON, TRACKED_SEASONS.stop):
        for term, rating in ratings.items():
            seasons[term][year] = Season(rating.size)
        for day in history.season(year).days():
            model.learn(day)
    return seasons


def estimates(seasons: list[Season], size: int, least: float) -> tuple[Floats, Floats, Floats]:
    """Each row's skills against its season's mean, their precision, and the noise's correlation."""
    skills, precisions = [], []
    for season in seasons:
        weighted, precision = season.weighted[1:, :size], season.precision[1:, :size]
        kept = (precision[:, 0] > least) & precision.all(axis=1)
        estimate, weight = weighted[kept] / precision[kept], 1 / (1 / precision[kept] + 0.05)
        skills.append(estimate - np.average(estimate, axis=0, weights=weight))
        precisions.append(precision[kept])
    total = sum(season.precision[1:, :size].sum(axis=0) for season in seasons)
    noise = sum(season.noise[:size, :size] for season in seasons) / np.sqrt(np.outer(total, total))
    return np.concatenate(skills), np.concatenate(precisions), noise


def most_likely(
    skills: Floats, precision: Floats, correlation: Floats, free: Floats, start: Floats
) -> Floats:
    """The covariance, searched over the `free` cells of its Cholesky factor."""
    noise = correlation / np.sqrt(precision[:, :, None] * precision[:, None, :])
    factor, unit = start.copy(), (skills.std(axis=0)[:, None] * free)[free]

    def loss_and_slope(cells: Floats) -> tuple[float, Floats]:
        factor[free] = cells * unit
        total = factor @ factor.T + noise
        inverse = np.linalg.inv(total)
        scaled = np.matvec(inverse, skills)
        loss = (np.linalg.slogdet(total)[1].sum() + (scaled * skills).sum()) / 2
        slope = (inverse.sum(axis=0) - scaled.T @ scaled) @ factor
        return loss / len(skills), slope[free] * unit / len(skills)

    best = minimize(loss_and_slope, factor[free] / unit, jac=True, method="L-BFGS-B", tol=1e-7)
    factor[free] = best.x * unit
    return factor @ factor.T


def stages(by_year: dict[int, Season]) -> list[tuple[range, int]]:
    """The seasons and number of skills to fit: outcomes, then any tracking that is rated."""
    rated = len(by_year[FIRST_SEASON].noise)
    return [(OUTCOME_SEASONS, len(SKILLS))] + [(TRACKED_SEASONS, rated)] * (rated > len(SKILLS))


def fit_player(by_year: dict[int, Season], least: float) -> Floats:
    """The whole covariance. Noise is correlated too: a strikeout usually includes a whiff."""
    covariance = np.zeros((0, 0))
    for years, size in stages(by_year):
        skills, precision, noise = estimates([by_year[year] for year in years], size, least)
        start, free, known = np.diag(skills.std(axis=0) / 2), np.tri(size) > 0, len(covariance)
        start[:known, :known] = np.linalg.cholesky(covariance + 1e-6 * np.eye(known))
        free[:known] = False
        covariance = most_likely(skills, precision, noise, free, start)
    return covariance


def fit_spreads(by_year: dict[int, Season]) -> Floats:
    """Each skill on its own."""
    spreads: list[float] = []
    for years, size in stages(by_year):
        skills, precision, _ = estimates([by_year[year] for year in years], size, 0)
        start, alone = np.diag(np.median(np.abs(skills), axis=0)), np.eye(size)
        variances = np.diag(most_likely(skills, precision, alone, alone > 0, start))
        spreads.extend(np.sqrt(variances[len(spreads) :]))
    return np.array(spreads)


def cells(values: Floats) -> str:
    return ",".join(f"{round(100 * value):4d}" for value in values)


def tables(seasons: dict[str, dict[int, Season]]) -> str:
    players = {
        term: fit_player(seasons[term], least) for term, least in LEAST_STRIKEOUT_PRECISION.items()
    }
    lines = ["SPREADS = {", "    #" + " " * 19 + " ".join(f"{label:>4}" for label in LABELS)]
    for term in priors.SPREADS:
        spreads = np.sqrt(np.diag(players[term])) if term in players else fit_spreads(seasons[term])
        lines.append(f"    {f'"{term}":':19}({cells(spreads)}),")
    lines += ["}", "# Correlations of each skill with those before it, in hundredths."]
    lines += ["CORRELATIONS = {"]
    for term, covariance in players.items():
        spreads = np.sqrt(np.diag(covariance))
        correlations = SHRINKAGE * covariance / np.outer(spreads, spreads)
        lines.append(f'    "{term}": (')
        for row in range(1, len(spreads)):
            lines.append(f"       {cells(correlations[row, :row]) + ',':56} # {NAMES[row]}")
        lines.append("    ),")
    return "\n".join([*lines, "}\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("state", type=Path)
    text = tables(walk(History(parser.parse_args().state / "cache")))
    file = Path(priors.__file__)
    source = re.sub(r"(?ms)^SPREADS = .*?(?=^# fmt: on)", text, file.read_text("utf-8"))
    file.write_text(source, "utf-8")
    print(text)


if __name__ == "__main__":
    main()
