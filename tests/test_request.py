"""Replies as phones deliver them."""

import pytest

from picker.chat.message import Message
from picker.daemon.request import Request, parse
from picker.render.replies import for_phone

SAME = {
    "pass --date yesterday": [
        "Pass yesterday.",
        "PASS \u2014date yesterday",
        "pass \u2013date Yesterday",
        "pass - - date yesterday",
        "pass --date=yesterday",
        "`picker pass --date yesterday`",
        '"pass yesterday"',
        "\u201cPass\u00a0last night\u201d",
        "/pass@streak_bot yesterday",
        "passed on yesterday",
    ],
    "pause --until 7/4": ["Pause until 7/4", "pause till July 4th", "pause through jul. 4"],
    "pause cancel": ["pause --cancel", "pause \u2014cancel", "Resume"],
    "pick judge --game 2": ["pick judge game 2", "Pick Judge G2", "pick \u2014game 2 judge"],
    'pick "witt jr" o\'neill': ["Pick \u201cWitt Jr\u201d O'Neill"],
    "grade witt no_hit --date 2024-06-01": [
        "grade 2024-06-01 witt no_hit",
        "Grade Witt no hit 2024\u201306\u201301",
    ],
    "hours 12:00-13:00 tomorrow": ["Hours 12:00\u201313:00 tomorrow"],
    "help": ["?", "Help!", "/start", "--help"],
}


@pytest.mark.parametrize("plain", SAME)
def test_a_keyboards_changes_make_no_difference(plain):
    assert str(parse(plain)) == plain
    for typed in SAME[plain]:
        assert parse(typed) == parse(plain), typed


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("My streak is 12", "streak is 12"),
        ("I\u2019m at 12", "streak 12"),
        ("skip", "pass"),
        ("I picked Witt Monday", "pick witt --date monday"),
    ],
)
def test_everyday_phrases_are_understood(typed, meant):
    assert str(parse(typed)) == meant


def test_names_are_not_taken_for_dates_or_options():
    assert parse("pick marte 2 smith-schuster") == Request("pick", ("marte", "2", "smith-schuster"))


@pytest.mark.parametrize("text", ["", '"', "--", "/", "pick --date", "pick game", '" "'])
def test_scraps_parse_to_no_option(text):
    assert not parse(text).options and not parse(text).games


def test_on_the_phone_a_command_is_named_as_he_would_send_it():
    said = "If you don't, run `picker pick NAME` or `pass`. Run `picker init` to test."
    assert for_phone(Message("", said)).body == (
        'If you don\'t, send "pick NAME" or "pass". Run "picker init" to test.'
    )
