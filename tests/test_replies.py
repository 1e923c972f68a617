"""Replies, from a chat's server to the ledger and back."""

from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from picker.app.day import DayState
from picker.chat.channel import open_channel
from picker.daemon import answers
from picker.daemon.inbox import store_replies
from picker.daemon.replies import Answerer
from picker.daemon.send import Sender
from picker.render.replies import EXAMPLES
from picker.settings import load_settings
from picker.store.ledger import replies
from tests.harness import DAY, HIT, HOUR, MINUTE, NO_HIT, at
from tests.telegram_mock import RefusalError, keys


class Phone:
    """The player's end of a Telegram chat, and picker's reading and answering."""

    def __init__(self, player, telegram):
        self.player, self.server = player, telegram
        player.settings = replace(player.settings, chat=telegram.url, telegram_url=telegram.server)

    def _channel(self):
        return closing(open_channel(self.server.url, self.server.server))

    def store(self):
        with self._channel() as channel:
            store_replies(replace(self.player.settings, now=self.player.now), channel)

    def answers(self):
        before = len(self.server.messages())
        self.store()
        with self.player.context() as context, self._channel() as channel:
            Answerer(context, channel, in_a_hurry=True).answer_all()
        return [message["text"] for message in self.server.messages()[before:]]

    def say(self, text):
        self.server.say(text)
        (answer,) = self.answers()
        return answer

    def tap(self, label, message=None):
        self.server.tap(label, message)
        (answer,) = self.answers()
        return answer

    def receive(self, message):
        Sender(self.player.settings, print, scheduled=True)(message)
        return self.server.messages()[-1]

    def labels(self):
        return [key["text"] for key in keys(self.server.messages()[-1])]

    def entries(self):
        return self.player.rows("SELECT kind, date FROM entries WHERE undone_at IS NULL")[2:]

    def batters(self, day=DAY):
        with self.player.context() as context:
            return list(DayState(context, day).batters.values())

    def picked(self, day=DAY):
        return [pick.batter_id for pick in self.player.picks(day)]


@pytest.fixture
def phone(advised, telegram):
    return Phone(advised, telegram)


def test_each_word_does_what_the_terminal_does(phone):
    first, second = phone.batters()[10:12]
    answer = phone.say(f"Pick {first.name} and {second.name.upper()}.")
    assert answer.startswith(f"Recorded for Fri Apr 20\n{first.name}")
    assert phone.picked() == [first.batter_id, second.batter_id]
    assert "a pass" in phone.say("pass").lower() and phone.picked() == []
    assert "Took back a pass" in phone.say("undo")
    assert "Streak 12." in phone.say("streak 12") and "Streak 13." in phone.say("streak set 13")
    assert "Streak 13. Streak Saver used" in phone.say("saver used")
    assert "Streak 13. Streak Saver used" in phone.say("streak")
    assert "Sun Apr 22 through Wed Apr 25" in phone.say("pause from sunday until 4/25")
    assert "The pause is over" in phone.say("pause cancel")
    assert first.name in phone.say(f"avoid {first.name} until tomorrow")
    assert first.name in phone.say("avoid")
    phone.say(f"avoid --lift {first.name}")
    assert first.name not in phone.say("avoid")
    assert "07:00-17:00" in phone.say("busy tonight")
    assert "12:00-13:00" in phone.say("hours 12:00-13:00 tomorrow")
    assert second.name in phone.say(f"why {second.batter_id}")
    for word in ("today", "tomorrow", "week", "why", "hours", "target", "help"):
        answer = phone.say(word)
        assert not answer.startswith(("Cannot", "That did not", "Not understood")), word
        assert "`" not in answer and len(answer.splitlines()) <= 12


def test_every_listed_word_has_an_action():
    assert {*answers._CHANGES, *answers._LOOKS, "today"} == set(EXAMPLES)


def test_the_report_comes_as_a_file(phone):
    phone.say("report")
    ((name, content),) = phone.server.files
    assert name == "picker-2040-04-20.html" and content.lower().startswith(b"<!doctype html")


@pytest.mark.parametrize(
    "text",
    [
        "init --chat ntfy://elsewhere",
        "report --out /tmp/elsewhere.html",
        "pass the salt",
        "undo everything",
        "streak twelve",
        "streak 4000",
        "pause",
        "pause 7/4",
        "pass" + " " * 50 + "x" * 300,
    ],
)
def test_anything_else_records_nothing_and_says_so(phone, text):
    assert phone.say(text).startswith("Not understood\nNothing was recorded.")
    assert phone.entries() == [] and phone.server.files == []


def test_only_the_owner_is_obeyed(phone):
    phone.server.say("pass", chat_id=7)
    assert phone.answers() == [] and phone.entries() == []


def test_the_target_can_be_changed_and_taken_back(phone, monkeypatch):
    state = phone.player.settings.state
    assert "Chance of 30" in phone.say("target 30") and load_settings(state).target == 30
    phone.player.cli("undo")
    assert load_settings(state).target == 57
    assert "from 1 to 200" in phone.say("target 999")
    monkeypatch.setenv("PICKER_TARGET", "40")
    assert "PICKER_TARGET" in phone.say("target 20") and phone.entries() == []


def test_a_shared_name_gets_buttons_that_keep_their_day(phone):
    first, second, third = phone.batters()[10:13]
    for batter, name in ((first, "Al Twin"), (second, "Bo Twin")):
        phone.player.rows("UPDATE players SET name = ? WHERE player_id = ?", name, batter.batter_id)
    assert phone.say(f"pick twin {third.name}").startswith("Which one?")
    assert phone.labels() == [f"Al Twin ({first.team})", f"Bo Twin ({second.team})"]
    assert phone.entries() == []
    phone.player.now = at("00:30", later=1)
    assert "Fri Apr 20" in phone.tap(phone.labels()[1])
    assert phone.picked() == [second.batter_id, third.batter_id]


def test_a_doubleheader_gets_a_button_for_each_game(phone):
    batter = phone.batters()[10]
    other = next(each.game_pk for each in phone.batters() if each.game_pk != batter.game_pk)
    phone.player.rows(
        """UPDATE games SET number = 2, (home_id, away_id) =
           (SELECT home_id, away_id FROM games WHERE game_pk = ?) WHERE game_pk = ?""",
        batter.game_pk,
        other,
    )
    assert "has two games" in phone.say(f"pick {batter.name}")
    phone.tap(phone.labels()[1])
    assert [pick.key for pick in phone.player.picks()] == [(other, batter.batter_id)]


def test_a_grade_without_a_date_is_for_the_day_he_was_picked(phone):
    batter = phone.batters()[10]
    phone.say(f"pick {batter.name}")
    phone.player.run(at("07:00", later=1))
    assert "Fri Apr 20 is now a No Hit" in phone.say(f"grade {batter.name} no hit")


def test_a_double_tap_is_one_entry_but_two_undos_are_two(phone):
    phone.receive(phone.player.messages[-1])
    phone.server.tap("Entered")
    phone.server.tap("Entered")
    assert [text.split()[0] for text in phone.answers()] == ["Recorded", "Already"]
    phone.tap("Passed")
    assert phone.tap("Entered").startswith("Recorded") and len(phone.entries()) == 3
    phone.say("undo")
    phone.say("undo")
    assert len(phone.entries()) == 1


def test_yesterdays_button_records_yesterdays_pick(phone):
    advised, message = phone.picked(), phone.receive(phone.player.messages[-1])
    phone.player.run(at("09:00", later=1))
    assert "Fri Apr 20" in phone.tap("Entered", message)
    assert phone.entries() == [("pick", str(DAY))] and phone.picked() == advised


def test_a_reply_is_applied_as_of_when_it_was_sent(phone):
    phone.server.say("pass")
    phone.store()
    phone.player.run(at("07:00", later=1))
    (answer,) = phone.answers()
    assert "as of Fri Apr 20, 9:00 AM" in answer and phone.entries() == [("pick", str(DAY))]


def test_pick_alone_means_the_advice_that_he_had_seen_by_then(phone):
    advised = phone.player.picks()
    phone.server.say("pick")
    phone.store()
    phone.player.league.scratch(advised[0])
    phone.player.live_until(advised[0].locks_at - 15 * MINUTE)
    assert advised[0].batter_id not in phone.picked()
    phone.answers()
    assert phone.picked() == [pick.batter_id for pick in advised]


def test_a_streak_sent_after_the_game_does_not_count_its_hit_twice(phone):
    batter = phone.batters()[10]
    phone.say("streak 4")
    phone.say(f"pick {batter.name}")
    phone.player.league.lines[batter.game_pk, batter.batter_id] = HIT
    phone.player.now = at("23:55")
    phone.server.say("streak 5")
    phone.store()
    phone.player.run(at("08:30", later=1))
    phone.answers()
    assert "Streak 5." in phone.say("streak")


@pytest.mark.parametrize(
    ("start", "line", "text", "delay"),
    [
        (12, NO_HIT, "saver used", 6 * HOUR),
        (12, NO_HIT, "streak 12 saver used", 6 * HOUR),
        (4, HIT, "streak 4", MINUTE),  # he never entered the pick
    ],
)
def test_a_reply_about_a_result_that_picker_reads_later_stands(phone, start, line, text, delay):
    batter = min(phone.batters(), key=lambda each: each.locks_at)
    phone.say(f"streak {start}")
    phone.say(f"pick {batter.batter_id}")
    phone.player.league.lines[batter.game_pk, batter.batter_id] = line
    phone.player.now = at("23:50")
    phone.server.say(text)
    phone.store()
    phone.player.run(phone.player.now + delay)
    phone.answers()
    phone.player.run(at("09:00", later=1))
    assert f"Streak {start}." in phone.say("streak")


@pytest.mark.parametrize("text", ["pass", "undo"])
def test_an_older_reply_does_not_override_a_later_entry(phone, text):
    batter = phone.batters()[10]
    phone.server.say(text)
    phone.store()
    phone.player.run(phone.player.now + HOUR)
    phone.player.cli("pick", batter.batter_id)
    (answer,) = phone.answers()
    assert answer.startswith("Not recorded") and "10:00 AM" in answer
    assert phone.picked() == [batter.batter_id] and len(phone.entries()) == 1


def test_a_kill_at_any_step_applies_a_reply_once(phone, monkeypatch):
    def killed(*_):
        raise SystemExit

    phone.say("streak 3")
    phone.say("streak 4")
    phone.server.say("undo")
    for step in ("save_place", "mark_applied", "close_reply"):
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(replies, step, killed)
            phone.answers()
    (answer,) = phone.answers()
    assert "Streak 3." in answer and len(phone.entries()) == 1 and phone.answers() == []


def test_an_answer_that_fails_is_sent_later_and_today_is_seen_only_then(player, telegram):
    def down(method, fields):
        if method == "sendMessage":
            raise RefusalError(502, "Bad Gateway")
        return type(telegram).call(telegram, method, fields)

    phone, player.seen, telegram.call = Phone(player, telegram), False, down
    player.run(at("09:00"))
    for text in ("today", "streak 3", "help", "streak 4"):
        telegram.say(text)
    assert phone.answers() == [] and len(phone.entries()) == 2 and player.picks() is None
    del telegram.call
    assert len(phone.answers()) == 4 and len(phone.entries()) == 2 and player.picks()


def test_a_reply_that_crashes_does_not_block_the_next(phone, monkeypatch):
    monkeypatch.setitem(answers._CHANGES, "undo", lambda *_: 1 / 0)
    assert phone.say("undo").startswith("That did not work")
    assert phone.say("pass").startswith("Recorded")
    assert "ZeroDivisionError" in (phone.player.settings.state / "picker.log").read_text()


def test_a_flood_gets_few_answers_and_loses_no_entry(phone):
    for text in ["spam"] * 50 + ["help"] * 45 + ["pass"]:
        phone.server.say(text)
    sent = phone.answers()
    assert len(sent) == 40 and "too many replies" in sent[-1] and phone.picked() == []
    phone.player.now += 11 * MINUTE
    assert phone.say("help").startswith("What you can send")


def test_replies_that_may_have_expired_are_told_once_within_his_hours(phone):
    assert phone.answers() == []
    phone.player.now += timedelta(hours=23)
    assert phone.answers() == []
    phone.player.now = at("03:00", later=3)
    assert phone.answers() == []
    phone.player.now = at("08:00", later=3)
    (notice,) = phone.answers()
    assert "between Sat Apr 21, 8:00 AM EDT and Sun Apr 22, 3:00 AM EDT" in notice
    assert phone.answers() == []
