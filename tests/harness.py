"""A small simulated league that a test can meddle with, and a player who lives through it."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from click.testing import CliRunner

from picker.app.day import DayState
from picker.baseball import BattingLine
from picker.cli.main import cli
from picker.contest.clock import EASTERN
from picker.context import open_context
from picker.daemon.step import step
from picker.settings import Settings, load_settings, save_settings
from picker.sources import league as sources
from picker.sources.league import LineupPlayer, Schedule, SourceError
from picker.sources.simulated import SimulatedLeague
from picker.sync.context import Sync

FIRST_DAY, DAY = date(2040, 4, 1), date(2040, 4, 20)
MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
HIT, NO_HIT = BattingLine(4, 4, 1), BattingLine(4, 4, 0)


def at(clock, day=DAY, later=0):
    when = datetime.fromisoformat(f"{day + timedelta(days=later)}T{clock}")
    return when.replace(tzinfo=EASTERN).astimezone(UTC)


class League:
    def __init__(self, clock):
        self.real = SimulatedLeague(3, teams=8, days=70, clock=clock)
        self.edits, self.lines, self.broken, self.asked = [], {}, set(), Counter()
        self.time, self.unreadable = None, []

    def __getattr__(self, name):
        def ask(*arguments):
            self.asked[name] += 1
            if "everything" in self.broken or name in self.broken:
                raise SourceError(f"Could not get {name}.")
            answer = getattr(self.real, name)(*arguments)
            if name == "box_score":
                return self._box_score(arguments[0], answer)
            return self._edited(answer) if name in ("schedule", "slate") else answer

        return ask

    def server_time(self):
        return None if "everything" in self.broken else self.time

    def past_seasons(self, years, map_files):
        return sources.League.past_seasons(self, years)

    def _edited(self, listings):
        for game, edit in self.edits:
            listings = [edit(each) if each.game == game else each for each in listings if each]
        return Schedule(filter(None, listings), self.unreadable)

    def _box_score(self, game, box):
        if game in self.broken:
            raise SourceError(f"Could not get game {game}.")
        lines = {batter: line for (pk, batter), line in self.lines.items() if pk == game}
        return replace(box, lines=box.lines | lines)

    def change(self, game, **fields):
        self.edits.append((game, lambda listing: replace(listing, **fields)))

    def change_sides(self, game, edit):
        self.edits.append((game, lambda x: replace(x, home=edit(x.home), away=edit(x.away))))

    def scratch(self, pick):
        def without(side):
            lineup = (
                LineupPlayer(1, "Stand In", 7) if s.id == pick.batter_id else s for s in side.lineup
            )
            return side._replace(lineup=tuple(lineup))

        self.change_sides(pick.game_pk, without)


class Harness:
    def __init__(self, state):
        self.settings = Settings(state, timezone=EASTERN)
        self.now = at("00:00", FIRST_DAY)
        self.league, self._learned = League(lambda: self.now), None
        self.delivering, self.seen, self.sent, self.messages = True, True, [], []

    def _send(self, message):
        if not self.delivering:
            return None
        self.sent.append((self.now, f"{message.title}\n{message.body}"))
        self.messages.append(message)
        return self.seen

    def context(self):
        return open_context(self.settings, lambda: self.now, "simulated")

    def run(self, now=None):
        """One scheduled run. Returns the messages that it sent."""
        self.now, before = now or self.now, len(self.sent)
        with self.context() as context:
            context.run_state.scheduled = True
            sync = Sync(context, self.league, past_seasons=2, learned=self._learned)
            step(sync, self._send)
            self._learned = sync.learned  # it saves reading the same checkpoint at every run
        return [text for _, text in self.sent[before:]]

    def live_until(self, end):
        """Run whenever a run is due, as the daemon does."""
        sent = []
        while (due := self.run_state.next_due) <= end:
            sent += self.run(due)
        return sent

    @property
    def run_state(self):
        with self.context() as context:
            return context.run_state

    @property
    def cache_state(self):
        with self.context() as context:
            return context.cache_state

    def picks(self, day=DAY):
        with self.context() as context:
            counted = DayState(context, day).counted
            return counted and counted.picks

    def day(self, day=DAY):
        with self.context() as context:
            return DayState(context, day).played

    def rows(self, query, *values):
        with self.context() as context:
            return [tuple(row) for row in context.db.query(query, *values)]

    def set(self, **settings):
        """For the runs, and for the commands too."""
        save_settings(self.settings.config, settings)
        self.settings = replace(load_settings(self.settings.state), timezone=self.settings.timezone)

    def dump(self):
        with closing(sqlite3.connect(self.settings.ledger)) as db:
            return list(db.iterdump())

    def cli(self, *arguments, fails=False, **options):
        """A command, as of the last run that succeeded."""
        arguments = ["--state", str(self.settings.state), *map(str, arguments)]
        variables = {"PICKER_TIMEZONE": "America/New_York"} | options.pop("env", {})
        result = CliRunner().invoke(
            cli, arguments, env=variables, catch_exceptions=False, **options
        )
        assert bool(result.exit_code) == fails, result.output
        if fails and result.stderr:
            assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)
            return result.stderr
        return result.stdout

    def json(self, *arguments, **options):
        return json.loads(self.cli(*arguments, "--json", **options))
