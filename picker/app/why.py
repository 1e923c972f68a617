"""The baseball behind a batter's chance, and what raises and lowers it."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from picker.app.day import Batter, DayState, Key
from picker.app.lookup import Lookup
from picker.app.stats import Batting, HeadToHead, Line, Pitching, Stats
from picker.baseball import Hand
from picker.contest.clock import DAY
from picker.context import Context
from picker.notes import Note, RefusalError, note
from picker.progress import Progress, silent
from picker.store.cache.appearance_index import AppearanceIndex
from picker.store.ledger import people
from picker.store.ledger.forecasts import ForecastRow, came_true
from picker.store.ledger.games import Game, count_games
from picker.sync.live import refresh

LIKE_FORECASTS = 0.01  # either side
_BETWEEN_NAMES = re.compile(r"\s+(?:vs?\.?|and|or|&)\s+|\s*\+\s*", re.IGNORECASE)
_WET = re.compile("rain|drizzle|shower|storm|snow", re.IGNORECASE)
_COVERED = ("dome", "roof closed")
_HANDS = {Hand.LEFT: "L", Hand.RIGHT: "R", Hand.SWITCH: "S"}


@dataclass(frozen=True)
class TrackRecord:
    source: str
    hits: int
    forecasts: int


@dataclass(frozen=True)
class Conditions:
    """MLB posts the weather a few hours before a game. Until then those fields are None."""

    park: str | None
    temperature: float | None  # Fahrenheit
    wind: str | None
    sky: str | None
    indoors: bool
    rain: bool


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
    bats: str | None
    batting: Batting
    against_starter: HeadToHead | None  # None until a starter is named, as is the next
    starter: Pitching | None
    bullpen: Pitching
    league: Line
    conditions: Conditions
    weights: Note  # which of these facts the model relies on
    missing_games: int  # of this season, left out of the statistics
    warnings: list[Note]


def get_whys(
    context: Context,
    typed: Sequence[str],
    game_pk: int | None = None,
    on: date | None = None,
    progress: Progress = silent,
) -> list[Why]:
    """For one or two names, quoted or not. With none, for the day's pick."""
    refresh(context, progress)
    day = DayState(context, on)
    if day.date > context.today and not day.forecasts:
        raise RefusalError("not_forecast_yet", day=day.date)
    keys = _find(day, typed, game_pk) if "".join(typed).strip() else _days_pick(day)
    for key in keys:
        _require_forecast(day, key)
    return explain(day, keys)


def _find(day: DayState, typed: Sequence[str], game_pk: int | None) -> list[Key]:
    lookup = Lookup(day)
    texts = [text for text in _BETWEEN_NAMES.split(" ".join(typed)) if text.strip()]
    if len(texts) < 2:
        texts = lookup.group(typed[0].split() if len(typed) == 1 else typed)
    keys, refusals = [], []
    for text in texts:
        # With two batters, the game is for whichever of them has a doubleheader.
        games = [game_pk] if game_pk and (len(texts) == 1 or lookup.has_two_games(text)) else []
        try:
            batter_id, game = lookup.find(text, games)
            keys.append((game.game_pk, batter_id))
        except RefusalError as refusal:
            refusals.append(refusal)
    # In "aaron jugde", the misspelling is the cause, not that many are called Aaron.
    for cause in refusals:
        if cause.note.code in ("misspelt_batter", "no_such_batter"):
            raise cause
    if len(texts) > 2:
        raise RefusalError("too_many_to_compare")
    if refusals:
        raise refusals[0]
    return list(dict.fromkeys(keys))


def _days_pick(day: DayState) -> list[Key]:
    """His own, or else the advice, or else the best batter."""
    picks = day.picks or (day.last_advice.picks if day.last_advice else ())
    offered = [key for key in day.forecasts if day.games[key[0]].is_offered]
    still_open = [key for key in offered if day.games[key[0]].is_open(day.now)]
    if keys := [pick.key for pick in picks] or (still_open or offered)[:1]:
        return [key for key in keys if key in offered] or keys
    raise RefusalError("nobody_to_explain", day=day.date)


def _require_forecast(day: DayState, key: Key) -> None:
    game = day.games[key[0]]
    if key not in day.forecasts or not game.is_offered:
        name = people.name_of(day.db, key[1])
        code = (day.absence(*key) or "game_never_seen_open") if game.is_offered else "game_off"
        cause = note(code, name=name, names=[name], status=game.status)
        raise RefusalError("no_forecast", day=day.date, cause=cause)


def explain(day: DayState, keys: Sequence[Key]) -> list[Why]:
    """For batters who have a forecast, from what is stored."""
    if not keys:
        return []
    index = AppearanceIndex(day.context.settings.cache, may_write=not day.db.is_read_only)
    stats, rows = Stats(index, day.date), [day.forecasts[key] for key in keys]
    met = stats.head_to_head({(row.batter_id, row.pitcher_id) for row in rows if row.pitcher_id})
    known = people.players(day.db, {who or 0 for r in rows for who in (r.batter_id, r.pitcher_id)})
    yesterday = min(day.date, day.context.today) - DAY
    missing = max(count_games(day.db, date(day.date.year, 1, 1), yesterday) - stats.games, 0)

    def why(key: Key, row: ForecastRow) -> Why:
        game, pitcher = day.games[row.game_pk], known.get(row.pitcher_id or 0)
        model = re.split(r"[ ,]", row.model)[0]
        return Why(
            day.date,
            day.batters[key],
            list(day.batters).index(key) + 1,
            len(day.batters),
            *_in_points(row),
            row.trips,
            _track_records(day.context, row.p),
            _HANDS.get(known[row.batter_id].bats),
            stats.batting(row.batter_id, pitcher.throws if pitcher else Hand.UNKNOWN),
            met.get((row.batter_id, row.pitcher_id or 0)),
            stats.pitching(row.pitcher_id) if row.pitcher_id else None,
            stats.bullpen(game.away_id if row.team_id == game.home_id else game.home_id),
            stats.league,
            conditions_of(game),
            note("little_weight") if model == "ratings" else note("other_model", model=model),
            missing,
            [note("games_not_stored", games=missing, year=day.date.year)] if missing else [],
        )

    return [why(key, day.forecasts[key]) for key in keys]


def conditions_of(game: Game) -> Conditions:
    sky = game.sky or ""
    indoors, rain = sky.casefold() in _COVERED, bool(_WET.search(sky))
    return Conditions(game.park_name, game.temperature, game.wind, game.sky, indoors, rain)


def _in_points(forecast: ForecastRow) -> tuple[float | None, dict[str, float]]:
    """The average starter's chance, and what each part adds to it.

    Log-odds become points in proportion, so that the parts add up to the whole.
    """
    parts: dict[str, float] = json.loads(forecast.contributions)
    if not parts:
        return None, {}
    raw, total = forecast.raw_p, sum(parts.values())
    average = 1 / (1 + math.exp(total) * (1 - raw) / raw)
    scale = (raw - average) / total if abs(total) > 1e-6 else raw * (1 - raw)
    points = {name: scale * value for name, value in sorted(parts.items(), key=lambda p: -p[1])}
    points["calibration" if forecast.confirmed else "may not start"] = forecast.p - raw
    return average, points


def _track_records(context: Context, p: float) -> list[TrackRecord]:
    lowest, highest = p - LIKE_FORECASTS, p + LIKE_FORECASTS
    past = context.forecast_summary.record
    like = past["hit"][past["started"] & (past["p"] >= lowest) & (past["p"] <= highest)]
    tracks = [
        TrackRecord("your ledger", *came_true(context.db, lowest, highest)),
        TrackRecord("backtest of each day's best", int((like == 1).sum()), int((like >= 0).sum())),
    ]
    return [track for track in tracks if track.forecasts]
