"""`picker replay`, on a small invented history and on the real 2024."""

import csv
import gzip
import shutil
from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pytest

from picker.baseball import NAME, Outcome
from picker.contest.clock import EASTERN
from picker.sources.retrosheet.ids import decode
from picker.sources.simulated import SimulatedLeague
from picker.store.cache.history import History
from tests.harness import Harness

YEAR, STOP = 2020, date(2020, 4, 9)
FORECASTS = "SELECT date, game_pk, batter_id, p FROM forecasts ORDER BY 1, 2, 3"


def named_season(year):
    league = SimulatedLeague(3, teams=6, days=16)
    season = league.season(year)
    ids = {*season.appearances["batter"].tolist(), *season.appearances["pitcher"].tolist()}
    names = [(p.id, p.name, "", p.bats, p.throws, p.pitcher) for p in league.players(ids)]
    names += [(*team, 0, 0, False) for team in league.teams(year)]
    return replace(season, names=np.array(names, NAME))


def stored(state, *years):
    for year in years:
        History(state / "cache").add_season(year, named_season(year))
    return Harness(state)


def opened(player):
    return Harness(player.settings.state / "replay")


def rows(replay, query):
    with replay.context() as context:
        return [tuple(row) for row in context.db.query(query)]


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    player = stored(tmp_path_factory.mktemp("stopped"), YEAR - 1, YEAR)
    player.cli("replay", YEAR, "--until", STOP, env={"PICKER_TARGET": "12"})
    return player


def test_a_stopped_replay_opens_on_that_morning_with_his_target(stopped, tmp_path):
    replay = Harness(shutil.copytree(opened(stopped).settings.state, tmp_path / "copy"))
    today = replay.json("today")
    assert (today["date"], today["target"], today["simulated"]) == (str(STOP), 12, False)
    assert today["candidates"][0]["name"] in replay.cli("why", today["candidates"][0]["batter_id"])
    assert replay.json("week")[3]["candidates"]
    for command in ("history", "calibration", "odds", "streak", "report"):
        assert replay.cli(command)
    assert f"a replay of {YEAR}" in replay.cli("run", fails=True)


def test_his_own_folder_is_left_alone(stopped):
    assert sorted(path.name for path in stopped.settings.state.iterdir()) == ["cache", "replay"]
    assert History(stopped.settings.cache).years() == [YEAR - 1, YEAR]


def test_neither_later_days_nor_later_seasons_change_a_forecast(stopped, tmp_path):
    other, season = stored(tmp_path, YEAR - 1, YEAR + 1), named_season(YEAR)
    season.appearances["outcome"][season.appearances["day"] >= STOP.toordinal()] = Outcome.SINGLE
    History(other.settings.cache).add_season(YEAR, season)
    other.cli("replay", YEAR, "--until", STOP, env={"PICKER_TARGET": "12"})
    assert rows(opened(other), FORECASTS) == rows(opened(stopped), FORECASTS) != []


def test_a_whole_season_is_played_in_his_hours_and_told_as_history_has_it(tmp_path):
    player = stored(tmp_path, YEAR - 1, YEAR)
    his = {"PICKER_HOURS": "18:00-22:00", "PICKER_NOTIFY": "json://127.0.0.1:9/unreachable"}
    story, replay = player.json("replay", YEAR, env=his), opened(player)
    days = replay.json("history")
    results = [pick["result"] for day in days for pick in day["picks"]]
    assert "pending" not in results
    assert (story["is_over"], story["hits"]) == (True, results.count("hit"))
    assert story["best"]["length"] == max(day["streak"] for day in days) > 0
    sent = [datetime.fromisoformat(at) for (at,) in rows(replay, "SELECT sent_at FROM messages")]
    assert {each.astimezone(EASTERN).hour for each in sent} <= {18, 19, 20, 21}
    assert "notify" not in replay.settings.config.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([YEAR - 1], "`picker import` 2018eve.zip"),
        ([2199], "has not published 2199"),
        ([YEAR, "--until", "2021-06-01"], "is not in 2020"),
        ([YEAR, "--until", "2020-02-01"], "opened on 2020-04-01"),
        (["last"], "not a valid"),
    ],
)
def test_a_refusal_keeps_the_earlier_replay(stopped, arguments, complaint):
    assert complaint in stopped.cli("replay", *arguments, fails=True)
    assert rows(opened(stopped), FORECASTS)


def test_a_real_ledger_in_the_replays_folder_is_not_replaced(tmp_path):
    player = stored(tmp_path, YEAR - 1, YEAR)
    opened(player).cli("streak", "set", 7)
    assert "is a real ledger" in player.cli("replay", YEAR, fails=True)
    assert opened(player).json("streak")["streak"] == 7


def misgraded(replay, shared, year=2024):
    """How many forecasts were graded, and those that Chadwick's lines grade otherwise."""
    with gzip.open(shared / "data" / "batting_lines.csv.gz", "rt") as file:
        lines = {
            (line["game_id"], line["batter_id"].upper()): line
            for line in csv.DictReader(file)
            if line["game_id"][3:7] == str(year)
        }
    query = """SELECT game_pk, batter_id, result FROM graded_forecasts
               JOIN readings USING (date, game_pk) WHERE status = 'final'"""
    graded, wrong = rows(replay, query), []
    for game, batter, result in graded:
        line = lines.get((decode(game), decode(batter)), {})
        hits, at_bats, flies = (int(line.get(name, 0)) for name in ("h", "ab", "sf"))
        if result != ("hit" if hits else "no_hit" if at_bats + flies else "pass"):
            wrong.append((decode(game), decode(batter), result))
    return len(graded), wrong


def test_a_replay_of_2024_is_graded_as_chadwicks_lines_say(shared, tmp_path):
    player, files = Harness(tmp_path), shared / "data" / "retrosheet"
    player.cli("import", files / "2023eve.zip", files / "2024eve.zip")
    story = player.json("replay", 2024, "--until", "2024-04-15")
    count, wrong = misgraded(opened(player), shared)
    assert (count > 4000, wrong) == (True, [])
    assert story["tries"] > 20
    assert "Mookie Betts" in opened(player).cli("why", "betts", "--date", "2024-04-14")


def test_a_first_run_in_winter_says_what_it_did_and_offers_a_replay(small):
    shutil.rmtree(small.state / "cache" / "checkpoints")
    first = small.at("2040-01-10T09:00").attempt("run")
    assert "learned 8 past seasons, up to 2039" in first.stdout
    assert "The season opens on Sun Apr 1, 2040." in first.stdout
    assert "Learning: 50%" in first.stderr
    assert "`picker replay 2039`" in first.stdout
    assert "`picker replay 2039`" in small.call("today")
    assert small.call("run") == ""


def test_a_scheduled_run_in_winter_is_quiet(small):
    shutil.rmtree(small.state / "cache" / "checkpoints")
    done = small.at("2040-01-10T09:00").attempt("run", "--scheduled")
    assert (done.returncode, done.stdout) == (0, "")
    assert "Learning" not in done.stderr
