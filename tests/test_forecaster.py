"""The forecast path: projected lineups, the record and checkpoints."""

from datetime import timedelta
from itertools import product

import numpy as np
import pytest

from picker.baseball import Day, Hand, find_batters
from picker.contest.grading import score_day
from picker.errors import PickerError
from picker.forecast.forecaster import RECORD_BATTERS, Forecaster
from picker.forecast.ratings import Ratings
from picker.store.cache.arrays import read_arrays, write_arrays
from picker.strategy.past_forecasts import RECORD
from tests.forecast_fixtures import Boastful, season, seasoned, walked


@pytest.fixture
def forecaster():
    return walked(seasoned(), season(2031)[:5])


@pytest.fixture
def day():
    return season(2031)[5]


def test_a_day_already_learned_is_refused(forecaster):
    past = season(2031)[4]
    with pytest.raises(PickerError, match="in its past"):
        forecaster.forecast(past.slate)
    with pytest.raises(PickerError, match="in its past"):
        forecaster.learn(past)


def test_with_no_history_nobody_is_projected_and_the_record_is_empty(day):
    forecaster = Forecaster(Ratings())
    assert len(forecaster.forecast(forecaster.morning_slate(day)).p) == 0
    assert (forecaster.record().dtype, len(forecaster.record())) == (RECORD, 0)
    assert forecaster.correction() == 0


def test_a_day_without_games_has_an_empty_slate(forecaster, day):
    assert len(forecaster.slate(day.date, day.games[:0], day.lineups[:0]).batters) == 0


def test_a_day_of_resumed_play_alone_is_learned_and_changes_no_forecast(forecaster, day):
    later, resumed = season(2031)[6], day.appearances.copy()
    resumed["resumed"] = True
    before = forecaster.forecast(later.slate).p
    forecaster.learn(Day(day.games[:0], day.lineups[:0], resumed, day.date))
    assert forecaster.learned_through == day.date
    assert (forecaster.forecast(later.slate).p == before).all()


def test_only_sides_without_a_lineup_are_projected(forecaster, day):
    posted = day.lineups[:9]
    batters = forecaster.slate(day.date, day.games, posted).batters
    own = (batters["team"] == posted["team"][0]) & (batters["game"] == posted["game"][0])
    assert batters["batter"][own].tolist() == posted["batter"].tolist()
    assert (batters["confirmed"] == own).all()
    assert set(batters["team"]) == set(day.lineups["team"])


def test_the_morning_knows_no_lineup_and_no_weather(forecaster, day):
    batters = forecaster.morning_slate(day).batters
    assert not batters["confirmed"].any()
    assert np.isnan(batters["temperature"]).all()
    assert not batters["wind"].any()


def test_an_unannounced_starter_changes_the_morning_little(forecaster, day):
    games = day.games.copy()
    for side in ("home", "away"):
        games[f"{side}_pitcher"], games[f"{side}_throws"] = 0, Hand.UNKNOWN
    vague = forecaster.forecast(forecaster.slate(day.date, games, day.lineups[:0]))
    usual = forecaster.forecast(forecaster.morning_slate(day))
    assert vague.p.max() == pytest.approx(usual.p.max(), abs=0.05)


def test_rosters_remove_the_absent_and_move_the_traded(forecaster, day):
    usual = forecaster.morning_slate(day).batters
    one, other = day.games["home"][0], day.games["away"][0]
    injured, traded, *rest = usual["batter"][usual["team"] == one].tolist()
    active = {one: rest, other: [traded, 987654], day.games["home"][1]: []}
    batters = forecaster.slate(day.date, day.games, day.lineups[:0], active).batters
    assert injured not in batters["batter"]
    assert batters["batter"][batters["team"] == other].tolist() == [traded]
    assert (batters["team"] == day.games["home"][1]).sum() >= 9


def test_a_batter_posted_for_a_new_team_is_not_projected_for_his_old_one(forecaster, day):
    posted, usual = day.lineups[:9].copy(), forecaster.morning_slate(day).batters
    moved = posted["batter"][0] = usual["batter"][usual["opponent"] == posted["team"][0]][0]
    batters = forecaster.slate(day.date, day.games, posted).batters
    assert batters["team"][batters["batter"] == moved].tolist() == [posted["team"][0]]


def test_start_chances_and_morning_forecasts_come_true():
    forecaster, rows = seasoned(), []
    for day in season(2031):
        morning = forecaster.forecast(forecaster.morning_slate(day))
        batters = morning.slate.batters
        started = find_batters(day.lineups, batters) >= 0
        rows.append([batters["start_chance"], started, morning.p, score_day(day, batters)])
        forecaster.learn(day)
    chance, started, p, hit = np.concatenate(rows, axis=1)
    for some in (chance > 0.8, chance <= 0.8):
        assert chance[some].mean() == pytest.approx(started[some].mean(), abs=0.03)
    assert p[~np.isnan(hit)].mean() == pytest.approx(np.nanmean(hit), abs=0.015)


def test_a_doubtful_starter_risks_both_a_pass_and_a_pinch_hit_out(forecaster, day):
    sure = forecaster.morning_slate(day)
    sure.batters["start_chance"] = 1
    certain = forecaster.forecast(sure)
    morning = forecaster.forecast(forecaster.morning_slate(day))
    doubtful = morning.slate.batters["start_chance"] < 0.7
    assert doubtful.any()
    assert (morning.p < certain.p - 0.015)[doubtful].all()
    assert (morning.pass_chance[doubtful] > 0.2).all()


def test_the_record_holds_the_best_of_the_day_and_of_each_game_posted_and_projected(
    forecaster, day
):
    forecasts = [forecaster.forecast(each) for each in (day.slate, forecaster.morning_slate(day))]
    forecaster.learn(day)
    record = forecaster.record()
    rows = record[record["day"] == day.date.toordinal()]
    best = [each.slate.batters[np.argsort(-each.p)[:RECORD_BATTERS]] for each in forecasts]
    for each, game in product(forecasts, day.games["game"]):
        in_game = each.slate.batters["game"] == game
        best.append(each.slate.batters[in_game][np.argsort(-each.p[in_game])[:2]])
    assert set(rows["batter"]) == set(np.concatenate(best)["batter"])
    np.testing.assert_array_equal(rows["hit"], score_day(day, rows))
    for column, forecast in zip(("p", "morning_p"), forecasts, strict=True):
        assert np.nanmax(rows[column]) == pytest.approx(forecast.p.max(), abs=0.01)


def test_forecasting_leaves_no_trace(forecaster, day):
    undisturbed = walked(seasoned(), season(2031)[:6])
    forecaster.forecast(day.slate)
    forecaster.forecast(season(2031)[9].slate)
    forecaster.learn(day)
    for name, array in undisturbed.state().items():
        assert array.tobytes() == forecaster.state()[name].tobytes(), name


def test_a_checkpoint_carries_on_exactly(forecaster, tmp_path):
    state = forecaster.state()
    *days, last = season(2031)[5:10]
    walked(forecaster, days)  # which must not reach into the state already taken
    write_arrays(tmp_path / "state.npz", state)
    restored = Forecaster(Ratings())
    restored.restore(read_arrays(tmp_path / "state.npz"))
    assert restored.learned_through == days[0].date - timedelta(days=1)
    walked(restored, days)
    assert restored.record().tobytes() == forecaster.record().tobytes()
    for slate in (last.slate, forecaster.morning_slate(last)):
        assert (restored.forecast(slate).p == forecaster.forecast(slate).p).all()


def test_a_model_without_a_checkpoint_says_so():
    with pytest.raises(PickerError, match="Boastful cannot be saved"):
        Forecaster(Boastful([])).state()
