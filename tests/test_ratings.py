"""The default model, on an invented league whose truth is known."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from picker.baseball import APPEARANCE, PITCHER, Contact, Day, Hand, Outcome, Slate
from picker.forecast.arrays import expit, logit
from picker.forecast.online import KalmanFilter, Population, Regression, RunningMean
from picker.forecast.ratings import Ratings, batting_order, priors, skills
from picker.forecast.sides import Sides
from tests.forecast_fixtures import LEAGUE, season, seasoned, walked

IDS = {"game", "park", "team", "opponent", "batter", "pitcher", "away", "home_pitcher"}
IDS |= {"away_pitcher"}


@pytest.fixture(scope="module")
def model():
    return seasoned().model


@pytest.fixture
def slate():
    return season(2031)[0].slate


def changed(slate, **columns):
    batters = slate.batters.copy()
    for name, value in columns.items():
        batters[name] = value
    return Slate(slate.date, batters)


def test_it_comes_close_to_the_true_chances_in_its_second_season():
    model, errors, spreads = seasoned().model, [], []
    for day in season(2031):
        truth = LEAGUE.true_chances(day)
        errors.extend(model.forecast(day.slate).p - truth)
        spreads.extend(truth - truth.mean())
        model.learn(day)
    assert abs(np.mean(errors)) < 0.01
    assert np.var(errors) < 0.45 * np.var(spreads)


def test_with_no_history_it_gives_ordinary_figures(slate):
    forecast = Ratings().forecast(slate)
    assert 0.55 < forecast.p.min() < forecast.p.max() < 0.73
    assert 3.4 < forecast.trips.min() < forecast.trips.max() < 4.8
    assert 0.001 < forecast.pass_chance.min() < forecast.pass_chance.max() < 0.005


def test_contributions_add_up_to_the_gap_from_one_average_starter(model, slate):
    forecast = model.forecast(slate)
    assert set(forecast.contributions) == {
        *("batter", "starter", "bullpen", "park", "weather", "trips")
    }
    average = expit(logit(forecast.p) - sum(forecast.contributions.values()))
    assert np.ptp(average) < 1e-9
    assert average[0] == pytest.approx(forecast.p.mean(), abs=0.03)


def test_batting_higher_is_credited_to_trips(model, slate):
    first, last = (model.forecast(changed(slate, slot=slot)) for slot in (1, 8))
    assert (first.trips > last.trips + 0.6).all()
    assert (first.contributions["trips"] > last.contributions["trips"] + 0.1).all()
    assert (first.pass_chance < last.pass_chance).all()


def test_a_seven_inning_game_costs_about_a_trip(model, slate):
    full, short = model.forecast(slate), model.forecast(changed(slate, innings=7))
    assert (full.trips - short.trips).mean() == pytest.approx(0.9, abs=0.15)
    assert (short.p < full.p - 0.04).all()


@pytest.mark.parametrize(
    "unknown",
    [
        {"pitcher": 0, "throws": Hand.UNKNOWN},
        {"bats": Hand.UNKNOWN, "position": 0},
        {"park": 0, "temperature": np.nan},
        {"park": 987654, "team": 987654, "opponent": 987655},
    ],
)
def test_what_is_unknown_counts_as_ordinary(model, slate, unknown):
    known, vague = model.forecast(slate).p, model.forecast(changed(slate, **unknown)).p
    assert abs(vague.mean() - known.mean()) < 0.03
    assert np.corrcoef(known, vague)[0, 1] > 0.7


def test_a_pitcher_batting_ninth_is_weak_but_one_who_leads_off_is_rated(model, slate):
    usual, pitching = model.forecast(slate).p, model.forecast(changed(slate, position=PITCHER)).p
    slot = slate.batters["slot"]
    assert (pitching[slot == 9] < 0.3).all()
    assert pitching[slot == 1] == pytest.approx(usual[slot == 1], abs=0.05)


def test_ratings_outlast_months_without_news(model, slate):
    later = Slate(slate.date + timedelta(days=150), slate.batters)
    assert model.forecast(later).p == pytest.approx(model.forecast(slate).p, abs=0.03)


def test_the_clock_time_of_a_game_is_not_an_input(model, slate):
    assert (model.forecast(changed(slate, start=7)).p == model.forecast(slate).p).all()


def renamed_and_reversed(day):
    tables = []
    for table in day.tables:
        table = table[np.argsort(-table["game"], kind="stable")]
        for name in table.dtype.names:
            if name in IDS or (name == "home" and table.dtype[name].kind == "i"):
                table[name] = -(table[name] * 7919 % 100_000_007) - 1
        tables.append(table)
    return Day(*tables, day.date)


def test_neither_the_ids_nor_the_order_of_games_matter():
    *days, last = season(2030)[:25]
    plain = walked(Ratings(), days).forecast(last.slate).p
    disguised = walked(Ratings(), map(renamed_and_reversed, days))
    other = disguised.forecast(renamed_and_reversed(last).slate).p
    assert other == pytest.approx(plain[np.argsort(-last.lineups["game"], kind="stable")], abs=1e-7)


def test_an_unknown_pitcher_never_acquires_a_rating(slate):
    model = Ratings()
    for day in season(2030)[:10]:
        nameless = day.appearances.copy()
        nameless["pitcher"] = 0
        model.learn(replace(day, appearances=nameless))
    assert not model.state()["pitchers.pitcher.mean"].any()


def test_players_long_gone_are_forgotten():
    model, day = seasoned().model, season(2034)[0]
    model.learn(day)
    assert set(model.state()["batters.ids"]) == {0, *day.appearances["batter"]}


def test_the_skills_multiply_back_to_the_hit_rate_they_were_counted_from():
    plays = [
        *[(Outcome.STRIKEOUT, Contact.NONE)] * 20,
        *[(Outcome.WALK, Contact.NONE), (Outcome.SAC_BUNT, Contact.BUNT)] * 5,
        *[(Outcome.OUT, Contact.GROUND_BALL), (Outcome.OUT, Contact.POP_UP)] * 49,
        *[(Outcome.SINGLE, Contact.GROUND_BALL), (Outcome.DOUBLE, Contact.LINE_DRIVE)] * 10,
        *[(Outcome.HOME_RUN, Contact.FLY_BALL), (Outcome.SAC_FLY, Contact.FLY_BALL)] * 4,
        (Outcome.SINGLE, Contact.POP_UP),
    ]
    rows = np.zeros(len(plays), APPEARANCE)
    rows["outcome"], rows["contact"] = np.transpose(plays)
    successes, tries = (counts.sum(axis=0)[: skills.DECISIVE] for counts in skills.tally(rows))
    hit, walk = skills.hit_and_walk(logit(successes / tries))
    assert (hit, walk) == pytest.approx((25 / len(plays), 10 / len(plays)))


def test_the_sum_through_the_order_agrees_with_games_played_out(slate):
    random, games, hit, walk = np.random.default_rng(0), 40_000, 0.23, 0.09
    draws = random.random((games, 63))
    # Double plays, runners thrown out and extra innings nearly cancel.
    bats = np.cumsum(draws > hit + walk, axis=1) - (draws > hit + walk) < 27
    played = ((draws < hit) & bats).reshape(games, 7, 9).any(axis=1).mean(axis=0)

    sides, rates = Sides(slate), np.ones((len(batting_order.TRIPS), len(slate.batters)))
    summed = batting_order.through_the_order(sides, hit * rates, walk * rates, 0 * rates[0]).p
    away = ~slate.batters["home"]
    assert summed[away] == pytest.approx(played[sides.slot[away] - 1], abs=0.015)


@pytest.mark.parametrize("term", [*priors.SPREADS, "league", "batter form"])
def test_every_spread_is_a_valid_covariance(term):
    spread = priors.prior_cov(term, 1, 1)
    assert (np.linalg.eigvalsh(spread) > 0).all() if spread.ndim == 2 else (spread >= 0).all()


@pytest.mark.parametrize("observed", [10, 11])
def test_a_rating_matches_the_textbook_kalman_update(observed):
    prior, random = priors.prior_cov("batter", 1, 1), np.random.default_rng(0)
    batters, mean, covariance = Population(), np.zeros(len(prior)), prior
    rating = batters.keep("rating", KalmanFilter(prior, time_constant=100))
    for today in (10, 30):
        gradient, hessian = np.zeros((2, len(prior)))
        gradient[:observed], hessian[:observed] = (
            random.normal(size=observed),
            random.random(observed),
        )
        row = batters.get_or_add(np.array([5]))
        rating.update(today, row, gradient[None, :observed], hessian[None, :observed])
        decay = np.exp(-20 / 100)
        covariance = decay**2 * covariance + (1 - decay**2) * prior
        covariance = np.linalg.inv(np.linalg.inv(covariance) + np.diag(hessian))
        mean = decay * mean + covariance @ gradient
    assert rating.predict(30, batters.rows(np.array([5, 6]))) == pytest.approx(
        np.array([mean, 0 * mean]), abs=1e-6
    )


def test_a_regression_finds_the_weights_behind_its_data():
    random, regression = np.random.default_rng(0), Regression(prior_sd=1, time_constant=1000)
    for _ in range(100):
        inputs = random.normal(size=(300, 2))
        happened = random.random(300) < expit(inputs @ [0.5, -0.2])
        features = {"first": inputs[:, 0], "second": inputs[:, 1]}
        p = expit(regression.predict(features)[:, 0])
        regression.learn_exactly(features, happened - p, p * (1 - p))
    assert regression.weights[:, 0] == pytest.approx([0.5, -0.2], abs=0.04)
    assert regression.predict({"second": np.ones(1)}).item() == regression.weights[1, 0]


def test_an_average_starts_from_the_usual_and_follows_its_own_values():
    ids = Population()
    average = ids.keep("mean", RunningMean(time_constant=10, prior_weight=2))
    average.learn(1, ids.get_or_add(np.array([7, 7])), np.array([3.0, 5.0]))
    assert average.of(ids.rows(np.array([7, 8])), prior=1.0).tolist() == [2.5, 1.0]


@pytest.mark.parametrize("end", [0, 1])
def test_it_works_at_either_end_of_every_tunable_range(end):
    model = Ratings(**{name: ends[end] for name, ends in Ratings.TUNABLE.items()})
    *days, last = season(2030)[:15]
    p = walked(model, days).forecast(last.slate).p
    assert 0.3 < p.min() < p.max() < 0.9
