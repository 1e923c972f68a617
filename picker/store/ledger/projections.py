"""The ledger's projections: forecasts for the days after today, which are never graded."""

from collections.abc import Collection, Sequence
from datetime import date, datetime, time, timedelta

from picker.contest.clock import DAY, contest_day, eastern, scoring_cutoff
from picker.store.ledger.db import Ledger
from picker.store.ledger.forecasts import ForecastRow
from picker.store.ledger.games import game_days
from picker.store.ledger.messages import topics_sent
from picker.store.ledger.state import RunState

DAYS_AHEAD = 7
TOMORROW_FRESH_FOR = timedelta(hours=4)
ADVISED_FRESH_FOR = timedelta(minutes=20)  # once the evening message has named a pick
PROBABLES_DUE = time(12)  # before noon, few of tomorrow's starters are news


def projections_on(db: Ledger, day: date) -> dict[tuple[int, int], ForecastRow]:
    """By game and batter, likeliest hit first."""
    query = f"""SELECT {", ".join(ForecastRow._fields)} FROM projections WHERE date = ?
                ORDER BY p DESC, game_pk, batter_id"""
    return {(row[0], row[1]): ForecastRow(*row) for row in db.query(query, day)}


def guessed_starters(db: Ledger, day: date) -> set[tuple[int, int]]:
    """The game and batter of each projection whose opposing starter has not been named."""
    query = "SELECT game_pk, batter_id FROM projections WHERE date = ? AND starter_guessed"
    return {(game, batter) for game, batter in db.query(query, day)}


def projected_at(db: Ledger, day: date) -> datetime | None:
    made_at = db.value("SELECT made_at FROM projections WHERE date = ? LIMIT 1", day)
    return datetime.fromisoformat(made_at) if made_at else None


def replace_projections(
    db: Ledger, day: date, rows: Sequence[ForecastRow], named: Collection[int], now: datetime
) -> None:
    """`named` holds the starters who have been announced for that day."""
    columns = ("date", "made_at", "starter_guessed", *ForecastRow._fields)
    stamp = (day.isoformat(), now.isoformat())
    with db.writing():
        db.execute("DELETE FROM projections WHERE date = ? OR date <= ?", day, contest_day(now))
        db.insert_all(
            "projections", columns, [(*stamp, row.pitcher_id not in named, *row) for row in rows]
        )


def is_week_stale(state: RunState, now: datetime) -> bool:
    """The week is projected once a day, when last night's results are final."""
    cutoffs = (scoring_cutoff(contest_day(now) - back * DAY) for back in (1, 2))
    made_at = state.week_projected_at
    return not (made_at and max(each for each in cutoffs if each <= now) <= made_at <= now)


def stale_days(db: Ledger, state: RunState, now: datetime) -> list[date]:
    """The game days to project again. Tomorrow goes stale sooner than the rest."""
    today, made_at = contest_day(now), state.tomorrow_projected_at
    if is_week_stale(state, now) or not made_at:
        return list(game_days(db, today + DAY, today + DAYS_AHEAD * DAY))
    is_advised = "evening" in topics_sent(db, today + DAY)
    fresh_for = ADVISED_FRESH_FOR if is_advised else TOMORROW_FRESH_FOR
    if now >= max(made_at + fresh_for, eastern(today, PROBABLES_DUE)):
        return list(game_days(db, today + DAY, today + DAY))
    return []
