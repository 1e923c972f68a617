"""A local server that follows the Bot API's docs, for the calls that picker makes.

The fixture `telegram` gives one: `url` is for `chat`, and `server` for `telegram_url`.
"""

import email
import email.policy
import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

TOKEN, OWNER = "123456:AAH-secret_token", 4242


class RefusalError(Exception):
    """An HTTP status and its description."""


class TelegramMock:
    def __init__(self):
        self.updates, self.files, self.answered, self._sent = [], [], [], []
        self.webhook, self.delay, self.next_id = False, 0, 1000
        self._changed, self._reader = threading.Condition(), None
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._http.mock = self
        self.server = f"http://127.0.0.1:{self._http.server_port}"
        self.url = f"tgram://{TOKEN}/{OWNER}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def say(self, text, chat_id=OWNER, date=None):
        chat = {"id": chat_id, "type": "private" if chat_id > 0 else "group", "first_name": "Owner"}
        self._add(message={"chat": chat, "date": date or int(time.time()), "text": text})

    def messages(self):
        """What picker has sent, oldest first."""
        return list(self._sent)

    def tap(self, label, message=None):
        """Taps a button of `message`, or the latest button with this label."""
        *_, (message, data) = (
            (each, key["callback_data"])
            for each in ([message] if message else self._sent)
            for key in keys(each)
            if key["text"] == label
        )
        self._add(callback_query={"id": f"tap{self.next_id}", "message": message, "data": data})

    def _add(self, **update):
        with self._changed:
            self.updates.append({"update_id": self.next_id, **update})
            self.next_id += 1
            self._changed.notify_all()

    def call(self, method, fields):
        if method.startswith("send") and int(fields["chat_id"]) != OWNER:
            raise RefusalError(400, "Bad Request: chat not found")
        match method:
            case "getMe":
                return {"id": 123456, "is_bot": True, "username": "streak_bot"}
            case "getUpdates":
                return self._get_updates(**fields)
            case "answerCallbackQuery":
                self.answered.append(fields["callback_query_id"])
                return True
            case "sendDocument":
                self.files.append(fields["document"])
                return {}
            case "sendMessage":
                if not 1 <= len(fields["text"]) <= 4096:
                    raise RefusalError(400, "Bad Request: message is too long")
                if any(not 1 <= len(key["callback_data"].encode()) <= 64 for key in keys(fields)):
                    raise RefusalError(400, "Bad Request: BUTTON_DATA_INVALID")
                self._sent.append(fields | {"chat": {"id": OWNER}, "date": int(time.time())})
                time.sleep(self.delay)
                return self._sent[-1]
        raise RefusalError(404, "Not Found")

    def _get_updates(self, offset=0, limit=100, timeout=0, allowed_updates=()):
        if self.webhook:
            raise RefusalError(409, "Conflict: can't use getUpdates method while webhook is active")
        with self._changed:
            self._reader = me = object()
            self._changed.notify_all()
            self.updates = [update for update in self.updates if update["update_id"] >= offset]
            self._changed.wait_for(lambda: self.updates or self._reader is not me, timeout)
            if self._reader is not me:
                raise RefusalError(409, "Conflict: terminated by other getUpdates request")
            return self.updates[:limit]


def keys(message):
    rows = message.get("reply_markup", {}).get("inline_keyboard", [])
    return [key for row in rows for key in row]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        _, bot, method = self.path.split("/")
        try:
            if bot != f"bot{TOKEN}":
                raise RefusalError(401, "Unauthorized")
            result = self.server.mock.call(method, self._fields(body))
            status, answer = 200, {"ok": True, "result": result}
        except RefusalError as refusal:
            status, description = refusal.args
            answer = {"ok": False, "error_code": status, "description": description}
        with suppress(OSError):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    def _fields(self, body):
        kind = self.headers["Content-Type"]
        if kind == "application/json":
            return json.loads(body)
        head = f"Content-Type: {kind}\r\n\r\n".encode()
        fields = {}
        for part in email.message_from_bytes(head + body, policy=email.policy.HTTP).iter_parts():
            name, content = part.get_filename(), part.get_payload(decode=True)
            key = part.get_param("name", header="content-disposition")
            fields[key] = (name, content) if name else content.decode()
        return fields

    def log_message(self, *_):
        pass


@pytest.fixture
def telegram():
    mock = TelegramMock()
    yield mock
    mock.close()
