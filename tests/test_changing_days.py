"""What MLB says can change during the day, or be odd, and the clock can be wrong."""

from dataclasses import replace
from datetime import timedelta

import pytest

from picker.baseball import GameStatus, GameTables
from picker.daemon.due import is_due
from picker.sources.league import SourceError
from picker.store.cache.history import History
from picker.store.ledger.games import game_days
from picker.sync import results
from picker.sync.clock import WrongClockError
from tests.harness import DAY, HIT, HOUR, MINUTE, NO_HIT, at

TOMORROW = DAY + timedelta(days=1)


class Rosters:
    """The league's rosters, with some players moved. Team 0 is the injured list."""

    def __init__(self, player):
        self.real, self.moved, self.failing, self.asked = player.league.real.roster, {}, set(), []
        player.league.real.roster = self

    def __call__(self, team):
        self.asked.append(team)
        if team in self.failing:
            raise SourceError("HTTP 503")
        stayed = self.real(team) - self.moved.keys()
        return stayed | {who for who, to in self.moved.items() if to == team}


def forecast_batters(player):
    query = "SELECT batter_id, team_id FROM forecasts WHERE date = ? ORDER BY p DESC"
    return dict(player.rows(query, DAY))


def enter(player):
    pick = player.picks()[0]
    player.cli("pick", pick.batter_id, "--game", pick.game_pk)
    return pick


def result(player):
    return player.day().picks[0].result


def remove(player, first, last):
    for listing in player.league.real.schedule(first, last):
        edit = lambda each: None if first <= each.date <= last else each  # noqa: E731
        player.league.edits.append((listing.game, edit))


def days_to_play(player):
    with player.context() as context:
        return list(game_days(context.db, DAY, DAY.replace(month=12)))


# Rosters


@pytest.mark.parametrize("minutes", [1, 61])
def test_a_batter_who_leaves_the_roster_is_not_advised_half_an_hour_later(advised, minutes):
    rosters, left_at = Rosters(advised), at("09:00") + minutes * MINUTE
    advised.live_until(left_at)
    hurt = advised.picks()[0].batter_id
    rosters.moved[hurt] = 0
    assert advised.live_until(left_at + 30 * MINUTE)
    assert hurt not in {pick.batter_id for pick in advised.picks()}
    assert hurt not in forecast_batters(advised)


def test_his_replacement_is_checked_too_however_far_down_the_list(advised):
    rosters = Rosters(advised)
    hurt = list(forecast_batters(advised))[:25]
    rosters.moved = dict.fromkeys(hurt, 0)
    with advised.context() as context:  # as late in a day, with no requests to spare for leaders
        context.db.execute("UPDATE rosters SET requests = 20")
    assert len(advised.run(at("09:30"))) == 1
    assert advised.picks()
    assert {pick.batter_id for pick in advised.picks()}.isdisjoint(hurt)


def test_a_batter_who_leaves_the_roster_goes_even_from_a_posted_lineup(advised):
    rosters, pick = Rosters(advised), enter(advised)
    advised.run(pick.locks_at - HOUR)
    rosters.moved[pick.batter_id] = 0
    assert advised.live_until(pick.locks_at - 30 * MINUTE)
    assert pick.batter_id not in forecast_batters(advised)


def test_one_failing_roster_costs_no_other_and_is_asked_for_again(player):
    rosters, listings = Rosters(player), player.league.real.schedule(DAY, DAY)
    teams = sorted(side.team.id for each in listings for side in (each.home, each.away))
    hurt = [min(rosters.real(team)) for team in teams]
    rosters.moved, rosters.failing = dict.fromkeys(hurt, 0), {teams[0]}
    player.run(at("09:00"))
    assert set(hurt) & set(forecast_batters(player)) == {hurt[0]}
    assert player.run_state.problems == []
    rosters.failing.clear()
    player.run(at("09:20"))
    assert set(hurt).isdisjoint(forecast_batters(player))


def test_a_roster_that_keeps_failing_is_asked_for_less_and_less(player):
    rosters = Rosters(player)
    team = player.league.real.schedule(DAY, DAY)[0].home.team.id
    rosters.failing = {team}
    player.run(at("08:00"))
    player.live_until(at("12:00"))
    assert 3 <= rosters.asked.count(team) <= 7


def traded(player):
    """A starter of the day, and a pick of him in a game that he does not play in."""
    listings = player.league.real.slate(DAY)
    (day,) = (day for day in player.league.real.season(2040).days() if day.date == DAY)
    batter, new_game = day.lineups[["batter", "game"]][0].tolist()
    old = next(each for each in listings if each.game != new_game)
    return batter, new_game, old


def test_a_batter_is_picked_in_the_game_of_the_team_whose_roster_has_him(player):
    batter, _, other = traded(player)
    Rosters(player).moved[batter] = other.home.team.id
    player.run(at("09:00"))
    assert player.json("pick", batter)["picks"][0]["game_pk"] == other.game


@pytest.mark.parametrize("awake", [True, False])
def test_a_pick_follows_a_batter_whose_trade_the_rosters_did_not_show(player, awake):
    batter, new_game, old = traded(player)
    Rosters(player).moved[batter] = old.home.team.id
    player.run(at("09:00"))
    player.cli("pick", batter)
    player.league.lines[new_game, batter] = HIT
    if awake:
        start = next(x.starts_at for x in player.league.real.slate(DAY) if x.game == new_game)
        player.run(start - HOUR)
        assert player.picks()[0].key == (new_game, batter)
    player.run(at("09:00", later=1))
    assert (player.picks()[0].key, result(player)) == ((new_game, batter), "hit")


# Times and the schedule


def test_a_guessed_lock_gives_way_to_a_real_time(player):
    game = player.league.real.schedule(DAY, DAY)[0].game
    player.league.change(game, time_set=False, status=GameStatus.SCHEDULED)
    player.run(at("11:50"))
    player.league.change(game, time_set=True, starts_at=at("20:10"))
    player.run(at("12:10"))
    locks = {b["locks_at"] for b in player.json("today")["candidates"] if b["game_pk"] == game}
    assert [at("20:05").fromisoformat(lock) for lock in locks] == [at("20:05")]


def test_a_real_lock_is_not_reopened_by_way_of_an_unset_time(player):
    game = player.league.real.schedule(DAY, DAY)[0].game
    player.league.change(game, starts_at=at("11:00"), status=GameStatus.SCHEDULED)
    player.run(at("10:50"))
    player.league.change(game, time_set=False)
    player.run(at("11:00"))
    player.league.change(game, time_set=True, starts_at=at("20:10"))
    player.run(at("11:10"))
    assert game not in {batter["game_pk"] for batter in player.json("today")["candidates"]}


def test_removed_days_are_no_longer_days_to_play_however_far_off(advised):
    before = days_to_play(advised)
    remove(advised, DAY + timedelta(days=3), DAY + timedelta(days=30))
    advised.run(at("09:00", later=1))
    assert days_to_play(advised) == [day for day in before if not 3 <= (day - DAY).days <= 30]


def test_a_day_emptied_in_advance_is_a_day_off_and_no_outage(player):
    remove(player, DAY, DAY)
    assert player.run(at("09:00")) == []
    today = player.json("today")
    assert (player.run_state.problems, today["action"]) == ([], None)
    assert today["next_game_day"] == str(TOMORROW)


def test_a_pick_in_a_removed_game_is_a_pass_and_the_rest_of_its_double_counts(advised):
    gone = advised.picks()[0]
    other = next(b for b in advised.json("today")["candidates"] if b["game_pk"] != gone.game_pk)
    advised.cli("pick", gone.batter_id, other["batter_id"])
    advised.league.edits.append((gone.game_pk, lambda listing: None))
    advised.league.lines[other["game_pk"], other["batter_id"]] = HIT
    advised.run(at("09:20"))
    assert result(advised) == "pending"
    advised.run(at("09:00", later=1))
    assert [pick.result for pick in advised.day().picks] == ["pass", "hit"]
    assert advised.json("streak")["streak"] == 1


def test_a_day_emptied_under_a_pick_is_no_outage(advised):
    enter(advised)
    remove(advised, DAY, DAY)
    assert advised.run(at("09:20"))
    assert (advised.run_state.problems, DAY in days_to_play(advised)) == ([], False)
    advised.run(at("09:00", later=1))
    assert result(advised) == "pass"


def test_a_game_that_comes_back_after_all_is_graded(advised):
    pick = enter(advised)
    advised.league.edits.append((pick.game_pk, lambda listing: None))
    advised.league.lines[pick.key] = HIT
    advised.run(at("09:20"))
    advised.run(at("09:00", later=1))
    advised.league.edits.clear()
    advised.run(at("09:00", later=8))
    assert result(advised) == "hit"


def test_one_empty_answer_that_the_next_contradicts_is_a_failure(advised):
    advised.league.real.slate = lambda day: []
    advised.run(at("09:20"))
    assert "came back empty" in advised.run_state.problems[0]
    assert DAY in days_to_play(advised)


def test_an_unreadable_listing_is_not_taken_for_a_removed_game(advised):
    pick = advised.picks()[0]
    advised.league.edits.append((pick.game_pk, lambda listing: None))
    advised.league.unreadable.append((DAY, pick.game_pk))
    assert advised.run(at("09:20")) == []
    assert pick.batter_id in forecast_batters(advised)


def test_a_season_that_starts_late_is_waited_for(player):
    opening = player.league.real.opening_day(2041)
    real_start = opening + timedelta(days=20)
    player.league.real.schedule = lambda first, last, real=player.league.real.schedule: (
        real(first, last) if first.year == 2041 else []
    )
    with player.context() as context:
        context.db.execute("UPDATE games SET status = 'cancelled' WHERE status = 'scheduled'")
    player.run(at("09:00", opening, later=-2))
    remove(player, opening, real_start - timedelta(days=1))
    assert player.run(at("09:00", opening)) == []
    assert player.run_state.problems == []
    assert player.json("today")["next_game_day"] == str(real_start)
    assert player.run(at("09:00", real_start))


# Odd box scores


def spoil(player, game, **fields):
    real = player.league.real.box_score

    def box_score(asked):
        box = real(asked)
        if asked != game:
            return box
        lines = {who: x for who, x in box.lines.items() if who not in fields.get("unreadable", ())}
        return replace(box, lines=lines, complete=False, **fields)

    player.league.real.box_score = box_score
    return lambda: setattr(player.league.real, "box_score", real)


def test_another_batters_missing_line_does_not_hold_up_the_pick(advised):
    pick = enter(advised)
    spoil(advised, pick.game_pk, unreadable=frozenset({1}))
    advised.league.lines[pick.key] = HIT
    advised.run(at("09:00", later=1))
    assert result(advised) == "hit"


def test_an_unreadable_line_is_pending_until_it_can_be_read_and_others_stay_frozen(advised):
    pick = enter(advised)
    mend = spoil(advised, pick.game_pk, unreadable=frozenset({pick.batter_id}))
    advised.run(at("09:00", later=1))
    advised.run(at("13:00", later=1))
    assert result(advised) == "pending"
    query = "SELECT batter_id, result FROM outcomes WHERE game_pk = ? AND batter_id != ?"
    others = advised.rows(query, *pick.key)
    mend()
    advised.league.lines = {(pick.game_pk, who): NO_HIT for who, _ in others} | {pick.key: HIT}
    advised.run(at("14:00", later=1))
    assert result(advised) == "hit"
    assert advised.rows(query, *pick.key) == others


def test_a_line_that_becomes_unreadable_keeps_its_earlier_grade(advised):
    pick = enter(advised)
    advised.league.lines[pick.key] = HIT
    advised.run(at("03:00", later=1))
    advised.league.lines.clear()
    spoil(advised, pick.game_pk, unreadable=frozenset({pick.batter_id}))
    advised.run(at("09:00", later=1))
    assert result(advised) == "hit"


def test_an_incomplete_game_is_read_again_after_an_upgrade(advised, monkeypatch):
    game, history = advised.picks()[0].game_pk, History(advised.settings.cache)
    mend = spoil(advised, game, play=GameTables.join([]))
    advised.run(at("09:00", later=5))
    mend()
    advised.run(at("09:00", later=6))
    assert game not in history.season(2040).appearances["game"]
    monkeypatch.setattr(results, "__version__", "99")
    advised.run(at("09:20", later=6))
    assert game in history.season(2040).appearances["game"]
    assert advised.rows("SELECT * FROM incomplete_games") == []


# The clock


@pytest.mark.parametrize(
    "error", [timedelta(hours=5), timedelta(days=1), timedelta(days=365), -HOUR]
)
def test_a_run_on_a_wrong_clock_says_so_and_changes_nothing(advised, error):
    advised.league.time, before = at("09:20"), advised.dump()
    with pytest.raises(WrongClockError, match="ahead of" if error > -HOUR else "1 hour behind"):
        advised.run(at("09:20") + error)
    assert advised.dump() == before


def test_a_clock_that_is_a_few_minutes_out_stops_nothing(player):
    player.league.time = at("08:50")
    assert len(player.run(at("09:00"))) == 1


def test_a_wrong_clock_that_could_not_be_checked_does_not_outlast_its_run(advised):
    pick = enter(advised)
    advised.league.lines[pick.key] = HIT
    advised.run(at("03:00", later=1))
    advised.league.broken.add("everything")
    advised.run(at("12:30", later=2))
    advised.league.broken.clear()
    assert is_due(advised.settings, at("08:00", later=1))
    advised.league.lines[pick.key] = NO_HIT
    assert advised.run(at("09:00", later=1))
    assert result(advised) == "no_hit"
    assert advised.rows("SELECT * FROM messages WHERE date > ?", TOMORROW) == []
