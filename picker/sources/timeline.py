"""A finished season as the public saw it at a given moment, for simulated and replayed leagues."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

import numpy as np

from picker.baseball import PITCHER, GameStatus, GameTables, Player, Table, Team, Weather
from picker.contest.clock import EASTERN
from picker.sources.league import BoxScore, LineupPlayer, Listing, Schedule, Side
from picker.sources.lines import lines_by_batter

GAME_LENGTH = 165  # minutes, unless told otherwise
_HOUR = timedelta(hours=1)
_PROBABLES_LEAD = 30 * _HOUR
_LINEUP_LEADS = (3 * _HOUR, 4 * _HOUR, 2 * _HOUR, 3.5 * _HOUR, 2.5 * _HOUR)  # by team id
_POSTPONEMENT_LEAD = _HOUR
_HALF_A_GAME = 1.5 * _HOUR
_RESUMPTION = 11 * 60  # minutes after midnight, so that it is over before that day's own game
_ALWAYS = datetime.min.replace(tzinfo=UTC)
_NINE = 9

type _Posted = tuple[bool, bool] | None  # the away and home lineups; None before the probables


@dataclass(slots=True)
class _Entry:
    """One line of the schedule."""

    place: int  # of its game in the season
    listing: Listing
    statuses: list[tuple[datetime, GameStatus]]  # latest first; unlisted before the earliest
    shown: dict[tuple[GameStatus, _Posted], Listing] = field(default_factory=dict)

    def status(self, now: datetime) -> GameStatus | None:
        for since, status in self.statuses:
            if since <= now:
                return status
        return None


@lru_cache(maxsize=4096)
def _moment(day: int, minutes: int) -> datetime:
    midnight = datetime.fromordinal(day).replace(tzinfo=EASTERN)
    return (midnight + timedelta(minutes=minutes)).astimezone(UTC)


class Timeline:
    """The tables keep each game's rows together, in the order of `games`, with the away nine first.

    `resumes_on`, `postponed` (first listed for the day before) and `lengths` are by game.
    """

    def __init__(
        self,
        season: GameTables,
        players: Mapping[int, Player],
        teams: Mapping[int, Team],
        *,
        resumes_on: Sequence[int],
        postponed: Sequence[bool] = (),
        lengths: Sequence[timedelta] = (),
        parks: Mapping[int, str] | None = None,
    ) -> None:
        self._season, self._players = season, players
        self._ends = (np.flatnonzero(np.diff(season.appearances["game"], append=0)) + 1).tolist()
        self._by_day: dict[int, list[_Entry]] = defaultdict(list)
        self._sittings: list[list[_Entry]] = []  # by game: when it is really played
        names = season.games.dtype.names or ()
        self._games = [dict(zip(names, row, strict=True)) for row in season.games.tolist()]
        for place, game in enumerate(self._games):
            listing = Listing(
                date=date.fromordinal(game["day"]),
                status=GameStatus.SCHEDULED,
                starts_at=_moment(game["day"], game["start"]),
                time_set=True,
                resumed=False,
                weather=Weather(),
                home=Side(teams[game["home"]], None, ()),
                away=Side(teams[game["away"]], None, ()),
                park_name=(parks or {}).get(game["park"], ""),
                **{name: game[name] for name in ("game", "number", "night", "innings", "park")},
            )
            length = lengths[place] if lengths else timedelta(minutes=GAME_LENGTH)
            self._list(place, listing, length, resumes_on[place], any(postponed[place : place + 1]))

    def _list(
        self, place: int, usual: Listing, length: timedelta, resumes_on: int, postponed: bool
    ) -> None:
        def add(listing: Listing, since: datetime, *later: tuple[timedelta, GameStatus]) -> _Entry:
            changes = [(listing.starts_at + delay, status) for delay, status in reversed(later)]
            entry = _Entry(place, listing, [*changes, (since, listing.status)])
            self._by_day[listing.date.toordinal()].append(entry)
            return entry

        def moved(to: int, start: int) -> Listing:
            return replace(usual, date=date.fromordinal(to), starts_at=_moment(to, start), number=1)

        game, listed, begins = self._games[place], _ALWAYS, (timedelta(), GameStatus.PLAYING)
        if postponed:
            called_off = (-_POSTPONEMENT_LEAD, GameStatus.POSTPONED)
            listed = add(moved(game["day"] - 1, game["start"]), listed, called_off).statuses[0][0]
        end = (_HALF_A_GAME, GameStatus.SUSPENDED)
        if not game["suspended"]:
            end = (length, GameStatus.FINAL)
        sittings = [add(usual, listed, begins, end)]
        if game["suspended"] and resumes_on:
            rest = replace(moved(resumes_on, _RESUMPTION), resumed=True, status=end[1])
            stopped = sittings[0].statuses[0][0]
            sittings.append(add(rest, stopped, begins, (_HALF_A_GAME, GameStatus.FINAL)))
        self._sittings.append(sittings)

    def schedule(self, first: date, last: date, now: datetime) -> Schedule:
        now = now.astimezone(UTC)
        return Schedule(
            self._show(entry, status, None)
            for day in range(first.toordinal(), last.toordinal() + 1)
            for entry in self._by_day.get(day, ())
            if (status := entry.status(now))
        )

    def slate(self, day: date, now: datetime) -> Schedule:
        listings, now = Schedule(), now.astimezone(UTC)
        for entry in self._by_day.get(day.toordinal(), ()):
            if status := entry.status(now):
                ahead, sides = (
                    entry.listing.starts_at - now,
                    (entry.listing.away, entry.listing.home),
                )
                away, home = (_LINEUP_LEADS[side.team.id % len(_LINEUP_LEADS)] for side in sides)
                posted = (ahead <= away, ahead <= home) if ahead <= _PROBABLES_LEAD else None
                listings.append(self._show(entry, status, posted))
        return listings

    def _lineups(self, place: int) -> Table:
        return self._season.lineups[2 * _NINE * place : 2 * _NINE * (place + 1)]

    def _show(self, entry: _Entry, status: GameStatus, posted: _Posted) -> Listing:
        if (status, posted) not in entry.shown:
            listing = self._detailed(entry, posted) if posted else entry.listing
            same = status is listing.status
            entry.shown[status, posted] = listing if same else replace(listing, status=status)
        return entry.shown[status, posted]

    def _detailed(self, entry: _Entry, posted: tuple[bool, bool]) -> Listing:
        listing, game, players = entry.listing, self._games[entry.place], self._players
        card = self._lineups(entry.place)[["batter", "position"]].tolist() if any(posted) else []

        def side(plain: Side, pitcher: int, nine: list[tuple[int, int]]) -> Side:
            lineup = tuple(LineupPlayer(who, players[who].name, at) for who, at in nine)
            return Side(plain.team, LineupPlayer(pitcher, players[pitcher].name, PITCHER), lineup)

        weather = Weather(game["temperature"], game["wind"], game["indoors"])
        return replace(
            listing,
            away=side(listing.away, game["away_pitcher"], card[:_NINE] if posted[0] else []),
            home=side(listing.home, game["home_pitcher"], card[_NINE:] if posted[1] else []),
            weather=weather if any(posted) else Weather(),
        )

    def box_score(self, place: int, now: datetime) -> BoxScore:
        now = now.astimezone(UTC)
        begun = [entry for entry in self._sittings[place] if entry.listing.starts_at <= now]
        if not begun:
            return BoxScore(GameStatus.SCHEDULED, {}, GameTables.join([]), [])
        latest = begun[-1]
        status, starts_at = latest.status(now) or GameStatus.UNKNOWN, latest.listing.starts_at
        plays = self._season.appearances[self._ends[place - 1] if place else 0 : self._ends[place]]
        games = self._season.games[place : place + 1].copy()
        first_day = len(plays) - np.count_nonzero(plays["resumed"])
        first, last = (first_day, len(plays)) if latest.listing.resumed else (0, first_day)
        progress = min(1, (now - starts_at) / (latest.statuses[0][0] - starts_at))
        plays = plays[: first + int(progress * (last - first))]
        if status is GameStatus.PLAYING and not latest.listing.resumed:
            games["suspended"] = False
        lineups = self._lineups(place)
        lines = lines_by_batter(plays[:first_day])
        people = {*lineups["batter"].tolist(), *lines, *plays["pitcher"].tolist()}
        players = [self._players[person] for person in people]
        return BoxScore(status, lines, GameTables(games, lineups, plays), players)
