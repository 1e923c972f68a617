"""When each kind of message is best sent, inside the player's hours."""

from datetime import datetime, time, timedelta

from picker.app.advise import DayStrategy
from picker.app.day import TIME_TO_ENTER, DayState
from picker.contest.clock import DAY, contest_day, eastern
from picker.store.ledger.advice import DayAdvice
from picker.store.ledger.games import games_on
from picker.store.ledger.messages import last_sent_at, topics_sent
from picker.store.ledger.state import RunState

MORNING_LEAD = timedelta(minutes=90)  # the morning message comes at least this long before the lock
REMINDER_LEAD = timedelta(minutes=45)
SOONEST_REMINDER = timedelta(minutes=30)  # after another message
HABIT_DAYS, FEWEST_HABIT_DAYS = 10, 3
EVENING = time(20)  # in his own zone
OVERSLEPT = timedelta(hours=1)
SLEEP_REMEMBERED = timedelta(days=14)


def advice_time(strategy: DayStrategy, advice: DayAdvice) -> datetime | None:
    """When the day's first message goes. None if it should wait for a later window."""
    day, settings = strategy.day, strategy.day.context.settings
    if settings.hours and not settings.morning:
        timing = strategy.message_time()
        # A pick that he already has may lock sooner, and he must hear first if it is a mistake.
        own = _in_time_for(strategy, lock) if (lock := day.lock_of(day.picks)) else None
        moments = [own, timing.at if timing and timing.worthwhile else None]
        wanted = min(filter(None, moments), default=None)
    else:
        last = max((game.locks_at for game in day.games.values() if game.is_offered), default=None)
        wanted = eastern(day.date, settings.morning_time)
        if lock := day.lock_of(day.picks or advice.picks) or last:
            wanted = min(wanted, _in_time_for(strategy, lock))
    return wanted and strategy.availability.next_message(max(wanted, day.now))


def _in_time_for(strategy: DayStrategy, lock: datetime) -> datetime:
    """Well before the lock or, if he cannot look then, in his last window before it."""
    return min(lock - MORNING_LEAD, (strategy.last_look_before(lock) or lock) - TIME_TO_ENTER)


def reminder_time(strategy: DayStrategy, advice: DayAdvice) -> datetime | None:
    """For a player who usually confirms his pick, and has not yet."""
    day = strategy.day
    lock, sent_at = day.lock_of(advice.picks), last_sent_at(day.db, day.date)
    if day.entry or not (lock and sent_at and day.context.settings.reminders):
        return None
    habit = [each.confirmed for each in day.season.days if each.picks and each.date < day.date]
    habit = habit[-HABIT_DAYS:]
    if len(habit) < FEWEST_HABIT_DAYS or 2 * sum(habit) <= len(habit):
        return None
    last_look = strategy.last_look_before(lock) or day.now
    return max(min(lock - REMINDER_LEAD, last_look - TIME_TO_ENTER), sent_at + SOONEST_REMINDER)


def evening_time(strategy: DayStrategy) -> datetime | None:
    """When tomorrow's advice goes, if it may be needed today."""
    day, available = strategy.day, strategy.availability
    locks = [game.locks_at for game in games_on(day.db, day.date + DAY).values() if game.is_offered]
    if not (locks and strategy.windows):
        return None
    first_look = available.next_look(eastern(day.date + DAY, time()))
    if min(locks) >= first_look + TIME_TO_ENTER and not sleeps_lately(day):
        return None
    start, end = strategy.windows[-1]
    usual = datetime.combine(day.date, EVENING, available.zone)
    return max(start, min(usual, end - TIME_TO_ENTER))


def sleeps_lately(day: DayState) -> bool:
    slept_on = day.context.run_state.slept_on
    return slept_on is not None and timedelta(0) <= day.date - slept_on < SLEEP_REMEMBERED


def slept_through_advice(strategy: DayStrategy, previous: RunState) -> bool:
    """Whether a day's advice was due while no scheduled run was made."""
    today, settings = strategy.day, strategy.day.context.settings
    asleep, awake = previous.next_due, today.now - OVERSLEPT
    if not (
        previous.scheduled and asleep and asleep < awake and (settings.notify or settings.chat)
    ):
        return False
    for date in {contest_day(asleep), today.date - DAY, today.date}:
        day = DayState(today.context, date)
        if not day.games or day.is_paused or "morning" in topics_sent(day.db, date):
            continue
        windows = strategy.availability.on(date)
        if settings.hours and not settings.morning:
            missed = any(asleep <= end <= awake for _, end in windows)
        else:
            usual = strategy.availability.next_look(eastern(date, settings.morning_time))
            missed = asleep <= usual <= awake
        if missed:
            return True
    return False
