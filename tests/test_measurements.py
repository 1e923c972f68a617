"""Measurements outlast the cache, and a player who upgrades gets the ones he missed."""

import shutil
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from benchmarks.tracking import add_measurements, add_register
from picker.baseball import TRACKING, GameTables
from picker.sources.league import Register
from picker.store.cache.history import History
from picker.sync import measurements
from tests.forecast_fixtures import measured, season
from tests.harness import DAY, FIRST_DAY, at

YESTERDAY = DAY - date.resolution


def speeds(play):
    return np.array([play.appearances[name] for name in TRACKING])


def save(history, day, number=1):
    history.measurements.save([(day.date, number, number, day.appearances)])


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "cache")


@pytest.fixture
def day():
    return season(2030)[0]


def test_they_are_added_to_retrosheets_edition_of_a_season(history, day):
    history.live.save([(day.date, 1, measured(day))])
    save(history, measured(day))
    order = np.argsort(-day.appearances["game"], kind="stable")
    renumbered = day.appearances[order]
    renumbered["game"] *= -1
    history.add_season(2030, GameTables(day.games, day.lineups, renumbered))
    assert not history.live.checksums()
    np.testing.assert_array_equal(speeds(history.season(2030)), speeds(measured(day))[:, order])


def test_players_who_meet_in_both_games_of_a_doubleheader_are_matched_in_order(history, day):
    opener, nightcap = measured(day), measured(day)
    nightcap.appearances["exit_speed"] += 1
    save(history, nightcap, number=2)
    save(history, opener)
    history.add_season(2030, GameTables.join([day, day]))
    expected = speeds(GameTables.join([opener, nightcap]))
    np.testing.assert_array_equal(speeds(history.season(2030)), expected)


def test_a_later_reading_without_measurements_does_not_erase_them(history, day):
    save(history, measured(day))
    save(history, day)
    history.live.save([(day.date, 1, day)])
    np.testing.assert_array_equal(speeds(history.season(2030)), speeds(measured(day)))


def test_new_measurements_and_births_outdate_only_the_checkpoints_that_they_bear_on(history, day):
    def fingerprints():
        return [history.fingerprints()(when) for when in (day.date - date.resolution, day.date)]

    before = fingerprints()
    save(history, measured(day))
    after = fingerprints()
    assert before[0] == after[0] and before[1] != after[1]
    history.add_births({1: date(2000, 1, 1)})
    assert not set(after) & set(fingerprints())


def test_reading_the_history_makes_no_folder_for_them(history, tmp_path, day):
    history.live.save([(day.date, 1, day)])
    assert len(list(history.days())) == 1 and history.fingerprints()
    assert not (tmp_path / "measurements").exists()


def track(player):
    """From now on the league's box scores carry measurements."""
    read = player.league.real.box_score
    player.league.real.box_score = lambda game: replace(read(game), play=measured(read(game).play))


def measured_days(player):
    days = History(player.settings.cache).days(after=FIRST_DAY - date.resolution)
    return [day.date for day in days if not np.isnan(day.appearances["fastball_speed"]).any()]


def test_they_outlast_the_cache(player):
    plain = player.league.real.box_score
    track(player)
    player.run(at("09:00"))
    player.league.real.box_score = plain
    shutil.rmtree(player.settings.cache)
    player.run(at("09:30"))
    assert measured_days(player) == [YESTERDAY]


def test_a_damaged_file_is_set_aside_and_refilled_from_the_cache(player, caplog):
    track(player)
    player.run(at("09:00"))
    folder = player.settings.state / "measurements"
    (folder / "tracking.db").write_bytes(b"not a database" * 999)
    player.run(at("09:00", later=1))
    assert (folder / "damaged-1.db").exists() and "was damaged" in caplog.text
    held = History(player.settings.cache).measurements.held(YESTERDAY, YESTERDAY)
    assert held and not player.run_state.problems


@pytest.fixture
def upgraded(player, monkeypatch):
    """Games in the cache, and no measurements or birth dates."""
    shutil.rmtree(player.settings.state / "measurements")
    (player.settings.cache / "births.npz").unlink(missing_ok=True)
    monkeypatch.setattr(measurements, "REFETCHES_A_DAY", 30)
    track(player)
    return player


def test_after_an_upgrade_the_season_is_read_again_a_little_each_day(upgraded, caplog):
    caplog.set_level("INFO", "picker")
    live, asked = History(upgraded.settings.cache).live, upgraded.league.asked
    cached = len(live.held(FIRST_DAY, DAY))
    upgraded.run(at("09:00"))
    upgraded.run(at("09:30"))
    assert asked["box_score"] == 30 + len(live.held(YESTERDAY, YESTERDAY))
    assert f"The other {cached - 30} follow" in caplog.text
    assert YESTERDAY - date.resolution in measured_days(upgraded)
    assert FIRST_DAY not in measured_days(upgraded)

    for later in (1, 2, 3):
        upgraded.run(at("09:00", later=later))
    assert measured_days(upgraded) == list(live.checksums())
    assert asked["box_score"] == len(live.held(FIRST_DAY, date.max))  # each game once


def test_a_game_that_cannot_be_read_again_is_no_problem_and_is_left_alone(upgraded):
    live = History(upgraded.settings.cache).live
    _, newest = max(live.held(FIRST_DAY, DAY))
    upgraded.league.broken.add(newest)
    for later in (0, 1):
        assert upgraded.run(at("09:00", later=later)) and not upgraded.run_state.problems
    assert upgraded.cache_state.refetch_failed == [newest]
    assert len(measured_days(upgraded)) > 5


def test_after_an_upgrade_birth_dates_are_fetched_once(upgraded):
    batter = int(History(upgraded.settings.cache).season(DAY.year).lineups["batter"][0])
    upgraded.league.real.register = lambda: Register({}, {batter: date(2015, 1, 1)})
    with upgraded.context() as context:
        context.cache_state.births_asked = None
        context.save_state()
    for later in (0, 1):
        upgraded.run(at("09:00", later=later))
    rows = History(upgraded.settings.cache).season(DAY.year).appearances
    assert upgraded.league.asked["register"] == 1
    assert (
        (rows["batter_born"] == date(2015, 1, 1).toordinal()) == (rows["batter"] == batter)
    ).all()


def test_mlbs_measurements_find_their_plate_appearances_in_retrosheets_files(shared, history):
    history.import_paths([shared / "data" / "retrosheet" / "2024eve.zip"])
    add_register(history, shared / "data")
    add_measurements(history, shared / "data", range(2024, 2025))
    rows = history.season(2024).appearances
    has_speed = ~np.isnan(rows["exit_speed"])
    assert has_speed[rows["outcome"] <= 5].mean() > 0.99
    assert has_speed[rows["outcome"] == 6].mean() < 0.002  # a strikeout has none
    assert rows["batter_born"].all()
