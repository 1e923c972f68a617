"""The story of a replayed season."""

import datetime
from dataclasses import dataclass
from pathlib import Path

from picker.app.history import Streak, get_history
from picker.context import Context
from picker.store.ledger.games import game_days
lazy from picker.store.cache.history import History


@dataclass(frozen=True)
class Story:
    season: int
    date: datetime.date  # on whose morning the replay stopped
    is_over: bool
    target: int
    streak: int
    best: Streak | None
    hits: int
    tries: int  # hits and misses
    expected_hits: float  # by the stated chances
    standard_deviation: float
    days_played: int
    days_passed: int
    learned_from: list[int]  # the earlier seasons
    state: Path


def get_story(context: Context) -> Story:
    today, settings = context.today, context.settings
    history = get_history(context, today.year)
    (hits, tries), expected, deviation = history.luck
    played = {day.date for day in history.season.days if day.picks and day.date < today}
    past = game_days(context.db, datetime.date(today.year, 1, 1), today - datetime.timedelta(1))
    return Story(
        today.year,
        today,
        not game_days(context.db, today, datetime.date(today.year, 12, 31)),
        settings.target,
        history.season.final.streak,
        max(history.streaks, key=lambda each: each.length, default=None),
        hits,
        tries,
        expected,
        deviation,
        len(played),
        len(past.keys() - played),
        History(settings.cache).archived_years(),
        settings.state,
    )
