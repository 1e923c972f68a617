"""Today's advice, from the forecasts, the streak and the days that are left."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta

from picker.contest.clock import DAY
from picker.contest.streak import Standing
from picker.daily.desk import Desk
from picker.daily.watch import is_ruined
from picker.daily.words import count
from picker.render.reasons import reason_text
from picker.store.ledger.advice import StoredAdvice, reached_advice, save_advice
from picker.store.ledger.choices import Choice
from picker.store.ledger.db import Ledger
from picker.store.ledger.entries import entered_picks, paused_days
from picker.store.ledger.forecasts import StoredForecast, forecasts_on
from picker.store.ledger.games import Game, game_days, games_on
from picker.store.ledger.season import Season, read_season
from picker.strategy.advice import Adviser
from picker.strategy.candidates import Candidate
from picker.strategy.future_days import GameDay

TIME_TO_ENTER = timedelta(minutes=10)  # nothing is advised or changed nearer a lock than this
NOTABLE_CORRECTION = 0.01


def playing_days(desk: Desk, first: date) -> list[GameDay]:
    """The season's game days from `first` on, less those that the player has paused."""
    paused = paused_days(desk.db)
    days = game_days(desk.db, first, date(desk.today.year, 12, 31))
    return [GameDay(day, games) for day, games in days.items() if day not in paused]


def adviser_for(desk: Desk, standing: Standing, target: int | None = None) -> Adviser:
    later_days, record = playing_days(desk, desk.today + DAY), desk.evidence.record
    return Adviser(target or desk.settings.target, standing, later_days, record)


def open_candidates(desk: Desk, at: datetime) -> dict[tuple[int, int], Candidate]:
    """By game and batter: everyone forecast for a game that will still be open then."""
    games = {pk: game for pk, game in games_on(desk.db, desk.today).items() if game.is_open(at)}
    return {
        key: as_candidate(forecast, games[forecast.game_pk])
        for key, forecast in forecasts_on(desk.db, desk.today).items()
        if forecast.game_pk in games
    }


def picks_of_record(desk: Desk, day: date) -> tuple[Choice, ...] | None:
    """What the player entered, or else what he was last told. None if neither."""
    entered, reached = entered_picks(desk.db, day), reached_advice(desk.db, day)
    return entered if entered is not None else reached.picks if reached else None


def lock_of(picks: Sequence[Choice] | None, games: Mapping[int, Game]) -> datetime | None:
    """A double locks with its earlier game. A pass never does."""
    return min((games[pick.game_pk].locks_at for pick in picks or ()), default=None)


def is_locked(picks: Sequence[Choice] | None, games: Mapping[int, Game], now: datetime) -> bool:
    return any(games[pick.game_pk].is_closed(now) for pick in picks or ())


def as_candidate(forecast: StoredForecast, game: Game) -> Candidate:
    who = (forecast.batter_id, forecast.game_pk, forecast.team_id)
    return Candidate(
        *who, forecast.p, forecast.pass_chance, game.locks_at, bool(forecast.confirmed)
    )


def as_choice(db: Ledger, batter: int, game: Game) -> Choice:
    forecast = forecasts_on(db, game.date, game.game_pk).get((game.game_pk, batter))
    p, pitcher = (forecast.p, forecast.pitcher_id) if forecast else (None, None)
    return Choice(game.game_pk, batter, p, pitcher, game.locks_at)


def revise_advice(desk: Desk, attended: bool = False) -> StoredAdvice | None:
    """Store and return the advice as of now. None in a pause, or once it is too late for any.

    A player who is there to see it has time to replace a ruined pick right up to its lock.
    """
    db, now, today = desk.db, desk.clock(), desk.today
    games, reached = games_on(db, today), reached_advice(db, today)
    record = picks_of_record(desk, today)
    if today in paused_days(db) or is_locked(record, games, now):
        return None
    if reached and is_locked(reached.picks, games, now):
        reached = None  # the player chose a later game
    closing = is_locked(record, games, now + TIME_TO_ENTER)
    if closing and not (attended and reached and is_ruined(desk, reached.picks)):
        return reached

    candidates = open_candidates(desk, now + TIME_TO_ENTER)
    if not candidates and not (reached and reached.picks):
        return reached if any(game.is_open(now) for game in games.values()) else None

    season = read_season(db, today.year)
    standing = season.before(today)
    premises = (standing.streak, standing.saver, desk.settings.target)
    keep = None
    if reached and (reached.streak, reached.saver, reached.target) == premises:
        kept = [candidates[pick.key] for pick in reached.picks if pick.key in candidates]
        keep = kept if len(kept) == len(reached.picks) else None
    advice = adviser_for(desk, standing).advise(list(candidates.values()), now, keep)
    stored = StoredAdvice(
        today,
        desk.model_version,
        *premises,
        advice.win_chance,
        advice.goal,
        advice.goal_chance,
        reason_text(advice.reason),
        advice.close_call,
        advice.alternatives,
        list(_notes(desk, season)),
        advice.wait_until,
        advice.backup.batter_id if advice.backup else None,
        advice.backup.game_pk if advice.backup else None,
        tuple(as_choice(db, pick.batter_id, games[pick.game_pk]) for pick in advice.picks),
    )
    return save_advice(db, stored, now)


def old_data(desk: Desk) -> str | None:
    """What the model has yet to learn, if anything."""
    memo = desk.memo
    missing = [count(memo.missing_games, "game")] if memo.missing_games else []
    missing += [f"the {year} season" for year in memo.missing_seasons[:1]]
    return f"Rests on old data: {' and '.join(missing)} not read yet." if missing else None


def _notes(desk: Desk, season: Season) -> Iterable[str]:
    if stale := old_data(desk):
        yield stale
    for day in season.pending(before=desk.today)[-1:]:
        yield f"The pick of {day.date} has no result yet, so the streak leaves it out."
    correction = desk.evidence.correction
    if abs(correction) >= NOTABLE_CORRECTION:
        ran, moved = ("overstated", "lowered") if correction < 0 else ("understated", "raised")
        yield (
            f"The model has {ran} its best batters, so these chances are {moved} by "
            f"{100 * abs(correction):.1f} points, and the thresholds and odds with them."
        )
