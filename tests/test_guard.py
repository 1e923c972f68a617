"""The guard is shown Python's audit events alone, so that nothing is really reached or written."""

import json
import os
import subprocess
import sys

import pytest

from picker.settings import Settings, load_settings
from tests.guard.sitecustomize import VARIABLE

EVENTS = {
    "reached for ntfy.invalid": "'socket.getaddrinfo', 'ntfy.invalid', 443, 0, 0, 0",
    "reached for elsewhere": "'socket.connect', None, ('elsewhere', 80)",
    "wrote to": "'open', os.path.join(home, 'alarms.json'), 'w', os.O_WRONLY",
}


@pytest.mark.parametrize(("complaint", "event"), EVENTS.items())
def test_a_breach_is_stopped_and_recorded_here_and_in_a_child(breaches, complaint, event):
    home = json.loads(os.environ[VARIABLE])["home"]
    code = f"import os, sys; home = {home!r}; sys.audit({event})"
    with pytest.raises(PermissionError):
        exec(code)
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 1
    assert breaches.read_text(encoding="utf-8").count(complaint) == 2
    breaches.write_bytes(b"")


def test_the_usual_addresses_and_folders_are_the_tests_own(tmp_path_factory):
    settings = load_settings()
    urls = [value for name, value in vars(settings).items() if name.endswith("_url") and value]
    assert len(urls) >= 4 and all(url.startswith("http://127.0.0.1:") for url in urls)
    assert Settings(settings.state).alarm_file.is_relative_to(tmp_path_factory.getbasetemp())
