"""An assumed pick may never have been entered, so the streak may not be what picker has."""

from datetime import timedelta

import pytest

from picker.app.corrections import set_streak
from picker.app.picks import pick_advice
from picker.baseball import GameStatus
from tests.harness import DAY, HIT, NO_HIT, at

TOMORROW = DAY + timedelta(days=1)
NIGHT = "23:55"


def play(player, streak, line, entered=False):
    """A day on which the picks all do the same. The games are over by NIGHT."""
    player.cli("streak", "set", streak, "--saver", "used", "--date", DAY - timedelta(days=1))
    for listing in player.league.real.schedule(DAY, DAY):
        player.league.change(listing.game, starts_at=at("19:05"))
    player.run(at("09:00"))
    if entered:
        player.cli("pick")
    player.league.lines = {pick.key: line for pick in player.picks()}
    return len(player.picks())


def test_he_is_asked_before_an_assumed_miss_ends_a_streak_and_advised_for_the_higher(player):
    play(player, 7, NO_HIT)
    question, advice = player.run(at("09:00", later=1))
    assert question.startswith("What is your streak") and "If you entered" in question
    assert "the advice is for a streak of 7" in advice
    assert [button.label for button in player.messages[-2].buttons] == ["0", "7"]
    today = player.json("today")
    assert (today["streak"], today["advised_for"], today["certain"]) == (0, 7, False)

    _, *words = player.messages[-2].buttons[1].reply.split()
    player.cli("streak", "set", *words)
    today = player.json("today")
    assert (today["streak"], today["advised_for"], today["question"]) == (7, None, [])


def test_an_unanswered_question_is_not_repeated_and_lapses_after_two_game_days(player):
    play(player, 7, NO_HIT)
    advised_for = []
    for later in (1, 2, 3):
        player.run(at("09:00", later=later))
        advised_for.append(player.json("today")["advised_for"])
        player.cli("pass")
    assert advised_for == [7, 7, None]
    assert sum(text.startswith("What is") for _, text in player.sent) == 1
    assert "if you did as picker assumed" in player.cli("streak")


@pytest.mark.parametrize(("streak", "entered"), [(7, True), (1, False)])
def test_nothing_is_asked_about_a_confirmed_miss_or_a_short_streak(player, streak, entered):
    play(player, streak, NO_HIT, entered)
    (message,) = player.run(at("09:00", later=1))
    assert ("If you entered" in message) != entered
    assert player.json("today")["advised_for"] is None


def test_a_streak_kept_on_paper_is_never_questioned(player):
    player.set(assume="always")
    play(player, 7, NO_HIT)
    assert len(player.run(at("09:00", later=1))) == 1


def test_typing_the_streak_that_the_app_shows_after_a_hit_confirms_the_day(player):
    shown = 4 + play(player, 4, HIT)
    player.run(at(NIGHT))
    assert "agrees with the result" in player.cli("streak", "set", shown)
    player.run(at("09:00", later=1))
    assert (player.json("today")["streak"], player.day().confirmed) == (shown, True)
    player.cli("undo")
    assert not player.day().confirmed and player.json("today")["assumed"] == shown - 4


def test_a_streak_that_disagrees_with_the_result_stands(player):
    play(player, 4, NO_HIT)
    player.run(at(NIGHT))
    assert "no longer moves it" in player.cli("streak", "set", 4)
    assert len(player.run(at("09:00", later=1))) == 1
    assert (player.json("today")["streak"], player.json("today")["certain"]) == (4, True)


def test_until_the_result_a_typed_streak_is_the_one_before_the_pick(player):
    hits = play(player, 4, HIT)
    assert "before the pick" in player.cli("streak", "set", 9)
    player.run(at("09:00", later=1))
    assert player.json("today")["streak"] == 9 + hits


def test_a_game_that_runs_past_midnight_still_adds_to_a_typed_streak(player):
    hits = play(player, 4, HIT)
    for pick in player.picks():
        player.league.change(pick.game_pk, status=GameStatus.PLAYING)
    player.run(at("00:30", later=1))
    player.cli("streak", "set", 4)
    player.league.edits.clear()
    player.run(at("09:00", later=1))
    assert player.json("today")["streak"] == 4 + hits


@pytest.mark.parametrize("typed_after_the_game", [False, True])
def test_a_streak_that_is_read_hours_after_it_was_sent_keeps_its_meaning(
    player, typed_after_the_game
):
    hits = play(player, 4, HIT)
    player.run(at(NIGHT))
    player.now = at("22:30")
    with player.context() as context:
        set_streak(context, 4 + hits * typed_after_the_game)
    assert player.day().after.streak == 4 + hits


def test_a_button_records_its_own_advice_for_its_own_day(advised):
    (entered, *_), picks = advised.messages[0].buttons, advised.picks()
    advised.league.change(picks[0].game_pk, status=GameStatus.POSTPONED)
    advised.run(at("09:20"))
    advice_id = int(entered.reply.split()[2])
    with advised.context() as context:
        assert pick_advice(context, advice_id, DAY).notes[0].code == "advice_since_replaced"
    advised.run(at("09:00", later=1))
    with advised.context() as context:
        assert pick_advice(context, advice_id, DAY).notes[0].code == "advice_of_earlier_day"
    assert advised.picks() == picks and not advised.day(TOMORROW).confirmed
