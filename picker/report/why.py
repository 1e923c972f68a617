"""What raises and lowers one batter's chance."""

import json
import math
from dataclasses import dataclass
from datetime import date, tzinfo

from picker.daily import words
from picker.daily.desk import Desk
from picker.daily.lookup import Lookup
from picker.daily.watch import absence
from picker.errors import PickerError
from picker.render.terminal import plain, say, show_table
from picker.report.today import Batter, Board
from picker.report.today_text import matchup, name_with_game
from picker.store.ledger.forecasts import came_true, forecasts_on
from picker.store.ledger.people import name_of

LIKE_FORECASTS = 0.01  # either side
POINTS_PER_MARK = 0.5
LONGEST_BAR = 24
LABELS = {"starter": "opposing starter", "trips": "trips to the plate"}


@dataclass
class TrackRecord:
    record: str
    hits: int
    forecasts: int


@dataclass
class Why:
    date: date
    batter: Batter
    rank: int
    of: int
    average: float | None  # the average starter's chance; None for a model that gives no parts
    contributions: dict[str, float]  # these and `average` add up to his chance
    trips: float
    came_true: list[TrackRecord]


def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def why(desk: Desk, day: date, text: str, game_pk: int | None) -> Why:
    batter_id, game = Lookup(desk, day).find(text, [game_pk] if game_pk else [])
    key, board = (game.game_pk, batter_id), Board(desk, day)
    forecast = forecasts_on(desk.db, day, game.game_pk).get(key)
    if forecast is None or not game.is_offered:
        missing = absence(desk.db, day, *key)
        cause = f"he is {missing}" if missing else "picker did not see his game open"
        cause = cause if game.is_offered else f"his game is {game.status}"
        raise PickerError(f"{name_of(desk.db, batter_id)} has no forecast on {day}: {cause}.")

    # Log-odds become points in proportion, so that the parts add up to the whole.
    parts: dict[str, float] = json.loads(forecast.contributions)
    raw, total = forecast.raw_p, sum(parts.values())
    average = _chance(math.log(raw / (1 - raw)) - total)
    scale = (raw - average) / total if abs(total) > 1e-6 else raw * (1 - raw)
    points = {name: scale * value for name, value in sorted(parts.items(), key=lambda p: -p[1])}
    if parts:
        points["calibration" if forecast.confirmed else "may not start"] = forecast.p - raw

    near = (forecast.p - LIKE_FORECASTS, forecast.p + LIKE_FORECASTS)
    past = desk.evidence.record
    like = past["hit"][past["started"] & (past["p"] >= near[0]) & (past["p"] <= near[1])]
    tracks = [
        TrackRecord("your ledger", *came_true(desk.db, *near)),
        TrackRecord("backtest of each day's best", int(sum(like == 1)), int(sum(like >= 0))),
    ]
    rank = list(board.batters).index(key) + 1
    return Why(
        day,
        board.batters[key],
        rank,
        len(board.batters),
        average if parts else None,
        points,
        forecast.trips,
        [track for track in tracks if track.forecasts],
    )


def show_why(view: Why, zone: tzinfo | None) -> None:
    batter = view.batter
    place = f"number {view.rank} of {view.of} on {words.day_name(view.date)}"
    say(f"{name_with_game(batter)}: {words.percent(batter.p)} to get a hit, {place}", "bold")
    starter = (
        f"{batter.starter} ({batter.throws or '?'})" if batter.starter else "a starter not named"
    )
    lock = words.clock_time(batter.locks_at, zone)
    say(f"{matchup(batter)}, against {starter}. Locks at {lock}.")
    lineup = "confirmed" if batter.confirmed else f"projected, {batter.start_chance:.0%} to start"
    say(f"Slot {batter.slot} ({lineup}): {view.trips:.1f} trips to the plate expected.")
    if view.average is not None:
        rows: list[tuple[object, ...]] = [
            ("an average batter in a lineup", words.percent(view.average), "")
        ]
        for name, change in view.contributions.items():
            marks = min(round(abs(100 * change) / POINTS_PER_MARK), LONGEST_BAR)
            bar = plain("+" * marks, "blue") if change > 0 else plain("-" * marks, "dark_orange")
            rows.append((LABELS.get(name, name), f"{100 * change:+.1f}", bar))
        say()
        show_table(("Part", ">Points", ""), [*rows, ("his chance", words.percent(batter.p), "")])
    say()
    if not view.came_true:
        say("No past forecast of this size has been graded yet.")
        return
    say("Past forecasts within a point of this one came true:")
    for track in view.came_true:
        rate = f"{track.hits / track.forecasts:.1%} ({track.hits:,} of {track.forecasts:,})"
        say(f"  {rate}, {track.record}")
