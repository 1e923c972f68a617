"""Forecasts for a day that is still to come, when nobody's lineup is known."""

from datetime import date

import numpy as np

from picker.baseball import LINEUP, Table
from picker.forecast.forecaster import Calibrated, Forecaster
from picker.forecast.lineups import Rosters


def forecast_ahead(
    forecaster: Forecaster, today: date, day: date, games: Table, rosters: Rosters
) -> Calibrated:
    """`games` are GAME rows, with their starters named or guessed."""
    theirs = games[games["day"] == day.toordinal()]
    return forecaster.forecast(forecaster.slate(day, theirs, np.zeros(0, LINEUP), rosters))
