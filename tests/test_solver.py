from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from picker.baseball import BattingLine
from picker.contest.grading import Result, grade
from picker.contest.streak import Standing
from picker.errors import PickerError
from picker.strategy.future_days import usual_season
from picker.strategy.outcomes import PASS, TEAMMATE_CORRELATION, PickProbs
from picker.strategy.solver import Outlook
from tests.rule_fixtures import NOW, adviser, batter, past_dates, past_day

quickly = settings(derandomize=True, max_examples=40, deadline=None, database=None)
NO_SAVER = Standing(saver=False)


def sure_to_bat(chances):
    return PickProbs.of(np.array(chances), np.zeros(len(chances)))


def test_always_one_pick_at_80_percent_matches_the_published_chance():
    day = sure_to_bat([0.8]).single()[None]
    assert Outlook.over(57, [day] * 183).chance(NO_SAVER) == pytest.approx(7.841970591e-5, rel=1e-9)


@pytest.mark.parametrize(("days", "chance"), [(182, 5.315868e-4), (183, 5.370166e-4)])
def test_passing_on_a_uniform_best_pick_matches_the_published_chance(days, chance):
    singles = sure_to_bat(0.78 + 0.07 * (np.arange(1500) + 0.5) / 1500).single()
    day = np.stack([np.tile(PASS, (len(singles), 1)), singles])
    assert Outlook.over(57, [day] * days).chance(NO_SAVER) == pytest.approx(chance, rel=1e-6)


@pytest.mark.parametrize(
    ("p", "target", "chance"),
    [
        (0.75, 20, 0.3122564),
        (0.75, 30, 0.01974456),
        (0.75, 57, 7.91424e-6),
        (0.78, 20, 0.4878268),
        (0.78, 30, 0.05070424),
        (0.78, 57, 5.916676e-5),
    ],
)
def test_a_flat_chance_under_the_full_rules_matches_the_reference(p, target, chance):
    assert Outlook.flat(target, 183, p).chance(Standing()) == pytest.approx(chance, rel=1e-6)


def brute_force(target, days):
    """Tries every entry on every menu of (p, pass_chance) batters, result by result."""

    def results(p, void):
        return [
            (Result.HIT, p * (1 - void)),
            (Result.NO_HIT, (1 - p) * (1 - void)),
            (Result.PASS, void),
        ]

    def expect(entry, standing, day):
        return sum(
            np.prod([chance for _, chance in outcome])
            * value(standing.after(result for result, _ in outcome), day + 1)
            for outcome in product(*(results(*leg) for leg in entry))
        )

    @cache
    def value(standing, day):
        if standing.streak >= target or day == len(days):
            return float(standing.streak >= target)
        return np.mean(
            [
                max(expect(entry, standing, day) for entry in ([], [a], [b], [a, b]))
                for a, b in days[day]
            ]
        )

    return value


@pytest.mark.parametrize(("target", "seed"), [(1, 0), (3, 1), (12, 2), (18, 3)])
def test_the_solver_agrees_with_brute_force_from_every_standing(target, seed):
    random = np.random.default_rng(seed)
    days = random.uniform([0.4, 0], [0.95, 0.3], (5, 2, 2, 2))  # day, menu, batter, (p, Pass)
    menus = []
    for day in days:
        a, b = (PickProbs.of(*day[:, place].T) for place in (0, 1))
        menus.append(np.stack([[PASS, PASS], a.single(), b.single(), a.double(b, False)]))
    outlook, value = Outlook.over(target, menus), brute_force(target, days.tolist())
    for streak, saver in product(range(target), (False, True)):
        standing = Standing(streak, saver)
        assert outlook.chance(standing) == pytest.approx(value(standing, 0), abs=1e-12)


def test_the_stated_chance_comes_true_when_the_advice_is_graded_by_the_real_rules():
    target, days, start, seasons = 18, 9, Standing(8, True, 8), 6000
    slates = [[(0.9, 0.85), (0.1, 0.2)], [(0.7, 0.55), (0.0, 0.1)]]  # both batters' p, then Pass
    record = np.concatenate([past_day(day, slates[n % 2][0]) for n, day in enumerate(past_dates())])
    record["pass_chance"] = np.resize([slates[0][1], slates[1][1]], len(record))
    hit, walks, out = BattingLine(4, 4, 1), BattingLine(2, walks=2), BattingLine(1, sac_flies=1)
    graded = {line: grade(line) for line in (hit, walks, out)}

    @cache
    def picks(streak, saver, left, slate):
        probs = zip((1, 2), *slates[slate], strict=True)
        candidates = [batter(number, p, pass_chance=void) for number, p, void in probs]
        today = adviser(streak, days=left, target=target, saver=saver, record=record)
        return today.advise(candidates, NOW).picks

    random, wins = np.random.default_rng(1), 0
    for _ in range(seasons):
        standing = start
        for left, (slate, *dice) in zip(range(days, 0, -1), random.random((days, 5)), strict=True):
            entry = picks(standing.streak, standing.saver, left, int(slate < 0.5))
            lines = [
                walks if dice.pop() < pick.pass_chance else hit if dice.pop() < pick.p else out
                for pick in entry
            ]
            standing = standing.after(graded[line] for line in lines)
            if standing.streak >= target:
                wins += 1
                break
    stated = Outlook.solve(target, usual_season(days), record).chance(start)
    assert 0.1 < stated < 0.9
    assert wins / seasons == pytest.approx(stated, abs=3 * np.sqrt(stated * (1 - stated) / seasons))


def test_teammates_hit_together_by_their_correlation():
    first, second = sure_to_bat([0.8]), sure_to_bat([0.75])
    both = first.double(second, True)[0, 2]
    assert (both - 0.8 * 0.75) / np.sqrt(0.8 * 0.2 * 0.75 * 0.25) == pytest.approx(
        TEAMMATE_CORRELATION
    )


@quickly
@given(
    st.integers(1, 200), st.integers(0, 200), st.floats(0, 1), st.integers(0, 210), st.booleans()
)
def test_nothing_good_ever_lowers_the_chance(target, days, p, streak, saver):
    def chance(target=target, days=days, p=p, saver=saver):
        return Outlook.flat(target, days, p).chance(Standing(streak, saver))

    base = chance()
    assert 0 <= base <= 1
    for better in ({"days": days + 1}, {"p": min(p + 0.01, 1)}, {"saver": True}):
        assert chance(**better) >= base - 2e-9
    assert chance(target=target + 1) <= base + 2e-9


@quickly
@given(st.integers(1, 200), st.integers(0, 100), st.integers(0, 200))
def test_the_chance_is_zero_exactly_when_doubles_every_day_fall_short(target, days, streak):
    chance = Outlook.flat(target, days, 0.75).chance(Standing(streak))
    assert (chance == 0) == (streak + 2 * days < target)


@quickly
@given(st.integers(1, 200), st.integers(0, 183), st.floats(0, 1), st.booleans())
def test_there_is_a_threshold_for_every_streak_and_it_is_a_chance(target, days, p, saver):
    thresholds = Outlook.flat(target, days, p).thresholds(saver)
    assert [row.streak for row in thresholds] == list(range(target))
    assert all(least is None or 0 <= least <= 1 for row in thresholds for least in row[1:])


def test_a_target_reached_earlier_in_the_season_stays_reached():
    assert Outlook.flat(20, 0, 0.75).chance(Standing(3, best=21)) == 1


@pytest.mark.parametrize("arguments", [(0, 10, 0.7), (57, -1, 0.7), (57, 10, 78), (57, 10, np.nan)])
def test_impossible_questions_are_refused(arguments):
    with pytest.raises(PickerError):
        Outlook.flat(*arguments)
