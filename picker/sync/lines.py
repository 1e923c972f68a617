"""Reading how today's picks are doing while their games are on."""

from contextlib import suppress
from datetime import timedelta

from picker.baseball import BattingLine, GameStatus
from picker.sources.league import SourceError
from picker.store.ledger.games import games_on
from picker.store.ledger.lines import save_lines_so_far
from picker.sync.context import Sync

FRESH_FOR = timedelta(minutes=30)  # any oftener, and a busy day passes 300 requests


def read_lines_so_far(sync: Sync) -> None:
    """They decide nothing, so a failure is no problem."""
    db, today, state, now = (
        sync.context.db,
        sync.context.today,
        sync.context.run_state,
        sync.context.now(),
    )
    if state.lines_read_at and timedelta(0) <= now - state.lines_read_at < FRESH_FOR:
        return
    picks = db.query("SELECT game_pk, batter_id FROM picks WHERE date = ?", today)
    games = games_on(db, today)
    for game_pk in {game for game, _ in picks if games[game].status == GameStatus.PLAYING}:
        state.lines_read_at = now
        with suppress(SourceError):
            box = sync.league.box_score(game_pk)
            batters = {batter for game, batter in picks if game == game_pk} - box.unreadable
            lines = {batter: box.lines.get(batter, BattingLine()) for batter in batters}
            save_lines_so_far(db, today, game_pk, lines)
