import subprocess
import sys

import numpy as np
import pytest

from picker.baseball import PITCHER, GameTables, Outcome, Slate
from picker.contest.grading import score_day
from picker.errors import PickerError
from picker.forecast.catalog import (
    DAEMON_MODELS,
    MODELS,
    build_model,
    default_constants,
    model_class,
)
from picker.forecast.classic.log5 import log5
from picker.forecast.classic.trips import NO_AT_BAT, Trips
from picker.store.cache.arrays import read_arrays, write_arrays
from tests.lab_fixtures import season, taught

CLASSIC = [name for name in MODELS if name != "ratings"]
ID_FIELDS = {"game", "park", "team", "opponent", "batter", "pitcher", "home", "away"}


def opening_slate():
    return next(season(2031).days()).slate


def renumbered(play):
    for table in play.tables:
        for field in table.dtype.names:
            if field.split("_")[-1] in ID_FIELDS and table[field].dtype == np.int64:
                table[field] = -7 * table[field]
    return play


@pytest.mark.parametrize("name", CLASSIC)
def test_a_model_that_knows_nothing_gives_ordinary_chances(name):
    p = build_model(name).forecast(opening_slate()).p
    assert ((p > 0.55) & (p < 0.72)).all()


@pytest.mark.parametrize("name", CLASSIC)
def test_unknown_starters_hands_batters_and_weather_are_forecast(name):
    model, slate = taught(build_model(name), season(2030, days=30)), opening_slate()
    known = model.forecast(slate).p
    for field in ("pitcher", "throws", "bats", "confirmed"):
        slate.batters[field] = 0
    slate.batters["temperature"], slate.batters["batter"][0] = np.nan, 987654321
    p = model.forecast(slate).p
    assert ((p > 0) & (p < 1)).all()
    assert p.mean() == pytest.approx(known.mean(), abs=0.08)
    assert len(model.forecast(Slate(slate.date, slate.batters[:0])).p) == 0


@pytest.mark.parametrize("name", CLASSIC)
def test_forecasts_do_not_depend_on_the_ids(name):
    usual = taught(build_model(name), season(2030)).forecast(opening_slate())
    slate = next(renumbered(season(2031)).days()).slate
    other = taught(build_model(name), renumbered(season(2030))).forecast(slate)
    assert other.p == pytest.approx(usual.p, abs=1e-12)


@pytest.mark.parametrize("name", CLASSIC)
def test_asking_for_a_forecast_changes_no_later_one(name):
    asked, quiet = build_model(name), build_model(name)
    *days, last = season(2030).days()
    for day in days:
        asked.forecast(opening_slate())
        asked.learn(day)
        quiet.learn(day)
    assert asked.forecast(last.slate).p.tolist() == quiet.forecast(last.slate).p.tolist()


@pytest.mark.parametrize("name", ["log5", "elo", "power,fewest_games", "logistic", "neural,epochs"])
def test_a_batter_who_always_hits_is_liked_better(name):
    name, _, constant = name.partition(",")
    constants = {constant: {"fewest_games": 5, "epochs": 40}[constant]} if constant else {}
    play, slate = season(2030, days=20), opening_slate()
    star = np.bincount(play.lineups["batter"]).argmax()
    slate.batters["batter"][0] = star
    usual = taught(build_model(name, **constants), play).forecast(slate).p[0]
    play.appearances["outcome"][play.appearances["batter"] == star] = Outcome.SINGLE
    assert taught(build_model(name, **constants), play).forecast(slate).p[0] > usual


@pytest.mark.parametrize("name", [name for name in DAEMON_MODELS if name in CLASSIC])
def test_a_restored_model_carries_on_exactly(name, tmp_path):
    original, restored = taught(build_model(name), season(2030)), build_model(name)
    write_arrays(tmp_path / "model.npz", original.state())
    restored.restore(read_arrays(tmp_path / "model.npz", *original.state()))
    for day in season(2031).days():
        assert restored.forecast(day.slate).p.tolist() == original.forecast(day.slate).p.tolist()
        restored.learn(day)
        original.learn(day)


def test_the_daemons_models_need_only_numpy():
    script = (
        "import sys; from picker.forecast.catalog import *; [*map(build_model, DAEMON_MODELS)];"
        "print(sorted({'scipy', 'sklearn', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize("name", CLASSIC)
def test_each_tunable_constant_starts_within_its_range(name):
    usual = default_constants(name)
    ranges = getattr(model_class(name), "TUNABLE", {})
    assert [key for key, (low, high) in ranges.items() if not low <= usual[key] <= high] == []


def test_log5_gives_the_worked_value_and_leaves_a_batter_alone_against_the_league():
    assert log5(np.array([0.3, 0.3]), np.array([0.2, 0.25]), 0.25) == pytest.approx([9 / 37, 0.3])


def test_four_certain_trips_give_the_binomial_chance_of_a_hit():
    trips, batters = Trips(), opening_slate().batters[:2]
    trips.games[:] = [0, 0, 0, 1, 0, 0, 0]
    batters["innings"] = 9, 7
    forecast = trips.forecast(batters, np.full(2, 0.25), np.full(2, 0.25))
    assert forecast.p[0] == pytest.approx((1 - 0.75**4) / (1 - NO_AT_BAT**4))
    assert forecast.trips == pytest.approx([4, 4 * 7 / 9])


@pytest.mark.parametrize("constant", ["k", "carry", "home", "rest", "margin"])
def test_each_of_elos_refinements_can_be_switched_off(constant):
    *days, last = GameTables.join([season(2030), season(2031)]).days()
    on, off = build_model("elo"), build_model("elo", **{constant: 25 if constant == "k" else 0})
    for day in days:
        on.learn(day)
        off.learn(day)
    assert not np.allclose(on.forecast(last.slate).p, off.forecast(last.slate).p, rtol=1e-5)


def test_elo_forecasts_opening_day_with_the_ratings_carried_over():
    slate = opening_slate()
    slate.batters["slot"], slate.batters["position"] = 1, 2
    p = taught(build_model("elo", carry=0, home=0), season(2030)).forecast(slate).p
    assert np.ptp(p[slate.batters["home"]]) == 0


def test_the_power_model_is_unshrunk_so_its_likelihood_is_level_in_every_park():
    model = taught(build_model("power"), season(2030, days=30))
    model.forecast(opening_slate())
    rows, p, hit = model.in_sample()
    slope = (hit - p) * np.log(p) / (1 - p)
    assert [slope[rows["park"] == park].mean() for park in set(rows["park"])] == pytest.approx(
        [0] * 6, abs=0.005
    )


def test_the_power_model_fits_on_the_season_before_and_the_season_so_far():
    *days, last = season(2031).days()
    model = taught(build_model("power", refit_days=1), season(2028), season(2030), *days)
    model.forecast(last.slate)
    fitted = set(model.in_sample()[0]["day"].tolist())
    assert fitted == {day.date.toordinal() for day in [*season(2030).days(), *days]}


@pytest.mark.parametrize(("refit_days", "fits"), [(1, 14), (7, 3)])
def test_the_logistic_model_is_refitted_as_often_as_asked(refit_days, fits):
    model = taught(build_model("logistic", refit_days=refit_days), season(2030))
    sizes = set()
    for day in list(season(2031, days=14).days())[:14]:
        model.forecast(day.slate)
        sizes.add(len(model.in_sample()[0]))
        model.learn(day)
    assert fits - (refit_days > 1) <= len(sizes) <= fits


def test_the_logistic_model_weights_older_games_down():
    old, recent = season(2029), season(2030)
    old.appearances["outcome"] = Outcome.OUT
    short, long = (
        taught(build_model("logistic", half_life_days=days), old, recent).forecast(opening_slate())
        for days in (30, 100_000)
    )
    rate = np.nanmean(np.concatenate([score_day(day) for day in recent.days()]))
    assert short.p.mean() == pytest.approx(rate, abs=0.03)
    assert long.p.mean() == pytest.approx(rate / 2, abs=0.03)


def test_pitchers_at_the_plate_share_one_factor():
    play, slate = season(2030), opening_slate()
    play.lineups["position"][play.lineups["slot"] == 9] = PITCHER
    slate.batters[1] = slate.batters[0]
    slate.batters["position"][:2] = PITCHER
    slate.batters["batter"][1] = play.lineups["batter"][-1]
    p = taught(build_model("logistic"), play).forecast(slate).p
    assert p[0] == p[1]


@pytest.mark.parametrize(
    ("name", "constants", "words"),
    [
        ("oracle", {}, "no model called 'oracle'. Choose ratings, log5"),
        ("elo", {"kay": 1}, "no constant 'kay'. It has k, carry"),
        ("elo", {"carry": 2}, "carry must be from 0 to 1"),
        ("elo", {"k": 1e9}, "at most 400"),
        ("logistic", {"refit_days": 0}, "at least 1"),
        ("nowhere.at_all:Model", {}, "No module named 'nowhere'"),
        ("picker.errors:PickerError", {}, "must be a class with forecast and learn"),
    ],
)
def test_a_wrong_name_or_constant_is_explained(name, constants, words):
    with pytest.raises(PickerError, match=words):
        build_model(name, **constants)
