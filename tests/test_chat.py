import json
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import requests

from picker.chat import channel as chat
from picker.chat import http
from picker.chat.address import parse
from picker.chat.message import Attachment, Button, ChatError, Delivery, Message
from picker.errors import PickerError
from tests import ntfy_server, telegram_mock

TOPIC = "k3x9q2m7w4z8r5t1v6"
NOWHERE = "http://127.0.0.1:9"
BUTTONS = (Button("Entered", "pick acuña, 2024-06-11"), Button("Passed", "pass"))
ADVICE = Message("Pick Acuña ⚾", "<b>*78%*</b>\nBackup: Díaz", BUTTONS)
REPORT = Message("Report ⚾", "Two\nlines", BUTTONS, Attachment("report.html", b"<p>\xff</p>"))


@pytest.fixture(params=["ntfy", "private_ntfy", "telegram"])
def phone(request):
    return request.getfixturevalue(request.param)


def connect(phone):
    return chat.open_channel(phone.url, phone.server)


def texts(replies):
    return [reply.text for reply in replies]


def test_taps_and_typed_replies_come_back_until_their_cursor_is_used(phone):
    assert connect(phone).send(ADVICE) is Delivery.DELIVERED
    phone.tap("Entered")
    phone.say(" Streak\n12\x1b")
    replies, cursor = connect(phone).read(None, 0)
    assert texts(replies) == ["pick acuña, 2024-06-11", "Streak 12"]
    assert all(abs(reply.sent_at.timestamp() - time.time()) < 60 for reply in replies)
    assert connect(phone).read(None, 0)[0] == replies
    phone.say("undo")
    replies, cursor = connect(phone).read(cursor, 0)
    assert texts(replies) == ["undo"]
    assert connect(phone).read(cursor, 0.2)[0] == []


def test_a_waiting_read_ends_at_a_reply_or_when_closed(phone):
    channel = connect(phone)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(channel.read, "another channel's cursor", 50)
        time.sleep(0.2)
        channel.send(ADVICE)
        phone.say("why")
        replies, cursor = waiting.result(20)
        assert texts(replies) == ["why"]
        waiting = pool.submit(channel.read, cursor, 50)
        time.sleep(0.3)
        channel.close()
        assert waiting.result(20)[0] == []


@pytest.mark.parametrize("phone", ["ntfy", "telegram"], indirect=True)
def test_a_flood_is_read_in_bounded_batches_with_nothing_lost(phone):
    for number in range(105):
        phone.say(f"{number} " + "x" * 1000)
    first, cursor = connect(phone).read(None, 0)
    second, _ = connect(phone).read(cursor, 0)
    assert (len(first), len(first[0].text)) == (100, 201)
    assert [int(text.split()[0]) for text in texts(first + second)] == list(range(105))


def test_long_text_and_buttons_past_the_limits_still_arrive(phone):
    buttons = (*BUTTONS, Button("Why", "why"), Button("Long", "pick " + "ñ" * 30))
    body = "\n".join(f"línea {number}" for number in range(900))
    assert connect(phone).send(Message("Title", body, buttons)) is Delivery.DELIVERED
    got = "\n".join(each.get("message") or each["text"] for each in phone.messages())
    assert got.replace("Title\n", "") == f'{body}\nLong: reply "{buttons[3].reply}"'
    phone.tap("Why")


def test_ntfy_gets_plain_text_and_files(ntfy):
    connect(ntfy).send(ADVICE)
    connect(ntfy).send(REPORT)
    connect(ntfy).send(Message("Big", "Body", attachment=Attachment("a.html", bytes(3 * 2**20))))
    advice, report, big = ntfy.messages()
    assert (advice["title"], advice["message"]) == (ADVICE.title, ADVICE.body)
    assert (report["title"], report["message"]) == (REPORT.title, REPORT.body)
    assert requests.get(report["attachment"]["url"]).content == REPORT.attachment.content
    assert big["message"] == "Body\nThe file could not be sent."


def test_a_login_is_not_put_in_buttons_that_anyone_could_read(ntfy):
    assert chat.open_channel(f"{ntfy.url}?token=tk_hush", NOWHERE).send(ADVICE) == "delivered"
    assert "tk_hush" not in json.dumps(ntfy.messages())


def test_ntfy_takes_a_password_and_refuses_a_wrong_one(private_ntfy):
    url = private_ntfy.url.replace(ntfy_server.TOKEN, "player:p%40ss%20word")
    assert chat.open_channel(url, NOWHERE).send(ADVICE) is Delivery.DELIVERED
    wrong = chat.open_channel(url.replace("word", "x"), NOWHERE)
    assert wrong.send(ADVICE) is Delivery.FAILED
    with pytest.raises(ChatError, match="refused the login"):
        wrong.read(None, 0)


def test_telegram_gets_plain_text_and_files(telegram):
    connect(telegram).send(REPORT)
    (sent,) = telegram.messages()
    assert sent["text"] == "Report ⚾\nTwo\nlines" and "parse_mode" not in sent
    assert telegram.files == [("report.html", REPORT.attachment.content)]


def test_telegram_hears_only_the_owner_and_dates_a_waiting_tap_by_what_came_before(telegram):
    connect(telegram).send(ADVICE)
    morning = int(time.time()) - 9000
    advice = telegram.messages()[0] | {"date": morning}
    telegram.say("pass", chat_id=7)
    telegram.tap("Passed", advice | {"chat": {"id": 7}})
    telegram.tap("Passed", advice)
    telegram.say("/undo", date=morning + 60)
    telegram.tap("Passed", advice)
    replies, _ = connect(telegram).read(None, 0)
    got = [(reply.text, reply.sent_at.timestamp() - morning) for reply in replies]
    assert got == [("pass", 0), ("undo", 60), ("pass", 60)]
    assert len(telegram.answered) == 2


def test_telegram_loses_nothing_when_its_ids_restart_after_a_quiet_week(telegram, monkeypatch):
    telegram.say("today")
    _, cursor = connect(telegram).read(None, 0)
    telegram.updates, telegram.next_id, later = [], 5, time.time() + 8 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    telegram.say("pass")
    assert texts(connect(telegram).read(cursor, 0)[0]) == ["pass"]


def test_telegram_names_a_second_reader_and_a_webhook(telegram):
    with ThreadPoolExecutor() as pool:
        first = pool.submit(connect(telegram).read, None, 20)
        while not first.done():
            with suppress(ChatError):
                connect(telegram).read(None, 0)
    assert "Another program" in str(first.exception())
    telegram.webhook = True
    with pytest.raises(ChatError, match="webhook"):
        connect(telegram).read(None, 0)


def test_init_can_find_the_telegram_chat(telegram):
    bot = (telegram_mock.TOKEN, telegram.server)
    assert chat.telegram_link(*bot) == "https://t.me/streak_bot"
    telegram.say("hello", chat_id=-5)
    assert chat.find_telegram_chat(*bot, 0) is None
    telegram.say("/start")
    assert chat.find_telegram_chat(*bot, 5) == (telegram.url, "Owner")
    with pytest.raises(PickerError, match="does not know"):
        chat.telegram_link("1:wrong", telegram.server)


@pytest.mark.parametrize("url", [f"ntfy://127.0.0.1:9/{TOPIC}", f"tgram://1:{TOPIC}/2"])
def test_a_dead_server_fails_without_showing_the_secret(url, caplog):
    assert chat.open_channel(url, NOWHERE).send(ADVICE) is Delivery.FAILED
    with pytest.raises(ChatError, match="cannot be reached") as caught:
        chat.open_channel(url, NOWHERE).read(None, 0)
    assert TOPIC not in caplog.text + str(caught.value) and caught.value.__context__ is None


@pytest.mark.parametrize(("scheme", "outcome"), [("ntfy", "probably"), ("ntfys", "failed")])
def test_a_server_that_drips_its_answer_is_cut_off(scheme, outcome, monkeypatch):
    def drip():
        with suppress(OSError), server.accept()[0] as connection:
            while connection.send(b"H"):
                time.sleep(0.05)

    monkeypatch.setattr(http, "REQUEST_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=drip, daemon=True).start()
        url = f"{scheme}://127.0.0.1:{server.getsockname()[1]}/{TOPIC}"
        assert chat.open_channel(url, NOWHERE).send(ADVICE) == outcome


@pytest.mark.parametrize(
    ("url", "server", "authorization"),
    [
        ("ntfy://{}", "https://ntfy.sh", None),
        ("https://ntfy.sh/{}", "https://ntfy.sh", None),
        ("ntfy://{}?token=tk_a", "https://ntfy.sh", "Bearer tk_a"),
        ("ntfys://tk_a@Example.com:443/{}/", "https://example.com", "Bearer tk_a"),
        ("ntfy://a:b@example.com:81/{}", "http://example.com:81", "Basic YTpi"),
        ("ntfy://abc@example.com?auth=token&to={}", "http://example.com", "Bearer abc"),
    ],
)
def test_ntfy_urls_are_read_as_apprise_reads_them(url, server, authorization):
    address = parse(url.format(TOPIC))
    assert (address.server, address.topic, address.authorization) == (server, TOPIC, authorization)


@pytest.mark.parametrize(
    "url",
    [
        *(f"ntfy://{topic}" for topic in ("picks", "beat-the-streak-2027", "ab12" * 8)),
        "ntfy://abcdefghijklmnopqrstuvwxyz",
        f"ntfy://host:port/{TOPIC}",
        f"ntfy://host/{TOPIC}/second",
        f"json://host/{TOPIC}",
        f"tgram://1:{TOPIC}",
    ],
)
def test_an_unsafe_or_broken_url_is_refused_without_being_quoted(url):
    with pytest.raises(PickerError, match=r"^chat") as caught:
        chat.check_chat_url(url)
    assert TOPIC not in str(caught.value) and caught.value.__context__ is None


def test_a_new_topic_has_a_link_without_its_token():
    url = chat.new_ntfy_url(NOWHERE, "tk_a")
    link = chat.subscribe_link(url)
    assert link == f"ntfy://127.0.0.1:9/{parse(url).topic}?secure=false"
    assert "█" in chat.qr_code(link)
    assert chat.same_destination(url, url.partition("?")[0])
    assert not chat.same_destination(url, chat.new_ntfy_url(NOWHERE))


def test_a_channel_loads_no_large_library():
    code = (
        "import sys; from picker.chat.channel import open_channel;"
        f"open_channel('ntfy://127.0.0.1:9/{TOPIC}', ''); open_channel('tgram://1:a/2', '');"
        "print({'apprise', 'numpy', 'requests', 'segno'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
