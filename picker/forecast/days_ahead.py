"""Forecasts for a day that is still to come, when nobody's lineup is known.

The constants are estimated on 2016-2019 by benchmarks/days_ahead.py.
"""

from collections.abc import Collection
from dataclasses import replace
from datetime import date

import numpy as np

from picker.baseball import LINEUP, Floats, Slate, Table
from picker.forecast.arrays import expit, logit
from picker.forecast.bench import Bench
from picker.forecast.forecaster import Calibrated, Forecaster
from picker.forecast.lineups import Rosters
from picker.strategy.past_forecasts import BENCH_HIT_CHANCE, BENCH_PASS_CHANCE

STAYS_IN_LINEUP = 0.993  # for each day ahead; the rest are hurt or lose their place
GUESS_DISCOUNT = 0.25  # the share of a guessed starter's effect that does not come true
DAILY_FADE = 0.0035  # log-odds that the best batters' chances lose for each day ahead


def forecast_ahead(
    forecaster: Forecaster, today: date, games: Table, named: Collection[int], rosters: Rosters
) -> Calibrated:
    """For one later day's GAME rows. A starter who is not among the `named` is a guess."""
    day = date.fromordinal(int(games["day"][0]))
    raw = forecaster.forecast(forecaster.slate(day, games, np.zeros(0, LINEUP), rosters))
    batters, parts = raw.slate.batters.copy(), dict(raw.contributions)
    guesswork = parts.get("starter", 0.0) * ~np.isin(batters["pitcher"], list(named))
    p, pass_chance, batters["start_chance"] = corrected(
        raw.p, raw.pass_chance, batters["start_chance"], (day - today).days, guesswork
    )
    if "starter" in parts:
        parts["starter"] = parts["starter"] - GUESS_DISCOUNT * guesswork
    return replace(
        raw, slate=Slate(day, batters), p=p, pass_chance=pass_chance, contributions=parts
    )


def corrected(
    p: Floats, pass_chance: Floats, start_chance: Floats, days: Table | int, guesswork: Floats
) -> tuple[Floats, Floats, Floats]:
    """The three chances, that many days ahead. `guesswork` is a guessed starter's log-odds."""
    p = expit(logit(p) - GUESS_DISCOUNT * guesswork - DAILY_FADE * days)
    stays = np.full(len(p), STAYS_IN_LINEUP) ** days
    p, pass_chance = Bench(BENCH_PASS_CHANCE, BENCH_HIT_CHANCE).allow_for(p, pass_chance, stays)
    return p, pass_chance, start_chance * stays
