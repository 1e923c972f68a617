import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from picker.errors import PickerError
from picker.render.reasons import reason_text
from picker.strategy.advice import Reason
from tests.rule_fixtures import NO_RECORD, NOW, adviser, batter, projected, steady_record

GOOD_DAY = [batter(1, 0.82), batter(2, 0.81), batter(3, 0.78), batter(4, 0.7)]
POOR_DAY = [batter(1, 0.74), batter(2, 0.72)]
STEADY = steady_record([0.77, 0.77])


def picked(advice):
    return [pick.batter_id for pick in advice.picks]


def test_with_nothing_to_lose_even_a_poor_day_is_doubled():
    advice = adviser(0, record=steady_record([0.8, 0.8])).advise(POOR_DAY, NOW)
    assert (advice.action, picked(advice), advice.wait_until) == ("double", [1, 2], None)
    assert reason_text(advice.reason) == (
        "This is for a streak of 0 with 80 days left. "
        "A second pick is worth making at 44% or better, and these two are at 74% and 72%."
    )


def test_a_long_streak_passes_a_poor_day_and_says_what_it_needs():
    advice = adviser(24, record=STEADY).advise(POOR_DAY, NOW)
    assert reason_text(advice.reason).endswith(
        "A pick is worth making at 77% or better, and today's best is at 74%."
    )
    assert (advice.action, advice.backup, advice.close_call) == ("pass", None, False)
    chances = advice.alternatives
    assert advice.win_chance == chances["pass"] > chances["single"] > chances["double"]


def test_a_close_call_is_flagged_and_shown_with_a_decimal():
    advice = adviser(56, record=STEADY).advise([batter(1, 0.772)], NOW)
    assert advice.close_call
    assert reason_text(advice.reason).endswith(
        "One pick is worth making at 77.0% or better, and he is at 77.2%. One hit makes 57."
    )


def test_teammates_can_be_a_better_pair_than_the_top_two():
    slate = [batter(1, 0.8, team=1), batter(2, 0.783), batter(3, 0.78, team=1)]
    assert picked(adviser(2).advise(slate, NOW)) == [1, 3]


def test_opponents_get_no_credit_for_sharing_a_game():
    slate = [batter(1, 0.8), batter(2, 0.783), batter(3, 0.78, game=1)]
    assert picked(adviser(2).advise(slate, NOW)) == [1, 2]


def test_a_batter_is_never_paired_with_himself_in_a_doubleheader():
    twice = [batter(1, 0.85, game=1), batter(1, 0.85, game=2)]
    assert picked(adviser(0).advise([*twice, batter(3, 0.7)], NOW)) == [1, 3]
    assert set(adviser(0).advise(twice, NOW).alternatives) == {"pass", "single"}


def test_a_likely_pass_is_not_free_when_a_confirmed_batter_is_nearly_as_good():
    slate = [projected(1, 0.8, locks=3, pass_chance=0.3), batter(2, 0.78), batter(3, 0.77)]
    assert picked(adviser(0).advise(slate, NOW)) == [2, 3]


def test_a_locked_game_is_never_advised():
    assert picked(adviser(0).advise([batter(1, 0.9, locks=0), batter(2, 0.7)], NOW)) == [2]


def test_the_saver_makes_a_double_right_at_15_and_a_single_right_at_14():
    assert adviser(15, saver=True).advise(GOOD_DAY, NOW).action == "double"
    assert adviser(14, saver=True).advise(GOOD_DAY, NOW).action == "single"
    assert adviser(14, saver=False).advise(GOOD_DAY, NOW).action == "double"


def test_on_the_last_day_one_short_any_batter_will_do_and_two_short_takes_a_double():
    one_short, two_short = (adviser(n, days=1).advise(POOR_DAY, NOW) for n in (56, 55))
    assert (one_short.action, one_short.win_chance) == ("single", pytest.approx(0.74))
    assert (two_short.action, two_short.win_chance) == ("double", pytest.approx(0.74 * 0.72))
    assert "on the last day. Only a double keeps 57 in reach." in reason_text(two_short.reason)


@pytest.mark.parametrize(
    ("streak", "best", "days", "goal", "news"),
    [
        (2, 12, 20, 20, "A streak of 57 is out of reach, so the goal is now 20. "),
        (2, 25, 20, 26, "A streak of 57 is out of reach, so the goal is now 26. "),
        (2, 7, 5, 8, "A streak of 57 is out of reach, so the goal is now 8. "),
        (57, 57, 20, 58, "You have reached 57, so the goal is now 58. "),
        (70, 0, 20, 71, "You have reached 57, so the goal is now 71. "),
        (3, 60, 90, 61, "You have reached 57, so the goal is now 61. "),
    ],
)
def test_when_the_target_is_settled_it_plays_for_the_next_best_thing(
    streak, best, days, goal, news
):
    advice = adviser(streak, best=best, days=days).advise(GOOD_DAY, NOW)
    assert (advice.goal, advice.win_chance) == (goal, float("reached" in news))
    assert 0 < advice.goal_chance < 1
    assert reason_text(advice.reason).startswith(news)


def test_the_target_is_played_for_while_doubles_every_day_would_reach_it():
    assert [adviser(streak, days=20).goal for streak in (17, 16)] == [57, 20]


def test_with_nothing_left_to_play_for_it_still_names_the_likeliest_batter():
    advice = adviser(1, best=30, days=2).advise(POOR_DAY, NOW)
    assert (picked(advice), advice.goal_chance, advice.backup.batter_id) == ([1], 0, 2)
    assert "out of reach, and there is no time left for a new best." in reason_text(advice.reason)


@pytest.mark.parametrize("record", [NO_RECORD, steady_record([1.0, 1.0])], ids=["usual", "sure"])
def test_a_target_that_is_all_but_certain_still_gets_the_best_batter(record):
    advice = adviser(0, target=1, days=183, record=record).advise(GOOD_DAY, NOW)
    assert (picked(advice), advice.win_chance) == ([1], pytest.approx(1))


def test_no_candidates_is_a_pass():
    advice = adviser(5).advise([], NOW)
    assert (advice.action, advice.reason.code) == ("pass", "no_batters")
    assert advice.alternatives == {"pass": advice.win_chance}


def test_a_target_below_one_is_refused():
    with pytest.raises(PickerError, match="1 or more"):
        adviser(target=0)


def test_the_backup_locks_no_earlier_than_the_picks_where_possible():
    picks, early = GOOD_DAY[:2], batter(8, 0.79, locks=1)
    assert adviser(0).advise([*picks, early, batter(9, 0.75, locks=4)], NOW).backup.batter_id == 9
    assert adviser(0).advise([*picks, early], NOW).backup == early


def test_there_is_no_backup_when_a_pass_would_beat_him():
    advice = adviser(40).advise([batter(1, 0.84), batter(2, 0.7)], NOW)
    assert (picked(advice), advice.backup) == ([1], None)


@pytest.mark.parametrize("streak", [0, 4, 14, 15, 30, 56])
def test_no_entry_on_a_full_slate_beats_the_advice(streak):
    random, today = np.random.default_rng(streak), adviser(streak, saver=True)
    figures = zip(random.normal(0.75, 0.03, 60), random.beta(0.4, 4, 60), strict=True)
    slate = [batter(n + 1, p, team=n // 5 + 1, pass_chance=q) for n, (p, q) in enumerate(figures)]
    entries = [entry for size in range(3) for entry in combinations(slate, size)]
    assert today.advise(slate, NOW).goal_chance == pytest.approx(
        max(map(today.value, entries)), 1e-12
    )


candidates = st.builds(
    batter,
    st.integers(1, 6),
    st.floats(0, 1),
    locks=st.sampled_from([-1, 0.05, 1, 4, 8, 11]),
    game=st.integers(1, 4),
    pass_chance=st.floats(0, 1),
    confirmed=st.booleans(),
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.integers(1, 200),
    st.integers(0, 60),
    st.integers(1, 183),
    st.lists(candidates, max_size=8, unique_by=lambda one: one[:2]),
    st.booleans(),
)
def test_any_situation_gets_advice_that_can_be_followed(target, streak, days, slate, had_passed):
    today = adviser(streak, target=target, days=days, saver=True, record=NO_RECORD)
    advice = today.advise(slate, NOW, () if had_passed else None)
    assert len(set(picked(advice))) == len(advice.picks)
    assert all(pick in slate and pick.locks_at > NOW for pick in advice.picks)
    assert all(0 <= chance <= 1 + 1e-12 for chance in advice.alternatives.values())
    assert advice.backup is None or advice.backup.batter_id not in picked(advice)
    assert Reason(*json.loads(json.dumps(advice.reason))) == advice.reason
    text = reason_text(advice.reason)
    assert text[0].isupper() and text.endswith(".") and len(text) <= 250
    if advice.wait_until:
        assert advice.wait_until > NOW
        assert all(advice.wait_until < pick.locks_at for pick in advice.picks)
    assert today.advise(slate, NOW, advice.picks).picks == advice.picks


def test_a_player_who_enters_one_batter_in_both_games_is_quoted_a_true_chance():
    twice = [batter(1, 0.8, game=1), batter(1, 0.7, game=2)]
    assert adviser(55, days=1).win_chance(twice) == pytest.approx(0.8 * 0.7)


def test_a_pass_never_names_a_bar_that_two_batters_seem_to_clear():
    at_15 = adviser(15, saver=True, record=STEADY)
    doubtful = [projected(number, 0.78, pass_chance=0.3) for number in (1, 2)]
    advice = at_15.advise(doubtful, NOW)
    assert advice.action == "pass" and "two sure starters at 7" in reason_text(advice.reason)
    assert "two batters at 7" in reason_text(at_15.advise(POOR_DAY, NOW).reason)
