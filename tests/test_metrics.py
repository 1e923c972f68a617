import math

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import LogisticRegression

from picker.lab import metrics
from picker.render.curve import draw_curves

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def forecasts(count=20_000, boldness=1.0, seed=0):
    random = np.random.default_rng(seed)
    odds = random.normal(0.6, 0.4, count)
    hit = (random.random(count) < 1 / (1 + np.exp(-odds))).astype(float)
    return 1 / (1 + np.exp(-0.6 - boldness * (odds - 0.6))), hit, np.arange(count) // 100


def test_log_loss_and_rmse_match_a_worked_example():
    p, hit = np.array([0.8, 0.6]), np.array([1.0, 0.0])
    assert metrics.log_loss(p, hit) == pytest.approx(-math.log(0.8 * 0.4) / 2)
    assert metrics.rmse(p, hit) == pytest.approx(math.sqrt(0.2))


def test_a_wrong_certainty_costs_much_but_not_everything():
    assert metrics.log_loss(np.array([1.0]), np.array([0.0])) == pytest.approx(math.log(1000))


def test_the_brier_parts_match_a_worked_example_and_add_up():
    parts = metrics.brier(np.repeat([0.5, 0.9], 4), np.array([1.0, 0, 0, 0, 1, 1, 1, 0]))
    assert parts == pytest.approx((0.23, (0.25**2 + 0.15**2) / 2, 0.0625, 0.25))
    assert parts.score == pytest.approx(parts.reliability - parts.resolution + parts.uncertainty)


def test_a_constant_forecast_has_no_resolution_and_no_slope():
    _, hit, day = forecasts()
    p = np.full(len(hit), 0.6)
    assert metrics.brier(p, hit).resolution == pytest.approx(0, abs=1e-20)
    assert math.isnan(metrics.slope(p, hit, day).value)


@pytest.mark.parametrize("boldness", [0.5, 1, 2])
def test_the_slope_agrees_with_scikit_learn_and_finds_how_bold_forecasts_are(boldness):
    p, hit, day = forecasts(boldness=boldness)
    unpenalised = np.full(len(p), 1e9)
    fit = LogisticRegression(tol=1e-10).fit(np.log(p / (1 - p))[:, None], hit, unpenalised)
    slope = metrics.slope(p, hit, day)
    assert slope.value == pytest.approx(fit.coef_[0, 0], abs=1e-4)
    assert slope.low < 1 / boldness < slope.high < slope.low + 0.2 / boldness


def test_intervals_cover_the_truth_95_times_in_100_when_days_share_their_luck():
    random, day, covered = np.random.default_rng(1), np.repeat(np.arange(150), 10), []
    for _ in range(600):
        hit = (random.random(len(day)) < random.uniform(0.4, 1, 150)[day]).astype(float)
        both = metrics.agreement(hit, hit, day), metrics.mean_by_day(hit, day)
        covered.append([each.low < 0.7 < each.high for each in both])
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.025)


def test_ten_copies_of_each_days_result_are_worth_no_more_than_one():
    p, hit, _ = forecasts(200)
    once = metrics.agreement(p, hit, np.arange(200))
    copied = metrics.agreement(*(np.repeat(each, 10) for each in (p, hit, np.arange(200))))
    assert copied[1:] == pytest.approx(once[1:])


def test_three_hits_in_three_leave_the_interval_wide():
    result = metrics.agreement(np.full(3, 0.75), np.ones(3), np.arange(3))
    assert result == pytest.approx((3, 0.75, 1, 0.4385, 1), abs=1e-4)


def test_the_top_is_taken_within_each_day_in_any_row_order():
    p, hit = np.array([0.6, 0.9, 0.7, 0.8, 0.5]), np.array([1.0, 0, 1, 1, 0])
    day = np.array([2, 1, 2, 1, 1])
    assert metrics.daily_rank(p, day).tolist() == [2, 1, 1, 2, 3]
    assert metrics.top(p, hit, day, 1)[:3] == pytest.approx((2, 0.8, 0.5))


def test_the_curve_has_100_equal_groups_and_ends_at_the_peak():
    groups = metrics.curve(*forecasts())
    assert [group.forecasts for group in groups] == [200] * 100
    assert np.all(np.diff([group.stated for group in groups]) > 0)
    assert groups[-1] == metrics.peak(*forecasts())


@pytest.mark.parametrize("count", [0, 1, 2, 3, 7])
def test_every_figure_can_be_had_from_next_to_nothing(count):
    p, hit, day = forecasts(count)
    figures = [metrics.log_loss(p, hit), metrics.rmse(p, hit), *metrics.brier(p, hit)]
    figures += [metrics.mean_by_day(p, day).value, *metrics.top(p, hit, day, 5)[1:]]
    figures += metrics.peak(p, hit, day)[1:]
    assert np.isnan(figures).tolist() == [count == 0] * len(figures)
    assert math.isnan(metrics.slope(p, hit, day).low)  # one day gives no interval
    axes = Figure().add_subplot()
    draw_curves(axes, {"few": metrics.curve(p, hit, day)})
    assert sum(len(line.get_xdata()) for line in axes.lines) == count + 2  # and the diagonal's ends
