"""The step against the real league: one run at a time, logged, with messages sent."""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import date, timedelta
from logging.handlers import RotatingFileHandler

from picker.chat.message import Delivery, Message
from picker.chat.notify import deliver
from picker.daily.desk import Desk, open_desk
from picker.daily.job import Job, log
from picker.daily.step import SHORT_CATCH_UP_SECONDS, step, update
from picker.errors import PickerError
from picker.progress import Progress
from picker.settings import Settings
from picker.store.cache.history import History
from picker.store.ledger.db import LedgerError
from picker.store.ledger.forecasts import forecasts_on
from picker.store.ledger.games import game_days, games_on
from picker.store.memo import load_memo, save_memo

Show = Callable[[str], None]

FRESH_FOR = timedelta(minutes=5)
LOG_BYTES, LOG_FILES = 2**20, 3
WAIT_FOR_OTHER_RUN_SECONDS = 20.0
NO_DATA_HINT = "There is no data yet; `picker demo` works offline."


@contextmanager
def _only_run(settings: Settings) -> Iterator[bool]:
    """Yields False if another run holds the state folder for too long."""
    from filelock import FileLock, Timeout

    settings.state.mkdir(parents=True, exist_ok=True)
    lock = FileLock(settings.state / ".run.lock")
    try:
        lock.acquire(timeout=WAIT_FOR_OTHER_RUN_SECONDS)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


@contextmanager
def _logging(settings: Settings) -> Iterator[None]:
    path = settings.state / "picker.log"
    handler = RotatingFileHandler(path, "a", LOG_BYTES, LOG_FILES, "utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.raiseExceptions = False  # a full disk is reported once, not by each line logged
    log.setLevel(logging.DEBUG)
    log.addHandler(handler)
    try:
        yield
    except (PickerError, OSError) as error:
        with suppress(OSError):
            log.error("%s", error)
        raise
    finally:
        log.removeHandler(handler)
        with suppress(OSError):
            handler.close()


def _sender(settings: Settings, show: Show) -> Callable[[str, str], bool]:
    def send(title: str, body: str) -> bool:
        urls = settings.notify
        delivered = not urls or deliver(urls, Message(title, body)) is not Delivery.FAILED
        if delivered:
            show(f"{title}\n{body}")
            log.debug("Sent: %s", " | ".join([title, *body.splitlines()]))
        return delivered

    return send


@contextmanager
def live_job(desk: Desk, show: Show, progress: Progress) -> Iterator[Job]:
    from picker.sources.mlb import MajorLeague

    settings = desk.settings
    if desk.is_simulated:
        raise PickerError(f"{settings.state} holds the demo's simulated league. Use `picker demo`.")
    urls = (settings.mlb_url, settings.retrosheet_url, settings.register_url)
    with closing(MajorLeague(*urls, settings.requests_per_second)) as league:
        yield Job(desk, league, _sender(settings, show), progress)


def _first_problem(desk: Desk) -> str | None:
    if not desk.memo.problems:
        return None
    has_data = desk.memo.season_read and History(desk.settings.cache).archived_years()
    return desk.memo.problems[0] + ("" if has_data else f" {NO_DATA_HINT}")


def run(
    settings: Settings,
    show: Show,
    progress: Progress,
    unattended: Callable[[Desk], None] | None = None,
) -> None:
    """Do whatever is due. A scheduled run gives `unattended`, to be called at the end."""
    with _only_run(settings) as alone:
        if not alone:
            if not unattended:
                log.info("Another run is still at work, and will do whatever is due.")
            return
        try:
            with _logging(settings), open_desk(settings) as desk:
                desk.memo.scheduled, desk.memo.alarm_sent = bool(unattended), ""
                with live_job(desk, show, progress) as job:
                    step(job)
                if unattended:
                    unattended(desk)
                if problem := _first_problem(desk):
                    raise PickerError(problem)
        except LedgerError as error:
            if unattended:
                raise_alarm(settings, error)
            raise


def raise_alarm(settings: Settings, error: PickerError) -> None:
    """Nobody reads an unattended run's errors, so one that needs a person is sent, once."""
    memo = load_memo(settings.cache)
    if memo.alarm_sent == str(error):
        return
    memo.alarm_sent, memo.problems, memo.next_due = str(error), [str(error)], None
    save_memo(settings.cache, memo)  # first, so that a full disk cannot repeat the alarm
    with _logging(settings):
        if not _sender(settings, lambda _text: None)("picker has stopped", str(error)):
            save_memo(settings.cache, replace(memo, alarm_sent=""))


def _is_fresh(desk: Desk) -> bool:
    memo, now = desk.memo, desk.clock()
    if desk.is_simulated:
        return True
    if memo.week_read != desk.today or memo.problems:
        return False
    if not games_on(desk.db, desk.today):
        return True
    return bool(memo.slate_read_at and timedelta(0) <= now - memo.slate_read_at < FRESH_FOR)


def refresh(desk: Desk, progress: Progress, for_advice: bool) -> None:
    """Bring stale data up to date for a player who is waiting. Sends nothing.

    A failure is an error if it leaves nothing to go on, and otherwise a warning.
    """
    if _is_fresh(desk):
        return
    with _only_run(desk.settings) as alone:
        desk.memo = load_memo(desk.settings.cache)
        if alone and not _is_fresh(desk):
            with _logging(desk.settings), live_job(desk, print, progress) as job:
                try:
                    update(job, SHORT_CATCH_UP_SECONDS, winter_work=False)
                finally:
                    save_memo(desk.settings.cache, desk.memo)
    problem = _first_problem(desk) if alone else "Another run is still catching up."
    if problem is None:
        return
    db, today = desk.db, desk.today
    still_open = any(game.is_open(desk.clock()) for game in games_on(db, today).values())
    if not game_days(db, date(today.year, 1, 1), date.max) and desk.memo.week_read != today:
        raise PickerError(problem)
    if for_advice and still_open and not forecasts_on(db, today):
        raise PickerError(f"No advice yet. {problem}")
    log.warning("%s Going on with what is stored.", problem)
