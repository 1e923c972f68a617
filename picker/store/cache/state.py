"""What the cache still lacks, and when that was last asked for. It goes with the cache."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import msgspec

from picker.store.files import replacing

_NAME = "state.json"


@dataclass
class CacheState:
    archive_asked: date | None = None  # whether Retrosheet has published the newest season
    unpublished: int | None = None  # the season that Retrosheet says it does not have yet
    unlinked_on: date | None = None  # when the register was last found to lack a player
    linked_archive: int = 0  # a checksum of the seasons and links when the register was read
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
