"""Compare a season from MLB's API with the same season from Retrosheet, column by column.

    python benchmarks/sources.py ../shared

It reads both through `MajorLeague` from the stand-in server in that folder. The stand-in's season
draws on Retrosheet, so it then does the same for the feeds recorded from MLB's own server.
"""

import argparse
import gzip
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from pathlib import Path

import numpy as np

from picker.baseball import TRACKING, GameStatus, GameTables, Table
from picker.sources.identity import Links, links_from_schedule
from picker.sources.league import League
from picker.sources.mlb import MajorLeague
from picker.sources.mlb.feed import read_feed
from picker.sources.register import read_register
from picker.sources.retrosheet import read_paths

YEAR = 2024
TABLES = ("games", "lineups", "appearances")


def both_sources(league: League, first: date, last: date) -> tuple[GameTables, GameTables]:
    """The games begun in those days, from Retrosheet and from the API, row for row."""
    archive = league.past_season(first.year)
    assert archive is not None
    schedule = league.schedule(date(first.year, 1, 1), date(first.year, 12, 31))
    register = league.register().links
    places = links_from_schedule(Links(register).apply(archive), schedule)
    archive = Links(register | places).apply(archive)
    begun = [
        listing.game
        for listing in schedule
        if listing.status in (GameStatus.FINAL, GameStatus.SUSPENDED)
        and not listing.resumed
        and first <= listing.date <= last
    ]
    live = GameTables.join([league.box_score(game).play for game in begun])
    days = range(first.toordinal(), last.toordinal() + 1)
    return _in_order(archive, np.isin(archive.games["day"], days)), _in_order(live)


def recorded_games(shared: Path) -> tuple[GameTables, GameTables]:
    """Each recorded regular-season final whose season Retrosheet has, from both, row for row."""
    links = Links(read_register((shared / "data" / "register" / "master.zip").read_bytes()).links)
    seasons: dict[int, GameTables] = {}
    pairs = []
    for file in sorted((shared / "mlb-api" / "feed").glob("final_*.json.gz")):
        feed = json.loads(gzip.decompress(file.read_bytes()))
        year = int(feed["gameData"]["game"]["season"])
        events = shared / "data" / "retrosheet" / f"{year}eve.zip"
        if feed["gameData"]["game"]["type"] == "R" and events.exists():
            if year not in seasons:
                seasons[year] = links.apply(read_paths([events])[year])
            live, games = read_feed(feed["gamePk"], feed).play, seasons[year].games
            same = [games[column] == live.games[column] for column in ("day", "home", "number")]
            pairs.append((_in_order(seasons[year], np.all(same, axis=0)), _in_order(live)))
    return GameTables.join([ours for ours, _ in pairs]), GameTables.join(
        [theirs for _, theirs in pairs]
    )


def _in_order(play: GameTables, wanted: Table | None = None) -> GameTables:
    """The sources number games differently, so renumber them by day, home team and number."""
    games = play.games if wanted is None else play.games[wanted]
    ids = games["game"][np.lexsort((games["number"], games["home"], games["day"]))]
    ranks = {game: rank for rank, game in enumerate(ids.tolist())}
    tables = []
    for table in play.tables:
        kept = table[np.isin(table["game"], ids)]
        kept["game"] = [ranks[game] for game in kept["game"].tolist()]
        tables.append(kept[np.argsort(kept["game"], kind="stable")])
    return GameTables(*tables)


def differences(archive: GameTables, live: GameTables) -> Iterator[tuple[str, Table]]:
    """For each column, which rows differ."""
    for name, ours, theirs in zip(TABLES, archive.tables, live.tables, strict=True):
        assert len(ours) == len(theirs), f"{len(ours)} {name} against the API's {len(theirs)}"
        for column in (name for name in ours.dtype.names or () if name not in TRACKING):
            unknown = np.isnan(ours[column]) & np.isnan(theirs[column])
            yield f"{name}.{column}", (ours[column] != theirs[column]) & ~unknown


def report(title: str, archive: GameTables, live: GameTables) -> None:
    sizes = (f"{len(table):,} {name}" for name, table in zip(TABLES, live.tables, strict=True))
    print(f"{title}: {', '.join(sizes)}. Columns that are not listed agree in every row.")
    for column, differ in differences(archive, live):
        if differ.any():
            print(f"  {column:28}{differ.sum():5,} differ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    shared = parser.parse_args().shared
    server = shared / "standin" / "server.py"
    command = [sys.executable, "-B", str(server), "--now", f"{YEAR}-12-15T12:00:00-05:00"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            url = process.stdout.readline().strip()
            urls = (url, f"{url}/events", f"{url}/register/master.zip")
            with closing(MajorLeague(*urls, requests_per_second=1000)) as league:
                archive, live = both_sources(league, date(YEAR, 1, 1), date(YEAR, 12, 31))
        finally:
            process.terminate()
    report(f"The stand-in's {YEAR}", archive, live)
    report("Recorded feeds", *recorded_games(shared))


if __name__ == "__main__":
    main()
