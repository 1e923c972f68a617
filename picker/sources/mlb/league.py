"""Which request answers which question."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import date, datetime
from functools import partial
from itertools import islice

from picker.baseball import GameTables, Player, Team
from picker.errors import PickerError
from picker.sources.http import (
    MEGABYTE,
    Client,
    ForbiddenError,
    NotAcceptableError,
    NotFoundError,
    in_background,
)
from picker.sources.league import (
    BlockedError,
    BoxScore,
    League,
    Map,
    Register,
    Schedule,
    SourceError,
)
from picker.sources.mlb.feed import read_feed
from picker.sources.mlb.fields import (
    MALFORMED,
    Json,
    array,
    read_player,
    read_team,
    readable,
    whole,
)
from picker.sources.mlb.schedule import read_schedule
from picker.sources.register import read_register
from picker.sources.retrosheet import read_zip

MOST_SEASON_BYTES = 16 * MEGABYTE  # a season's zip is under 3
MOST_REGISTER_BYTES = 128 * MEGABYTE
_PEOPLE_A_REQUEST = 100
_SEASONS_AT_ONCE = 3
_SCHEDULE = "/api/v1/schedule?sportId=1"


class MajorLeague(League):
    def __init__(
        self, mlb_url: str, retrosheet_url: str, register_url: str, requests_per_second: float
    ) -> None:
        self._api, self._retrosheet, self._register = (
            Client(url, requests_per_second) for url in (mlb_url, retrosheet_url, register_url)
        )

    def close(self) -> None:
        for client in (self._api, self._retrosheet, self._register):
            client.close()

    def _ask[Answer](self, what: str, path: str, read: Callable[[Json], Answer]) -> Answer:
        try:
            answer = self._api.json(what, path)
        except NotAcceptableError:
            raise BlockedError(
                "MLB refuses requests from this machine (HTTP 406), as it does from rented "
                "servers. Run picker on a computer at home."
            ) from None
        try:
            return read(answer)
        except MALFORMED:
            raise SourceError(
                f"MLB sent {what} in a form that picker cannot read. If this lasts, upgrade picker."
            ) from None

    def server_time(self) -> datetime | None:
        return self._api.server_time

    def opening_day(self, year: int) -> date | None:
        path = f"/api/v1/seasons/{year}?sportId=1"
        try:
            return self._ask(f"the {year} calendar", path, partial(_opening_day, year))
        except NotFoundError:
            return None

    def schedule(self, first: date, last: date) -> Schedule:
        path = f"{_SCHEDULE}&startDate={first}&endDate={last}"
        return self._listings(path, first, last) if first <= last else Schedule()

    def slate(self, day: date) -> Schedule:
        path = f"{_SCHEDULE}&date={day}&hydrate=lineups,probablePitcher,team,weather"
        return self._listings(path, day, day)

    def _listings(self, path: str, first: date, last: date) -> Schedule:
        listings = self._ask("the schedule", path, lambda it: read_schedule(it, self.server_time()))
        wanted = [listing for listing in listings if first <= listing.date <= last]
        if listings and not wanted:
            raise SourceError("MLB sent the schedule of other days than asked. Try again later.")
        return Schedule(wanted, listings.unreadable)

    def box_score(self, game: int) -> BoxScore:
        path = f"/api/v1.1/game/{game}/feed/live"
        return self._ask(f"game {game}", path, partial(read_feed, game))

    def teams(self, year: int) -> list[Team]:
        return self._ask("the teams", f"/api/v1/teams?sportId=1&season={year}", _teams)

    def players(self, ids: Collection[int]) -> list[Player]:
        known = sorted({int(player) for player in ids if player > 0})
        players = []
        for first in range(0, len(known), _PEOPLE_A_REQUEST):
            batch = ",".join(map(str, known[first : first + _PEOPLE_A_REQUEST]))
            try:
                players += self._ask(
                    "players' details", f"/api/v1/people?personIds={batch}", _people
                )
            except NotFoundError:
                continue
        return players

    def season_players(self, year: int) -> list[Player]:
        return self._ask("the players", f"/api/v1/sports/1/players?season={year}", _people)

    def roster(self, team: int) -> set[int]:
        try:
            return self._ask("a roster", f"/api/v1/teams/{team}/roster/active", _roster)
        except NotFoundError:
            return set()

    def past_season(self, year: int) -> GameTables | None:
        return self._download_season(year, map)

    def past_seasons(
        self, years: Iterable[int], map_files: Map = map
    ) -> Iterator[tuple[int, GameTables | SourceError | None]]:
        """The next seasons are downloaded and parsed while the caller works on this one."""

        def fetch(year: int) -> tuple[int, GameTables | SourceError | None]:
            try:
                return year, self._download_season(year, map_files)
            except SourceError as error:
                return year, error

        started = (in_background(partial(fetch, year)) for year in years)
        ahead = deque(islice(started, _SEASONS_AT_ONCE))
        while ahead:
            season = ahead.popleft().result()
            ahead.extend(islice(started, 1))
            yield season

    def _download_season(self, year: int, map_files: Map) -> GameTables | None:
        name = f"{year}eve.zip"
        try:
            data = self._retrosheet.zip(f"the {year} season", f"/{name}", MOST_SEASON_BYTES)
        except NotFoundError, ForbiddenError:  # a web server may say either of a missing file
            return None
        try:
            seasons = read_zip(name, data, map_files)
        except PickerError as error:
            raise SourceError(f"Retrosheet's download is unusable: {error}") from None
        if year not in seasons:
            raise SourceError(f"Retrosheet's {name} holds no games of {year}. Try again later.")
        return seasons[year]

    def register(self) -> Register:
        return read_register(self._register.zip("the player register", "", MOST_REGISTER_BYTES))


def _opening_day(year: int, answer: Json) -> date | None:
    starts = [season.get("regularSeasonStartDate") for season in array(answer["seasons"])]
    days = [date.fromisoformat(start) for start in starts if start]
    return next((day for day in days if day.year == year), None)


def _people(answer: Json) -> list[Player]:
    return readable(read_player, array(answer["people"]))


def _teams(answer: Json) -> list[Team]:
    return readable(read_team, array(answer["teams"]))


def _roster(answer: Json) -> set[int]:
    members = answer.get("roster", []) if "teamId" in answer else answer["roster"]
    return {whole(member["person"]["id"]) for member in array(members)}
