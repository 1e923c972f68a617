"""One game's feed, read into a box score. Whatever could be graded wrongly is refused."""

import logging
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

import numpy as np

from picker.baseball import (
    EASTERN,
    GAME,
    LINEUP,
    BattingLine,
    GameStatus,
    GameTables,
    Hand,
    Player,
    Table,
    Weather,
)
from picker.sources.league import BoxScore, SourceError
from picker.sources.lines import lines_by_batter
from picker.sources.mlb import box, fields, plays
from picker.sources.mlb.fields import Json, moment, whole

_SIDES = ("away", "home")
_UNDER_WAY = (GameStatus.PLAYING, GameStatus.SUSPENDED, GameStatus.FINAL)
_NIGHT_IS_OVER = time(6, tzinfo=EASTERN)  # no game goes on past this, and none resumes before it
_EVENING = 17  # the local hour from which a game is a night game
_NOBODY = Player(0, "")

_log = logging.getLogger(__name__)


def read_feed(game: int, feed: Json) -> BoxScore:
    about, live = feed["gameData"], feed["liveData"]
    if feed["gamePk"] != game or about["game"]["pk"] != game:
        raise SourceError(f"MLB sent another game, or none, for game {game}. Try again later.")
    status = fields.read_status(about["status"])
    people = [fields.read_player(person) for person in about["players"].values()]
    if about["status"]["codedGameState"] in fields.FORFEITS and not live["plays"]["allPlays"]:
        status = GameStatus.CANCELLED
    if status not in _UNDER_WAY:
        return BoxScore(status, {}, GameTables.join([]), people)
    every_play = fields.array(live["plays"]["allPlays"])
    if plays.ruling_pending(every_play):
        status = GameStatus.PLAYING

    day = date.fromisoformat(about["datetime"].get("officialDate") or _first_day(about))
    players = {player.id: player for player in people}
    sides = [box.read_batters(live["boxscore"]["teams"][side], day) for side in _SIDES]
    games = _game(feed, day, players)
    lineups = _lineups(games[0], sides, players)
    finished = plays.completed(every_play)
    appearances = plays.read_appearances(finished, sides, players)
    _place(appearances, games[0])
    if resumed_at := _resumption(about, day):
        _mark_resumed(appearances, finished, day, resumed_at)
    if appearances["resumed"].any():  # the feed may by now give the second day's weather
        games[["temperature", "wind"]] = Weather()[:2]

    lines = box.official_lines([*sides[0], *sides[1]])
    play = GameTables(games, lineups, appearances)
    if status is not GameStatus.PLAYING and not _agree(lines, appearances):
        lacks_lines = sum(line.plate_appearances for line in lines.values()) < len(appearances)
        if lacks_lines or resumed_at:  # only the plays can split a line between two days
            raise _incomplete(game)
        _log.info("The plays of game %d do not match its box score, so none is learned.", game)
        play = GameTables.join([])
    if status is GameStatus.FINAL and not lines:
        raise _incomplete(game)
    if appearances["resumed"].any():
        lines = lines_by_batter(appearances[~appearances["resumed"]])
    return BoxScore(status, lines, play, people)


def _incomplete(game: int) -> SourceError:
    return SourceError(f"MLB's box score of game {game} is incomplete. Try again later.")


def _first_day(about: Json) -> Json:
    return about["datetime"].get("resumedFromDate") or about["datetime"]["originalDate"]


def _resumption(about: Json, day: date) -> datetime | None:
    """When a suspended game is taken up again. The game after one may carry that time as well."""
    times = about["datetime"]
    if "resumedFromDateTime" in times or "resumedFromDate" in times:
        return moment(times.get("resumeDateTime") or times["dateTime"])
    resumed_at = moment(times["resumeDateTime"]) if "resumeDateTime" in times else None
    return resumed_at if resumed_at and resumed_at.astimezone(EASTERN).date() > day else None


def _mark_resumed(appearances: Table, finished: list[Json], day: date, at: datetime) -> None:
    next_day = day + timedelta(days=1)
    cut = datetime.combine(next_day, _NIGHT_IS_OVER)
    appearances["resumed"] = [plays.decided_at(play) >= cut for play in finished]
    played_on = max(next_day, at.astimezone(EASTERN).date())
    appearances["day"][appearances["resumed"]] = played_on.toordinal()


def _agree(lines: Mapping[int, BattingLine], appearances: Table) -> bool:
    official, counted = (
        {batter: (line.plate_appearances, line.hits) for batter, line in source.items()}
        for source in (lines, lines_by_batter(appearances))
    )
    return official == counted


def _game(feed: Json, day: date, players: Mapping[int, Player]) -> Table:
    about, live = feed["gameData"], feed["liveData"]
    resumes = _resumption(about, day) is not None
    start = _start(about)
    clock = start.astimezone(EASTERN)
    values: dict[str, float] = {
        "game": feed["gamePk"],
        "day": day.toordinal(),
        "park": whole(about["venue"]["id"]),
        "number": whole(about["game"].get("gameNumber", 1), highest=3),
        "start": 60 * clock.hour + clock.minute,
        "night": about["datetime"].get("dayNight") != "day",
        "innings": whole(live.get("linescore", {}).get("scheduledInnings", 9), highest=9),
        "suspended": resumes or fields.read_status(about["status"]) is GameStatus.SUSPENDED,
        **fields.read_weather(about.get("weather"))._asdict(),
    }
    if resumes:  # `dayNight` now describes the second day
        offset = timedelta(hours=about["venue"].get("timeZone", {}).get("offset", -5))
        values["night"] = (start + offset).hour >= _EVENING
    for side in _SIDES:
        used = live["boxscore"]["teams"][side].get("pitchers")
        probable = about.get("probablePitchers", {}).get(side, {}).get("id", 0)
        pitcher = whole(used[0] if used else probable, lowest=0)
        values[side], values[f"{side}_pitcher"] = whole(about["teams"][side]["id"]), pitcher
        values[f"{side}_throws"] = players.get(pitcher, _NOBODY).throws
    return np.array([tuple(values[name] for name in GAME.names or ())], GAME)


def _start(about: Json) -> datetime:
    times = about["datetime"]
    dummy = about["status"].get("startTimeTBD")
    first_pitch = about.get("gameInfo", {}).get("firstPitch") if dummy else None
    return moment(times.get("resumedFromDateTime") or first_pitch or times["dateTime"])


def _lineups(game: Table, sides: list[list[box.Batter]], players: Mapping[int, Player]) -> Table:
    def bats(batter: box.Batter) -> Hand:
        return players.get(batter.id, _NOBODY).bats

    rows = [
        (game["game"], game["day"], game[side], his.id, his.slot, his.position, bats(his), True, 1)
        for side, batters in zip(_SIDES, sides, strict=True)
        for his in box.starters(batters)
    ]
    return np.array(rows, LINEUP)


def _place(appearances: Table, game: Table) -> None:
    for name in ("game", "day", "park"):
        appearances[name] = game[name]
    appearances["team"] = np.where(appearances["home"], game["home"], game["away"])
    appearances["opponent"] = np.where(appearances["home"], game["away"], game["home"])
