"""One game's feed, read into a box score. A line in doubt is marked, never guessed."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

import numpy as np

from picker.baseball import (
    GAME,
    LINEUP,
    BattingLine,
    GameStatus,
    GameTables,
    Player,
    Table,
    Weather,
    where,
)
from picker.contest.clock import EASTERN
from picker.sources.league import BoxScore, SourceError
from picker.sources.lines import lines_by_batter
from picker.sources.mlb import box, fields, plays
from picker.sources.mlb.fields import LINEUP_SIZE, Json, at, moment, number, whole

_SIDES = ("away", "home")
_UNDER_WAY = (GameStatus.PLAYING, GameStatus.SUSPENDED, GameStatus.FINAL)
_NIGHT_IS_OVER = time(6, tzinfo=EASTERN)  # no game goes on past this, and none resumes before it
_EVENING = 17  # the local hour from which a game is a night game
_USUAL_START = 19 * 60
_MOST_ENTRIES = 1000  # plays, or players on a side; the longest game had about 200 plays
_NOBODY = Player(0, "")


def read_feed(game: int, feed: Json) -> BoxScore:
    about, live = feed["gameData"], feed["liveData"]
    if feed["gamePk"] != game or about["game"]["pk"] != game:
        raise SourceError(f"MLB sent another game, or none, for game {game}. Try again later.")
    status = fields.read_status(about.get("status"))
    entries = about.get("players")
    people = fields.readable(fields.read_player, entries.values() if type(entries) is dict else ())
    every_play = fields.items(at(live, "plays", "allPlays"))
    if at(about, "status", "codedGameState") in fields.FORFEITS and not live["plays"]["allPlays"]:
        status = GameStatus.CANCELLED
    if status not in _UNDER_WAY:
        return BoxScore(status, {}, GameTables.join([]), people)
    if plays.ruling_pending(every_play):
        status = GameStatus.PLAYING

    day = date.fromisoformat(about["datetime"].get("officialDate") or _first_day(about))
    players = {player.id: player for player in people}
    sides = [box.read_batters(live["boxscore"]["teams"][side], day) for side in _SIDES]
    if max(map(len, (every_play, *sides))) > _MOST_ENTRIES:
        raise ValueError("too many entries")
    games = _game(feed, day, players)
    finished = plays.completed(every_play)
    appearances = plays.read_appearances(finished, sides, players)
    _place(appearances, games[0])
    if resumed_at := _resumption(about, day):
        _mark_resumed(appearances, finished, day, resumed_at)
    lineups = _lineups(games[0], sides, appearances, players)

    batters = [*sides[0], *sides[1]]
    lines = box.official_lines(batters)
    if status is GameStatus.FINAL and not lines:
        raise _incomplete(game)
    unreadable = {batter.id for batter in batters if batter.line is None}
    disputed: set[int] = set()
    if status is not GameStatus.PLAYING:
        named = {number(at(play, "matchup", "batter", "id")) for play in every_play}
        unreadable |= named - {0, *(batter.id for batter in batters)}
        disputed, short = _compare(lines, appearances)
        unreadable |= short
    # The box score is trusted over the plays, so a batter's plays are learned only if they match.
    play = GameTables(
        games, lineups, appearances[~np.isin(appearances["batter"], list(disputed - unreadable))]
    )
    official = sum(line.plate_appearances for line in lines.values())
    usable = len(lineups) == 2 * LINEUP_SIZE and 2 * len(play.appearances) >= official
    if resumed_at:
        if not usable:
            raise _incomplete(game)
        unreadable |= disputed  # only the plays can split a line between two days
    if appearances["resumed"].any():
        games[["temperature", "wind"]] = Weather()[:2]  # the feed may give the second day's
        lines = lines_by_batter(appearances[~appearances["resumed"]])
    return BoxScore(
        status,
        {batter: line for batter, line in lines.items() if batter not in unreadable},
        play if usable else GameTables.join([]),
        people,
        frozenset(unreadable),
        complete=usable and not (disputed or unreadable),
    )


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


def _mark_resumed(appearances: Table, finished: list[Json], day: date, when: datetime) -> None:
    next_day = day + timedelta(days=1)
    cut = datetime.combine(next_day, _NIGHT_IS_OVER)
    appearances["resumed"] = [plays.decided_at(play) >= cut for play in finished]
    played_on = max(next_day, when.astimezone(EASTERN).date())
    appearances["day"][appearances["resumed"]] = played_on.toordinal()


def _compare(lines: Mapping[int, BattingLine], appearances: Table) -> tuple[set[int], set[int]]:
    """Whose plays differ from his line, and which of those lines the box score has cut short."""
    counted, blank = lines_by_batter(appearances), BattingLine()
    differing, short = set(), set()
    for batter in {*lines, *counted}:
        ours, theirs = counted.get(batter, blank), lines.get(batter, blank)
        if (ours.plate_appearances, ours.hits) != (theirs.plate_appearances, theirs.hits):
            differing.add(batter)
        if theirs.plate_appearances < ours.plate_appearances:
            short.add(batter)
    return differing, short


def _game(feed: Json, day: date, players: Mapping[int, Player]) -> Table:
    about, live = feed["gameData"], feed["liveData"]
    resumes = _resumption(about, day) is not None
    start = _start(about)
    clock = start and start.astimezone(EASTERN)
    values: dict[str, float] = {
        "game": feed["gamePk"],
        "day": day.toordinal(),
        "park": number(at(about, "venue", "id")),
        "number": number(about["game"].get("gameNumber"), highest=3, default=1),
        "start": 60 * clock.hour + clock.minute if clock else _USUAL_START,
        "night": about["datetime"].get("dayNight") != "day",
        "innings": number(at(live, "linescore", "scheduledInnings"), highest=9, default=9),
        "suspended": resumes or fields.read_status(about["status"]) is GameStatus.SUSPENDED,
        **fields.read_weather(about.get("weather"))._asdict(),
    }
    if resumes and start:  # `dayNight` now describes the second day
        offset = number(at(about, "venue", "timeZone", "offset"), -12, 14, default=-5)
        values["night"] = (start + timedelta(hours=offset)).hour >= _EVENING
    for side in _SIDES:
        team = live["boxscore"]["teams"][side]
        starter = next(iter(fields.items(team.get("pitchers"))), None)
        pitcher = number(starter) or number(at(about, "probablePitchers", side, "id"))
        values[side] = number(at(about, "teams", side, "id")) or whole(team["team"]["id"])
        values[f"{side}_pitcher"] = pitcher
        values[f"{side}_throws"] = players.get(pitcher, _NOBODY).throws
    return np.array([tuple(values[name] for name in GAME.names or ())], GAME)


def _start(about: Json) -> datetime | None:
    times = about["datetime"]
    dummy = about["status"].get("startTimeTBD")
    first_pitch = at(about, "gameInfo", "firstPitch") if dummy else None
    written = times.get("resumedFromDateTime") or first_pitch or times.get("dateTime")
    return fields.optional_time(written)


def _lineups(
    game: Table, sides: list[list[box.BoxBatter]], appearances: Table, players: Mapping[int, Player]
) -> Table:
    """The team's own list of its batting order is no use: it holds the latest occupants."""
    rows = []
    for side, batters in zip(_SIDES, sides, strict=True):
        # Where the box score names no starter, it was whoever batted first in that slot.
        is_theirs: Table = appearances["team"] == game[side]
        theirs = appearances[is_theirs]
        turns = theirs[["slot", "batter"]].tolist()
        starters = {slot: (batter, 0) for slot, batter in reversed(turns)}
        for his in batters:
            if his.slot and his.order % 100 == 0:
                starters[his.slot] = (his.id, his.position)
        for slot, (batter, position) in sorted(starters.items()):
            bats = players.get(batter, _NOBODY).bats
            rows.append((game["game"], game["day"], game[side], batter, slot, position, bats, 1, 1))
    return np.array(rows, LINEUP)


def _place(appearances: Table, game: Table) -> None:
    for name in ("game", "day", "park"):
        appearances[name] = game[name]
    appearances["team"] = where(appearances["home"], game["home"], game["away"])
    appearances["opponent"] = where(appearances["home"], game["away"], game["home"])
