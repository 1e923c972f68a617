"""What there is to say between seasons."""

from datetime import date

from picker.context import Context
from picker.notes import Note, note
from picker.settings import Settings
from picker.store.ledger.games import game_days
lazy from picker.store.cache.checkpoints import Checkpoints
lazy from picker.store.cache.history import History


def has_learned(settings: Settings) -> bool:
    """False until the first run has been through the past seasons."""
    return Checkpoints(settings.cache, settings.model).latest_day() is not None


def is_winter(context: Context) -> bool:
    """Whether the year's games are over or have yet to begin."""
    db, today = context.db, context.today
    so_far = game_days(db, date(today.year, 1, 1), today)
    return not (
        context.is_played_back or (so_far and game_days(db, today, date(today.year, 12, 31)))
    )


def replay_offer(context: Context) -> list[Note]:
    """In winter, of the latest season that is known to be published."""
    if not is_winter(context):
        return []
    stored = History(context.settings.cache).archived_years()
    return [note("try_a_replay", year=max(stored, default=context.today.year - 1))]


def after_first_run(context: Context) -> list[Note]:
    """What it did and when the season opens. In season the day's advice speaks for itself."""
    if not (is_winter(context) and has_learned(context.settings)):
        return []
    years = History(context.settings.cache).years()
    later = game_days(context.db, context.today, date.max)
    opening_day = min(later, default=context.run_state.next_opening_day)
    return [
        note("learned_in_winter", years=years),
        note("season_opens", day=opening_day) if opening_day else note("season_has_no_date"),
        *replay_offer(context),
    ]
