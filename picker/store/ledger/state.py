"""What one run leaves for the next. It decides locks, so it is kept in the ledger."""

from dataclasses import dataclass, field
from datetime import date, datetime

import msgspec

from picker.store.ledger.db import Ledger


@dataclass
class RunState:
    season_read: date | None = None  # the schedule to the end of the year
    week_read: date | None = None  # the schedule for the coming week
    schedule_shrank: bool = False  # a game has gone from it, so later ones may have too
    slate_read_at: datetime | None = None
    week_projected_at: datetime | None = None
    tomorrow_projected_at: datetime | None = None
    people_asked: date | None = None  # the day on which `unknown_people` were asked about
    unknown_people: list[int] = field(default_factory=list)  # whose details MLB does not give
    batters_listed: list[int] = field(default_factory=list)  # the year and archive of past_batters
    replayed_season: int | None = None  # in the ledger of `picker replay`
    next_opening_day: date | None = None
    failed_games: list[int] = field(default_factory=list)
    failed_at: datetime | None = None  # when `failed_games` were last tried
    problems: list[str] = field(default_factory=list)  # with the sources, when last read
    ran_at: datetime | None = None  # when the sources were last asked
    succeeded_at: datetime | None = None
    next_due: datetime | None = None
    lines_read_at: datetime | None = None  # the picks' lines in mid-game
    slept_on: date | None = None  # when picker last found that it had slept through its advice
    scheduled: bool = False  # whether the last run was the daemon's or cron's
    changes_seen: list[int] = field(default_factory=list)  # see `daemon.next_run.changes`


def load_run_state(db: Ledger) -> RunState:
    rows = db.query("SELECT name, value FROM run_state")
    values = {name: msgspec.json.decode(value) for name, value in rows}
    return msgspec.convert(values, RunState, str_keys=True)


def save_run_state(db: Ledger, state: RunState) -> None:
    rows = [(name, msgspec.json.encode(value).decode()) for name, value in vars(state).items()]
    db.upsert("run_state", ("name", "value"), rows)
