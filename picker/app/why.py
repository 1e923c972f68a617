"""What raises and lowers one batter's chance."""

import json
import math
from dataclasses import dataclass
from datetime import date

from picker.app.day import Batter, DayState
from picker.app.lookup import Lookup
from picker.context import Context
from picker.notes import RefusalError, note
from picker.progress import Progress, silent
from picker.store.ledger.forecasts import came_true
from picker.store.ledger.people import name_of
from picker.sync.live import refresh

LIKE_FORECASTS = 0.01  # either side


@dataclass(frozen=True)
class TrackRecord:
    source: str
    hits: int
    forecasts: int


@dataclass(frozen=True)
class Why:
    date: date
    batter: Batter
    rank: int
    of: int
    average: float | None  # the average starter's chance; None for a model that gives no parts
    contributions: dict[str, float]  # these and `average` add up to his chance
    trips: float
    came_true: list[TrackRecord]


def get_why(
    context: Context,
    text: str,
    game_pk: int | None = None,
    on: date | None = None,
    progress: Progress = silent,
) -> Why:
    refresh(context, progress)
    day = DayState(context, on)
    batter_id, game = Lookup(day).find(text, [game_pk] if game_pk else [])
    key = (game.game_pk, batter_id)
    if key not in day.forecasts or not game.is_offered:
        name = name_of(day.db, batter_id)
        code = (day.absence(*key) or "game_never_seen_open") if game.is_offered else "game_off"
        cause = note(code, name=name, names=[name], status=game.status)
        raise RefusalError("no_forecast", day=day.date, cause=cause)
    forecast = day.forecasts[key]

    # Log-odds become points in proportion, so that the parts add up to the whole.
    parts: dict[str, float] = json.loads(forecast.contributions)
    raw, total = forecast.raw_p, sum(parts.values())
    average = 1 / (1 + math.exp(total) * (1 - raw) / raw)
    scale = (raw - average) / total if abs(total) > 1e-6 else raw * (1 - raw)
    points = {name: scale * value for name, value in sorted(parts.items(), key=lambda p: -p[1])}
    if parts:
        points["calibration" if forecast.confirmed else "may not start"] = forecast.p - raw

    near = (forecast.p - LIKE_FORECASTS, forecast.p + LIKE_FORECASTS)
    past = context.forecast_summary.record
    like = past["hit"][past["started"] & (past["p"] >= near[0]) & (past["p"] <= near[1])]
    tracks = [
        TrackRecord("your ledger", *came_true(day.db, *near)),
        TrackRecord("backtest of each day's best", int((like == 1).sum()), int((like >= 0).sum())),
    ]
    return Why(
        day.date,
        day.batters[key],
        list(day.batters).index(key) + 1,
        len(day.batters),
        average if parts else None,
        points,
        forecast.trips,
        [track for track in tracks if track.forecasts],
    )
