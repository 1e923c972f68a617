import plistlib
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from picker.cli.main import cli

ANALYZE = shutil.which("systemd-analyze")
# One script stands in for every system's tool. Files in $HOME say what is loaded and running.
FAKE = """#!/bin/sh
PATH=/usr/bin:/bin; cd "$HOME"
[ -e broken ] && { echo "Access is denied." >&2; exit 1; }
case "$*" in
  bootstrap*) [ ! -e loaded ] && [ -e "$3" ] && touch loaded running ;;
  *restart*) [ -e .config/systemd/user/picker.service ] && touch running ;;
  /create*) cp "$5" task.xml && touch loaded ;;
  /run*) [ -e loaded ] && touch running ;;
  bootout*|*disable*|/delete*) rm -f loaded running ;;
  /end*) rm running ;;
  *is-active*) [ -e running ] ;;
  print*|/query*) [ -e loaded ] && { [ ! -e running ] || echo 'state = running "Running"'; } ;;
  *enable-linger) touch linger ;;
  show-user*) [ -e linger ] && echo Linger=yes ;;
esac
"""


@pytest.fixture
def service(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name in ("systemctl", "loginctl", "launchctl", "schtasks"):
        (tmp_path / "bin" / name).write_text(FAKE)
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)

    def run(*words, state="100% $tate & é"):
        return CliRunner().invoke(cli, ["--state", str(tmp_path / state), "service", *words])

    return run


@pytest.mark.parametrize("system", ["systemd", "launchd", "schtasks"])
def test_the_service_is_installed_replaced_and_removed(service, system, tmp_path):
    assert "not installed" in service("status", "--for", system).stdout
    for _ in range(2):
        assert "installed and started" in service("install", "--for", system).stdout
    assert service("--for", system, "status").exit_code == 0
    (tmp_path / "running").unlink()
    stopped = service("status", "--for", system)
    assert stopped.exit_code == 1 and "installed but not running" in stopped.stdout
    assert "is removed" in service("remove", "--for", system).stdout
    assert "nothing to remove" in service("remove", "--for", system).stdout


def test_a_refusal_is_one_line_and_leaves_no_unit(service, tmp_path):
    (tmp_path / "broken").touch()
    done = service("install", "--for", "systemd")
    assert done.exit_code == 1 and done.stderr.count("\n") == 1
    assert "Access is denied" in done.stderr and not list(tmp_path.rglob("picker.service"))


@pytest.mark.skipif(not ANALYZE, reason="systemd-analyze is not installed")
def test_systemd_accepts_the_unit(service, tmp_path):
    unit = service("--for", "systemd").stdout
    assert '100%% $$tate & é" "daemon"\n' in unit
    (tmp_path / "picker.service").write_text(unit, encoding="utf-8")
    command = [ANALYZE, "verify", tmp_path / "picker.service"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "picker.service" not in done.stderr


def test_the_agent_has_a_log_and_a_protected_folder_gets_a_warning(service, tmp_path):
    done = service("--for", "launchd", state="Documents/picker")
    agent = plistlib.loads(done.stdout_bytes)
    assert agent["ProgramArguments"][-2:] == [str(tmp_path / "Documents/picker"), "daemon"]
    assert agent["StandardErrorPath"] == str(tmp_path / "Library/Logs/picker.log")
    assert "protected folder" in done.stderr
    assert "protected folder" not in service("--for", "launchd").stderr


def test_the_windows_task_keeps_the_daemon_running_on_battery(service, tmp_path):
    service("install", "--for", "schtasks")
    task = {e.tag.split("}")[1]: e.text for e in ElementTree.parse(tmp_path / "task.xml").iter()}
    assert task["DisallowStartIfOnBatteries"] == task["StopIfGoingOnBatteries"] == "false"
    assert (task["StartWhenAvailable"], task["ExecutionTimeLimit"]) == ("true", "PT0S")
    assert task["Arguments"].endswith('100% $tate & é" daemon')
