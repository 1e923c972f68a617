"""Retrosheet's seasons, from the zips and folders in which people keep them."""

import csv
import io
import lzma
import re
import zipfile
import zlib
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np

from picker.baseball import NAME, GameTables, Table, joined
from picker.errors import PickerError
from picker.sources.league import Map
from picker.sources.retrosheet.events import HANDS, Hands, fault, read_event_file
from picker.sources.retrosheet.ids import decode, encode
from picker.sources.retrosheet.notation import NotationError

# These limits keep an import within 1.5 GB of memory.
MOST_FILE_BYTES = 16 * 2**20  # a team's season is under 1 MB, a season's zip under 3
MOST_UNPACKED_BYTES = 400 * 2**20  # a season unpacks to about 12 MB
MOST_SEASON_TABLE_BYTES = 48 * 2**20  # a season's tables take 16 MB
MOST_TABLE_BYTES = 512 * 2**20
MOST_NAMES = 200_000  # a season has about 1,500
MOST_ZIP_MEMBERS = 50_000
MOST_NESTED_ZIPS = 3
_EVENTS = re.compile(r"[^.].*\.ev[anfr]", re.IGNORECASE)
_ROSTER = re.compile(r"[^.].*?(\d{4})?\.ros", re.IGNORECASE)
_TEAM_LIST = re.compile(r"team(\d{4})", re.IGNORECASE)
# The teams that fans know by other letters than Retrosheet's.
_ABBREVIATIONS = {
    "ANA": "LAA", "CHA": "CWS", "CHN": "CHC", "FLO": "FLA", "KCA": "KC", "LAN": "LAD", "NYA": "NYY",
    "NYN": "NYM", "SDN": "SD", "SFN": "SF", "SLN": "STL", "TBA": "TB", "WAS": "WSH",
}  # fmt: skip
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
        self.names: dict[str, dict[int, tuple[object, ...]]] = defaultdict(dict)  # NAME rows
        self.unpacked = self.found = self.named = 0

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
        teams = _TEAM_LIST.fullmatch(base)
        if base.startswith(".") or not (roster or teams or zipped or _EVENTS.fullmatch(base)):
            return
        self.unpacked += max(size, 1)
        limit = MOST_UNPACKED_BYTES if zipped and not depth else MOST_FILE_BYTES
        if size > limit or self.unpacked > MOST_UNPACKED_BYTES or depth > MOST_NESTED_ZIPS:
            raise PickerError(
                f"{name} is past the limits: 16 MB a file, 400 MB in all, 3 zips deep."
            )
        self.found += not (zipped or teams)
        if zipped:
            self.add_zip(name, read(), depth)
        elif teams:
            self.add_teams(teams[1], _text(read()))
        elif roster:
            self.add_roster(name, roster[1] or "", _text(read()))
        else:
            self.events[name] = read()

    def add_zip(self, name: str, data: bytes, depth: int) -> None:
        try:
            with open_zip(data) as archive:
                members = archive.infolist()
                if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
                    raise PickerError(f"{name} unpacks to more than the limit of 400 MB.")
                for member in members:
                    read = partial(read_member, archive, member)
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
                pitcher = fields[6:7] == ["P"]
                known = (*self.hands[year][encode(fields[0])], pitcher)
                self.add_name(year, encode(fields[0]), f"{fields[2]} {fields[1]}", "", *known)
        except csv.Error, NotationError:
            problem = "a roster line begins id,last name,first name,bats,throws"
            raise fault(name, rows.line_num, problem) from None

    def add_teams(self, year: str, text: str) -> None:
        """The list is only used for names, so a line that cannot be read is passed over."""
        for line in io.StringIO(text):
            with suppress(ValueError):
                code, _, city, nickname = (field.strip('" \n') for field in line.split(",", 4)[:4])
                letters = _ABBREVIATIONS.get(code, code)
                self.add_name(year, encode(code), f"{city} {nickname}", letters, 0, 0, False)

    def add_name(self, year: str, who: int, name: str, *details: object) -> None:
        self.named += 1
        if self.named > MOST_NAMES:
            raise PickerError(f"The rosters are past the limit of {MOST_NAMES:,} lines.")
        self.names[year][who] = (who, "".join(filter(str.isprintable, name[:40])).strip(), *details)

    def names_of(self, year: int, play: GameTables) -> Table:
        teams = {
            team: (team, code, code, 0, 0, False)
            for team in np.union1d(play.games["home"], play.games["away"]).tolist()
            for code in [_ABBREVIATIONS.get(decode(team), decode(team))]
        }
        return np.array(list((teams | self.names[""] | self.names[str(year)]).values()), NAME)

    def seasons(self, map_files: Map = map) -> dict[int, GameTables]:
        parts: dict[int, list[GameTables]] = defaultdict(list)
        anyone = {player: hands for year in self.hands.values() for player, hands in year.items()}
        sizes: dict[int, int] = defaultdict(int)
        names = sorted(self.events)
        files = [self.events.pop(name) for name in names]
        years = (_GAME_YEAR.search(_text(data[:_HEAD_BYTES])) for data in files)
        hands = [ChainMap(self.hands[year[1] if year else ""], anyone) for year in years]
        for name, play in zip(names, map_files(_read_events, names, files, hands), strict=True):
            if np.count_nonzero(play.lineups["bats"]) < _FEWEST_KNOWN * len(play.lineups):
                raise PickerError(
                    f"{name} came without its rosters (.ROS), or with only part of them. They "
                    "give each player's hands, so import the whole zip or folder."
                )
            for season, part in _by_year(play):
                parts[season].append(part)
                sizes[season] += sum(table.nbytes for table in part.tables)
                if (
                    sizes[season] > MOST_SEASON_TABLE_BYTES
                    or sum(sizes.values()) > MOST_TABLE_BYTES
                ):
                    raise PickerError(
                        f"{name} is past the limits: about 30 seasons in one import, "
                        "and 3 copies of a season. Import fewer files at a time."
                    )
        if not parts:
            raise PickerError("There are no regular-season games (.EVA and .EVN files) in it.")
        files.clear()
        plays = ((year, without_repeats(parts.pop(year))) for year in sorted(parts))
        return {year: replace(play, names=self.names_of(year, play)) for year, play in plays}


def open_zip(data: bytes) -> zipfile.ZipFile:
    """Listing millions of members would take gigabytes, so they are counted first."""
    if data.count(b"PK\1\2") > MOST_ZIP_MEMBERS:
        raise zipfile.BadZipFile
    return zipfile.ZipFile(io.BytesIO(data))


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Unpacks no more than the size that the zip states, which may be false."""
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _read_events(name: str, data: bytes, hands: Hands) -> GameTables:
    return read_event_file(name, _text(data), hands)


def _text(data: bytes) -> str:
    """With every kind of line ending as a newline."""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace").read()


def _rosters_beside(path: Path) -> list[Path]:
    if not _EVENTS.fullmatch(path.name):
        return []
    return sorted(
        file
        for file in path.parent.iterdir()
        if _ROSTER.fullmatch(file.name) or _TEAM_LIST.fullmatch(file.name)
    )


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
    named = []
    for part in parts:
        named.append(part.names)
        kept.append(_only(part, np.array(list(set(part.games["game"].tolist()) - seen), "i8")))
        seen.update(part.games["game"].tolist())
    tables = GameTables.join(kept).tables
    names = joined(named, NAME)
    return GameTables(
        *(table.take(np.lexsort((-table["game"], table["day"]))) for table in tables),
        names=names[np.unique(names["id"], return_index=True)[1]],
    )


def read_paths(paths: Iterable[Path], map_files: Map = map) -> dict[int, GameTables]:
    """Every season in some zips, folders or event files. One fault refuses them all."""
    files = _Files()
    for path in paths:
        files.add_path(path)
    return files.seasons(map_files)


def read_zip(name: str, data: bytes, map_files: Map = map) -> dict[int, GameTables]:
    files = _Files()
    files.add_zip(name, data, depth=0)
    return files.seasons(map_files)
