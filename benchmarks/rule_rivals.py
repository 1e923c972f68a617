"""Rules of play, each scored exactly on a season's own days from what it knew each morning."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from rule_records import Walked

from picker.baseball import Floats, Table
from picker.contest.streak import Standing
from picker.lab.play import calendar_of, remembered
from picker.strategy import solver
from picker.strategy.candidates import probs_of
from picker.strategy.future_days import DailyBest, GameDay, daily_best, sample_from
from picker.strategy.outcomes import PASS, PickProbs, outcome_probs
from picker.strategy.past_forecasts import with_lineups_known

BINS = 5


@dataclass(frozen=True)
class Morning:
    target: int
    past: Table  # the record of earlier days
    today: Table  # today's rows
    later: Sequence[GameDay]
    scored_later: Floats  # the rule's true values for tomorrow: only `hindsight` may look


# A rule gives, for every place, the number of the move it takes among `every_move(today)`.
Rule = Callable[[Morning], Table]


def every_move(rows: Table, probs: PickProbs | None = None) -> Floats:
    probs = probs or probs_of(rows)
    return np.vstack([PASS, outcome_probs(rows, probs, 1), outcome_probs(rows, probs, 2)])


def best_moves(moves: Floats, values: Floats, target: int) -> Table:
    after = values[solver.successors(target)]
    return (moves @ (after[1:] - after[0])).argmax(axis=0)


def always_top(morning: Morning) -> Table:
    return np.full(len(morning.scored_later), 1 + morning.today["p"].argmax())


def five_bins(morning: Morning) -> Table:
    """Quintiles of the day's best chance; a double adds the best batter from another game."""
    first, second = _top_two_games(morning.past)
    past = morning.past
    edges = np.quantile(past["p"][first], np.arange(1, BINS) / BINS)
    bins = np.searchsorted(edges, past["p"][first])
    singles = probs_of(past[first]).single()
    doubles = probs_of(past[first]).double(probs_of(past[second]), False)
    menus = np.stack(
        [[PASS, singles[bins == n].mean(0), doubles[bins == n].mean(0)] for n in range(BINS)], 1
    )
    values = solver.solve(morning.target, [menus] * len(morning.later))
    today = morning.today
    (top,), (other,) = _top_two_games(today)
    pairs = np.transpose(np.triu_indices(len(today), 1)).tolist()
    double = 1 + len(today) + pairs.index(sorted([top, other])) if top != other else 1 + top
    menu = menus[:, np.searchsorted(edges, today["p"][top])]
    return np.array([0, 1 + top, double])[best_moves(menu, values, morning.target)]


def _top_two_games(rows: Table) -> tuple[Table, Table]:
    """Each day's best row, and its best in another game (the same row if there is none)."""
    order = np.lexsort([-rows["p"], rows["day"]])
    _, firsts, day = np.unique(rows["day"][order], return_index=True, return_inverse=True)
    top, ranked = rows[order[firsts]][day], rows[order]
    elsewhere = np.flatnonzero(
        (ranked["game"] != top["game"]) & (ranked["batter"] != top["batter"])
    )
    days, best = np.unique(day[elsewhere], return_index=True)
    seconds = firsts.copy()
    seconds[days] = elsewhere[best]
    return order[firsts], order[seconds]


def _solved(morning: Morning, past: DailyBest) -> Table:
    values = solver.solve(morning.target, sample_from(morning.later, past))
    return best_moves(every_move(morning.today), values, morning.target)


def ours(morning: Morning) -> Table:
    return _solved(morning, daily_best(morning.past))


def ours_unmatched(morning: Morning) -> Table:
    """Every past day counts alike toward every day to come."""
    past = daily_best(morning.past)
    return _solved(
        morning, DailyBest(np.ones_like(past.day), np.ones_like(past.games), past.outcomes)
    )


def hindsight(morning: Morning) -> Table:
    """Knows every later day's forecasts, as no rule can: a ceiling."""
    return best_moves(every_move(morning.today), morning.scored_later, morning.target)


def score(
    rule: Rule,
    walked: Walked,
    year: int,
    target: int,
    true_moves: Callable[[Table], Floats] = every_move,
) -> float:
    """The chance of the target for a player who follows the rule through that season's days."""
    known = replace(walked, record=with_lineups_known(walked.record))
    calendar, values = calendar_of(known.record, year), solver.solve(target, [])
    for played, day in reversed(list(enumerate(calendar, start=1))):
        today, past = known.on(day.date), remembered(known.record, day.date)
        taken = true_moves(today)[rule(Morning(target, past, today, calendar[played:], values))]
        after = values[solver.successors(target)]
        values = after[0] + (taken.T * (after[1:] - after[0])).sum(axis=0)
    return float(values[solver.state_index(Standing(), target)])
