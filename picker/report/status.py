"""Whether picker is doing its job, and what to do if not."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from pathlib import Path

from picker.contest.clock import contest_day
from picker.daily import words
from picker.daily.desk import Desk
from picker.daily.planning import is_locked, old_data, picks_of_record
from picker.render.terminal import say
from picker.store.ledger.advice import topics_sent
from picker.store.ledger.entries import paused_days
from picker.store.ledger.games import games_on

LONGEST_SILENCE = timedelta(hours=26)
OVERDUE = timedelta(minutes=30)


@dataclass
class Status:
    ok: bool
    problems: list[str]
    now: datetime
    last_success: datetime | None
    slate_read_at: datetime | None
    learned_through: date | None
    next_due: datetime | None
    next_action: str
    model: str
    destinations: int
    state: Path
    newest_backup: Path | None


def status(desk: Desk) -> Status:
    desk.db.check()
    memo, problems = desk.memo, list(_problems(desk))
    return Status(
        not problems,
        problems,
        desk.clock(),
        memo.succeeded_at,
        memo.slate_read_at,
        desk.checkpoints.latest_day(),
        memo.next_due,
        _next_action(desk),
        desk.model_version,
        len(desk.settings.notify),
        desk.settings.state,
        desk.db.backups.newest(),
    )


def _problems(desk: Desk) -> Iterator[str]:
    memo, now = desk.memo, desk.clock()
    keep_running = "`picker service` shows how to keep the daemon running."
    yield from memo.problems
    if memo.next_due is None and not memo.problems:
        yield f"`picker run` has never run, so no messages go out. {keep_running}"
    elif memo.scheduled and memo.next_due and now > memo.next_due + OVERDUE:
        yield f"A run has been due for {_span(now - memo.next_due)}. {keep_running}"
    elif memo.succeeded_at and now > memo.succeeded_at + LONGEST_SILENCE and not memo.problems:
        yield f"Nothing has run for {_span(now - memo.succeeded_at)}. {keep_running}"
    if stale := old_data(desk):
        yield f"{stale} `picker run` tries again."
    elif memo.failed_games:
        yield f"MLB has not answered for game {memo.failed_games[0]}. `picker run` tries again."


def _next_action(desk: Desk) -> str:
    now, today = desk.clock(), desk.today
    games = games_on(desk.db, today)
    if not desk.memo.next_due or contest_day(desk.memo.next_due) > today or not games:
        return "read the schedule and any results"
    if today in paused_days(desk.db):
        return "keep learning through your pause"
    is_open = any(game.is_open(now) for game in games.values())
    if not is_open or is_locked(picks_of_record(desk, today), games, now):
        return "look for results"
    return "check lineups" if topics_sent(desk.db, today) else "prepare the morning message"


def _span(length: timedelta) -> str:
    minutes = max(length // timedelta(minutes=1), 0)
    if minutes < 120:
        return words.count(minutes, "minute")
    return f"{minutes // 60} hours" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days"


def show_status(view: Status, zone: tzinfo | None) -> None:
    def when(instant: datetime) -> str:
        return f"{words.day_name(instant.astimezone(zone))}, {words.clock_time(instant, zone)}"

    def ago(instant: datetime | None) -> str:
        return f"{when(instant)} ({_span(view.now - instant)} ago)" if instant else "never"

    for line in view.problems or ["All is well."]:
        say(line, "bold" if view.ok else "bold dark_orange")
    due = when(view.next_due) if view.next_due and view.next_due > view.now else "now"
    learned = f"learned through {view.learned_through}" if view.learned_through else "no data yet"
    sent_to = words.count(view.destinations, "destination")
    facts = {
        "Last good run": ago(view.last_success),
        "Lineups read": ago(view.slate_read_at),
        "Model": f"{view.model}, {learned}",
        "Next": f"{due}: {view.next_action}",
        "Messages": f"sent to {sent_to}" if view.destinations else "printed and logged",
        "State": view.state,
        "Newest backup": view.newest_backup or "none yet",
    }
    for label, fact in facts.items():
        say(f"{label:<14}{fact}", wrap=False)
