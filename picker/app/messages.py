"""Which message, if any, is due now. Each is worked out afresh, so a retry is never out of date."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal

from picker.app.advise import DayStrategy
from picker.app.day import Batter, DayState, Trouble
from picker.app.history import PickHistory, get_history
from picker.app.message_times import advice_time, evening_time, reminder_time, sleeps_lately
from picker.app.today import Today, reach_when_seen, view_of
from picker.contest.clock import DAY
from picker.contest.season import PlayedDay
from picker.notes import Note
from picker.store.ledger.advice import DayAdvice, Reach, same_batters
from picker.store.ledger.entries import Entry, corrected_since
from picker.store.ledger.games import game_days
from picker.store.ledger.messages import last_sent_on, sent_advice, topics_sent

CLEARLY_BETTER = 0.01  # of the chance of the goal, before an entered pick is questioned
# How old the lineups may be without a message saying so, by the time left before the lock.
STALE_DATA_LIMITS = {
    timedelta(minutes=90): timedelta(minutes=30),
    timedelta(minutes=25): timedelta(minutes=9),
}
LATEST_RESULT = timedelta(hours=9)  # after its lock; a later one goes in the next day's message
RECAP_WITHIN = timedelta(days=14)

type Kind = Literal[
    "morning", "evening", "update", "reminder", "result", "question", "no data", "slept", "recap"
]


@dataclass(frozen=True)
class DueMessage:
    kind: Kind
    view: Today
    topics: list[str]  # none of a date's topics is ever sent twice
    advice: DayAdvice | None = None  # which reaches the player with this message
    reach: Reach = Reach.DELIVERED  # ASSUMED if he is taken to act on it
    held: list[Batter] | None = None  # what he has now, if the advice differs
    keeps_his_pick: bool = False  # it differs, but is not clearly worse
    deadline: datetime | None = None
    news: list[Note] = field(default_factory=list)
    last_day: PlayedDay | None = None  # a result to give
    assumed_id: int | None = None  # of the advice that gave that result
    history: PickHistory | None = None


def due_message(strategy: DayStrategy, advice: DayAdvice | None) -> DueMessage | None:
    """The most urgent one. Ask again once it has been sent."""
    day, settings = strategy.day, strategy.day.context.settings
    sent = topics_sent(day.db, day.date)
    if not strategy.availability.can_be_told(day.now):
        interrupts = settings.interrupt_from is not None
        if not interrupts or strategy.standing.streak < (settings.interrupt_from or 0):
            return None
        return _update(strategy, advice, sent) or _no_data(strategy, sent) or _result(strategy)
    return (
        _slept(strategy)
        or _first(strategy, advice, sent)
        or _update(strategy, advice, sent)
        or _no_data(strategy, sent)
        or _reminder(strategy, advice, sent)
        or _result(strategy)
        or _evening(strategy)
        or _recap(strategy)
    )


def matters(strategy: DayStrategy) -> bool:
    """Whether enough is at stake for more than one message a day."""
    return strategy.standing.streak >= strategy.day.context.settings.quiet_below


def _last_day(day: DayState) -> PlayedDay | None:
    return next((each for each in reversed(day.season.days) if each.date < day.date), None)


def _carrying(
    kind: Kind,
    strategy: DayStrategy,
    advice: DayAdvice,
    held: Entry | DayAdvice | None,
    troubles: list[Trouble],
    topic: str,
    last_day: PlayedDay | None = None,
) -> DueMessage:
    day = strategy.day
    differs = held is not None and not same_batters(held.picks, advice.picks)
    blockers = [each.blocker for each in troubles if each.blocker]
    keeps = differs and held is day.entry and not (blockers or _is_clearly_better(strategy, advice))
    asks_for_change = differs and held is day.entry and not keeps
    in_time = strategy.availability.can_be_told(day.now) and not (day.is_closing or day.is_paused)
    return DueMessage(
        kind,
        view_of(strategy, advice),
        [topic, *blockers, *[f"change entry {day.entry_id}"] * asks_for_change],
        advice,
        reach_when_seen(day.context) if in_time else Reach.DELIVERED,
        day.batters_of(held.picks) if held and differs else None,
        keeps,
        day.lock_of([*advice.picks, *(held.picks if held and not keeps else ())]),
        [each.note for each in troubles] + (day.stale_data() if kind == "morning" else []),
        last_day,
    )


def _is_clearly_better(strategy: DayStrategy, advice: DayAdvice | None) -> bool:
    """Than what he entered. With no advice, whether a pass is."""
    entry = strategy.day.entry
    if entry and not entry.picks and not strategy.was_advised_by(entry.made_at, ()):
        return False  # he chose to pass against the advice, and is left in peace
    yours, ours = map(strategy.value_of, (strategy.day.picks, advice.picks if advice else ()))
    return ours > yours * (1 + CLEARLY_BETTER)


def _first(strategy: DayStrategy, advice: DayAdvice | None, sent: set[str]) -> DueMessage | None:
    """The day's advice. A question goes just before it, to leave the advice on top."""
    day = strategy.day
    if not advice or "morning" in sent:
        return None
    held = day.entry or (day.counted if "evening" in sent else None)
    troubles = [each for each in day.troubles(held) if each.blocker not in sent]
    # News that cannot wait goes as the day's message, or he would be told the same thing twice.
    due = day.now if _update(strategy, advice, sent) else advice_time(strategy, advice)
    if due is None or due > day.now:
        return None
    if strategy.question_day == day.date and "question" not in sent:
        return DueMessage(
            "question", view_of(strategy, advice), ["question"], last_day=_last_day(day)
        )
    return _carrying("morning", strategy, advice, held, troubles, "morning", _last_day(day))


def _update(strategy: DayStrategy, advice: DayAdvice | None, sent: set[str]) -> DueMessage | None:
    """Only when the player should act. What he entered is questioned, never replaced."""
    day = strategy.day
    # His phone must end up right even if `today` has shown a change, perhaps only to a script.
    told = sent_advice(day.db, day.date)
    if not told or day.has_locked(told.picks):
        told = day.last_advice if day.was_advised else None
    held = day.entry or (None if day.is_paused else told)
    if held is None or day.is_locked or day.has_locked(held.picks):
        return None
    troubles = [each for each in day.troubles(held) if each.blocker not in sent]
    is_urgent = any(each.is_urgent for each in troubles)
    topic = f"update {len(sent)}"
    if day.is_paused or advice is None:
        is_mistake = day.is_paused and "mistake" not in sent and _is_clearly_better(strategy, None)
        if not (any(each.blocker for each in troubles) or is_mistake):
            return None
        best = strategy.best_open_advice()
        return _carrying(
            "update", strategy, best, held, troubles, "mistake" if is_mistake else topic
        )

    changed = not same_batters(advice.picks, held.picks)
    is_new = told is not None and not same_batters(advice.picks, told.picks)
    if day.entry:
        # Advice that he saw when he made his entry is no news.
        improved = is_new and changed and _is_clearly_better(strategy, advice)
        improved = improved and not strategy.was_advised_by(day.entry.made_at, advice.picks)
    else:
        improved = is_new
        is_urgent |= is_new and same_batters(day.picks, advice.picks)  # it already counts
    moved = told is not None and (told.streak, told.saver) != (advice.streak, advice.saver)
    restated = bool(told and moved and not corrected_since(day.db, told))
    at_stake = matters(strategy) or bool(told and told.streak >= day.context.settings.quiet_below)
    is_wanted = at_stake and "morning" in sent and (troubles or improved or restated)
    if not (is_urgent or is_wanted or (moved and improved and not restated)):
        return None
    last_day = _last_day(day) if restated else None
    return _carrying("update", strategy, advice, held, troubles, topic, last_day)


def _reminder(strategy: DayStrategy, advice: DayAdvice | None, sent: set[str]) -> DueMessage | None:
    if not advice or "reminder" in sent or not matters(strategy):
        return None
    due = reminder_time(strategy, advice)
    if due is None or due > strategy.day.now:
        return None
    return _carrying("reminder", strategy, advice, None, [], "reminder")


def _result(strategy: DayStrategy) -> DueMessage | None:
    """Today's, or last night's if it has only just come or no advice will carry it."""
    today, settings = strategy.day, strategy.day.context.settings
    for played in today.season.days[::-1]:
        if not settings.results or played.date < today.date - DAY:
            break
        at_stake = max(played.before.streak, played.after.streak) >= settings.quiet_below
        if played.date > today.date or not (played.picks and played.is_decided and at_stake):
            continue
        day = DayState(today.context, played.date)
        is_fresh = day.now - (day.lock_of(day.picks) or day.now) < LATEST_RESULT
        is_carried = played.date < today.date and today.games and not today.is_paused
        is_known = any(
            reset.date + DAY * reset.after_result > day.date for reset in day.season.resets
        )
        is_news = day.is_locked and not is_known and "result" not in topics_sent(day.db, day.date)
        if is_news and (is_fresh or not is_carried):
            view = view_of(DayStrategy(day), None)
            return DueMessage(
                "result", view, ["result"], last_day=played, assumed_id=day.assumed_id
            )
    return None


def _evening(strategy: DayStrategy) -> DueMessage | None:
    """Tomorrow's advice, if it locks before he can look or picker may be asleep by then."""
    today = strategy.day
    if (evening_time(strategy) or today.now + DAY) > today.now:
        return None
    tomorrow = DayStrategy(DayState(today.context, today.date + DAY))
    day = tomorrow.day
    if "evening" in (sent := topics_sent(day.db, day.date)):
        return _update(tomorrow, tomorrow.advice(), sent)  # he may not look again before its lock
    if day.entry or not day.forecasts:
        return None
    if not (advice := tomorrow.advice()):
        return None
    # A pass needs no action, and is told when he can next look.
    if tomorrow.locks_before_he_looks(advice.picks) or sleeps_lately(today):
        return _carrying("evening", tomorrow, advice, None, [], "evening")
    return None


def _slept(strategy: DayStrategy) -> DueMessage | None:
    day = strategy.day
    told_on = last_sent_on(day.db, "slept") if sleeps_lately(day) else day.date
    if told_on and told_on.year == day.date.year:
        return None
    return DueMessage("slept", view_of(strategy, None), ["slept"])


def _no_data(strategy: DayStrategy, sent: set[str]) -> DueMessage | None:
    day, state = strategy.day, strategy.day.context.run_state
    lock = day.lock_of(day.picks) or min(day.open_locks(), default=None)
    if not (state.problems and lock) or "no data" in sent or day.is_paused or day.is_locked:
        return None
    left = (strategy.last_look_before(lock) or lock) - day.now
    age = day.now - state.slate_read_at if state.slate_read_at else timedelta.max
    is_stale = any(left <= within and age >= most for within, most in STALE_DATA_LIMITS.items())
    has_nothing = not (day.counted or day.forecasts) and left <= max(STALE_DATA_LIMITS)
    if (day.picks and is_stale) or has_nothing:
        view, held = view_of(strategy, None), day.batters_of(day.picks)
        return DueMessage("no data", view, ["no data"], held=held, deadline=lock)
    return None


def _recap(strategy: DayStrategy) -> DueMessage | None:
    day, context = strategy.day, strategy.day.context
    if day.games:
        return None
    years_end = date(day.date.year, 12, 31)
    last = max(game_days(day.db, day.date - RECAP_WITHIN, years_end), default=day.date)
    if last >= day.date or (last_sent_on(day.db, "recap") or date.min) >= last:
        return None
    waiting = day.season.pending(before=day.date) and day.date - last < RECAP_WITHIN / 2
    unsure = context.run_state.week_read != day.date  # a make-up game may yet be added
    if not day.season.days or waiting or unsure:
        return None
    view, history = view_of(strategy, None), get_history(context, day.date.year)
    return DueMessage("recap", view, ["recap"], last_day=_last_day(day), history=history)
