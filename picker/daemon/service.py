"""Having the operating system keep the daemon running: systemd, launchd or Task Scheduler."""

import os
import plistlib
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from enum import StrEnum
from html import escape
from pathlib import Path

from picker.errors import PickerError

COMMAND_SECONDS = 120  # systemd gives a daemon 90 to stop


class ServiceStatus(StrEnum):
    RUNNING = "running"
    STOPPED = "stopped"
    ABSENT = "absent"


class Service(ABC):
    """One per user. Installing it again replaces it, and restarts the daemon."""

    def __init__(self, state: Path) -> None:
        self.state = state.absolute()
        # -P keeps a folder named "picker" in the working directory from hiding the package.
        self.arguments = ["-P", "-m", "picker", "--state", str(self.state), "daemon"]

    @abstractmethod
    def definition(self) -> str: ...

    @abstractmethod
    def install(self) -> None: ...

    @abstractmethod
    def status(self) -> ServiceStatus: ...

    @abstractmethod
    def remove(self) -> None: ...

    def runs_when_logged_out(self) -> bool:
        return False

    def protected_paths(self) -> list[Path]:
        """What the daemon needs that the system may not let a background program open."""
        return []


_UNIT = """\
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


class Systemd(Service):
    @property
    def _file(self) -> Path:
        config = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
        return Path(config, "systemd", "user", "picker.service")

    def definition(self) -> str:
        escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "\n": "\\n"})
        # systemd expands variables in the arguments, but not in the program's path.
        words = [sys.executable, *(word.replace("$", "$$") for word in self.arguments)]
        return _UNIT.format(command=" ".join(f'"{word.translate(escapes)}"' for word in words))

    def install(self) -> None:
        _run("systemctl", "--user", "daemon-reload")  # without systemd, fail before writing
        _write(self._file, self.definition())
        _run("systemctl", "--user", "daemon-reload")
        _run("systemctl", "--user", "enable", "picker")
        _run("systemctl", "--user", "restart", "picker")
        _output("loginctl", "--no-ask-password", "enable-linger")

    def runs_when_logged_out(self) -> bool:
        linger = _output("loginctl", "show-user", str(os.getuid()), "--property=Linger")
        return "Linger=yes" in (linger or "")

    def status(self) -> ServiceStatus:
        if not self._file.exists():
            return ServiceStatus.ABSENT
        active = _output("systemctl", "--user", "is-active", "picker") is not None
        return ServiceStatus.RUNNING if active else ServiceStatus.STOPPED

    def remove(self) -> None:
        _run("systemctl", "--user", "disable", "--now", "picker")
        self._file.unlink()
        _run("systemctl", "--user", "daemon-reload")


class Launchd(Service):
    LABEL = "picker.daemon"
    PROTECTED = (
        "Desktop",
        "Documents",
        "Downloads",
        "Library/Mobile Documents",  # iCloud Drive
        "Library/CloudStorage",
        "/Volumes",
    )

    def __init__(self, state: Path) -> None:
        super().__init__(state)
        self._file = Path.home() / "Library" / "LaunchAgents" / f"{self.LABEL}.plist"
        # Not in the state folder: launchd cannot start a program whose log it cannot open.
        self._log = Path.home() / "Library" / "Logs" / "picker.log"

    @property
    def _target(self) -> str:
        return f"gui/{os.getuid()}/{self.LABEL}"

    def definition(self) -> str:
        agent = {
            "Label": self.LABEL,
            "ProgramArguments": [sys.executable, *self.arguments],
            "RunAtLoad": True,
            "KeepAlive": True,
            "ThrottleInterval": 60,
            "StandardOutPath": str(self._log),
            "StandardErrorPath": str(self._log),
        }
        return plistlib.dumps(agent).decode()

    def protected_paths(self) -> list[Path]:
        folders = [Path.home().resolve() / name for name in self.PROTECTED]
        needed = (self.state, Path(sys.prefix))
        return [path for path in needed if any(map(path.resolve().is_relative_to, folders))]

    def install(self) -> None:
        self._unload()
        self._log.parent.mkdir(parents=True, exist_ok=True)
        _write(self._file, self.definition())
        _run("launchctl", "enable", self._target)
        _run("launchctl", "bootstrap", f"gui/{os.getuid()}", str(self._file))

    def status(self) -> ServiceStatus:
        if "state = running" in (_output("launchctl", "print", self._target) or ""):
            return ServiceStatus.RUNNING
        return ServiceStatus.STOPPED if self._file.exists() else ServiceStatus.ABSENT

    def remove(self) -> None:
        self._unload()
        self._file.unlink(missing_ok=True)

    def _unload(self) -> None:
        """`bootout` may return before the daemon has gone, and `bootstrap` would then fail."""
        _output("launchctl", "bootout", self._target)
        deadline = time.monotonic() + 30
        while _output("launchctl", "print", self._target) is not None:
            if time.monotonic() > deadline:
                raise PickerError("launchd did not stop the daemon. Try again in a minute.")
            time.sleep(0.2)


# The trigger fires every two minutes for ever and is ignored while the daemon runs, so it
# restarts the daemon after a crash, a login or sleep. PT0S lifts the limit of three days.
_TASK = """\
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>picker: daily advice for Beat the Streak</Description>
  </RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT2M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Player">
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="Player">
    <Exec>
      <Command>{command}</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


class TaskScheduler(Service):
    # The status is in the user's language, so the last result is read too. The codes mean
    # "running" and "start refused", which is what IgnoreNew gives while the daemon runs.
    RUNNING = ('"Running"', '"267009"', '"-2147020576"')

    def definition(self) -> str:
        windowless = str(Path(sys.executable).with_name("pythonw.exe"))
        return _TASK.format(
            command=escape(subprocess.list2cmdline([windowless])),
            arguments=escape(subprocess.list2cmdline(self.arguments)),
        )

    def install(self) -> None:
        _output("schtasks", "/end", "/tn", "picker")
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "picker.xml")
            header = '<?xml version="1.0" encoding="UTF-16"?>\n'
            file.write_text(header + self.definition(), encoding="utf-16")
            _run("schtasks", "/create", "/tn", "picker", "/xml", str(file), "/f")
        _run("schtasks", "/run", "/tn", "picker")

    def status(self) -> ServiceStatus:
        row = _output("schtasks", "/query", "/tn", "picker", "/v", "/nh", "/fo", "csv")
        if row is None:
            return ServiceStatus.ABSENT
        running = any(sign in row for sign in self.RUNNING)
        return ServiceStatus.RUNNING if running else ServiceStatus.STOPPED

    def remove(self) -> None:
        _output("schtasks", "/end", "/tn", "picker")
        _run("schtasks", "/delete", "/tn", "picker", "/f")


SERVICES: dict[str, type[Service]] = {
    "systemd": Systemd,
    "launchd": Launchd,
    "schtasks": TaskScheduler,
}


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    file.chmod(0o644)  # launchd refuses a file that others can write


def _run(*command: str) -> str:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=COMMAND_SECONDS,
        )
    except FileNotFoundError:
        problem = "it is not installed"
    except subprocess.TimeoutExpired:
        problem = "it did not finish"
    else:
        if done.returncode == 0:
            return done.stdout
        problem = " ".join(done.stderr.split()).rstrip(".") or f"exit code {done.returncode}"
    raise PickerError(
        f"`{' '.join(command)}` failed: {problem}. "
        "Without a service, schedule `picker run --scheduled` every two minutes."
    )


def _output(*command: str) -> str | None:
    """None if the command fails."""
    try:
        return _run(*command)
    except PickerError:
        return None
