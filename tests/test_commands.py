import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from picker import __version__
from picker.cli.main import cli
from tests.harness import Harness


def picker(state, *arguments, **variables):
    command = [sys.executable, "-m", "picker", *arguments]
    variables = os.environ | {"PICKER_STATE": str(state)} | variables
    return subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("name", [*cli.commands, "streak set"])
def test_each_commands_help_has_an_example(tmp_path, name):
    assert f"Example: picker {name}" in Harness(tmp_path).cli(*name.split(), "--help")


def test_help_and_version_load_no_heavy_library(tmp_path):
    done = picker(tmp_path, "--help", PYTHONPROFILEIMPORTTIME="1")
    assert "Each day:" in done.stdout
    assert not re.search(r"\| +(numpy|pandas|rich|requests)$", done.stderr, re.MULTILINE)
    assert picker(tmp_path, "--version").stdout == f"picker, version {__version__}\n"


def test_the_shell_can_complete_commands(tmp_path):
    words = {"_PICKER_COMPLETE": "bash_complete", "COMP_WORDS": "picker cal", "COMP_CWORD": "1"}
    assert picker(tmp_path, **words).stdout.strip() == "plain,calibration"


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("history", "`picker demo`"),
        ("calibration", "has been graded"),
        ("streak", "Streak 0. Streak Saver available"),
        ("odds", "none is stored yet"),
        ("report", "Wrote"),
    ],
)
def test_an_empty_state_gets_a_useful_answer_and_no_ledger(tmp_path, command, says):
    assert says in Harness(tmp_path).cli(command)
    assert not (tmp_path / "picks.db").exists()


@pytest.mark.parametrize("command", ["today", "run"])
def test_with_no_network_and_no_data_one_line_points_to_the_demo(tmp_path, command):
    done = picker(tmp_path, command)
    assert (done.returncode, done.stdout) == (1, "")
    assert re.fullmatch(r"Error: Could not get .*`picker demo`.*\n", done.stderr)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["todya"], "No such command"),
        (["--nope"], "No such option"),
        (["odds", "--target", "5000"], "1<=x<=200"),
        (["odds", "--chance", "78"], "0<=x<=1"),
        (["odds", "--chance", "nan"], "between 0 and 1"),
        (["streak", "set", "many"], "not a valid"),
        (["pause"], "--until"),
        (["undo"], "nothing to undo"),
        (["import", "nowhere.zip"], "does not exist"),
        (["import", __file__], "is not a Retrosheet"),
        (["report", "--out", __file__], "is not a web page"),
        (["report", "--out", f"{__file__}/page.html"], "Cannot use"),
        (["history", "--state", __file__], "is a file"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, arguments, complaint):
    assert complaint in Harness(tmp_path).cli(*arguments, fails=True)


def test_a_console_that_is_not_utf8_still_gets_its_table(advised):
    advised.rows("UPDATE players SET name = 'Acu\u00f1a \u5927'")
    done = picker(advised.settings.state, "today", PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Acu?a ?" in done.stdout


def test_status_exits_with_1_and_the_fix_until_all_is_well(tmp_path, advised):
    assert "`picker run`" in Harness(tmp_path / "empty").cli("status", fails=True)
    assert advised.json("status")["ok"] is True
    advised.league.broken.add("slate")
    advised.run()
    assert "Could not get slate" in advised.cli("status", fails=True)


def test_the_demo_plays_a_season_in_a_folder_of_its_own(tmp_path):
    done = picker(tmp_path, "demo")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Simulated league")
    assert all(part in done.stdout for part in ("Chance of 57", "Streak", "all batters"))
    assert [path.name for path in tmp_path.iterdir()] == ["demo"]
    assert "Simulated league" in Path(tmp_path, "demo", "report.html").read_text(encoding="utf-8")
    history = json.loads(picker(tmp_path / "demo", "history", "--json").stdout)
    assert len(history) > 130
    assert "simulated league" in picker(tmp_path / "demo", "run").stderr
