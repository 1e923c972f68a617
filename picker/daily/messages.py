"""Which message, if any, is due now. Each is worked out afresh, so a retry is never out of date."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from picker.contest.clock import eastern
from picker.contest.grading import Result
from picker.daily import sentences, words
from picker.daily.desk import Desk
from picker.daily.planning import is_locked, lock_of, old_data, picks_of_record
from picker.daily.watch import is_ruined, troubles
from picker.store.ledger.advice import StoredAdvice, reached_advice, sent_advice, topics_sent
from picker.store.ledger.choices import same_batters
from picker.store.ledger.entries import corrected_since, entered_picks, paused_days
from picker.store.ledger.forecasts import forecasts_on
from picker.store.ledger.games import game_days, games_on
from picker.store.ledger.season import read_season

MORNING_LEAD = timedelta(minutes=90)
# How long without data is worth a message, by the time left before the lock.
BLINDNESS = {MORNING_LEAD: timedelta(minutes=30), timedelta(minutes=25): timedelta(minutes=9)}
RECAP_WITHIN = timedelta(days=14)
MORNING, NO_DATA, RECAP = "morning", "no data", "recap"


class Message(NamedTuple):
    date: date
    topics: list[str]  # none of a date's topics is ever sent twice
    title: str
    body: str
    advice: StoredAdvice | None = None  # which reaches the player with this message


def morning_time(desk: Desk, advice: StoredAdvice | None) -> datetime:
    games, entered = games_on(desk.db, desk.today), entered_picks(desk.db, desk.today)
    usual = eastern(desk.today, desk.settings.morning)
    last = max((game.locks_at for game in games.values() if game.is_offered), default=None)
    lock = lock_of(entered or (advice.picks if advice else None), games) or last
    return min(usual, lock - MORNING_LEAD) if lock else usual


def due_message(desk: Desk, advice: StoredAdvice | None) -> Message | None:
    db, now, today = desk.db, desk.clock(), desk.today
    games, sent = games_on(db, today), topics_sent(db, today)
    if not games:
        return _recap(desk)
    if today in paused_days(db) or is_locked(picks_of_record(desk, today), games, now):
        return None
    if advice and is_ruined(desk, advice.picks):
        advice = None  # it stands only because the lock is too near to change it
    if MORNING not in sent and advice and now >= morning_time(desk, advice):
        return _morning(desk, advice)
    return _update(desk, advice, sent) or (None if NO_DATA in sent else _no_data(desk))


def _morning(desk: Desk, advice: StoredAdvice) -> Message:
    entered = entered_picks(desk.db, desk.today)
    title, first_line = sentences.headline(desk, advice.picks), sentences.instructions(desk, advice)
    warnings = troubles(desk, entered or ())
    if entered is not None and not same_batters(entered, advice.picks):
        first_line = " ".join([*(each.text for each in warnings), f"Advice: {title}.", first_line])
        title = f"You entered {sentences.names(desk, entered) or 'a pass'}"
    body = "\n".join(filter(None, [first_line, sentences.standing(desk), old_data(desk)]))
    topics = [MORNING, *(each.ruin for each in warnings if each.ruin)]
    return Message(desk.today, topics, title, body, advice)


def _update(desk: Desk, advice: StoredAdvice | None, sent: set[str]) -> Message | None:
    """Only when the player should act. What he entered is warned about, never replaced."""
    db, today = desk.db, desk.today
    entered, reached = entered_picks(db, today), reached_advice(db, today)
    # His phone must end up right even if `today` has shown a change, perhaps only to a script.
    told = sent_advice(db, today)
    if not told or is_locked(told.picks, games_on(db, today), desk.clock()):
        told = reached
    held = entered if entered is not None else told.picks if told else None
    if held is None:
        return None
    news = [trouble for trouble in troubles(desk, held) if trouble.ruin not in sent]
    topics = [f"update {len(sent)}", *(each.ruin for each in news if each.ruin)]
    lines = [each.text for each in news]
    if advice is None:
        body = " ".join([*lines, *sentences.backup(desk, reached)])
        return Message(today, topics, "Check your pick", body) if news else None

    changed = not same_batters(advice.picks, held)
    # A player who went his own way is not told again and again that the advice differs.
    improved = changed and told is not None and same_batters(held, told.picks)
    restated = told is not None and (told.streak, told.saver) != (advice.streak, advice.saver)
    if told and restated and (improved or not corrected_since(db, told)):
        lines.append(sentences.standing(desk))
    elif improved and not lines:
        lines.append(f"Better than {sentences.names(desk, held) or 'passing'}.")
    if not lines:
        return None
    if changed and entered is not None:
        lines.append("Your entry stands until you change it and run `picker pick`.")
    title = f"{'Change' if changed else 'Still'}: {sentences.headline(desk, advice.picks)}"
    body = " ".join([*lines, sentences.instructions(desk, advice)])
    return Message(today, topics, title, body, advice)


def _no_data(desk: Desk) -> Message | None:
    now, today, memo = desk.clock(), desk.today, desk.memo
    games, record = games_on(desk.db, today), picks_of_record(desk, today)
    first_lock = min((game.locks_at for game in games.values() if game.is_open(now)), default=None)
    lock = lock_of(record, games) or first_lock
    if not memo.problems or not lock or lock - now > MORNING_LEAD:
        return None
    when = words.clock_time(lock, desk.settings.timezone)
    blind_for = now - memo.slate_read_at if memo.slate_read_at else timedelta.max
    if record and any(lock - now <= left and blind_for >= age for left, age in BLINDNESS.items()):
        body = f"Check the lineup for {sentences.names(desk, record)} yourself before {when}."
    elif record is None and not forecasts_on(desk.db, today):
        body = f"There is no advice yet, and the next game locks at {when}. See `picker status`."
    else:
        return None
    return Message(today, [NO_DATA], "picker cannot get today's data", body)


def _recap(desk: Desk) -> Message | None:
    db, now, today = desk.db, desk.clock(), desk.today
    last_day = max(game_days(db, today - RECAP_WITHIN, date(today.year, 12, 31)), default=today)
    if last_day >= today or now < eastern(today, desk.settings.morning):
        return None
    season = read_season(db, today.year)
    waiting = season.pending(before=today) and today - last_day < RECAP_WITHIN / 2
    unsure = desk.memo.week_read != today  # a make-up game may yet be added
    if not season.days or waiting or unsure or RECAP in topics_sent(db, last_day):
        return None
    results = [pick.result for day in season.days for pick in day.picks]
    hits, misses = results.count(Result.HIT), results.count(Result.NO_HIT)
    body = (
        f"{hits} of {hits + misses} picks hit. {sentences.standing(desk)} "
        "picker starts again by itself on opening day."
    )
    title = f"{today.year} is over: best streak {season.after(today).best}"
    return Message(last_day, [RECAP], title, body)
