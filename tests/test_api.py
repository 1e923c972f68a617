import subprocess
import sys

import pytest

from picker import Picker, PickerError
from tests.harness import DAY


def test_python_gets_the_same_day_as_the_command_and_records_a_pick(advised):
    picker, shown = Picker(advised.settings.state), advised.json("today")
    today = picker.today()
    assert (today["date"], today.keys(), today["reason"]) == (DAY, shown.keys(), shown["reason"])
    batter = today["candidates"][7]
    assert picker.pick(batter["name"])["picks"] == [batter]
    assert [pick.batter_id for pick in advised.picks()] == [batter["batter_id"]]
    picker.undo()
    assert not advised.day().confirmed
    with pytest.raises(PickerError, match="No batter matches 'zzz'"):
        picker.pick("zzz")


def test_history_and_calibration_are_frames_that_agree_with_the_commands(advised):
    picker, days = Picker(advised.settings.state), advised.json("history")
    history = picker.history()
    assert history["p"].dropna().tolist() == [pick["p"] for day in days for pick in day["picks"]]
    assert history["date"].dt.date.max() == DAY
    figures, months = picker.calibration(), picker.calibration(monthly=True)
    assert figures["stated"].tolist() == [
        f["stated"] for f in advised.json("calibration")["figures"]
    ]
    season = figures[figures["period"] == "season"].set_index("group")
    assert months.groupby("group")["forecasts"].sum().to_dict() == season["forecasts"].to_dict()


def test_an_empty_state_gives_empty_frames(tmp_path):
    picker = Picker(tmp_path)
    assert picker.history().empty and picker.calibration().empty
    assert picker.calibration(monthly=True).empty


@pytest.mark.parametrize("command", ["today", "history", "pick", "report"])
def test_the_daily_path_loads_neither_pandas_nor_sqlite_utils(advised, command):
    arguments = ["-X", "importtime", "-m", "picker", "--state", advised.settings.state, command]
    done = subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8")
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "click" in loaded
    assert not loaded & {"pandas", "sqlite_utils"}
