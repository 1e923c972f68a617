"""The one idempotent step: find out what is due, and do it."""

import time
from datetime import date, timedelta

from picker.contest.clock import DAY
from picker.daily import archive, results, schedule, slate
from picker.daily.desk import Desk
from picker.daily.due import files_seen
from picker.daily.job import Job, log
from picker.daily.learning import learn
from picker.daily.messages import due_message
from picker.daily.planning import revise_advice
from picker.daily.timing import next_due
from picker.errors import PickerError
from picker.forecast.forecaster import Forecaster
from picker.store.cache.arrays import DamagedCacheError
from picker.store.ledger.advice import StoredAdvice, mark_reached, mark_sent, save_message
from picker.store.ledger.choices import mark_told
from picker.store.ledger.entries import tally_of_entries
from picker.store.ledger.games import games_on
from picker.store.memo import save_memo

SHORT_CATCH_UP_SECONDS = 30.0
ADVICE_LEAD = timedelta(minutes=30)  # a catch-up gives way to advice this long before a lock
MOST_REBUILDS = 40


def step(job: Job) -> StoredAdvice | None:
    """Learn, grade, forecast, advise and tell. Failures are left in `job.problems`."""
    desk = job.desk
    if not (desk.is_simulated or desk.db.backups.has(desk.today)):
        desk.db.check()  # before the day's first write
    try:
        cut_short = update(job)
        advice = _advise_and_tell(job)
        if cut_short:
            update(job, float("inf"))
            advice = _advise_and_tell(job)
        if not job.problems:
            desk.memo.succeeded_at = desk.clock()
        desk.memo.next_due = next_due(desk, advice)
        _back_up(desk)
        desk.memo.files_seen = files_seen(desk.settings)
    finally:
        save_memo(desk.settings.cache, desk.memo)
    return advice


def _back_up(desk: Desk) -> None:
    """Once a day, and again whenever the day's copy lacks a pick or a correction."""
    db, tally = desk.db, tally_of_entries(desk.db)
    is_renewal = db.backups.has(desk.today)
    if desk.is_simulated or (is_renewal and tally == desk.memo.backed_up):
        return
    if is_renewal:
        db.check()  # a good copy must not give way to a damaged one
    db.back_up(desk.today)
    desk.memo.backed_up = tally


def _patience(job: Job) -> float:
    """How many seconds a catch-up may take before today's advice comes first."""
    now = job.desk.clock()
    locks = [g.locks_at for g in games_on(job.desk.db, job.desk.today).values() if g.is_open(now)]
    spare = (min(locks) - ADVICE_LEAD - now).total_seconds() if locks else float("inf")
    return max(spare, SHORT_CATCH_UP_SECONDS)


def update(job: Job, patience: float | None = None, winter_work: bool = True) -> bool:
    """Bring the data up to date. Returns whether a catch-up ran out of `patience` seconds."""
    for _ in range(MOST_REBUILDS):
        job.desk.memo.problems = job.problems = []
        try:
            return _update(job, patience, winter_work)
        except DamagedCacheError as error:
            log.warning("%s was damaged, and is being rebuilt.", error.path)
    raise PickerError(f"{job.desk.settings.cache} keeps being damaged. Check the disk.")


def _update(job: Job, patience: float | None, winter_work: bool) -> bool:
    desk = job.desk
    with job.tolerating_failure():
        schedule.read_schedule(job)
    in_season = schedule.is_in_season(desk.db, desk.today)
    if in_season or (winter_work and not job.problems):
        with job.tolerating_failure():
            archive.download_seasons(job)
        with job.tolerating_failure():
            archive.link_identities(job)
    # Ratings that cannot be tied to today's players would rank them all as unknowns.
    linked = desk.memo.linked_archive or job.history.learned_links()
    ready = bool(linked and job.history.archived_years())
    cut_short = _catch_up(job, patience, backfill=in_season and ready)
    forecaster = learn(job) if ready and (in_season or winter_work) else None
    if games_on(desk.db, desk.today):
        _read_today(job, forecaster)
    return cut_short


def _catch_up(job: Job, patience: float | None, backfill: bool) -> bool:
    desk = job.desk
    deadline = time.monotonic() + (_patience(job) if patience is None else patience)

    def out_of_time() -> bool:
        return time.monotonic() > deadline

    if backfill:
        with job.tolerating_failure():
            schedule.read_unpublished_schedule(job)
    unread = results.unread_games(job) if backfill else set()
    wanted = unread | results.settle_grades(desk.db, date.min, desk.today - DAY, desk.clock())
    desk.memo.missing_games = len(unread)
    desk.memo.failed_games = [game for _, game in sorted(wanted) if game in desk.memo.failed_games]
    try:
        desk.memo.missing_games = len(unread & results.read_games(job, wanted, out_of_time))
    except KeyboardInterrupt:
        desk.memo.missing_games = len(results.unread_games(job))
        return False
    return out_of_time() and desk.memo.missing_games > 0


def _read_today(job: Job, forecaster: Forecaster | None) -> None:
    desk = job.desk
    with job.tolerating_failure():
        listings = slate.read_slate(job)
        if forecaster:
            slate.forecast_slate(job, listings, forecaster)
    wanted = results.settle_grades(desk.db, desk.today, desk.today, desk.clock())
    results.read_games(job, wanted, lambda: False)


def _advise_and_tell(job: Job) -> StoredAdvice | None:
    desk = job.desk
    advice = revise_advice(desk)
    if message := due_message(desk, advice):
        about = (desk.db, message.date, message.topics)
        # Written first, so that a disk too full to record a message does not send it at every run.
        save_message(*about, (message.title, message.body), message.advice, desk.clock())
        if not job.send(message.title, message.body):
            job.problems.append("A message could not be delivered. Test it with `picker init`.")
            return advice
        with desk.db.writing():
            mark_sent(*about, desk.clock())
            if message.advice:
                mark_reached(desk.db, message.advice, desk.clock())
            mark_told(desk.db, message.date)
    return advice
