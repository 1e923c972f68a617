"""The shared vocabulary: games, lineups, plate appearances, batting lines, days and slates.

Tables are numpy structured arrays; `pandas.DataFrame(table)` turns one into a frame. Players,
teams, parks and games are integers: MLB's ids where known, negative otherwise, 0 for "not known".
A `day` is the `date.toordinal()` of the Eastern date.
"""

import datetime
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Table = NDArray[Any]
Floats = NDArray[np.float64]

PITCHER, DESIGNATED_HITTER = 1, 10  # positions, by their scoring numbers
SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv"})  # of players' names


class Hand(IntEnum):
    UNKNOWN = 0
    LEFT = 1
    RIGHT = 2
    SWITCH = 3


class Outcome(IntEnum):
    """How a plate appearance ended. Hits come first, then the other at-bats."""

    SINGLE = 0
    DOUBLE = 1
    TRIPLE = 2
    HOME_RUN = 3
    OUT = 4  # on a ball in play; includes a fielder's choice
    ERROR = 5
    STRIKEOUT = 6
    SAC_FLY = 7
    SAC_BUNT = 8
    WALK = 9
    INTENTIONAL_WALK = 10
    HIT_BY_PITCH = 11
    INTERFERENCE = 12


class Contact(IntEnum):
    NONE = 0
    GROUND_BALL = 1
    LINE_DRIVE = 2
    FLY_BALL = 3
    POP_UP = 4
    BUNT = 5


class GameStatus(StrEnum):
    SCHEDULED = "scheduled"  # no pitch thrown yet: includes warm-up and a delayed start
    PLAYING = "playing"
    SUSPENDED = "suspended"  # on its first day's listing, for good, even once it is finished
    FINAL = "final"
    POSTPONED = "postponed"
    CANCELLED = "cancelled"
    UNKNOWN = "unknown"


class Weather(NamedTuple):
    """The first three fields are those of `GAME`. The others are MLB's words, or empty."""

    temperature: float = math.nan
    wind: float = 0.0
    indoors: bool = False
    sky: str = ""  # such as "Partly Cloudy", "Drizzle" or "Roof Closed"
    wind_text: str = ""  # such as "9 mph, L To R"


class Player(NamedTuple):
    id: int
    name: str
    bats: Hand = Hand.UNKNOWN
    throws: Hand = Hand.UNKNOWN
    pitcher: bool = False  # by his primary position; a two-way player is not


class Team(NamedTuple):
    id: int
    name: str
    abbreviation: str


_CONDITIONS = [
    ("game", "i8"),
    ("day", "i4"),
    ("park", "i8"),
    ("number", "i1"),  # 2 for the second game of a doubleheader, otherwise 1
    ("start", "i2"),  # minutes after midnight Eastern
    ("night", "?"),
    ("innings", "i1"),  # as scheduled
    ("temperature", "f4"),  # Fahrenheit; NaN when the weather is not known
    ("wind", "f4"),  # mph blowing out; negative blows in; 0 across, indoors or not known
    ("indoors", "?"),
]
_BATTER = [
    ("team", "i8"),
    ("batter", "i8"),
    ("slot", "i1"),  # 1 to 9
    ("position", "i1"),
    ("bats", "i1"),  # Hand
    ("confirmed", "?"),  # in a posted lineup, not a projected one
    ("start_chance", "f4"),  # 1 when confirmed
]

# One row per game, on the day it began. The home side is the one that bats last.
GAME = np.dtype(
    [
        *_CONDITIONS,
        ("home", "i8"),
        ("away", "i8"),
        ("home_pitcher", "i8"),
        ("away_pitcher", "i8"),
        ("home_throws", "i1"),
        ("away_throws", "i1"),
        ("suspended", "?"),  # stopped that day, to be finished on another
    ]
)
# One row per starting batter.
LINEUP = np.dtype([("game", "i8"), ("day", "i4"), *_BATTER])
# One row per batter on a slate, with the starter he faces: all known before first pitch.
SLATE_ROW = np.dtype(
    [*_CONDITIONS, *_BATTER, ("opponent", "i8"), ("home", "?"), ("pitcher", "i8"), ("throws", "i1")]
)
# One row per plate appearance, in the order of its game, on the day it was played.
APPEARANCE = np.dtype(
    [
        ("game", "i8"),
        ("day", "i4"),
        ("park", "i8"),
        ("team", "i8"),
        ("opponent", "i8"),
        ("home", "?"),
        ("resumed", "?"),  # played after a suspension, so `game` began on an earlier day
        ("inning", "i1"),
        ("slot", "i1"),
        ("batter", "i8"),  # the one charged with the outcome
        ("pitcher", "i8"),  # the one who threw the last pitch
        ("bats", "i1"),  # the side he used, never SWITCH
        ("throws", "i1"),
        ("outcome", "i1"),
        ("contact", "i1"),
        ("pitches", "i1"),
        ("swings", "i1"),
        ("whiffs", "i1"),  # misses and foul tips
        ("called_strikes", "i1"),
        # Only MLB's feeds have these three. Each is NaN when it is not known.
        ("exit_speed", "f4"),  # mph, of the ball put in play
        ("launch_angle", "f4"),  # degrees above level
        ("fastball_speed", "f4"),  # mph, of the last pitch if it was a four-seamer or a sinker
        ("batter_born", "i4"),  # a `day`, which History fills in from the register; 0 if unknown
    ]
)
TRACKING = ("exit_speed", "launch_angle", "fastball_speed")


# One row per player or team named in a season's files.
NAME = np.dtype(
    [
        ("id", "i8"),
        ("name", "U40"),
        ("abbreviation", "U3"),  # a team's
        ("bats", "i1"),
        ("throws", "i1"),
        ("pitcher", "?"),
    ]
)
_NO_NAMES = np.zeros(0, NAME)


def blank_appearances(count: int) -> Table:
    """APPEARANCE rows to fill in: zeros, with no tracking measurements."""
    appearances = np.zeros(count, APPEARANCE)
    for column in TRACKING:
        appearances[column] = np.nan
    return appearances


class BattingLine(NamedTuple):
    """One batter's totals in one game."""

    plate_appearances: int = 0
    at_bats: int = 0
    hits: int = 0
    home_runs: int = 0
    walks: int = 0
    strikeouts: int = 0
    hit_by_pitch: int = 0
    sac_bunts: int = 0
    sac_flies: int = 0


LINE = np.dtype([(name, "i2") for name in BattingLine._fields])
_CREDITS = np.array(
    [
        BattingLine(
            plate_appearances=1,
            at_bats=outcome <= Outcome.STRIKEOUT,
            hits=outcome <= Outcome.HOME_RUN,
            home_runs=outcome == Outcome.HOME_RUN,
            walks=outcome in (Outcome.WALK, Outcome.INTENTIONAL_WALK),
            strikeouts=outcome == Outcome.STRIKEOUT,
            hit_by_pitch=outcome == Outcome.HIT_BY_PITCH,
            sac_bunts=outcome == Outcome.SAC_BUNT,
            sac_flies=outcome == Outcome.SAC_FLY,
        )
        for outcome in Outcome
    ],
    dtype="i2",
)


def total_line(outcomes: Table) -> BattingLine:
    """From a count of each Outcome."""
    return BattingLine(*(outcomes @ _CREDITS).tolist())


def where(condition: Table, if_true: Any, if_false: Any) -> Table:
    """`np.where`, whose overloads cost mypy minutes when the result is assigned to a column."""
    chosen: Table = np.where(condition, if_true, if_false)
    return chosen


def joined(tables: Iterable[Table], dtype: np.dtype[Any]) -> Table:
    """End to end. `np.concatenate` compares every column of every table, and is far slower."""
    rows = bytearray().join(np.asarray(table, dtype).tobytes() for table in tables)
    return np.frombuffer(rows, dtype)


def find(keys: Table, wanted: Table) -> NDArray[np.intp]:
    """Where each wanted value stands among `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    order = keys.argsort(kind="stable")
    ascending = keys[order]
    places = ascending[:-1].searchsorted(wanted)
    return where(ascending[places] == wanted, order[places], -1)


_SCRAMBLER = np.int64(0x5851F42D4C957F2D)


def find_batters(table: Table, wanted: Table) -> NDArray[np.intp]:
    """Where each wanted row's game and batter stand in `table`, or -1."""
    # Looking up one hash of both ids is quicker. The product is meant to overflow.
    keys, sought = (rows["game"] * _SCRAMBLER + rows["batter"] for rows in (table, wanted))
    return find(keys, sought)


def batting_lines(appearances: Table, wanted: Table) -> Table:
    """A LINE for each distinct game and batter in `wanted`; zeros for one who did not bat."""
    owner, kinds = find_batters(wanted, appearances), len(Outcome)
    cells = (owner * kinds + appearances["outcome"])[owner >= 0]
    counts = np.bincount(cells, minlength=len(wanted) * kinds).reshape(-1, kinds)
    totals: Table = (counts.astype("i2") @ _CREDITS).view(LINE).reshape(-1)
    return totals


@dataclass(frozen=True, eq=False)
class Slate:
    """The batters who may start on a day, a SLATE_ROW each."""

    date: datetime.date
    batters: Table

    @classmethod
    def of(cls, day: datetime.date, games: Table, lineups: Table) -> Self:
        game = games[find(games["game"], lineups["game"])]
        batters = np.zeros(len(lineups), SLATE_ROW)
        for source, fields in ((game, _CONDITIONS), (lineups, _BATTER)):
            for name, _ in fields:
                batters[name] = source[name]
        home = batters["home"] = lineups["team"] == game["home"]
        batters["opponent"] = where(home, game["away"], game["home"])
        batters["pitcher"] = where(home, game["away_pitcher"], game["home_pitcher"])
        batters["throws"] = where(home, game["away_throws"], game["home_throws"])
        return cls(day, batters)


@dataclass(frozen=True, eq=False)
class GameTables:
    """What happened in some games: one game, one day or a whole season."""

    games: Table  # GAME
    lineups: Table  # LINEUP
    appearances: Table  # APPEARANCE
    names: Table = field(default_factory=lambda: _NO_NAMES, kw_only=True)  # only from Retrosheet

    @staticmethod
    def join(parts: Sequence[GameTables]) -> GameTables:
        return GameTables(
            joined((part.games for part in parts), GAME),
            joined((part.lineups for part in parts), LINEUP),
            joined((part.appearances for part in parts), APPEARANCE),
        )

    @property
    def tables(self) -> tuple[Table, Table, Table]:
        return self.games, self.lineups, self.appearances

    def days(self) -> Iterator[Day]:
        """Each day on which anything was played, oldest first."""
        tables = [table.take(np.argsort(table["day"], kind="stable")) for table in self.tables]
        days = np.union1d(self.games["day"], self.appearances["day"])
        cuts = [np.split(table, np.searchsorted(table["day"], days[1:])) for table in tables]
        for day, games, lineups, appearances in zip(days.tolist(), *cuts, strict=False):
            yield Day(games, lineups, appearances, datetime.date.fromordinal(day))


@dataclass(frozen=True, eq=False)
class Day(GameTables):
    """A finished day."""

    date: datetime.date

    @cached_property
    def slate(self) -> Slate:
        """The day as it looked once every lineup was posted."""
        return Slate.of(self.date, self.games, self.lineups)

    @cached_property
    def lines(self) -> Table:
        """The LINE of each batter on `slate`."""
        return batting_lines(self.appearances, self.lineups)
