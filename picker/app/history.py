"""A season's picks: day by day, streak by streak, and against the advice and expectation."""

import datetime
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from picker.contest.grading import Result
from picker.contest.season import GradedPick, Season
from picker.context import Context
from picker.store.ledger.season import latest_season_played, read_season


@dataclass
class Streak:
    length: int
    first: datetime.date
    last: datetime.date
    assumed: int = 0
    ended_by: list[str] = field(default_factory=list)  # the batters who missed
    saver_used: datetime.date | None = None
    corrected: bool = False  # `streak set` had a hand in its length
    ended_by_reset: bool = False


class Tally(NamedTuple):
    hits: int
    tries: int  # hits and misses

    @classmethod
    def of(cls, picks: Iterable[GradedPick]) -> Tally:
        results = [pick.result for pick in picks]
        return cls(
            results.count(Result.HIT), results.count(Result.HIT) + results.count(Result.NO_HIT)
        )


class Luck(NamedTuple):
    """Over the picks that had a predicted chance."""

    tally: Tally
    expected: float
    standard_deviation: float


@dataclass(frozen=True)
class PickHistory:
    season: Season
    streaks: list[Streak]
    tally: Tally
    luck: Luck
    days_passed: int
    own_days: int  # on which the player did not follow the advice
    own_tally: Tally
    advice_tally: Tally  # on those days
    unseen_days: int  # whose advice he never saw, so that he had no pick
    unseen_tally: Tally


def get_history(context: Context, year: int | None = None) -> PickHistory:
    """By default the latest season with a pick or advice in it."""
    season = read_season(context.db, year or latest_season_played(context.db) or context.today.year)
    picks = [pick for day in season.days for pick in day.picks]
    priced = {pick: pick.p for pick in picks if pick.p and Tally.of([pick]).tries}
    variance = sum(p * (1 - p) for p in priced.values())
    own = [
        (day.picks, day.advised)
        for day in season.days
        if day.advised is not None
        and _keys(day.advised) != _keys(day.picks)
        and all(pick.result != Result.PENDING for pick in day.picks + day.advised)
    ]
    unseen = season.advised.keys() - {day.date for day in season.days}
    return PickHistory(
        season,
        streaks(season),
        Tally.of(picks),
        Luck(Tally.of(priced), sum(priced.values()), math.sqrt(variance)),
        sum(not day.picks for day in season.days),
        len(own),
        Tally.of(pick for yours, _ in own for pick in yours),
        Tally.of(pick for _, advised in own for pick in advised),
        len(unseen),
        Tally.of(pick for day in unseen for pick in season.advised[day]),
    )


def _keys(picks: Iterable[GradedPick]) -> set[tuple[int, int]]:
    return {(pick.game_pk, pick.batter_id) for pick in picks}


def streaks(season: Season) -> list[Streak]:
    found: list[Streak] = []
    alive: Streak | None = None
    earned = 0  # its length at its last hit: a length that was only typed can be typed over
    typed_after = {reset.date: reset.after_result for reset in season.resets}
    for date, (before, after) in season.standings.items():
        if typed_after.get(date):
            before = after  # the day's picks did not move the streak
        if alive and before.streak < earned:
            alive.length, alive.ended_by_reset, alive = earned, True, None
        elif alive and before.streak == 0:
            found.pop()
            alive = None
        if alive is None and (before.streak or after.streak):
            alive, earned = Streak(0, date, date), 0
            found.append(alive)
        if alive is None:
            continue
        alive.corrected |= before.streak != alive.length
        held = after if after.streak else before
        alive.length, alive.assumed = held.streak, held.assumed
        if after.streak != before.streak:
            alive.last, earned = date, after.streak
        if before.saver and not after.saver:
            alive.saver_used = date
        if after.streak == 0:
            picks = day.picks if (day := season.on(date)) else []
            alive.ended_by = [pick.name for pick in picks if pick.result == Result.NO_HIT]
            alive = None
    return found
