"""MLB's schedule, read into listings."""

import logging
from contextlib import suppress
from datetime import date

from picker.baseball import PITCHER, GameStatus, Team
from picker.sources.league import LineupPlayer, Listing, Side
from picker.sources.mlb.fields import (
    LINEUP_SIZE,
    MALFORMED,
    Json,
    array,
    batting_position,
    moment,
    read_name,
    read_status,
    read_weather,
    text,
    whole,
)

_log = logging.getLogger(__name__)


def read_schedule(schedule: Json) -> list[Listing]:
    """The regular-season entries. A malformed one is left out, unless all of them are."""
    listings: dict[tuple[date, int], Listing] = {}
    malformed = 0
    for listed in array(schedule["dates"]):
        day = date.fromisoformat(listed["date"])
        for entry in array(listed["games"]):
            try:
                if text(entry["gameType"]) == "R":
                    _keep(listings, _listing(day, entry))
            except MALFORMED:
                malformed += 1
                _log.info("Left out an unreadable entry in the schedule of %s.", day)
    if malformed and not listings:
        raise ValueError("no entry can be read")
    return list(listings.values())


def _keep(listings: dict[tuple[date, int], Listing], listing: Listing) -> None:
    """A game put off until later the same day is listed twice: keep the one to be played."""
    key = (listing.date, listing.game)
    if key not in listings or listings[key].status is GameStatus.POSTPONED:
        listings[key] = listing


def _listing(day: date, entry: Json) -> Listing:
    # Once finished, a suspended game says Final on both days. `resumeDate` does not mark the
    # first of them, as the ordinary game after a resumption has that too.
    suspended = entry.get("resumeGameDate")
    return Listing(
        date=day,
        game=whole(entry["gamePk"]),
        status=GameStatus.SUSPENDED if suspended else read_status(entry["status"]),
        starts_at=moment(entry["gameDate"]),
        time_set=not entry["status"].get("startTimeTBD"),
        number=whole(entry.get("gameNumber", 1), highest=3),
        night=entry.get("dayNight") != "day",
        innings=whole(entry.get("scheduledInnings", 9), highest=9),
        park=whole(entry.get("venue", {}).get("id", 0), lowest=0),
        resumed=bool(entry.get("resumedFrom") or entry.get("resumedFromDate")),
        weather=read_weather(entry.get("weather")),
        home=_side(day, entry, "home"),
        away=_side(day, entry, "away"),
    )


def _side(day: date, entry: Json, side: str) -> Side:
    team = entry["teams"][side]["team"]
    name = text(team.get("name") or f"Team {team['id']}")
    abbreviation = text(team.get("abbreviation") or name)
    pitcher, lineup = None, []
    with suppress(*MALFORMED):  # not announced
        probable = entry["teams"][side]["probablePitcher"]
        pitcher = LineupPlayer(whole(probable["id"]), read_name(probable), PITCHER)
    with suppress(*MALFORMED):  # not posted
        lineup = [_starter(day, person) for person in entry["lineups"][f"{side}Players"]]
    if not len(lineup) == len({starter.id for starter in lineup}) == LINEUP_SIZE:
        lineup = []
    return Side(Team(whole(team["id"]), name, abbreviation), pitcher, tuple(lineup))


def _starter(day: date, person: Json) -> LineupPlayer:
    position = batting_position(person.get("primaryPosition"), day)
    return LineupPlayer(whole(person["id"]), read_name(person), position)
