"""Replay real days through the adviser as their lineups come out, counting changes of advice."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from unittest.mock import patch

import numpy as np
from rule_records import Walked

from picker.baseball import EASTERN, Floats, Table, find_batters
from picker.contest.grading import result_of
from picker.contest.streak import Standing
from picker.lab.play import calendar_of, remembered
from picker.strategy import advice, solver
from picker.strategy.advice import LOCK_LEAD, Adviser, ChangeMargin
from picker.strategy.candidates import Candidate, Picks, lock_of
from picker.strategy.future_days import sample_days
from picker.strategy.outcomes import OutcomeValues
from picker.strategy.past_forecasts import with_lineups_known
from picker.strategy.solver import Outlook

TARGET = 57
MORNING = time(9)
TIME_TO_ACT = timedelta(minutes=10)
LINEUP_MINUTES = (120, 240)  # before the start; real posting times are not in Retrosheet
Timeline = list[tuple[datetime, list[Candidate]]]


def timeline(day: date, rows: Table, random: np.random.Generator) -> Timeline:
    """The candidates in the morning, after each lineup, and shortly before each lock."""
    midnight = datetime.combine(day, time(), EASTERN)
    starts = [midnight + timedelta(minutes=minutes) for minutes in rows["start"].tolist()]
    sides = [tuple(side) for side in rows[["game", "team"]].tolist()]
    leads = {side: timedelta(minutes=random.uniform(*LINEUP_MINUTES)) for side in sides}
    posts = [start - leads[side] for start, side in zip(starts, sides, strict=True)]

    def candidates(now: datetime) -> list[Candidate]:
        seen = []
        for row, start, post in zip(rows, starts, posts, strict=True):
            who, out = row[["batter", "game", "team"]].item(), post <= now
            figures = row[["p", "pass_chance"] if out else ["morning_p", "morning_pass_chance"]]
            if row["started"] if out else not np.isnan(row["morning_p"]):
                seen.append(Candidate(*who, *figures.item(), start - LOCK_LEAD, out))
        return seen

    first = min(datetime.combine(day, MORNING, EASTERN), min(starts) - timedelta(minutes=90))
    moments = {first, *posts, *(start - timedelta(minutes=30) for start in starts)}
    return [(now, candidates(now)) for now in sorted(moments) if now >= first]


def follow(adviser: Adviser, moments: Timeline, margin: ChangeMargin) -> tuple[Picks, Counter[str]]:
    """The picks that lock, at their last figures, and the messages on the way there."""
    picks, messages = None, Counter()
    for now, candidates in moments:
        if picks and lock_of(picks) <= now + TIME_TO_ACT:
            break
        latest = {one[:2]: one for one in candidates}
        scratched = any(pick[:2] not in latest for pick in picks or ())
        keep = None if picks is None or scratched else [latest[pick[:2]] for pick in picks]
        still_open = [one for one in candidates if one.locks_at > now + TIME_TO_ACT]
        with patch.object(advice, "WORTH_A_CHANGE", margin):
            picks = adviser.advise(still_open, now, keep).picks
        messages["scratch"] += scratched
        messages["change"] += keep is not None and set(keep) != set(picks)
    return picks or (), messages


def count_messages(walked: Walked, years: range, margin: ChangeMargin) -> Counter[str]:
    """Over seasons played by following the advice."""
    random, total = np.random.default_rng(0), Counter()
    for year in years:
        calendar, standing = calendar_of(walked.record, year), Standing()
        for played, day in enumerate(calendar, start=1):
            rows, past = walked.on(day.date), remembered(walked.record, day.date)
            adviser = Adviser(TARGET, standing, calendar[played:], past)
            picks, messages = follow(adviser, timeline(day.date, rows, random), margin)
            total.update(messages, days=1)
            who = np.array([pick[:2] for pick in picks], [("batter", "i8"), ("game", "i8")])
            standing = standing.after(map(result_of, rows["hit"][find_batters(rows, who)]))
    return total


def share_kept(walked: Walked, years: range, margin: ChangeMargin) -> tuple[float, float]:
    """The chance of the target from following the advice, as a share of that with lineups known.

    Each day is replayed at one standing, drawn by how much it matters to the whole season, and the
    days' losses are compounded. Comes with its standard error.
    """
    random, losses = np.random.default_rng(0), []
    for year in years:
        calendar = calendar_of(walked.record, year)
        days = sample_days(calendar, remembered(walked.record, calendar[0].date))
        for played, (day, weights) in enumerate(zip(calendar, _importance(days), strict=True), 1):
            standing = solver.standings(TARGET)[
                random.choice(len(weights), p=weights / weights.sum())
            ]
            rows, past = walked.on(day.date), remembered(walked.record, day.date)
            adviser = Adviser(TARGET, standing, calendar[played:], past)
            picks, _ = follow(adviser, timeline(day.date, rows, random), margin)
            now, everyone = timeline(day.date, with_lineups_known(rows), random)[-1]
            lost = adviser.advise(everyone, now).goal_chance - adviser.value(picks)
            point = (
                Outlook.solve(TARGET, calendar[played:], past)
                .outcome_values(standing)
                .value_per_point
            )
            losses.append(weights.sum() * lost / point)
    share = np.exp(-np.sum(losses) / len(years))
    return share, share * np.std(losses) * np.sqrt(len(losses)) / len(years)


def _importance(days: Floats) -> Iterator[Floats]:
    """For each day and place: the share of the opening chance that a point there is worth."""
    *values, opening = solver.backward_induction(TARGET, days)
    start, following = solver.state_index(Standing(), TARGET), solver.successors(TARGET)
    players = np.eye(len(opening))[start]
    for day, tomorrow in zip(days, reversed(values), strict=True):
        after = tomorrow[following]
        yield (
            players
            * [OutcomeValues(*stakes).value_per_point for stakes in after.T]
            / opening[start]
        )
        taken = (day @ (after[1:] - after[0])).argmax(axis=0)
        moves = day[taken, np.arange(len(taken))[:, None]].mean(axis=0).T
        flows = players * np.vstack([1 - moves.sum(axis=0), moves])
        players = np.bincount(following.ravel(), flows.ravel(), len(players))
