"""Small simulated seasons for the lab's tests."""

import json
from functools import cache

from click.testing import CliRunner

from picker.baseball import GameTables
from picker.cli.main import cli
from picker.sources.simulated import SimulatedLeague
from picker.store.cache.history import History


@cache
def _season(year, teams, days):
    return SimulatedLeague(seed=3, teams=teams, days=days).season(year)


def season(year, teams=6, days=10):
    """A copy, free to be changed."""
    return GameTables(*(table.copy() for table in _season(year, teams, days).tables))


def taught(model, *plays):
    for play in plays:
        for day in play.days():
            model.learn(day)
    return model


def stored(state, *years):
    """A state folder with just enough of each season to learn from."""
    for year in years:
        History(state / "cache").add_season(year, season(year, teams=30, days=8))
    return state


def run(state, *arguments):
    return CliRunner().invoke(
        cli, ["--state", *map(str, (state, *arguments))], catch_exceptions=False
    )


def figures(state, *arguments):
    result = run(state, *arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def refusal(state, *arguments):
    result = run(state, *arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    return result.stderr
