"""A simulated season as the public sees it at a given moment."""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

import numpy as np

from picker.baseball import EASTERN, PITCHER, GameStatus, GameTables, Table, Weather
from picker.sources.league import BoxScore, LineupPlayer, Listing, Side
from picker.sources.lines import lines_by_batter
from picker.sources.simulated.season import Season
from picker.sources.simulated.talents import FIRST_TEAM, REGULARS, Talents

_HOUR = timedelta(hours=1)
_PROBABLES_LEAD = 30 * _HOUR
_LINEUP_LEADS = (3 * _HOUR, 4 * _HOUR, 2 * _HOUR, 3.5 * _HOUR, 2.5 * _HOUR)  # through the clubs
_POSTPONEMENT_LEAD = _HOUR
_GAME_LENGTH, _HALF_A_GAME = 2.75 * _HOUR, 1.5 * _HOUR
_RESUMPTION = 11 * 60  # minutes after midnight, so that it is over before that day's own game
_ALWAYS = datetime.min.replace(tzinfo=UTC)


class _Entry(NamedTuple):
    """One line of the schedule."""

    place: int  # of its game in the season
    listing: Listing
    statuses: list[
        tuple[datetime, GameStatus]
    ]  # each from its time on, latest first; unlisted before

    def status(self, now: datetime) -> GameStatus | None:
        for since, status in self.statuses:
            if since <= now:
                return status
        return None


def _moment(day: int, minutes: int) -> datetime:
    midnight = datetime.fromordinal(day).replace(tzinfo=EASTERN)
    return (midnight + timedelta(minutes=minutes)).astimezone(UTC)


class Listings:
    def __init__(self, talents: Talents, season: Season) -> None:
        self._talents, self._play = talents, season.play
        games = season.play.games
        self._ends = np.searchsorted(season.play.appearances["game"], games["game"], "right")
        self._by_day: dict[int, list[_Entry]] = defaultdict(list)
        self._sittings: list[list[_Entry]] = []  # by game: when it is really played
        for place, (game, postponed, resumes_on) in enumerate(zip(*season.calendar, strict=True)):
            self._list(place, game, postponed, int(resumes_on))

    def _list(self, place: int, game: Table, postponed: bool, resumes_on: int) -> None:
        day, start = int(game["day"]), int(game["start"])
        home, away = (self._talents.teams[game[side] - FIRST_TEAM] for side in ("home", "away"))
        usual = Listing(
            date=date.fromordinal(day),
            game=int(game["game"]),
            status=GameStatus.SCHEDULED,
            starts_at=_moment(day, start),
            time_set=True,
            number=int(game["number"]),
            night=bool(game["night"]),
            innings=int(game["innings"]),
            park=int(game["park"]),
            resumed=False,
            weather=Weather(),
            home=Side(home, None, ()),
            away=Side(away, None, ()),
        )

        def add(listing: Listing, since: datetime, *later: tuple[timedelta, GameStatus]) -> _Entry:
            changes = [(listing.starts_at + delay, status) for delay, status in reversed(later)]
            entry = _Entry(place, listing, [*changes, (since, listing.status)])
            self._by_day[listing.date.toordinal()].append(entry)
            return entry

        def moved(to: int, start: int) -> Listing:
            return replace(usual, date=date.fromordinal(to), starts_at=_moment(to, start), number=1)

        listed, begins = _ALWAYS, (timedelta(), GameStatus.PLAYING)
        if postponed:
            rainout = add(
                moved(day - 1, start), listed, (-_POSTPONEMENT_LEAD, GameStatus.POSTPONED)
            )
            listed = rainout.statuses[0][0]
        if game["suspended"]:
            begun = add(usual, listed, begins, (_HALF_A_GAME, GameStatus.SUSPENDED))
            rest = replace(
                moved(resumes_on, _RESUMPTION), resumed=True, status=GameStatus.SUSPENDED
            )
            finished = add(rest, begun.statuses[0][0], begins, (_HALF_A_GAME, GameStatus.FINAL))
            self._sittings.append([begun, finished])
        else:
            self._sittings.append([add(usual, listed, begins, (_GAME_LENGTH, GameStatus.FINAL))])

    def on(self, day: int, now: datetime, *, detailed: bool) -> list[Listing]:
        listings = []
        for entry in self._by_day.get(day, ()):
            if status := entry.status(now):
                listing = self._detailed(entry, now) if detailed else entry.listing
                same = status is listing.status
                listings.append(listing if same else replace(listing, status=status))
        return listings

    def _lineups(self, place: int) -> Table:
        return self._play.lineups[2 * REGULARS * place : 2 * REGULARS * (place + 1)]

    def _detailed(self, entry: _Entry, now: datetime) -> Listing:
        listing, game = entry.listing, self._play.games[entry.place]
        ahead, players = listing.starts_at - now, self._talents.players
        if ahead > _PROBABLES_LEAD:
            return listing
        card = self._lineups(entry.place)[["batter", "position"]].tolist()

        def side(plain: Side, pitcher: int, nine: list[tuple[int, int]]) -> Side:
            posted = ahead <= _LINEUP_LEADS[plain.team.id % len(_LINEUP_LEADS)]
            lineup = (LineupPlayer(who, players[who].name, at) for who, at in nine if posted)
            return Side(
                plain.team, LineupPlayer(pitcher, players[pitcher].name, PITCHER), (*lineup,)
            )

        away = side(listing.away, int(game["away_pitcher"]), card[:REGULARS])
        home = side(listing.home, int(game["home_pitcher"]), card[REGULARS:])
        weather = Weather(float(game["temperature"]), float(game["wind"]), bool(game["indoors"]))
        known = weather if home.lineup or away.lineup else Weather()
        return replace(listing, home=home, away=away, weather=known)

    def box_score(self, place: int, now: datetime) -> BoxScore:
        begun = [entry for entry in self._sittings[place] if entry.listing.starts_at <= now]
        if not begun:
            return BoxScore(GameStatus.SCHEDULED, {}, GameTables.join([]), [])
        latest = begun[-1]
        status, starts_at = latest.status(now) or GameStatus.UNKNOWN, latest.listing.starts_at
        plays = self._play.appearances[self._ends[place - 1] if place else 0 : self._ends[place]]
        games = self._play.games[place : place + 1].copy()
        first_day = len(plays) - np.count_nonzero(plays["resumed"])
        first, last = (first_day, len(plays)) if latest.listing.resumed else (0, first_day)
        progress = min(1, (now - starts_at) / (latest.statuses[0][0] - starts_at))
        plays = plays[: first + int(progress * (last - first))]
        if status is GameStatus.PLAYING and not latest.listing.resumed:
            games["suspended"] = False
        lineups = self._lineups(place)
        lines = lines_by_batter(plays[:first_day])
        people = {*lineups["batter"].tolist(), *lines, *plays["pitcher"].tolist()}
        players = [self._talents.players[person] for person in people]
        return BoxScore(status, lines, GameTables(games, lineups, plays), players)
