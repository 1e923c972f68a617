"""Hit, No Hit or Pass: what one pick's batting line is worth."""

from enum import StrEnum

import numpy as np

from picker.baseball import LINE, BattingLine, Day, Floats, Table, batting_lines, find, where


class Result(StrEnum):
    HIT = "hit"
    NO_HIT = "no_hit"
    PASS = "pass"
    PENDING = "pending"


def score(lines: Table, suspended: Table | bool) -> Floats:
    """1 for a Hit, 0 for a No Hit and NaN for a Pass, from play on the pick's own day."""
    missed = (lines["at_bats"] + lines["sac_flies"] > 0) & ~np.asarray(suspended)
    scores: Floats = where(lines["hits"] > 0, 1.0, where(missed, 0.0, np.nan))
    return scores


def result_of(scored: float) -> Result:
    return {1.0: Result.HIT, 0.0: Result.NO_HIT}.get(scored, Result.PASS)


def grade(line: BattingLine, suspended: bool = False) -> Result:
    return result_of(float(score(np.array([line], LINE), suspended)[0]))


def score_day(day: Day, picks: Table | None = None) -> Floats:
    """The `score` of each batter on the day's slate, or of each game and batter in `picks`."""
    lines = day.lines if picks is None else batting_lines(day.appearances, picks)
    games = (day.lineups if picks is None else picks)["game"]
    return score(lines, day.games["suspended"][find(day.games["game"], games)])
