from datetime import date, datetime

import pytest

from picker.baseball import BattingLine, GameStatus, Hand, Player
from picker.sources.replayed import ReplayedLeague
from picker.sources.retrosheet.ids import encode
from picker.store.cache.history import History
from tests.event_samples import ROSTER, event_text, zipped

BALTIMORE, LEADOFF = 110, encode("away1")
SUSPENDED = 'play,1,0,away1,00,X,8\ncom,"suspended,20240412,BOS07,rain"\nplay,1,0,away1,00,X,S7'


@pytest.fixture
def at(tmp_path):
    """The league at a time of April 2024, from a season that was imported and stored."""
    second = event_text(number="2", starttime="0:00PM").replace("202404090", "202404092")
    events = event_text() + second + event_text(SUSPENDED, day="2024/04/10")
    files = {"2024BOS.EVA": events, "BOS2024.ROS": ROSTER, "TEAM2024": "BAL,A,Baltimore,Orioles"}
    (tmp_path / "2024.zip").write_bytes(zipped(files))
    history = History(tmp_path / "cache")
    history.import_paths([tmp_path / "2024.zip"])
    return lambda when: ReplayedLeague(
        2024, history.season, lambda: datetime.fromisoformat(f"2024-04-{when}-04:00")
    )


def test_a_replay_has_real_names(at):
    league = at("09T13:00")
    game = league.slate(date(2024, 4, 9))[0]
    assert (game.away.team, game.park_name) == ((110, "Baltimore Orioles", "BAL"), "Fenway Park")
    assert league.players([LEADOFF]) == [Player(LEADOFF, "Away One", Hand.LEFT, Hand.RIGHT)]
    assert league.players([encode("homep")])[0].pitcher


def test_nothing_is_shown_before_it_was_known(at):
    morning = at("09T08:00")
    game = morning.slate(date(2024, 4, 9))[0]
    assert (game.away.lineup, game.weather.wind, morning.roster(BALTIMORE)) == ((), 0, set())
    assert (morning.box_score(game.game).lines, morning.past_season(2024)) == ({}, None)
    posted = at("09T12:15").slate(date(2024, 4, 9))[0]
    assert (posted.away.lineup[0].id, posted.weather.wind) == (LEADOFF, -5)
    assert at("09T23:00").box_score(game.game).lines[LEADOFF] == BattingLine(1, 1, 1)
    assert LEADOFF in at("10T08:00").roster(BALTIMORE)


def test_a_second_game_without_a_time_follows_the_first(at):
    first, second = at("09T08:00").slate(date(2024, 4, 9))
    assert (second.starts_at - first.starts_at).total_seconds() == 3.5 * 3600


def test_a_hit_after_a_suspension_does_not_count(at):
    assert at("10T08:00").slate(date(2024, 4, 12)) == []
    league = at("13T08:00")
    begun, rest = league.schedule(date(2024, 4, 10), date(2024, 4, 12))
    assert (begun.status, rest.resumed) == (GameStatus.SUSPENDED, True)
    assert league.box_score(begun.game).lines == {LEADOFF: BattingLine(1, 1)}
