"""A definition that makes the system keep the daemon running."""

import plistlib
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

_SYSTEMD_UNIT = """\
[Unit]
Description=picker: daily advice for Beat the Streak

[Service]
ExecStart={command}
KillMode=mixed
Restart=always
RestartSec=60

[Install]
WantedBy=default.target
"""


class Service(NamedTuple):
    definition: str
    install: str  # a shell command


def _picker(state: Path) -> list[str]:
    # -P keeps a folder named "picker" in the working directory from hiding the package.
    return [sys.executable, "-P", "-m", "picker", "--state", str(state)]


def _systemd_word(word: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$", "\n": "\\n"}
    return f'"{word.translate(str.maketrans(escapes))}"'


def systemd(state: Path) -> Service:
    command = " ".join(map(_systemd_word, [*_picker(state), "daemon"]))
    folder = "~/.config/systemd/user"
    steps = (
        f"mkdir -p {folder}",
        f"{shlex.join(_picker(state))} service --for systemd > {folder}/picker.service",
        "systemctl --user daemon-reload",
        "systemctl --user enable --now picker",
        "loginctl enable-linger",
    )
    return Service(_SYSTEMD_UNIT.format(command=command), " &&\n".join(steps))


def launchd(state: Path) -> Service:
    agent = {
        "Label": "picker.daemon",
        "ProgramArguments": [*_picker(state), "daemon"],
        "RunAtLoad": True,
        "KeepAlive": True,
        "ThrottleInterval": 60,
    }
    file = "~/Library/LaunchAgents/picker.daemon.plist"
    steps = (
        "mkdir -p ~/Library/LaunchAgents",
        f"{shlex.join(_picker(state))} service --for launchd > {file}",
        f"launchctl bootstrap gui/$(id -u) {file}",
    )
    return Service(plistlib.dumps(agent).decode(), " &&\n".join(steps))


def schtasks(state: Path) -> Service:
    """Task Scheduler keeps no file, and starts scheduled runs rather than the daemon."""
    python, *arguments = _picker(state)
    windowless = str(Path(python).with_name("pythonw.exe"))
    task = subprocess.list2cmdline([windowless, *arguments, "run", "--scheduled"])
    every_two_minutes = ["/sc", "minute", "/mo", "2"]
    command = ["schtasks", "/create", "/tn", "picker", *every_two_minutes, "/tr", task]
    return Service("", subprocess.list2cmdline(command))


SERVICES = {"systemd": systemd, "launchd": launchd, "schtasks": schtasks}
