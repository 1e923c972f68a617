"""Advice for a player who can look only at certain hours, and for the days ahead."""

from datetime import date, time, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from picker.contest.clock import eastern
from picker.contest.streak import Standing
from picker.strategy.advice import Adviser
from picker.strategy.future_days import GameDay, usual_season
from picker.strategy.hours import value_hours
from picker.strategy.solver import Outlook
from tests.rule_fixtures import (
    NO_RECORD,
    NOW,
    adviser,
    batter,
    hours,
    past_dates,
    past_day,
    projected,
    steady_record,
)

AFTERNOON, NIGHT = 13 * 60 + 10, 19 * 60 + 10
MORNING_LOOK, NOON_LOOK, EVENING_LOOK = (((minute, minute),) for minute in (540, 750, 1110))
EVENING = [projected(number, 0.77, pass_chance=0.12) for number in range(11, 17)]
EARLY = [batter(1, 0.77, locks=1), batter(2, 0.77, locks=1)]
# Two good batters in the afternoon and two fair ones at night, all doubtful in the morning.
SPLIT_DAYS = steady_record(
    [0.8, 0.8, 0.77, 0.77], starts=[AFTERNOON] * 2 + [NIGHT] * 2, mornings=[0.74] * 4
)


def between(first, last=None):
    return hours(first), hours(first if last is None else last)


def season(windows, days=60):
    return [day._replace(windows=windows) for day in usual_season(days)]


def chance(calendar, record=SPLIT_DAYS):
    return Outlook.solve(20, calendar, record).chance(Standing())


def flat(p, days=60):
    return pytest.approx(Outlook.flat(20, days, p).chance(Standing()))


@pytest.mark.parametrize(
    ("windows", "p"),
    [
        (None, 0.8),
        (NOON_LOOK, 0.8),
        (EVENING_LOOK, 0.77),
        (MORNING_LOOK, 0.74),
        (((-120, -60),), 0.74),
        (MORNING_LOOK + EVENING_LOOK, 0.77),
        (((AFTERNOON - 15,) * 2,), 0.8),
        (((AFTERNOON - 14,) * 2,), 0.74),
    ],
)
def test_later_days_are_worth_what_he_can_see_and_enter_at_his_looks(windows, p):
    assert chance(season(windows)) == flat(p)


def test_a_day_with_no_look_in_time_is_as_good_as_a_day_off():
    for windows in ((), ((23 * 60, 23 * 60),)):
        assert chance(season(windows)[:10] + season(None)[10:]) == flat(0.8, 50)


def test_he_does_not_wait_for_a_last_day_whose_games_start_before_he_looks():
    (last,) = season(EVENING_LOOK, 1)

    def action(last_start):
        later = [last._replace(last_start=last_start)]
        return Adviser(57, Standing(56), later, SPLIT_DAYS).advise([batter(1, 0.75)], NOW).action

    assert [action(NIGHT), action(AFTERNOON)] == ["pass", "single"]


def test_hours_by_weekday_meet_that_weekdays_start_times():
    record = np.concatenate(
        [
            past_day(day, [0.8, 0.8], starts=AFTERNOON if day.weekday() == 6 else NIGHT)
            for day in past_dates()
        ]
    )

    def free_on(weekday):
        days = season(EVENING_LOOK)
        return [
            day._replace(windows=None) if day.date.weekday() == weekday else day for day in days
        ]

    all_day = chance(season(None), record)
    assert chance(free_on(6), record) > 0.97 * all_day > 1.05 * chance(free_on(1), record)


def test_with_no_past_forecasts_hours_still_count():
    chances = [chance(season(each), NO_RECORD) for each in (MORNING_LOOK, NOON_LOOK, None)]
    assert chances[0] < chances[1] < chances[2]


def test_a_player_with_fewer_looks_is_less_choosy():
    always, mornings = (
        Outlook.solve(57, season(each, 100), SPLIT_DAYS).thresholds(False)[30].single
        for each in (None, MORNING_LOOK)
    )
    assert (always, mornings) == pytest.approx((0.8, 0.74), abs=0.005)


def test_he_waits_for_the_evening_only_if_he_can_look_then():
    waits = adviser(0).advise(EARLY + EVENING, NOW, windows=[between(7.5)])
    assert (waits.reason.code, waits.wait_until) == ("waiting", hours(7.5))
    for windows in ([], [between(2)], [between(9, 10)]):
        commits = adviser(0).advise(EARLY + EVENING, NOW, windows=windows)
        assert (commits.picks, commits.wait_until) == (tuple(EARLY), None)


def test_at_his_last_look_before_an_early_lock_a_projected_pair_is_weighed_against_waiting():
    early = [projected(number, 0.775, locks=4.5, pass_chance=0.12) for number in (1, 2)]
    assert adviser(0).advise(early + EVENING, NOW).picks == tuple(early)
    later = adviser(0).advise(early + EVENING, NOW, windows=[between(7.5)])
    assert set(later.picks) <= set(EVENING)


def test_doubt_about_a_lineup_counts_at_once_when_he_will_not_look_again():
    held = [projected(number, 0.78, locks=4, pass_chance=0.12) for number in (1, 2)]
    posted = [batter(number, 0.78, locks=4) for number in (3, 4)]
    assert adviser(0).advise(held + posted, NOW, held, [between(3)]).picks == tuple(held)
    assert adviser(0).advise(held + posted, NOW, held, []).picks == tuple(posted)


spans = st.tuples(st.floats(-2, 12), st.sampled_from([0, 0.5, 4]))
slates = st.lists(
    st.builds(
        batter,
        st.integers(1, 9),
        st.floats(0.7, 0.82),
        locks=st.sampled_from([0.1, 1, 2.5, 4, 8, 11]),
        pass_chance=st.sampled_from([0, 0.12]),
        confirmed=st.booleans(),
    ),
    max_size=8,
    unique_by=lambda one: one.batter_id,
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.sampled_from([0, 12, 40]), slates, st.lists(spans, max_size=3), st.integers(0, 3))
def test_he_is_never_sent_to_look_when_he_cannot(streak, slate, spans, kept):
    windows = [between(round(first, 1), round(first, 1) + length) for first, length in spans]
    advice = adviser(streak).advise(slate, NOW, slate[:kept] if kept < 3 else None, windows)
    message = adviser(streak).best_message_time(slate, NOW, windows)
    for moment in filter(None, [advice.wait_until, message]):
        assert moment >= NOW and any(start <= moment <= end for start, end in windows)
    if advice.wait_until:
        latest = advice.wait_until + timedelta(minutes=10)
        assert advice.wait_until > NOW and all(latest <= pick.locks_at for pick in advice.picks)


def test_the_message_waits_for_the_lineups_but_not_for_the_lock():
    assert hours(5) < adviser(0).best_message_time(EVENING, NOW, [between(0, 11)]) <= hours(6.1)
    late = [projected(number, 0.77, locks=10.5, pass_chance=0.12) for number in (21, 22)]
    assert adviser(0).best_message_time(EVENING[:2] + late, NOW, [between(6, 11)]) >= hours(7.5)


def test_the_message_comes_before_the_lock_of_batters_who_are_clearly_best():
    stars = [projected(number, 0.85, locks=3) for number in (1, 2)]
    assert adviser(0).best_message_time(stars + EVENING, NOW, [between(0, 11)]) <= hours(2.5)


def test_the_message_is_due_once_nothing_more_will_be_learned():
    assert adviser(0).best_message_time(EARLY, NOW, [between(-1, 11)]) == NOW


def test_no_message_is_timed_for_a_window_with_no_open_game():
    for windows in ([], [between(9, 10)], [between(-3, -2)]):
        assert adviser(0).best_message_time(EARLY + EVENING, NOW, windows) is None


def test_a_midday_look_is_worth_a_message_only_for_a_good_early_pick():
    def worthwhile(p, windows):
        early = [batter(number, p, locks=1) for number in (1, 2)]
        return adviser(30).message_time(early + EVENING, NOW, windows).worthwhile

    both = [between(0), between(7.5)]
    assert [worthwhile(0.83, both), worthwhile(0.72, both)] == [True, False]
    assert worthwhile(0.72, both[:1])


def test_the_extra_look_that_adds_most_is_the_one_that_sees_the_best_lineups():
    value = value_hours(20, Standing(), season(EVENING_LOOK), SPLIT_DAYS)
    assert value.share == pytest.approx(chance(season(EVENING_LOOK)) / chance(season(None)))
    assert AFTERNOON - 240 <= value.extra_look <= AFTERNOON - 15
    assert value.share_with_look == pytest.approx(1)
    assert value_hours(20, Standing(), season(NOON_LOOK), SPLIT_DAYS).extra_look is None
    assert value_hours(57, Standing(), season(NOON_LOOK, 5), SPLIT_DAYS) == (1, None, 1)


TODAY = date(2025, 7, 1)
DAYS_AHEAD = [GameDay(TODAY + timedelta(days=n), 15) for n in range(1, 80)]
# One day in four is good. A long streak waits for those.
RARELY_GOOD = np.concatenate(
    [past_day(day, [0.72 if n % 4 else 0.82]) for n, day in enumerate(past_dates())]
)


def slate_on(day, p):
    return [projected(1, p)._replace(locks_at=eastern(day, time(19)))]


def test_a_pass_comes_with_the_wait_for_a_good_day():
    wait = Adviser(57, Standing(52, False, 52), DAYS_AHEAD, RARELY_GOOD).expected_wait(TODAY)
    assert wait.days == pytest.approx(4, abs=0.4)
    assert wait.likely_day == TODAY + timedelta(days=3)


def test_forecasts_for_the_days_ahead_sharpen_the_wait():
    long_streak = Adviser(57, Standing(52, False, 52), DAYS_AHEAD, RARELY_GOOD)
    days = [day.date for day in DAYS_AHEAD[:6]]
    week = {day: slate_on(day, 0.86 if day == days[-1] else 0.7) for day in days}
    assert long_streak.expected_wait(TODAY, week).likely_day == days[-1]
    chances = [long_streak.play_chance(day, week[day]) for day in days]
    assert chances[0] == 0 and chances[-1] > 0.85


def test_no_day_is_expected_when_he_cannot_play_again():
    assert Adviser(57, Standing(56), [], RARELY_GOOD).expected_wait(TODAY) is None
    late = [day._replace(windows=((23 * 60, 23 * 60),)) for day in DAYS_AHEAD]
    tomorrow = late[0].date
    too_late = Adviser(57, Standing(56), late, RARELY_GOOD)
    assert (
        too_late.play_chance(tomorrow)
        == 0
        == too_late.play_chance(tomorrow, slate_on(tomorrow, 0.9))
    )
    assert too_late.play_chance(date(2026, 1, 1)) == 0


def test_a_pick_on_a_later_day_is_priced_with_the_days_left_after_it():
    today = Adviser(57, Standing(56), DAYS_AHEAD[:2], steady_record([0.8]))
    first, last = (today.on(day.date) for day in DAYS_AHEAD[:2])
    assert (first.value([]), last.value([])) == pytest.approx((0.8, 0))
    assert last.win_chance([batter(1, 0.7)]) == pytest.approx(0.7)
