"""Every figure in docs/model.md.

    python benchmarks/model.py STATE REFEREE [--only headline components warm-up speed]

STATE is a state folder holding 2008 to 2024, and REFEREE the folder of the outside referee.
Only `headline` scores seasons after 2019.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from picker.baseball import find_batters
from picker.contest.grading import score_day
from picker.forecast.forecaster import WARM_UP_SEASONS, Calibrated, Forecaster
from picker.forecast.ratings import Ratings
from picker.sources.retrosheet.ids import decode
from picker.store.cache.history import History

TUNING, HELD_OUT = range(2015, 2020), range(2021, 2025)
PEER = "lightgbm_pa"
KEY = ["game_id", "batter_id"]
TOPS = (1, 2, 5, 10)
WITHOUT = {
    "Batter ratings": {"batter_spread": 0, "form_spread": 0},
    "Pitcher ratings": {"pitcher_spread": 0},
    "Correlations between skills": {"correlation": 0},
    "Circumstances": {"circumstance_spread": 0},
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


def frame(forecast: Calibrated, **columns: object) -> pd.DataFrame:
    batters = forecast.slate.batters
    ids = {name: batters[name] for name in ("day", "game", "batter", "start_chance")}
    return pd.DataFrame(ids | {"p": forecast.p, "pass_chance": forecast.pass_chance} | columns)


def walk(
    history: History, first: int, scored: range, **constants: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The forecasts with lineups and those of the morning, learning from the season `first` on."""
    forecaster, posted, mornings = Forecaster(Ratings(**constants)), [], []
    for year in range(first, scored.stop):
        for day in history.season(year).days():
            if year in scored:
                morning = forecaster.forecast(forecaster.morning_slate(day))
                projected = morning.slate.batters
                started = find_batters(day.lineups, projected) >= 0
                mornings.append(frame(morning, hit=score_day(day, projected), started=started))
                posted.append(frame(forecaster.forecast(day.slate), hit=score_day(day)))
            forecaster.learn(day)
    return pd.concat(posted, ignore_index=True), pd.concat(mornings, ignore_index=True)


def beside_peers(forecasts: pd.DataFrame, referee: Path) -> pd.DataFrame:
    """The referee's rows that have a forecast."""
    named = pd.DataFrame({"game_id": forecasts["game"].map(decode), "p": forecasts["p"]})
    named["batter_id"] = forecasts["batter"].map(decode).str.lower()
    return pd.read_csv(referee / "rows.csv.gz").merge(named, on=KEY)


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
    """Each season as a user gets it who installs before opening day."""
    first = history.years()[0]
    walks = {
        year: walk(history, max(first, year - WARM_UP_SEASONS), range(year, year + 1))
        for year in (*TUNING, *HELD_OUT)
    }
    rows = beside_peers(pd.concat([posted for posted, _ in walks.values()]), referee)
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


def components(history: History, referee: Path) -> None:
    def rows(**constants: float) -> pd.DataFrame:
        return beside_peers(walk(history, history.years()[0], TUNING, **constants)[0], referee)

    full = rows()
    costs = ([name, *cost(full, rows(**constants))] for name, constants in WITHOUT.items())
    table(["Component", "Adds to skill", "Among each day's top 30"], costs)


def warm_up(history: History, referee: Path) -> None:
    def rows(seasons: int) -> pd.DataFrame:
        walks = [walk(history, year - seasons, range(year, year + 1))[0] for year in (2018, 2019)]
        return beside_peers(pd.concat(walks), referee)

    full = rows(10)
    costs = ([seasons, cost(full, rows(seasons))[0]] for seasons in (1, 2, 4, 6, 8))
    table(["Earlier seasons", "Skill lost against ten"], costs)


def speed(history: History, referee: Path) -> None:
    forecaster, seconds = Forecaster(Ratings()), {}
    for year in history.years():
        days = list(history.season(year).days())
        began = time.process_time()
        for day in days:
            forecaster.forecast(day.slate)
            forecaster.learn(day)
        seconds[year] = time.process_time() - began
    began = time.process_time()
    size = sum(array.nbytes for array in forecaster.state().values())
    figures = {
        "Median season": f"{np.median(list(seconds.values())):.2f} s",
        "Slowest season": f"{max(seconds.values()):.2f} s",
        f"All {len(seconds)} seasons": f"{sum(seconds.values()):.1f} s",
        "A checkpoint": f"{1000 * (time.process_time() - began):.0f} ms, {size / 1e6:.1f} MB",
    }
    table(["Work", "CPU"], figures.items())


def main() -> None:
    parts = {"headline": headline, "components": components, "warm-up": warm_up, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("state", type=Path)
    parser.add_argument("referee", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    for name in arguments.only:
        parts[name](History(arguments.state / "cache"), arguments.referee)


if __name__ == "__main__":
    main()
