"""When the next run is due."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from picker.contest.clock import DAY, eastern, tally_time
from picker.daily.desk import Desk
from picker.daily.messages import MORNING_LEAD, morning_time
from picker.daily.planning import TIME_TO_ENTER, is_locked, lock_of, picks_of_record
from picker.store.ledger.advice import StoredAdvice
from picker.store.ledger.entries import paused_days
from picker.store.ledger.games import games_on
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


def next_due(desk: Desk, advice: StoredAdvice | None) -> datetime:
    now = desk.clock()
    return min(moment for moment in _moments(desk, advice) if moment > now)


def _moments(desk: Desk, advice: StoredAdvice | None) -> Iterator[datetime]:
    now, today, memo = desk.clock(), desk.today, desk.memo
    for day in (today, today + DAY):
        yield tally_time(day - DAY)
        yield eastern(day, desk.settings.morning)
        # Early enough for a morning message about the day's first game, wherever it is played.
        if locks := [game.locks_at for game in games_on(desk.db, day).values()]:
            yield max(min(locks) - MORNING_LEAD, eastern(day, time()))

    games = games_on(desk.db, today)
    open_locks = [game.locks_at for game in games.values() if game.is_open(now)]
    awake = now >= min([tally_time(today - DAY), *(lock - MORNING_LEAD for lock in open_locks)])
    record = picks_of_record(desk, today)
    watching = (
        open_locks and today not in paused_days(desk.db) and not is_locked(record, games, now)
    )
    yield from (lock - LAST_LOOK for lock in open_locks)  # forecasts as they stand at each lock
    if watching and advice:
        yield morning_time(desk, advice)
    if watching and awake:
        left = (lock_of(record, games) or min(open_locks)) - now
        yield now + next(poll for within, poll in POLLS.items() if left <= within)
    if memo.problems or memo.missing_games:
        yield now + (RETRY if watching and memo.problems else IDLE_RETRY)
    if awaits_result(desk.db, since=today - DAY):
        yield now + IDLE_RETRY
