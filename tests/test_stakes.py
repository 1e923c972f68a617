"""Which messages are worth sending, and what they lead with."""

from datetime import datetime, timedelta

import pytest

from picker.baseball import BattingLine, GameStatus
from picker.render.format import surname
from picker.sources.league import LineupPlayer
from tests.harness import DAY, HIT, HOUR, MINUTE, NO_HIT, at


def lock(player):
    return min(pick.locks_at for pick in player.picks())


def titles(messages):
    return [text.splitlines()[0] for text in messages]


def test_a_short_streak_gets_one_message_a_day_plus_scratches(advised):
    pick, starter = advised.picks()[0], LineupPlayer(2, "Late Call", 1)
    advised.league.change_sides(pick.game_pk, lambda side: side._replace(pitcher=starter))
    assert advised.run(at("09:20")) == []
    advised.league.change(pick.game_pk, status=GameStatus.POSTPONED)
    assert len(advised.run(at("09:40"))) == 1
    later = advised.live_until(at("08:55", later=1))
    assert all("out of the lineup" in text for text in later)


@pytest.mark.parametrize("wanted", [True, False])
def test_the_result_comes_once_when_the_game_ends(player, wanted):
    player.set(results=wanted, hours="07:00-02:00", morning="09:00")
    player.cli("streak", "set", 6)
    player.run(at("09:00"))
    player.cli("pick")
    player.league.lines = {pick.key: HIT for pick in player.picks()}
    player.run(lock(player))
    sent = player.live_until(at("08:55", later=1))
    assert len(sent) == wanted
    for result in sent:
        assert ": Hit" in result and "1-for-4" in result
        assert f"Streak {6 + len(player.picks())}." in result
        assert player.sent[-1][0] < max(pick.locks_at for pick in player.picks()) + 4 * HOUR


@pytest.mark.parametrize(
    ("habit", "wanted", "reminders"), [(7, True, 1), (7, False, 0), (0, True, 0)]
)
def test_one_reminder_goes_to_a_player_who_usually_confirms(player, habit, wanted, reminders):
    player.set(reminders=wanted, quiet_below=0)
    for back in range(1, habit + 1):
        player.cli("pick", "--date", DAY - timedelta(days=back))
    player.cli("streak", "set", 2)
    player.run(at("09:00"))
    sent = []
    while player.now < lock(player):
        sent += player.run(player.run_state.next_due)
    assert sum(title.startswith("Reminder: pick ") for title in titles(sent)) == reminders


def test_an_entry_that_has_become_a_mistake_leads_with_the_action(player):
    player.run(at("08:00"))
    weak = player.json("today")["candidates"][60]
    player.cli("pick", weak["batter_id"])
    player.cli("streak", "set", 56)
    (message,) = player.run(at("09:00"))
    assert message.startswith(
        (f"Remove {surname(weak['name'])} by ", f"Replace {surname(weak['name'])} with")
    )
    assert [pick.batter_id for pick in player.picks()] == [weak["batter_id"]]


def test_his_own_pick_hears_of_a_better_one_only_once_the_advice_changes(advised):
    advised.set(quiet_below=0)
    pick = advised.picks()[0]
    own = next(b for b in advised.json("today")["candidates"][60:] if b["game_pk"] != pick.game_pk)
    advised.cli("streak", "set", 25, "--saver", "used")
    advised.cli("pick", own["batter_id"])
    advised.run(at("09:05"))
    assert advised.run(at("09:10")) == []
    advised.cli("streak", "set", 3)
    (message,) = advised.run(at("09:15"))
    assert message.startswith(f"Replace {surname(own['name'])} with ")
    assert advised.run(at("09:20")) == []
    assert [each.batter_id for each in advised.picks()] == [own["batter_id"]]


def test_near_his_own_lock_every_time_and_figure_is_of_one_moment(advised):
    advised.cli("pick")
    advised.run(lock(advised) - 3 * HOUR)
    advised.run(lock(advised) - 5 * MINUTE)
    today = advised.json("today")
    assert today["wait_until"] is None or datetime.fromisoformat(today["wait_until"]) > advised.now
    assert "%" not in today["reason"] or today["warnings"]


def test_once_his_game_is_on_today_shows_the_line_so_far(advised):
    pick = advised.picks()[0]
    advised.cli("pick", pick.batter_id)
    advised.league.lines[pick.key] = BattingLine(2, 2, 1)
    advised.run(pick.locks_at + HOUR)
    assert "so far: 1-for-2." in advised.cli("today")


def test_a_pass_says_how_long_the_wait_may_be(advised):
    advised.cli("streak", "set", 56)
    for listing in advised.league.real.schedule(DAY, DAY)[1:]:
        advised.league.change(listing.game, status=GameStatus.POSTPONED)
    advised.run(advised.league.real.schedule(DAY, DAY)[0].starts_at - HOUR)
    today = advised.json("today")
    assert today["action"] == "pass" and "Expect to wait about" in today["notes"][0]


def test_a_pick_entered_for_a_paused_day_is_still_watched(advised):
    advised.cli("pick")
    advised.cli("pause", "--until", DAY)
    assert advised.run(at("09:10")) == []
    advised.league.change(advised.picks()[0].game_pk, status=GameStatus.POSTPONED)
    (message,) = advised.live_until(at("10:00"))
    assert "game is postponed" in message


def test_an_avoided_batter_or_team_leaves_the_advice_until_lifted(advised):
    best = advised.json("today")["picks"][0]

    def advised_now(key):
        return [pick[key] for pick in advised.json("today")["picks"]]

    assert "That costs " in advised.cli("avoid", best["name"], "--until", "tomorrow")
    assert best["batter_id"] not in advised_now("batter_id")
    advised.cli("avoid", best["team"])
    assert best["team"] not in advised_now("team") and len(advised.json("avoid")) == 2
    advised.cli("undo")
    advised.cli("avoid", "--lift", best["name"])
    assert advised.json("avoid") == []
    assert "not avoiding" in advised.cli("avoid", "--lift", best["name"], fails=True)
    assert "No batter or team" in advised.cli("avoid", "zzz", fails=True)


def test_a_mistaken_entry_is_told_in_the_last_window_before_its_lock(player):
    player.set(hours="12:15-12:45 19:30-23:45")
    player.run(at("08:00"))
    weak = min(player.json("today")["candidates"][60:], key=lambda batter: batter["locks_at"])
    assert at("13:00") < datetime.fromisoformat(weak["locks_at"]) < at("19:30")
    for listing in player.league.real.schedule(DAY, DAY):
        if listing.game != weak["game_pk"]:
            player.league.change(listing.game, starts_at=at("22:10"))
    player.cli("pick", weak["batter_id"])
    player.cli("streak", "set", 22, "--saver", "used")
    player.run(at("12:00"))
    (message,) = player.live_until(at("12:45"))
    assert message.startswith(("Remove ", "Replace "))
    assert player.messages[0].buttons[0].label in ("I switched", "I removed it")

    # He may have done as he was told and not said so.
    player.league.lines[weak["game_pk"], weak["batter_id"]] = NO_HIT
    result, *_ = player.run(at("23:30"))
    assert "If you kept" in result and player.messages[1].buttons[1].label == "Removed it"
    player.run(at("12:15", later=1))
    assert player.json("today")["advised_for"] == 22


def test_a_late_scratch_may_be_replaced_by_a_batter_with_the_same_lock(advised):
    pick = min(advised.picks(), key=lambda each: each.locks_at)
    for listing in advised.league.real.schedule(DAY, DAY):
        advised.league.change(listing.game, starts_at=pick.locks_at + 5 * MINUTE)
    advised.league.scratch(pick)
    (message,) = advised.run(pick.locks_at - 7 * MINUTE)
    assert message.startswith("Replace ") and "out of the lineup" in message


def test_today_leads_with_his_own_pick_and_gives_one_deadline(advised):
    early = min(advised.json("today")["candidates"][20:], key=lambda batter: batter["locks_at"])
    advised.cli("pick", early["batter_id"])
    today = advised.json("today")
    assert today["deadline"] == early["locks_at"] > (today["wait_until"] or "")
    assert advised.cli("today").startswith(f"You entered {early['name']}")
