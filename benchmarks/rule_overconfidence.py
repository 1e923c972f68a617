"""Does the stated chance come true when the model underneath overstates?"""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
from rule_records import correlations, surprises, walk
from rule_rivals import every_action, ours, score

from picker.baseball import Day, Floats, Slate, Table, find_batters
from picker.contest.streak import Standing
from picker.forecast.catalog import DEFAULT_MODEL, build_model
from picker.forecast.forecaster import Forecaster
from picker.forecast.model import Forecast
from picker.lab.play import calendar_of
from picker.sources.simulated import SimulatedLeague
from picker.strategy import outcomes
from picker.strategy.outcomes import PickProbs
from picker.strategy.past_forecasts import with_lineups_known
from picker.strategy.solver import Outlook

TARGET = 20
RECORD_YEARS, YEAR = range(2021, 2024), 2024
STRETCH = 1.6  # of every batter's log-odds, away from the average starter's
AVERAGE_LOG_ODDS = 0.5


class Overconfident:
    def __init__(self) -> None:
        self._model = build_model(DEFAULT_MODEL)

    def forecast(self, slate: Slate) -> Forecast:
        sober = self._model.forecast(slate)
        log_odds = AVERAGE_LOG_ODDS + STRETCH * (np.log(sober.p / (1 - sober.p)) - AVERAGE_LOG_ODDS)
        return replace(sober, p=1 / (1 + np.exp(-log_odds)))

    def learn(self, day: Day) -> None:
        self._model.learn(day)


def stated_and_true(seed: int) -> list[tuple[float, float]]:
    """The chance stated on opening day and that of following the advice: calibrated, then not."""
    league = SimulatedLeague(seed)
    earlier = [day for year in RECORD_YEARS for day in league.season(year).days()]
    season = {day.date.toordinal(): day for day in league.season(YEAR).days()}
    truth = {ordinal: league.true_chances(day) for ordinal, day in season.items()}
    luck = np.concatenate([surprises(day, truth[ordinal]) for ordinal, day in season.items()])
    correlation, _ = correlations(luck)["teammates"]

    def true_actions(rows: Table) -> Floats:
        ordinal = rows["day"][0]
        p = truth[ordinal][find_batters(season[ordinal].lineups, rows)]
        with patch.object(outcomes, "TEAMMATE_CORRELATION", correlation):
            return every_action(rows, PickProbs.of(p, rows["pass_chance"]))

    figures = []
    for calibrate in (True, False):
        forecaster = Forecaster(Overconfident(), calibrate=calibrate)
        for day in earlier:
            forecaster.learn(day)
        record = forecaster.record()
        walked = walk(forecaster, season.values())
        walked = replace(walked, record=np.concatenate([record, walked.record]))
        outlook = Outlook.solve(
            TARGET, calendar_of(walked.record, YEAR), with_lineups_known(record)
        )
        figures.append(
            (outlook.chance(Standing()), score(ours, walked, YEAR, TARGET, true_actions))
        )
    return figures
