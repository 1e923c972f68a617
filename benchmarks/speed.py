"""Time every job as a whole process, turn about with release 1.0, on three sizes of state.

    python -m benchmarks.speed ../shared RELEASED_PICKER

RELEASED_PICKER is the `picker` command of commit e4f6263, installed apart. It plays 2024 up to
mid-September, and this version upgrades a copy of that state. Needs Linux.
"""

import argparse
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from benchmarks.standin import StandIn

FIRST_DAY, LAST_DAY = date(2024, 3, 28), date(2024, 9, 15)
REPEATS = 3
RACED = ["--help", "today", "why witt", "history", "report"]
OTHERS = [
    "calibration", "odds", "streak", "status", "week", "hours", "today --date tomorrow",
    "pick witt", "pass", "streak set 5", "avoid rockies", "pause --until 2024-09-20", "undo", "run",
]  # fmt: skip
API_CALLS = ["today()", "history()", "calibration()"]
DATED_TABLES = ("games", "forecasts", "readings", "outcomes", "messages", "advice")


class Version:
    def __init__(self, standin, command, folder):
        self.standin, self.command, self.folder = standin, command, folder

    def seconds(self, state, day, *arguments, command=None):
        now = f"{day}T09:00-04:00"
        self.standin.control(now=now)
        ours = {"PICKER_STATE": str(self.folder / state), "PICKER_NOW": now}
        variables = os.environ | self.standin.variables | ours
        began = time.perf_counter()
        done = subprocess.run(
            [*(command or self.command), *map(str, arguments)], env=variables, capture_output=True
        )
        assert done.returncode == 0 or arguments == ("status",), (arguments, done.stderr)
        return time.perf_counter() - began

    def copy(self, source, state):
        shutil.rmtree(self.folder / state, ignore_errors=True)
        if source:
            shutil.copytree(self.folder / source, self.folder / state)
        return state


def show(job, *figures):
    print(f"| {job} | {' | '.join(figures)} |", flush=True)


def race(versions, job, repeats=REPEATS):
    """The median seconds of each version, and the share that this one takes."""
    old, new = map(
        median, zip(*([job(each) for each in versions] for _ in range(repeats)), strict=True)
    )
    return f"{new:.2f} s against {old:.2f} s: {new / old:.2f}"


def multiply_ledger(path, times):
    """Copy the season's rows into earlier years."""
    with closing(sqlite3.connect(path)) as db, db:
        for back in range(1, times):
            year, shift = f"'{2024 - back}' || substr(date, 5)", f"advice_id + {back * 10**6}"
            for table in (*DATED_TABLES, "choices"):
                columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
                copied = [{"date": year, "advice_id": shift}.get(name, name) for name in columns]
                played = f"date BETWEEN '2024' AND '{LAST_DAY - timedelta(days=1)}'"
                advised = f"advice_id IN (SELECT advice_id FROM advice WHERE {played})"
                ours = advised if table == "choices" else played
                db.execute(
                    f"INSERT INTO {table} SELECT {', '.join(copied)} FROM {table} WHERE {ours}"
                )


def long_jobs(versions, seasons):
    def from_nothing(state, *arguments):
        return lambda each: each.seconds(each.copy(None, state), FIRST_DAY, *arguments)

    show(
        "Import one season", race(versions, from_nothing("lab", "import", seasons / "2023eve.zip"))
    )
    show("Import 17 seasons", race(versions, from_nothing("lab", "import", seasons), 1))
    backtest = ("lab", FIRST_DAY, "backtest", "2009-2024")
    show("`backtest 2009-2024`", race(versions, lambda each: each.seconds(*backtest), 1))
    show("`demo`", race(versions, from_nothing("demo", "demo"), 1))
    show("First `run`, on opening day", race(versions, from_nothing("new", "run"), 1))


def make_states(old, new, played):
    """Each has had a run on the morning before the one that is timed."""
    if played:
        shutil.copytree(played, old.folder / "usual")
    else:
        for day in range(FIRST_DAY.toordinal(), LAST_DAY.toordinal()):
            old.seconds("usual", date.fromordinal(day), "run")
    multiply_ledger(old.folder / old.copy("usual", "tenfold") / "picks.db", 10)
    days = {"new": FIRST_DAY + timedelta(days=2), "usual": LAST_DAY, "tenfold": LAST_DAY}
    for state, day in days.items():
        if state == "usual":
            shutil.copytree(old.folder / state, new.folder / state)
            # Read the season afresh, to time a usual day rather than one just after an upgrade.
            (new.folder / state / "cache" / "live.db").unlink()
        elif state == "tenfold":
            shutil.copy(old.folder / state / "picks.db", new.folder / new.copy("usual", state))
        old.seconds(state, day, "run")
        new.seconds(state, day, "run")
    return {state: day + timedelta(days=1) for state, day in days.items()}


def daily_jobs(versions, days):
    def morning(state, day):
        return lambda each: each.seconds(each.copy(state, f"{state}-run"), day, "run")

    def command(state, day, words):
        return lambda each: each.seconds(f"{state}-run", day, *words)

    def alone(*words, **options):
        new = versions[1]
        runs = (
            [new.seconds(f"{s}-run", day, *words, **options) for _ in range(2)]
            for s, day in days.items()
        )
        return (f"{median(each):.2f} s" for each in runs)

    show("Job", *days)
    show("Morning `run`", *(race(versions, morning(*each)) for each in days.items()))
    for text in RACED:
        show(f"`{text}`", *(race(versions, command(*each, text.split())) for each in days.items()))
    for call in API_CALLS:
        code = f"import picker; picker.Picker().{call}"
        show(f"`Picker().{call}`", *alone("-c", code, command=[sys.executable]))
    for text in OTHERS:
        show(f"`{text}`", *alone(*text.split()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("released", type=Path)
    parser.add_argument("--played", type=Path, help="a state that it has played to 14 September")
    options = parser.parse_args()
    ours = Path(sys.executable).with_name("picker")
    with StandIn(options.shared) as standin, tempfile.TemporaryDirectory() as scratch:
        versions = [
            Version(standin, [command], Path(scratch, name))
            for name, command in (("old", options.released), ("new", ours))
        ]
        long_jobs(versions, options.shared.resolve() / "data" / "retrosheet")
        daily_jobs(versions, make_states(*versions, options.played))


if __name__ == "__main__":
    main()
