"""Keeps every test on this machine, and offers the material that sits beside a checkout."""

import os
import shutil
import socket
from pathlib import Path

import pytest

from benchmarks.standin import Replay, StandIn
from tests.harness import DAY, FIRST_DAY, Harness, at

SHARED = Path(__file__).parents[2] / "shared"
NOWHERE = "http://127.0.0.1:9"
URL_VARIABLES = [f"PICKER_{name}_URL" for name in ("MLB", "RETROSHEET", "REGISTER", "TELEGRAM")]


@pytest.fixture(autouse=True, scope="session")
def only_loopback(tmp_path_factory):
    """Child processes inherit the variables; this process cannot even look another host up."""
    look_up = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        assert host in ("127.0.0.1", "localhost", "::1", None), f"a test reached for {host}"
        return look_up(host, *args, **kwargs)

    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PICKER_")]:
            patch.delenv(name)
        for name in URL_VARIABLES:
            patch.setenv(name, NOWHERE)
        patch.setenv("PICKER_STATE", str(tmp_path_factory.mktemp("unused-state")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("user-data")))
        patch.setattr(socket, "getaddrinfo", guarded)
        yield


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


pytest_plugins = ["tests.ntfy_server", "tests.telegram_mock"]
