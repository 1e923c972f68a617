"""The Chadwick register, which says who is who between Retrosheet and MLB."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from operator import itemgetter

from picker.sources.league import Register, SourceError
from picker.sources.retrosheet.files import UNREADABLE_ZIP
from picker.sources.retrosheet.ids import encode

MOST_UNPACKED_BYTES = 2**30  # about ten times the real one
_PEOPLE = re.compile(r"(.*/)?people(-\w+)?\.csv")
_BIRTH = ("birth_year", "birth_month", "birth_day")
_MLB_ID = re.compile(r"[1-9]\d{0,11}")


def read_register(data: bytes) -> Register:
    register = Register({}, {})
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = [file for file in archive.infolist() if _PEOPLE.fullmatch(file.filename)]
            if sum(file.file_size for file in files) > MOST_UNPACKED_BYTES:
                raise SourceError("The player register unpacks to more than the limit of 1 GB.")
            for file in files:
                with io.TextIOWrapper(archive.open(file), "utf-8-sig", "replace", "") as text:
                    _add_people(register, text)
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
