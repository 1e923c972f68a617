"""The one forecast path: projected lineups, any model, the calibrator and the record."""

from collections import deque
from dataclasses import dataclass
from datetime import date

import numpy as np

from picker.baseball import Day, Floats, Slate, Table, find, find_batters, joined, where
from picker.contest.grading import score_day
from picker.errors import PickerError
from picker.forecast.arrays import Rows, restore_all, state_of
from picker.forecast.bench import Bench
from picker.forecast.calibrator import Calibrator
from picker.forecast.lineups import Lineups, Rosters
from picker.forecast.model import Model, Restorable, State
from picker.forecast.sides import is_batting_pitcher
from picker.strategy.past_forecasts import (
    BENCH_HIT_CHANCE,
    BENCH_PASS_CHANCE,
    RECORD,
    STARTER_PASS_CHANCE,
)

WARM_UP_SEASONS = 8  # more add nothing measurable
RECORD_DAYS = 550  # about three seasons of game days
# The record keeps each day's best batters, and the best of every game so that it covers any hours.
RECORD_BATTERS, RECORD_PER_GAME = 12, 2
RECENT_DAYS, TOP_BATTERS = 30, 5  # what `correction` means by the top of the slate now
# For models that do not give a starter's plate appearances.
TRIPS_BY_SLOT = np.linspace(4.6, 3.6, 9)

# A RECORD row before calibration: every chance is the model's own, supposing that he starts.
_RAW_RECORD = np.dtype([*RECORD.descr, ("start_chance", "f8")])


@dataclass(frozen=True, eq=False)
class Calibrated:
    """One value per batter on the slate."""

    slate: Slate
    p: Floats  # of a hit, given no Pass; for a projected batter it allows for not starting
    raw_p: Floats  # the model's figure
    pass_chance: Floats  # for a projected batter it includes not playing
    trips: Floats
    contributions: dict[str, Floats]  # log-odds against the average starter
    raw_pass_chance: Floats  # supposing that he starts


class Forecaster:
    def __init__(self, model: Model, *, calibrate: bool = True) -> None:
        self.model = model
        self.learned_through: date | None = None
        self._calibrate = calibrate
        self._lineups, self._bench = Lineups(), Bench(BENCH_PASS_CHANCE, BENCH_HIT_CHANCE)
        self._posted, self._morning = Calibrator(), Calibrator()
        self._record: deque[Table] = deque(maxlen=RECORD_DAYS)
        self._latest: Calibrated | None = None

    def slate(self, day: date, games: Table, posted: Table, active: Rosters | None = None) -> Slate:
        """The posted lineups, and a projected one for each side that has none."""
        posted = posted[find(games["game"], posted["game"]) >= 0]
        projected = self._lineups.project(games, posted, active or {})
        return Slate.of(day, games, np.concatenate([posted, projected]))

    def morning_slate(self, day: Day) -> Slate:
        """That day with every lineup projected and no weather."""
        games = day.games.copy()
        games["temperature"], games["wind"], games["indoors"] = np.nan, 0, False
        return self.slate(day.date, games, day.lineups[:0])

    def forecast(self, slate: Slate) -> Calibrated:
        self._require_new(slate.date)
        batters = slate.batters
        if not len(batters):
            none = np.empty(0)
            return Calibrated(slate, none, none, none, none, {}, none)
        raw = self.model.forecast(slate)
        raw_p, raw_passes = np.asarray(raw.p, float), raw.pass_chance
        if raw_passes is None:
            raw_passes = np.full(len(batters), STARTER_PASS_CHANCE)
        p = where(batters["confirmed"], self._posted.apply(raw_p), self._morning.apply(raw_p))
        p, passes = self._bench.allow_for(p, raw_passes, batters["start_chance"].astype(float))
        trips = TRIPS_BY_SLOT[batters["slot"] - 1] if raw.trips is None else raw.trips
        self._latest = Calibrated(slate, p, raw_p, passes, trips, raw.contributions, raw_passes)
        return self._latest

    def learn(self, day: Day) -> None:
        self._require_new(day.date)
        if len(day.lineups):
            self._review(day)
        self.model.learn(day)
        self._lineups.learn(day)
        self.learned_through, self._latest = day.date, None

    def _review(self, day: Day) -> None:
        """Set the day's results against what was forecast before any of them was learned."""
        posted = self._latest
        if posted is None or posted.slate is not day.slate:
            posted = self.forecast(day.slate)
        morning = self.forecast(self.morning_slate(day))
        projected = morning.slate.batters
        starter, hit = find_batters(day.lineups, projected), score_day(day)
        started, morning_hit = starter >= 0, hit[starter]
        morning_hit[~started] = score_day(day, projected[~started])
        self._record.append(_top_of_day(day, posted, morning, starter, hit, morning_hit))
        self._bench.learn(morning_hit[~started], projected["start_chance"][~started])
        if self._calibrate:
            pickable = ~is_batting_pitcher(day.lineups)
            self._posted.learn(posted.raw_p[pickable], hit[pickable])
            self._morning.learn(morning.raw_p[started], morning_hit[started])

    def _require_new(self, day: date) -> None:
        if self.learned_through and day <= self.learned_through:
            raise PickerError(
                f"The model has learned the games through {self.learned_through}, so {day} "
                "is in its past. Start from an earlier checkpoint."
            )

    def record(self) -> Table:
        """The top of past slates, under the calibration now in force."""
        raw, bench = self._raw_record(), self._bench
        record = raw[list(RECORD.names or ())].astype(RECORD)
        record["p"] = where(raw["started"], self._posted.apply(raw["p"]), bench.p)
        record["pass_chance"] = where(raw["started"], raw["pass_chance"], bench.pass_chance)
        record["morning_p"], record["morning_pass_chance"] = bench.allow_for(
            self._morning.apply(raw["morning_p"]), raw["morning_pass_chance"], raw["start_chance"]
        )
        return record

    def _raw_record(self) -> Table:
        return joined(self._record, _RAW_RECORD)

    def correction(self) -> float:
        """Calibrated minus raw chance at the top of recent slates."""
        days = list(self._record)[-RECENT_DAYS:]
        chances: list[Floats] = [rows["p"][rows["started"]] for rows in days]
        tops = [np.sort(each)[-TOP_BATTERS:] for each in chances]
        if not tops or not self._calibrate:
            return 0.0
        raw = np.concatenate(tops)
        return float(np.mean(self._posted.apply(raw) - raw))

    def state(self) -> State:
        through = self.learned_through.toordinal() if self.learned_through else 0
        own = {"through": np.array(through), "record": self._raw_record()}
        return state_of(self._pieces()) | own

    def restore(self, state: State) -> None:
        restore_all(self._pieces(), state)
        through, record = int(state["through"]), state["record"]
        self.learned_through = date.fromordinal(through) if through else None
        days = np.split(record, np.flatnonzero(np.diff(record["day"])) + 1) if len(record) else []
        self._record, self._latest = deque(days, maxlen=RECORD_DAYS), None

    def _pieces(self) -> dict[str, Restorable]:
        if not isinstance(self.model, Restorable):
            name = type(self.model).__name__
            raise PickerError(f"{name} cannot be saved. Give it `state` and `restore` methods.")
        calibrators = {"posted": self._posted, "morning": self._morning}
        return {"model": self.model, "lineups": self._lineups, "bench": self._bench, **calibrators}


def _leaders(forecast: Calibrated) -> Rows:
    """The places on the slate of the batters whom the record keeps, best first."""
    order = np.argsort(-forecast.p, kind="stable")
    games = forecast.slate.batters["game"][order]
    by_game = np.argsort(games, kind="stable")
    rank_in_game = np.arange(len(order)) - np.searchsorted(games[by_game], games[by_game])
    kept = by_game[(by_game < RECORD_BATTERS) | (rank_in_game < RECORD_PER_GAME)]
    places: Rows = order[np.sort(kept)]
    return places


def _top_of_day(
    day: Day, posted: Calibrated, morning: Calibrated, starters: Rows, *scores: Floats
) -> Table:
    """`starters` places each projected batter on the posted slate, and `scores` are of the two."""
    best, early = _leaders(posted), _leaders(morning)
    early = early[find(best, starters[early]) < 0]
    starter = np.append(best, starters[early])
    projected = np.append(find(starters, best), early)
    batters = np.concatenate([posted.slate.batters[best], morning.slate.batters[early]])
    rows = np.zeros(len(batters), _RAW_RECORD)
    for name in ("day", "game", "team", "batter", "start"):
        rows[name] = batters[name]
    rows["games"], rows["started"] = len(day.games), starter >= 0
    rows["hit"] = np.append(scores[0][best], scores[1][early])
    for name, values, places in (
        ("p", posted.raw_p, starter),
        ("pass_chance", posted.raw_pass_chance, starter),
        ("morning_p", morning.raw_p, projected),
        ("morning_pass_chance", morning.raw_pass_chance, projected),
        ("start_chance", morning.slate.batters["start_chance"], projected),
    ):
        # A place of -1, for a batter who is not there, finds the NaN.
        rows[name] = np.append(values.astype(float), np.nan)[places]
    return rows
