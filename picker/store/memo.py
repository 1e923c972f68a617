"""What one run notes for the next. Losing it costs a few requests."""

import json
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from picker.store.files import replacing


@dataclass
class Memo:
    season_read: date | None = None  # the schedule to the end of the year
    week_read: date | None = None  # the schedule for the coming week
    archive_asked: date | None = None  # whether Retrosheet has published the newest season
    unlinked_on: date | None = None  # when the register was last found to lack a player
    rosters_read: date | None = None
    next_opening_day: date | None = None
    slate_read_at: datetime | None = None
    succeeded_at: datetime | None = None
    next_due: datetime | None = None
    failed_at: datetime | None = None  # when `failed_games` were last tried
    unpublished: int | None = None  # the season that Retrosheet says it does not have yet
    rosters: dict[str, list[int]] = field(default_factory=dict)
    failed_games: list[int] = field(default_factory=list)
    missing_games: int = 0
    missing_seasons: list[int] = field(default_factory=list)
    linked_archive: int = 0  # a checksum of the seasons and links when the register was read
    files_seen: list[int] = field(default_factory=list)  # when the ledger and settings last changed
    backed_up: list[int] = field(default_factory=list)  # the tally of entries in the last backup
    scheduled: bool = False  # whether the last run was the daemon's or cron's
    problems: list[str] = field(default_factory=list)
    alarm_sent: str = ""


_NAME = "memo.json"
_DATES = ("season_read", "week_read", "archive_asked", "unlinked_on", "rosters_read")
_INSTANTS = ("slate_read_at", "succeeded_at", "next_due", "failed_at")
_PARSERS = {
    **dict.fromkeys((*_DATES, "next_opening_day"), date.fromisoformat),
    **dict.fromkeys(_INSTANTS, datetime.fromisoformat),
}


def load_memo(cache: Path) -> Memo:
    try:
        values = json.loads((cache / _NAME).read_bytes())
        values |= {name: values[name] and parse(values[name]) for name, parse in _PARSERS.items()}
        return Memo(**values)
    except FileNotFoundError, ValueError, TypeError, KeyError:
        return Memo()


def save_memo(cache: Path, memo: Memo) -> None:
    with replacing(cache / _NAME) as draft:
        draft.write_text(json.dumps(vars(memo), default=str), encoding="utf-8")
