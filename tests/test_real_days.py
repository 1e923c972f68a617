"""The whole command against the stand-in's 2024, as real processes."""

import csv
from datetime import date, datetime

import pytest

from benchmarks import audit, daemon_season, daily_runs
from benchmarks.standin import Replay
from picker.store.cache.history import History

OPENER = "2024-03-28T09:00"
ALL_DAY = "00:00-24:00"


def skip_to(replay, shared):
    """With Retrosheet's 2024 stored, a day late in the season needs no catch-up."""
    replay.at(OPENER).picker("import", shared / "data" / "retrosheet" / "2024eve.zip")


def results(replay, day):
    (played,) = (each for each in replay.json("history") if each["date"] == day)
    return [pick["result"] for pick in played["picks"]]


def was_told(replay, day):
    query = "SELECT 1 FROM messages WHERE date = ? AND advice_id NOTNULL AND sent_at NOTNULL"
    return bool(replay.rows(query, day))


def test_five_days_from_an_empty_folder_agrees_with_the_box_scores(standin, tmp_path):
    first, last = date(2024, 3, 28), date(2024, 4, 1)
    history = daily_runs.play(Replay(standin, tmp_path), first, last)
    assert [day["date"] for day in history] == audit.game_days(standin, first, last)
    assert audit.disagreements(standin, history) == []
    history[3]["streak"] += 1
    assert len(audit.disagreements(standin, history)) == 1


def test_the_daemons_step_keeps_its_promises_through_trouble(replay, capsys):
    days = date(2024, 3, 28), date(2024, 3, 29)
    assert daemon_season.season(replay.standin, replay.state, 0, *days, scale=4)
    assert "'fault'" in capsys.readouterr().out


def test_the_daemons_forecasts_equal_the_backtests(replay, tmp_path):
    replay.run("2024-03-30T17:30")
    stored = replay.rows(
        """SELECT game_pk, batter_id, p FROM forecasts WHERE game_pk IN
           (SELECT game_pk FROM forecasts GROUP BY game_pk HAVING min(confirmed))"""
    )
    replay.run("2024-03-31T09:00")
    replay.picker("backtest", "2024", "--forecasts", tmp_path / "walk.csv")
    with (tmp_path / "walk.csv").open() as file:
        walked = {
            (int(r["game_id"]), int(r["batter_id"])): float(r["p"]) for r in csv.DictReader(file)
        }
    assert len(stored) >= 36
    assert [walked[game, batter] for game, batter, _ in stored] == pytest.approx(
        [p for *_, p in stored], abs=1e-5
    )


@pytest.mark.parametrize("kind", ["503", "truncated", "hang"])  # test_http.py has every kind
def test_a_fault_is_retried_and_a_lasting_one_is_never_a_miss(replay, kind):
    replay.variables["PICKER_HOURS"] = ALL_DAY
    replay.standin.control(fault={"kind": kind, "path": "schedule", "seconds": 1})
    replay.run("2024-03-20T05:00")
    spoiling = 0 if kind == "hang" else 99  # a hang ends in a good answer
    replay.standin.control(fault={"kind": kind, "path": "feed", "count": spoiling, "seconds": 0})
    replay.run("2024-03-21T05:00")
    assert was_told(replay, "2024-03-21")
    assert ("pending" in results(replay, "2024-03-20")) == bool(spoiling)
    replay.standin.control(reset=True)
    replay.run("2024-03-22T09:00")
    assert audit.disagreements(replay.standin, replay.json("history")) == []


def test_the_seoul_opener_is_advised_in_time(replay):
    replay.variables["PICKER_HOURS"] = ALL_DAY
    assert replay.run("2024-03-19T23:30") == ""
    while not was_told(replay, "2024-03-20"):
        due = replay.json("status")["next_due"]
        assert datetime.fromisoformat(due) <= datetime.fromisoformat("2024-03-20T04:30-04:00")
        replay.run(due)
    assert replay.json("today")["date"] == "2024-03-20"


def test_odd_days_are_advised_and_graded_by_the_rules(replay, shared):
    skip_to(replay, shared)
    replay.run("2024-04-30T09:00")
    second_game = [b for b in replay.json("today")["candidates"] if b["game_pk"] == 746481]
    first_game = [b for b in replay.json("today")["candidates"] if b["game_number"] == 1]
    assert second_game[0]["locks_at"] in {batter["locks_at"] for batter in first_game}

    replay.run("2024-06-26T18:30")
    replay.picker("pick", "bichette", "jarren duran")  # each made an out before the suspension
    replay.run("2024-06-27T09:00")
    assert results(replay, "2024-06-26") == ["pass", "pass"]

    assert replay.run("2024-07-16T12:00") == ""  # the All-Star break
    assert (replay.json("today")["action"], replay.json("today")["next_game_day"]) == (
        None,
        "2024-07-19",
    )

    replay.run("2024-08-24T15:00")
    replay.picker("pick", "robles")  # left without a plate appearance
    replay.run("2024-08-26T09:00")
    assert 746942 not in {batter["game_pk"] for batter in replay.json("today")["candidates"]}
    replay.run("2024-08-27T09:00")
    assert results(replay, "2024-08-24") + results(replay, "2024-06-26") == ["pass"] * 3
    assert audit.disagreements(replay.standin, replay.json("history")[:-1]) == []


def test_retrosheets_season_replaces_the_apis_once_it_is_published(replay):
    replay.run("2024-03-22T09:00")
    history = History(replay.state / "cache")
    assert len(history.season(2024).games) == 2
    replay.run("2024-11-20T09:00-05:00")
    assert not history.is_whole(2024)
    replay.run("2024-12-02T09:00-05:00")
    assert len(history.season(2024).games) == 2429
    assert replay.json("today")["next_game_day"] == "2025-03-18"


def test_a_register_that_gains_a_player_merges_his_history(replay):
    history, betts = History(replay.state / "cache"), 605141
    links = history.learned_links()
    (replay.state / "cache" / "links.npz").unlink()
    history.add_links({ours: theirs for ours, theirs in links.items() if theirs != betts})
    assert betts not in history.season(2023).lineups["batter"]
    replay.run("2024-03-20T05:00")
    assert betts in history.season(2023).lineups["batter"]
    assert replay.json("why", "betts")["contributions"]["batter"] > 0.01
