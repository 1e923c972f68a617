"""When the next run is due."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from picker.app.day import TIME_TO_ENTER, DayState
from picker.app.messages import MORNING_LEAD, morning_time
from picker.contest.clock import DAY, eastern, scoring_cutoff
from picker.store.ledger.advice import DayAdvice
from picker.store.ledger.games import games_on
from picker.store.ledger.messages import undelivered_at
from picker.store.ledger.season import awaits_result

RETRY = timedelta(minutes=5)
IDLE_RETRY = timedelta(hours=1)
LAST_LOOK = TIME_TO_ENTER + timedelta(minutes=3)
# How often to poll, by the time left before the pick locks.
POLLS = {
    timedelta(minutes=45): timedelta(minutes=5),
    timedelta(hours=4): timedelta(minutes=10),
    timedelta.max: timedelta(minutes=20),
}


def next_due(day: DayState, advice: DayAdvice | None) -> datetime:
    return min(moment for moment in _moments(day, advice) if moment > day.now)


def _moments(day: DayState, advice: DayAdvice | None) -> Iterator[datetime]:
    context, now, today = day.context, day.now, day.date
    for date in (today, today + DAY):
        yield scoring_cutoff(date - DAY)
        yield eastern(date, context.settings.morning_time)
        # Early enough for a morning message about the day's first game, wherever it is played.
        if locks := [game.locks_at for game in games_on(day.db, date).values()]:
            yield max(min(locks) - MORNING_LEAD, eastern(date, time()))

    open_locks = day.open_locks()
    awake = now >= min([scoring_cutoff(today - DAY), *(lock - MORNING_LEAD for lock in open_locks)])
    watching = day.can_be_played and not day.is_paused
    yield from (lock - LAST_LOOK for lock in open_locks)  # forecasts as they stand at each lock
    if watching and advice:
        yield morning_time(day, advice)
    if watching and awake:
        left = (day.lock_of(day.picks) or open_locks[0]) - now
        yield now + next(poll for within, poll in POLLS.items() if left <= within)
    failing = context.run_state.problems or undelivered_at(day.db)
    if failing or context.cache_state.missing_games:
        yield now + (RETRY if watching and failing else IDLE_RETRY)
    if awaits_result(day.db, today - DAY, today):
        yield now + IDLE_RETRY
