"""When the next run is due."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from picker.app.advise import DayStrategy
from picker.app.day import TIME_TO_ENTER, DayState
from picker.app.message_times import MORNING_LEAD, advice_time, evening_time, reminder_time
from picker.baseball import GameStatus
from picker.contest.clock import DAY, eastern, scoring_cutoff
from picker.store.ledger.advice import DayAdvice
from picker.store.ledger.games import games_on
from picker.store.ledger.messages import topics_sent, undelivered_at
from picker.store.ledger.projections import ADVISED_FRESH_FOR
from picker.store.ledger.season import awaits_result

RETRY = timedelta(minutes=5)
IDLE_RETRY = timedelta(hours=1)
RESULT_POLL = timedelta(minutes=15)
SHORTEST_GAME, LONGEST_WAIT_FOR_RESULT = timedelta(hours=2), timedelta(hours=12)  # from the lock
LAST_LOOK = TIME_TO_ENTER + timedelta(minutes=3)
# How often to poll, by the time left before the pick locks.
POLLS = {
    timedelta(minutes=45): timedelta(minutes=5),
    timedelta(hours=4): timedelta(minutes=10),
    timedelta.max: timedelta(minutes=20),
}


def next_due(strategy: DayStrategy, advice: DayAdvice | None) -> datetime:
    moments = [*_for_messages(strategy, advice), *_for_data(strategy)]
    return min(moment for moment in moments if moment and moment > strategy.day.now)


def _for_messages(strategy: DayStrategy, advice: DayAdvice | None) -> Iterator[datetime | None]:
    day, available = strategy.day, strategy.availability
    for date in (day.date, day.date + DAY):
        yield available.next_message(eastern(date, day.context.settings.morning_time))
        if locks := [game.locks_at for game in games_on(day.db, date).values()]:
            # What was held for his hours goes as a window opens, and the last word as it closes.
            for start, end in available.on(date):
                yield from (start, end - TIME_TO_ENTER)
            yield available.next_message(max(min(locks) - MORNING_LEAD, eastern(date, time())))
    yield evening_time(strategy)
    if strategy.windows and "evening" in topics_sent(day.db, day.date + DAY):
        yield day.now + ADVISED_FRESH_FOR
    if advice:
        yield reminder_time(strategy, advice)
        if "morning" not in topics_sent(day.db, day.date):
            yield advice_time(strategy, advice)


def _for_data(strategy: DayStrategy) -> Iterator[datetime]:
    day = strategy.day
    context, now, today, open_locks = day.context, day.now, day.date, day.open_locks()
    yield from (scoring_cutoff(today - DAY), scoring_cutoff(today))
    yield from (lock - LAST_LOOK for lock in open_locks)  # forecasts as they stand at each lock
    first_look = strategy.availability.next_message(now)
    starts = [scoring_cutoff(today - DAY), *(lock - MORNING_LEAD for lock in open_locks)]
    watching = day.can_be_played and (not day.is_paused or bool(day.entry and day.picks))
    if watching and (now >= min(starts) or (day.picks and first_look == now)):
        left = (day.lock_of(day.picks) or open_locks[0]) - now
        yield now + next(poll for within, poll in POLLS.items() if left <= within)
    if any(
        game.status == GameStatus.SCHEDULED and not game.time_set for game in day.games.values()
    ):
        yield max(now + max(POLLS.values()), min(starts))  # a real time may undo a guessed lock
    failing = context.run_state.problems or undelivered_at(day.db)
    if failing or context.cache_state.missing_games:
        yield now + (RETRY if watching and failing else IDLE_RETRY)
    for each in (DayState(context, today - DAY), day):
        if (lock := each.lock_of(each.picks)) and awaits_result(day.db, each.date, each.date):
            is_ending = now < lock + LONGEST_WAIT_FOR_RESULT
            yield max(lock + SHORTEST_GAME, now + (RESULT_POLL if is_ending else IDLE_RETRY))
