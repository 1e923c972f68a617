"""Named arrays in one file that is replaced whole and checked when read."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from picker.baseball import APPEARANCE, GAME, LINEUP, Table
from picker.errors import PickerError
from picker.store.files import replacing

DTYPES = {"games": GAME, "lineups": LINEUP, "appearances": APPEARANCE}


class DamagedCacheError(PickerError):
    """Something that can be rebuilt was damaged, and has been removed."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} was damaged and has been removed; `picker run` rebuilds it.")
        self.path = path


def with_columns(table: Table, dtype: np.dtype[Any]) -> Table:
    """A table that another version stored, as `dtype`. Columns it lacks are unknown: NaN or 0."""
    if table.dtype == dtype:
        return table
    converted = np.zeros(len(table), dtype)
    for name in dtype.names or ():
        if name in (table.dtype.names or ()):
            converted[name] = table[name]
        elif dtype[name].kind == "f":
            converted[name] = np.nan
    return converted


def write_arrays(path: Path, arrays: Mapping[str, Table], compress: bool = False) -> None:
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", method, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except FileNotFoundError, PermissionError:
        raise
    except (zipfile.BadZipFile, zlib.error, TokenError, SyntaxError, *_BUILT_IN_DAMAGE):
        path.unlink(missing_ok=True)
        raise DamagedCacheError(path) from None


_BUILT_IN_DAMAGE = (EOFError, KeyError, NotImplementedError, OSError, RuntimeError, ValueError)


def read_arrays(path: Path, *names: str) -> dict[str, Table]:
    """The named arrays, or all of them."""
    with _opened(path) as archive:
        arrays = {}
        for name in names or [file.removesuffix(".npy") for file in archive.namelist()]:
            with archive.open(f"{name}.npy") as member:
                arrays[name] = np.load(member, allow_pickle=False)
                member.read()  # the checksum is tested at the end of the member
        return arrays


def checksum(path: Path) -> int:
    """Changes with the contents, without reading them."""
    with _opened(path) as archive:
        return zlib.crc32(repr([member.CRC for member in archive.infolist()]).encode())
