"""The forecast path on real seasons, beside the outside referee's best peer."""

import numpy as np
import pandas as pd
import pytest

from picker.baseball import find_batters
from picker.contest.grading import score_day
from picker.forecast.forecaster import Forecaster
from picker.forecast.ratings import Ratings
from picker.forecast.sides import is_batting_pitcher
from picker.sources.retrosheet import read_paths
from picker.sources.retrosheet.ids import decode


@pytest.fixture(scope="module")
def walked(shared):
    """2019 with lineups and in the morning, after learning 2017 and 2018."""
    zips = [shared / "data" / "retrosheet" / f"{year}eve.zip" for year in (2017, 2018, 2019)]
    forecaster, posted, mornings = Forecaster(Ratings()), [], []
    for year, play in sorted(read_paths(zips).items()):
        for day in play.days():
            if year == 2019:
                mornings.append(rows(day, forecaster.forecast(forecaster.morning_slate(day))))
                posted.append(rows(day, forecaster.forecast(day.slate)))
            forecaster.learn(day)
    return pd.concat(posted, ignore_index=True), pd.concat(mornings, ignore_index=True)


def rows(day, forecast):
    batters, starter = forecast.slate.batters, find_batters(day.lineups, forecast.slate.batters)
    frame = pd.DataFrame(batters[["game", "batter", "slot", "start_chance"]]).assign(
        p=forecast.p,
        pass_chance=forecast.pass_chance,
        trips=forecast.trips,
        score=score_day(day, batters),
        started=starter >= 0,
        plate_appearances=day.lines["plate_appearances"][starter],
    )
    return frame[~is_batting_pitcher(batters)]


def test_it_saves_more_log_loss_than_the_best_peer(walked, shared):
    posted = walked[0].assign(
        game_id=lambda frame: frame["game"].map(decode),
        batter_id=lambda frame: frame["batter"].map(decode).str.lower(),
    )
    both = pd.read_csv(shared / "referee" / "rows.csv.gz").merge(posted)
    ours, peers = (
        -np.log(both[name].where(both["hit"] == 1, 1 - both[name])).mean()
        for name in ("p", "lightgbm_pa")
    )
    assert len(both) > 40_000
    assert 1000 * (peers - ours) > 2.2


@pytest.mark.parametrize("when", [0, 1], ids=["with lineups", "in the morning"])
def test_the_chances_of_a_hit_and_of_a_pass_come_true(walked, when):
    forecasts = walked[when]
    passed = forecasts["score"].isna()
    assert forecasts["pass_chance"].mean() == pytest.approx(passed.mean(), rel=0.25)
    counted = forecasts[~passed]
    for _, fifth in counted.groupby(pd.qcut(counted["p"], 5), observed=True):
        assert fifth["p"].mean() == pytest.approx(fifth["score"].mean(), abs=0.02)


def test_the_trips_of_each_slot_come_true(walked):
    slots = walked[0].groupby("slot")[["trips", "plate_appearances"]].mean()
    assert slots["trips"].tolist() == pytest.approx(slots["plate_appearances"].tolist(), abs=0.12)


def test_the_chances_of_starting_come_true(walked):
    morning = walked[1]
    for _, fifth in morning.groupby(pd.qcut(morning["start_chance"], 5), observed=True):
        assert fifth["start_chance"].mean() == pytest.approx(fifth["started"].mean(), abs=0.03)
