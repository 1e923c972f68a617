import os
import stat
from datetime import time
from pathlib import Path

import pytest

from picker.errors import PickerError
from picker.settings import Settings, load_settings, salvaged_settings, save_settings, state_folder

CLEAN = 'target = 30\nmorning = "08:30"\ntimezone = "America/New_York"\nnotify = "ntfy://hush"\n'
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes")


def load(folder, text):
    (folder / "config.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_settings(folder)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.replace(" = ", "\xa0= "),
        CLEAN + 'chat = ""\nhours = " "\n',
        "\n\n# mine\n" + CLEAN.replace("\n", "  \n\n").rstrip(),
        CLEAN.replace("target", "TARGET").replace("morning", "PICKER_MORNING"),
        CLEAN.replace("30\n", '"30"\n', 1).replace('"08:30"', "08:30:00"),
        CLEAN.replace('"08:30"', '"8:30 AM Eastern"').replace(
            "America/New_York", "america/new york"
        ),
        CLEAN.replace('"ntfy://hush"', '[" ntfy://hush "]'),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    clean = load(tmp_path, CLEAN)
    assert (clean.target, clean.morning, clean.notify) == (30, time(8, 30), ("ntfy://hush",))
    assert load(tmp_path, text) == clean


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("targte = 5", "targte is not a setting. Did you mean target?"),
        ("colour = 5", "colour is not a setting. They are target, model"),
        ("\nmorning = 8:30", 'line 2: write it as morning = "8:30"'),
        ("hours = 6pm-10pm # evenings", 'write it as hours = "6pm-10pm",'),
        ("timezone: \u201cUS/Central\u201d", 'write it as timezone = "US/Central"'),
        ("morning = early", "morning must be an Eastern time of day"),
        ("target = 5\ntarget = 6", "target is set twice"),
        ("target = 5\nTarget = 6", "target is set twice"),
        ("ntfy://hush", "line 1: write each setting"),
        ("heartbeat_url = https://hush", 'write it as heartbeat_url = "URL"'),
        pytest.param("notify = " + "[" * 5000, "config.toml", id="nested"),
        ("target = 0", "target must be a whole number from 1 to 200"),
        ("target = true", "target must be a whole number"),
        ('model = "power"', "model must be one of ratings, log5, elo"),
        ('morning = "25:00"', "morning must be an Eastern time of day"),
        ('timezone = "../../hush"', "timezone must be a time zone name"),
        ('timezone = "America"', "timezone must be a time zone name"),
        ('notify = "hush"', "notify must be an Apprise URL"),
        ("notify = ntfy://hush", 'line 1: write it as notify = "URL"'),
        ('"ntfy://hush" = 1', "one key is not a setting"),
        ("requests_per_second = nan", "requests_per_second must be a number"),
        ('now = "2024-06-01T09:00Z"', "now is not a setting"),
        ("target = 5".encode("utf-16"), "is not UTF-8 text"),
        pytest.param("#" * 2**21, "past the limit", id="huge"),
    ],
)
def test_a_mistyped_setting_is_named_but_its_value_is_not(tmp_path, text, complaint):
    with pytest.raises(PickerError, match=complaint) as refusal:
        load(tmp_path, text)
    assert "hush" not in str(refusal.value)


def test_a_variable_wins_over_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("PICKER_TARGET", "20")
    assert load(tmp_path, CLEAN).target == 20


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [("PICKER_TARGT", "20", "mean PICKER_TARGET"), ("PICKER_NOW", "2024-06-01T09:00", "offset")],
)
def test_a_mistyped_variable_is_named(tmp_path, monkeypatch, name, value, complaint):
    monkeypatch.setenv(name, value)
    with pytest.raises(PickerError, match=complaint):
        load_settings(tmp_path)


@posix_only
def test_a_file_that_holds_a_secret_is_made_private(tmp_path):
    settings = load(tmp_path, CLEAN)
    assert stat.S_IMODE(settings.config.stat().st_mode) == 0o600
    assert "hush" not in repr(settings)


@posix_only
def test_saving_keeps_comments_and_other_keys(tmp_path):
    config = load(tmp_path, "# mine\nTarget = 30\nmodel = 'elo'\n").config
    save_settings(config, {"target": 20})
    assert config.read_text() == "# mine\nTarget = 20\nmodel = 'elo'\n"
    assert stat.S_IMODE(config.stat().st_mode) == 0o600


def test_a_checkout_keeps_its_state_in_itself_and_its_backups_elsewhere(tmp_path, monkeypatch):
    monkeypatch.delenv("PICKER_STATE")
    monkeypatch.chdir(tmp_path)
    checkout = Path(__file__).resolve().parents[1]
    assert state_folder() == checkout / "state"
    assert not Settings(state_folder()).backups.is_relative_to(checkout)
    assert Settings(tmp_path).backups == tmp_path / "backups"


def test_what_is_readable_of_a_mistyped_file_is_salvaged(tmp_path):
    text = 'morning = 8:30\nnotify = [\n  "ntfy://a?x=1",\n  "ntfy://b",\n]\nhours = "6-9pm"'
    (tmp_path / "config.toml").write_text(text, encoding="utf-8")
    salvaged = salvaged_settings(tmp_path)
    assert (salvaged.notify, str(salvaged.hours)) == (("ntfy://a?x=1", "ntfy://b"), "18:00-21:00")
