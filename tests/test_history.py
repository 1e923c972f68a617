import subprocess
import sys
import time
from contextlib import suppress
from datetime import date
from pathlib import Path

import pytest

from picker.baseball import GameTables
from picker.sources.retrosheet import read_paths
from picker.store.cache import history
from picker.store.cache.history import History
from tests.harness import Harness


def test_import_stores_a_whole_season_once_however_often_it_is_given(shared, tmp_path):
    zipped, player = shared / "data" / "retrosheet" / "2020eve.zip", Harness(tmp_path)
    counts = {"season": 2020, "games": 898, "plate_appearances": 66506, "whole": True}
    assert player.json("import", zipped, zipped) == player.json("import", zipped) == [counts]
    assert len(History(str(player.settings.cache)).season(2020).games) == 898


@pytest.mark.parametrize("missing", ["the second half", "some of one team's games"])
def test_part_of_a_season_is_not_taken_for_all_of_it(shared, tmp_path, monkeypatch, missing):
    season = read_paths([shared / "data" / "retrosheet" / "2023eve.zip"])[2023]
    gone = season.games["day"] > date(2023, 7, 1).toordinal()
    if missing != "the second half":
        gone &= season.games["home"] == season.games["home"][0]
    store = History(tmp_path)
    for games, whole in ((season.games[~gone], False), (season.games[gone], True)):
        part = GameTables(games, season.lineups[:0], season.appearances[:0])
        monkeypatch.setattr(history, "read_paths", lambda *_, part=part: {2023: part})
        assert store.import_paths([])[0].whole == store.is_whole(2023) == whole


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_killed_import_leaves_no_process_behind(shared, tmp_path):
    command = [sys.executable, "-m", "picker", "--state", tmp_path, "import"]
    process = subprocess.Popen([*command, shared / "data" / "retrosheet"], stdout=subprocess.PIPE)

    def has_children():
        with suppress(OSError):  # some other process ended while it was being read
            stats = [path.read_text() for path in Path("/proc").glob("[0-9]*/stat")]
            return any(stat.rpartition(")")[2].split()[1] == str(process.pid) for stat in stats)

    while process.poll() is None and not has_children():
        time.sleep(0.05)
    process.kill()
    # The pipe closes only once every process that shares it has gone.
    assert process.communicate(timeout=30)[0] == b""
    assert History(tmp_path / "cache").years() == []
