"""Projections for the days after today."""

from datetime import timedelta

import numpy as np

from picker.app.day import DayState
from picker.baseball import GAME
from picker.forecast.rotations import with_guessed_starters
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
