from dataclasses import replace
from datetime import timedelta

import pytest

from picker.baseball import BattingLine, GameStatus
from picker.store.cache.history import History
from tests.harness import DAY, HIT, NO_HIT, at


@pytest.fixture
def pick(advised):
    pick = advised.picks()[0]
    advised.cli("pick", pick.batter_id, "--game", pick.game_pk)
    return pick


def graded(player):
    (pick,) = player.day().picks
    return pick.result, pick.grade


def read_as(player, pick, line, clock):
    player.league.lines[pick.key] = line
    player.run(at(clock, later=1))
    return graded(player)


def test_a_rescoring_before_eight_changes_the_grade_and_a_later_one_does_not(advised, pick):
    assert read_as(advised, pick, HIT, "03:00") == ("hit", "provisional")
    assert read_as(advised, pick, NO_HIT, "08:00") == ("no_hit", "frozen")
    assert read_as(advised, pick, HIT, "10:00") == ("no_hit", "frozen")


def test_after_noon_an_earlier_reading_stands(advised, pick):
    read_as(advised, pick, HIT, "03:00")
    assert read_as(advised, pick, NO_HIT, "12:00") == ("hit", "frozen")


def test_with_no_earlier_reading_a_late_one_is_used_and_marked(advised, pick):
    assert read_as(advised, pick, NO_HIT, "15:00") == ("no_hit", "late")


def test_a_settled_game_is_never_fetched_again(advised):
    advised.run(at("09:00", later=1))
    fetched = advised.league.asked["box_score"]
    advised.run(at("10:00", later=1))
    advised.run(at("12:30", later=1))
    assert advised.league.asked["box_score"] == fetched


def test_a_batter_who_only_walked_is_a_pass(advised, pick):
    assert read_as(advised, pick, BattingLine(2, walks=2), "09:00") == ("pass", "frozen")


def test_a_game_postponed_after_the_lock_is_a_pass(advised, pick):
    advised.league.change(pick.game_pk, status=GameStatus.POSTPONED)
    assert read_as(advised, pick, NO_HIT, "09:00") == ("pass", "frozen")


def test_a_game_still_going_at_three_is_graded_when_it_ends(advised, pick):
    advised.league.change(pick.game_pk, status=GameStatus.PLAYING)
    assert read_as(advised, pick, NO_HIT, "03:00") == ("pending", "pending")
    advised.league.edits.clear()
    advised.league.lines[pick.key] = HIT
    advised.live_until(at("04:00", later=1))
    assert graded(advised) == ("hit", "provisional")


def test_one_bad_game_blocks_nothing_is_no_miss_and_is_picked_up_later(advised, pick):
    advised.league.broken.add(pick.game_pk)
    advised.league.lines[pick.key] = HIT
    (message,) = advised.run(at("09:00", later=1))
    assert graded(advised) == ("pending", "pending")
    assert "has yet to read 1 recent game." in message
    advised.league.broken.clear()
    advised.run(at("10:00", later=1))
    assert graded(advised) == ("hit", "frozen")
    assert advised.cache_state.missing_games == 0


def test_an_empty_schedule_is_not_taken_for_a_day_of_postponements(advised, pick):
    for listing in advised.league.real.schedule(DAY, DAY + timedelta(days=70)):
        advised.league.edits.append((listing.game, lambda listing: None))
    advised.run(at("09:00", later=1))
    assert graded(advised) == ("pending", "pending")


def test_a_game_moved_to_another_day_without_a_word_is_a_pass(advised, pick):
    advised.league.edits.append((pick.game_pk, lambda x: replace(x, date=DAY + timedelta(days=3))))
    assert read_as(advised, pick, NO_HIT, "09:00") == ("pass", "frozen")


def test_a_month_asleep_grades_the_last_pick_and_invents_no_others(advised, pick):
    advised.league.lines[pick.key] = HIT
    (message,) = advised.run(at("09:00", later=30))
    assert graded(advised) == ("hit", "late")
    assert [day["date"] for day in advised.json("history")][-2:] == ["2040-04-20", "2040-05-20"]
    assert "Streak 1. " in message
    assert advised.cache_state.missing_games == 0


def test_a_season_that_is_published_later_is_not_counted_twice(advised):
    history, season = History(advised.settings.cache), advised.league.real.season(2040)
    history.add_season(2040, season)
    played = sum(len(day.appearances) for day in history.days() if day.date.year == 2040)
    assert played == len(season.appearances)
