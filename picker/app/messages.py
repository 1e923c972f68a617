"""Which message, if any, is due now. Each is worked out afresh, so a retry is never out of date."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal

from picker.app.advise import DayStrategy
from picker.app.day import Batter, DayState
from picker.app.history import PickHistory, get_history
from picker.app.today import Today, view_of
from picker.contest.clock import eastern
from picker.contest.season import PlayedDay
from picker.notes import Note
from picker.store.ledger.advice import DayAdvice, same_batters
from picker.store.ledger.entries import corrected_since
from picker.store.ledger.games import game_days
from picker.store.ledger.messages import sent_advice, topics_sent

MORNING_LEAD = timedelta(minutes=90)
# How old the lineups may be without a message saying so, by the time left before the lock.
STALE_DATA_LIMITS = {
    MORNING_LEAD: timedelta(minutes=30),
    timedelta(minutes=25): timedelta(minutes=9),
}
RECAP_WITHIN = timedelta(days=14)
MORNING, NO_DATA, RECAP = "morning", "no data", "recap"


@dataclass(frozen=True)
class DueMessage:
    kind: Literal["advice", "update", "check", "no data", "recap"]
    date: date
    topics: list[str]  # none of a date's topics is ever sent twice
    view: Today
    advice: DayAdvice | None = None  # which reaches the player with this message
    held: list[Batter] | None = None  # what he has, if the advice differs
    news: list[Note] = field(default_factory=list)
    last_day: PlayedDay | None = None
    deadline: datetime | None = None
    history: PickHistory | None = None


def morning_time(day: DayState, advice: DayAdvice | None) -> datetime:
    usual = eastern(day.date, day.context.settings.morning_time)
    last = max((game.locks_at for game in day.games.values() if game.is_offered), default=None)
    picks = (day.entry.picks if day.entry else ()) or (advice.picks if advice else ())
    lock = day.lock_of(picks) or last
    return min(usual, lock - MORNING_LEAD) if lock else usual


def due_message(strategy: DayStrategy, advice: DayAdvice | None) -> DueMessage | None:
    day = strategy.day
    if not day.games:
        return _recap(strategy)
    if day.is_paused or day.is_locked:
        return None
    sent = topics_sent(day.db, day.date)
    if day.is_unplayable(advice):
        advice = None  # it stands only because the lock is too near to change it
    if MORNING not in sent and advice and day.now >= morning_time(day, advice):
        troubles = day.troubles(day.entry)
        differs = day.entry and not same_batters(day.picks, advice.picks)
        return DueMessage(
            "advice",
            day.date,
            [MORNING, *(each.blocker for each in troubles if each.blocker)],
            view_of(strategy, advice),
            advice,
            day.batters_of(day.picks) if differs else None,
            [each.note for each in troubles if differs] + day.stale_data(),
            _last_day(day),
        )
    return _update(strategy, advice, sent) or (None if NO_DATA in sent else _no_data(strategy))


def _last_day(day: DayState) -> PlayedDay | None:
    return next((each for each in reversed(day.season.days) if each.date < day.date), None)


def _update(strategy: DayStrategy, advice: DayAdvice | None, sent: set[str]) -> DueMessage | None:
    """Only when the player should act. What he entered is warned about, never replaced."""
    day = strategy.day
    # His phone must end up right even if `today` has shown a change, perhaps only to a script.
    told = sent_advice(day.db, day.date)
    if not told or day.has_locked(told.picks):
        told = day.last_advice if day.was_advised else None
    held = day.entry or told
    if held is None or day.has_locked(held.picks):
        return None
    troubles = [trouble for trouble in day.troubles(held) if trouble.blocker not in sent]
    topics = [f"update {len(sent)}", *(each.blocker for each in troubles if each.blocker)]
    news = [each.note for each in troubles]
    if advice is None:
        if not news:
            return None
        return DueMessage("check", day.date, topics, view_of(strategy, day.last_advice), news=news)
    changed = not same_batters(advice.picks, held.picks)
    # A player who went his own way is not told again and again that the advice differs.
    improved = changed and told is not None and same_batters(held.picks, told.picks)
    restated = told is not None and (told.streak, told.saver) != (advice.streak, advice.saver)
    restated = bool(restated and told and (improved or not corrected_since(day.db, told)))
    if not (news or improved or restated):
        return None
    return DueMessage(
        "update",
        day.date,
        topics,
        view_of(strategy, advice),
        advice,
        day.batters_of(held.picks) if changed else None,
        news,
        _last_day(day) if restated else None,
    )


def _no_data(strategy: DayStrategy) -> DueMessage | None:
    day, state = strategy.day, strategy.day.context.run_state
    lock = day.lock_of(day.picks) or min(day.open_locks(), default=None)
    if not state.problems or not lock or lock - day.now > MORNING_LEAD:
        return None
    age = day.now - state.slate_read_at if state.slate_read_at else timedelta.max
    is_stale = any(
        lock - day.now <= left and age >= most for left, most in STALE_DATA_LIMITS.items()
    )
    if (day.picks and is_stale) or not (day.counted or day.forecasts):
        view, held = view_of(strategy, None), day.batters_of(day.picks)
        return DueMessage("no data", day.date, [NO_DATA], view, held=held, deadline=lock)
    return None


def _recap(strategy: DayStrategy) -> DueMessage | None:
    day, context = strategy.day, strategy.day.context
    years_end = date(day.date.year, 12, 31)
    last = max(game_days(day.db, day.date - RECAP_WITHIN, years_end), default=day.date)
    if last >= day.date or day.now < morning_time(day, None):
        return None
    waiting = day.season.pending(before=day.date) and day.date - last < RECAP_WITHIN / 2
    unsure = context.run_state.week_read != day.date  # a make-up game may yet be added
    if not day.season.days or waiting or unsure or RECAP in topics_sent(day.db, last):
        return None
    view, history = view_of(strategy, None), get_history(context, day.date.year)
    return DueMessage("recap", last, [RECAP], view, last_day=_last_day(day), history=history)
