"""2024 through the daily step, with a player who forgets, overrides and only sometimes answers.

    python -m benchmarks.forgetful ../shared
    python -m benchmarks.forgetful ../shared --unanswered PICKS_DB

The second scores the same player against a ledger played by a version that he could not answer.
"""

import argparse
import random
import re
import sqlite3
import tempfile
from collections import Counter
from dataclasses import replace
from datetime import date, time, timedelta
from pathlib import Path

from picker.contest.clock import contest_day, eastern
from picker.context import open_context
from picker.daemon import answers
from picker.daemon.request import parse
from picker.daemon.step import step
from picker.settings import Settings
from picker.sources.register import read_register
from picker.sources.replayed import ReplayedLeague
from picker.store.cache.history import History
from picker.sync.context import Sync

FIRST_DAY, LAST_DAY = date(2024, 3, 20), date(2024, 9, 30)
SKIPS, OVERRIDES, ANSWERS_BUTTONS, ANSWERS_QUESTIONS = 0.2, 0.1, 0.5, 0.8
PAST_SEASONS = 3
SHORTEST_POLL = timedelta(minutes=30)  # the daemon polls more often, which would only take longer
UNSURE = re.compile("[Ii]f you (entered|kept|did as)|advice is for a streak")


class Player:
    """What he really did is known here, and to picker only if he says so."""

    def __init__(self, seed, query):
        self.seed, self.query, self.coin = seed, query, random.Random(seed)
        self.entered = {}  # by day: the (game, batter) pairs in MLB's app

    def habit(self, day):
        draw = random.Random(f"{self.seed} {day}").random()
        return "skips" if draw < SKIPS else "overrides" if draw < SKIPS + OVERRIDES else "follows"

    def act(self, day, advice_id):
        """On seeing advice. Returns what he would type, if that is not one of its buttons."""
        if self.habit(day) == "follows":
            query = "SELECT game_pk, batter_id FROM choices WHERE advice_id = ?"
            self.entered[day] = [tuple(row) for row in self.query(query, advice_id)]
        elif self.habit(day) == "overrides" and day not in self.entered:
            query = """SELECT game_pk, batter_id, number FROM forecasts
                       JOIN games USING (date, game_pk)
                       WHERE date = ? ORDER BY p DESC LIMIT 20"""
            if others := self.query(query, str(day))[2:]:
                game, batter, number = self.coin.choice(others)
                self.entered[day] = [(game, batter)]
                return f"pick {batter} --game {number} --date {day}"
        return None

    def standing(self, before):
        """By the contest's rules, without picker's code."""
        streak, saver = 0, True
        query = "SELECT result FROM outcomes WHERE date = ? AND game_pk = ? AND batter_id = ?"
        for day in sorted(day for day in self.entered if day < before):
            results = [
                row[0] for pick in self.entered[day] for row in self.query(query, str(day), *pick)
            ]
            if "no_hit" not in results:
                streak += results.count("hit")
            elif saver and 10 <= streak <= 15:
                saver = False
            else:
                streak = 0
        return streak, saver

    def reply(self, message, day, advice_id):
        if message.title.startswith("What is your streak"):
            streak, saver = self.standing(day)
            typed = f"streak {streak} --saver {'unused' if saver else 'used'} --date {day}"
            return typed if self.coin.random() < ANSWERS_QUESTIONS else None
        if message.title.startswith("Keep"):
            return None
        typed = self.act(day, advice_id) if advice_id else None
        buttons = {button.label: button.reply for button in message.buttons}
        if self.habit(day) == "follows":
            labels = ("Entered", "I switched", "I removed it", "Passed")
            typed = next((buttons[label] for label in labels if label in buttons), None)
        elif self.habit(day) == "skips":
            typed = buttons.get("Passed")
        return typed if self.coin.random() < ANSWERS_BUTTONS else None


def play(shared, state, seed, last):
    archive, history = History(state / "archive"), History(state / "cache")
    zips = [
        shared / "data" / "retrosheet" / f"{2024 - back}eve.zip" for back in range(PAST_SEASONS + 1)
    ]
    archive.import_paths(zips)
    archive.add_links(
        read_register((shared / "data" / "register" / "master.zip").read_bytes()).links
    )
    history.copy_from(archive, range(2024 - PAST_SEASONS, 2024))
    now = eastern(FIRST_DAY - timedelta(days=1), time(9))
    league = ReplayedLeague(2024, {2024: archive.season(2024)}.get, lambda: now)
    advised, kinds, sent = {}, Counter(), []
    with open_context(Settings(state), lambda: now, "replay") as context:
        context.run_state.scheduled = True
        context.db.execute("PRAGMA synchronous = OFF")
        sync, player = (
            Sync(context, league, past_seasons=PAST_SEASONS),
            Player(seed, context.db.query),
        )
        sync.days_ahead = 1
        while contest_day(now) <= last:
            step(sync, lambda message: sent.append(message) or True)
            for message in sent:
                query = """SELECT m.date, topic, advice_id, streak FROM messages m
                           LEFT JOIN advice USING (advice_id) WHERE sent_at = ? AND title = ?"""
                day, topic, advice_id, streak = context.db.query(query, now, message.title)[0]
                day = date.fromisoformat(day)
                kinds[topic if topic in ("question", "result", "reminder") else "advice"] += 1
                if advice_id:
                    advised[day] = streak, bool(UNSURE.search(message.body))
                if typed := player.reply(message, day, advice_id):
                    answers.record(replace(context, offline=True), parse(typed))
            sent.clear()
            now = max(context.run_state.next_due, now + SHORTEST_POLL)
        report(player, advised)
    print(f"Questions a week: {7 * kinds['question'] / len(advised):.2f}")
    print(f"Messages a day: {kinds.total() / len(advised):.2f}", dict(kinds))


def score_unanswered(ledger, seed):
    """That version marks a streak as unsure only by counting its assumed hits."""
    db = sqlite3.connect(f"{ledger.resolve().as_uri()}?mode=ro", uri=True)
    player, advised = Player(seed, lambda query, *values: db.execute(query, values).fetchall()), {}
    for day, advice_id, streak in player.query(
        "SELECT d.date, advice_id, streak FROM days d JOIN advice USING (advice_id)"
    ):
        player.act(date.fromisoformat(day), advice_id)
        advised[date.fromisoformat(day)] = streak, streak > 0
    report(player, advised)


def report(player, advised):
    wrong = [
        unsure for day, (streak, unsure) in advised.items() if streak != player.standing(day)[0]
    ]
    days, said = len(advised), sum(unsure for _, unsure in advised.values())
    print(f"{days} days. Advice for a wrong streak on {len(wrong)} ({len(wrong) / days:.1%}).")
    silent = wrong.count(False)
    print(f"Wrong without saying it was unsure: {silent} ({silent / days:.1%})")
    print(f"Said it was unsure: {said} ({said / days:.1%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--last", type=date.fromisoformat, default=LAST_DAY)
    parser.add_argument("--unanswered", type=Path, metavar="PICKS_DB")
    options = parser.parse_args()
    if options.unanswered:
        score_unanswered(options.unanswered, options.seed)
        return
    with tempfile.TemporaryDirectory() as scratch:
        play(options.shared, Path(scratch), options.seed, options.last)


if __name__ == "__main__":
    main()
