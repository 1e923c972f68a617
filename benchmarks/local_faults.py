"""Trouble on picker's own machine. Each is a context manager around one run."""

import ctypes
import os
import resource
from contextlib import contextmanager
from datetime import datetime, timedelta
from unittest.mock import patch

from filelock import FileLock


@contextmanager
def broken_config(state):
    config = state / "config.toml"
    good = config.read_text()
    config.write_text(f"{good}morning = 8:30\n")
    try:
        yield
    finally:
        config.write_text(good)


@contextmanager
def full_disk(_state):
    """No file can be written past 8 kB."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8192, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only_folder(state):
    modes = {path: path.stat().st_mode for path in (state, *state.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        with _obeying_file_modes():
            yield
    finally:
        for path, mode in modes.items():
            if path.exists():
                path.chmod(mode)


@contextmanager
def _obeying_file_modes():
    """Root ignores file modes, so this thread sets that power aside for a while. Linux only."""
    if os.geteuid():
        yield
        return
    libc, header = ctypes.CDLL(None), (ctypes.c_uint32 * 2)(0x20080522, 0)
    powers, overrides_modes = (ctypes.c_uint32 * 6)(), 0b10
    assert libc.capget(header, powers) == 0
    effective = powers[0]
    powers[0] &= ~overrides_modes
    assert libc.capset(header, powers) == 0
    try:
        yield
    finally:
        powers[0] = effective
        libc.capset(header, powers)


def crashing_run(_state):
    return patch("picker.daemon.step.update", side_effect=ZeroDivisionError("a bug"))


@contextmanager
def held_lock(state):
    with FileLock(state / ".run.lock"), patch("picker.store.run_lock.WAIT_SECONDS", 0.01):
        yield


def wrong_clock(_state):
    ahead = datetime.fromisoformat(os.environ["PICKER_NOW"]) + timedelta(days=1)
    return patch.dict(os.environ, PICKER_NOW=ahead.isoformat())


LOCAL_FAULTS = (broken_config, full_disk, read_only_folder, crashing_run, held_lock, wrong_clock)
