"""Projections for the days after today."""

from datetime import timedelta
from itertools import pairwise

import numpy as np
import pytest

from picker.app.day import DayState
from picker.app.week import get_week
from picker.baseball import GAME
from picker.forecast.days_ahead import corrected
from picker.forecast.rotations import with_guessed_starters
from picker.render.week import week_lines
from picker.sources.league import SourceError
from picker.store.ledger.projections import guessed_starters, projected_at
from tests.harness import DAY, at

TOMORROW = DAY + timedelta(days=1)


def home_games(*starts):
    games = np.zeros(len(starts), GAME)
    games["home"], games["away"], games["number"] = 1, 2, 1
    games["day"], games["home_pitcher"] = zip(*starts, strict=True)
    return games


PAST = home_games(*((day, 10 + day) for day in range(1, 6)))


def guesses(*starts, past=PAST):
    return with_guessed_starters(home_games(*starts), past)["home_pitcher"].tolist()


def test_a_rotation_takes_turns():
    assert guesses(*((day, 0) for day in range(6, 13))) == [11, 12, 13, 14, 15, 11, 12]


def test_a_named_starter_is_kept_and_not_guessed_for_a_day_near_his_own():
    assert guesses((7, 0), (8, 11)) == [12, 11]


def test_nobody_is_guessed_before_a_rotation_has_been_seen():
    assert guesses((8, 0), past=PAST[:2]) == [0]


def test_a_run_projects_seven_days_apart_from_its_forecasts(advised):
    days = [day for (day,) in advised.rows("SELECT DISTINCT date FROM projections")]
    assert days == [str(DAY + timedelta(days=n)) for n in range(1, 8)]
    assert advised.rows("SELECT max(date) FROM graded_forecasts") == [(str(DAY),)]
    with advised.context() as context:
        batters = DayState(context, DAY + timedelta(days=4)).batters
        assert all(each.name and each.starter for each in batters.values())
        assert batters
        assert guessed_starters(context.db, DAY + timedelta(days=4)) == set(batters)


def test_tomorrow_is_renewed_for_the_evening_with_its_named_starters(advised):
    advised.run(at("20:00"))
    with advised.context() as context:
        assert projected_at(context.db, TOMORROW) == at("20:00")
        assert projected_at(context.db, TOMORROW + timedelta(days=1)) == at("09:00")
        assert not guessed_starters(context.db, TOMORROW)
    advised.league.asked.clear()
    advised.run(at("20:20"))
    assert advised.league.asked["slate"] == 1  # today's alone


def test_a_failure_to_read_tomorrow_keeps_the_old_projections_and_todays_run(advised):
    real = advised.league.real.slate

    def only_today(day):
        if day > DAY:
            raise SourceError("Could not get the schedule.")
        return real(day)

    advised.league.real.slate = only_today
    advised.run(at("20:00"))
    with advised.context() as context:
        assert projected_at(context.db, TOMORROW) == at("09:00")
        assert context.run_state.problems == []


def test_a_chance_fades_with_the_days_and_with_a_guessed_starters_part():
    chances = np.full(4, 0.78), np.full(4, 0.05), np.full(4, 0.95)
    p, passes, starts = corrected(*chances, np.array([0, 1, 7, 7]), np.array([0, 0, 0, 0.2]))
    assert p[0] == pytest.approx(0.78)
    assert (np.diff(p) < 0).all()
    assert passes[2] > passes[1] > 0.05
    assert starts[2] < starts[1] < 0.95


def test_the_week_has_seven_days_best_batter_first_and_changes_nothing(advised):
    before, week = advised.dump(), advised.json("week")
    assert advised.dump() == before
    assert [day["date"] for day in week] == [str(DAY + timedelta(days=n)) for n in range(7)]
    assert week[0]["picks"] == advised.json("today")["picks"]
    for day in week:
        chances = [batter["p"] for batter in day["candidates"]]
        assert chances == sorted(chances, reverse=True)
        assert day["play_chance"] > 0.9  # at a streak of 0
    assert week[4]["candidates"][0]["name"] in advised.cli("week")


def test_a_trips_picks_suppose_that_the_earlier_ones_hit(advised):
    batter = advised.json("week")[2]["candidates"][5]
    advised.cli("pick", batter["batter_id"], "--date", DAY + timedelta(days=2))
    week = advised.json("week")
    assert (week[2]["entered"], week[2]["picks"][0]["name"]) == (True, batter["name"])
    for day, next_day in pairwise(week):
        assert next_day["advised_for"] == day["advised_for"] + len(day["picks"])
    with advised.context() as context:
        lines = week_lines(get_week(context, refresh=False), None)
    assert batter["name"] in lines[2]
    assert "(entered)" in lines[2]


def test_a_long_streak_makes_days_less_likely_to_be_played(advised):
    def days_to_play():
        return sum(day["play_chance"] for day in advised.json("week"))

    at_none = days_to_play()
    advised.cli("streak", "set", 50)
    assert days_to_play() < at_none - 2


def test_the_week_honours_a_pause_his_hours_and_whom_he_avoids(advised):
    best = advised.json("week")[3]["candidates"][0]
    advised.cli("avoid", best["name"])
    advised.cli("pause", "--until", TOMORROW)
    week = advised.json("week")
    assert best["name"] not in str(week[1:])
    assert [(day["paused"], day["play_chance"]) for day in week[:2]] == [(True, 0)] * 2
    too_late = advised.json("week", env={"PICKER_HOURS": "23:30-23:45"})
    assert [day["play_chance"] for day in too_late] == [0] * 7


def test_the_week_refreshes_stale_projections_at_a_few_requests(small):
    small.at("2040-04-01T09:00").call("run")
    small.standin.requests.clear()
    week = small.at("2040-04-01T18:00").call_json("week")
    assert not week[1]["candidates"][0]["starter_guessed"]
    assert week[5]["candidates"][0]["starter_guessed"]
    assert sum("date=2040-04-02" in path for path in small.standin.requests) == 1
