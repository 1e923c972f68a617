"""Batting and pitching statistics from the stored games, as they stood on a day's morning."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from itertools import chain, takewhile
from typing import NamedTuple

import numpy as np

from picker.baseball import Hand, Outcome, Table, total_line
from picker.store.cache.appearance_index import AppearanceIndex, Columns

WEEK, FORTNIGHT = 7, 15  # games
RECENT_STARTS = 10  # behind a batter's usual slot and a pitcher's usual length
_BASES = {Outcome.SINGLE: 1, Outcome.DOUBLE: 2, Outcome.TRIPLE: 3, Outcome.HOME_RUN: 4}
_MATCHUP = ("batter", "pitcher", "outcome", "game")
_ALL = (*_MATCHUP, "day", "opponent", "slot", "inning", "throws", "pitches", "relief", "first_trip")


class Line(NamedTuple):
    """What a batter did, or what pitchers allowed. A rate is None if it has nothing to go on."""

    games: int  # with a plate appearance
    plate_appearances: int
    at_bats: int
    hits: int
    home_runs: int
    walks: int
    strikeouts: int
    average: float | None
    on_base: float | None
    slugging: float | None
    hit_rate: float | None  # per plate appearance, as is the next
    strikeout_rate: float | None


@dataclass(frozen=True)
class Batting:
    season: Line
    last_season: Line
    last_7: Line
    last_15: Line
    games_with_hit: int
    hitting_streak: int
    against_hand: Line | None  # the starter's, this season; None if that is not known
    against_hand_last_season: Line | None
    usual_slot: int | None
    starts_in_slot: int
    recent_starts: int


class UsualStart(NamedTuple):
    """The medians of a pitcher's latest starts."""

    starts: int
    batters_faced: int
    pitches: int | None
    last_inning: int


@dataclass(frozen=True)
class Pitching:
    season: Line
    last_season: Line
    usual_start: UsualStart | None


class HeadToHead(NamedTuple):
    line: Line
    seasons: list[int]  # every season that was searched


def _where(rows: Columns, chosen: Table) -> Columns:
    places = np.flatnonzero(chosen)
    return {name: column.take(places) for name, column in rows.items()}


def _count_games(rows: Columns) -> int:
    return int(np.count_nonzero(np.bincount(rows["game"])))


def _rate(successes: int, tries: int) -> float | None:
    return successes / tries if tries else None


def _line(*seasons: Columns) -> Line:
    outcomes = np.bincount(np.concatenate([s["outcome"] for s in seasons]), minlength=len(Outcome))
    total = total_line(outcomes)
    bases = sum(worth * int(outcomes[outcome]) for outcome, worth in _BASES.items())
    free = total.walks + total.hit_by_pitch
    return Line(
        sum(map(_count_games, seasons)),
        total.plate_appearances,
        total.at_bats,
        total.hits,
        total.home_runs,
        total.walks,
        total.strikeouts,
        _rate(total.hits, total.at_bats),
        _rate(total.hits + free, total.at_bats + free + total.sac_flies),
        _rate(bases, total.at_bats),
        _rate(total.hits, total.plate_appearances),
        _rate(total.strikeouts, total.plate_appearances),
    )


def _last_games(rows: Columns, count: int) -> Columns:
    games = sorted(set(rows["game"].tolist()))[-count:]
    return _where(rows, rows["game"] >= min(games, default=0))


def _hitting_streak(rows: Columns) -> int:
    """By the official rule: a game without an at-bat or a sacrifice fly does not end it."""
    with_hit = set(rows["game"][rows["outcome"] <= Outcome.HOME_RUN].tolist())
    counted = set(rows["game"][rows["outcome"] <= Outcome.SAC_FLY].tolist())
    return len(list(takewhile(with_hit.__contains__, sorted(counted, reverse=True))))


def _starts(rows: Columns) -> list[tuple[int, int, int]]:
    """The batters faced, pitches and last inning of each of one pitcher's starts."""
    games = sorted(set(rows["game"][~rows["relief"]].tolist()))
    starts = (_where(rows, rows["game"] == game) for game in games[-RECENT_STARTS:])
    return [(len(s["game"]), int(s["pitches"].sum()), int(s["inning"].max())) for s in starts]


class Stats:
    """Nothing played on or after `day` counts."""

    def __init__(self, index: AppearanceIndex, day: date) -> None:
        self._index, self._day = index, day
        season = index.read(day.year, *_ALL)
        self._season = _where(season, season["day"] < day.toordinal())
        self._last_season = index.read(day.year - 1, *_ALL)
        self.games = _count_games(self._season)
        self.league = _line(self._season if self.games else self._last_season)

    def _of(self, column: str, who: int) -> tuple[Columns, Columns]:
        now, before = self._season, self._last_season
        return _where(now, now[column] == who), _where(before, before[column] == who)

    def batting(self, batter_id: int, against: Hand = Hand.UNKNOWN) -> Batting:
        rows, earlier = self._of("batter", batter_id)
        slots = [*earlier["slot"][earlier["first_trip"]], *rows["slot"][rows["first_trip"]]]
        latest_first = [int(slot) for slot in slots[::-1][:RECENT_STARTS]]
        usual_slot = max(latest_first, key=latest_first.count, default=None)
        against_hand, against_hand_earlier = (
            _line(_where(each, each["throws"] == against)) if against else None
            for each in (rows, earlier)
        )
        return Batting(
            _line(rows),
            _line(earlier),
            _line(_last_games(rows, WEEK)),
            _line(_last_games(rows, FORTNIGHT)),
            _count_games(_where(rows, rows["outcome"] <= Outcome.HOME_RUN)),
            _hitting_streak(rows),
            against_hand,
            against_hand_earlier,
            usual_slot,
            latest_first.count(usual_slot or 0),
            len(latest_first),
        )

    def pitching(self, pitcher_id: int) -> Pitching:
        rows, earlier = self._of("pitcher", pitcher_id)
        usual = None
        if starts := [*_starts(earlier), *_starts(rows)][-RECENT_STARTS:]:
            faced, pitches, inning = np.sort(starts, axis=0)[len(starts) // 2].tolist()
            usual = UsualStart(len(starts), faced, pitches or None, inning)
        return Pitching(_line(rows), _line(earlier), usual)

    def bullpen(self, team_id: int) -> Pitching:
        """Everyone who has pitched for the team after its starter."""
        now, before = (_where(rows, rows["relief"]) for rows in self._of("opponent", team_id))
        return Pitching(_line(now), _line(before), None)

    def head_to_head(self, pairs: Collection[tuple[int, int]]) -> dict[tuple[int, int], HeadToHead]:
        """For each batter and pitcher, over every stored season. Each season is read once."""
        if not pairs:
            return {}
        year = self._day.year
        older = (self._index.read(y, *_MATCHUP) for y in [*self._index.years] if y < year - 1)
        met: dict[tuple[int, int], list[Columns]] = {pair: [] for pair in pairs}
        for rows in chain(older, (self._last_season, self._season)):
            for batter, pitcher in met:
                chosen = (rows["batter"] == batter) & (rows["pitcher"] == pitcher)
                met[batter, pitcher].append(_where(rows, chosen))
        seasons = [y for y in self._index.years if y < year or (y == year and self.games)]
        return {pair: HeadToHead(_line(*rows), seasons) for pair, rows in met.items()}
