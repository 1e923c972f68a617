import csv
import gzip
from datetime import date
from math import isnan

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from picker.baseball import Contact, Hand, Outcome, batting_lines
from picker.errors import PickerError
from picker.sources.retrosheet import read_paths
from picker.sources.retrosheet.ids import decode, encode
from tests.event_samples import event_text, parse, same

DAY = date(2024, 4, 9).toordinal()
QUICK = settings(max_examples=120, derandomize=True, database=None, deadline=None)
PLAYS = {
    "S7/G56.2-H(E7)": (Outcome.SINGLE, Contact.GROUND_BALL),
    "S5/BG25": (Outcome.SINGLE, Contact.BUNT),
    "DGR/L9LD": (Outcome.DOUBLE, Contact.LINE_DRIVE),
    "T9/F9D": (Outcome.TRIPLE, Contact.FLY_BALL),
    "HR/F7": (Outcome.HOME_RUN, Contact.FLY_BALL),
    "6!/P6": (Outcome.OUT, Contact.POP_UP),
    "FC5/G5.3XH(52)": (Outcome.OUT, Contact.GROUND_BALL),
    "E6/G6": (Outcome.ERROR, Contact.GROUND_BALL),
    "K+WP.B-1": (Outcome.STRIKEOUT, Contact.NONE),
    "8/SF/F8.3-H": (Outcome.SAC_FLY, Contact.FLY_BALL),
    "E1/SH/BG1": (Outcome.SAC_BUNT, Contact.BUNT),
    "W+SB3": (Outcome.WALK, Contact.NONE),
    "IW": (Outcome.INTENTIONAL_WALK, Contact.NONE),
    "HP": (Outcome.HIT_BY_PITCH, Contact.NONE),
    "C/E2.B-1": (Outcome.INTERFERENCE, Contact.NONE),
}
RUNNERS = ["NP", "SB2", "CS2(26)", "POCS2(136)", "WP.1-2", "PB.2-3", "BK.1-2", "DI.1-2", "FLE5"]


def batters(season):
    return [decode(batter).lower() for batter in season.appearances["batter"].tolist()]


def test_a_game_gives_its_conditions_starters_and_plate_appearances():
    season = parse(event_text())
    teams = encode("BOS"), encode("BAL")
    assert season.games.tolist() == [
        (
            *(encode("BOS202404090"), DAY, encode("BOS07"), 1, 14 * 60 + 10, False, 9, 57, -5),
            *(False, *teams, encode("homep"), encode("awayp"), Hand.LEFT, Hand.RIGHT, False),
        )
    ]
    assert season.lineups[["team", "slot"]].tolist() == [
        (team, slot) for team in reversed(teams) for slot in range(1, 10)
    ]
    assert season.lineups["bats"][:4].tolist() == [Hand.LEFT, Hand.SWITCH, Hand.RIGHT, Hand.UNKNOWN]
    columns = ["home", "slot", "bats", "throws", "pitches", "swings", "whiffs", "called_strikes"]
    assert season.appearances[columns].tolist() == [
        (False, 1, Hand.LEFT, Hand.LEFT, 4, 2, 0, 1),
        (False, 2, Hand.RIGHT, Hand.LEFT, 6, 2, 2, 1),
        (False, 3, Hand.RIGHT, Hand.LEFT, 1, 1, 0, 0),
        (True, 1, Hand.RIGHT, Hand.RIGHT, 2, 1, 0, 1),
    ]


@QUICK
@given(st.lists(st.sampled_from([*PLAYS, *RUNNERS]), max_size=25))
def test_each_batters_play_is_one_plate_appearance_and_a_runners_is_none(events):
    events = ["HP", *events]
    season = parse(event_text("\n".join(f"play,1,0,away1,00,X,{event}" for event in events)))
    expected = [PLAYS[event] for event in events if event in PLAYS]
    assert season.appearances[["outcome", "contact"]].tolist() == expected


@pytest.mark.parametrize(
    ("count", "event", "charged"),
    [("12", "K", "away1"), ("21", "K", "bench"), ("02", "S7", "bench"), ("32", "W", "bench")],
)
def test_a_batter_replaced_with_two_strikes_is_charged_only_with_a_strikeout(count, event, charged):
    plays = f'play,1,0,away1,{count},,NP\nsub,bench,"B",0,1,11\nplay,1,0,bench,32,S,{event}'
    season = parse(event_text(plays))
    assert batters(season) == [charged]
    assert season.lineups["batter"][0] == encode("away1")


def test_a_reliever_who_finishes_a_plate_appearance_is_its_pitcher_and_turns_a_switch_hitter():
    plays = 'play,1,0,away2,20,BB,NP\nsub,relief,"R",1,0,1\nplay,1,0,away2,30,BB.BB,W'
    season = parse(event_text(plays))
    assert season.appearances[["pitcher", "bats", "pitches"]].tolist() == [
        (encode("relief"), Hand.LEFT, 4)
    ]
    assert season.games["home_pitcher"] == encode("homep")


def test_a_change_of_hands_lasts_for_one_plate_appearance():
    plays = "badj,away2,L\npadj,homep,R\n" + "play,1,0,away2,00,X,S7\n" * 2
    hands = parse(event_text(plays)).appearances[["bats", "throws"]].tolist()
    assert hands == [(Hand.LEFT, Hand.RIGHT), (Hand.RIGHT, Hand.LEFT)]


def test_a_host_that_bats_first_is_the_away_side():
    season = parse(event_text(htbf="true"))
    assert season.games[["home", "home_pitcher"]].tolist() == [(encode("BAL"), encode("awayp"))]
    assert season.lineups["team"][0] == encode("BOS")
    assert season.appearances[["team", "home"]].tolist()[0] == (encode("BAL"), True)


def test_plays_after_a_suspension_belong_to_the_day_and_park_where_they_were_played():
    plays = 'play,1,0,away1,00,X,8\ncom,"suspended,20240601,BAL12,rain"\nplay,1,0,away2,00,X,S7'
    season = parse(event_text(plays))
    assert season.appearances[["day", "park", "resumed"]].tolist() == [
        (DAY, encode("BOS07"), False),
        (date(2024, 6, 1).toordinal(), encode("BAL12"), True),
    ]
    assert season.games[["day", "suspended", "wind"]].tolist() == [(DAY, True, 0)]
    assert isnan(season.games["temperature"][0])


@pytest.mark.parametrize(
    ("info", "minutes"),
    [
        ({"site": "LOS03", "starttime": "7:10PM"}, 22 * 60 + 10),
        ({"starttime": "12:05PM"}, 12 * 60 + 5),
        ({"starttime": "11:10AM"}, 11 * 60 + 10),
        ({"starttime": "7:35"}, 19 * 60 + 35),
        ({"starttime": "0:00PM", "daynight": "night"}, 19 * 60),
    ],
)
def test_start_times_are_eastern(info, minutes):
    assert parse(event_text(**info)).games["start"] == minutes


def test_only_regular_season_games_are_kept_and_each_once():
    postseason = event_text(day="2024/10/09", gametype="divisionseries")
    assert same(parse(event_text() + postseason + event_text()), parse(event_text()))


@pytest.mark.parametrize(
    ("good", "bad", "problem"),
    [
        ("S8/L8", "ZZ", "'ZZ' is not a play"),
        (",12,CBFX,S8/L8", "", "this play record is cut short or garbled"),
        ("play,1,0,away1", "play,x,0,away1", "this play record is cut short or garbled"),
        ("play,1,0,away1", "play,1,0,home1", "'home1' bats without being in the lineup"),
        ("2024/04/09", "2024/04/31", "'2024/04/31' is not a date"),
        ("2024/04/09", "0024/04/09", "'0024' is not a number from 1871 to 2199"),
        ('"Batter 3",0,3', '"Batter 3",0,30', "'30' is not a number from 0 to 9"),
        ("info,site,BOS07", "info,site,", "'' is not a Retrosheet id"),
        ("version,2", "\x1b[2J,2", "'\\x1b[2J' is not a kind of Retrosheet record"),
        ("id,BOS202404090", "<html>", "an event file has commas between its fields"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(good, bad, problem):
    text = event_text()
    line = text[: text.index(good)].count("\n") + 1
    with pytest.raises(PickerError) as raised:
        parse(text.replace(good, bad))
    assert str(raised.value).startswith(f"2024eve.zip/2024BOS.EVA, line {line}: {problem}")


@pytest.mark.parametrize(
    ("good", "bad", "problem"),
    [
        ("visteam,BAL", "visteam,BOS", "has the same team on both sides"),
        ("info,site", "info,sight", "has no info,site record"),
        ("start,away5", "start,away4", "lacks some of its starters"),
        ("A comment", "suspended,21991231", "resumes over a year after it began"),
    ],
)
def test_an_impossible_game_is_refused_at_its_last_line(good, bad, problem):
    text = event_text()
    last = len(text.splitlines())
    with pytest.raises(PickerError, match=f"line {last}: the game that ends here {problem}"):
        parse(text.replace(good, bad).replace(", with a comma", ""))


def test_a_file_cut_anywhere_inside_a_game_is_refused():
    first = event_text(day="2024/04/08")
    text = first + event_text()
    for end in range(len(first) + 1, text.rindex("homep") + len("homep"), 3):
        with pytest.raises(PickerError, match=r"2024BOS\.EVA, line \d+: "):
            parse(text[:end])


@QUICK
@given(
    st.integers(0, len(event_text())), st.integers(0, 40), st.text('0129,"\n-/Kp²\0', max_size=4)
)
def test_a_damaged_file_gives_whole_lineups_or_one_line_of_error(start, length, scrawl):
    text = event_text()
    try:
        season = parse(text[:start] + scrawl + text[start + length :])
    except PickerError as error:
        assert str(error).isprintable()
    else:
        assert season.lineups["slot"].tolist() == [*range(1, 10)] * 2


@pytest.fixture(scope="module")
def answer_key(shared):
    by_year = {}
    with gzip.open(shared / "data" / "batting_lines.csv.gz", "rt") as file:
        rows = csv.reader(file)
        next(rows)
        for game, _, batter, *line in rows:
            by_year.setdefault(int(game[3:7]), []).append(f"{game} {batter} {' '.join(line)}")
    return by_year


@pytest.mark.parametrize("year", range(2008, 2025))
def test_every_real_batting_line_matches_chadwicks(shared, answer_key, year):
    season = read_paths([shared / "data" / "retrosheet" / f"{year}eve.zip"])[year]
    expected = {}
    for game, batter, *line in map(str.split, answer_key[year]):
        key, counts = (encode(game), encode(batter)), tuple(map(int, line))
        if key in expected:  # he played for both teams
            counts = tuple(map(sum, zip(counts, expected[key], strict=True)))
        expected[key] = counts
    wanted = np.array(list(expected), [("game", "i8"), ("batter", "i8")])
    lines = batting_lines(season.appearances, wanted)
    assert lines.tolist() == list(expected.values())
    assert lines["plate_appearances"].sum() == len(season.appearances)


def test_a_game_with_a_hole_in_it_is_refused():
    with pytest.raises(PickerError, match="skips a half-inning"):
        parse(event_text("play,1,0,away1,00,X,8/F8\nplay,2,0,away2,00,X,8/F8"))


def test_rosters_that_were_cut_short_are_refused():
    with pytest.raises(PickerError, match="only part of them"):
        parse(event_text(), roster="away1,One,Away,L,R,BAL,OF\n")
