from contextlib import closing
from datetime import date, datetime

import pytest
from hypothesis import given, settings

from benchmarks.sources import both_sources, differences, recorded_games
from picker.baseball import BattingLine, GameStatus, Hand, Player
from picker.sources.league import BlockedError, SourceError
from picker.sources.mlb import MajorLeague
from tests.event_samples import event_text, parse, same, season_zip
from tests.mlb_samples import GAME, damaged, entry, feed, nine, person, play, recorded, schedule
from tests.scripted_server import reply, scripted_server

DAY = date(2024, 4, 9)
QUICK = settings(max_examples=150, derandomize=True, database=None, deadline=None)
QUESTIONS = {
    "opening day": lambda league: league.opening_day(2024),
    "schedule": lambda league: league.schedule(DAY, DAY),
    "slate": lambda league: league.slate(DAY),
    "box score": lambda league: league.box_score(GAME),
    "players": lambda league: league.players([1]),
    "teams": lambda league: league.teams(2024),
    "roster": lambda league: league.roster(111),
}


def league_at(url):
    return closing(MajorLeague(url, f"{url}/events", f"{url}/register/master.zip", 1000))


@pytest.fixture(scope="module")
def server():
    with scripted_server() as running:
        yield running


@pytest.fixture(scope="module")
def answering(server):
    """A league whose server gives these answers."""
    with league_at(server.url) as league:

        def prepare(*answers):
            server.answers, server.requests = [reply(*answer) for answer in answers], []
            return league

        yield prepare


@pytest.mark.parametrize("ask", QUESTIONS.values(), ids=QUESTIONS)
@pytest.mark.parametrize("answer", [None, [], 7, {"message": "Busy"}])
def test_json_of_another_shape_is_a_source_error(answering, ask, answer):
    with pytest.raises(SourceError, match="in a form that picker cannot read"):
        ask(answering([answer]))


@pytest.mark.parametrize("answer", [schedule(entry(teams={})), schedule(entry(), day="2024-04-10")])
def test_a_wrong_schedule_is_not_taken_for_a_day_without_games(answering, answer):
    assert answering([{"dates": []}]).slate(DAY) == []
    with pytest.raises(SourceError):
        answering([answer]).slate(DAY)


@QUICK
@given(answer=damaged(schedule(entry(lineups={"homePlayers": nine(201)}))))
def test_a_damaged_schedule_gives_sound_listings_or_a_source_error(answering, answer):
    try:
        listings = answering([answer]).slate(DAY)
    except SourceError:
        return
    for listing in listings:
        assert listing.game == GAME
        assert listing.starts_at.hour == 23 or not listing.time_set
        assert [starter.id for starter in listing.home.lineup] in ([], [*range(201, 210)])
        assert all(starter.name.isprintable() for starter in listing.home.lineup)


@QUICK
@given(answer=damaged(feed([play(101, "single"), play(201, "sac_fly")])))
def test_a_damaged_feed_never_gives_a_wrong_final_line(answering, answer):
    try:
        score = answering([answer]).box_score(GAME)
    except SourceError:
        return
    if score.status is GameStatus.FINAL:
        true = {101: BattingLine(1, 1, 1), 201: BattingLine(1, sac_flies=1)}
        assert score.lines == {who: true[who] for who in true.keys() - score.unreadable}


def test_players_are_asked_for_in_batches(answering, server):
    league = answering([{"people": [person(1)]}], [b"", 404], [{"people": [{"id": 250}]}])
    assert league.players(range(-5, 251)) == [
        Player(1, "Number 1", Hand.LEFT, Hand.RIGHT),
        Player(250, "Player 250"),
    ]
    asked = [request.path.partition("=")[2].split(",") for request in server.requests]
    assert [len(batch) for batch in asked] == [100, 100, 50]


def test_only_a_404_or_403_means_that_a_season_is_not_published(answering):
    assert answering([b"", 404]).past_season(2024) is None
    assert answering([b"", 403]).past_season(2024) is None
    assert same(answering([season_zip(event_text())]).past_season(2024), parse(event_text()))
    wrong = {
        "HTTP 400": [b"", 400],
        "no games of 2024": [season_zip(event_text(day="2023/04/09"))],
        "2024BOS.EVA, line": [season_zip(event_text()[:400])],
    }
    for message, answer in wrong.items():
        with pytest.raises(SourceError, match=message):
            answering(answer).past_season(2024)


@pytest.mark.parametrize("ask", QUESTIONS.values(), ids=QUESTIONS)
def test_http_406_says_to_run_at_home_and_is_not_retried(answering, server, ask):
    with pytest.raises(BlockedError, match=r"^MLB refuses .* at home\.$"):
        ask(answering([b"", 406]))
    assert len(server.requests) == 1


def test_a_range_of_days_is_asked_for_without_hydration(answering, server):
    assert len(answering([schedule(entry())]).schedule(DAY, DAY)) == 1
    assert "hydrate" not in server.requests[0].path


def test_a_schedule_of_endless_entries_is_refused(answering):
    with pytest.raises(SourceError):
        answering([schedule(entry(), *[{}] * 20_000)]).slate(DAY)


def test_a_season_that_fails_costs_no_other(server):
    def by_year(handler):
        year = handler.path[-11:-7]
        status = {"2021": 400, "2024": 403}.get(year, 200)
        reply(season_zip(event_text(day=f"{year}/04/09")), status)(handler)

    server.answers = [by_year]
    with league_at(server.url) as league:
        seasons = dict(league.past_seasons(range(2020, 2025)))
    assert list(seasons) == [*range(2020, 2025)]
    assert (type(seasons[2021]), seasons[2024]) == (SourceError, None)
    assert same(seasons[2023], parse(event_text(day="2023/04/09")))


def test_the_stand_in_gives_its_time_its_teams_and_who_is_a_pitcher(standin):
    now = "2024-06-26T07:00:00-04:00"
    standin.control(now=now)
    with league_at(standin.url) as league:
        assert league.server_time() is None
        assert (111, "Boston Red Sox", "BOS") in league.teams(2024)
        assert league.server_time() == datetime.fromisoformat(now)
        pitchers = {player.name: player.pitcher for player in league.players([660271, 543037])}
    assert pitchers == {"Shohei Ohtani": False, "Gerrit Cole": True}


def test_what_mlb_does_not_know_yet_is_not_an_error(answering):
    assert answering([{"seasons": []}]).opening_day(2031) is None
    assert answering([{"seasons": [{"seasonId": "2031"}]}]).opening_day(2031) is None
    assert answering([b"", 404]).opening_day(2031) is None
    assert answering([b"", 404]).roster(111) == set()
    assert answering([{"teamId": 111}]).roster(111) == set()


def test_the_recorded_look_ups_are_read(answering, shared):
    def giving(name):
        return answering([recorded(shared, f"reference/{name}")])

    assert giving("seasons_b").opening_day(2024) == date(2024, 3, 20)
    assert 677952 in giving("roster_*").roster(134)
    ohtani = Player(660271, "Shohei Ohtani", Hand.LEFT, Hand.RIGHT)
    assert giving("people_*").players([660271]) == [ohtani]


def test_the_stand_ins_day_fills_in_as_its_clock_moves(standin):
    day = date(2024, 6, 26)
    with league_at(standin.url) as league:
        standin.control(now="2024-06-26T07:00:00-04:00")
        assert not any(listing.home.lineup for listing in league.slate(day))
        standin.control(now="2024-06-26T19:00:00-04:00")
        (boston,) = (listing for listing in league.slate(day) if listing.game == 746942)
        assert (len(boston.away.lineup), boston.status) == (9, GameStatus.SCHEDULED)
        assert boston.weather.temperature > 0
        assert len(league.roster(boston.home.team.id)) > 18
        standin.control(now="2024-06-27T08:00:00-04:00")
        at_suspension = league.box_score(746942)
        standin.control(now="2024-09-01T08:00:00-04:00")
        finished = league.box_score(746942)
    assert (at_suspension.status, finished.status) == (GameStatus.SUSPENDED, GameStatus.FINAL)
    assert at_suspension.lines == finished.lines != {}


def test_days_with_a_suspension_and_a_two_strike_substitution_agree_with_retrosheet(standin):
    standin.control(now="2024-12-15T12:00:00-05:00")
    with league_at(standin.url) as league:
        for day in (date(2024, 3, 29), date(2024, 6, 26)):
            archive, live = both_sources(league, day, day)
            differing = {name for name, rows in differences(archive, live) if rows.any()}
            assert len(live.appearances) > 600
            assert differing <= {"games.start", "games.night"}


def test_the_recorded_feeds_agree_with_retrosheet(shared):
    archive, live = recorded_games(shared)
    differing = {name: rows.sum() for name, rows in differences(archive, live) if rows.any()}
    assert len(live.games) == 10
    assert differing == {"games.night": 1, "appearances.outcome": 1, "appearances.contact": 4}
