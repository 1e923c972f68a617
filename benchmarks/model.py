"""Every figure in docs/model.md.

    python benchmarks/model.py STATE REFEREE [--only headline tracking components warm-up speed]

STATE is a state folder holding 2008 to 2024, prepared by benchmarks/tracking.py. REFEREE is the
folder of the outside referee.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Container, Iterable
from copy import deepcopy
from functools import cache, lru_cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit

from picker.baseball import SLATE_ROW, TRACKING, Day, Hand, find_batters, joined
from picker.contest.grading import score_day
from picker.forecast.calibrator import Calibrator
from picker.forecast.forecaster import WARM_UP_SEASONS, Calibrated, Forecaster
from picker.forecast.ratings import Ratings, covariates
from picker.forecast.sides import is_batting_pitcher
from picker.sources.retrosheet.ids import decode
from picker.store.cache.history import History

TUNING, HELD_OUT = range(2015, 2020), range(2021, 2025)
TRACKED, REPORTED = range(2022, 2025), 2024  # the other two were used to choose
COORS_FIELD = 19
PEER = "lightgbm_pa"
KEY = ["game_id", "batter_id"]
TOPS = (1, 2, 5, 10)
WITHOUT = {
    "Batter ratings": {"batter_spread": 0, "form_spread": 0},
    "Pitcher ratings": {"pitcher_spread": 0},
    "Correlations between skills": {"correlation": 0},
    "Covariates": {"circumstance_spread": 0},
    "Park ratings": {"park_spread": 0},
    "The final adjustment": {"adjustment_spread": 0},
    "Platoon ratings": {"platoon_spread": 0},
    "Defence and catcher": {"fielding_spread": 0},
    "Batter form": {"form_spread": 0},
}


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    header = list(header)
    print("\n| " + " | ".join(map(str, header)) + " |\n" + "|---" * len(header) + "|")
    for cells in rows:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def interval(values: pd.Series, days: pd.Series, style: str = "+.2f") -> str:
    """The mean with its 95% interval, taking whole days as the independent draws."""
    spread = np.sqrt(((values - values.mean()).groupby(days).sum() ** 2).sum()) / len(values)
    return f"{values.mean():{style}} ± {1.96 * spread:{style.lstrip('+')}}"


@lru_cache(maxsize=20)
def season(history: History, year: int, measured: bool, ages: bool, /) -> list[Day]:
    """Without `measured` it is the season as Retrosheet has it."""
    play = history.season(year)
    for name in () if measured else TRACKING:
        play.appearances[name] = np.nan
    play.appearances["batter_born"] *= ages
    return list(play.days())


def frame(forecast: Calibrated, **columns: object) -> pd.DataFrame:
    batters = forecast.slate.batters
    ids = {name: batters[name] for name in ("day", "game", "batter", "start_chance")}
    return pd.DataFrame(ids | {"p": forecast.p, "pass_chance": forecast.pass_chance} | columns)


def walk(history: History, first: int, scored: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A season's forecasts with lineups and in the morning, learning from the season `first` on."""
    forecaster, posted, mornings = Forecaster(Ratings()), [], []
    for year in range(first, scored + 1):
        for day in season(history, year, False, True):
            if year == scored:
                morning = forecaster.forecast(forecaster.morning_slate(day))
                projected = morning.slate.batters
                started = find_batters(day.lineups, projected) >= 0
                mornings.append(frame(morning, hit=score_day(day, projected), started=started))
                posted.append(frame(forecaster.forecast(day.slate), hit=score_day(day)))
            forecaster.learn(day)
    return pd.concat(posted, ignore_index=True), pd.concat(mornings, ignore_index=True)


class WithLineups:
    """The forecaster's calibrated chances once lineups are posted, without its slower mornings."""

    def __init__(self, **constants: float) -> None:
        self._model, self._calibrator = Ratings(**constants), Calibrator()

    def walk(
        self, history: History, years: range, measured: Container[int] = (), ages: bool = True
    ) -> pd.DataFrame:
        slates, chances = [], []
        for day in (d for y in years for d in season(history, y, y in measured, ages)):
            if len(day.lineups):
                raw = self._model.forecast(day.slate)
                slates.append(day.slate.batters)
                chances.append(self._calibrator.apply(raw.p))
                pickable = ~is_batting_pitcher(day.lineups)
                self._calibrator.learn(raw.p[pickable], score_day(day)[pickable])
            self._model.learn(day)
        rows = pd.DataFrame(joined(slates, SLATE_ROW))
        return rows.assign(p=np.concatenate(chances))


def beside(
    forecasts: pd.DataFrame, history: History, file: Path, years: Container[int]
) -> pd.DataFrame:
    """The rows of one of the referee's files that have a forecast, in those years."""
    batters = history.links().retrosheet_players(forecasts["batter"].to_numpy())
    games = {game: decode(game) for game in forecasts["game"].unique().tolist()}
    named = forecasts.assign(game_id=forecasts["game"].map(games), batter_id=batters)
    rows = read_csv(file).merge(named.drop(columns="hit", errors="ignore"), on=KEY)
    return rows[rows["date"].str[:4].astype(int).isin(years)].reset_index(drop=True)


read_csv = cache(pd.read_csv)


def losses(p: pd.Series, hit: pd.Series) -> pd.Series:
    """In thousandths."""
    return -1000 * np.log(p.where(hit == 1, 1 - p))


def ranks(rows: pd.DataFrame, column: str, by: str = "date") -> pd.Series:
    return rows.groupby(by)[column].rank(ascending=False, method="first")


def verdict(rows: pd.DataFrame, referee: Path) -> dict[str, dict[str, float]]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "forecasts.csv"
        rows[[*KEY, "p"]].to_csv(file, index=False)
        command = [sys.executable, "-B", str(referee / "referee.py"), str(file), "--json"]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def refereed(title: str, rows: pd.DataFrame, referee: Path) -> None:
    scores, hit, days = verdict(rows, referee), rows["hit"], rows["date"]
    ours, theirs = ranks(rows, "p"), ranks(rows, PEER)
    leads = {"skill": interval(losses(rows[PEER], hit) - losses(rows["p"], hit), days)}
    stated = {}
    for top in TOPS:
        own, peers = (100 * hit[rank <= top].groupby(days).mean() for rank in (ours, theirs))
        stated[f"top{top}"] = interval(own, own.index, ".2f")
        leads[f"top{top}"] = interval(own - peers, own.index)
    peak = rows["p"] >= rows["p"].quantile(0.99)
    for name, chosen in (("top5_gap", ours <= 5), ("peak_gap", peak)):
        stated[name] = interval(100 * (rows["p"] - hit)[chosen], days)

    def cells(name: str) -> list[str]:
        style = ",.0f" if name == "one_in" else "+.2f" if name.endswith("gap") else ".2f"
        own, peers = (format(scores[model][name], style) for model in ("picker", PEER))
        return [name, stated.get(name, own), peers, leads.get(name, "")]

    names = [name for name in scores["picker"] if name != "log_loss"]
    table([title, "ratings", PEER, "Lead"], map(cells, names))


def waiting(posted: pd.DataFrame, morning: pd.DataFrame) -> None:
    def top_five(name: str, forecasts: pd.DataFrame) -> list[str]:
        best = forecasts[ranks(forecasts, "p", "day") <= 5]
        counted = best.dropna()
        passes = best["pass_chance"].mean(), best["hit"].isna().mean()
        observed = interval(100 * counted["hit"], counted["day"], ".1f")
        return [name, f"{100 * counted['p'].mean():.1f}", observed, *(f"{x:.1%}" for x in passes)]

    header = ["Each day's top five", "Stated", "Hit", "Passes stated", "Passes"]
    table(header, [top_five("With lineups", posted), top_five("In the morning", morning)])
    bands = morning.groupby(pd.cut(morning["start_chance"], [0, 0.3, 0.5, 0.7, 0.9, 1]))
    means = bands[["start_chance", "started"]].mean()
    table(["Stated chance of starting", "Started"], means.map("{:.1%}".format).to_numpy())
    print(f"\nStarters who were projected: {morning['started'].sum() / len(posted):.1%}")


def headline(history: History, referee: Path) -> None:
    """Each season after the eight before it, from Retrosheet alone, as `picker backtest` has it."""
    first = history.years()[0]
    years = (*TUNING, *HELD_OUT)
    walks = {year: walk(history, max(first, year - WARM_UP_SEASONS), year) for year in years}
    forecasts = pd.concat([posted for posted, _ in walks.values()])
    rows = beside(forecasts, history, referee / "rows.csv.gz", years)
    refereed("2021-2024", rows[rows["date"] >= str(HELD_OUT.start)], referee)
    refereed("All nine seasons", rows, referee)
    seasons = {year: verdict(each, referee) for year, each in rows.groupby(rows["date"].str[:4])}
    skills = (
        [model, *(f"{scores[model]['skill']:.2f}" for scores in seasons.values())]
        for model in ("picker", PEER)
    )
    table(["skill", *seasons], skills)
    posted, mornings = zip(*(walks[year] for year in HELD_OUT), strict=True)
    waiting(*(pd.concat(each, ignore_index=True) for each in (posted, mornings)))


def cost(full: pd.DataFrame, reduced: pd.DataFrame) -> list[str]:
    """The skill lost overall, and among the top 30 of either."""
    lost = losses(reduced["p"], full["hit"]) - losses(full["p"], full["hit"])
    top = (ranks(full, "p") <= 30) | (ranks(reduced, "p") <= 30)
    return [interval(lost, full["date"]), interval(lost[top], full["date"])]


def tracking(history: History, referee: Path) -> None:
    """What measurements, age and the term for Coors Field add, and where errors remain."""
    warm_up, file = range(history.years()[0], TRACKED.start), referee / "rows.csv.gz"
    everything, nine = range(warm_up.start, TRACKED.stop), (*TUNING, *HELD_OUT)
    warmed = WithLineups()
    early = warmed.walk(history, warm_up)

    def rows(measured: Container[int]) -> pd.DataFrame:
        late = deepcopy(warmed).walk(history, TRACKED, measured)
        return beside(pd.concat([early, late]), history, file, nine)

    def year(frame: pd.DataFrame, *years: int) -> pd.DataFrame:
        return frame[frame["date"].str[:4].astype(int).isin(years)]

    none, full, new = rows(()), rows(TRACKED), rows([REPORTED])
    ageless = beside(WithLineups().walk(history, everything, ages=False), history, file, nine)
    with patch.object(covariates, "EXTREME_PARK", np.inf):
        flat = beside(WithLineups().walk(history, everything), history, file, nine)
    gains = {
        "Tracking, new player, 2024": (new, none, [REPORTED]),
        "Tracking, third-year player, 2024": (full, none, [REPORTED]),
        "Tracking, 2022 and 2023": (full, none, [2022, 2023]),
        "Age, 2024": (none, ageless, [REPORTED]),
        "Age, nine seasons": (none, ageless, nine),
        "Tracking and age, third-year player, 2024": (full, ageless, [REPORTED]),
        "Home batters at Coors, 2024": (none, flat, [REPORTED]),
        "Home batters at Coors, nine seasons": (none, flat, nine),
    }
    costs = ([name, *cost(year(a, *ys), year(b, *ys))] for name, (a, b, ys) in gains.items())
    table(["Input", "Adds to skill", "Among each day's top 30"], costs)
    gaps = {"Without": none, "New player": new, "Third-year player": full}
    table(
        ["Gap in 2024", "All", "Top ten", "To 30 April"],
        (level(n, year(f, REPORTED)) for n, f in gaps.items()),
    )
    top_of_slate(full, flat)
    market(none, full, referee)


def gap(rows: pd.DataFrame, column: str = "p") -> str:
    return interval(100 * (rows[column] - rows["hit"]), rows["date"], "+.1f")


def level(name: str, rows: pd.DataFrame) -> list[str]:
    april = rows[rows["date"].str[5:7] < "05"]
    return [name, gap(rows), gap(rows[ranks(rows, "p") <= 10]), gap(april)]


def top_of_slate(rows: pd.DataFrame, flat: pd.DataFrame) -> None:
    """`flat` is the same without the term for Coors Field."""
    top, plain = (each[ranks(each, "p") <= 10] for each in (rows, flat))
    coors, month = top["park"] == COORS_FIELD, top["date"].str[5:7].astype(int)
    groups = {
        "All": top,
        "Coors Field, home": top[coors & top["home"]],
        "The same without its term": plain[(plain["park"] == COORS_FIELD) & plain["home"]],
        "Coors Field, visitors": top[coors & ~top["home"]],
        "Other parks": top[~coors],
        "To the end of May": top[month <= 5],
        "June and July": top[month.between(6, 7)],
        "From August": top[month >= 8],
        "Leading off": top[top["slot"] == 1],
        "Second": top[top["slot"] == 2],
        "Lower": top[top["slot"] > 2],
        "Bats left": top[top["bats"] == Hand.LEFT],
        "Bats right": top[top["bats"] == Hand.RIGHT],
        "Switch hitter": top[top["bats"] == Hand.SWITCH],
        "Against his own hand": top[top["bats"] == top["throws"]],
    }
    cells = ([name, f"{len(each):,}", gap(each)] for name, each in groups.items())
    table(["Each day's top ten", "Forecasts", "Gap"], cells)


def market(none: pd.DataFrame, full: pd.DataFrame, referee: Path) -> None:
    """Each set of forecasts is first shifted, in log-odds, to the sample's hit rate."""
    prices = read_csv(referee / "market-2023.csv.gz")[[*KEY, "market"]]
    rows = prices.merge(full.assign(unmeasured=none["p"]), on=KEY)
    hit, shifted = rows["hit"], {}
    for name in ("market", "p", "unmeasured"):
        log_odds = logit(rows[name])
        shift = brentq(lambda by, x=log_odds: expit(x + by).mean() - hit.mean(), -2, 2)
        shifted[name] = expit(log_odds + shift)
    constant = losses(0 * hit + hit.mean(), hit)
    cells = (
        [
            label,
            f"{(constant - losses(shifted[name], hit)).mean():.1f}",
            interval(
                losses(shifted["market"], hit) - losses(shifted[name], hit), rows["date"], "+.1f"
            ),
            f"{shifted[name].corr(shifted['market']):.3f}",
        ]
        for name, label in (("market", "Market"), ("unmeasured", "Without"), ("p", "With tracking"))
    )
    table([f"{len(rows):,} starters", "Skill", "Against the market", "Correlation"], cells)


def components(history: History, referee: Path) -> None:
    def rows(**constants: float) -> pd.DataFrame:
        years = range(TUNING.start - 4, TUNING.stop)
        forecasts = WithLineups(**constants).walk(history, years)
        return beside(forecasts, history, referee / "rows.csv.gz", TUNING)

    full = rows()
    costs = ([name, *cost(full, rows(**constants))] for name, constants in WITHOUT.items())
    table(["Component", "Adds to skill", "Among each day's top 30"], costs)


def warm_up(history: History, referee: Path) -> None:
    def rows(seasons: int) -> pd.DataFrame:
        forecasts = WithLineups().walk(history, range(2019 - seasons, 2020))
        return beside(forecasts, history, referee / "rows.csv.gz", [2019])

    full = rows(10)
    costs = ([seasons, cost(full, rows(seasons))[0]] for seasons in (1, 2, 4, 6, 8))
    table(["Earlier seasons", "Skill lost against ten"], costs)


def speed(history: History, referee: Path) -> None:
    """The two take turns day by day, so that a busy machine slows both alike."""
    forecasters = {measured: Forecaster(Ratings()) for measured in (False, True)}
    seconds = dict.fromkeys(forecasters, 0.0)
    for year in TRACKED[-2:]:
        for both in zip(*(season(history, year, each, True) for each in forecasters), strict=True):
            for (measured, forecaster), day in zip(forecasters.items(), both, strict=True):
                fresh, began = Day(*day.tables, day.date), time.process_time()
                forecaster.learn(fresh)
                seconds[measured] += (time.process_time() - began) / 2
    size = sum(array.nbytes for array in forecasters[True].state().values())
    figures = {
        "A season without measurements": f"{seconds[False]:.2f} s",
        "A season with them": f"{seconds[True]:.2f} s",
        "A checkpoint": f"{size / 1e6:.1f} MB",
    }
    table(["Work", "CPU"], figures.items())


def main() -> None:
    parts = {
        "headline": headline,
        "tracking": tracking,
        "components": components,
        "warm-up": warm_up,
        "speed": speed,
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("state", type=Path)
    parser.add_argument("referee", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    history = History(arguments.state / "cache")
    for name in arguments.only:
        parts[name](history, arguments.referee)


if __name__ == "__main__":
    main()
