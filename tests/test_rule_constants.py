"""The rule's fallback rates agree everywhere, and its constants come from the tuning seasons."""

import importlib
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest

from picker import Forecast, Forecaster, SimulatedLeague
from picker.strategy.future_days import PRIOR_BEST, GameDay, PastDays
from picker.strategy.outcomes import PickProbs
from picker.strategy.waiting import LineupNews
from tests.rule_fixtures import NO_RECORD, past_day


class Flat:
    """A model that leaves the chance of a Pass to the fallback."""

    def forecast(self, slate):
        return Forecast(np.full(len(slate.batters), 0.75))

    def learn(self, day):
        pass


def test_the_forecaster_and_the_rule_fall_back_on_the_same_rates():
    slate = next(iter(SimulatedLeague(seed=1, teams=2, days=3).season(2030).days())).slate
    starts = slate.batters["start_chance"] = np.resize([1, 0.5], len(slate.batters))
    forecast = Forecaster(Flat(), calibrate=False).forecast(slate)
    undone = LineupNews.of(NO_RECORD).split(PickProbs.of(forecast.p, forecast.pass_chance))
    np.testing.assert_allclose(undone, [starts, np.full(len(starts), 0.75)], rtol=1e-9)

    _, singles, _ = PastDays(NO_RECORD).sample([GameDay(date(2030, 6, 1), 15)])[0]
    assert singles[:, 0] == pytest.approx(forecast.pass_chance[0])
    assert singles[:, 1].mean() == pytest.approx(PRIOR_BEST.mean, abs=0.006)


def test_the_constants_are_derived_from_the_tuning_seasons_alone(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "benchmarks")
    script = importlib.import_module("rule_constants")

    days, starters = [], []
    for year, best, together in ((2019, 0.8, 1), (2022, 0.7, -1)):
        for n in range(20):
            day, luck = date(year, 6, 1) + timedelta(days=n), (-1) ** n
            days.append(past_day(day, [best, best - 0.02], games=15 - n % 2))
            for team, surprise in ((1, luck), (1, luck * together), (2, 0)):
                starters.append((day.toordinal(), day.toordinal(), team, surprise * 0.2))
    starters = np.rec.fromrecords(starters, names="day,game,team,surprise")
    walked = script.Walked(np.concatenate(days), starters, np.empty(0))

    first, last = script.TUNING
    derived = script.derive(walked, range(first, last + 1))
    assert derived["PRIOR_BEST"] == "NormalDist(0.800, 0.000)"
    assert derived["PRIOR_SECOND_GAP"] == "0.020"
    assert derived["TEAMMATE_CORRELATION"].startswith("0.040")
    with pytest.raises(SystemExit, match="held out"):
        script.derive(walked, range(2019, 2022))
