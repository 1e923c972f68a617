"""Everything that the report page shows, and writing the page to disk."""

import zlib
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from pathlib import Path

from picker.app.calibration import Calibration, get_calibration
from picker.app.history import PickHistory, get_history
from picker.app.odds import Odds, get_odds
from picker.app.today import Today, get_today
from picker.context import Context
from picker.notes import RefusalError
from picker.store.files import replacing
from picker.store.ledger.advice import win_chances
from picker.store.ledger.entries import count_entries
from picker.store.ledger.games import game_days


@dataclass(frozen=True)
class Report:
    written_at: datetime
    zone: tzinfo | None
    today: Today
    history: PickHistory
    odds: Odds
    calibration: Calibration
    win_chances: list[tuple[date, int, float]]  # each day's target, and the chance of it
    is_over: bool
    stamp: str  # changes whenever the page should be written again


def get_report(context: Context, year: int | None = None) -> Report:
    history = get_history(context, year)
    year = history.season.year
    return Report(
        context.now(),
        context.settings.timezone,
        get_today(context),
        history,
        get_odds(context),
        get_calibration(context, year),
        win_chances(context.db, year),
        bool(history.season.days) and not game_days(context.db, context.today, date(year, 12, 31)),
        _stamp(context),
    )


def _stamp(context: Context) -> str:
    query = """SELECT (SELECT max(advice_id) FROM advice), count(*), total(frozen), max(read_at),
               (SELECT count(*) FROM messages) FROM readings"""
    facts = (context.today, *count_entries(context.db), *context.db.query(query)[0])
    return f"{zlib.crc32(repr(facts).encode()):08x}"


def is_page_current(context: Context) -> bool:
    page = context.settings.report
    return page.exists() and f'"{_stamp(context)}"'.encode() in page.read_bytes()[:400]


def save_page(context: Context, page: str, out: Path | None = None) -> Path:
    path = out.resolve() if out else context.settings.report
    if path.exists() and path.suffix.lower() not in (".html", ".htm"):
        raise RefusalError("not_a_web_page", path=path)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")
    return path
