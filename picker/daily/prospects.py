"""The chance of a target from where the player stands at this moment."""

from collections.abc import Sequence
from typing import NamedTuple

from picker.contest.clock import DAY
from picker.contest.goal import choose_goal
from picker.contest.grading import Result
from picker.contest.streak import Standing
from picker.daily import planning
from picker.daily.desk import Desk
from picker.daily.words import count
from picker.store.ledger.choices import Choice
from picker.store.ledger.entries import entered_picks, paused_days
from picker.store.ledger.forecasts import forecasts_on
from picker.store.ledger.games import game_days, games_on
from picker.store.ledger.season import awaits_result, read_season
from picker.strategy.candidates import Candidate
from picker.strategy.future_days import GameDay, usual_season
from picker.strategy.past_forecasts import BENCH_HIT_CHANCE, BENCH_PASS_CHANCE
from picker.strategy.solver import Outlook


class Ahead(NamedTuple):
    """The days on which a pick can still be chosen, and the standing before them."""

    standing: Standing
    days: list[GameDay]
    description: str
    usual_calendar: bool = False  # no schedule is known, so these are a usual season's days
    in_play: bool = False  # today's pick has locked, and awaits its result

    def goal(self, target: int) -> int:
        days = len(self.days) + self.in_play
        return choose_goal(target, self.standing.streak, self.standing.best, days)


def days_ahead(desk: Desk) -> Ahead:
    db, now, today = desk.db, desk.clock(), desk.today
    games, season = games_on(db, today), read_season(db, today.year)
    if not game_days(db, today, today.replace(month=12, day=31)):
        if game_days(db, today.replace(month=1, day=1), today):
            return Ahead(Standing(), usual_season(), "next season, starting from 0", True)
        return Ahead(season.after(today), usual_season(), "over a usual season", True)
    record = planning.picks_of_record(desk, today)
    locked = planning.is_locked(record, games, now)
    still_open = any(game.is_open(now) for game in games.values()) and not locked
    days = planning.playing_days(desk, today if still_open else today + DAY)
    in_play = locked and awaits_result(db, since=today)
    yours = in_play or (still_open and entered_picks(db, today) is not None)
    left = f"{count(len(days), 'game day')} left"
    description = f"with your entry for today and {left}" if yours else f"with {left}"
    standing = season.before(today) if still_open else season.after(today)
    return Ahead(standing, days, description, in_play=in_play)


def priced(desk: Desk, picks: Sequence[Choice]) -> list[Candidate]:
    """Today's picks at their latest chances. One with no forecast counts as on the bench."""
    games, forecasts = games_on(desk.db, desk.today), forecasts_on(desk.db, desk.today)
    bench = (BENCH_HIT_CHANCE, BENCH_PASS_CHANCE)
    return [
        planning.as_candidate(forecasts[pick.key], games[pick.game_pk])
        if pick.key in forecasts
        else Candidate(pick.batter_id, pick.game_pk, -pick.batter_id, *bench, pick.locks_at, False)
        for pick in picks
        if games[pick.game_pk].is_offered
    ]


def win_chance(desk: Desk, target: int) -> float:
    """With today's entered or locked pick if there is one, and otherwise with the best."""
    db, now, today = desk.db, desk.clock(), desk.today
    season, record = read_season(db, today.year), planning.picks_of_record(desk, today)
    day = season.on(today)
    locked = planning.is_locked(record, games_on(db, today), now)
    graded = locked and day and Result.PENDING not in [pick.result for pick in day.picks]
    missed = day and Result.NO_HIT in [pick.result for pick in day.picks]
    if games_on(db, today) and not (graded or missed):
        adviser = planning.adviser_for(desk, season.before(today), target)
        if record is not None and (locked or entered_picks(db, today) is not None):
            return adviser.win_chance(priced(desk, record))
        candidates = list(planning.open_candidates(desk, now).values())
        if candidates and today not in paused_days(db):
            return adviser.advise(candidates, now).win_chance
    ahead = days_ahead(desk)
    return Outlook.solve(target, ahead.days, desk.evidence.record).chance(ahead.standing)
