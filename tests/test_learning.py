import shutil

import numpy as np
import pytest

from picker.forecast.catalog import build_model
from picker.forecast.forecaster import Forecaster
from picker.store.cache.history import History
from tests.diary import DAY, Diary, at

FORECASTS = "SELECT game_pk, batter_id, p FROM forecasts WHERE date = ? ORDER BY 1, 2"


@pytest.fixture(scope="module")
def untroubled(april, tmp_path_factory):
    diary = Diary(shutil.copytree(april, tmp_path_factory.mktemp("calm") / "state"))
    diary.run(at("09:00"))
    return diary.rows(FORECASTS, DAY)


def dump(diary):
    return diary.settings.ledger.read_bytes()


def test_running_twice_at_one_moment_changes_nothing(diary):
    for clock in ("08:00", "09:00", "16:00", "18:30", "23:50"):
        diary.run(at(clock))
        before = dump(diary)
        assert diary.run() == []
        assert dump(diary) == before


def test_the_days_forecasts_equal_an_unbroken_walks(diary):
    diary.run(at("08:00"))
    diary.live_until(at("23:00"))
    walk = Forecaster(build_model("ratings"))
    for day in History(diary.settings.cache).days(through=DAY.fromordinal(DAY.toordinal() - 1)):
        walk.learn(day)
    (day,) = (day for day in diary.league.real.season(2040).days() if day.date == DAY)
    batters, p = day.slate.batters, walk.forecast(day.slate).p
    expected = sorted(zip(batters["game"], batters["batter"], p, strict=True))
    np.testing.assert_allclose(diary.rows(FORECASTS, DAY), expected, rtol=0, atol=1e-6)


def test_a_forecast_never_changes_after_its_lock(advised):
    before = advised.rows(FORECASTS, DAY)
    advised.run(at("23:30"))
    advised.run(at("09:00", later=1))
    assert advised.rows(FORECASTS, DAY) == before


def test_a_late_game_is_learned_as_if_it_had_come_in_time(diary, untroubled):
    eve = DAY.fromordinal(DAY.toordinal() - 1)
    diary.league.broken.add(diary.league.real.schedule(eve, eve)[0].game)
    diary.run(at("08:30"))
    assert diary.rows(FORECASTS, DAY) != untroubled
    diary.league.broken.clear()
    diary.run(at("09:00"))
    assert diary.rows(FORECASTS, DAY) == untroubled


def flip_middle(data):
    middle = len(data) // 2
    return (
        data[:middle]
        + bytes(byte ^ 0xFF for byte in data[middle : middle + 9000])
        + data[middle + 9000 :]
    )


@pytest.mark.parametrize("spoil", [lambda data: data[: len(data) // 3], flip_middle])
@pytest.mark.parametrize("files", ["checkpoints/*/*", "live.db", "*.json", "**/*.*"])
def test_a_damaged_cache_is_rebuilt_to_the_same_forecasts(diary, untroubled, files, spoil):
    spoiled = list(diary.settings.cache.glob(files))
    for file in spoiled:
        file.write_bytes(spoil(file.read_bytes()))
    assert spoiled and len(diary.run(at("09:00"))) == 1
    assert diary.rows(FORECASTS, DAY) == untroubled


def test_an_interrupted_catch_up_still_gives_advice_and_carries_on_later(tmp_path, untroubled):
    diary = Diary(tmp_path)
    box_score = diary.league.real.box_score

    def interrupted(game):
        if diary.league.asked["box_score"] == 20:
            raise KeyboardInterrupt
        return box_score(game)

    diary.league.real.box_score = interrupted
    (message,) = diary.run(at("09:00"))
    assert "Rests on old data" in message
    missing = diary.memo.missing_games
    diary.run(at("09:10"))
    assert diary.league.asked["box_score"] == 20 + missing
    assert diary.rows(FORECASTS, DAY) == untroubled


def test_only_an_unpublished_last_season_is_fetched_from_the_league(tmp_path):
    failing, waiting = Diary(tmp_path / "failing"), Diary(tmp_path / "waiting")
    failing.league.broken.add("past_season")
    failing.run(at("09:00"))
    assert failing.league.asked["box_score"] == 0
    assert failing.memo.problems == ["Could not get past_season."]

    season = waiting.league.real.past_season
    waiting.league.real.past_season = lambda year: None if year == 2039 else season(year)
    waiting.run(at("09:00"))
    stored = History(waiting.settings.cache).season(2039)
    assert len(stored.appearances) == len(season(2039).appearances)


def test_an_older_season_that_is_missing_is_an_error(tmp_path):
    diary = Diary(tmp_path)
    season = diary.league.real.past_season
    diary.league.real.past_season = lambda year: None if year == 2038 else season(year)
    diary.run(at("09:00"))
    assert "no 2038eve.zip" in diary.memo.problems[0]
    assert 2038 not in History(diary.settings.cache).years()
