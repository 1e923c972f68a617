"""What the cache still lacks, and when that was last asked for. It goes with the cache."""

from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

import msgspec

from picker.store.files import replacing

_NAME = "state.json"


@dataclass
class CacheState:
    archive_asked: date | None = None  # whether Retrosheet has published the newest season
    archive_failed_at: datetime | None = None
    unpublished_seasons: list[int] = field(default_factory=list)  # not on Retrosheet yet
    register_read: date | None = None
    register_failed_at: datetime | None = None  # cleared once it has been read
    unlinked_on: date | None = None  # when the register was last found to lack a player
    linked_archive: int = 0  # a checksum of the seasons and links when the register was read
    births_asked: date | None = None  # when the register was last read just for birth dates
    refetched_on: date | None = None  # when cached games were last read again for measurements
    refetch_failed: list[int] = field(default_factory=list)  # games that are not tried again
    missing_games: int = 0
    missing_seasons: list[int] = field(default_factory=list)


def load_cache_state(cache: Path) -> CacheState:
    try:
        return msgspec.json.decode((cache / _NAME).read_bytes(), type=CacheState)
    except FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError:
        return CacheState()


def save_cache_state(cache: Path, state: CacheState) -> None:
    with replacing(cache / _NAME) as draft:
        draft.write_bytes(msgspec.json.encode(state))
