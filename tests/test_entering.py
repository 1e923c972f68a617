from datetime import timedelta

import pytest

from tests.harness import DAY, HIT, NO_HIT, at

YESTERDAY = DAY - timedelta(days=1)


@pytest.fixture
def batters(advised):
    return advised.json("today")["candidates"]


def entered(player, day=DAY):
    return [pick.batter_id for pick in player.day(day).picks], player.day(day).confirmed


def test_pick_alone_confirms_the_advice(advised):
    picks, confirmed = entered(advised)
    assert not confirmed
    advised.cli("pick")
    assert entered(advised) == (picks, True)


def test_a_weaker_pick_is_priced_against_the_advice_and_obeyed(advised, batters):
    weak = batters[40]
    priced = advised.json("pick", *weak["name"].upper().split())
    assert entered(advised) == ([weak["batter_id"]], True)
    assert priced["picks"][0]["p"] == weak["p"] < priced["advised"][0]["p"]
    assert 0 < priced["goal_chance"] < priced["advised_goal_chance"]
    assert "That gives up " in advised.cli("pick", weak["batter_id"])


def test_undo_takes_entries_back_one_at_a_time(advised, batters):
    assumed = entered(advised)
    advised.cli("pick", batters[5]["batter_id"], batters[6]["batter_id"])
    advised.cli("pass")
    assert entered(advised) == ([], True)
    advised.cli("undo")
    assert entered(advised) == ([batters[5]["batter_id"], batters[6]["batter_id"]], True)
    advised.cli("undo")
    assert entered(advised) == assumed


def test_what_the_contest_would_refuse_is_refused_and_nothing_is_recorded(advised, batters):
    a, b, c = (batter["batter_id"] for batter in batters[:3])
    elsewhere = next(x["game_pk"] for x in batters if x["game_pk"] != batters[0]["game_pk"])
    for arguments, complaint in [
        ((a, b, c), "two picks a day"),
        ((a, a), "twice in one game"),
        ((a, "--game", elsewhere), "is not in game"),
        ((a, "--game", 5), "no game 5"),
        ((a, "--game", 10**30), "no game 1000"),
        ((a, "--date", "2040-01-05"), "There are no games"),
        ((a, "--date", "4/5/2040"), "not a date"),
        ((batters[0]["name"][:-1] + "zz",), f"Did you mean {batters[0]['name']}"),
        (("'; DROP TABLE entries; --",), "No batter matches"),
        ((batters[0]["name"][0],), "could be"),
    ]:
        assert complaint in advised.cli("pick", *arguments, fails=True)
    assert not advised.day().confirmed


def test_a_doubleheader_lists_its_games_and_the_second_locks_with_the_first(player):
    first, second = player.league.real.schedule(DAY, DAY)[:2]
    dummy = first.starts_at + timedelta(minutes=5)
    sides = {"home": first.home, "away": first.away}
    player.league.change(second.game, **sides, number=2, time_set=False, starts_at=dummy)
    player.run(at("09:00"))
    twice = [b for b in player.json("today")["candidates"] if b["game_number"]]
    assert {b["game_pk"] for b in twice} == {first.game, second.game}
    assert len({b["locks_at"] for b in twice}) == 1
    batter = twice[0]["batter_id"]
    complaint = player.cli("pick", batter, fails=True)
    assert f"--game {first.game} (game 1" in complaint and f"--game {second.game}" in complaint
    for game in (second.game, 2):
        player.cli("pick", batter, "--game", game)
        assert [pick.key for pick in player.picks()] == [(second.game, batter)]
    assert player.json("pick", batter, batter)["goal_chance"] > 0
    assert [pick.game_pk for pick in player.picks()] == [first.game, second.game]


def test_a_past_day_can_be_corrected_and_the_streak_follows(advised):
    query = "SELECT batter_id FROM outcomes WHERE date = ? AND result = 'hit' LIMIT 2"
    hitters = [batter for (batter,) in advised.rows(query, YESTERDAY)]
    assert advised.json("pick", *hitters, "--date", "yesterday")["streak"] == 2
    assert advised.json("pass", "--date", YESTERDAY)["streak"] == 0


def test_a_grade_overrides_one_result_until_it_is_undone(advised):
    first, second = advised.picks()
    advised.league.lines = {first.key: HIT, second.key: NO_HIT}
    advised.run(at("09:00", later=1))
    assert advised.json("grade", DAY, second.batter_id, "pass")["streak"] == 1
    advised.run(at("09:00", later=1) + timedelta(minutes=5))
    assert [pick.grade for pick in advised.day().picks] == ["frozen", "overridden"]
    assert advised.json("undo")["streak"] == 0
    assert "is not a pick of" in advised.cli("grade", DAY, "nobody", "hit", fails=True)


def test_setting_the_streak_shows_its_effect_and_changes_the_advice(advised):
    after = advised.json("streak", "set", 30, "--saver", "used")
    assert (after["streak"], after["saver"]) == (30, False)
    assert after["win_chance"] > 10 * after["win_chance_before"]
    today = advised.json("today")
    assert (today["streak"], today["win_chance"]) == (30, pytest.approx(after["win_chance"]))


def test_a_pause_costs_odds_and_can_be_cancelled(advised):
    paused = advised.json("pause", "--from", DAY + timedelta(1), "--until", DAY + timedelta(10))
    assert 0 < paused["win_chance"] < paused["win_chance_before"]
    assert advised.json("pause", "--cancel")["win_chance"] == paused["win_chance_before"]
    assert "runs forward" in advised.cli("pause", "--until", YESTERDAY, fails=True)
    assert "a year" in advised.cli("pause", "--until", "2099-01-01", fails=True)


def test_advice_shown_by_today_becomes_the_assumed_pick(player):
    player.run(at("08:00"))
    player.cli("report")
    assert player.picks() is None
    shown = [pick["batter_id"] for pick in player.json("today")["picks"]]
    assert entered(player) == (shown, False)


def test_a_correction_that_changes_the_advice_says_so_and_picks_are_priced_by_it(advised, batters):
    assert "Today's advice has changed" in advised.cli("streak", "set", 56)
    advised_now = advised.json("pick", batters[50]["batter_id"])["advised"]
    assert len(advised_now) < 2 and advised_now == advised.json("today")["picks"]


def test_undo_names_what_went_and_what_stands(advised, batters):
    advised.cli("pick", batters[5]["batter_id"])
    advised.cli("pick", batters[6]["batter_id"])
    said = advised.cli("undo")
    assert f"Took back {batters[6]['name']}" in said and f"leaves {batters[5]['name']}." in said


def test_replacing_a_locked_pick_is_obeyed_with_a_warning(advised):
    advised.run(min(pick.locks_at for pick in advised.picks()))
    assert "which had locked" in advised.cli("pass")
    assert entered(advised) == ([], True)


def test_once_the_target_is_out_of_reach_every_command_plays_for_the_same_goal(advised):
    far = {"env": {"PICKER_TARGET": "200"}}
    today, streak, odds = (advised.json(name, **far) for name in ("today", "streak", "odds"))
    assert today["goal"] == streak["goal"] == odds["goal"] == len(odds["thresholds"]) == 20
    assert today["win_chance"] == streak["win_chance"] == odds["win_chance"] == 0
    assert streak["goal_chance"] == odds["targets"]["20"] > 0


def test_separate_pauses_are_shown_apart_and_a_cancellation_can_be_undone(advised):
    days = [DAY + timedelta(offset) for offset in (2, 3, 20, 20)]
    advised.cli("pause", "--from", days[0], "--until", days[1])
    assert advised.cli("pause", "--from", days[2], "--until", days[3]).count("Days off") == 2
    advised.cli("pause", "--cancel")
    assert "Took back your `pause --cancel`" in advised.cli("undo")
    assert advised.json("streak")["pauses"] == [list(map(str, s)) for s in (days[:2], days[2:])]


def test_a_goal_that_is_out_of_reach_too_is_not_named_as_the_goal(advised):
    advised.cli("streak", "set", 60)
    advised.cli("pass")
    advised.cli("pause", "--until", DAY + timedelta(300))
    for command in ("streak", "odds"):
        assert "reached 57, and there is no time left for a new best" in advised.cli(command)
