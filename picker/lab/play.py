"""A past season played by the rules, beside what the solver expected of it on opening day."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime

import numpy as np

from picker.baseball import Floats, Table
from picker.contest.goal import choose_goal, longest_possible
from picker.contest.grading import Result, result_of
from picker.contest.streak import Standing
from picker.errors import PickerError
from picker.forecast.forecaster import RECORD_DAYS
from picker.strategy import solver
from picker.strategy.candidates import Candidate, best_picks
from picker.strategy.future_days import DailyBest, GameDay, daily_best, sample_days
from picker.strategy.past_forecasts import with_lineups_known
from picker.strategy.solver import Outlook

IMAGINED_SEASONS = 2000  # gives the expected best streak to about 0.1
_LOCK = datetime(2000, 1, 1, tzinfo=UTC)  # with lineups known, the time of day plays no part


@dataclass(frozen=True)
class PlayedSeason:
    year: int
    best_streak: int
    streaks: list[int]  # each one's final length, in order; none of 0
    picks: int  # a double is two; includes any that came out as a Pass
    hits: int
    misses: int
    passes: int  # days with no pick
    expected_best: float
    win_chance: float  # on opening day


def play_season(record: Table, year: int, target: int = 57) -> PlayedSeason:
    """That year's rows of a RECORD, with lineups known. Each day sees only earlier rows."""
    record = with_lineups_known(record)
    calendar = calendar_of(record, year)
    if not calendar:
        raise PickerError(f"There are no forecasts for {year}. Import that season first.")
    past, days, streaks, standing = daily_best(record), [], [], Standing()
    for results, after in _play(record, past, calendar, target):
        if after.streak < standing.streak:
            streaks.append(standing.streak)
        days.append(results)
        standing = after
    picks = [result for results in days for result in results]
    foreseen = sample_days(calendar, remembered(past, calendar[0].date))
    return PlayedSeason(
        year=year,
        best_streak=standing.best,
        streaks=[length for length in (*streaks, standing.streak) if length],
        picks=len(picks),
        hits=picks.count(Result.HIT),
        misses=picks.count(Result.NO_HIT),
        passes=days.count([]),
        expected_best=expected_best(target, foreseen),
        win_chance=Outlook.over(target, foreseen).chance(Standing()),
    )


def calendar_of(record: Table, year: int) -> list[GameDay]:
    days, first = np.unique(record["day"], return_index=True)
    dates = map(date.fromordinal, days.tolist())
    calendar = map(GameDay, dates, record["games"][first].tolist(), strict=False)
    return [day for day in calendar if day.date.year == year]


def remembered(past: DailyBest, day: date) -> DailyBest:
    """The past days that the daily job would hold on that morning."""
    end = int(np.searchsorted(past.day, day.toordinal()))
    return past.take(slice(max(end - RECORD_DAYS, 0), end))


def _play(
    record: Table, past: DailyBest, calendar: list[GameDay], target: int
) -> Iterator[tuple[list[Result], Standing]]:
    """With every lineup known there is nothing to wait for, so the advice is the best picks."""
    standing, days = Standing(), record["day"].copy()
    for played, today in enumerate(calendar, start=1):
        first, end = np.searchsorted(days, today.date.toordinal() + np.arange(2))
        rows = record[first:end]
        fields = rows[["batter", "game", "team", "p", "pass_chance"]].tolist()
        candidates = [Candidate._make((*row, _LOCK, True)) for row in fields]
        later = sample_days(calendar[played:], remembered(past, today.date))
        goal = choose_goal(target, standing.streak, standing.best, 1 + len(later))
        picks = best_picks(candidates, Outlook.over(goal, later).outcome_values(standing).guide())
        results = [result_of(rows["hit"][candidates.index(pick)]) for pick in picks]
        standing = standing.after(results)
        yield results, standing


def expected_best(target: int, days: Floats) -> float:
    """The mean best streak of players who follow the solver, fallback goals included."""
    values: dict[int, list[Floats]] = {}  # by goal, then by days left
    random, players = np.random.default_rng(0), np.arange(IMAGINED_SEASONS)
    longest = longest_possible(0, len(days))
    following = solver.successors(longest)
    states = np.full(IMAGINED_SEASONS, solver.state_index(Standing(), target))
    best = np.zeros(IMAGINED_SEASONS, int)
    for left, day in zip(range(len(days), 0, -1), days, strict=True):
        keys, key = np.unique(solver.streak_at(states) * (longest + 1) + best, return_inverse=True)
        pairs = (divmod(each, longest + 1) for each in keys.tolist())
        goals = np.array([choose_goal(target, streak, most, left) for streak, most in pairs])[key]
        after = np.empty((len(solver.OUTCOMES), IMAGINED_SEASONS))
        for goal in np.unique(goals).tolist():
            if goal not in values:
                values[goal] = list(solver.backward_induction(goal, days[-left:]))
            theirs = goals == goal
            after[:, theirs] = values[goal][left - 1][solver.successors(goal)[:, states[theirs]]]
        samples = day.take(random.integers(day.shape[1], size=IMAGINED_SEASONS), axis=1)
        taken = np.einsum("apo,op->ap", samples, after[1:] - after[0]).argmax(axis=0)
        # A draw beyond all three of an action's chances is a miss, the first of the OUTCOMES.
        totals = samples[taken, players].cumsum(axis=1)
        beyond = (random.random((IMAGINED_SEASONS, 1)) >= totals).sum(axis=1)
        states = following[(beyond + 1) % len(solver.OUTCOMES), states]
        best = np.maximum(best, solver.streak_at(states))
    return float(best.mean())
