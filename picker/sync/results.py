"""Reading box scores: grades for the ledger, and games for the model to learn from."""

from collections.abc import Callable
from datetime import date, datetime, timedelta

import numpy as np

from picker import __version__
from picker.baseball import GameStatus, GameTables
from picker.contest.clock import DAY, late_grade_cutoff, scoring_cutoff
from picker.sources.league import BoxScore, SourceError
from picker.store.ledger import games, people
from picker.store.ledger.db import Ledger
from picker.store.ledger.games import CALLED_OFF, BoxScoreReading, Game
from picker.store.ledger.rosters import follow_traded_picks
from picker.store.ledger.season import picked_games
from picker.sync import measurements
from picker.sync.context import Sync, log

Key = tuple[date, int]  # a game, and a date on which it is listed

REREAD_INTERVAL = timedelta(minutes=50)  # for a provisional grade of a pick, or a failed game
BATCH = 15  # games stored in one transaction
MOST_FAILURES_IN_A_ROW = 4  # after these it is the source that is down, not one game
LONG_CATCH_UP = 40
MENDED_WITHIN = timedelta(days=3)  # an incomplete feed older than this waits for an upgrade
_ABOUT_A_DAY = timedelta(hours=20)


def unread_games(sync: Sync) -> set[Key]:
    """Games before today, of this season or an unpublished last one, that the history lacks."""
    today, history = sync.context.today, sync.history
    years = {today.year} | {today.year - 1} & {*sync.context.cache_state.unpublished_seasons}
    unread: set[Key] = set()
    for year in years:
        if not history.is_whole(year):
            span = date(year, 1, 1), min(date(year, 12, 31), today - DAY)
            unread |= games.played_games(sync.context.db, *span) - history.live.held(*span)
    return unread


def worth_rereading(sync: Sync, first: date, last: date) -> set[Key]:
    """Games whose feeds were read only in part. MLB may mend one, or an upgrade understand it."""
    now, due = sync.context.now(), set()
    for game in games.incomplete_games(sync.context.db, first, last):
        age = game.read_at - scoring_cutoff(game.date)  # at its last reading
        if game.holds_up_a_pick:
            wait = REREAD_INTERVAL if age < DAY else _ABOUT_A_DAY
        else:
            wait = max(2 * age, _ABOUT_A_DAY) if age < MENDED_WITHIN else timedelta.max
        is_due = game.version != __version__ or now - game.read_at >= wait
        if is_due and (game.holds_up_a_pick or not sync.history.is_whole(game.date.year)):
            due.add((game.date, game.game_pk))
    return due


def settle_grades(db: Ledger, first: date, last: date, now: datetime) -> set[Key]:
    """Make or freeze each grade that needs no request, and return the games that need one."""
    unfrozen = games.unfrozen_games(db, first, last)
    picked = picked_games(db, unfrozen[0].date) if unfrozen else set()
    with db.writing():
        return {
            (game.date, game.game_pk)
            for game in unfrozen
            if _needs_reading(db, game, (game.date, game.game_pk) in picked, now)
        }


def _needs_reading(db: Ledger, game: Game, picked: bool, now: datetime) -> bool:
    key, past_cutoff = (game.date, game.game_pk), now >= scoring_cutoff(game.date)
    reading = games.reading_of(db, *key)
    if reading and reading.status in CALLED_OFF and game.status not in CALLED_OFF:
        games.forget_reading(db, *key)
        reading = None
    if game.status in CALLED_OFF:
        if not reading or past_cutoff:
            games.save_reading(
                db, BoxScoreReading(*key, game.status, now, past_cutoff, False), {}, {}
            )
        return False
    if game.status not in (GameStatus.FINAL, GameStatus.SUSPENDED):
        return False
    if reading is None:
        return picked or now >= scoring_cutoff(game.date) - timedelta(hours=8)
    if now >= late_grade_cutoff(game.date) and reading.status in (
        game.status,
        GameStatus.SUSPENDED,
    ):
        games.freeze_reading(db, *key)
        return False
    return past_cutoff or (picked and now - reading.read_at >= REREAD_INTERVAL)


def read_games(sync: Sync, wanted: set[Key], out_of_time: Callable[[], bool]) -> set[Key]:
    """Newest first, since those matter most today. Returns the ones that were not stored."""
    state, now = sync.context.run_state, sync.context.now()
    resting = state.scheduled and state.failed_at and now - state.failed_at < REREAD_INTERVAL / 2
    failed_before = set(state.failed_games)
    queue = sorted(wanted, key=lambda key: (key[1] not in failed_before, key), reverse=True)
    queue = [key for key in queue if not (resting and key[1] in failed_before)]
    if len(queue) > LONG_CATCH_UP:
        minutes = max(1, round(len(queue) / sync.context.settings.requests_per_second / 60))
        log.info(
            f"Catching up takes {len(queue):,} requests to MLB, about {minutes} min.\n"
            "Ctrl-C goes straight to today's advice; the next run carries on."
        )
    left, batch, failures = set(wanted), dict[Key, BoxScore](), 0
    try:
        with sync.progress("Reading box scores", len(queue)) as advance:
            for key in queue:
                if out_of_time() or failures >= MOST_FAILURES_IN_A_ROW:
                    break
                box = _fetch(sync, key[1])
                failures = 0 if box else failures + 1
                batch |= {key: box} if box else {}
                if len(batch) >= BATCH:
                    left -= _store(sync, batch)
                    batch = {}
                advance()
    finally:
        left -= _store(sync, batch)
    return left


def _fetch(sync: Sync, game: int) -> BoxScore | None:
    state = sync.context.run_state
    state.failed_games = [other for other in state.failed_games if other != game]
    try:
        return sync.league.box_score(game)
    except SourceError as error:
        log.warning("Game %d will be tried again later. %s", game, error)
        state.failed_games.append(game)
        state.failed_at = sync.context.now()
        return None


def _store(sync: Sync, boxes: dict[Key, BoxScore]) -> set[Key]:
    """The ledger first: it matters more, and a game missing from the history is read again."""
    if not boxes:
        return set()
    db, now = sync.context.db, sync.context.now()
    listed = {day: games.games_on(db, day) for day in {day for day, _ in boxes}}
    parts: list[tuple[date, int, GameTables]] = []
    with db.writing():
        people.save_players(db, (player for box in boxes.values() for player in box.players))
        for (day, game_pk), box in boxes.items():
            game = listed[day][game_pk]
            if status := _status_that_day(game, box):
                parts.append((day, game_pk, box.play))
                if not game.resumed:
                    _grade(db, game, status, box, now)
                if box.complete:
                    games.mark_complete(db, day, game_pk)
                else:
                    games.mark_incomplete(db, day, game_pk, now, __version__)
        for day in listed:
            follow_traded_picks(db, day)
    measurements.save(sync, parts)
    whole = {year: sync.history.is_whole(year) for year in {day.year for day in listed}}
    sync.history.live.save([part for part in parts if not whole[part[0].year]])
    return {(day, game) for day, game, _ in parts}


def _status_that_day(game: Game, box: BoxScore) -> GameStatus | None:
    """None while the box score does not yet show the day's play as over."""
    if game.resumed:
        return box.status if box.status in (GameStatus.FINAL, GameStatus.SUSPENDED) else None
    if box.status == GameStatus.SUSPENDED or box.play.games["suspended"].any():
        return GameStatus.SUSPENDED
    over = box.status in (
        GameStatus.FINAL,
        GameStatus.CANCELLED,
    )  # the second is a forfeit without play
    return GameStatus.FINAL if over and game.status == GameStatus.FINAL else None


def _grade(db: Ledger, game: Game, status: GameStatus, box: BoxScore, now: datetime) -> None:
    batted = box.play.appearances[~box.play.appearances["resumed"]]
    batters, their_teams = (
        np.append(box.play.lineups[c], batted[c]).tolist() for c in ("batter", "team")
    )
    teams = dict(zip(batters, their_teams, strict=True))
    earlier = games.reading_of(db, game.date, game.game_pk)
    late = now >= late_grade_cutoff(game.date)
    if earlier and (earlier.frozen or (late and earlier.status == status)):
        games.freeze_reading(db, game.date, game.game_pk)
        games.grade_pending(db, earlier, box.lines, teams, box.unreadable)
        return
    reading = BoxScoreReading(
        game.date, game.game_pk, status, now, now >= scoring_cutoff(game.date), late
    )
    games.save_reading(db, reading, box.lines, teams, box.unreadable)
