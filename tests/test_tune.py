import math
from typing import ClassVar

import numpy as np
import pytest

from picker.baseball import Outcome
from picker.forecast.model import Forecast
from picker.lab.tune import search
from picker.store.cache.history import History
from tests.lab_fixtures import figures, refusal, run, season, stored

FLAT = f"{__name__}:Flat"


class Flat:
    """The best `chance` is the hit rate of the seasons it is tuned on."""

    TUNABLE: ClassVar = {"chance": (0.1, 0.9), "idle": (0.0, 1.0)}

    def __init__(self, chance=0.3, idle=0.5):
        self.chance = chance

    def forecast(self, slate):
        return Forecast(np.full(len(slate.batters), self.chance))

    def learn(self, day):
        pass


class Keywords(Flat):
    def __init__(self, **constants):
        super().__init__(**constants)


class Backward(Flat):
    TUNABLE: ClassVar = {"chance": (0.9, 0.1)}


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    """Hardly anybody hits in 2031."""
    folder, barren = stored(tmp_path_factory.mktemp("lab"), 2029, 2030), season(2031)
    barren.appearances["outcome"][barren.appearances["inning"] > 1] = Outcome.OUT
    History(folder / "cache").add_season(2031, barren)
    return folder


def test_the_search_finds_a_minimum_within_its_ranges_and_its_budget():
    tries = []

    def loss(point):
        tries.append(point)
        return math.log(point["k"] / 30) ** 2 + (point["home"] + 2) ** 2 + (point["carry"] - 3) ** 2

    best = search(loss, {"k": (1, 1000), "home": (-10, 10), "carry": (0, 1)}, {"k": 5}, 40)
    assert best == pytest.approx({"k": 30, "home": -2, "carry": 1}, rel=0.05)
    assert tries[0] == {"k": 5, "home": 0, "carry": 0.5}
    assert len(tries) <= 40


def test_tuning_sees_only_its_own_seasons_and_owns_up_when_later_ones_disagree(state):
    arguments = ["tune", "2030", "--model", FLAT, "--only", "chance", "--trials", "20"]
    tuning = figures(state, *arguments)
    baseline = figures(state, "backtest", "2030", "--model", FLAT, "--no-play")["baseline"]
    assert tuning["after"] == pytest.approx({"chance": baseline["overall"]["observed"]}, abs=0.01)
    assert tuning["later"]["seasons"] == [2031]
    assert tuning["tuned_on"]["gain"]["low"] > 0 > tuning["later"]["gain"]["high"]
    output = run(state, *arguments).stdout
    assert "no clear gain" in output
    assert max(map(len, output.splitlines())) <= 80


def test_the_constants_found_give_the_same_loss_in_a_backtest(state):
    tuning = figures(state, "tune", "2030", "--model", "elo,home=0", "--only", "k", "--trials", "4")
    assert tuning["model"].startswith("elo,home=0,k=")
    arguments = ["2031", "--model", tuning["model"], "--raw", "--no-play"]
    (result,) = figures(state, "backtest", *arguments)["results"]
    assert result["scores"]["log_loss"] == pytest.approx(tuning["later"]["after"])


def test_constants_taken_as_keywords_are_searched_from_mid_range(state):
    arguments = ["tune", "2030", "--model", f"{__name__}:Keywords", "--only", "chance"]
    tuning = figures(state, *arguments)
    assert tuning["before"] == {"chance": None}
    assert tuning["tuned_on"]["after"] == pytest.approx(tuning["tuned_on"]["constant"], abs=0.005)


def test_the_default_model_can_be_tuned(state):
    tuning = figures(state, "tune", "2030", "--trials", "2")
    assert tuning["tuned_on"]["after"] <= tuning["tuned_on"]["before"]
    assert tuning["after"].keys() == tuning["ranges"].keys() != set()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["2031", "--model", "elo"], "judged on seasons after 2031"),
        (["2030-2031", "--model", "elo", "--judge", "2031"], "judged on seasons after 2031"),
        (["2030", "--model", "elo", "--judge", "2035"], "No games are stored for 2035"),
        (["2029", "--model", "elo"], "Too little is stored"),
        (["2030", "--model", "power"], "nothing to tune"),
        (["2030", "--model", "elo", "--only", "q"], "Choose from k, carry"),
        (["2030", "--model", f"{__name__}:Backward"], "as (lowest, highest)"),
    ],
)
def test_a_mistake_gets_one_line_that_says_what_to_do(state, arguments, words):
    assert words in refusal(state, "tune", *arguments)
