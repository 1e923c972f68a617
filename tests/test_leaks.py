"""No result on or after a day may move a forecast for that day or an earlier one."""

from functools import cache

import numpy as np
import pytest

from picker.baseball import GameTables, Outcome
from picker.forecast.catalog import MODELS, default_constants
from picker.lab.models import ModelSpec
from picker.lab.walk import WalkForward
from tests.forecast_fixtures import measured
from tests.lab_fixtures import season

YEARS = (2030, 2031)
STATED = ["game", "batter", "p", "raw_p", "pass_chance"]


def eventful_season():
    """On one day a game is suspended. The next has the rest of it, and a doubleheader."""
    play = measured(season(YEARS[1], days=7))
    games, _, appearances = play.tables
    stopped_on, resumed_on = np.unique(games["day"])[3:5]
    stopped = games["game"][games["day"] == stopped_on][0]
    games["suspended"][games["game"] == stopped] = True
    rest = (appearances["game"] == stopped) & (appearances["inning"] > 4)
    appearances["day"][rest], appearances["resumed"][rest] = resumed_on, True

    opener = games["game"][games["day"] == resumed_on][-1]
    nightcap = GameTables(*(table[table["game"] == opener] for table in play.tables))
    for table in nightcap.tables:
        table["game"] = games["game"].max() + 1
    nightcap.games["number"] = 2
    assert rest.any() and len(nightcap.lineups) == 18
    return GameTables.join([play, nightcap]), {"suspension": stopped_on, "doubleheader": resumed_on}


def changed(play, day):
    late = play.appearances["day"] >= day
    hit = play.appearances["outcome"][late] <= Outcome.HOME_RUN
    play.appearances["outcome"][late] = np.where(hit, Outcome.STRIKEOUT, Outcome.HOME_RUN)
    for field in ("contact", "swings", "whiffs", "called_strikes"):
        play.appearances[field][late] = 1
    play.games["suspended"][play.games["day"] >= day] = False
    return play


def remeasured(play, day):
    late = play.appearances["day"] >= day
    play.appearances["exit_speed"][late] = play.appearances["exit_speed"][late][::-1]
    return play


def retimed(play, day):
    late = play.appearances["day"] >= day
    play.appearances["fastball_speed"][late] = play.appearances["fastball_speed"][late][::-1]
    return play


def reborn(play, day):
    play.appearances["batter_born"][play.appearances["day"] >= day] -= 1000
    return play


def deleted(play, day):
    return GameTables(play.games, play.lineups, play.appearances[play.appearances["day"] < day])


def forecasts(name, play, morning):
    # Refitting daily gives a fitted model every chance to use what it should not.
    constants = {"refit_days": 1} if "refit_days" in default_constants(name) else {}
    walk = WalkForward(ModelSpec(name, constants).build(), YEARS, YEARS[1:], morning=morning)
    for year, games in zip(YEARS, (season(YEARS[0], days=4), play), strict=True):
        walk.season(year, list(games.days()), lambda: None)
    return walk.forecasts()


@cache
def untouched(name, morning):
    return forecasts(name, eventful_season()[0], morning)


@pytest.mark.parametrize(
    ("name", "event", "tamper", "morning"),
    [
        *((name, "suspension", tamper, False) for name in MODELS for tamper in (changed, deleted)),
        *(
            (name, "doubleheader", tamper, False)
            for name in MODELS
            for tamper in (changed, deleted)
        ),
        *((name, "doubleheader", changed, True) for name in MODELS),
        *(
            ("ratings", event, tamper, morning)
            for event, morning in (
                ("suspension", False),
                ("doubleheader", False),
                ("doubleheader", True),
            )
            for tamper in (remeasured, retimed, reborn)
        ),
    ],
)
def test_results_from_a_day_on_move_only_later_forecasts(name, event, tamper, morning):
    play, days = eventful_season()
    before, after = untouched(name, morning), forecasts(name, tamper(play, days[event]), morning)
    known, same = (rows[rows["day"] <= days[event]] for rows in (before, after))
    assert known[STATED].tolist() == same[STATED].tolist()
    assert before["raw_p"][len(known) :].tolist() != after["raw_p"][len(same) :].tolist()


def test_a_morning_forecast_does_not_know_the_lineups_or_the_weather():
    play, days = eventful_season()
    day = days["doubleheader"]
    play.games["temperature"][play.games["day"] == day] += 30
    today = play.lineups["day"] == day
    play.lineups["slot"][today] = 10 - play.lineups["slot"][today]
    before, after = untouched("ratings", True), forecasts("ratings", play, True)
    assert (
        before[before["day"] == day][STATED].tolist() == after[after["day"] == day][STATED].tolist()
    )
