from datetime import date, timedelta

import numpy as np
import pytest

from picker.contest.streak import Standing
from picker.strategy.future_days import GameDay, daily_best, usual_season
from picker.strategy.past_forecasts import with_lineups_known
from picker.strategy.solver import Outlook
from tests.rule_fixtures import (
    NO_RECORD,
    NOW,
    VARIED,
    adviser,
    batter,
    past_dates,
    past_day,
    steady_record,
    varied_record,
)

AFTERNOON, NIGHT = 13 * 60, 19 * 60
A_DAY = date(2024, 6, 1)


def chance(record, calendar=None, target=30):
    return Outlook.solve(target, calendar or usual_season(), record).chance(Standing())


def month(number, games=15):
    return [GameDay(date(2025, number, 1) + timedelta(days=n), games) for n in range(30)]


def test_a_record_that_never_varies_gives_the_flat_chance():
    flat = Outlook.flat(30, 183, 0.76).chance(Standing())
    assert chance(steady_record([0.76, 0.76])) == pytest.approx(flat)


def test_small_slates_to_come_are_drawn_from_small_slates_past():
    days = [
        past_day(day, [0.7, 0.7], games=3) if n % 2 else past_day(day, [0.8, 0.8])
        for n, day in enumerate(past_dates())
    ]
    for games, p in ((3, 0.7), (15, 0.8)):
        flat = Outlook.flat(10, 30, p).chance(Standing())
        assert chance(np.concatenate(days), month(6, games), 10) == pytest.approx(flat, rel=0.02)


def test_a_cold_april_to_come_is_drawn_more_from_aprils_past():
    record = np.concatenate(
        [past_day(day, [0.7 if day.month < 6 else 0.8] * 2) for day in past_dates()]
    )
    assert chance(record, month(4), 20) < 0.9 * chance(record, month(8), 20)


def test_days_off_lower_the_chance_and_days_without_games_do_not_count():
    season = usual_season()
    emptied = [day._replace(games=0) for day in season[:20]] + season[20:]
    assert chance(VARIED, emptied) == chance(VARIED, season[20:]) < chance(VARIED, season)


def test_an_empty_record_stands_on_the_prior_days_and_a_short_one_leans_on_it():
    prior = chance(NO_RECORD)
    assert 0.02 < prior < 0.15
    rosy = [chance(steady_record([0.85, 0.85], days)) for days in (1, 30, 366)]
    assert prior < rosy[0] < 1.5 * prior < rosy[1] < rosy[2]


def test_a_small_league_with_one_batter_a_day_is_never_doubled():
    record = steady_record([0.8], games=1)
    assert chance(record, month(6, games=1)[:5], target=5) == pytest.approx(0.8**5)
    assert chance(record, month(6, games=1)[:5], target=6) == 0


def test_a_record_found_to_be_overstated_lowers_thresholds_and_odds():
    before, after = (Outlook.solve(57, usual_season(100), varied_record(p)) for p in (0.8, 0.77))
    assert after.chance(Standing()) < before.chance(Standing()) / 3
    assert after.thresholds(False)[30].single < before.thresholds(False)[30].single - 0.02


@pytest.mark.parametrize("streak", [3, 8, 20, 40])
def test_the_advice_turns_exactly_at_the_thresholds(streak):
    _, single, double = Outlook.solve(57, usual_season(79), VARIED).thresholds(False)[streak]

    def action(*chances):
        return adviser(streak).advise([batter(n + 1, p) for n, p in enumerate(chances)], NOW).action

    assert [action(single - 0.001), action(single + 0.001)] == ["pass", "single"]
    assert action(double - 0.001, double - 0.001) != "double"
    assert action(double + 0.001, double + 0.001) == "double"


def test_a_second_pick_is_never_worth_it_one_short_of_the_target():
    assert Outlook.flat(57, 50, 0.78).thresholds(False)[56].double is None


def test_a_double_across_the_day_takes_its_late_batter_as_he_looked_at_the_early_lock():
    day = past_day(A_DAY, [0.8, 0.79], starts=[AFTERNOON, NIGHT], mornings=[0.8, 0.7])
    assert daily_best(day).outcomes[0, 2, 2] == pytest.approx(0.8 * 0.7)
    assert daily_best(with_lineups_known(day)).outcomes[0, 2, 2] == pytest.approx(0.8 * 0.79)


def test_past_days_are_played_without_seeing_lineups_that_were_not_yet_out():
    starts, mornings = [AFTERNOON, NIGHT], [0.76, 0.72]
    days = [
        past_day(day, [0.76, 0.79 if n % 2 else 0.65], starts=starts, mornings=mornings)
        for n, day in enumerate(past_dates(10))
    ]
    assert daily_best(np.concatenate(days)).outcomes[:, 1, 1] == pytest.approx([0.76] * 10)


def test_a_batter_left_out_or_playing_twice_is_not_on_offer_twice():
    day = past_day(A_DAY, [0.9, 0.8, 0.8, 0.7])
    day["started"][0], day["batter"][2] = False, day["batter"][1]
    _, single, double = daily_best(day).outcomes[0]
    assert (single[1], double[2]) == pytest.approx((0.8, 0.8 * 0.7))


def test_the_usual_season_has_as_many_days_as_asked():
    assert [len(usual_season(days)) for days in (0, 1, 183, 400)] == [0, 1, 183, 400]


def test_a_league_that_has_lately_cooled_is_expected_to_stay_partly_so():
    cooled, recovered = steady_record([0.78, 0.78]), steady_record([0.78, 0.78])
    cooled["p"][-80:] = recovered["p"][366 - 80 : 366] = 0.74  # the same weeks, a year apart
    assert chance(cooled) < 0.8 * chance(recovered)
