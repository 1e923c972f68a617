from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from picker.contest.grading import Result
from picker.contest.streak import Played, Standing, StreakReset, fold, standing_on

HIT, MISS, PASS, PENDING = Result
START = date(2024, 4, 1)


def days(*results, start=START):
    return {start + timedelta(days=n): Played(day) for n, day in enumerate(results)}


def last(standings):
    return standings[max(standings)][1]


@pytest.mark.parametrize(
    ("streak", "results", "after", "saver_left"),
    [
        (5, [HIT, HIT], 7, True),
        (5, [HIT, PASS], 6, True),
        (5, [PASS, PASS], 5, True),
        (5, [], 5, True),
        (9, [HIT, MISS], 0, True),
        (10, [MISS], 10, False),
        (15, [HIT, MISS], 15, False),
        (12, [MISS, MISS], 12, False),
        (16, [MISS], 0, True),
        (56, [HIT, MISS], 0, True),
        (5, [HIT, PENDING], 5, True),
        (5, [MISS, PENDING], 0, True),
    ],
)
def test_a_day_moves_the_streak_by_the_rules(streak, results, after, saver_left):
    standing = Standing(streak, True, streak).after(results)
    assert (standing.streak, standing.saver) == (after, saver_left)


def test_the_saver_works_once_and_returns_with_the_next_season():
    season = days(*[[HIT, HIT]] * 5, [MISS], [MISS])
    assert last(fold(season, [])) == Standing(0, False, 10)
    assert last(fold(season | days([HIT], start=date(2025, 4, 1)), [])) == Standing(1, True, 1)


def test_only_hits_that_were_never_confirmed_count_as_assumed():
    played = {START: Played([HIT, HIT], confirmed=False), START + timedelta(1): Played([HIT])}
    assert last(fold(played, [])) == Standing(3, True, 3, assumed=2)


def test_a_correction_stands_whatever_happens_to_earlier_days():
    correction = StreakReset(START + timedelta(2), 20)
    for earlier in ([HIT], [MISS], []):
        assert last(fold(days([HIT], earlier, [HIT]), [correction])).streak == 21


def test_a_correction_keeps_the_saver_unless_it_names_it():
    spent = days(*[[HIT, HIT]] * 5, [MISS])
    day = START + timedelta(9)
    assert last(fold(spent, [StreakReset(day, 3)])).saver is False
    assert last(fold(spent, [StreakReset(day, 3, True)])).saver is True


def test_a_mistyped_correction_leaves_no_false_best_behind():
    corrections = [StreakReset(START + timedelta(3), 120), StreakReset(START + timedelta(4), 1)]
    assert last(fold(days([HIT, HIT], [MISS]), corrections)) == Standing(1, True, 2)


def test_a_correction_lapses_with_the_season():
    assert standing_on(date(2025, 4, 1), fold({}, [StreakReset(START, 30, False)])) == Standing()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.lists(st.sampled_from([HIT] * 6 + [MISS, PASS]), max_size=2), min_size=1))
def test_the_streak_is_the_hits_since_the_last_miss_that_was_not_saved(results):
    run, saves, best = [], 0, 0
    for day in results:
        if MISS not in day:
            run += [result for result in day if result == HIT]
        elif not saves and 10 <= len(run) <= 15:
            saves = 1
        else:
            run = []
        best = max(best, len(run))
    assert last(fold(days(*results), [])) == Standing(len(run), not saves, best)


def test_a_streak_made_of_hits_stays_the_best_when_it_is_corrected_away():
    corrected = fold(days([HIT, HIT], [HIT]), [StreakReset(START + timedelta(2), 0)])
    assert last(corrected) == Standing(0, True, 3)
