"""Everything that the report page shows, and writing the page to disk."""

import zlib
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from pathlib import Path

from picker.app.calibration import Calibration, get_calibration
from picker.app.day import DayState, Key
from picker.app.history import PickHistory, get_history
from picker.app.odds import Odds, get_odds
from picker.app.today import Today, get_today
from picker.app.week import Week, get_week
from picker.app.why import Why, explain
from picker.context import Context
from picker.notes import RefusalError
from picker.store.files import replacing
from picker.store.ledger.advice import win_chances
from picker.store.ledger.entries import count_entries
from picker.store.ledger.games import game_days

LEADING_BATTERS = 10


@dataclass(frozen=True)
class Report:
    written_at: datetime
    zone: tzinfo | None
    today: Today
    history: PickHistory
    calibration: Calibration
    win_chances: list[tuple[date, int, float]]  # each day's target, and the chance of it
    is_over: bool  # if so, the page looks back, and has no odds, batters or week
    is_latest: bool  # False for an earlier season that was asked for by its year
    odds: Odds | None
    batters: list[Why]  # his picks and the advice, then the best still open
    week: Week | None
    read_at: datetime | None  # when MLB's games were last read
    is_stale: bool  # whether games have come round since then
    problems: list[str]  # with the sources, in the last run
    stamp: str  # changes whenever the page should be written again


def get_report(context: Context, year: int | None = None) -> Report:
    """By default of this season or, until it has begun, of the last one played."""
    db, state, day = context.db, context.run_state, DayState(context)
    is_latest = year in (None, day.date.year)
    history = get_history(context, year or (day.date.year if day.games else None))
    year, today = history.season.year, get_today(context)
    has_begun = game_days(db, date(year, 1, 1), day.date)
    has_ended = has_begun and not game_days(db, day.date, date(year, 12, 31))
    is_over = year != day.date.year or bool(has_ended)
    last_read = state.week_read or day.date
    return Report(
        context.now(),
        context.settings.timezone,
        today,
        history,
        get_calibration(context, year),
        win_chances(db, year),
        is_over,
        is_latest,
        None if is_over else get_odds(context),
        [] if is_over else explain(day, _leading_batters(day, today)),
        None if is_over else get_week(context, refresh=False),
        state.slate_read_at,
        is_latest and last_read < day.date and bool(game_days(db, last_read, day.date)),
        state.problems if is_latest else [],
        # A run replaces the page of an earlier season, should that be the file that it keeps.
        _stamp(context) if is_latest else "",
    )


def _leading_batters(day: DayState, today: Today) -> list[Key]:
    picks = [*(today.counted.picks if today.counted else ()), *today.picks]
    batters = [*picks, *today.candidates[:LEADING_BATTERS], today.backup]
    keys = dict.fromkeys((batter.game_pk, batter.batter_id) for batter in batters if batter)
    return [key for key in keys if key in day.forecasts and day.games[key[0]].is_offered]


def _stamp(context: Context) -> str:
    query = """SELECT (SELECT max(advice_id) FROM advice), count(*), total(frozen), max(read_at),
               (SELECT count(*) FROM messages), (SELECT max(made_at) FROM forecasts WHERE date = ?)
               FROM readings"""
    day, db, state = DayState(context), context.db, context.run_state
    counts = (*count_entries(db), *db.query(query, day.date)[0], len(day.open_locks()))
    facts = (day.date, counts, day.counted is None, state.problems, state.week_projected_at)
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
