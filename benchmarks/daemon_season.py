"""The 2024 season as scheduled runs, polling as in life, with seeded trouble of every kind.

python -m benchmarks.daemon_season ../shared
"""

import argparse
import logging
import os
import sqlite3
import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from http.client import HTTPConnection
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from benchmarks import audit
from benchmarks.daily_runs import LAST_DAY, OPENING_DAY
from benchmarks.faults import Faults
from benchmarks.proxy import Proxy, Receiver
from benchmarks.standin import StandIn
from picker.contest.clock import DAY, EASTERN, contest_day, eastern
from picker.context import open_context
from picker.daemon.run import run
from picker.errors import PickerError
from picker.hours import DEFAULT_HOURS, Hours
from picker.progress import silent
from picker.render.alarms import RECOVERY
from picker.render.json import days_data
from picker.settings import Settings
from picker.store.ledger.season import read_season

MOST_REQUESTS = 300
MINUTE = timedelta(minutes=1)
TICK = 5 * MINUTE  # of cron, and about that of a daemon whose last run failed
MOST_DELAY = 30 * MINUTE
TIME_TO_ENTER = 10 * MINUTE


class Pick(NamedTuple):
    game_pk: int
    batter_id: int
    team_id: int
    locks_at: datetime


class Advice(NamedTuple):
    """As a message gave it."""

    day: date
    at: datetime
    picks: list[Pick]


@dataclass
class Season:
    proxy: Proxy
    receiver: Receiver
    faults: Faults
    state: Path
    hours: Hours
    first: date
    last: date
    advice: list[Advice]
    runs: int = 0

    def rows(self, query, *values):
        with closing(sqlite3.connect(self.state / "picks.db")) as db:
            return db.execute(query, values).fetchall()

    def windows(self, day):
        return [each for near in (day - DAY, day) for each in self.hours.windows(near, EASTERN)]

    def is_in_hours(self, moment):
        return any(start <= moment <= end for start, end in self.windows(contest_day(moment)))


def play(season):
    """Wakes only when a run is due, or every five minutes while runs fail."""
    now, planned = eastern(season.first - DAY, time(9)), season.first - DAY
    while (today := contest_day(now)) <= season.last + 2 * DAY:
        while planned < min(today + DAY, season.last):
            planned += DAY
            season.faults.plan_day(eastern(planned, time()))
        season.proxy.control(now=now.isoformat())
        os.environ["PICKER_NOW"], failed = now.isoformat(), False
        with season.faults.during_run(season.state, now):
            try:
                run(season.state, lambda _text: None, silent, scheduled=True)
            except PickerError:
                failed = True
        season.runs += 1
        note_advice(season, now)
        (due,) = season.rows("SELECT value ->> '$' FROM run_state WHERE name = 'next_due'")[0]
        due = max(datetime.fromisoformat(due).astimezone(UTC), now) if due else now
        is_troubled = failed or season.faults.local_fault(now) or due == now
        starts = [fault.start for fault in season.faults.local if fault.start > now]
        now = min([now + TICK if is_troubled else due, *starts])


def note_advice(season, now):
    """Keep the advice that has just reached the receiver, and aim trouble at a day's first."""
    titles = {message.title for message in season.receiver.messages[-5:] if message.at == now}
    if not titles:
        return
    sent = "SELECT DISTINCT date, advice_id, title FROM messages WHERE sent_at = ? AND advice_id"
    picked = """SELECT c.game_pk, c.batter_id, coalesce(f.team_id, p.team_id), c.locks_at
                FROM advice JOIN choices c USING (advice_id)
                LEFT JOIN forecasts f USING (date, game_pk, batter_id)
                LEFT JOIN projections p USING (date, game_pk, batter_id) WHERE advice_id = ?"""
    for listed, advice_id, title in season.rows(sent, now.isoformat()):
        if title in titles:
            day, rows = date.fromisoformat(listed), season.rows(picked, advice_id)
            picks = [Pick(*row[:3], datetime.fromisoformat(row[3])) for row in rows]
            if picks and not any(each.picks and each.day == day for each in season.advice):
                season.faults.after_advice(day, picks[0], now)
            season.advice.append(Advice(day, now, picks))


def by_day(season):
    days = sorted({advice.day for advice in season.advice})
    return [[advice for advice in season.advice if advice.day == day] for day in days]


def late_advice(season):
    """Advice for a game that could not be entered, or in place of a pick that had locked."""
    for told in by_day(season):
        for before, advice in pairwise([None, *told]):
            checks = [(pick, False) for pick in advice.picks]
            checks += [(pick, True) for pick in (before.picks if before else ())]
            if not all(
                audit.is_unlocked(season.proxy, advice.day, pick.game_pk, advice.at, or_off)
                for pick, or_off in checks
            ):
                yield f"{advice.day}: advice sent at {eastern_text(advice.at)}"


def first_lock(season, advice, moment):
    """As MLB had it at that moment."""
    season.proxy.control(now=moment.isoformat())
    games = [audit.listing(season.proxy, advice.day, pick.game_pk) for pick in advice.picks]
    return min(audit.lock(g) if g else p.locks_at for g, p in zip(games, advice.picks, strict=True))


def unable_batters(season):
    """Each who was advised, or left as the advice, 30 minutes after MLB showed that he was out.

    Advice stands until the next message, or until there is no time left to change it. picker is
    excused while it cannot reach the player, and for 30 minutes after it could not reach MLB.
    """
    blind = [(fault.start, fault.end) for fault in season.faults.local]
    blind += [(moment, moment) for moment in season.proxy.spoiled]

    def could_tell(moment):
        is_blind = any(start <= moment <= end + MOST_DELAY for start, end in blind)
        return season.is_in_hours(moment) and not is_blind

    for told in by_day(season):
        for advice, following in pairwise([*told, None]):
            if not advice.picks:
                continue
            end = first_lock(season, advice, advice.at)
            end = min(end, first_lock(season, advice, end)) - TIME_TO_ENTER
            end = min(end, following.at if following else end) - MINUTE
            while end > advice.at and not could_tell(end):
                end -= MINUTE
            moments = {moment for moment in (advice.at, max(end, advice.at)) if could_tell(moment)}
            for pick in advice.picks:
                unable = [
                    moment
                    for moment in sorted(moments)
                    if all(
                        audit.is_unable_to_play(season.proxy, advice.day, *pick[:3], then)
                        for then in (moment - MOST_DELAY, moment)
                    )
                ]
                if unable:
                    yield f"{advice.day}: batter {pick.batter_id} at {eastern_text(unable[0])}"


def silent_days(season):
    """Game days with no advice, no warning of an outage, and no alarm sent or still standing."""
    routine = {title for (title,) in season.rows("SELECT title FROM messages")}
    news = [message for message in season.receiver.messages if message.title not in routine]
    arrived = {message.title for message in season.receiver.messages}
    warned = season.rows("SELECT date, title FROM messages WHERE topic = 'no data'")
    told = {str(advice.day) for advice in season.advice}
    told |= {day for day, title in warned if title in arrived}
    for day in audit.game_days(season.proxy, season.first, season.last):
        earlier = [message for message in news if str(contest_day(message.at)) < day]
        that_day = [message for message in news if str(contest_day(message.at)) == day]
        has_alarm = any(message.title != RECOVERY[0] for message in earlier[-1:] + that_day)
        if day not in told and not has_alarm:
            yield day


def picks_without_a_window(season):
    for advice in season.advice:
        if advice.picks:
            lock = first_lock(season, advice, advice.at)
            windows = season.windows(contest_day(advice.at)) + season.windows(advice.day)
            if all(min(end, lock) - max(start, advice.at) < MINUTE for start, end in windows):
                yield f"{advice.day}: advice sent at {eastern_text(advice.at)}"


def eastern_text(moment):
    return f"{moment.astimezone(EASTERN):%m-%d %H:%M}"


def report(season):
    """Prints the figures, and returns whether all are as they should be."""
    proxy, messages, requests = season.proxy, season.receiver.messages, Counter()
    for moment, count in proxy.requests.items():
        requests[contest_day(moment)] += count
    # The first two days fetch the season so far.
    requests = {day: count for day, count in requests.items() if day > season.first}
    for _ in range(100):  # a fault that is still waiting must not hit the audit
        with closing(HTTPConnection(proxy.standin.url.removeprefix("http://"))) as connection:
            connection.request("GET", "/api/v1/seasons?sportId=1")
            with suppress(OSError):
                connection.getresponse().read()
    with open_context(Settings(season.state), kind="replay") as context:
        days = [day for day in read_season(context.db, 2024).days if day.date <= season.last]
    history = [day | {"date": str(day["date"])} for day in days_data(days)]
    sent = Counter((contest_day(message.at), *message[1:]) for message in messages)
    found = {
        "Wrong grades or streaks": audit.disagreements(proxy, history),
        "Batters advised 30 minutes after they were known to be out": unable_batters(season),
        "Game days with neither advice nor an alarm": silent_days(season),
        "Late messages": late_advice(season),
        "Duplicate messages": (key for key, times in sent.items() if times > 1),
        "Messages outside his hours": (m for m in messages if not season.is_in_hours(m.at)),
        "Picks that he had no window to enter": picks_without_a_window(season),
        f"Days over {MOST_REQUESTS} requests": (
            each for each in requests.items() if each[1] > MOST_REQUESTS
        ),
    }
    found = {name: list(cases) for name, cases in found.items()}
    print("Trouble made:", dict(+season.faults.done))
    print(audit.record(history))
    for name, cases in found.items():
        print(f"{name}: {len(cases)}", *cases, sep="\n  ")
    print(f"Requests a day: median {median(requests.values()):.0f}, most {max(requests.values())}")
    print(f"Runs: {season.runs:,}. Messages: {len(messages)}")
    return not any(found.values())


def season(
    standin, state, seed, first=OPENING_DAY, last=LAST_DAY, hours=None, scale=1, check=report
):
    with (
        Proxy(standin) as proxy,
        Receiver(lambda: proxy.now, lambda: faults.is_receiver_slow()) as receiver,
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, standin.variables, PICKER_MLB_URL=proxy.url, XDG_STATE_HOME=home),
        # These two only cost time: the page after each change, and the waits between attempts.
        patch("picker.daemon.run._refresh_page", return_value=None),
        patch("picker.sources.http.Client._rest"),
    ):
        faults = Faults(proxy, seed, scale)
        config = f'notify = "{receiver.url}"\ntimezone = "America/New_York"\n'
        state.mkdir(parents=True, exist_ok=True)
        (state / "config.toml").write_text(config + (f'hours = "{hours}"\n' if hours else ""))
        played = Season(proxy, receiver, faults, state, hours or DEFAULT_HOURS, first, last, [])
        play(played)
        return check(played)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=date.fromisoformat, default=OPENING_DAY)
    parser.add_argument("--last", type=date.fromisoformat, default=LAST_DAY)
    parser.add_argument("--hours", type=Hours.parse, help="the player's, in Eastern time")
    parser.add_argument("--trouble", type=float, default=1, help="multiplies the daily chances")
    parser.add_argument("--state", type=Path, help="an empty folder in which to keep the result")
    given = parser.parse_args()
    logging.getLogger("picker").addHandler(logging.NullHandler())
    with StandIn(given.shared) as standin, tempfile.TemporaryDirectory() as scratch:
        state = (given.state or Path(scratch)).resolve()
        well = season(
            standin, state, given.seed, given.first, given.last, given.hours, given.trouble
        )
    sys.exit(not well)


if __name__ == "__main__":
    main()
