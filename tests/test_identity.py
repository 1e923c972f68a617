from dataclasses import replace
from datetime import date

import pytest

from picker.baseball import GameStatus
from picker.sources.identity import Links, links_from_schedule
from picker.sources.league import SourceError
from picker.sources.mlb.schedule import read_schedule
from picker.sources.register import read_register
from picker.sources.retrosheet.ids import decode, encode
from tests.event_samples import event_text, parse, zipped
from tests.mlb_samples import entry, schedule

BOSTON, BALTIMORE, FENWAY, ATHLETICS, NEW_PARK = 111, 110, 3, 133, 2529
PEOPLE = 'name_last,key_mlbam,key_retro\n"Two\nlines, Jr.",501,away1\nMinor,502,\nOld,,home1\n\n'


def test_an_id_survives_its_encoding_and_is_negative():
    for text in ("BOS", "BOS07", "O-DAP001", "ZZZ999912312"):
        assert encode(text) < 0
        assert decode(encode(text)) == text


def test_the_register_links_only_people_with_both_ids():
    files = {"register/data/people-0.csv": PEOPLE, "register/data/names.csv": "other\n"}
    files["register/data/people-f.csv"] = "\ufeffkey_retro,key_mlbam\r\nhomep,503\r\nbad id,504\r\n"
    assert read_register(zipped(files)).links == {encode("away1"): 501, encode("homep"): 503}


@pytest.mark.parametrize(
    "files", [{"README.md": "?"}, {"people-0.csv": "a,b\n1,2"}, {"people-0.csv": PEOPLE + "Cut"}]
)
def test_a_zip_that_is_not_a_whole_register_is_refused(files):
    with pytest.raises(SourceError, match="not a whole Chadwick register"):
        read_register(zipped(files))


def test_the_register_gives_whole_birth_dates_even_without_a_retrosheet_id():
    people = "key_mlbam,key_retro,birth_year,birth_month,birth_day\n"
    people += "501,away1,1990,6,12\n502,,2004,2,29\n503,home1,1991,,\n504,,1991,2,30\n"
    births = read_register(zipped({"people-0.csv": people})).births
    assert births == {501: date(1990, 6, 12), 502: date(2004, 2, 29)}


def test_links_change_known_ids_and_leave_the_rest():
    links = Links({encode("away1"): 501, encode("homep"): 503, encode("smitj001"): 504})
    season = links.apply(parse(event_text()))
    columns = ["home", "away", "park", "home_pitcher", "away_pitcher"]
    assert season.games[columns].tolist() == [(BOSTON, BALTIMORE, FENWAY, 503, encode("awayp"))]
    assert season.appearances["batter"].tolist()[:2] == [501, encode("away2")]
    assert season.appearances["home"].tolist() == [False, False, False, True]
    assert links.retrosheet_players([504, encode("away2")]) == ["smitj001", "away2"]


def moved_team():
    season = Links({}).apply(parse(event_text(hometeam="ATH", site="SAC01")))
    teams = {"away": {"team": {"id": BALTIMORE}}, "home": {"team": {"id": ATHLETICS}}}
    (listing,) = read_schedule(schedule(entry(teams=teams, venue={"id": NEW_PARK})))
    return season, listing


def test_a_moved_team_and_its_new_park_are_linked_from_the_schedule():
    season, listing = moved_team()
    links = links_from_schedule(season, [listing])
    assert links == {encode("ATH"): ATHLETICS, encode("SAC01"): NEW_PARK}
    assert Links(links).apply(season).games[["home", "park"]].tolist() == [(ATHLETICS, NEW_PARK)]


@pytest.mark.parametrize(
    "change",
    [{"date": date(2024, 4, 10)}, {"resumed": True}, {"status": GameStatus.POSTPONED}, {"park": 0}],
)
def test_no_link_comes_from_a_listing_that_is_not_that_game(change):
    season, listing = moved_team()
    assert links_from_schedule(season, [replace(listing, **change)]) == {}
