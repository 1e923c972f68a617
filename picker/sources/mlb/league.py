"""Which request answers which question."""

from collections.abc import Callable, Collection
from datetime import date
from functools import partial
from typing import TypeVar

from picker.baseball import GameTables, Player
from picker.errors import PickerError
from picker.sources.http import MEGABYTE, Client, NotFoundError
from picker.sources.league import BoxScore, Listing, Register, SourceError
from picker.sources.mlb.feed import read_feed
from picker.sources.mlb.fields import MALFORMED, Json, array, read_player, whole
from picker.sources.mlb.schedule import read_schedule
from picker.sources.register import read_register
from picker.sources.retrosheet import read_zip

MOST_SEASON_BYTES = 64 * MEGABYTE  # a season's zip is under 3
MOST_REGISTER_BYTES = 256 * MEGABYTE
_PEOPLE_A_REQUEST = 100
_SCHEDULE = "/api/v1/schedule?sportId=1"

Answer = TypeVar("Answer")


class MajorLeague:
    def __init__(
        self, mlb_url: str, retrosheet_url: str, register_url: str, requests_per_second: float
    ) -> None:
        self._api, self._retrosheet, self._register = (
            Client(url, requests_per_second) for url in (mlb_url, retrosheet_url, register_url)
        )

    def close(self) -> None:
        for client in (self._api, self._retrosheet, self._register):
            client.close()

    def _ask(self, what: str, path: str, read: Callable[[Json], Answer]) -> Answer:
        answer = self._api.json(what, path)
        try:
            return read(answer)
        except MALFORMED:
            raise SourceError(
                f"MLB sent {what} in a form that picker cannot read. If this lasts, upgrade picker."
            ) from None

    def opening_day(self, year: int) -> date | None:
        path = f"/api/v1/seasons/{year}?sportId=1"
        try:
            return self._ask(f"the {year} calendar", path, partial(_opening_day, year))
        except NotFoundError:
            return None

    def schedule(self, first: date, last: date) -> list[Listing]:
        path = f"{_SCHEDULE}&startDate={first}&endDate={last}&hydrate=team"
        return self._listings(path, first, last) if first <= last else []

    def slate(self, day: date) -> list[Listing]:
        path = f"{_SCHEDULE}&date={day}&hydrate=lineups,probablePitcher,team,weather"
        return self._listings(path, day, day)

    def _listings(self, path: str, first: date, last: date) -> list[Listing]:
        listings = self._ask("the schedule", path, read_schedule)
        wanted = [listing for listing in listings if first <= listing.date <= last]
        if listings and not wanted:
            raise SourceError("MLB sent the schedule of other days than asked. Try again later.")
        return wanted

    def box_score(self, game: int) -> BoxScore:
        path = f"/api/v1.1/game/{game}/feed/live"
        return self._ask(f"game {game}", path, partial(read_feed, game))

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

    def roster(self, team: int) -> set[int]:
        try:
            return self._ask("a roster", f"/api/v1/teams/{team}/roster/active", _roster)
        except NotFoundError:
            return set()

    def past_season(self, year: int) -> GameTables | None:
        name = f"{year}eve.zip"
        try:
            data = self._retrosheet.zip(f"the {year} season", f"/{name}", MOST_SEASON_BYTES)
        except NotFoundError:
            return None
        try:
            seasons = read_zip(name, data)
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
    return [read_player(person) for person in array(answer["people"])]


def _roster(answer: Json) -> set[int]:
    members = answer.get("roster", []) if "teamId" in answer else answer["roster"]
    return {whole(member["person"]["id"]) for member in array(members)}
