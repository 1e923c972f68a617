"""MLB's schedule, read into listings."""

from contextlib import suppress
from datetime import UTC, date, datetime, time

from picker.baseball import PITCHER, GameStatus
from picker.contest.clock import EASTERN
from picker.sources.league import LineupPlayer, Listing, Schedule, Side
from picker.sources.mlb import fields
from picker.sources.mlb.fields import LINEUP_SIZE, MALFORMED, Json, array, at, number, text, whole

MOST_ENTRIES = 10_000  # a year has about 3,000, spring training included
_NOON = time(12, tzinfo=EASTERN)


def read_schedule(schedule: Json, now: datetime | None = None) -> Schedule:
    """The regular-season entries. A malformed one is noted and left out, unless all of them are."""
    listings: dict[tuple[date, int], Listing] = {}
    unreadable = set()
    days = array(schedule["dates"])
    if sum(1 + len(fields.items(at(day, "games"))) for day in days) > MOST_ENTRIES:
        raise ValueError("too many entries")
    for listed in days:
        day, entries = date.fromisoformat(listed["date"]), listed.get("games")
        for entry in entries if isinstance(entries, list) else [None]:
            try:
                if _is_regular_season(entry):
                    _keep(listings, _listing(day, entry, now))
            except MALFORMED:
                unreadable.add((day, number(at(entry, "gamePk"))))
    if unreadable and not listings:
        raise ValueError("no entry can be read")
    return Schedule(listings.values(), unreadable)


def _is_regular_season(entry: Json) -> bool:
    if kind := text(entry["gameType"]):
        return kind == "R"
    raise ValueError("no game type")


def _keep(listings: dict[tuple[date, int], Listing], listing: Listing) -> None:
    """A game put off until later the same day is listed twice: keep the one to be played."""
    key = (listing.date, listing.game)
    if key not in listings or listings[key].status is GameStatus.POSTPONED:
        listings[key] = listing


def _listing(day: date, entry: Json, now: datetime | None) -> Listing:
    starts_at = fields.optional_time(entry.get("gameDate"))
    status = fields.read_status(entry.get("status"), bool(now and starts_at and now < starts_at))
    # Once finished, a suspended game says Final on both days. `resumeDate` does not mark the
    # first of them, as the ordinary game after a resumption has that too.
    suspended = entry.get("resumeGameDate")
    return Listing(
        date=day,
        game=whole(entry["gamePk"]),
        status=GameStatus.SUSPENDED if suspended else status,
        starts_at=starts_at or datetime.combine(day, _NOON).astimezone(UTC),
        time_set=bool(starts_at) and not at(entry, "status", "startTimeTBD"),
        number=number(entry.get("gameNumber"), highest=3, default=1),
        night=entry.get("dayNight") != "day",
        innings=number(entry.get("scheduledInnings"), highest=9, default=9),
        park=number(at(entry, "venue", "id")),
        resumed=bool(entry.get("resumedFrom") or entry.get("resumedFromDate")),
        weather=fields.read_weather(entry.get("weather")),
        home=_side(day, entry, "home"),
        away=_side(day, entry, "away"),
        park_name=text(at(entry, "venue", "name")),
    )


def _side(day: date, entry: Json, side: str) -> Side:
    pitcher, lineup = None, []
    with suppress(*MALFORMED):  # not announced
        probable = entry["teams"][side]["probablePitcher"]
        pitcher = LineupPlayer(whole(probable["id"]), fields.read_name(probable), PITCHER)
    with suppress(*MALFORMED):  # not posted
        lineup = [_starter(day, person) for person in entry["lineups"][f"{side}Players"]]
    if not len(lineup) == len({starter.id for starter in lineup}) == LINEUP_SIZE:
        lineup = []
    return Side(fields.read_team(entry["teams"][side]["team"]), pitcher, tuple(lineup))


def _starter(day: date, person: Json) -> LineupPlayer:
    position = fields.batting_position(person.get("primaryPosition"), day)
    return LineupPlayer(whole(person["id"]), fields.read_name(person), position)
