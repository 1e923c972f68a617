import shutil
import sqlite3
from contextlib import closing

import pytest

from picker.app.why import get_whys
from picker.contest.clock import EASTERN
from picker.render.why import why_lines
from tests.harness import DAY, at

RELEASED_KEYS = {"date", "batter", "rank", "of", "average", "contributions", "trips", "came_true"}


@pytest.fixture
def best(advised):
    return advised.json("today")["candidates"][:3]


def edit(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement, values)


def test_the_terminal_and_json_give_the_same_facts(advised, best):
    why, text = advised.json("why", best[0]["name"]), advised.cli("why", best[0]["name"])
    assert why.keys() >= RELEASED_KEYS
    query = "SELECT sum(hits), sum(at_bats) FROM outcomes WHERE batter_id = ?"
    ((hits, at_bats),) = advised.rows(query, best[0]["batter_id"])
    season = why["batting"]["season"]
    assert (season["hits"], season["at_bats"], why["missing_games"]) == (hits, at_bats, 0)
    assert f"{hits}-for-{at_bats}" in text and f"{why['bullpen']['season']['hit_rate']:.1%}" in text
    assert why["against_starter"]["seasons"] == [2038, 2039, 2040] and "in 2038-2040" in text
    assert why["weights"] in text and "little weight" in text


def test_two_batters_stand_side_by_side_however_they_are_typed(advised, best):
    a, b, c = (each["name"] for each in best)
    for typed in ([a, b], [*a.split(), *b.split()], [f"{a} {b}"], [a, "vs", b], [f"{a} + {b}"]):
        assert [why["batter"]["name"] for why in advised.json("why", *typed)] == [a, b]
    assert any(a in line and b in line for line in advised.cli("why", a, b).splitlines())
    assert "two batters at most" in advised.cli("why", a, b, c, fails=True)
    first, last = a.split()
    assert "Did you mean" in advised.cli("why", first, last[:-1] + "q" + last[-1], fails=True)
    assert "has not come yet" in advised.cli("why", a, "--date", "2040-05-20", fails=True)


def test_without_a_name_it_explains_the_pick(advised, best):
    advised.cli("pick", best[2]["batter_id"])
    assert [why["batter"]["name"] for why in advised.json("why")] == [best[2]["name"]]


def test_a_past_day_is_shown_as_it_stood_and_new_games_are_taken_in(advised, best):
    arguments = ("why", best[0]["batter_id"], "--game", best[0]["game_pk"], "--date", DAY)
    then = advised.json(*arguments)
    advised.run(at("09:00", later=1))
    later = advised.json(*arguments)
    for key in ("batting", "starter", "bullpen", "league", "against_starter"):
        assert later[key] == then[key]
    assert advised.json("why")[0]["league"]["games"] > then["league"]["games"]


def test_missing_games_and_seasons_are_owned_up_to(advised, best):
    cache, name = advised.settings.cache, best[0]["name"]
    whole = advised.json("why", name)
    (cache / "appearances" / "2039.npz").write_bytes(b"damaged")
    assert advised.json("why", name) == whole
    edit(cache / "live.db", "DELETE FROM parts WHERE rowid IN (SELECT rowid FROM parts LIMIT 3)")
    (cache / "seasons" / "2039.npz").unlink()
    text = advised.cli("why", name)
    assert "leave out 3 games of 2040" in text and "in 2038 and 2040" in text
    shutil.rmtree(cache)
    assert advised.json("why", name)["missing_games"] == whole["league"]["games"]


@pytest.mark.parametrize(
    ("sky", "wind", "words"),
    [
        ("Drizzle", "9 mph, Out To CF", "58 F, drizzle, wind 9 mph out to CF"),
        ("Roof Closed", "0 mph, None", "58 F, roof closed"),
    ],
)
def test_the_weather_is_told_with_a_word_when_rain_threatens(advised, best, sky, wind, words):
    update = "UPDATE games SET park_name = 'Elm Park', temperature = 58, sky = ?, wind = ?"
    edit(advised.settings.ledger, update, sky, wind)
    text = advised.cli("why", best[0]["name"])
    assert words in text and "Elm Park" in text
    assert ("may be put off" in text) == (sky == "Drizzle")


def test_the_phone_gets_four_lines_for_each_batter(advised, best):
    with advised.context() as context:
        views = get_whys(context, [best[0]["name"], best[1]["name"]], None, None)
    lines = why_lines(views, EASTERN)
    assert lines == [*why_lines(views[:1], EASTERN), "", *why_lines(views[1:], EASTERN)]
    assert len(lines) == 9 and best[0]["name"] in lines[0] and best[0]["starter"] in lines[2]
