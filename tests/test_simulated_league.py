from collections import Counter
from datetime import date, datetime, time, timedelta

import numpy as np
import pytest

from picker.baseball import Contact, GameStatus, Outcome
from picker.contest.clock import EASTERN
from picker.contest.grading import score_day
from picker.errors import PickerError
from picker.sources.league import SourceError
from picker.sources.simulated import SimulatedLeague
from tests.event_samples import same

YEAR = 2030
WINTER = datetime(YEAR, 12, 1, tzinfo=EASTERN)
HOUR = timedelta(hours=1)


@pytest.fixture(scope="module")
def at():
    """The league as it stands at a given moment."""
    now = [WINTER]
    league = SimulatedLeague(clock=lambda: now[0])

    def move(moment):
        now[0] = moment
        return league

    return move


@pytest.fixture(scope="module")
def season(at):
    return at(WINTER).season(YEAR)


@pytest.fixture(scope="module")
def listings(at):
    return at(WINTER).schedule(date(YEAR, 1, 1), date(YEAR, 12, 31))


def test_a_seed_and_a_year_fix_the_games_in_whatever_order_they_are_asked_for():
    one, other = SimulatedLeague(3, teams=5, days=9), SimulatedLeague(3, teams=5, days=9)
    earlier = one.season(1999)
    assert same(one.season(2000), other.season(2000))
    assert same(earlier, other.season(1999))
    assert not same(earlier, SimulatedLeague(4, teams=5, days=9).season(1999))
    assert len(list(earlier.days())) == 9


def test_rates_and_the_calendar_look_like_baseball(season):
    plays, games = season.appearances, season.games
    shares = np.bincount(plays["outcome"]) / len(plays)
    assert shares[: Outcome.OUT].sum() == pytest.approx(0.23, abs=0.01)
    assert shares[Outcome.STRIKEOUT] == pytest.approx(0.21, abs=0.02)
    assert shares[Outcome.WALK] == pytest.approx(0.08, abs=0.01)
    assert len(plays) / len(games) == pytest.approx(76, abs=1.5)
    assert plays["home"].sum() < 0.98 * (~plays["home"]).sum()
    assert plays["pitches"].mean() == pytest.approx(3.8, abs=0.2)
    assert (plays["whiffs"] <= plays["swings"]).all()
    assert (plays["swings"] + plays["called_strikes"] <= plays["pitches"]).all()
    assert (plays["contact"][plays["outcome"] <= Outcome.ERROR] != Contact.NONE).all()
    assert Counter(np.diff(np.unique(games["day"]))) == {1: 181, 5: 1}
    assert len(games) == pytest.approx(2430, abs=70)
    assert len(np.unique(season.lineups[["game", "batter"]])) == 18 * len(games)


def test_true_chances_come_true_at_every_level_and_in_every_slot(at):
    league = at(WINTER)
    days = [day for year in (YEAR, YEAR + 1, YEAR + 2) for day in league.season(year).days()]
    chances = [league.true_chances(day) for day in days]
    assert np.mean([each.max() for each in chances]) == pytest.approx(0.775, abs=0.01)
    p, hits = np.concatenate(chances), np.concatenate([score_day(day) for day in days])
    batters = np.concatenate([day.slate.batters for day in days])
    graded = ~np.isnan(hits)
    assert 0.001 < 1 - graded.mean() < 0.01
    assert p.mean() == pytest.approx(0.65, abs=0.01)
    levels = np.digitize(p, np.quantile(p, [0.1, 0.3, 0.7, 0.9, 0.98]))
    for groups in (0 * levels, levels, batters["slot"], batters["home"]):
        for group in np.unique(groups):
            rows = graded & (groups == group)
            error = np.sqrt((p[rows] * (1 - p[rows])).sum())
            assert abs((hits[rows] - p[rows]).sum()) < 3.3 * error


def test_talents_last_from_year_to_year(at, season):
    def strikeout_rates(plays):
        trips = np.bincount(plays["batter"])
        return (
            np.bincount(plays["batter"], plays["outcome"] == Outcome.STRIKEOUT)[trips > 0]
            / (trips[trips > 0])
        )

    years = season.appearances, at(WINTER).past_season(YEAR - 1).appearances
    assert np.corrcoef(*map(strikeout_rates, years))[0, 1] > 0.7


def test_a_game_is_revealed_as_the_clock_passes(at, season, listings):
    first = listings[0]

    def seen(hours):
        league = at(first.starts_at + hours * HOUR)
        listing, score = league.slate(first.date)[0], league.box_score(first.game)
        return listing.status, bool(listing.home.pitcher), len(listing.home.lineup), score

    assert seen(-48)[:3] == (GameStatus.SCHEDULED, False, 0)
    assert seen(-8)[:3] == (GameStatus.SCHEDULED, True, 0)
    assert seen(-1)[:3] == (GameStatus.SCHEDULED, True, 9)
    assert seen(-1)[3].lines == {}
    assert (seen(1)[0], seen(4)[0]) == (GameStatus.PLAYING, GameStatus.FINAL)
    played = season.appearances[season.appearances["game"] == first.game]
    assert 0 < len(seen(1)[3].play.appearances) < len(played)
    assert seen(4)[3].play.appearances.tobytes() == played.tobytes()
    assert sum(line.plate_appearances for line in seen(4)[3].lines.values()) == len(played)


def test_a_rainout_is_not_known_in_the_morning_and_is_made_up_as_a_second_game(at, listings):
    rainout = next(listing for listing in listings if listing.status is GameStatus.POSTPONED)

    def entries(moment):
        found = at(moment).schedule(rainout.date, rainout.date + timedelta(days=1))
        return [(each.status, each.number) for each in found if each.game == rainout.game]

    assert entries(datetime.combine(rainout.date, time(9), EASTERN)) == [(GameStatus.SCHEDULED, 1)]
    assert entries(rainout.starts_at) == [(GameStatus.POSTPONED, 1), (GameStatus.SCHEDULED, 2)]


def test_a_suspended_games_lines_stop_at_the_suspension(at, listings):
    resumed = next(listing for listing in listings if listing.resumed)
    begun = next(listing for listing in listings if listing.game == resumed.game)
    before = at(resumed.starts_at - HOUR).box_score(resumed.game)
    after = at(WINTER).box_score(resumed.game)
    assert (begun.status, before.status) == (GameStatus.SUSPENDED, GameStatus.SUSPENDED)
    assert (resumed.status, after.status) == (GameStatus.FINAL, GameStatus.FINAL)
    assert before.lines == after.lines
    assert set(before.play.appearances["day"]) == {begun.date.toordinal()}
    assert after.play.appearances["day"][-1] == resumed.date.toordinal()


def test_it_knows_its_own_people_and_publishes_only_finished_years(at, season):
    league, leadoff = at(WINTER), season.lineups[0]
    roster = league.roster(int(leadoff["team"]))
    assert leadoff["batter"] in roster
    assert len({player.name for player in league.players(roster | {1})}) == 26
    assert (league.past_season(YEAR), league.register(), league.roster(1)) == (
        None,
        ({}, {}),
        set(),
    )
    assert league.opening_day(YEAR).toordinal() == leadoff["day"]
    with pytest.raises(SourceError, match="no game 7"):
        league.box_score(7)
    with pytest.raises(PickerError, match="2 to 64 teams"):
        SimulatedLeague(teams=1)
