"""The Chadwick register, which says who is who between Retrosheet and MLB."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from operator import itemgetter

from picker.sources.league import Register, SourceError
from picker.sources.retrosheet.files import UNREADABLE_ZIP, open_zip
from picker.sources.retrosheet.ids import encode

MOST_UNPACKED_BYTES = 512 * 2**20  # about five times the real one, which is in 16 files
MOST_FILE_BYTES = 32 * 2**20
MOST_PEOPLE = 1_000_000  # with an MLB id
_PEOPLE = re.compile(r"(.*/)?people(-\w+)?\.csv")
_BIRTH = ("birth_year", "birth_month", "birth_day")
_MLB_ID = re.compile(r"[1-9]\d{0,11}")


def read_register(data: bytes) -> Register:
    register = Register({}, {})
    try:
        with open_zip(data) as archive:
            files = [file for file in archive.infolist() if _PEOPLE.fullmatch(file.filename)]
            sizes = [0, *(file.file_size for file in files)]
            if sum(sizes) > MOST_UNPACKED_BYTES or max(sizes) > MOST_FILE_BYTES:
                raise SourceError(
                    "The player register is past the limits: 32 MB a file, 512 in all."
                )
            for file in files:
                with io.TextIOWrapper(archive.open(file), "utf-8-sig", "replace", "") as text:
                    _add_people(register, text)
                if max(len(register.links), len(register.births)) > MOST_PEOPLE:
                    raise SourceError("The player register is past the limit of a million people.")
    except (*UNREADABLE_ZIP, csv.Error, IndexError):
        register.links.clear()
    if not register.links:
        raise SourceError("The download is not a whole Chadwick register. Check its URL setting.")
    return register


def _add_people(register: Register, lines: Iterable[str]) -> None:
    rows = filter(None, csv.reader(lines))
    header = next(rows, [])
    ids = itemgetter(*map(header.index, ("key_retro", "key_mlbam")))
    birth = [header.index(name) for name in _BIRTH if name in header]
    for row in rows:
        retrosheet, mlb = ids(row)
        if _MLB_ID.fullmatch(mlb):
            if retrosheet:
                with suppress(ValueError):  # no event file could hold such an id
                    register.links[encode(retrosheet)] = int(mlb)
            with suppress(ValueError, OverflowError):  # not known in full
                year, month, day = (int(row[column]) for column in birth)
                register.births[int(mlb)] = date(year, month, day)
