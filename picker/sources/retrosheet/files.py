"""Retrosheet's seasons, from the zips and folders in which people keep them."""

import csv
import io
import lzma
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

import numpy as np

from picker.baseball import GameTables
from picker.errors import PickerError
from picker.sources.league import Map
from picker.sources.retrosheet.events import HANDS, Hands, fault, read_event_file
from picker.sources.retrosheet.ids import encode
from picker.sources.retrosheet.notation import NotationError

MOST_FILE_BYTES = 64 * 2**20  # a team's season is under 1 MB, a season's zip under 3
MOST_UNPACKED_BYTES = 2 * 2**30  # a season unpacks to about 12 MB
MOST_NESTED_ZIPS = 3
_EVENTS = re.compile(r"[^.].*\.ev[anfr]", re.IGNORECASE)
_ROSTER = re.compile(r"[^.].*?(\d{4})?\.ros", re.IGNORECASE)
_TEAM_LIST = re.compile(r"team\d{4}", re.IGNORECASE)  # comes with every season, and is not needed
_GAME_YEAR = re.compile(r'id[", ]+[A-Z0-9]{3}(\d{4})')
_ROSTER_HANDS = {*HANDS, "", "?"}
UNREADABLE_ZIP = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, RuntimeError, ValueError),
)
_FEWEST_KNOWN = 0.5  # of the starters; less than that in the rosters shows that they were cut
_HEAD_BYTES = 2**14  # enough to hold the first game's date


class _Files:
    """Gathers event files and rosters in memory. Nothing is ever unpacked to disk."""

    def __init__(self) -> None:
        self.events: dict[str, bytes] = {}
        self.hands: dict[str, dict[int, tuple[int, int]]] = defaultdict(dict)  # by year
        self.unpacked = self.found = 0

    def add_path(self, path: Path) -> None:
        before = self.found
        try:
            path.stat()
            files = sorted(path.rglob("*")) if path.is_dir() else [path, *_rosters_beside(path)]
            for file in filter(Path.is_file, files):
                self.add(str(file), file.stat().st_size, file.read_bytes)
        except OSError as error:
            raise PickerError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
        if self.found == before and not _TEAM_LIST.fullmatch(path.name):
            raise PickerError(f"{path} is not a Retrosheet zip, event file or folder of them.")

    def add(self, name: str, size: int, read: Callable[[], bytes], depth: int = 0) -> None:
        base = PurePosixPath(name.replace("\\", "/")).name
        roster, zipped = _ROSTER.fullmatch(base), base.lower().endswith(".zip")
        if base.startswith(".") or not (roster or zipped or _EVENTS.fullmatch(base)):
            return
        self.unpacked += max(size, 1)
        limit = MOST_UNPACKED_BYTES if zipped and not depth else MOST_FILE_BYTES
        if size > limit or self.unpacked > MOST_UNPACKED_BYTES or depth > MOST_NESTED_ZIPS:
            raise PickerError(f"{name} is past the limits: 64 MB a file, 2 GB in all, 3 zips deep.")
        self.found += not zipped
        if zipped:
            self.add_zip(name, io.BytesIO(read()), depth)
        elif roster:
            self.add_roster(name, roster[1] or "", _text(read()))
        else:
            self.events[name] = read()

    def add_zip(self, name: str, file: IO[bytes], depth: int) -> None:
        try:
            with zipfile.ZipFile(file) as archive:
                members = archive.infolist()
                if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
                    raise PickerError(f"{name} unpacks to more than the limit of 2 GB.")
                for member in members:
                    read = partial(archive.read, member)
                    inner = "".join(filter(str.isprintable, member.filename))  # for messages
                    self.add(f"{name}/{inner}", member.file_size, read, depth + 1)
        except UNREADABLE_ZIP:
            raise PickerError(f"{name} is damaged or not a zip. Get a fresh copy of it.") from None

    def add_roster(self, name: str, year: str, text: str) -> None:
        rows = csv.reader(text.rstrip("\x1a\n").split("\n"), skipinitialspace=True, strict=True)
        try:
            for fields in filter(any, ([field.strip() for field in row] for row in rows)):
                hands = [hand.upper() for hand in fields[3:5]]
                if len(hands) < 2 or not _ROSTER_HANDS.issuperset(hands):
                    raise csv.Error
                bats, throws = (HANDS.get(hand, 0) for hand in hands)
                # One who throws with either hand is marked in the game when he uses his left.
                self.hands[year][encode(fields[0])] = (bats, min(throws, HANDS["R"]))
        except csv.Error, NotationError:
            problem = "a roster line begins id,last name,first name,bats,throws"
            raise fault(name, rows.line_num, problem) from None

    def seasons(self, map_files: Map = map) -> dict[int, GameTables]:
        parts: dict[int, list[GameTables]] = defaultdict(list)
        anyone = {player: hands for year in self.hands.values() for player, hands in year.items()}
        by_year = {year: anyone | hands for year, hands in self.hands.items()}
        names = sorted(self.events)
        files = [self.events.pop(name) for name in names]
        years = (_GAME_YEAR.search(_text(data[:_HEAD_BYTES])) for data in files)
        hands = [by_year.get(year[1] if year else "", anyone) for year in years]
        for name, play in zip(names, map_files(_read_events, names, files, hands), strict=True):
            if np.count_nonzero(play.lineups["bats"]) < _FEWEST_KNOWN * len(play.lineups):
                raise PickerError(
                    f"{name} came without its rosters (.ROS), or with only part of them. They "
                    "give each player's hands, so import the whole zip or folder."
                )
            for season, part in _by_year(play):
                parts[season].append(part)
        if not parts:
            raise PickerError("There are no regular-season games (.EVA and .EVN files) in it.")
        return {year: without_repeats(parts.pop(year)) for year in sorted(parts)}


def _read_events(name: str, data: bytes, hands: Hands) -> GameTables:
    return read_event_file(name, _text(data), hands)


def _text(data: bytes) -> str:
    """With every kind of line ending as a newline."""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace").read()


def _rosters_beside(path: Path) -> list[Path]:
    if not _EVENTS.fullmatch(path.name):
        return []
    return sorted(file for file in path.parent.iterdir() if _ROSTER.fullmatch(file.name))


def _only(play: GameTables, games: np.ndarray) -> GameTables:
    if len(games) == len(play.games):
        return play
    return GameTables(*(table[np.isin(table["game"], games)] for table in play.tables))


def _by_year(play: GameTables) -> Iterator[tuple[int, GameTables]]:
    years = np.array([date.fromordinal(day).year for day in play.games["day"].tolist()])
    for year in sorted(set(years.tolist())):
        yield year, _only(play, play.games["game"][years == year])


def without_repeats(parts: Iterable[GameTables]) -> GameTables:
    """Each game from the first part that has it, in an order that file names do not affect."""
    kept: list[GameTables] = []
    seen: set[int] = set()
    for part in parts:
        kept.append(_only(part, np.array(list(set(part.games["game"].tolist()) - seen), "i8")))
        seen.update(part.games["game"].tolist())
    tables = GameTables.join(kept).tables
    return GameTables(*(table.take(np.lexsort((-table["game"], table["day"]))) for table in tables))


def read_paths(paths: Iterable[Path], map_files: Map = map) -> dict[int, GameTables]:
    """Every season in some zips, folders or event files. One fault refuses them all."""
    files = _Files()
    for path in paths:
        files.add_path(path)
    return files.seasons(map_files)


def read_zip(name: str, data: bytes, map_files: Map = map) -> dict[int, GameTables]:
    files = _Files()
    files.add_zip(name, io.BytesIO(data), depth=0)
    return files.seasons(map_files)
