from datetime import date
from math import isnan, nan

import pytest

from picker.baseball import (
    DESIGNATED_HITTER,
    TRACKING,
    BattingLine,
    Contact,
    GameStatus,
    Hand,
    Outcome,
    Player,
)
from picker.contest.grading import Result, grade
from picker.sources.league import SourceError
from picker.sources.lines import lines_by_batter
from picker.sources.mlb.feed import read_feed
from tests.mlb_samples import (
    AWAY,
    AWAY_PITCHER,
    GAME,
    HOME,
    HOME_PITCHER,
    feed,
    play,
    recorded,
)

DAY = date(2024, 4, 9).toordinal()
ONE_HIT, ONE_OUT = BattingLine(1, 1, 1), BattingLine(1, 1)
SECOND_DAY = "2024-06-01T17:30:00Z"
RESUMED = {
    "dateTime": "2024-06-01T17:05:00Z",
    "dayNight": "day",
    "resumeDateTime": "2024-06-01T17:05:00Z",
    "resumedFromDateTime": "2024-04-09T23:10:00Z",
}


def read(*arguments, **changes):
    return read_feed(GAME, feed(*arguments, **changes))


def test_a_final_gives_lines_and_tables_with_each_batter_facing_the_other_sides_pitcher():
    single = play(101, "single", ["C", "*B", "W", "T", "F", "D"])
    single["playEvents"][-1]["hitData"] = {"trajectory": "line_drive"}
    single["playEvents"].insert(0, {"isPitch": False, "details": {"call": {"code": "VP"}}})
    score = read([single, play(202, "field_out")])
    assert (score.status, score.lines) == (GameStatus.FINAL, {101: ONE_HIT, 202: ONE_OUT})
    assert score.play.games.tolist() == [
        (
            *(GAME, DAY, 3, 1, 19 * 60 + 10, True, 9, 57, -5, False, HOME, AWAY),
            *(HOME_PITCHER, AWAY_PITCHER, Hand.LEFT, Hand.RIGHT, False),
        )
    ]
    assert score.play.lineups["batter"].tolist() == [*range(101, 110), *range(201, 210)]
    assert score.play.appearances.tolist()[0][:-4] == (
        *(GAME, DAY, 3, AWAY, HOME, False, False, 1, 1, 101, HOME_PITCHER, Hand.RIGHT, Hand.LEFT),
        *(Outcome.SINGLE, Contact.LINE_DRIVE, 6, 4, 2, 1),
    )
    assert score.play.appearances[["team", "pitcher", "slot"]].tolist()[1] == (
        HOME,
        AWAY_PITCHER,
        2,
    )
    assert Player(102, "Number 102", Hand.SWITCH, Hand.RIGHT) in score.players


@pytest.mark.parametrize(
    ("kind", "speed", "hit", "expected"),
    [
        ("FF", 95.5, {"launchSpeed": 101.5, "launchAngle": -12}, [101.5, -12, 95.5]),
        ("SL", 85.0, {"launchSpeed": 80}, [80, nan, nan]),
        ("SI", 955, {"launchSpeed": 0, "launchAngle": "steep"}, [nan, nan, nan]),
    ],
)
def test_tracking_comes_from_the_last_pitch_unless_it_is_absurd(kind, speed, hit, expected):
    single = play(101, "single", "BX")
    single["playEvents"][-1] |= {"pitchData": {"startSpeed": speed}, "hitData": hit}
    single["playEvents"][-1]["details"]["type"] = {"code": kind}
    (measured,) = read([single]).play.appearances[list(TRACKING)].tolist()
    assert measured == pytest.approx(expected, nan_ok=True)


def test_walks_bunts_and_absence_are_passes_but_a_sacrifice_fly_is_not():
    events = {101: "walk", 102: "sac_bunt", 103: "catcher_interf", 104: "sac_fly"}
    lines = read([play(*each) for each in events.items()]).lines
    grades = [grade(lines.get(batter, BattingLine())) for batter in range(101, 106)]
    assert grades == [Result.PASS, Result.PASS, Result.PASS, Result.NO_HIT, Result.PASS]


def test_a_runners_out_and_the_batter_still_up_are_not_plate_appearances():
    plays = [
        play(101, "walk"),
        play(102, "caught_stealing_2b"),
        play(201, "single", complete=False),
    ]
    score = read(plays, "I")
    assert (score.status, score.play.appearances["batter"].tolist()) == (GameStatus.PLAYING, [101])


def test_substitutes_bat_in_their_slot_but_are_not_in_the_lineup():
    score = read([play(120, "single")], away={120: 301})
    assert score.play.appearances["slot"] == 3
    assert score.play.lineups["batter"][2] == 103


def test_a_two_way_player_starts_as_the_designated_hitter():
    answer = feed([play(101, "single")])
    leadoff = answer["liveData"]["boxscore"]["teams"]["away"]["players"]["ID101"]
    leadoff["allPositions"] = [{"code": "1"}, {"code": "10"}]
    assert read_feed(GAME, answer).play.lineups["position"][0] == DESIGNATED_HITTER


def test_a_strikeout_goes_to_the_batter_whom_the_box_score_charges():
    plays = [play(120, "strikeout"), play(120, "single")]
    score = read(plays, scored=[play(101, "strikeout"), plays[1]], away={120: 101})
    assert score.play.appearances[["batter", "bats"]].tolist() == [
        (101, Hand.LEFT),
        (120, Hand.RIGHT),
    ]
    assert score.lines == {101: BattingLine(1, 1, strikeouts=1), 120: ONE_HIT}


def test_a_man_who_bats_for_both_teams_has_one_line_and_two_slots():
    score = read([play(101, "single"), play(101, "field_out", top=False)], home={101: 701})
    assert score.lines == {101: BattingLine(2, 2, 1)}
    assert score.play.appearances[["team", "slot"]].tolist() == [(AWAY, 1), (HOME, 7)]


def test_play_after_a_suspension_is_in_no_line_and_belongs_to_its_own_day():
    cut = play(102, "single", at=SECOND_DAY)
    cut["about"]["startTime"] = "2024-04-10T05:30:00Z"
    late = play(101, "field_out", at="2024-04-10T05:20:00Z")
    score = read([late, cut, play(101, "single", at=SECOND_DAY)], **RESUMED)
    assert score.lines == {101: ONE_OUT}
    june = date(2024, 6, 1).toordinal()
    assert score.play.appearances["day"].tolist() == [DAY, june, june]
    game = score.play.games[["day", "start", "night", "suspended"]]
    assert game.tolist() == [(DAY, 19 * 60 + 10, True, True)]
    assert isnan(score.play.games["temperature"][0])


def test_a_game_suspended_before_anyone_has_batted_has_no_lines():
    score = read([play(101, None, complete=False)], "U")
    assert (score.status, score.lines) == (GameStatus.SUSPENDED, {})
    assert score.play.games["suspended"]


def test_the_game_after_a_resumption_is_an_ordinary_one():
    score = read([play(101, "single")], resumeDateTime="2024-04-09T17:05:00Z")
    assert score.lines == {101: ONE_HIT}
    assert not score.play.games["suspended"]


def test_a_pending_ruling_keeps_a_final_game_playing():
    plays = [play(101, "single"), play(102, "os_ruling_pending_primary")]
    assert read(plays).status is GameStatus.PLAYING


@pytest.mark.parametrize(
    ("code", "status"),
    [("P", GameStatus.SCHEDULED), ("D", GameStatus.POSTPONED), ("Q", GameStatus.CANCELLED)],
)
def test_a_game_never_begun_has_no_lines_and_nothing_to_learn(code, status):
    answer = feed([], code)
    del answer["liveData"]["boxscore"]
    score = read_feed(GAME, answer)
    assert (score.status, score.lines, len(score.play.games)) == (status, {}, 0)


def test_a_game_forfeited_after_play_is_graded_from_its_lines():
    score = read([play(101, "single")], "Q")
    assert (score.status, score.lines) == (GameStatus.FINAL, {101: ONE_HIT})


@pytest.mark.parametrize("plays", [[], [play(101, "field_out")], [play(101, "new_kind_of_hit")]])
def test_the_box_score_is_trusted_over_plays_that_disagree_and_those_are_not_learned(plays):
    score = read(plays, scored=[play(101, "single")])
    assert score.lines == {101: ONE_HIT}
    assert [len(table) for table in score.play.tables] == [0, 0, 0]


@pytest.mark.parametrize(
    "answer",
    [
        feed([]),
        feed([play(101, "single")], scored=[]),
        feed([], scored=[play(101, "single")], **RESUMED),
        feed([play(101, "single")]) | {"gamePk": 0},
    ],
)
def test_a_feed_with_missing_data_is_never_graded(answer):
    with pytest.raises(SourceError):
        read_feed(GAME, answer)


def test_a_count_left_out_is_zero_only_if_the_line_adds_up_without_it():
    answer = feed([play(101, "sac_fly"), play(102, "single")])
    leadoff = answer["liveData"]["boxscore"]["teams"]["away"]["players"]["ID101"]
    del leadoff["stats"]["batting"]["sacFlies"]
    assert read_feed(GAME, answer).unreadable == {101}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda players: players.pop("ID102"),
        lambda players: players.update(ID102=None),
        lambda players: players["ID102"].pop("stats"),
        lambda players: players["ID102"]["stats"].update(batting={}),
        lambda players: players["ID102"]["stats"]["batting"].update(hits=None),
        lambda players: players["ID102"]["stats"]["batting"].update(plateAppearances=0),
    ],
)
def test_a_missing_line_costs_only_that_batters_grade(spoil):
    answer = feed([play(101, "single"), play(102, "single")])
    spoil(answer["liveData"]["boxscore"]["teams"]["away"]["players"])
    score = read_feed(GAME, answer)
    assert (score.lines, score.unreadable, score.complete) == ({101: ONE_HIT}, {102}, False)
    assert score.play.appearances[["batter", "slot"]].tolist() == [(101, 1), (102, 2)]
    assert score.play.lineups["batter"].tolist() == [*range(101, 110), *range(201, 210)]


def test_an_unknown_event_costs_only_that_batters_plays_until_the_game_is_read_again():
    plays = [play(101, "single"), play(102, "field_out"), play(103, "single")]
    score = read([*plays[:2], play(103, "new_kind_of_hit")], scored=plays)
    assert (score.lines[103], score.unreadable, score.complete) == (ONE_HIT, set(), False)
    assert score.play.appearances["batter"].tolist() == [101, 102]


@pytest.mark.parametrize("key", ["venue", "weather", "players", "probablePitchers"])
def test_a_null_in_the_games_details_costs_no_line_and_no_play(key):
    answer = feed([play(101, "single")])
    answer["gameData"][key] = None
    score = read_feed(GAME, answer)
    assert (score.lines, len(score.play.appearances), score.complete) == ({101: ONE_HIT}, 1, True)


def test_a_game_in_progress_gives_the_lines_so_far():
    assert read([play(101, "single"), play(102, None, complete=False)], "I").lines == {101: ONE_HIT}


def test_every_recorded_feed_adds_up_to_its_teams_totals(shared):
    names = [file.name.split(".")[0] for file in (shared / "mlb-api" / "feed").iterdir()]
    feeds = {name: recorded(shared, f"feed/{name}") for name in names}
    feeds["final_2024-07-12"] = recorded(shared, "wrapped/feed_final*")["response"]
    assert len(feeds) == 21
    statuses = {
        "final": GameStatus.FINAL,
        "live": GameStatus.PLAYING,
        "preview": GameStatus.SCHEDULED,
    }
    for name, answer in feeds.items():
        score, (kind, day, *_) = read_feed(answer["gamePk"], answer), name.split("_")
        assert (score.status, score.complete) == (statuses[kind], True)
        assert score.lines == lines_by_batter(score.play.appearances)
        if kind != "preview":
            assert score.play.games["day"] == date.fromisoformat(day).toordinal()
            assert len(score.play.lineups) == 18
        for side, team in answer["liveData"]["boxscore"]["teams"].items():
            own = score.play.appearances[score.play.appearances["team"] == team["team"]["id"]]
            totals = team["teamStats"]["batting"]
            assert len(own) == totals["plateAppearances"]
            assert (own["outcome"] <= Outcome.HOME_RUN).sum() == totals["hits"]
            assert (own["home"] == (side == "home")).all()


@pytest.mark.parametrize(("game", "batter"), [(744863, 608336), (745218, 645302)])
def test_the_recorded_passes_are_passes(shared, game, batter):
    lines = read_feed(game, recorded(shared, f"feed/*_{game}")).lines
    assert grade(lines.get(batter, BattingLine())) is Result.PASS
