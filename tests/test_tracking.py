"""How the model uses exit speed, fastball speed and age, and how it does without them."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from picker.baseball import TRACKING
from picker.forecast.arrays import logit
from picker.forecast.ratings import Ratings
from tests.forecast_fixtures import measured, season, seasoned, walked

DAYS = 20


def forecast_after(edit=None, **columns):
    """After some measured days. `edit` changes their plate appearances, and `columns` are set."""
    model = seasoned().model
    *days, last = season(2031)[: DAYS + 1]
    for day in map(measured, days):
        day.appearances["batter_born"] = 0
        for name, value in columns.items():
            day.appearances[name] = value
        if edit:
            edit(day.appearances)
        model.learn(day)
    return model.forecast(last.slate)


@cache
def usual():
    return forecast_after()


@cache
def unmeasured():
    return forecast_after(**dict.fromkeys(TRACKING, np.nan))


def batters():
    return season(2031)[DAYS].slate.batters


def test_with_the_same_results_harder_contact_raises_a_batters_chance():
    chosen = batters()["batter"][0]

    def harder(rows):
        rows["exit_speed"] += 10 * (rows["batter"] == chosen)

    gain = forecast_after(harder).p - usual().p
    assert gain[0] == gain.max() > 0.004


def test_with_the_same_results_a_faster_fastball_lowers_the_chance_against_him():
    chosen = batters()["pitcher"][0]

    def faster(rows):
        rows["fastball_speed"] += 4 * (rows["pitcher"] == chosen)

    gain, facing = forecast_after(faster).p - usual().p, batters()["pitcher"] == chosen
    assert gain[facing].max() < min(-0.003, gain[~facing].min())


def test_the_new_parts_are_what_the_measurements_changed():
    parts, gain = usual().contributions, logit(usual().p) - logit(unmeasured().p)
    credited = parts["contact"] + parts["starter's stuff"]
    assert np.corrcoef(credited, gain)[0, 1] > 0.85
    assert credited.std() == pytest.approx(gain.std(), rel=0.3)
    assert np.ptp(logit(usual().p) - sum(parts.values())) < 1e-9
    assert not {"contact", "starter's stuff", "age"} & unmeasured().contributions.keys()


def in_kilometres(rows):
    rows["exit_speed"] *= 1.609
    rows["fastball_speed"] *= 1.609


def stuck(rows):
    rows["exit_speed"], rows["fastball_speed"] = 90, 94


def far_too_slow(rows):
    rows["exit_speed"] -= 30
    rows["fastball_speed"] -= 15


@pytest.mark.parametrize("fault", [in_kilometres, stuck, far_too_slow, 0, -1, 1e30, np.inf])
def test_absurd_measurements_count_as_none(fault):
    faulty = (
        forecast_after(fault)
        if callable(fault)
        else forecast_after(**dict.fromkeys(TRACKING, fault))
    )
    assert faulty.p == pytest.approx(unmeasured().p, abs=1e-6)


def test_one_absurd_ball_costs_only_that_ball():
    def spoil(value):
        def edit(rows):
            rows["exit_speed"][np.nanargmin(rows["exit_speed"])] = value

        return forecast_after(edit).p

    assert spoil(999) == pytest.approx(spoil(np.nan), abs=1e-9)


def test_when_visitors_hit_harder_too_the_park_takes_some_of_the_credit():
    park, team = batters()[batters()["home"]][["park", "team"]][0]

    def gain(visitors_too):
        def harder(rows):
            rows["exit_speed"] += 4 * ((rows["park"] == park) & (rows["home"] | visitors_too))

        return (forecast_after(harder).p - usual().p)[batters()["team"] == team].mean()

    assert 0 < gain(visitors_too=True) < 0.85 * gain(visitors_too=False)


def test_the_level_of_forecasts_holds_when_measurements_begin():
    assert usual().p.mean() == pytest.approx(unmeasured().p.mean(), abs=0.003)


def test_age_is_learned_from_results_and_an_impossible_birth_date_is_ignored():
    *days, last = season(2030)[:30]

    def with_births(born):
        def dated(day):
            rows = day.appearances.copy()
            rows["batter_born"] = born(rows)
            return replace(day, appearances=rows)

        return walked(Ratings(), map(dated, days)).forecast(last.slate)

    # Here the young are those who turn out to get the most hits.
    lines = np.concatenate([day.appearances for day in days])
    ids, each = np.unique(lines["batter"], return_inverse=True)
    young = ids[np.bincount(each, lines["outcome"] <= 3) / np.bincount(each) > 0.23]
    aged = with_births(
        lambda rows: rows["day"] - 365 * np.where(np.isin(rows["batter"], young), 23, 34)
    )
    is_young, part = np.isin(last.lineups["batter"], young), aged.contributions["age"]
    assert part[is_young].mean() > 0.01 > -0.01 > part[~is_young].mean()
    assert (with_births(lambda rows: rows["day"] - 9).p == with_births(lambda _: 0).p).all()
