"""Keeps every test on this machine, and offers the material that sits beside a checkout."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

from benchmarks.standin import Replay, StandIn
from tests.guard import sitecustomize as guard
from tests.harness import DAY, FIRST_DAY, Harness, at

CHECKOUT = Path(__file__).parents[1]
SHARED = CHECKOUT.parent / "shared"
NOWHERE = "http://127.0.0.1:9"
URL_VARIABLES = [f"PICKER_{name}_URL" for name in ("MLB", "RETROSHEET", "REGISTER", "TELEGRAM")]
HOME_VARIABLES = ["HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"]


@pytest.fixture(autouse=True, scope="session")
def breaches(tmp_path_factory):
    """Gives the tests a home of their own, and guards this process and every Python child."""
    home, record = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("guard") / "breaches"
    record.touch()
    allowed = [CHECKOUT, tmp_path_factory.getbasetemp(), tempfile.gettempdir(), sys.prefix]
    rules = {"record": str(record), "home": str(Path.home()), "allowed": [*map(str, allowed)]}
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("PICKER_", "XDG_")) or name.lower().endswith("_proxy"):
                patch.delenv(name)
        for name in URL_VARIABLES:
            patch.setenv(name, NOWHERE)
        for name in HOME_VARIABLES:
            patch.setenv(name, str(home))
        patch.setenv("PICKER_STATE", str(tmp_path_factory.mktemp("unused-state")))
        patch.setenv("MPLCONFIGDIR", str(CHECKOUT / ".pytest_cache" / "matplotlib"))
        patch.setenv("PYTHONPATH", str(Path(guard.__file__).parent), prepend=os.pathsep)
        patch.setenv(guard.VARIABLE, json.dumps(rules))
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        threadpool_limits(1)  # as the command does: on matrices this small, threads only spin
        guard.install()
        yield record


@pytest.fixture(autouse=True)
def no_breach(breaches):
    """picker may swallow the guard's error, so the test fails here as well."""
    yield
    if found := breaches.read_text(encoding="utf-8"):
        breaches.write_bytes(b"")
        pytest.fail(found)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the real seasons and recordings in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def running_standin(shared):
    server = StandIn(shared)
    yield server
    server.stop()


@pytest.fixture
def standin(running_standin):
    running_standin.control(reset=True)
    return running_standin


@pytest.fixture(scope="session")
def april(tmp_path_factory):
    """A simulated league's state folder, played each morning up to the eve of `harness.DAY`."""
    player = Harness(tmp_path_factory.mktemp("april"))
    for offset in range((DAY - FIRST_DAY).days):
        player.run(at("09:00", FIRST_DAY, later=offset))
    return player.settings.state


@pytest.fixture
def player(april, tmp_path):
    player = Harness(shutil.copytree(april, tmp_path / "state"))
    player.now = at("09:00", later=-1)
    player.cli("streak", "set", 0, "--saver", "unused")
    player.cli("pass")
    return player


@pytest.fixture
def advised(player):
    """The player once the morning message of `harness.DAY` has gone out."""
    player.run(at("09:00"))
    return player


@pytest.fixture(scope="session")
def warm_state(running_standin, tmp_path_factory):
    """Past seasons downloaded and learned, and no day of 2024 seen yet."""
    state = tmp_path_factory.mktemp("warm")
    running_standin.control(reset=True)
    Replay(running_standin, state).run("2024-03-01T09:00")
    return state


@pytest.fixture
def replay(standin, warm_state, tmp_path):
    return Replay(standin, shutil.copytree(warm_state, tmp_path / "state"))


pytest_plugins = ["tests.small_league", "tests.ntfy_server", "tests.telegram_mock"]
