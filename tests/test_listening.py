"""`init`, `run` and the daemon as real processes, against ntfy's server and a mock of Telegram."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import pytest
from click.testing import CliRunner
from filelock import FileLock

from picker.chat.address import parse
from picker.chat.message import Button, Message
from picker.cli.main import cli
from picker.daemon.send import Sender
from picker.settings import Settings, load_settings, save_settings
from tests.harness import Harness, at
from tests.ntfy_server import Phone
from tests.telegram_mock import TOKEN

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
MORNING = "2040-04-01T09:00"
FIRST_FIVE = "57\n0\nunused\nAmerica/Chicago\n\n"


def eventually(check):
    deadline = time.monotonic() + 60
    while not (found := check()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def titles(phone):
    return [each.get("title") or each["text"].partition("\n")[0] for each in phone.messages()]


@contextmanager
def daemon(player, **streams):
    variables = {"PICKER_STATE": str(player.state), "PICKER_NOW": player.now}
    variables = os.environ | player.standin.variables | player.variables | variables
    command = [sys.executable, "-m", "picker", "daemon"]
    with subprocess.Popen(command, env=variables, **streams) as process:
        try:
            yield process
            assert process.poll() is None
            process.terminate()
            assert process.wait(30) == 0
        finally:
            process.kill()


@contextmanager
def meanwhile(action):
    thread = threading.Thread(target=action)
    thread.start()
    yield
    thread.join()


def test_the_same_address_in_chat_and_notify_gets_one_copy_with_buttons(ntfy, tmp_path):
    settings = Settings(tmp_path, chat=ntfy.url, notify=(f"{ntfy.url}/",))
    assert Sender(settings, print, True)(Message("Pick", "Witt", (Button("Passed", "pass"),)))
    (message,) = ntfy.messages()
    assert message["actions"][0]["body"] == "pass"


def test_a_scheduled_run_answers_replies_even_when_nothing_else_is_due(small, ntfy):
    small.variables["PICKER_CHAT"] = ntfy.url
    small.at(MORNING).call("run", "--scheduled")
    ntfy.say("Streak")
    for _ in range(2):
        small.call("run", "--scheduled")
    assert titles(ntfy)[1:] == ["Your streak"]
    for file in ("picks.db", "picker.log"):
        assert ntfy.topic.encode() not in (small.state / file).read_bytes()


def test_a_run_answers_from_fresh_data_and_before_it_advises(small, ntfy):
    small.variables["PICKER_CHAT"] = ntfy.url
    ntfy.say("streak 9")
    ntfy.say("today")
    small.at(MORNING).call("run")
    recorded, *advice = ntfy.messages()
    assert recorded["title"] == "Recorded" and advice
    assert all("Streak 9" in each["message"] and each["actions"] for each in advice)


def test_a_chat_that_cannot_be_read_does_not_stop_the_advice(small, telegram):
    small.variables |= {"PICKER_CHAT": telegram.url, "PICKER_TELEGRAM_URL": telegram.server}
    telegram.webhook = True
    small.at(MORNING).call("run")
    assert len(telegram.messages()) == 1
    assert "has a webhook" in small.call("status", fails=True)
    telegram.webhook = False
    small.call("run", "--scheduled")
    assert small.call_json("status")["ok"]


def test_a_run_leaves_the_reading_to_a_daemon_that_is_listening(small, telegram):
    small.variables |= {"PICKER_CHAT": telegram.url, "PICKER_TELEGRAM_URL": telegram.server}
    telegram.say("pass")
    with FileLock(small.state / ".telegram-123456.lock"):
        small.call("run", "--scheduled")
    assert small.rows("SELECT * FROM replies") == []


@posix_only
def test_the_daemon_answers_through_a_long_run_a_closed_terminal_and_a_new_chat(
    small, ntfy, telegram
):
    small.variables["PICKER_TELEGRAM_URL"] = telegram.server
    small.at(MORNING).call("run")
    save_settings(small.state / "config.toml", {"chat": ntfy.url})
    terminal, end = os.openpty()
    small.at("2040-04-01T09:10")  # the terminal would now ask MLB again, and wait for the lock
    with daemon(small, stdout=end, stderr=end) as process, FileLock(small.state / ".run.lock"):
        ntfy.say("pass")
        eventually(lambda: "Recorded for Sun Apr 1" in titles(ntfy))
        os.close(terminal)
        os.close(end)
        process.send_signal(signal.SIGHUP)
        save_settings(small.state / "config.toml", {"chat": telegram.url})
        telegram.say("undo")
        eventually(lambda: "Undone" in titles(telegram))
    assert "still catching up" not in (small.state / "picker.log").read_text()


@posix_only
def test_the_daemon_starts_with_mistyped_settings_and_listens_once_they_are_mended(small, ntfy):
    config = small.state / "config.toml"
    config.write_text(f'chat = "{ntfy.url}"\ntarget = fifty\n')
    with daemon(small.at("2040-03-31T12:00"), stderr=subprocess.DEVNULL):
        eventually(lambda: "picker has stopped" in titles(ntfy))
        ntfy.say("help")
        config.write_text(f'chat = "{ntfy.url}"\n')
        eventually(lambda: "What you can send" in titles(ntfy))


def test_the_daemon_loads_no_large_library():
    check = (
        "import sys, picker.cli.main, picker.daemon.loop, picker.chat.ntfy, picker.chat.telegram;"
        "sys.exit(bool({'numpy', 'pandas', 'apprise', 'requests'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", check], check=True)


def test_init_makes_a_topic_shows_its_code_and_waits_for_a_reply(tmp_path, ntfy_server):
    phone = Phone(ntfy_server)

    def subscribe_and_tap():
        phone.topic = parse(eventually(lambda: load_settings(tmp_path).chat)).topic
        phone.tap("It works")

    with meanwhile(subscribe_and_tap):
        said = Harness(tmp_path).cli("init", input=f"{FIRST_FIVE}6-10pm\nntfy\n{ntfy_server}\n\n")
    assert "\u2588" in said and phone.topic in said
    assert "must be awake" in said and "Got your reply" in said
    assert titles(phone) == ["picker is set up", "What you can send"]
    assert str(load_settings(tmp_path).hours) == "18:00-22:00"


def test_init_finds_the_telegram_chat(tmp_path, telegram):
    def tap():
        eventually(telegram.messages)
        telegram.tap("It works")

    telegram.say("/start")
    with meanwhile(tap):
        said = Harness(tmp_path).cli(
            "init",
            input=f"{FIRST_FIVE}\ntelegram\n1:wrong\n{TOKEN}\ny\n",
            env={"PICKER_TELEGRAM_URL": telegram.server},
        )
    assert "t.me/streak_bot" in said and "Got your reply" in said and TOKEN not in said
    assert (load_settings(tmp_path).chat, load_settings(tmp_path).hours) == (telegram.url, None)


def test_a_chat_that_is_never_answered_does_not_replace_one_that_worked(tmp_path, ntfy):
    player, other = Harness(tmp_path), Phone(ntfy.server)
    player.cli("init", "--chat", ntfy.url, "--hours", "noon-1pm")
    options = ["--state", str(tmp_path), "--chat", other.url, "--wait", "1"]
    assert "the old one stays" in CliRunner().invoke(cli, ["init", *options]).stderr
    assert load_settings(tmp_path).chat == ntfy.url
    player.cli("init", "--chat", "none")
    assert load_settings(tmp_path).chat is None


def test_a_guessable_topic_is_refused_without_being_repeated(tmp_path):
    player, url = Harness(tmp_path), "ntfy://127.0.0.1:9/my-streak"
    for complaint in (
        player.cli("init", "--chat", url, fails=True),
        player.cli("streak", env={"PICKER_CHAT": url}, fails=True),
    ):
        assert "easy to guess" in complaint and "my-streak" not in complaint
    assert not player.settings.config.exists()


def test_a_delivered_test_message_ends_the_complaint_about_an_undelivered_one(player, ntfy):
    player.delivering = False
    player.run(at("09:00"))
    assert "not delivered" in json.dumps(player.json("status", fails=True))
    player.cli("init", "--chat", ntfy.url)
    assert player.json("status")["ok"]
