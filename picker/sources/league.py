"""What the daily job asks of a league, real or simulated."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple, Protocol

from picker.baseball import BattingLine, GameStatus, GameTables, Player, Team, Weather
from picker.errors import PickerError


class SourceError(PickerError):
    """A source could not be reached, or answered with something unusable. Worth trying later."""


class LineupPlayer(NamedTuple):
    id: int
    name: str
    position: int


class Side(NamedTuple):
    team: Team
    pitcher: LineupPlayer | None  # the probable
    lineup: tuple[LineupPlayer, ...]  # in batting order; empty until posted


@dataclass(frozen=True)
class Listing:
    """A regular-season game as listed under one date. A game can be listed under several."""

    date: date
    game: int
    status: GameStatus
    starts_at: datetime  # a dummy unless `time_set`
    time_set: bool
    number: int
    night: bool
    innings: int
    park: int
    resumed: bool  # the rest of a game begun on an earlier day: never a pick
    weather: Weather
    home: Side
    away: Side


@dataclass(frozen=True)
class BoxScore:
    """One reading of a game."""

    status: GameStatus  # of the whole game now; PLAYING while a ruling is pending
    lines: dict[int, BattingLine]  # by batter, without any play after a suspension
    play: GameTables  # resumed plate appearances carry the day on which they were played
    players: list[Player]


class Register(NamedTuple):
    links: dict[int, int]  # MLB's id for each of Retrosheet's player ids
    births: dict[int, date]  # by MLB's id


class League(Protocol):
    """Every method raises SourceError when it cannot answer."""

    def opening_day(self, year: int) -> date | None:
        """None until that season's calendar is published."""

    def schedule(self, first: date, last: date) -> list[Listing]:
        """Dates, teams and statuses for a range of days within one year; no lineups or weather."""

    def slate(self, day: date) -> list[Listing]:
        """One day's games with their probables, posted lineups and weather."""

    def box_score(self, game: int) -> BoxScore: ...

    def players(self, ids: Collection[int]) -> list[Player]: ...

    def roster(self, team: int) -> set[int]:
        """The active players; empty when not known."""

    def past_season(self, year: int) -> GameTables | None:
        """A whole finished season under its archive's ids, or None if it is not published."""

    def register(self) -> Register:
        """Who is who between Retrosheet and MLB, and when each was born."""
