"""Keeping MLB's tracking measurements and the players' birth dates, and filling gaps in them."""

from collections.abc import Iterable
from datetime import date, timedelta

import numpy as np

from picker.baseball import TRACKING, GameTables
from picker.contest.clock import DAY
from picker.sources.league import SourceError
from picker.sync.context import Sync, log

# An ordinary day takes up to about 250 requests, and picker stays under 300.
REFETCHES_A_DAY = 40
BIRTHS_RETRY = timedelta(days=7)


def save(sync: Sync, parts: Iterable[tuple[date, int, GameTables]]) -> None:
    """Each part is a day, a game and that game's tables."""
    sync.history.measurements.save(
        (day, game, int(play.games["number"].max(initial=1)), play.appearances)
        for day, game, play in parts
    )


def read_register(sync: Sync) -> None:
    """New birth dates alone are not worth learning every season again, so they wait for links."""
    history, register = sync.history, sync.league.register()
    if not (history.has_births() and register.links.items() <= history.learned_links().items()):
        history.add_births(register.births)
    history.add_links(register.links)


def fill_gaps(sync: Sync, in_season: bool) -> None:
    """Fetch what version 1 threw away. Forecasts work without it, so a failure is only logged."""
    state, today = sync.context.cache_state, sync.context.today
    if sync.context.run_state.problems or state.missing_games:
        return
    asked_lately = state.births_asked and abs(today - state.births_asked) < BIRTHS_RETRY
    try:
        if not (asked_lately or state.register_failed_at or sync.history.has_births()):
            state.births_asked = today
            sync.history.add_births(sync.league.register().births)
    except SourceError as error:
        log.info("Players' ages are left out until next week. %s", error)
    if in_season and state.refetched_on != today:
        state.refetched_on = today
        _refetch(sync, _unmeasured_games(sync))


def _unmeasured_games(sync: Sync) -> list[tuple[date, int]]:
    """This season's games that were cached without measurements, newest first."""
    history, today = sync.history, sync.context.today
    span = date(today.year, 1, 1), today - DAY
    unsaved = history.live.held(*span) - history.measurements.held(*span)
    if not unsaved:
        return []
    # If it is the measurements' own file that was lost, the cache still has them.
    cached = history.live.load(*span)
    known = np.any([~np.isnan(cached.appearances[name]) for name in TRACKING], axis=0)
    measured = set(cached.appearances["game"][known].tolist())
    save(sync, [(day, game, _only(cached, game)) for day, game in unsaved if game in measured])
    skipped = measured | set(sync.context.cache_state.refetch_failed)
    return sorted((key for key in unsaved if key[1] not in skipped), reverse=True)


def _only(play: GameTables, game: int) -> GameTables:
    return GameTables(*(table[table["game"] == game] for table in play.tables))


def _refetch(sync: Sync, games: list[tuple[date, int]]) -> None:
    """No game is asked for twice, even if it fails."""
    if not games:
        return
    batch, done = games[:REFETCHES_A_DAY], 0
    with sync.progress("Reading exit speeds", len(batch)) as advance:
        for day, game in batch:
            try:
                save(sync, [(day, game, sync.league.box_score(game).play)])
            except SourceError as error:
                sync.context.cache_state.refetch_failed.append(game)
                log.info("Game %d is left without exit speeds. %s", game, error)
                break
            done += 1
            advance()
    left = len(games) - done
    rest = (
        f"The other {left:,} follow, {REFETCHES_A_DAY} a day." if left else "That was all of them."
    )
    log.info(f"Read exit and fastball speeds for {done} games from before the upgrade. {rest}")
