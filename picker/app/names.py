"""Finding the batter whom a player means by "acuna", "Witt Jr" or "j ramirez"."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence

from picker.baseball import SUFFIXES

LONGEST_NAME = 100


def _words(name: str) -> list[str]:
    """Lower case, without accents or punctuation. "Judge, Aaron" is turned around."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
    )
    last, _, first = letters.casefold().partition(",")
    ordered = f"{last} {first}" if first.strip(" .") in ("jr", "sr") else f"{first} {last}"
    joined = re.sub(r"['\u2019`]|\.(?=\w\b)", "", ordered)  # O'Neill, J.T.
    return re.findall(r"\w+", joined)


def _in_order(typed: list[str], name: list[str], fits: Callable[[str, str], bool]) -> bool:
    remaining = iter(name)
    return all(any(fits(word, part) for part in remaining) for word in typed)


def _closeness(typed: list[str], name: list[str]) -> int:
    """3 for the whole name, 2 if the last word typed is a whole word of it, 1 for parts.

    A first name counts as much as a surname, and "Jr." may be left out, so that neither decides
    between two batters.
    """
    plain = [word for word in name if word not in SUFFIXES]
    if "".join(typed) in ("".join(name), "".join(plain)):
        return 3
    if not _in_order(typed, name, lambda word, part: part.startswith(word)):
        return 0
    return 2 if typed[-1] in name else 1


def matches(text: str, names: Mapping[int, str]) -> list[int]:
    """The players who fit best; several if the name is shared. An MLB id matches itself."""
    if text.strip().isdecimal():
        return [player for player in names if str(player) == text.strip()]
    typed = _words(text[:LONGEST_NAME])
    closeness = {player: _closeness(typed, _words(name)) for player, name in names.items() if typed}
    best = max(closeness.values(), default=0)
    if not best and typed[1:] and typed[-1] in ("jr", "sr"):  # Retrosheet's names have no suffix
        return matches(" ".join(typed[:-1]), names)
    return [player for player, value in closeness.items() if value == best > 0]


def near_misses(text: str, names: Mapping[int, str]) -> list[str]:
    spellings: dict[str, list[str]] = {}
    for name in names.values():
        parts = _words(name)
        for spelling in {" ".join(parts), " ".join(parts[:2]), *parts[1:]}:
            spellings.setdefault(spelling, []).append(name)
    close = difflib.get_close_matches(" ".join(_words(text[:LONGEST_NAME])), spellings, cutoff=0.75)
    return list(dict.fromkeys(name for spelling in close for name in spellings[spelling]))[:3]


def regroup(arguments: Sequence[str], names: Mapping[int, str]) -> list[str]:
    """Put names that were typed without quotes back together: "aaron judge soto" is two."""
    if len(arguments) < 2 or any(" " in argument for argument in arguments):
        return list(arguments)
    for cut in range(len(arguments), 0, -1):
        groups = [" ".join(part) for part in (arguments[:cut], arguments[cut:]) if part]
        if all(matches(group, names) for group in groups):
            return groups
    return list(arguments)
