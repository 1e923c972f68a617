"""The box score in a game's feed: who batted where, and each batter's official line."""

from datetime import date
from typing import NamedTuple

from picker.baseball import BattingLine
from picker.sources.mlb.fields import LINEUP_SIZE, Json, at, batting_position, items, number, whole

_COUNTS = (  # in the order of BattingLine
    "plateAppearances",
    "atBats",
    "hits",
    "homeRuns",
    "baseOnBalls",
    "strikeOuts",
    "hitByPitch",
    "sacBunts",
    "sacFlies",
)
_NEVER_LEFT_OUT = _COUNTS[:3]
_MOST_PLATE_APPEARANCES = 30


class BoxBatter(NamedTuple):
    order: int  # 300 started in slot 3, 301 replaced him, and so on; 0 if not known
    id: int
    position: int  # his first
    line: BattingLine | None  # None if it cannot be read

    @property
    def slot(self) -> int:
        return self.order // 100


def read_batters(team: Json, day: date) -> list[BoxBatter]:
    """Everyone who held a batting slot for one team, in order."""
    batters = []
    entries = {_player_id(key, player): player for key, player in team["players"].items()}
    for batter, player in entries.items():
        order, batting = at(player, "battingOrder"), at(player, "stats", "batting")
        if batter and (order or batting):
            position = (items(at(player, "allPositions")) or [at(player, "position")])[0]
            order = number(_digits(order), 100, 100 * LINEUP_SIZE + 99)
            line = _line(batting)
            batters.append(BoxBatter(order, batter, batting_position(position, day), line))
    missing = set(map(number, items(team.get("batters")))) - {0, *entries}
    batters += [BoxBatter(0, batter, 0, None) for batter in missing]
    return sorted(batters, key=lambda batter: batter[:2])


def _digits(value: Json) -> int:
    return int(str(value)) if str(value).isdecimal() and len(str(value)) < 16 else 0


def _player_id(key: str, player: Json) -> int:
    return number(at(player, "person", "id")) or _digits(key.removeprefix("ID"))


def _line(batting: Json) -> BattingLine | None:
    try:
        plate_appearances, at_bats, hits = (
            whole(batting[key], 0, _MOST_PLATE_APPEARANCES) for key in _NEVER_LEFT_OUT
        )
    except LookupError, TypeError, ValueError:
        return None
    line = BattingLine(*(number(batting.get(key), 0, plate_appearances) for key in _COUNTS))
    # A sacrifice fly that went missing would turn a No Hit into a Pass.
    explained = at_bats + line.walks + line.hit_by_pitch + line.sac_bunts
    explained += number(batting.get("catchersInterference"))
    flies_known = number(batting.get("sacFlies"), 0, plate_appearances, default=-1) >= 0
    adds_up = flies_known or explained >= plate_appearances
    return line if adds_up and hits <= at_bats <= plate_appearances else None


def official_lines(batters: list[BoxBatter]) -> dict[int, BattingLine]:
    """For each who came to the plate. One who did so for both teams gets the sum."""
    lines: dict[int, BattingLine] = {}
    for batter in batters:
        if batter.line and any(batter.line):
            earlier = lines.get(batter.id, BattingLine())
            lines[batter.id] = BattingLine(*map(sum, zip(earlier, batter.line, strict=True)))
    return lines
