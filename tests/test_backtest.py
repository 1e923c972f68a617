import json
import multiprocessing
import subprocess
import sys
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

from picker.app.lab import backtest_frames, run_backtest
from picker.baseball import PITCHER
from picker.forecast.catalog import build_model
from picker.forecast.forecaster import Forecaster
from picker.lab.backtest import STEPS_PER_SEASON, Options, backtest
from picker.lab.models import ModelSpec
from picker.lab.scorecard import scorecard
from picker.lab.walk import WalkForward
from picker.settings import load_settings
from picker.sources.retrosheet import read_paths
from picker.sources.retrosheet.ids import encode
from picker.store.cache.history import History
from tests.lab_fixtures import figures, refusal, run, season, stored, taught

QUICK = ("--model", "log5", "--no-play")


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    return stored(tmp_path_factory.mktemp("lab"), 2029, 2030, 2031)


def written(state, folder, *arguments):
    scores = figures(state, "backtest", *arguments, "--forecasts", folder / "out.csv")
    return scores, pd.read_csv(folder / "out.csv")


def test_the_forecasts_are_those_of_a_forecaster_taught_every_earlier_day(state, tmp_path):
    _, rows = written(state, tmp_path, "2031", *QUICK)
    *days, last = History(state / "cache").days()
    expected = taught(Forecaster(build_model("log5")), *days).forecast(last.slate)
    rows = rows[rows["date"] == str(last.date)]
    assert rows["batter_id"].tolist() == last.lineups["batter"].tolist()
    assert rows["p"].tolist() == pytest.approx(expected.p, abs=1e-12)
    assert rows["raw_p"].tolist() == pytest.approx(expected.raw_p, abs=1e-12)


def test_the_figures_are_those_of_the_scored_rows_in_the_file(state, tmp_path):
    scores, rows = written(state, tmp_path, "2030-2031", *QUICK, "--model", "elo,k=2")
    rows = rows[rows["scored"] == 1]
    assert (scores["seasons"], scores["warm_up"], scores["days"]) == ([2030, 2031], [2029], 16)
    rate = rows.groupby(rows["date"].str[:4])["hit"].transform("mean")
    assert scores["baseline"]["rmse"] == pytest.approx(((rate - rows["hit"]) ** 2).mean() ** 0.5)
    for result, column in zip(scores["results"], ["p", "p_elo,k=2"], strict=True):
        losses = -np.log(rows[column].where(rows["hit"] == 1, 1 - rows[column]))
        best = rows.sort_values(column).groupby("date").tail(5)
        top = result["scores"]["top"]["5"]
        assert result["scores"]["log_loss"] == pytest.approx(losses.mean())
        assert [top["stated"], top["observed"]] == pytest.approx(
            best[[column, "hit"]].mean().tolist()
        )
    log5, elo = (result["scores"]["skill"]["value"] for result in scores["results"])
    assert scores["results"][1]["against_first"]["value"] == pytest.approx(elo - log5)


def test_passes_pitchers_and_short_or_suspended_games_are_written_but_not_scored():
    day = next(season(2031).days())
    day.games["innings"], day.games["suspended"] = [7, 9, 9], [False, True, False]
    ordinary = np.flatnonzero(day.lineups["game"] == day.games["game"][2])
    day.lineups["position"][ordinary[0]], day.lineups["batter"][ordinary[1]] = PITCHER, 1
    walk = WalkForward(ModelSpec.parse("log5").build(), [2031], [2031])
    walk.season(2031, [day], lambda: None)
    assert len(walk.forecasts()) == 54
    assert np.flatnonzero(walk.forecasts()["scored"]).tolist() == ordinary[2:].tolist()


def test_raw_leaves_the_calibrator_out(state, tmp_path):
    _, raw = written(state, tmp_path, "2031", *QUICK, "--raw")
    _, calibrated = written(state, tmp_path, "2031", *QUICK)
    assert raw["p"].tolist() == pytest.approx(calibrated["raw_p"].tolist())
    assert raw["p"].tolist() != pytest.approx(calibrated["p"].tolist())


def test_the_morning_scores_projected_batters_some_of_whom_never_play(state, tmp_path):
    scores, morning = written(state, tmp_path, "2031", "--model", "log5", "--morning")
    _, posted = written(state, tmp_path, "2031", *QUICK)
    both = morning.merge(posted, how="left", on=["game_id", "batter_id"], suffixes=("", "_posted"))
    started = both["p_posted"].notna()
    assert 0.5 < started.mean() < 1
    assert both["hit"][started].equals(both["hit_posted"][started])
    assert both["hit"][~started].isna().mean() > 0.5
    assert scores["results"][0]["played"][0]["picks"] > 0


def test_a_season_from_the_api_keeps_its_ids_and_one_from_retrosheet_gets_its_own_back(tmp_path):
    history = History(stored(tmp_path, 2029) / "cache")
    archived, live = season(2030), season(2031)
    game, batter = (int(archived.lineups[0][name]) for name in ("game", "batter"))
    for table in archived.tables:
        table["game"][table["game"] == game] = encode("BOS203004010")
    history.add_season(2030, archived)
    history.add_links({encode("doe-j001"): batter})
    day = next(live.days())
    history.live.save([(day.date, 1, day)])
    _, rows = written(tmp_path, tmp_path, "2030-2031", *QUICK)
    ids = rows[["game_id", "batter_id"]].to_numpy().tolist()
    assert ids[0] == ["BOS203004010", "doe-j001"]
    assert ids[-54:] == [
        [str(game), str(batter)] for game, batter in day.lineups[["game", "batter"]]
    ]


def test_a_season_is_played_on_the_chances_stated_each_day():
    walk = WalkForward(ModelSpec.parse("log5").build(), [2030, 2031], [2031])
    for year in (2030, 2031):
        walk.season(year, list(season(year).days()), lambda: None)
    record, forecasts = walk.record(2031), walk.forecasts()
    before = taught(Forecaster(build_model("log5")), season(2030)).record()
    assert record["p"][: len(before)].tolist() == before["p"].tolist()
    own = set(record[len(before) :][["day", "batter", "p"]].tolist())
    assert len(own) == 12 * 10
    assert own < set(forecasts[["day", "batter", "p"]].tolist())


def test_a_slow_model_reads_old_seasons_but_rehearses_only_the_one_before():
    spec = ModelSpec.parse("log5")
    model, asked = spec.build(), set()
    forecast = model.unchecked.forecast
    model.unchecked.REHEARSAL_SEASONS = 1
    model.unchecked.forecast = lambda slate: asked.add(slate.date.year) or forecast(slate)
    years = list(range(2027, 2033))
    walk = WalkForward(model, years, [2029, 2032])
    for year in years:
        walk.season(year, list(season(year, days=2).days()), lambda: None)
    assert asked == {2028, 2029, 2031, 2032}
    assert set(walk.forecasts()["day"]) == {
        *season(2029, days=2).games["day"],
        *season(2032, days=2).games["day"],
    }


def test_warm_up_limits_the_earlier_seasons(state):
    assert figures(state, "backtest", "2031", *QUICK, "--warm-up", "1")["warm_up"] == [2030]


def test_the_progress_bar_fills_exactly(state):
    bars = {}

    def progress(title, total):
        steps = bars[title, total] = []
        return nullcontext(lambda: steps.append(1))

    specs = [ModelSpec.parse("log5"), ModelSpec.parse("elo")]
    backtest(History(state / "cache"), [2030], specs, Options(), progress)
    assert [(total, len(steps)) for (_, total), steps in bars.items()] == [
        (2 * STEPS_PER_SEASON,) * 2,
        (2, 2),
    ]


def test_the_report_fits_80_columns_and_draws_both_curves(state, tmp_path):
    plot = tmp_path / "curve.svg"
    output = run(
        state,
        "backtest",
        "2031",
        "--model",
        "power",
        "--model",
        "elo,k=25,carry=0,home=0,rest=0,margin=0",
        "--in-sample",
        "--plot",
        plot,
    ).stdout
    assert max(map(len, output.splitlines())) <= 80
    for words in (
        "2031, lineups posted, raw",
        "constant",
        "power in sample",
        "elo #2 is elo,k=25,",
        "Expected best",
    ):
        assert words in output
    assert (
        plot.read_text().count("training games"),
        plot.read_text().count("walking forward"),
    ) == (1, 2)


@pytest.mark.parametrize(
    ("days", "rate", "suspect"),
    [(600, 0.83, True), (600, 0.78, False), (100, 0.83, False), (100, 1, True)],
)
def test_a_top_pick_too_good_for_too_long_is_called_a_leak(days, rate, suspect):
    day = np.arange(days) + 740_000
    hit = (np.arange(days) < rate * days).astype(float)
    assert scorecard(np.full(days, 0.8), hit, day).suggests_a_leak == suspect


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["2031-2034"], "No games are stored for 2032-2034 (stored: 2029-2031)"),
        (["2029"], "Load 2028 with `picker import`, or start from 2030"),
        (["2031-2029"], "not a season"),
        (["0001-9999"], "not a season"),
        (["2015-99999999999"], "not a season"),
        (["2031", "--model", "oracle"], "no model called 'oracle'"),
        (["2031", "--model", "elo,k=nan"], "does not set a constant"),
        (["2031", "--model", "elo,k"], "does not set a constant"),
        (["2031", "--model", "elo", "--in-sample"], "needs a fitted model"),
        (["2029", "--plot", "curve.doc"], "End its name with .png"),
        (["2029", "--forecasts", "no/such/folder.csv"], "Cannot write"),
        (["2029", "--forecasts", "."], "Cannot write"),
    ],
)
def test_a_mistake_gets_one_line_that_says_what_to_do(state, arguments, words):
    assert words in refusal(state, "backtest", *arguments)


def test_a_few_earlier_games_are_too_little_history(tmp_path):
    History(stored(tmp_path, 2031) / "cache").add_season(2030, season(2030))
    assert "Too little is stored from before 2031" in refusal(tmp_path, "backtest", "2031")


def test_a_refused_run_leaves_the_output_files_as_they_were(state, tmp_path):
    (tmp_path / "old.csv").write_text("kept")
    refusal(
        state,
        "backtest",
        "2029",
        "--forecasts",
        tmp_path / "old.csv",
        "--plot",
        tmp_path / "new.png",
    )
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"old.csv": "kept"}


@pytest.fixture(scope="module")
def real_state(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    zips = [shared / "data" / "retrosheet" / f"{year}eve.zip" for year in (2014, 2015, 2016)]
    for year, play in read_paths(zips).items():
        History(folder / "cache").add_season(year, play)
    return folder


def test_the_referee_agrees_with_the_labs_figures(real_state, shared, tmp_path):
    ours, _ = written(real_state, tmp_path, "2016", *QUICK)
    command = [
        sys.executable,
        "-B",
        shared / "referee" / "referee.py",
        tmp_path / "out.csv",
        "--json",
    ]
    theirs = json.loads(subprocess.check_output(command))["picker"]
    scores = ours["results"][0]["scores"]
    assert scores["log_loss"] == pytest.approx(theirs["log_loss"])
    assert scores["skill"]["value"] == pytest.approx(theirs["skill"])
    for count, top in scores["top"].items():
        assert 100 * top["observed"] == pytest.approx(theirs[f"top{count}"])
    assert 100 * (scores["peak"]["stated"] - scores["peak"]["observed"]) == pytest.approx(
        theirs["peak_gap"]
    )


def test_the_power_model_looks_true_in_sample_and_tops_out_on_2015(real_state):
    (result,) = figures(
        real_state, "backtest", "2015", "--model", "power", "--in-sample", "--no-play"
    )["results"]
    peak, trained = result["scores"]["peak"], result["in_sample"]["scores"]
    assert (peak["stated"], peak["observed"]) == pytest.approx((0.86, 0.72), abs=0.015)
    assert trained["peak"]["low"] < trained["peak"]["stated"] < trained["peak"]["high"]
    assert trained["slope"]["value"] == pytest.approx(1, abs=0.05)


def test_other_processes_change_no_figure(state):
    names = ["log5", "elo", "examples.hit_rate:HitRate"]
    alone = run_backtest(load_settings(state), "2030-2031", names, Options())
    shared = figures(state, "backtest", "2030-2031", *(f"--model={name}" for name in names))
    for one, other in zip(alone.results, shared["results"], strict=True):
        assert (one.model, one.scores.log_loss) == (other["model"], other["scores"]["log_loss"])
        assert list(map(vars, one.played)) == other["played"]
    assert not multiprocessing.active_children()


def test_python_gets_the_scores_and_forecasts_as_data_frames(state):
    scores, forecasts = backtest_frames(load_settings(state), 2031, ["log5", "elo"])
    assert list(scores.index) == ["constant", "log5", "elo"]
    scored = forecasts[forecasts["scored"] == 1]
    rmse = ((scored["p_elo"] - scored["hit"]) ** 2).mean() ** 0.5
    assert scores.loc["elo", "rmse"] == pytest.approx(rmse)
    assert set(forecasts["date"].dt.year) == {2031}
