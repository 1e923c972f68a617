"""ntfy's real server on loopback, and a phone subscribed to one topic on it.

The fixtures `ntfy` (open to all) and `private_ntfy` (needs a token) each give a `Phone`.
"""

import json
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests

TOKEN = "tk_" + "a1b2c3" * 4 + "d4e5f"
PASSWORD = "p@ss word"
PROGRAM = shutil.which("ntfy") or shutil.which("ntfy", path=Path(sys.prefix, "ntfy", "bin"))


@contextmanager
def serve(folder, private=False):
    """Yields the server's address."""
    if not PROGRAM:
        pytest.skip("ntfy's server is not installed; .ci/run gets it from conda-forge")
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    config = {
        "listen-http": host,
        "base-url": f"http://{host}",
        "cache-file": str(folder / "cache.db"),
        "attachment-cache-dir": str(folder / "files"),
        "attachment-file-size-limit": "2M",
        "visitor-request-limit-exempt-hosts": "127.0.0.1",
    }
    if private:
        hashed = subprocess.check_output(
            [PROGRAM, "user", "hash"], input=f"{PASSWORD}\n" * 2, text=True
        )
        config |= {
            "auth-file": str(folder / "users.db"),
            "auth-default-access": "deny-all",
            "auth-users": [f"player:{hashed.split()[-1]}:admin"],
            "auth-tokens": [f"player:{TOKEN}"],
        }
    (folder / "server.yml").write_text(json.dumps(config))
    command = [PROGRAM, "serve", "--config", folder / "server.yml", "--log-level", "error"]
    with subprocess.Popen(command) as server:
        try:
            for _ in range(600):
                with suppress(requests.ConnectionError):
                    requests.get(f"http://{host}/v1/health", timeout=30)
                    break
                assert server.poll() is None, "ntfy did not start"
                time.sleep(0.05)
            yield f"http://{host}"
        finally:
            server.kill()


class Phone:
    """`url` is the value for the `chat` setting."""

    def __init__(self, server, token=None):
        self.server, self.topic = server, f"t1e2s3t4{secrets.token_hex(12)}"
        login = f"{token}@" if token else ""
        self.url = f"ntfy://{login}{server.removeprefix('http://')}/{self.topic}"
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}

    def say(self, text):
        url = f"{self.server}/{self.topic}"
        requests.post(url, text.encode(), headers=self._headers, timeout=30).raise_for_status()

    def messages(self):
        """What picker has sent, as ntfy's JSON, oldest first."""
        url = f"{self.server}/{self.topic}/json?poll=1&tags=picker"
        lines = requests.get(url, headers=self._headers, timeout=30).iter_lines()
        return [json.loads(line) for line in lines]

    def tap(self, label, message=None):
        """Taps a button of `message`, or the latest button with this label."""
        messages = [message] if message else self.messages()
        *_, action = (a for m in messages for a in m.get("actions", []) if a["label"] == label)
        body, headers = action["body"].encode(), action.get("headers")
        requests.post(action["url"], body, headers=headers, timeout=30).raise_for_status()


@pytest.fixture(scope="session")
def ntfy_server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("ntfy")) as server:
        yield server


@pytest.fixture(scope="session")
def private_ntfy_server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("ntfy"), private=True) as server:
        yield server


@pytest.fixture
def ntfy(ntfy_server):
    return Phone(ntfy_server)


@pytest.fixture
def private_ntfy(private_ntfy_server):
    return Phone(private_ntfy_server, TOKEN)
