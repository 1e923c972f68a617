"""The batting lines so far of picks whose games are still going."""

import json
from collections.abc import Mapping
from datetime import date

from picker.baseball import BattingLine
from picker.store.ledger.db import Ledger


def save_lines_so_far(
    db: Ledger, day: date, game_pk: int, lines: Mapping[int, BattingLine]
) -> None:
    rows = [(day, game_pk, batter, json.dumps(line)) for batter, line in lines.items()]
    db.upsert("lines_so_far", ("date", "game_pk", "batter_id", "line"), rows)


def lines_so_far(db: Ledger, day: date) -> dict[tuple[int, int], BattingLine]:
    rows = db.query("SELECT game_pk, batter_id, line FROM lines_so_far WHERE date = ?", day)
    return {(game, batter): BattingLine(*json.loads(line)) for game, batter, line in rows}
