"""Names put together from syllables, so that they belong to nobody."""

from itertools import product

import numpy as np

from picker.baseball import Team

_GIVEN = ("Bex Cal Dov Fen Gar Hol Jor Kel Lum Mab Nor Os Pell Rud Tav Wen", "ko wick rin dar lo")
_FAMILY = (
    "Ash Bram Crag Dun Elm Flint Gorse Hazel Kettle Lark Moss Nettle Pike Quill Rook Thistle",
    "vane trask mire holm spar quist dram wold fell brack",
)
_TOWNS = ("Al Bel Cor Dra Es Fal Gil Har Ith Jun Kor Lan Mer Nev Or Pal", "bury wich mouth kirk")
_MASCOTS = "Anvils Badgers Comets Drovers Ferrets Gales Herons Lanterns Millers Otters Tinkers"
MOST_TEAMS = 64  # one for each town


def _words(syllables: tuple[str, str]) -> list[str]:
    return ["".join(parts) for parts in product(*map(str.split, syllables))]


def player_names(rng: np.random.Generator, count: int) -> list[str]:
    given, family = _words(_GIVEN), _words(_FAMILY)
    drawn = rng.choice(len(given) * len(family), count, replace=False).tolist()
    return [f"{given[number % len(given)]} {family[number // len(given)]}" for number in drawn]


def invent_teams(rng: np.random.Generator, ids: list[int]) -> list[Team]:
    teams = []
    for team, town in zip(ids, rng.permutation(_words(_TOWNS)).tolist(), strict=False):
        letters = (town[:2] + town[-4]).upper()
        teams.append(Team(team, f"{town} {rng.choice(_MASCOTS.split())}", letters))
    return teams
