import numpy as np
import pytest

from picker.render.reasons import reason_text
from picker.strategy.looks import Looks
from picker.strategy.outcomes import PickProbs
from picker.strategy.waiting import LineupNews
from tests.rule_fixtures import NOW, adviser, batter, hours, projected, steady_record

EVENING = [projected(number, 0.77, pass_chance=0.12) for number in range(11, 17)]


def test_it_waits_when_the_evening_should_offer_better_than_an_early_batter():
    early = [batter(1, 0.77, locks=1), batter(2, 0.77, locks=1)]
    today = adviser(0)
    advice = today.advise([*early, *EVENING], NOW)
    assert today.value(early) > advice.goal_chance
    assert set(advice.picks) <= set(EVENING)
    assert advice.wait_until == hours(6)
    assert "more than taking 77% and 77% in an early game" in reason_text(advice.reason)


def test_it_commits_to_early_batters_whom_the_evening_is_unlikely_to_match():
    early = (batter(1, 0.83, locks=1), batter(2, 0.82, locks=1))
    advice = adviser(0).advise([*early, *EVENING], NOW)
    assert (advice.picks, advice.wait_until) == (early, None)


def test_when_the_other_lineups_come_before_the_lock_it_holds_the_confirmed_and_looks_again():
    confirmed = (batter(1, 0.74, locks=7), batter(2, 0.74, locks=7))
    advice = adviser(0).advise([*confirmed, *EVENING], NOW)
    assert (advice.picks, advice.wait_until) == (confirmed, hours(6))


@pytest.mark.parametrize(("locks", "look"), [(8, 6), (1.5, 0.5), (0.75, 0.25), (0.2, 2 / 60)])
def test_a_projected_pick_is_looked_at_again_before_it_locks(locks, look):
    assert adviser(0).advise([projected(1, 0.8, locks=locks)], NOW).wait_until == hours(look)


def test_a_pass_is_looked_at_again_only_if_a_lineup_could_well_overturn_it():
    near, far = (adviser(30).advise([projected(1, p, pass_chance=0.2)], NOW) for p in (0.75, 0.68))
    assert (near.action, near.wait_until) == ("pass", hours(6))
    assert (far.action, far.wait_until) == ("pass", None)


def test_advice_stands_against_a_trivial_gain_with_fresh_figures():
    held, today = batter(1, 0.83), adviser(30)
    advice = today.advise([batter(2, 0.833)], NOW, keep=[held])
    assert (advice.picks, advice.goal_chance) == ((held,), today.value([held]))
    assert "Nothing is clearly better than the earlier pick, at 83%." in reason_text(advice.reason)


def test_a_gain_too_small_for_a_message_at_0_is_worth_one_at_56():
    held, better = batter(1, 0.82), batter(2, 0.83)
    assert adviser(0).advise([better], NOW, [held, batter(3, 0.82)]).picks[0] == held
    assert adviser(56).advise([held, better], NOW, [held]).picks == (better,)


def test_advice_changes_at_any_streak_for_a_clear_gain():
    held, better = [batter(1, 0.72), batter(2, 0.8)], batter(3, 0.79)
    assert adviser(0).advise([*held, better], NOW, held).picks == (held[1], better)


def test_a_pass_stands_until_a_batter_is_clearly_worth_the_risk():
    today = adviser(56, record=steady_record([0.77, 0.77]))
    assert today.advise([batter(1, 0.772)], NOW, keep=()).action == "pass"
    assert today.advise([batter(1, 0.8)], NOW, keep=()).action == "single"


def test_a_projected_pick_is_kept_while_there_is_time_to_see_his_lineup_and_no_longer():
    held = [projected(number, 0.78, locks=4, pass_chance=0.12) for number in (1, 2)]
    posted = [batter(number, 0.78, locks=4) for number in (3, 4)]
    assert adviser(0).advise(held + posted, NOW, held).picks == tuple(held)
    assert adviser(0).advise(held + posted, hours(3.5), held).picks == tuple(posted)


def test_an_evening_pick_is_not_given_up_for_an_early_one_that_waiting_would_match():
    early = [batter(1, 0.81, locks=1), batter(2, 0.81, locks=1)]
    assert adviser(0).advise(early + EVENING, NOW).picks == tuple(early)
    assert adviser(0).advise(early + EVENING, NOW, EVENING[:2]).picks == tuple(EVENING[:2])


def test_a_pick_that_has_locked_stands_whatever_comes():
    locked = batter(1, 0.6, locks=-1)
    advice = adviser(3).advise([batter(2, 0.85)], NOW, [locked])
    assert (advice.picks, advice.backup, advice.wait_until) == ((locked,), None, None)


def test_the_news_that_lineups_bring_is_measured_from_the_record():
    record = steady_record([0.78, 0.76, 0.3], mornings=[0.77, 0.77, 0.77])
    record["started"][2::3], record["pass_chance"][2::3] = False, 0.6
    news = LineupNews.of(record)
    assert (news.bench_p, news.bench_pass, news.surprise) == pytest.approx((0.3, 0.6, 0.01))


def test_the_scenarios_average_out_to_the_projection():
    news = LineupNews(starter_pass=0, bench_pass=0.8, bench_p=0.25)
    hit, void = 0.75 * 0.8 + 0.25 * 0.2 * 0.25, 0.25 * 0.8
    assert np.ravel(news.split(PickProbs(np.array([hit]), np.array([void])))) == pytest.approx(
        [0.75, 0.8]
    )
    posted = news.scenarios(
        [projected(1, hit / (1 - void), pass_chance=void)], Looks.after(NOW, None)
    ).posted.hit
    assert ((posted > 0).mean(), posted[posted > 0].mean()) == pytest.approx((0.75, 0.8), abs=0.002)


def test_a_change_that_the_next_lineup_might_undo_is_held_until_it_is_out():
    held, better, today = batter(1, 0.82, locks=4), batter(2, 0.83, locks=4), adviser(56)
    advice = today.advise([held, better, projected(3, 0.83, locks=4)], NOW, [held])
    assert (advice.picks, advice.wait_until) == ((held,), hours(2))
    assert reason_text(advice.reason).endswith("stay with the earlier pick, at 82%.")
    assert today.advise([held, better], hours(2), [held]).picks == (better,)
