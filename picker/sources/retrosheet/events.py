"""One Retrosheet event file, read into games, lineups and plate appearances."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from picker.baseball import (
    GAME,
    LINEUP,
    PITCHER,
    GameTables,
    Hand,
    Outcome,
    blank_appearances,
    where,
)
from picker.errors import PickerError
from picker.sources.retrosheet.ids import encode
from picker.sources.retrosheet.info import READERS, conditions, is_regular_season, read_date
from picker.sources.retrosheet.notation import (
    NotationError,
    between,
    count_pitches,
    read_play,
    side_used,
)

Hands = Mapping[int, tuple[int, int]]  # how each player bats and throws

HANDS = {"L": int(Hand.LEFT), "R": int(Hand.RIGHT), "B": int(Hand.SWITCH)}
_NO_HANDS = (int(Hand.UNKNOWN), int(Hand.UNKNOWN))
_SWITCH, _STRIKEOUT = int(Hand.SWITCH), int(Outcome.STRIKEOUT)
_PINCH_HITTER = 11
_LONGEST_SUSPENSION = 365  # days
_SIDES = {"0": 0, "1": 1}
_INNINGS = {str(inning): inning for inning in range(1, 100)}
_BOTH_LINEUPS = [(side, slot) for side in (0, 1) for slot in range(1, 10)]
_IGNORED = {"", "version", "radj", "ladj", "presadj"}
# Only names and comments have any use for these, and editors and spreadsheets add more of them.
_PADDING = '" \t\ufeff\x1a'
_SUSPENSION = re.compile(r"suspended,(\d{8}),?(\w*)", re.IGNORECASE)
_PLAYED = ["home", "inning", "slot", "batter", "pitcher", "bats", "throws", "outcome", "contact"]


class _Player(NamedTuple):
    id: int
    slot: int  # 0 for a pitcher who does not bat
    position: int
    bats: int
    throws: int


_Entry = tuple[str, int, _Player]  # a start or a substitution: his id as written, and his side


def _read_entry(hands: Hands, fields: str) -> _Entry:
    name, *_, side, slot, position = fields.rstrip(",").split(",")
    place = between(slot, 0, 9), between(position, 1, 12)
    return name, _SIDES[side], _Player(encode(name), *place, *hands.get(encode(name), _NO_HANDS))


class _Finished(NamedTuple):
    """A game's rows. They are turned into tables a file at a time, which is much quicker."""

    game: tuple[Any, ...]
    lineups: list[tuple[Any, ...]]
    home: int  # the side that bats last
    plays: list[int]
    pitches: list[str]
    resumptions: list[tuple[int, int, int]]


class _Game:
    """The state of one game as its records go by. Side 0 is Retrosheet's visitor."""

    def __init__(self, game_id: str, read_entry: Callable[[str], _Entry]) -> None:
        encode(game_id)
        self.id, self.read_entry = game_id, read_entry
        self.info: dict[str, Any] = {}
        self.starters: list[tuple[int, _Player]] = []  # with their sides
        self.starting_pitchers: dict[int, _Player] = {}
        self.pitchers: dict[int, _Player] = {}
        self.unsettled_pitchers: set[int] = set()
        self.batters: tuple[dict[str, _Player], dict[str, _Player]] = ({}, {})
        self.plays: list[int] = []  # the _PLAYED columns, row after row
        self.pitches: list[str] = []
        self.resumptions: list[tuple[int, int, int]] = []  # from which play, when and where
        self.switched: dict[int, int] = {}  # who uses his other hand in this plate appearance
        self.waiting = ("", "")  # the batter at the plate, and the count
        self.owns_strikeout = ""

    def play(self, fields: str) -> None:
        inning, side_text, batter, count, pitches, event = fields.split(",")[:6]
        side = _SIDES[side_text]
        result = read_play(event.partition(".")[0])
        if result is None:
            self.waiting = (batter, count)
            return
        batters = self.batters[side]
        if self.owns_strikeout in batters and result[0] == _STRIKEOUT:
            batter = self.owns_strikeout
        if batter not in batters:
            raise NotationError(f"{batter[:20]!r} bats without being in the lineup")
        if 1 - side not in self.pitchers:
            raise NotationError("there is a play before there is a pitcher")
        batter_id, slot, _, bats, _ = batters[batter]
        pitcher_id, _, _, _, throws = self.pitchers[1 - side]
        self.unsettled_pitchers.add(pitcher_id)
        if self.switched:
            bats, throws = self.switched.get(batter_id, bats), self.switched.get(pitcher_id, throws)
            self.switched = {}
        if bats == _SWITCH:
            bats = side_used(bats, throws)
        self.plays += (side, _INNINGS[inning], slot, batter_id, pitcher_id, bats, throws, *result)
        self.pitches.append(pitches)
        self.waiting, self.owns_strikeout = ("", ""), ""

    def enter(self, fields: str, starting: bool) -> None:
        name, side, player = self.read_entry(fields)
        slot, position = player.slot, player.position
        if slot:
            self.batters[side][name] = player
        if position == PITCHER:
            self.pitchers[side] = player
        if starting and slot:
            self.starters.append((side, player))
        if starting and position == PITCHER:
            self.starting_pitchers[side] = player
        # A batter who leaves with two strikes is charged with his replacement's strikeout.
        if position == _PINCH_HITTER and self.waiting[1].endswith("2"):
            self.owns_strikeout = self.owns_strikeout or self.waiting[0]

    def note(self, kind: str, fields: str) -> None:
        if kind == "info":
            key, _, value = fields.partition(",")
            if read := READERS.get(key):
                self.info[key] = read(value.partition(",")[0])
        elif kind in ("start", "sub"):
            self.enter(fields, starting=kind == "start")
        elif kind == "data":
            self.unsettled_pitchers.discard(encode(fields.split(",")[1]))
        elif kind == "com":
            if found := _SUSPENSION.match(fields):
                park = encode(found[2]) if found[2] else 0
                self.resumptions.append((len(self.pitches), read_date(found[1]), park))
        elif kind in ("badj", "padj"):
            player, hand = fields.split(",")[:2]
            self.switched[encode(player)] = {"L": HANDS["L"], "R": HANDS["R"]}[hand.upper()]
        elif kind not in _IGNORED:
            raise NotationError(f"{kind[:20]!r} is not a kind of Retrosheet record")

    def finish(self) -> _Finished:
        # A game closes with each pitcher's earned runs, so their absence shows a cut.
        if self.unsettled_pitchers or not self.plays:
            raise NotationError("the game stops before its end")
        slots = sorted((side, player.slot) for side, player in self.starters)
        people = {(side, player.id) for side, player in self.starters}
        if slots != _BOTH_LINEUPS or len(people) < len(slots) or len(self.starting_pitchers) < 2:
            raise NotationError("the game that ends here lacks some of its starters")
        game = conditions(self.id, self.info, suspended=bool(self.resumptions))
        teams = [self.info["visteam"], self.info["hometeam"]]
        home = 0 if self.info.get("htbf") == "true" else 1  # the side that bats last
        for name, side in (("home", home), ("away", 1 - home)):
            pitcher = self.starting_pitchers[side]
            game |= {name: teams[side], f"{name}_pitcher": pitcher.id}
            game[f"{name}_throws"] = pitcher.throws
        self.starters.sort(key=lambda starter: (starter[0] == home, starter[1].slot))
        lineups = [
            (game["game"], game["day"], teams[side], *player[:4], True, 1.0)
            for side, player in self.starters
        ]
        width = len(_PLAYED)
        halves = dict.fromkeys(zip(self.plays[::width], self.plays[1::width], strict=True))
        order = pairwise(2 * inning + (side == home) for side, inning in halves)
        if any(later > earlier + 1 for earlier, later in order):
            raise NotationError("the game that ends here skips a half-inning")
        if any(day > game["day"] + _LONGEST_SUSPENSION for _, day, _ in self.resumptions):
            raise NotationError("the game that ends here resumes over a year after it began")
        row = tuple(game[name] for name in GAME.names or ())
        return _Finished(row, lineups, home, self.plays, self.pitches, self.resumptions)


def _tables(finished: list[_Finished]) -> GameTables:
    games = np.array([each.game for each in finished], GAME)
    lineups = np.array([row for each in finished for row in each.lineups], LINEUP)
    counts = np.array([len(each.pitches) for each in finished], np.intp)
    values = np.fromiter(chain.from_iterable(each.plays for each in finished), "i8")
    columns = values.reshape(-1, len(_PLAYED)).T
    plays = blank_appearances(int(counts.sum()))
    for name, column in zip(_PLAYED, columns, strict=True):
        plays[name] = column
    for name in ("game", "day", "park"):
        plays[name] = games[name].repeat(counts)
    at_home = plays["home"] = columns[0] == np.repeat([each.home for each in finished], counts)
    home, away = games["home"].repeat(counts), games["away"].repeat(counts)
    plays["team"], plays["opponent"] = where(at_home, home, away), where(at_home, away, home)
    for game, each, end in zip(games, finished, np.cumsum(counts), strict=True):
        for first, resumed_on, park in each.resumptions:
            rest = plays[end - len(each.pitches) + first : end]
            # Retrosheet misdates one resumption, and none can be before the next day.
            rest["day"] = max(resumed_on, game["day"] + 1)
            rest["park"], rest["resumed"] = park or game["park"], True
    count_pitches(plays, [calls for each in finished for calls in each.pitches])
    return GameTables(games, lineups, plays)


def read_event_file(name: str, text: str, hands: Hands) -> GameTables:
    """The file's regular-season games. Raises PickerError naming the line of any fault."""
    parts: dict[str, _Finished] = {}
    game: _Game | None = None
    number, kind = 1, ""
    read_entry = cache(partial(_read_entry, hands))  # lineups repeat from game to game

    def finish(game: _Game | None) -> None:
        if game and is_regular_season(game.info):
            parts.setdefault(game.id.upper(), game.finish())  # files get joined end to end

    for character in _PADDING:
        text = text.replace(character, "")
    try:
        for number, line in enumerate(text.rstrip("\n").split("\n"), 1):  # noqa: B007 (see below)
            kind, _, fields = line.partition(",")
            if kind == "play" and game:
                game.play(fields)
            elif kind == "id":
                finish(game)
                game = _Game(fields.rstrip(","), read_entry)
            elif game:
                game.note(kind, fields)
            elif kind not in ("", "com"):
                raise NotationError(
                    "an event file has commas between its fields and begins like id,BOS202404090"
                )
        if game is None:
            raise NotationError("there are no games in it")
        finish(game)
    except NotationError as error:
        raise fault(name, number, str(error)) from None
    except LookupError, ValueError:
        raise fault(name, number, f"this {kind} record is cut short or garbled") from None
    return _tables(list(parts.values()))


def fault(name: str, line: int, problem: str) -> PickerError:
    return PickerError(f"{name}, line {line}: {problem}. Get a fresh copy of it.")
