import re
from dataclasses import replace
from datetime import time, timedelta
from zoneinfo import ZoneInfo

import pytest

from picker.app.advise import DayStrategy
from picker.app.day import DayState
from picker.app.today import showing_today
from picker.baseball import GameStatus
from picker.contest.clock import EASTERN
from picker.render.format import surname, time_of_day
from picker.sources.league import LineupPlayer
from tests.harness import DAY, HIT, HOUR, MINUTE, NO_HIT, at

TOMORROW = DAY + timedelta(days=1)


@pytest.fixture
def player(player):
    """He wants every message, however short his streak."""
    player.set(quiet_below=0, results=False)
    return player


def first_pick(player):
    return min(player.picks(), key=lambda pick: pick.locks_at)


def name(player, pick):
    return player.rows("SELECT name FROM players WHERE player_id = ?", pick.batter_id)[0][0]


def settled_pick(player):
    """The earliest pick, an hour before it locks."""
    while player.now < first_pick(player).locks_at - HOUR - 10 * MINUTE:
        player.run(player.run_state.next_due)
    return first_pick(player)


def test_the_morning_message_waits_for_its_hour_and_is_sent_once(player):
    assert player.run(at("08:30")) == []
    assert player.picks() is None
    (message,) = player.run(at("09:00"))
    assert player.run(at("09:00")) == player.run(at("09:20")) == []
    pick = first_pick(player)
    title, first_line, *_ = message.splitlines()
    assert title.startswith("Pick ") and surname(name(player, pick)) in title
    assert title.endswith(f" by {time_of_day(pick.locks_at, ZoneInfo('America/New_York'))}")
    assert re.search(r"\(\w+ [v@] \w+\) \d\d%", first_line)
    assert "Backup: " in message
    assert "\nStreak 0. Streak Saver available.\n" in message and "assumed" not in message
    assert len(message) < 320


def test_the_next_morning_tells_the_result_and_how_much_is_assumed(advised):
    picks = advised.picks()
    advised.league.lines = {pick.key: HIT for pick in picks}
    (message,) = advised.run(at("09:00", later=1))
    assert f"{name(advised, picks[0])} 1-for-4" in message
    assert re.search(rf"If you entered .*, your streak is {len(picks)}\.", message)


def test_times_are_in_the_players_zone(player):
    player.settings = replace(player.settings, timezone=ZoneInfo("Asia/Tokyo"))
    (message,) = player.run(at("09:00"))
    assert f"{first_pick(player).locks_at.astimezone(ZoneInfo('Asia/Tokyo')):%M %p} JST" in message


def test_an_early_lock_brings_the_morning_message_forward(player):
    player.set(morning="23:00")
    player.run(at("08:00"))
    for listing in player.league.real.schedule(DAY, DAY):
        player.league.change(listing.game, starts_at=at("14:05"))
    assert len(player.live_until(at("12:30"))) == 1
    assert player.sent[0][0] == at("12:30")


def test_a_pass_day_gets_a_message_with_the_reason(player):
    player.settings = replace(player.settings, target=57)
    player.cli("streak", "set", 56)
    for listing in player.league.real.schedule(DAY, DAY)[1:]:
        player.league.change(listing.game, status=GameStatus.POSTPONED)
    (message,) = player.run(at("09:00"))
    assert message.startswith("Pass today\nThis is for a streak of 56")
    assert player.day().action == "pass"


def test_a_scratch_changes_the_advice_with_one_message(advised):
    pick = settled_pick(advised)
    advised.league.scratch(pick)
    (message,) = advised.run(advised.now + MINUTE)
    assert message.startswith(("Replace ", "Remove "))
    assert f"{name(advised, pick)} is out of the lineup." in message
    assert pick.key not in [each.key for each in advised.picks()]
    assert advised.run(advised.now + MINUTE) == []


def test_a_pick_is_not_left_on_a_postponed_game(advised):
    pick = first_pick(advised)
    advised.league.change(pick.game_pk, status=GameStatus.POSTPONED)
    (message,) = advised.run(at("09:20"))
    assert "game is postponed" in message
    assert pick.game_pk not in [each.game_pk for each in advised.picks()]


def test_a_game_that_vanishes_from_the_schedule_is_no_longer_advised(advised):
    pick = first_pick(advised)
    advised.league.edits.append((pick.game_pk, lambda listing: None))
    (message,) = advised.run(at("09:20"))
    assert "game is in doubt" in message
    assert pick.game_pk not in [each.game_pk for each in advised.picks()]


def test_an_earlier_start_is_noticed_and_told_in_time(advised):
    pick = first_pick(advised)
    advised.league.change(pick.game_pk, starts_at=at("11:05"))
    (message,) = advised.live_until(at("09:30"))
    assert "has moved and locks at 11:00 AM EDT" in message


def test_a_new_starter_is_told_once(advised):
    pick = first_pick(advised)
    advised.league.change_sides(
        pick.game_pk, lambda s: s._replace(pitcher=LineupPlayer(2, "Late Call", 1))
    )
    (message,) = advised.run(at("09:20"))
    assert "now faces Late Call" in message
    assert advised.run(at("09:40")) == []


def test_advice_stays_put_once_there_is_no_time_to_enter_another(advised):
    pick = settled_pick(advised)
    picks = advised.picks()
    advised.league.scratch(pick)
    (warning,) = advised.run(pick.locks_at - 4 * MINUTE)
    title, _, *lines = warning.splitlines()
    assert re.match(r"Re(place|move) ", title) and time_of_day(pick.locks_at, EASTERN) in title
    with advised.context() as context:
        best = DayStrategy(DayState(context)).best_open_advice().picks
    assert best and all(name(advised, each) in "".join(lines) for each in best)
    assert advised.picks() == picks


def test_nothing_is_sent_or_changed_after_the_lock(advised):
    picks, pick = advised.picks(), first_pick(advised)
    advised.league.change(pick.game_pk, status=GameStatus.POSTPONED)
    assert advised.run(pick.locks_at) == []
    assert advised.picks() == picks


def test_a_first_run_after_every_lock_makes_no_pick_in_hindsight(player):
    assert player.run(at("23:30")) == []
    assert player.day() is None
    assert player.rows("SELECT count(*) FROM forecasts WHERE date = ?", DAY) == [(0,)]


def test_an_entered_pick_is_warned_about_but_never_replaced(advised):
    pick = settled_pick(advised)
    advised.cli("pick", pick.batter_id, "--game", pick.game_pk)
    advised.league.scratch(pick)
    (message,) = advised.run(advised.now + MINUTE)
    assert "is out of the lineup" in message and "until you say that you changed it" in message
    assert not any("out of the lineup" in text for text in advised.live_until(at("23:00")))
    assert [each.key for each in advised.picks()] == [pick.key]


def test_a_player_who_passes_is_not_pestered(advised):
    advised.cli("pass")
    assert advised.live_until(at("23:00")) == []


def test_undelivered_advice_is_retried_and_is_no_pick_until_it_arrives(player):
    player.delivering = False
    player.run(at("09:00"))
    assert (player.picks(), player.run_state.next_due) == (None, at("09:05"))
    player.delivering = True
    assert len(player.live_until(at("09:15"))) == 1
    assert player.picks()


def test_advice_that_never_arrives_is_never_a_pick(player):
    player.delivering = False
    player.run(at("09:00"))
    player.run(at("09:00", later=1))
    assert player.day() is None


@pytest.mark.parametrize(
    ("delivering", "failure", "counts"),
    [(False, OSError, False), (False, BrokenPipeError, True), (True, OSError, True)],
)
def test_advice_that_today_failed_to_print_is_no_pick(player, delivering, failure, counts):
    player.delivering = delivering
    player.run(at("09:00"))
    with player.context() as context, pytest.raises(failure), showing_today(context):
        raise failure
    assert bool(player.picks()) == counts


def test_a_pause_is_silent_and_pickless_until_it_ends(player):
    player.cli("pause", "--until", DAY + timedelta(days=1))
    assert player.run(at("09:00")) == player.run(at("09:00", later=1)) == []
    assert player.json("today")["action"] == "pass"
    assert player.day() is player.day(DAY + timedelta(days=1)) is None
    assert len(player.run(at("09:00", later=2))) == 1


def test_without_data_as_the_lock_nears_the_player_is_told_once(advised):
    advised.league.broken.add("everything")
    (message,) = advised.live_until(first_pick(advised).locks_at + HOUR)
    assert message.startswith("Check the lineup for ") and "cannot get today's data" in message
    assert advised.sent[-1][0] < first_pick(advised).locks_at - HOUR


def test_a_morning_without_any_data_is_told_once_too(player):
    player.league.broken.add("everything")
    first_lock = min(each.starts_at for each in player.league.real.schedule(DAY, DAY))
    player.run(first_lock - 2 * HOUR)
    (message,) = player.live_until(first_lock - HOUR)
    assert "There is no advice yet" in message


def test_polling_quickens_as_the_lock_nears(advised):
    lock = settled_pick(advised).locks_at
    advised.run(lock - 40 * MINUTE)
    assert advised.run_state.next_due <= lock - 35 * MINUTE


def test_one_recap_ends_the_season_and_spring_needs_no_attention(player):
    league = player.league.real
    last_day = max(day.date for day in league.season(2040).days())
    player.run(at("09:00", last_day))
    (recap,) = player.live_until(at("12:00", last_day, later=20))[-1:]
    assert recap.startswith("2040 is over: best streak")
    assert sum("is over" in text for _, text in player.sent) == 1
    assert player.run(at("09:00", league.opening_day(2041), later=-60)) == []
    (opener,) = player.run(at("09:00", league.opening_day(2041)))
    assert "Streak 0. Streak Saver available." in opener


def test_a_pick_entered_the_night_before_is_warned_about_too(advised):
    (game,) = advised.league.real.schedule(TOMORROW, TOMORROW)[:1]
    day = next(day for day in advised.league.real.season(2040).days() if day.date == TOMORROW)
    batter = day.lineups[day.lineups["game"] == game.game]["batter"][0]
    advised.cli("pick", batter, "--date", "tomorrow")
    advised.league.scratch(advised.picks(TOMORROW)[0])
    sent = advised.run(game.starts_at - 90 * MINUTE) + advised.live_until(game.starts_at - HOUR)
    assert sum(f"{name(advised, advised.picks(TOMORROW)[0])} is out" in text for text in sent) == 1


def test_a_change_that_today_shows_first_says_so_and_still_reaches_the_phone(advised):
    advised.delivering, pick = False, first_pick(advised)
    advised.league.change(pick.game_pk, status=GameStatus.POSTPONED)
    advised.run(at("09:00"))
    assert "game is postponed." in " ".join(advised.json("today")["warnings"])
    advised.delivering = True
    (message,) = advised.run(at("09:05"))
    assert message.startswith(("Replace ", "Remove ")) and "game is postponed" in message
    assert advised.run(at("09:10")) == []


def test_a_rescoring_after_an_early_morning_message_is_told(advised):
    advised.settings = replace(advised.settings, morning=time(7))
    picks = advised.picks()
    advised.league.lines = {pick.key: HIT for pick in picks}
    (morning,) = advised.run(at("07:00", later=1))
    assert "1-for-4" in morning
    advised.league.lines[picks[0].key] = NO_HIT
    (update,) = advised.run(at("08:00", later=1))
    assert f"{name(advised, picks[0])} 0-for-4" in update and "your streak is 0" in update
    assert advised.run(at("08:20", later=1)) == []


def test_an_outage_in_the_last_half_hour_is_told(advised):
    lock = settled_pick(advised).locks_at
    advised.run(lock - 30 * MINUTE)
    advised.league.broken.add("everything")
    (message,) = advised.live_until(first_pick(advised).locks_at - 10 * MINUTE)
    assert "Check the lineup" in message


def test_a_pick_that_was_seen_to_lock_is_not_reopened_by_a_later_start(advised):
    advised.live_until(settled_pick(advised).locks_at - MINUTE)
    picks, pick = advised.picks(), first_pick(advised)
    advised.league.change(
        pick.game_pk, status=GameStatus.SCHEDULED, starts_at=pick.locks_at + 3 * HOUR
    )
    advised.league.scratch(pick)
    assert advised.run(pick.locks_at + 15 * MINUTE) == []
    assert advised.picks() == picks


@pytest.mark.parametrize("entered", [False, True])
def test_a_start_that_moves_back_and_forth_is_told_each_time(advised, entered):
    for listing in advised.league.real.schedule(DAY, DAY):
        if listing.game != first_pick(advised).game_pk:
            advised.league.change(listing.game, status=GameStatus.POSTPONED)
    advised.run(at("09:05"))
    pick = first_pick(advised)
    if entered:
        advised.cli("pick")
    for minute, start in ((10, "20:05"), (20, "23:05"), (30, "20:05")):
        advised.league.change(pick.game_pk, starts_at=at(start))
        (message,) = advised.run(at(f"09:{minute}"))
        assert f"locks at {int(start[:2]) - 12}:00 PM" in message
        assert advised.run(at(f"09:{minute + 5}")) == []


def test_a_player_who_looks_in_the_last_minutes_is_not_advised_a_scratched_batter(advised):
    pick = settled_pick(advised)
    advised.league.scratch(pick)
    advised.run(pick.locks_at - 4 * MINUTE)
    assert pick.batter_id not in [each["batter_id"] for each in advised.json("today")["picks"]]
