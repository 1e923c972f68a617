import shutil

import numpy as np
import pytest

from picker.forecast.catalog import build_model
from picker.forecast.forecaster import Forecaster
from picker.sources.league import SourceError
from picker.store.cache.history import History
from picker.sync.context import Sync
from picker.sync.learning import learn
from picker.sync.seasons import download_seasons
from tests.harness import DAY, FIRST_DAY, Harness, at

FORECASTS = "SELECT game_pk, batter_id, p FROM forecasts WHERE date = ? ORDER BY 1, 2"


@pytest.fixture(scope="module")
def untroubled(april, tmp_path_factory):
    player = Harness(shutil.copytree(april, tmp_path_factory.mktemp("calm") / "state"))
    player.run(at("09:00"))
    return player.rows(FORECASTS, DAY)


def dump(player):
    return player.settings.ledger.read_bytes()


def test_running_twice_at_one_moment_changes_nothing(player):
    for clock in ("08:00", "09:00", "16:00", "18:30", "23:50"):
        player.run(at(clock))
        before = dump(player)
        assert player.run() == []
        assert dump(player) == before


def test_the_days_forecasts_equal_an_unbroken_walks(player):
    player.run(at("08:00"))
    player.live_until(at("23:00"))
    walk = Forecaster(build_model("ratings"))
    for day in History(player.settings.cache).days(through=DAY.fromordinal(DAY.toordinal() - 1)):
        walk.learn(day)
    (day,) = (day for day in player.league.real.season(2040).days() if day.date == DAY)
    batters, p = day.slate.batters, walk.forecast(day.slate).p
    expected = sorted(zip(batters["game"], batters["batter"], p, strict=True))
    np.testing.assert_allclose(player.rows(FORECASTS, DAY), expected, rtol=0, atol=1e-6)


def test_a_forecast_never_changes_after_its_lock(advised):
    before = advised.rows(FORECASTS, DAY)
    advised.run(at("23:30"))
    advised.run(at("09:00", later=1))
    assert advised.rows(FORECASTS, DAY) == before


def test_a_late_game_is_learned_as_if_it_had_come_in_time(player, untroubled):
    eve = DAY.fromordinal(DAY.toordinal() - 1)
    player.league.broken.add(player.league.real.schedule(eve, eve)[0].game)
    player.run(at("08:30"))
    assert player.rows(FORECASTS, DAY) != untroubled
    player.league.broken.clear()
    player.run(at("09:00"))
    assert player.rows(FORECASTS, DAY) == untroubled


def flip_middle(data):
    middle = len(data) // 2
    return (
        data[:middle]
        + bytes(byte ^ 0xFF for byte in data[middle : middle + 9000])
        + data[middle + 9000 :]
    )


@pytest.mark.parametrize("spoil", [lambda data: data[: len(data) // 3], flip_middle])
@pytest.mark.parametrize("files", ["checkpoints/*/*", "live.db", "*.json", "**/*.*"])
def test_a_damaged_cache_is_rebuilt_to_the_same_forecasts(player, untroubled, files, spoil):
    spoiled = list(player.settings.cache.glob(files))
    for file in spoiled:
        file.write_bytes(spoil(file.read_bytes()))
    assert spoiled and len(player.run(at("09:00"))) == 1
    assert player.rows(FORECASTS, DAY) == untroubled


def test_an_interrupted_catch_up_still_gives_advice_and_carries_on_later(tmp_path, untroubled):
    player = Harness(tmp_path)
    box_score = player.league.real.box_score

    def interrupted(game):
        if player.league.asked["box_score"] == 20:
            raise KeyboardInterrupt
        return box_score(game)

    player.league.real.box_score = interrupted
    (message,) = player.run(at("09:00"))
    assert "rests on old data" in message
    missing = player.cache_state.missing_games
    player.run(at("09:10"))
    assert player.league.asked["box_score"] == 20 + missing
    assert player.rows(FORECASTS, DAY) == untroubled


def without_seasons(player, answers):
    real = player.league.real.past_season

    def past_season(year):
        if isinstance(answers.get(year), Exception):
            raise answers[year]
        return None if year in answers else real(year)

    player.league.real.past_season = past_season


def test_only_an_unpublished_last_season_is_fetched_from_the_league(tmp_path):
    failing, waiting = Harness(tmp_path / "failing"), Harness(tmp_path / "waiting")
    failing.league.broken.add("past_season")
    failing.run(at("09:00", FIRST_DAY))
    assert failing.league.asked["box_score"] == 0
    assert failing.run_state.problems == ["Could not get past_season."]

    without_seasons(waiting, {2039: None})
    waiting.run(at("09:00", FIRST_DAY))
    stored = History(waiting.settings.cache).season(2039)
    assert len(stored.appearances) == len(failing.league.real.season(2039).appearances)


@pytest.mark.parametrize("answer", [None, SourceError("HTTP 500")])
def test_a_missing_season_does_not_stop_the_advice_and_is_added_later(tmp_path, answer):
    player, answers = Harness(tmp_path), {2038: answer}
    without_seasons(player, answers)
    player.run(at("09:00", FIRST_DAY))
    assert (player.picks(FIRST_DAY) is not None, player.run_state.problems) == (True, [])
    assert player.cache_state.missing_seasons == [2038]
    answers.clear()
    player.run(at("09:00", FIRST_DAY, later=1))
    assert player.cache_state.missing_seasons == []
    assert 2038 in History(player.settings.cache).years()


def test_seasons_learned_as_they_arrive_give_the_same_model_as_one_walk(tmp_path):
    player = Harness(tmp_path)
    player.now = at("09:00", FIRST_DAY)
    with player.context() as context:
        sync = Sync(context, player.league, past_seasons=4)
        download_seasons(sync)
        assert sync.learned[0][0].year == 2037
        overlapped = learn(sync)
    walk = Forecaster(build_model("ratings"))
    for day in sync.history.days():
        walk.learn(day)
    np.testing.assert_array_equal(overlapped.record()["p"], walk.record()["p"])
