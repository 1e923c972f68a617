import re
import runpy
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import picker
from picker.settings import load_settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def block(name, language, number=0):
    return re.findall(rf"```{language}\n(.*?)```", read(name), re.DOTALL)[number]


def test_the_command_reference_is_current():
    assert read("commands.md") == runpy.run_path(ROOT / "docs" / "commands.py")["reference"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_each_exported_name_exists_and_is_documented(capsys):
    assert all(getattr(picker, name) and f"`{name}" in read("python.md") for name in picker.__all__)
    exec(block("python.md", "python", 1), {})
    assert "The chance of 20: 31.2%" in capsys.readouterr().out


def test_the_python_example_records_a_pick(advised, monkeypatch, capsys):
    monkeypatch.setenv("PICKER_STATE", str(advised.settings.state))
    exec(block("python.md", "python"), {})
    assert advised.day().confirmed and "no_hit" in capsys.readouterr().out


def test_the_example_settings_load(tmp_path):
    (tmp_path / "config.toml").write_text(block("state.md", "toml"))
    assert load_settings(tmp_path).target == 30


def test_each_table_and_view_is_documented_and_the_example_query_runs(april):
    with closing(sqlite3.connect(april / "picks.db")) as db:
        query = "SELECT name FROM sqlite_master WHERE type != 'index' AND name NOT GLOB '_*'"
        assert all(f"`{name}`" in read("database.md") for (name,) in db.execute(query))
        assert len(db.execute(block("database.md", "sh").split('"')[1]).fetchall()) == 5
