"""Gives a state folder the links, birth dates and measurements that a player gathers over years.

    python benchmarks/tracking.py STATE ../shared/data

MLB's measurements of 2022 to 2024 come from `tracking.csv.xz`, the rest from the register.
"""

import argparse
from pathlib import Path

import pandas as pd

from picker.baseball import TRACKING, blank_appearances
from picker.sources.register import read_register
from picker.store.cache.history import History


def add_register(history: History, data: Path) -> None:
    register = read_register((data / "register" / "master.zip").read_bytes())
    history.add_links(register.links)
    history.add_births(register.births)


def add_measurements(history: History, data: Path, years: range = range(2022, 2025)) -> None:
    file = pd.read_csv(data / "tracking.csv.xz").rename(columns={"launch_speed": "exit_speed"})
    days = pd.to_datetime(file["date"]).dt.date
    appearances = blank_appearances(len(file))
    appearances["day"] = [day.toordinal() for day in days]
    for name in ("batter", "pitcher", *TRACKING):
        appearances[name] = file[name]
    history.measurements.save(
        (day, int(game), 1, appearances[rows])
        for (day, game), rows in file.groupby([days, "game_pk"]).indices.items()
        if day.year in years
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("state", type=Path)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    history = History(arguments.state / "cache")
    add_register(history, arguments.data)
    add_measurements(history, arguments.data)


if __name__ == "__main__":
    main()
