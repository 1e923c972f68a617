"""A small simulated league on loopback, in the shapes of MLB's API, for real `picker` processes.

The `small` fixture is a `Player` of it, with past seasons learned and no pick yet:

    small.at("2040-04-01T09:00").picker("run")

The same server stands in for a phone and for a heartbeat's monitor. Put `league.notify` and
`league.heartbeat_url` in the settings, and read `league.messages` and `league.heartbeats`.
"""

import json
import shutil
import threading
from collections import defaultdict
from datetime import UTC, date, datetime
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from click.testing import CliRunner

from benchmarks.standin import Replay
from picker.baseball import GameStatus, Hand, Outcome
from picker.cli.main import cli
from picker.context import open_context
from picker.daemon.step import step
from picker.settings import Settings
from picker.sources.simulated import SimulatedLeague
from picker.sync.context import Sync

OPENING_DAY, EVE = date(2040, 4, 1), "2040-03-31T09:00:00-04:00"
SECRET = "hush-7c1e52"

STATES = {
    GameStatus.SCHEDULED: "S",
    GameStatus.PLAYING: "I",
    GameStatus.SUSPENDED: "U",
    GameStatus.FINAL: "F",
    GameStatus.POSTPONED: "D",
}
HANDS = {Hand.LEFT: "L", Hand.RIGHT: "R", Hand.SWITCH: "S"}
EVENTS = {outcome: outcome.name.lower() for outcome in Outcome} | {
    Outcome.OUT: "field_out",
    Outcome.ERROR: "field_error",
    Outcome.INTENTIONAL_WALK: "intent_walk",
    Outcome.INTERFERENCE: "catcher_interf",
}
COUNTS = (  # in the order of BattingLine
    *("plateAppearances", "atBats", "hits", "homeRuns", "baseOnBalls"),
    *("strikeOuts", "hitByPitch", "sacBunts", "sacFlies"),
)


def _team(team):
    return {"id": team.id, "name": team.name, "abbreviation": team.abbreviation}


def _person(player):
    return {
        "id": player.id,
        "fullName": player.name,
        "batSide": {"code": HANDS.get(player.bats)},
        "pitchHand": {"code": HANDS.get(player.throws)},
        "primaryPosition": {"code": "1" if player.pitcher else "7"},
    }


def _starter(player):
    position = {"code": str(player.position)}
    return {"id": player.id, "fullName": player.name, "primaryPosition": position}


def _entry(listing):
    sides = {"home": listing.home, "away": listing.away}
    teams = {name: {"team": _team(side.team)} for name, side in sides.items()}
    for name, side in sides.items():
        if side.pitcher:
            teams[name]["probablePitcher"] = _starter(side.pitcher)
    return {
        "gamePk": listing.game,
        "gameType": "R",
        "gameDate": listing.starts_at.isoformat(),
        "gameNumber": listing.number,
        "dayNight": "night" if listing.night else "day",
        "status": {"codedGameState": STATES[listing.status]},
        "venue": {"id": listing.park},
        "teams": teams,
        "lineups": {f"{name}Players": [*map(_starter, s.lineup)] for name, s in sides.items()},
    }


def _schedule(listings):
    days = defaultdict(list)
    for listing in listings:
        days[str(listing.date)].append(_entry(listing))
    return {"dates": [{"date": day, "games": games} for day, games in days.items()]}


def _play(row):
    return {
        "result": {"eventType": EVENTS[row["outcome"]]},
        "about": {"isComplete": True, "isTopInning": not row["home"], "inning": row["inning"]},
        "matchup": {
            "batter": {"id": row["batter"]},
            "pitcher": {"id": row["pitcher"]},
            "batSide": {"code": HANDS.get(row["bats"])},
            "pitchHand": {"code": HANDS.get(row["throws"])},
        },
    }


def _rows(table):
    return [dict(zip(table.dtype.names, row, strict=True)) for row in table.tolist()]


def _box_score(box):
    (game,), teams = _rows(box.play.games), {}
    for side in ("away", "home"):
        plays, lineup = (
            t[t["team"] == game[side]] for t in (box.play.appearances, box.play.lineups)
        )
        orders = {row["batter"]: 100 * row["slot"] + 1 for row in _rows(plays)}
        orders |= {row["batter"]: 100 * row["slot"] for row in _rows(lineup)}
        players = {
            f"ID{batter}": {
                "battingOrder": str(order),
                "stats": {
                    "batting": dict(zip(COUNTS, box.lines.get(batter, [0] * 9), strict=True))
                },
            }
            for batter, order in orders.items()
        }
        pitchers = [game[f"{side}_pitcher"]]
        teams[side] = {"team": {"id": game[side]}, "players": players, "pitchers": pitchers}
    return {"teams": teams}


def _feed(pk, box):
    about = {"game": {"pk": pk}, "status": {"codedGameState": STATES[box.status]}}
    if not len(box.play.games):
        return {"gamePk": pk, "gameData": about, "liveData": {}}
    (game,) = _rows(box.play.games)
    about["datetime"] = {"officialDate": str(date.fromordinal(game["day"]))}
    about["venue"] = {"id": game["park"]}
    about["players"] = {f"ID{player.id}": _person(player) for player in box.players}
    plays = {"allPlays": [*map(_play, _rows(box.play.appearances))]}
    return {
        "gamePk": pk,
        "gameData": about,
        "liveData": {"plays": plays, "boxscore": _box_score(box)},
    }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        league = self.server
        if self.path == f"/ping/{SECRET}":
            league.heartbeats += 1
            return self._reply(200, {})
        league.requests.append(self.path)
        league.before_answer(self.path)
        answer = league.get(self.path)
        return self._reply(league.status if answer else 404, answer)

    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.phone_status == 200:
            self.server.messages.append((sent["title"], sent["message"]))
        self._reply(self.server.phone_status, {})

    def _reply(self, status, answer):
        body = json.dumps(answer).encode()
        self.send_response_only(status)
        self.send_header("Date", format_datetime(self.server.now.astimezone(UTC), usegmt=True))
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class SmallLeague(ThreadingHTTPServer):
    """Six teams play for 30 days. It answers to `control` and `get` as the stand-in does."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.simulated = SimulatedLeague(3, teams=6, days=30, clock=lambda: self.now)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.notify = f"json://127.0.0.1:{self.server_port}/{SECRET}"
        self.heartbeat_url = f"{self.url}/ping/{SECRET}"
        self.variables = {
            "PICKER_MLB_URL": self.url,
            "PICKER_RETROSHEET_URL": f"{self.url}/events",
            "PICKER_REGISTER_URL": f"{self.url}/register.zip",
            "PICKER_REQUESTS_PER_SECOND": "1000",
        }
        self.reset()

    def reset(self):
        self.now, self.requests, self.messages = datetime.fromisoformat(EVE), [], []
        self.status, self.phone_status, self.heartbeats = 200, 200, 0
        self.before_answer = lambda _path: None

    def control(self, now):
        self.now = datetime.fromisoformat(now)

    def handle_error(self, *_):
        """Tests kill picker in the middle of a request."""

    def get(self, path):
        league, query = self.simulated, dict(parse_qsl(urlsplit(path).query))
        match urlsplit(path).path.split("/")[3:]:
            case ["schedule"] if "date" in query:
                return _schedule(league.slate(date.fromisoformat(query["date"])))
            case ["schedule"]:
                span = (date.fromisoformat(query[end]) for end in ("startDate", "endDate"))
                return _schedule(league.schedule(*span))
            case ["game", pk, "feed", "live"]:
                return _feed(int(pk), league.box_score(int(pk)))
            case ["game", pk, "boxscore"]:
                return _box_score(league.box_score(int(pk)))
            case ["teams"]:
                return {"teams": [*map(_team, league.teams(self.now.year))]}
            case ["teams", team, "roster", *_]:
                return {"roster": [{"person": {"id": who}} for who in league.roster(int(team))]}
            case ["people"]:
                players = league.players([*map(int, query["personIds"].split(","))])
                return {"people": [*map(_person, players)]}
            case ["seasons", year]:
                return {"seasons": [{"regularSeasonStartDate": str(league.opening_day(int(year)))}]}
        return None


class Player(Replay):
    """`picker` runs a command as a process of its own, and `call` runs it in this one, quickly."""

    def call(self, *arguments, fails=False):
        ours = {"PICKER_STATE": str(self.state), "PICKER_NOW": self.now}
        variables = self.standin.variables | ours | self.variables
        arguments = [*map(str, arguments)]
        result = CliRunner().invoke(cli, arguments, env=variables, catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.stderr if fails and result.stderr else result.stdout

    def call_json(self, *arguments, **options):
        return json.loads(self.call(*arguments, "--json", **options))


@pytest.fixture(scope="session")
def running_league():
    with SmallLeague() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def league(running_league):
    running_league.reset()
    return running_league


@pytest.fixture(scope="session")
def small_state(running_league, tmp_path_factory):
    """Past seasons are stored straight from the simulation, as the server has no event files."""
    running_league.reset()
    settings = Settings(tmp_path_factory.mktemp("small"))
    with open_context(settings, lambda: running_league.now.astimezone(UTC)) as context:
        step(Sync(context, running_league.simulated), lambda _message: True)
    return settings.state


@pytest.fixture
def small(league, small_state, tmp_path):
    return Player(league, shutil.copytree(small_state, tmp_path / "state")).at(EVE)
