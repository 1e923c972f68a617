"""Two local servers: a proxy that edits the stand-in's answers, and a receiver of messages."""

import json
import re
import threading
import time
from collections import Counter
from datetime import datetime
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import urlopen

SUBSTITUTE = {"id": 1, "fullName": "Stand In", "primaryPosition": {"code": "7"}}
READ_TIMEOUT = 0.5  # seconds that picker waits for the receiver; a slow one takes twice that


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def reply(self, status, body, headers=()):
        self.send_response_only(status)
        for name, value in (*headers, ("Content-Length", len(body))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


class _Server(ThreadingHTTPServer):
    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """A client that has given up is part of the trouble."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Forward(_Handler):
    def do_GET(self):
        proxy = self.server
        proxy.requests[proxy.now] += self.path.startswith("/api/")
        upstream = HTTPConnection(urlsplit(proxy.standin.url).netloc, timeout=60)
        try:
            upstream.request("GET", self.path)
            answer = upstream.getresponse()
            status, body = answer.status, answer.read()
            if status == 200 and (edit := proxy.editor(self.path)):
                body = json.dumps(edit(json.loads(body))).encode()
        except OSError, HTTPException:
            proxy.spoiled.add(proxy.now)
            self.close_connection = True
            return
        except ValueError:  # cut short or HTML, and passed on as it is
            pass
        finally:
            upstream.close()
        if (found := re.search(r"teams/(\d+)/roster", self.path)) and proxy.is_down(int(found[1])):
            status = 503
        elif status not in (200, 404) or (self.path.startswith("/api/") and body[-1:] != b"}"):
            proxy.spoiled.add(proxy.now)
        kept = [each for each in answer.getheaders() if each[0] in ("Date", "Retry-After")]
        self.reply(status, body, kept)


class Proxy(_Server):
    """Used in place of the stand-in. Each edit has its times, so the clock can be turned back."""

    def __init__(self, standin):
        super().__init__(_Forward)
        self.standin, self.url, self.now = standin, f"http://{self.address}", None
        self.injured = {}  # by batter: from when, and until when
        self.removed = {}  # by date and game: from when
        self.unset = {}  # by date and game: until when it has no start time
        self.scratched = {}  # by game: when. The stand-in changes its lineup in hindsight too
        self.down = {}  # by team: from when, and until when, its roster fails
        self.requests, self.spoiled = Counter(), set()  # both by the clock

    def control(self, **orders):
        if "now" in orders:
            self.now = datetime.fromisoformat(orders["now"])
        return self.standin.control(**orders)

    def get(self, path):
        with urlopen(self.url + path, timeout=60) as response:
            return json.load(response)

    def _is_during(self, span):
        return bool(span) and span[0] <= self.now < span[1]

    def is_injured(self, batter):
        return self._is_during(self.injured.get(batter))

    def is_down(self, team):
        return self._is_during(self.down.get(team))

    def editor(self, path):
        return (
            self._schedule if "/schedule" in path else self._roster if "/roster" in path else None
        )

    def _roster(self, answer):
        members = answer["roster"]
        return answer | {"roster": [m for m in members if not self.is_injured(m["person"]["id"])]}

    def _schedule(self, answer):
        for listed in answer["dates"]:
            keyed = [((listed["date"], game["gamePk"]), game) for game in listed["games"]]
            listed["games"] = [
                self._game(key, game)
                for key, game in keyed
                if key not in self.removed or self.now < self.removed[key]
            ]
        return answer | {"dates": [listed for listed in answer["dates"] if listed["games"]]}

    def _game(self, key, game):
        if self.now < self.unset.get(key, self.now):
            game["status"]["startTimeTBD"] = True
        for lineup in game.get("lineups", {}).values():
            for slot, batter in enumerate(lineup):
                if self.is_injured(batter["id"]):
                    lineup[slot] = SUBSTITUTE | {"id": slot + 1}
        return game


class Received(NamedTuple):
    at: datetime
    title: str
    body: str


class _Take(_Handler):
    def do_POST(self):
        receiver = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        receiver.messages.append(Received(receiver.clock(), message["title"], message["message"]))
        if receiver.is_slow():
            time.sleep(2 * READ_TIMEOUT)
        self.reply(200, b"")


class Receiver(_Server):
    def __init__(self, clock, is_slow):
        super().__init__(_Take)
        self.clock, self.is_slow, self.messages = clock, is_slow, []
        self.url = f"json://{self.address}/?rto={READ_TIMEOUT}"
