"""What has gone wrong with a pick since the player last heard of it."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from picker.baseball import GameStatus
from picker.daily.desk import Desk
from picker.daily.words import clock_time
from picker.store.ledger.choices import Choice
from picker.store.ledger.db import Ledger
from picker.store.ledger.forecasts import forecasts_on
from picker.store.ledger.games import CALLED_OFF, games_on
from picker.store.ledger.people import name_of, recent_batters

NOTABLE_DELAY = timedelta(minutes=30)  # any earlier start is notable
OUT, NOT_PROJECTED = "out of the lineup", "not in the projected lineup"


class Trouble(NamedTuple):
    text: str
    ruin: str | None = None  # names a trouble that makes the pick useless, so that it is told once


def absence(db: Ledger, day: date, game: int, batter: int) -> str | None:
    """OUT or NOT_PROJECTED for a batter missing from a game that has been forecast."""
    forecasts = forecasts_on(db, day, game)
    if not forecasts or (game, batter) in forecasts:
        return None
    team = recent_batters(db, day).get(batter)
    sides = [each for each in forecasts.values() if each.team_id == team] or forecasts.values()
    return OUT if all(each.confirmed for each in sides) else NOT_PROJECTED


def troubles(desk: Desk, picks: Sequence[Choice]) -> list[Trouble]:
    """Teammates share the troubles of their game, which are told once."""
    found: list[Trouble] = []
    for game in dict.fromkeys(pick.game_pk for pick in picks):
        found += _in_game(desk, [pick for pick in picks if pick.game_pk == game])
    return found


def _in_game(desk: Desk, picks: Sequence[Choice]) -> Iterator[Trouble]:
    db, today = desk.db, desk.today
    game = games_on(db, today)[picks[0].game_pk]
    names = {pick: name_of(db, pick.batter_id) for pick in picks}
    theirs = f"{' and '.join(names.values())}'s game"
    if game.status in (*CALLED_OFF, GameStatus.UNKNOWN):
        state = "in doubt" if game.status == GameStatus.UNKNOWN else game.status
        yield Trouble(f"{theirs} is {state}.", f"{state} {game.game_pk}")
        return
    forecasts = forecasts_on(db, today, game.game_pk)
    for pick, name in names.items():
        missing, forecast = absence(db, today, *pick.key), forecasts.get(pick.key)
        if missing == OUT or (missing and pick.p is not None):
            yield Trouble(f"{name} is {missing}.", f"{missing} {game.game_pk} {pick.batter_id}")
        elif (
            forecast and forecast.pitcher_id and pick.pitcher_id not in (None, forecast.pitcher_id)
        ):
            yield Trouble(f"{name} now faces {name_of(db, forecast.pitcher_id)}.")
    if not timedelta(0) <= game.locks_at - picks[0].locks_at < NOTABLE_DELAY:
        when = clock_time(game.locks_at, desk.settings.timezone)
        yield Trouble(f"{theirs} has moved and locks at {when}.")


def is_ruined(desk: Desk, picks: Sequence[Choice]) -> bool:
    return any(trouble.ruin for trouble in troubles(desk, picks))
