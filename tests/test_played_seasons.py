from datetime import date, timedelta

import numpy as np
import pytest

from picker.contest.streak import Standing
from picker.errors import PickerError
from picker.lab.play import expected_best, play_season
from picker.strategy.future_days import PastDays, usual_season
from picker.strategy.solver import Outlook
from tests.rule_fixtures import past_day, steady_record

PAST = steady_record([0.75, 0.75])


def season(results, p=0.9):
    days = [past_day(date(2025, 6, 1) + timedelta(days=n), [p, p]) for n in range(len(results))]
    rows = np.concatenate(days)
    rows["hit"] = np.ravel(results)
    return np.concatenate([PAST, rows])


def test_a_season_is_played_by_the_rules():
    results = [(1, 1), (1, np.nan), (1, 0), (0, 0), (1, 1), (1, 1), (1, 1)]
    played = play_season(season(results), 2025, target=6)
    assert (played.best_streak, played.streaks) == (6, [3, 6])
    assert (played.picks, played.hits, played.misses, played.passes) == (14, 10, 3, 0)


def test_opening_day_knows_nothing_of_the_season_to_come():
    played = play_season(season([(1, 1)] * 12, p=0.99), 2025, target=10)
    assert played.win_chance == pytest.approx(Outlook.flat(10, 12, 0.75).chance(Standing()))


def test_a_first_season_is_played_on_the_prior_days():
    played = play_season(season([(1, 1)] * 5)[len(PAST) :], 2025)
    assert played.best_streak >= 5
    assert played.win_chance == 0 < played.expected_best


def test_a_year_with_no_forecasts_is_refused():
    with pytest.raises(PickerError, match="2031"):
        play_season(PAST, 2031)


def test_the_expected_best_streak_of_two_days_is_what_the_arithmetic_gives():
    # For a target of 4 only doubles will do. After a miss the goal is 1, and a single is best.
    both = 0.75**2
    exact = both * (both * 4 + (1 - both) * 2) + (1 - both) * 0.75
    assert expected_best(4, PastDays(PAST).sample(usual_season(2))) == pytest.approx(exact, abs=0.1)
