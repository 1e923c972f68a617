"""The whole 2024 season through the daemon's own step, polling as in life, with seeded trouble.

python -m benchmarks.daemon_season ../shared
"""

import argparse
import logging
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from statistics import median

from benchmarks import audit
from benchmarks.daily_runs import LAST_DAY, OPENING_DAY
from benchmarks.faults import Faults
from benchmarks.standin import StandIn
from picker.app.day import DayState
from picker.contest.clock import contest_day
from picker.context import open_context
from picker.daemon.step import step
from picker.progress import silent
from picker.render.json import days_data
from picker.settings import Settings
from picker.store.ledger.season import read_season
from picker.sync.live import live_sync

MOST_REQUESTS = 300


@dataclass
class Watched:
    now: datetime
    messages: list = field(default_factory=list)
    requests: Counter = field(default_factory=Counter)
    megabytes: dict = field(default_factory=dict)
    runs: int = 0


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20


def play(standin, context, watched, trouble, last):
    """Wakes only when the step itself says that a run is due."""
    troubled, asked = set(), 0
    context.run_state.scheduled = True

    def send(message):
        watched.messages.append((watched.now, message))
        return True

    with live_sync(context, silent) as sync:
        while (today := contest_day(watched.now)) <= last + timedelta(days=2):
            standin.control(now=watched.now.isoformat())
            trouble.before_run()
            step(sync, send)
            if today not in troubled and (picks := DayState(context).picks):
                troubled.add(today)
                trouble.after_advice(picks[0], watched.now)
            total = sum(standin.get("/_requests").values())
            watched.requests[today] += total - asked
            watched.megabytes[today], asked = resident_megabytes(), total
            watched.now, watched.runs = context.run_state.next_due, watched.runs + 1


def late_advice(standin, db):
    """Advice for a game that could not be entered, or in place of a pick that had locked."""
    query = """SELECT date, reached_at, group_concat(game_pk) FROM advice
               LEFT JOIN choices USING (advice_id) WHERE reached_at IS NOT NULL
               GROUP BY advice_id ORDER BY reached_at"""
    late, before = [], {}
    for day, sent, listed in db.query(query):
        moment, games = (
            datetime.fromisoformat(sent),
            [int(pk) for pk in (listed or "").split(",") if pk],
        )
        checks = [(pk, "SP") for pk in games] + [(pk, "SPDC") for pk in before.get(day, ())]
        if not all(audit.is_unlocked(standin, day, pk, moment, states) for pk, states in checks):
            late.append(f"{day}: advice sent at {sent}")
        before[day] = games
    return late


def report(standin, context, watched, first, last):
    """Prints the figures, and returns whether all are as they should be."""
    while True:  # a fault that is still waiting must not hit the audit
        try:
            standin.get("/api/v1/seasons?sportId=1")
            break
        except OSError, ValueError:
            continue
    days = [day for day in read_season(context.db, first.year).days if day.date <= last]
    history = [day | {"date": str(day["date"])} for day in days_data(days)]
    sent = Counter((contest_day(moment), text) for moment, text in watched.messages)
    advised = {day["date"] for day in history}
    faults = {
        "Wrong grades or streaks": audit.disagreements(standin, history),
        "Late messages": late_advice(standin, context.db),
        "Duplicate messages": [key for key, times in sent.items() if times > 1],
        "Game days without advice": sorted(set(audit.game_days(standin, first, last)) - advised),
        f"Days over {MOST_REQUESTS} requests": [
            day for day, count in watched.requests.items() if count > MOST_REQUESTS
        ],
    }
    print(audit.record(history))
    for name, found in faults.items():
        print(f"{name}: {len(found)}", *found, sep="\n  ")
    requests, memory = watched.requests.values(), list(watched.megabytes.values())
    print(f"Requests a day: median {median(requests):.0f}, most {max(requests)}")
    print(f"Runs: {watched.runs:,}. Messages: {len(watched.messages)}")
    quarters = (memory[len(memory) * quarter // 4 - 1] for quarter in (1, 2, 3, 4))
    print("Memory after each quarter of the season:", *(f"{each:.0f} MB" for each in quarters))
    return not any(faults.values())


def season(standin, state, seed, first=OPENING_DAY, last=LAST_DAY):
    urls = [standin.variables[f"PICKER_{name}_URL"] for name in ("MLB", "RETROSHEET", "REGISTER")]
    addresses = dict(zip(("mlb_url", "retrosheet_url", "register_url"), urls, strict=True))
    settings = Settings(state, requests_per_second=1000, **addresses)
    watched = Watched(
        datetime(first.year, first.month, first.day, 13, tzinfo=UTC) - timedelta(days=1)
    )
    trouble = Faults(standin, seed)
    with open_context(settings, lambda: watched.now) as context:
        play(standin, context, watched, trouble, last)
        print("Trouble made:", dict(trouble.done))
        return report(standin, context, watched, first, last)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--last", type=date.fromisoformat, default=LAST_DAY)
    parser.add_argument("--state", type=Path, help="an empty folder in which to keep the result")
    options = parser.parse_args()
    logging.getLogger("picker").disabled = True
    with StandIn(options.shared) as standin, tempfile.TemporaryDirectory() as scratch:
        well = season(standin, options.state or Path(scratch), options.seed, last=options.last)
    sys.exit(not well)


if __name__ == "__main__":
    main()
