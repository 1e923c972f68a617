"""Which seasons to score, and which to learn from first."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from picker.errors import PickerError
from picker.limits import YEARS
from picker.store.cache.history import History

FEWEST_WARM_UP_GAMES = 100  # about a week of the majors
_SEASONS = re.compile(r"([0-9]{4})(?:-([0-9]{4}))?")


def parse_seasons(texts: Iterable[str]) -> list[int]:
    """From the likes of "2015" and "2015-2019"."""
    years: set[int] = set()
    for text in texts:
        match = _SEASONS.fullmatch(text)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not YEARS[0] <= first <= last <= YEARS[-1]:
            raise PickerError(f"{text[:30]!r} is not a season. Write 2015, or 2015-2019.")
        years.update(range(first, last + 1))
    return sorted(years)


def name_seasons(years: Sequence[int]) -> str:
    """Such as "2015-2019, 2021"."""
    runs = [
        [year for _, year in run] for _, run in groupby(enumerate(years), lambda x: x[1] - x[0])
    ]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def seasons_to_walk(history: History, scored: Sequence[int], warm_up: int | None) -> list[int]:
    """The `warm_up` stored seasons before the first scored (None for all), then on to the last."""
    stored = history.years()
    if missing := [year for year in scored if year not in stored]:
        raise PickerError(
            f"No games are stored for {name_seasons(missing)} (stored: "
            f"{name_seasons(stored) or 'nothing'}). Load Retrosheet's files with `picker import`."
        )
    earlier = [year for year in stored if year < scored[0]][-(warm_up or len(stored)) :]
    if not _enough_games(history, earlier):
        later = [year for year in stored if year > scored[0]]
        raise PickerError(
            f"Too little is stored from before {scored[0]} to learn from. Load {scored[0] - 1} "
            f"with `picker import`{f', or start from {later[0]}' if later else ''}."
        )
    return [*earlier, *(year for year in stored if scored[0] <= year <= scored[-1])]


def _enough_games(history: History, years: Sequence[int]) -> bool:
    games = 0
    for year in reversed(years):
        games += len(history.season(year).games)
        if games >= FEWEST_WARM_UP_GAMES:
            return True
    return False
