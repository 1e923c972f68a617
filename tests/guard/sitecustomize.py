"""Stops a test from reaching another machine or writing in the real home folder.

Python loads a module of this name at start, so every child process of a test is guarded too. That
covers whatever address a test gives in `notify`, `chat`, `heartbeat_url` or a `_URL` variable.
"""

import json
import os
import sys
from pathlib import Path

VARIABLE = "TEST_GUARD"
LOOPBACK = ("127.0.0.1", "localhost", "::1", None)
LOOK_UPS = ("socket.getaddrinfo", "socket.gethostbyname")
CONNECTIONS = ("socket.connect", "socket.sendto")
# The place of the path among each event's arguments.
WRITES = {"open": 0, "os.mkdir": 0, "os.rename": 1, "os.remove": 0, "sqlite3.connect": 0}
WATCHED = {*LOOK_UPS, *CONNECTIONS, *WRITES}


def breach(event, arguments, rules):
    if event in LOOK_UPS:
        return arguments[0] not in LOOPBACK and f"reached for {arguments[0]}"
    if event in CONNECTIONS:
        address = arguments[1]
        is_remote = isinstance(address, tuple) and address[0] not in LOOPBACK
        return is_remote and f"reached for {address[0]}"
    path = arguments[WRITES[event]]
    if isinstance(path, int) or (event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        return None
    path = Path(os.fsdecode(path))
    if not path.is_relative_to(rules["home"]) or "__pycache__" in path.parts:
        return None
    return not any(map(path.is_relative_to, rules["allowed"])) and f"wrote to {path}"


def install():
    rules = json.loads(os.environ[VARIABLE])

    def hook(event, arguments):
        if event in WATCHED and (found := breach(event, arguments, rules)):
            with Path(rules["record"]).open("a", encoding="utf-8") as record:
                record.write(f"A test {found}.\n")
            raise PermissionError(f"A test {found}.")

    sys.addaudithook(hook)


if __name__ == "sitecustomize" and VARIABLE in os.environ:
    install()
