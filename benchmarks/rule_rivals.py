"""Rules of play, each scored exactly on a season's own days from what it knew each morning."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from rule_records import Walked

from picker.baseball import Floats, Table
from picker.contest.streak import Standing
from picker.lab.play import calendar_of, remembered
from picker.strategy import future_days, solver
from picker.strategy.candidates import probs_of
from picker.strategy.future_days import DailyBest, GameDay, daily_best, sample_days
from picker.strategy.outcomes import PASS, PickProbs, outcome_probs

COORS_FIELD = 19
BINS = 5


@dataclass(frozen=True)
class Morning:
    target: int
    past: Table  # the record of earlier days
    past_best: DailyBest
    coors_days: Table
    today: Table  # today's rows
    later: Sequence[GameDay]
    scored_later: Floats  # the rule's true values for tomorrow: only `hindsight` may look


# A rule gives, for every state, the number of the action it takes among `every_action(today)`.
Rule = Callable[[Morning], Table]


def every_action(rows: Table, probs: PickProbs | None = None) -> Floats:
    probs = probs or probs_of(rows)
    return np.vstack([PASS, outcome_probs(rows, probs, 1), outcome_probs(rows, probs, 2)])


def best_actions(actions: Floats, values: Floats, target: int) -> Table:
    after = values[solver.successors(target)]
    return (actions @ (after[1:] - after[0])).argmax(axis=0)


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
    samples = np.stack(
        [[PASS, singles[bins == n].mean(0), doubles[bins == n].mean(0)] for n in range(BINS)], 1
    )
    values = solver.solve(morning.target, [samples] * len(morning.later))
    today = morning.today
    (top,), (other,) = _top_two_games(today)
    pairs = np.transpose(np.triu_indices(len(today), 1)).tolist()
    double = 1 + len(today) + pairs.index(sorted([top, other])) if top != other else 1 + top
    sample = samples[:, np.searchsorted(edges, today["p"][top])]
    return np.array([0, 1 + top, double])[best_actions(sample, values, morning.target)]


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


def _solved(morning: Morning, days: Floats) -> Table:
    return best_actions(
        every_action(morning.today), solver.solve(morning.target, days), morning.target
    )


def ours(morning: Morning) -> Table:
    return _solved(morning, sample_days(morning.later, morning.past_best))


def knowing_coors(morning: Morning) -> Table:
    """Days with a game at Coors Field are sampled from past ones, and the others from the rest."""
    past = morning.past_best
    days = np.array([day.date.toordinal() for day in morning.later], int)
    games = np.array([day.games for day in morning.later], int)
    alike = np.isin(days, morning.coors_days)[:, None] == np.isin(past.day, morning.coors_days)
    weights = future_days.kernel_weights(days, games, past) * alike
    weights /= weights.sum(axis=1, keepdims=True)
    outcomes = future_days.at_current_level(past)
    return _solved(morning, future_days.draw_quantiles(days, weights, outcomes))


def hindsight(morning: Morning) -> Table:
    """Knows every later day's forecasts, as no rule can: a ceiling."""
    return best_actions(every_action(morning.today), morning.scored_later, morning.target)


def score(
    rule: Rule,
    walked: Walked,
    year: int,
    target: int,
    true_actions: Callable[[Table], Floats] = every_action,
) -> float:
    """The chance of the target for a player who follows the rule through that season's days."""
    known = walked.with_lineups_known()
    best, coors = daily_best(known.record), walked.parks["day"][walked.parks["park"] == COORS_FIELD]
    calendar, values = calendar_of(known.record, year), solver.solve(target, [])
    for played, day in reversed(list(enumerate(calendar, start=1))):
        today, past = known.on(day.date), (known.before(day.date), remembered(best, day.date))
        morning = Morning(target, *past, coors, today, calendar[played:], values)
        taken = true_actions(today)[rule(morning)]
        after = values[solver.successors(target)]
        values = after[0] + (taken.T * (after[1:] - after[0])).sum(axis=0)
    return float(values[solver.state_index(Standing(), target)])
