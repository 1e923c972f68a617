"""The batters of an advice or of an entry, with the starter and lock last told to the player."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal, NamedTuple

from picker.store.ledger.db import Ledger

Owner = Literal["advice_id", "entry_id"]


class Choice(NamedTuple):
    game_pk: int
    batter_id: int
    p: float | None  # None for a batter with no forecast
    pitcher_id: int | None
    locks_at: datetime

    @property
    def key(self) -> tuple[int, int]:
        return self.game_pk, self.batter_id


def same_batters(some: Sequence[Choice], others: Sequence[Choice]) -> bool:
    return {choice.key for choice in some} == {choice.key for choice in others}


def save_choices(db: Ledger, owner: Owner, owner_id: int, choices: Sequence[Choice]) -> None:
    rows = [(owner_id, position, *choice) for position, choice in enumerate(choices, 1)]
    db.insert_all("choices", (owner, "position", *Choice._fields), rows)


def choices_of(db: Ledger, owner: Owner, owner_id: int) -> tuple[Choice, ...]:
    query = f"SELECT {', '.join(Choice._fields)} FROM choices WHERE {owner} = ? ORDER BY position"
    return tuple(
        Choice(game, batter, p, pitcher, datetime.fromisoformat(locks_at))
        for game, batter, p, pitcher, locks_at in db.rows(query, owner_id)
    )


def mark_told(db: Ledger, day: date) -> None:
    """The player now knows the present lock and starter of each pick that he holds."""
    query = """UPDATE choices AS c SET
        locks_at = (SELECT locks_at FROM games g WHERE (g.date, g.game_pk) = (d.date, c.game_pk)),
        pitcher_id = coalesce((
            SELECT pitcher_id FROM forecasts f
            WHERE (f.date, f.game_pk, f.batter_id) = (d.date, c.game_pk, c.batter_id)
        ), pitcher_id)
        FROM days d WHERE d.date = ? AND (
            c.entry_id = d.entry_id OR c.advice_id = d.advice_id
            OR c.advice_id IN (SELECT advice_id FROM messages m WHERE m.date = d.date)
        )"""
    db.rows(query, day)
