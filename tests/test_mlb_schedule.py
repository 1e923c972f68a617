from collections import Counter
from datetime import UTC, date, datetime
from math import isnan

import pytest

from picker.baseball import DESIGNATED_HITTER, PITCHER, GameStatus, Team, Weather
from picker.sources.league import LineupPlayer
from picker.sources.mlb.schedule import read_schedule
from tests.mlb_samples import AWAY, GAME, entry, nine, person, recorded, schedule


def listed(*arguments, **changes):
    (listing,) = read_schedule(schedule(entry(*arguments, **changes)))
    return listing


def test_an_entry_gives_its_game_teams_and_probables():
    listing = listed(gameDate="2024-04-10T02:10:00Z")
    assert (listing.date, listing.game, listing.park) == (date(2024, 4, 9), GAME, 3)
    assert listing.starts_at == datetime(2024, 4, 10, 2, 10, tzinfo=UTC)
    assert listing.away == (Team(AWAY, "Away", "A"), None, ())
    assert listing.home.pitcher == LineupPlayer(250, "Number 250", PITCHER)
    assert (listing.time_set, listing.night, listing.resumed) == (True, True, False)


@pytest.mark.parametrize(
    ("code", "abstract", "detailed", "status"),
    [
        ("P", "Live", "Warmup", GameStatus.SCHEDULED),
        ("P", "Preview", "Delayed Start", GameStatus.SCHEDULED),
        ("I", "Live", "Delayed", GameStatus.PLAYING),
        ("M", "Live", "Manager challenge", GameStatus.PLAYING),
        ("U", "Live", "Suspended", GameStatus.SUSPENDED),
        ("O", "Final", "Game Over", GameStatus.FINAL),
        ("F", "Final", "Completed Early", GameStatus.FINAL),
        ("Q", "Final", "Forfeit", GameStatus.FINAL),
        ("D", "Final", "Postponed", GameStatus.POSTPONED),
        ("C", "Final", "Cancelled", GameStatus.CANCELLED),
        ("Z", "Final", "Final", GameStatus.UNKNOWN),
        ("Z", "Live", "In Progress", GameStatus.UNKNOWN),
        ("Z", "Preview", "Something New", GameStatus.SCHEDULED),
        ("Z", "Live", "Warmup", GameStatus.SCHEDULED),
    ],
)
def test_the_status_comes_from_the_coded_state_if_that_is_known(code, abstract, detailed, status):
    given = {"codedGameState": code, "abstractGameState": abstract, "detailedState": detailed}
    assert listed(status=given).status is status


def test_a_finished_suspended_game_stays_suspended_on_its_first_day_only():
    first = listed("F", resumeDate="2024-04-10T17:10:00Z", resumeGameDate="2024-04-10")
    second = listed("F", resumedFrom="2024-04-08T23:10:00Z", resumedFromDate="2024-04-08")
    following = listed("F", resumeDate="2024-04-09T17:10:00Z")
    assert [(each.status, each.resumed) for each in (first, second, following)] == [
        (GameStatus.SUSPENDED, False),
        (GameStatus.FINAL, True),
        (GameStatus.FINAL, False),
    ]


def test_a_postponed_game_and_its_make_up_are_two_listings_and_the_dummy_time_is_marked():
    make_up = entry(gameNumber=2, status={"codedGameState": "S", "startTimeTBD": True})
    days = schedule(entry("D", officialDate="2024-04-10"))
    days["dates"] += schedule(entry(gamePk=GAME + 1), make_up, day="2024-04-10")["dates"]
    found = [(x.date.day, x.game, x.status, x.number, x.time_set) for x in read_schedule(days)]
    assert found == [
        (9, GAME, GameStatus.POSTPONED, 1, True),
        (10, GAME + 1, GameStatus.SCHEDULED, 1, True),
        (10, GAME, GameStatus.SCHEDULED, 2, False),
    ]


@pytest.mark.parametrize("codes", ["DS", "SD"])
def test_a_game_put_off_until_later_the_same_day_is_still_on(codes):
    (listing,) = read_schedule(schedule(*map(entry, codes)))
    assert listing.status is GameStatus.SCHEDULED


def test_each_side_posts_its_lineup_on_its_own():
    listing = listed(lineups={"awayPlayers": nine(101)})
    assert [starter.id for starter in listing.away.lineup] == list(range(101, 110))
    assert listing.home.lineup == ()


@pytest.mark.parametrize("last", [[], [person(101)], [person(120), person(121)], [{}]])
def test_a_lineup_that_is_not_nine_different_people_is_not_posted(last):
    assert listed(lineups={"awayPlayers": nine(101)[:8] + last}).away.lineup == ()


@pytest.mark.parametrize(("year", "position"), [(2021, PITCHER), (2022, DESIGNATED_HITTER)])
def test_a_pitcher_who_bats_has_been_the_designated_hitter_since_2022(year, position):
    game = entry(lineups={"homePlayers": [person(250, "1"), *nine(201)[1:]]})
    (listing,) = read_schedule(schedule(game, day=f"{year}-04-09"))
    assert listing.home.lineup[0] == LineupPlayer(250, "Number 250", position)


@pytest.mark.parametrize(
    ("condition", "wind", "weather"),
    [
        ("Sunny", "12 mph, Out To CF", Weather(70, 12, False)),
        ("Sunny", "7 mph, In From LF", Weather(70, -7, False)),
        ("Rain", "9 mph, L To R", Weather(70, 0, False)),
        ("Roof Closed", "3 mph, Out To RF", Weather(70, 0, True)),
    ],
)
def test_wind_counts_only_when_it_blows_out_or_in(condition, wind, weather):
    assert listed(
        weather={"condition": condition, "temp": "70", "wind": wind}
    ).weather == weather._replace(sky=condition, wind_text=wind)


@pytest.mark.parametrize("weather", [{}, None, {"temp": "0"}, {"temp": "warm"}])
def test_missing_weather_is_not_known(weather):
    assert isnan(listed(weather=weather).weather.temperature)


def test_other_kinds_of_game_and_a_malformed_entry_leave_the_rest_of_the_day():
    entries = entry(gameType="S"), entry(gamePk=1, teams=None), None, entry(gamePk=2)
    assert [listing.game for listing in read_schedule(schedule(*entries))] == [2]


def test_a_malformed_entry_is_told_from_a_removed_game():
    day = date(2024, 4, 9)
    listings = read_schedule(schedule(entry(gamePk=1, teams=None), entry(gamePk=2)))
    assert [listings.may_hide(day, game) for game in (1, 3)] == [True, False]
    listings = read_schedule(schedule(entry(gamePk=None), entry(gamePk=2)))
    assert [listings.may_hide(each, 3) for each in (day, date(2024, 4, 10))] == [True, False]


@pytest.mark.parametrize("odd", [None, "?", [], {"id": "?"}, 10**30])
@pytest.mark.parametrize(
    "key", ["venue", "status", "gameNumber", "scheduledInnings", "weather", "lineups", "gameDate"]
)
def test_an_odd_field_leaves_the_game_on_the_slate(key, odd):
    morning = datetime(2024, 4, 9, 13, tzinfo=UTC)
    (listing,) = read_schedule(schedule(entry(**{key: odd})), morning)
    assert (listing.status, listing.time_set) == (GameStatus.SCHEDULED, key != "gameDate")


def test_a_listing_names_its_park():
    assert listed(venue={"id": 3, "name": "Fenway Park"}).park_name == "Fenway Park"


def test_names_carry_no_control_characters():
    game = entry()
    game["teams"]["home"]["probablePitcher"]["fullName"] = "José\n\x1b[31m\ud800Peña"
    assert read_schedule(schedule(game))[0].home.pitcher.name == "José [31mPeña"


def test_every_recorded_schedule_keeps_each_regular_game_with_its_values(shared):
    by_wording = {
        GameStatus.SCHEDULED: ("Scheduled", "Pre-Game", "Warmup", "Delayed Start"),
        GameStatus.PLAYING: ("In Progress", "Delayed"),
        GameStatus.FINAL: ("Final", "Game Over", "Completed Early"),
        GameStatus.POSTPONED: ("Postponed",),
        GameStatus.SUSPENDED: ("Suspended", "Final"),
    }
    files = sorted((shared / "mlb-api" / "schedule").iterdir())
    assert len(files) == 30
    for file in files:
        answer = recorded(shared, f"schedule/{file.name.removesuffix('.json.gz')}")
        entries = [(day["date"], game) for day in answer["dates"] for game in day["games"]]
        entries = [(day, game) for day, game in entries if game["gameType"] == "R"]
        for listing, (day, game) in zip(read_schedule(answer), entries, strict=True):
            assert (str(listing.date), listing.game) == (day, game["gamePk"])
            assert f"{listing.starts_at:%Y-%m-%dT%H:%M:%SZ}" == game["gameDate"]
            assert game["status"]["detailedState"] in by_wording[listing.status]
            for name, side in (("home", listing.home), ("away", listing.away)):
                given, lineup = game["teams"][name], game.get("lineups", {}).get(f"{name}Players")
                assert side.team.id == given["team"]["id"]
                assert (side.pitcher and side.pitcher.id) == given.get("probablePitcher", {}).get(
                    "id"
                )
                assert [each.id for each in side.lineup] == [each["id"] for each in lineup or []]


def test_the_recorded_oddities_are_read_rightly(shared):
    spring = read_schedule(recorded(shared, "schedule/range_2022*"))
    statuses = {GameStatus.FINAL: 856, GameStatus.POSTPONED: 34, GameStatus.SUSPENDED: 1}
    assert Counter(listing.status for listing in spring) == statuses
    assert [each.game for each in spring if each.resumed] == [661702]
    assert sum(not each.time_set and each.number == 2 for each in spring) == 14

    june = {x.game: x for x in read_schedule(recorded(shared, "schedule/lineups_2025-06-07_a"))}
    assert june[777623].resumed
    assert (june[777612].status, june[777612].resumed) == (GameStatus.PLAYING, False)

    dodgers = read_schedule(recorded(shared, "schedule/lineups_2025-06-16_a"))[-1].home
    assert dodgers.lineup[0] == LineupPlayer(660271, "Shohei Ohtani", DESIGNATED_HITTER)
    assert dodgers.pitcher.id == 660271
