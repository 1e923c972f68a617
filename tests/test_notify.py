import asyncio
import email
import email.policy
import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from aiosmtpd.controller import Controller
from click.testing import CliRunner

from picker.chat import notify
from picker.chat.message import Attachment, Delivery, Message
from picker.chat.notify import deliver
from picker.cli.main import cli
from picker.settings import load_settings
from tests.harness import Harness

SECRET = "hush-9f3a"
HELLO = Message("Title", "Body")


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if server.status == 200:
                server.received.append((body["title"], body["message"]))
            time.sleep(server.delay)
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.received, server.status, server.delay = [], 200, 0
    server.url = f"json://127.0.0.1:{server.server_port}/{SECRET}"
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def mailbox(monkeypatch):
    monkeypatch.setattr(socket, "getfqdn", lambda *_: "picker.localhost")  # or smtplib looks it up

    class Mailbox(list):
        delay = 0

        async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
            self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            await asyncio.sleep(self.delay)
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    mailbox = Mailbox()
    mailbox.url = f"mailto://127.0.0.1:{port}?from=picker@example.com&to=me@example.com"
    controller = Controller(mailbox, hostname="127.0.0.1", port=port, server_hostname="localhost")
    controller.start()
    yield mailbox
    controller.stop()


def test_a_message_arrives_by_email_with_its_text_as_text(mailbox):
    message = Message(
        "Pick Acuña 78%", "Backup: <b>Díaz</b>.", attachment=Attachment("a.txt", b"x")
    )
    assert deliver([mailbox.url], message) is Delivery.DELIVERED
    (mail,) = mailbox
    assert mail["Subject"] == "Pick Acuña 78%"
    body = mail.get_body(("html", "plain"))
    tag = "&lt;b&gt;" if body.get_content_subtype() == "html" else "<b>"
    assert f"{tag}Díaz" in body.get_content()
    assert [part.get_filename() for part in mail.iter_attachments()] == ["a.txt"]


def test_a_message_arrives_over_http_unless_it_is_refused(receiver):
    assert deliver([receiver.url], Message("Pass today", "Two\nlines")) is Delivery.DELIVERED
    receiver.status = 500
    assert deliver([receiver.url], HELLO) is Delivery.FAILED
    assert deliver(["json://127.0.0.1:9"], HELLO) is Delivery.FAILED
    assert receiver.received == [("Pass today", "Two\nlines")]


def test_one_dead_destination_does_not_make_the_others_hear_it_twice(receiver):
    assert deliver([f"json://127.0.0.1:9/{SECRET} {receiver.url}"], HELLO) is Delivery.DELIVERED
    assert len(receiver.received) == 1


@pytest.fixture(params=["SILENCE_SECONDS", "TOTAL_SECONDS"])
def impatient(request, monkeypatch):
    monkeypatch.setattr(notify, request.param, 0.3)


def test_a_slow_receiver_probably_has_the_message(impatient, receiver, mailbox, caplog):
    receiver.delay = mailbox.delay = 0.5
    assert deliver([receiver.url], HELLO) is Delivery.PROBABLY
    assert deliver([mailbox.url + "&cto=0.4"], HELLO) is Delivery.PROBABLY
    assert len(receiver.received) == len(mailbox) == 1
    assert SECRET not in caplog.text


@pytest.mark.parametrize("url", ["jsons://{}", "mailto://{}?from=a@example.com&to=b@example.com"])
def test_a_time_out_before_the_message_is_sent_is_a_failure(impatient, url):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert deliver([url.format(address)], HELLO) is Delivery.FAILED


def test_init_asks_its_questions_again_until_they_are_right(tmp_path, receiver):
    player = Harness(tmp_path)
    answers = [
        "999",
        "30",
        "12",
        "used",
        "Mars/Olympus",
        "america/chicago",
        "nope://x",
        receiver.url,
    ]
    assert "Sent a test message" in player.cli("init", input="\n".join(answers) + "\n")
    settings = load_settings(tmp_path)
    assert (settings.target, settings.timezone.key) == (30, "America/Chicago")
    assert settings.notify == (receiver.url,) and len(receiver.received) == 1
    assert "Streak 12. Streak Saver used" in player.cli("streak")


def test_init_takes_options_and_keeps_what_they_leave_out(tmp_path, receiver):
    player = Harness(tmp_path)
    player.cli("init", "--notify", receiver.url, "--target", 20)
    player.cli("init", "--timezone", "Asia/Tokyo")
    settings = load_settings(tmp_path)
    assert (settings.target, settings.notify) == (20, (receiver.url,))


def test_a_url_that_fails_its_test_does_not_replace_one_that_worked(tmp_path, receiver):
    player = Harness(tmp_path)
    player.cli("init", "--notify", receiver.url)
    options = ["--state", str(tmp_path), "--target", "20", "--notify", "json://127.0.0.1:9"]
    done = CliRunner().invoke(cli, ["init", *options])
    assert done.exit_code == 1 and "the old URL stays" in done.stderr
    settings = load_settings(tmp_path)
    assert (settings.target, settings.notify) == (20, (receiver.url,))


def test_a_bad_url_is_refused_without_being_repeated_or_saved(tmp_path):
    complaint = Harness(tmp_path).cli("init", "--notify", f"nope://{SECRET}", fails=True)
    assert "notify: URL number 1" in complaint and SECRET not in complaint
    assert not (tmp_path / "config.toml").exists()


def test_a_failed_send_is_retried_and_the_url_appears_nowhere(small, receiver):
    small.variables["PICKER_NOTIFY"], receiver.status = receiver.url, 503
    failed = small.at("2040-04-01T09:00").attempt("run")
    status = small.call("status", fails=True)
    assert (failed.returncode, small.call_json("history")) == (1, [])
    receiver.status = 200
    for clock in ("09:05", "09:06"):
        small.at(f"2040-04-01T{clock}").call("run")
    assert len(receiver.received) == len(small.call_json("history")) == 1
    files = [path.read_bytes() for path in small.state.rglob("*") if path.is_file()]
    assert not any(SECRET.encode() in data for data in files)
    assert SECRET not in failed.stdout + failed.stderr + status
