"""What picker asks of a league: real, replayed or simulated."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple, Protocol

from picker.baseball import BattingLine, GameStatus, GameTables, Player, Team, Weather
from picker.errors import PickerError

type Map = Callable[..., Iterable[GameTables]]  # the built-in `map`, or a process pool's


class SourceError(PickerError):
    """A source could not be reached, or answered with something unusable. Worth trying later."""


class BlockedError(SourceError):
    """MLB refuses this machine, so trying again from it will not help."""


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
    park_name: str = ""


class Schedule(list[Listing]):
    """Listings, and the date and game of each entry that could not be read (0 if not even that)."""

    def __init__(
        self, listings: Iterable[Listing] = (), unreadable: Iterable[tuple[date, int]] = ()
    ) -> None:
        super().__init__(listings)
        self.unreadable = frozenset(unreadable)

    def may_hide(self, day: date, game: int) -> bool:
        """Whether a game that is not listed may only be unreadable, rather than removed."""
        return (day, game) in self.unreadable or (day, 0) in self.unreadable


@dataclass(frozen=True)
class BoxScore:
    """One reading of a game."""

    status: GameStatus  # of the whole game now; PLAYING while a ruling is pending
    lines: dict[int, BattingLine]  # by batter, without any play after a suspension
    play: GameTables  # resumed plate appearances carry the day on which they were played
    players: list[Player]
    unreadable: frozenset[int] = frozenset()  # batters whose line is not known: never a Pass
    complete: bool = True  # False if `play` or `lines` lacks something, so it is worth rereading


class Register(NamedTuple):
    links: dict[int, int]  # MLB's id for each of Retrosheet's player ids
    births: dict[int, date]  # by MLB's id


class League(Protocol):
    """Every method raises SourceError when it cannot answer."""

    def opening_day(self, year: int) -> date | None:
        """None until that season's calendar is published."""

    def schedule(self, first: date, last: date) -> Schedule:
        """Days within one year. It has no lineups, weather or teams' abbreviations."""

    def slate(self, day: date) -> Schedule:
        """One day's games with their probables, posted lineups and weather."""

    def box_score(self, game: int) -> BoxScore:
        """For a game in progress, the lines so far."""

    def teams(self, year: int) -> list[Team]: ...

    def players(self, ids: Collection[int]) -> list[Player]: ...

    def season_players(self, year: int) -> list[Player]:
        """Everyone on a team that season; empty when not known."""
        return []

    def roster(self, team: int) -> set[int]:
        """The active players; empty when not known."""

    def past_season(self, year: int) -> GameTables | None:
        """A whole finished season under its archive's ids, or None if it is not published."""

    def past_seasons(
        self, years: Iterable[int], map_files: Map = map
    ) -> Iterator[tuple[int, GameTables | SourceError | None]]:
        """Each year in turn with its `past_season`, or with the error that would have raised."""
        for year in years:
            try:
                yield year, self.past_season(year)
            except SourceError as error:
                yield year, error

    def server_time(self) -> datetime | None:
        """The time that MLB gave with its latest answer, if there has been one."""
        return None

    def register(self) -> Register:
        """Who is who between Retrosheet and MLB, and when each was born."""
