"""A cache written by another version is carried over or rebuilt, and never misread."""

import re
import shutil
import sqlite3
import zlib
from contextlib import closing
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from numpy.lib.recfunctions import repack_fields

import picker
from picker.baseball import APPEARANCE, GAME, LINEUP, GameTables
from picker.store.cache import arrays, checkpoints
from picker.store.cache.arrays import DamagedCacheError
from picker.store.cache.checkpoints import Checkpoints, ForecastSummary
from picker.store.cache.history import History
from picker.strategy.past_forecasts import RECORD
from tests.forecast_fixtures import season

PACKAGE = Path(picker.__file__).parent
RELEASED_ROW_SIZES = {GAME: 69, LINEUP: 36, APPEARANCE: 64}  # later columns were added at the end


@pytest.fixture
def day():
    return season(2030)[0]


def as_released(table):
    fields, size = table.dtype.fields, RELEASED_ROW_SIZES[table.dtype]
    return repack_fields(table[[name for name in fields if fields[name][1] < size]])


def test_games_that_version_1_read_from_mlb_carry_over(tmp_path, day):
    tables = [as_released(table) for table in day.tables]
    blobs = [table.tobytes() for table in tables]
    with closing(sqlite3.connect(tmp_path / "live.db")) as db, db:
        db.execute("CREATE TABLE parts (day, game, checksum, games, lineups, appearances)")
        row = (day.date.toordinal(), 1, zlib.crc32(b"".join(blobs)), *blobs)
        db.execute("INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?)", row)
    stored = History(tmp_path).season(2030)
    assert [as_released(table).tobytes() for table in stored.tables] == blobs


@pytest.mark.parametrize("source", ["MLB", "Retrosheet"])
def test_a_column_added_to_a_table_is_unknown_in_stored_games(tmp_path, monkeypatch, day, source):
    if source == "MLB":
        History(tmp_path).live.save([(day.date, 1, day)])
    else:
        History(tmp_path).add_season(2030, GameTables(*day.tables))
    wider = np.dtype([("spin", "f4"), *APPEARANCE.descr, ("outs", "i1")])
    monkeypatch.setitem(arrays.DTYPES, "appearances", wider)
    stored = History(tmp_path).season(2030).appearances
    assert np.isnan(stored["spin"]).all() and not stored["outs"].any()
    for name in APPEARANCE.names:
        np.testing.assert_array_equal(stored[name], day.appearances[name])


def test_a_damaged_note_of_the_columns_is_damage_like_any_other(tmp_path, day):
    History(tmp_path).live.save([(day.date, 1, day)])
    with closing(sqlite3.connect(tmp_path / "live.db")) as db, db:
        db.execute("UPDATE layout SET columns = 'game:??'")
    with pytest.raises(DamagedCacheError):
        History(tmp_path).years()
    assert History(tmp_path).years() == []


@pytest.mark.parametrize(
    "edited", ["baseball.py", "contest/grading.py", "strategy/past_forecasts.py"]
)
def test_a_checkpoint_is_not_used_once_its_code_has_changed(tmp_path, monkeypatch, edited):
    copy = shutil.copytree(PACKAGE, tmp_path / "picker", ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(checkpoints, "_PACKAGE", copy)
    monkeypatch.setattr(checkpoints, "_code_checksum", checkpoints._code_checksum.__wrapped__)
    store, today = Checkpoints(tmp_path, "ratings"), date(2030, 5, 1)
    store.save(today, "games", {}, ForecastSummary(np.zeros(3, RECORD), -0.01))
    assert store.newest_valid_day(today, lambda _: "games") == today
    (copy / edited).write_text("changed = True", encoding="utf-8")
    assert store.newest_valid_day(today, lambda _: "games") is None
    assert len(store.summary(today).record) == 3
    monkeypatch.setattr(checkpoints, "RECORD", np.dtype([*RECORD.descr, ("new", "f8")]))
    assert len(store.summary(today).record) == 0


def test_checkpoints_are_keyed_by_all_the_code_that_forecasts_import():
    sources = "".join(file.read_text("utf-8") for file in (PACKAGE / "forecast").rglob("*.py"))
    imported = {name.replace(".", "/") for name in re.findall(r"from picker\.([\w.]+)", sources)}
    keyed = tuple(name.removesuffix(".py") for name in checkpoints.SHAPED_BY)
    assert {name for name in imported if not name.startswith(keyed)} == {"errors"}
