"""A web server on loopback that gives the answers it is told to."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def reply(body=b"", status=200, **headers):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()

    def send(handler):
        handler.send_response(status)
        for name, value in ({"Content_Length": len(data)} | headers).items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(data)

    return send


def drop(handler):
    handler.close_connection = True


def hang(handler):
    handler.server.closing.wait()


def trickle(handler):
    reply(Content_Length=10**6)(handler)
    while not handler.server.closing.wait(0.01):
        handler.wfile.write(b" ")


def drip_headers(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
    while not handler.server.closing.wait(0.01):
        handler.wfile.write(b"a")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.arrived = time.monotonic()
        answers = self.server.answers
        self.server.requests.append(self)
        with suppress(OSError):  # the client may have given up
            (answers.pop(0) if len(answers) > 1 else answers[0])(self)

    def log_message(self, *_):
        pass


@contextmanager
def scripted_server():
    """Set its `answers`, of which the last repeats, and read its `requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answers, server.requests, server.closing = [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
            thread.join()
