import csv
import io
import math
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from picker.app.calibration import SLATE, figures_of, verdict
from picker.app.history import streaks
from picker.app.lookup import find_teams
from picker.contest.grading import Result
from picker.contest.season import Season
from picker.contest.streak import Played, StreakReset, fold
from picker.store.ledger.forecasts import SCORED
from tests.harness import DAY, HIT, NO_HIT, Harness, at

NASTY = '=HYPERLINK("x")[bold]<script>\x1b[31m'
TERMINAL = {"TTY_COMPATIBLE": "1", "COLUMNS": "80", "TERM": "xterm"}


def test_today_gives_the_documented_keys_and_ranks_the_open_batters(advised):
    today = advised.json("today")
    assert (today["date"], today["streak"]) == (str(DAY), 0)
    assert today["action"] == ("pass", "single", "double")[len(today["picks"])]
    assert today["win_chance"] == pytest.approx(max(today["alternatives"].values()), rel=0.01)
    chances = [batter["p"] for batter in today["candidates"]]
    assert chances == sorted(chances, reverse=True)
    assert all(datetime.fromisoformat(b["locks_at"]) > advised.now for b in today["candidates"])
    assert not any(batter["confirmed"] for batter in today["candidates"])


def test_after_the_lock_today_shows_the_pick_of_record(advised):
    batter = advised.json("today")["candidates"][9]
    advised.cli("pick", batter["batter_id"])
    advised.run(datetime.fromisoformat(batter["locks_at"]))
    today = advised.json("today")
    assert (today["action"], today["locked"], today["wait_until"]) == ("single", True, None)
    assert today["picks"][0]["batter_id"] == batter["batter_id"]
    assert batter["game_pk"] not in {each["game_pk"] for each in today["candidates"]}


def test_today_filters_by_team_and_count(advised):
    team = advised.json("today")["candidates"][0]["team"]
    shown = advised.json("today", "--team", team.lower(), "--count", 3)["candidates"]
    assert [batter["team"] for batter in shown] == [team] * 3
    assert "No team is called" in advised.cli("today", "--team", "zzz", fails=True)


def test_a_past_day_is_shown_as_it_was_seen_with_results(advised):
    seen = advised.json("today")
    advised.run(at("09:00", later=1))
    later = advised.json("today", "--date", DAY)
    assert [b["p"] for b in later["candidates"]] == [b["p"] for b in seen["candidates"]]
    assert later["reason"] == seen["reason"]
    assert {b["result"] for b in later["candidates"]} == {"hit", "no_hit", "pass"}
    assert "has not come yet" in advised.cli("today", "--date", "2041-01-01", fails=True)


def test_out_of_season_today_says_when_play_resumes(player):
    player.run(at("09:00", date(2040, 10, 20)))
    today = player.json("today")
    assert (today["action"], today["picks"], today["candidates"]) == (None, [], [])
    assert today["next_game_day"] == str(player.league.real.opening_day(2041))
    assert "play resumes on" in player.cli("today")


def test_the_parts_of_why_add_up_to_the_chance(advised):
    best = advised.json("today")["candidates"][0]
    why = advised.json("why", best["name"])
    assert why["average"] + sum(why["contributions"].values()) == pytest.approx(best["p"])
    assert why["rank"] == 1 and 3.5 < why["trips"] < 5.2
    assert all(0 <= track["hits"] <= track["forecasts"] for track in why["came_true"])
    assert "trips to the plate" in advised.cli("why", best["batter_id"])


def test_history_sets_the_players_picks_against_the_advice_and_luck(advised):
    own = advised.json("today")["candidates"][30]
    advised.league.lines = {pick.key: NO_HIT for pick in advised.picks()}
    advised.league.lines[own["game_pk"], own["batter_id"]] = HIT
    advised.cli("undo")
    advised.cli("pick", own["batter_id"])
    advised.run(at("09:00", later=1))
    text, picks = advised.cli("history"), [p for d in advised.json("history") for p in d["picks"]]
    settled = [pick for pick in picks if pick["result"] in ("hit", "no_hit")]
    assert f"picker expected {sum(pick['p'] for pick in settled):.1f} hits" in text
    assert "your picks went 1 for 1 (100.0%), and picker's picks went 0 for 2" in text
    assert "1-for-4" in text


def test_streaks_have_their_length_dates_and_saver():
    start = date(2024, 4, 1)
    results = [[Result.HIT] * 2] * 5 + [[Result.NO_HIT], [Result.HIT], [], [Result.HIT]]
    days = {start + timedelta(n): Played(day) for n, day in enumerate(results)}
    season = Season(2024, [], fold(days, [StreakReset(start + timedelta(7), 0)]))
    first, second = streaks(season)
    assert (first.length, first.first, first.last) == (11, start, start + timedelta(6))
    assert (first.saver_used, first.ended_by_reset) == (start + timedelta(5), True)
    assert (second.length, second.ended_by) == (1, [])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(Result), max_size=2), min_size=12, max_size=12),
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 16), st.booleans()), max_size=4),
)
def test_the_longest_streak_listed_is_the_seasons_best_whatever_was_corrected(results, typed):
    days = {DAY + timedelta(n): Played(day) for n, day in enumerate(results)}
    resets = [StreakReset(DAY + timedelta(n), to, None, after) for n, to, after in typed]
    season = Season(DAY.year, [], fold(days, resets), resets)
    longest = max((each.length for each in streaks(season)), default=0)
    assert longest == season.after(max(days)).best


def test_a_team_is_found_by_the_start_of_a_word_not_its_middle(player):
    teams = [(1, "Los Angeles Dodgers", "LAD"), (2, "Cleveland Guardians", "CLE")]
    with player.context() as context:
        context.db.upsert("teams", ("team_id", "name", "abbreviation"), teams)
        assert find_teams(context, ["la"]) & {"LAD", "CLE"} == {"LAD"}
        assert find_teams(context, ["Guard"]) == {"CLE"}
        assert find_teams(context, ["guardians", "LAD"]) == {"CLE", "LAD"}


def test_calibration_agrees_with_the_ledgers_own_rows(advised):
    query = "SELECT p, result = 'hit' FROM graded_forecasts WHERE result IN ('hit', 'no_hit')"
    p, hit = np.array(advised.rows(query)).T
    view = advised.json("calibration")
    (whole,) = (f for f in view["figures"] if (f["period"], f["group"]) == ("season", SLATE))
    assert (whole["forecasts"], view["record"]) == (len(p), "simulated")
    assert (whole["stated"], whole["observed"]) == pytest.approx((p.mean(), hit.mean()))
    assert whole["rmse"] == pytest.approx(math.sqrt(((p - hit) ** 2).mean()))


@pytest.mark.parametrize(("true_chance", "least", "most"), [(0.75, 0, 2), (0.6, 38, 40)])
def test_the_verdict_tells_drift_from_noise(true_chance, least, most):
    chance, rows = np.random.default_rng(0), np.zeros(600, SCORED)
    rows["day"], rows["p"], alarms = np.arange(600) // 5, 0.75, 0
    for _ in range(40):
        rows["hit"] = chance.random(600) < true_chance
        alarms += verdict(figures_of({SLATE: rows}), 2040).code == "drift"
    assert least <= alarms <= most


@pytest.mark.parametrize(
    ("target", "chance"), [(20, 0.3122564), (30, 0.01974456), (57, 7.91424e-6)]
)
def test_odds_with_a_flat_chance_need_no_data(tmp_path, target, chance):
    odds = Harness(tmp_path).json("odds", "--target", target, "--days", 183, "--chance", 0.75)
    assert odds["win_chance"] == pytest.approx(chance, rel=1e-5)


def test_odds_agree_with_today_and_fall_with_the_target(advised):
    odds = advised.json("odds")
    assert odds["win_chance"] == pytest.approx(advised.json("today")["win_chance"])
    chances = list(odds["targets"].values())
    assert chances == sorted(chances, reverse=True) and len(odds["thresholds"]) == 57


def test_outside_text_stays_text(advised):
    advised.rows("UPDATE players SET name = ?", NASTY)
    for command in ("today", "history"):
        shown = advised.cli(command)
        assert "[bold]<script>" in shown and "\x1b" not in shown
    rows = list(csv.DictReader(io.StringIO(advised.cli("history", "--csv"))))
    assert {row["name"] for row in rows} == {"", f"'{NASTY}"}
    advised.cli("report")
    assert "<script>" not in advised.settings.report.read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["today", "history", "calibration", "odds", "streak"])
def test_a_terminal_gets_colour_within_80_columns_unless_told_not_to(advised, command):
    assert "\x1b[" in advised.cli(command, env=TERMINAL | {"NO_COLOR": None})
    plain = advised.cli(command, env=TERMINAL | {"NO_COLOR": "1"})
    assert "\x1b" not in plain + advised.cli(command)
    assert max(map(len, plain.splitlines())) <= 80
