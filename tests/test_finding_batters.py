"""A name is never resolved by luck."""

import shutil
from contextlib import closing
from datetime import datetime

import pytest

from benchmarks.proxy import Proxy
from benchmarks.standin import Replay
from picker.app.day import DayState
from picker.app.lookup import Lookup
from picker.app.names import matches
from picker.context import open_context
from picker.notes import RefusalError
from picker.settings import Settings
from picker.sources.mlb import MajorLeague
from picker.store.cache.history import History
from picker.sync.context import Sync
from picker.sync.update import update
from tests.conftest import NOWHERE
from tests.harness import DAY, at
from tests.test_changing_days import Rosters


def rename(player, names, pitchers=()):
    with player.context() as context:
        for who, name in names.items():
            statement = "UPDATE players SET name = ?, pitcher = ? WHERE player_id = ?"
            context.db.execute(statement, name, who in pitchers, who)


def refusal(player, text, games=()):
    with player.context() as context, pytest.raises(RefusalError) as raised:
        Lookup(DayState(context)).find(text, games)
    return raised.value.note


@pytest.fixture
def rivals(advised):
    """The two likeliest batters who are in different games."""
    best, *others = advised.json("today")["candidates"]
    return best, next(each for each in others if each["game_pk"] != best["game_pk"])


def test_a_suffix_that_is_left_out_does_not_decide():
    names = {1: "Luis García", 2: "Luis García Jr."}
    assert (matches("luis garcia", names), matches("luis garcia jr", names)) == ([1, 2], [2])


def test_a_namesake_is_asked_about_even_if_he_is_hurt(advised, rivals):
    hurt, well = (each["batter_id"] for each in rivals)
    Rosters(advised).moved[hurt] = 0
    advised.run(at("09:30"))
    rename(advised, {hurt: "Al Quux", well: "Bo Quux"})
    for games in ((), (1,)):
        choices = refusal(advised, "quux", games).figures["choices"]
        assert [(c.batter_id, c.absence) for c in choices] == [(well, None), (hurt, "off_roster")]
    assert "not on the active roster" in advised.cli("pick", "quux", fails=True)
    assert "active roster" in advised.cli("pick", "al quux")
    assert advised.picks()[0].batter_id == hurt


def test_a_namesake_is_asked_about_even_if_his_team_is_off(advised, rivals):
    off, playing = rivals
    rename(advised, {off["batter_id"]: "Al Quux", playing["batter_id"]: "Bo Quux"})
    assert advised.json("pick", "quux", "--game", off["game_pk"])["picks"][0]["name"] == "Al Quux"
    advised.league.edits.append((off["game_pk"], lambda listing: None))
    advised.run(at("09:20"))
    assert [each.absence for each in refusal(advised, "quux").figures["choices"]] == [
        None,
        "no_game",
    ]


def test_a_pitcher_is_picked_only_by_his_id(advised):
    ((pitcher,),) = advised.rows("SELECT max(pitcher_id) FROM forecasts WHERE date = ?", DAY)
    rename(advised, {pitcher: "Cy Quux"}, pitchers={pitcher})
    assert refusal(advised, "quux").code == "is_a_pitcher"
    assert advised.json("pick", pitcher)["picks"][0]["batter_id"] == pitcher


# The real 2024, for a new player whose ledger has no earlier days


def sync_at(standin, state, now, register=None):
    standin.control(now=now)
    urls = [standin.url, f"{standin.url}/events", register or f"{standin.url}/register/master.zip"]
    with (
        open_context(Settings(state), lambda: datetime.fromisoformat(now)) as context,
        closing(MajorLeague(*urls, 1000)) as league,
    ):
        update(Sync(context, league, past_seasons=1, days_ahead=0))
        context.save_state()
        return context.run_state.problems, DayState(context).batters


@pytest.fixture(scope="module")
def newcomer(running_standin, shared, tmp_path_factory):
    state = tmp_path_factory.mktemp("newcomer")
    History(state / "cache").import_paths([shared / "data" / "retrosheet" / "2024eve.zip"])
    running_standin.control(reset=True)
    sync_at(running_standin, state, "2024-06-11T09:00-04:00")
    return state


@pytest.fixture
def real(newcomer, standin, tmp_path):
    return Replay(standin, shutil.copytree(newcomer, tmp_path / "state"))


def test_real_names_that_were_once_resolved_by_luck(real):
    said = real.at("2024-06-11T09:00").picker("pick", "dominguez")
    assert "Jasson Dom" in said and "active roster" in said
    sync_at(real.standin, real.state, "2024-06-13T09:00-04:00")
    asked = real.at("2024-06-13T09:00").attempt("pick", "contreras").stderr
    assert "William Contreras (MIL" in asked and "Willson Contreras (STL" in asked
    sync_at(real.standin, real.state, "2024-09-16T09:00-04:00")
    asked = real.at("2024-09-16T09:00").attempt("pick", "acuna").stderr
    assert "Luisangel Acu" in asked and "Ronald Acu" in asked
    said = real.picker("pick", "trout")
    assert "Mike Trout" in said and "active roster" in said


def test_today_and_pick_read_a_roster_that_has_grown_old(real):
    best = real.at("2024-06-11T09:00").json("today")["picks"][0]["batter_id"]
    with Proxy(real.standin) as proxy:
        real.standin, real.variables = proxy, {"PICKER_MLB_URL": proxy.url}
        proxy.variables = proxy.standin.variables
        left = datetime.fromisoformat("2024-06-11T11:00-04:00")
        proxy.injured[best] = (left, left.replace(hour=23))
        today = real.at("2024-06-11T11:30").json("today")
        assert best not in [each["batter_id"] for each in today["picks"] + today["candidates"]]
        other = today["candidates"][60]["batter_id"]
        proxy.injured[other] = proxy.injured[best]
        assert "active roster" in real.at("2024-06-11T12:00").picker("pick", other)


def test_without_the_register_players_are_linked_by_name_until_it_comes(standin, tmp_path):
    history = History(tmp_path / "cache")
    problems, batters = sync_at(standin, tmp_path, "2024-03-20T01:00-04:00", register=NOWHERE)
    assert problems == []
    assert "Mookie Betts" in [batter.name for batter in batters.values()][:6]
    by_name = history.learned_links()
    sync_at(standin, tmp_path, "2024-03-20T02:30-04:00")
    links = history.learned_links()
    assert 900 < len(by_name) < len(links)
    assert by_name.items() <= links.items()
    assert history.season(2023).lineups["batter"].min() > 0
