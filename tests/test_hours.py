"""The player's hours: reading them, and keeping advice and messages inside them."""

from dataclasses import replace
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from picker.baseball import GameStatus
from picker.contest.clock import EASTERN
from picker.hours import Hours
from tests.harness import DAY, HOUR, MINUTE, at

TOMORROW = DAY + timedelta(days=1)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("12:15-12:45 18:00-22:00", "12:15-12:45 18:00-22:00"),
        ("6-10pm, 12:15 \u2013 12:45", "12:15-12:45 18:00-22:00"),
        ("9-5pm", "09:00-17:00"),
        ("noon to 1 p.m. and 6:30PM", "12:00-13:00 18:30-18:45"),
        ("22:00-02:00", "22:00-02:00"),
        ("18:00-24:00", "18:00-24:00"),
        ("Mon-Fri 18:00-22:00; sat-sun 09:00-22:00", "mon-fri 18:00-22:00; sat-sun 09:00-22:00"),
        ("weekdays 6pm-10pm, weekends 9am-10pm", "mon-fri 18:00-22:00; sat-sun 09:00-22:00"),
        ("18:00-20:00; Sunday: 10:00-11:00", "mon-sat 18:00-20:00; sun 10:00-11:00"),
        ("fri-mon 18:00-19:00", "mon 18:00-19:00; fri-sun 18:00-19:00"),
    ],
)
def test_hours_are_read_as_people_type_them(typed, meant):
    assert str(Hours.parse(typed)) == meant == str(Hours.parse(meant))


@pytest.mark.parametrize("typed", ["", "evenings", "25:00-26:00", "9-5", "mon", "12:60", "8-8"])
def test_hours_that_could_mean_anything_are_refused(typed):
    with pytest.raises(ValueError):
        Hours.parse(typed)


def local_times(player):
    return [moment.astimezone(EASTERN).time() for moment, _ in player.sent]


def test_every_message_comes_inside_his_hours_in_time_to_act(player):
    player.set(hours="12:15-12:45 18:00-22:00", quiet_below=0)
    player.run(at("05:00"))
    player.live_until(at("23:59", later=1))
    assert all(
        time(12, 15) <= each <= time(12, 45) or time(18) <= each <= time(22)
        for each in local_times(player)
    )
    query = """SELECT reached_at, min(locks_at), wait_until
               FROM advice JOIN choices USING (advice_id)
               WHERE date >= ? AND reached_at NOTNULL GROUP BY advice_id"""
    assert player.day() and player.day(TOMORROW)
    for sent, lock, look in player.rows(query, DAY):
        assert datetime.fromisoformat(sent) + 10 * MINUTE <= datetime.fromisoformat(lock)
        hour = datetime.fromisoformat(look or sent).astimezone(EASTERN).hour
        assert hour == 12 or 18 <= hour <= 22


def test_with_no_hours_set_a_western_player_is_not_woken_at_six(player):
    player.settings = replace(player.settings, timezone=ZoneInfo("America/Los_Angeles"))
    player.run(at("08:00"))
    player.live_until(at("11:00"))
    assert local_times(player) == [time(10)]


def test_a_game_that_locks_before_he_is_up_is_advised_the_evening_before(advised):
    for listing in advised.league.real.schedule(TOMORROW, TOMORROW):
        advised.league.change(listing.game, starts_at=at("06:05", later=1))
    advised.rows("DELETE FROM run_state")  # so that the schedule is read again
    advised.run(at("19:00"))
    evening = advised.live_until(at("20:10"))[-1]
    assert evening.startswith("For tomorrow, pick ") and "by 6:00 AM EDT" in evening
    assert local_times(advised)[-1] == time(20) and advised.picks(TOMORROW)

    # That pick is watched for as long as he can still change it.
    advised.league.change(advised.picks(TOMORROW)[0].game_pk, status=GameStatus.POSTPONED)
    (warning,) = advised.live_until(at("20:40"))
    assert "game is postponed" in warning
    assert advised.live_until(at("10:00", later=1)) == []


@pytest.mark.parametrize("interrupt_from", [0, 10])
def test_a_warning_waits_for_his_next_window_unless_he_asked(player, interrupt_from):
    player.set(hours="09:00-09:30 12:00-12:30", morning="09:00", interrupt_from=interrupt_from)
    player.run(at("09:00"))
    picks = player.picks()
    player.league.change(picks[0].game_pk, status=GameStatus.POSTPONED)
    player.run(at("10:00"))
    assert player.picks() == picks  # he may not have been able to act on it
    player.live_until(at("12:10"))
    assert local_times(player)[1] == (time(12) if interrupt_from else time(10))


def test_fewer_hours_lower_his_odds_and_hours_names_the_best_extra_look(advised):
    all_day = advised.json("odds")["win_chance"]
    advised.cli("hours", "set", "9am")
    view = advised.json("hours")
    assert view["hours"] == "09:00-09:15" and view["share"] < view["share_with_look"] <= 1
    assert advised.json("odds")["win_chance"] < all_day
    assert advised.json("today")["wait_until"] is None
    assert "One more look, at " in advised.cli("hours")


def test_one_days_hours_can_be_changed_and_changed_back(advised):
    assert "are now 07:00-17:00 on" in advised.cli("hours", "busy", "tonight")
    assert "are now 07:00-12:00 13:00-17:00" in advised.cli("hours", "busy", "12-1pm")
    assert "no hours on Sat Apr 21" in advised.cli("hours", "busy", "saturday")
    assert advised.run(at("09:00", later=1)) == []
    assert "are now 07:00-23:00" in advised.cli("hours", "free", "today")
    assert "not a change of hours" in advised.cli("hours", "whenever", fails=True)


def test_after_sleeping_through_the_advice_it_says_so_once_and_advises_each_evening(advised):
    advised.settings = replace(advised.settings, notify=("json://127.0.0.1:9",))
    advised.run(at("22:00"))
    for later in (1, 2):
        advised.run(at("20:00", later=later) + HOUR)
    sent = [text for _, text in advised.sent]
    assert sum(text.startswith("picker was asleep") for text in sent) == 1
    assert sum(text.startswith(("For tomorrow", "Pass tomorrow")) for text in sent) == 2


def test_nothing_is_sent_as_his_window_closes(player):
    player.set(hours="12:15-12:45")
    assert player.run(at("12:45")) == []
