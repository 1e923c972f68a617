"""One identity per player, team and park, whichever source a game came from."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from picker.baseball import SUFFIXES, GameStatus, GameTables, Player, Table, find
from picker.sources.league import Listing
from picker.sources.retrosheet.ids import decode, encode

# Retrosheet's ids and MLB's, as of 2024. Later teams and parks are linked by `links_from_schedule`.
_TEAMS = {
    "ANA": 108, "ARI": 109, "ATL": 144, "BAL": 110, "BOS": 111, "CHA": 145, "CHN": 112, "CIN": 113,
    "CLE": 114, "COL": 115, "DET": 116, "FLO": 146, "HOU": 117, "KCA": 118, "LAN": 119, "MIA": 146,
    "MIL": 158, "MIN": 142, "NYA": 147, "NYN": 121, "OAK": 133, "PHI": 143, "PIT": 134, "SDN": 135,
    "SEA": 136, "SFN": 137, "SLN": 138, "TBA": 139, "TEX": 140, "TOR": 141, "WAS": 120,
}  # fmt: skip
_PARKS = {
    "ANA01": 1, "ARL03": 5325, "ATL03": 4705, "BAL12": 2, "BOS07": 3, "CHI11": 17, "CHI12": 4,
    "CIN09": 2602, "CLE08": 5, "DEN02": 19, "DET05": 2394, "HOU03": 2392, "KAN06": 7, "LOS03": 22,
    "MIA02": 4169, "MIL06": 32, "MIN04": 3312, "NYC20": 3289, "NYC21": 3313, "OAK01": 10,
    "PHI13": 2681, "PHO01": 15, "PIT08": 31, "SAN02": 2680, "SEA03": 680, "SFO03": 2395,
    "STL10": 2889, "STP01": 12, "TOR02": 14, "WAS11": 3309,
}  # fmt: skip
# Event files do not name parks. These are the home parks since 2008, as named in 2024.
_PARK_NAMES = {
    "ANA01": "Angel Stadium of Anaheim", "ARL02": "Rangers Ballpark in Arlington",
    "ARL03": "Globe Life Field", "ATL02": "Turner Field", "ATL03": "Truist Park",
    "BAL12": "Oriole Park at Camden Yards", "BOS07": "Fenway Park", "BUF05": "Sahlen Field",
    "CHI11": "Wrigley Field", "CHI12": "Guaranteed Rate Field", "CIN09": "Great American Ballpark",
    "CLE08": "Progressive Field", "DEN02": "Coors Field", "DET05": "Comerica Park",
    "HOU03": "Minute Maid Park", "KAN06": "Kauffman Stadium", "LOS03": "Dodger Stadium",
    "MIA01": "Sun Life Stadium", "MIA02": "loanDepot park", "MIL06": "American Family Field",
    "MIN03": "Hubert H Humphrey Metrodome", "MIN04": "Target Field", "NYC16": "Yankee Stadium",
    "NYC17": "Shea Stadium", "NYC20": "Citi Field", "NYC21": "Yankee Stadium",
    "OAK01": "Oakland-Alameda County Coliseum", "PHI13": "Citizens Bank Park",
    "PHO01": "Chase Field", "PIT08": "PNC Park", "SAC01": "Sutter Health Park",
    "SAN02": "Petco Park", "SEA03": "T-Mobile Park", "SFO03": "Oracle Park",
    "STL10": "Busch Stadium", "STP01": "Tropicana Field", "TAM02": "George M Steinbrenner Field",
    "TOR02": "Rogers Centre", "WAS11": "Nationals Park",
}  # fmt: skip
_PLAYER_COLUMNS = {"batter", "pitcher", "home_pitcher", "away_pitcher"}
_LINKED_COLUMNS = {*_PLAYER_COLUMNS, "park", "team", "opponent", "home", "away"}


class Links:
    """Retrosheet's ids to MLB's. An id without a link stays as it is."""

    def __init__(self, learned: Mapping[int, int]) -> None:
        self._links = {encode(code): linked for code, linked in (_TEAMS | _PARKS).items()}
        self._links.update(learned)
        self._from = np.fromiter(self._links, "i8")
        self._to = np.fromiter(self._links.values(), "i8")

    def __call__(self, ids: Table) -> Table:
        distinct, inverse = np.unique(ids, return_inverse=True)
        places = find(self._from, distinct)
        linked: Table = np.where(places < 0, distinct, self._to[places])[inverse]
        return linked

    def apply(self, play: GameTables) -> GameTables:
        tables = [table.copy() for table in play.tables]
        for table in tables:
            for column in _LINKED_COLUMNS.intersection(table.dtype.names or ()):
                if table[column].dtype == np.int64:
                    table[column] = self(table[column])
        names = play.names.copy()
        names["id"] = self(names["id"])
        return GameTables(*tables, names=names)

    def retrosheet_players(self, players: Table) -> list[str]:
        """The way back, for the players of a season that came from Retrosheet."""
        back = {
            linked: original
            for original, linked in self._links.items()
            if len(decode(original)) > len("BOS07")  # teams and parks have shorter ids
        }
        names = {player: decode(back.get(player, player)).lower() for player in set(players)}
        return [names[player] for player in players]


def park_names() -> dict[int, str]:
    """By a park's id, linked or not."""
    unlinked = {encode(code): name for code, name in _PARK_NAMES.items()}
    return unlinked | {park: _PARK_NAMES[code] for code, park in _PARKS.items()}


def links_from_names(names: Table, players: Iterable[Player]) -> dict[int, int]:
    """Link each of Retrosheet's NAME rows whose name and throwing hand fit just one player."""
    ours, theirs = defaultdict(set), defaultdict(set)
    for who, name, throws in names[names["throws"] > 0][["id", "name", "throws"]].tolist():
        ours[_first_and_last(name), throws].add(who)
    for player in players:
        theirs[_first_and_last(player.name), player.throws].add(player.id)
    pairs = ((*ours[key], *theirs[key]) for key in ours.keys() & theirs.keys())
    return {pair[0]: pair[1] for pair in pairs if len(pair) == 2 and pair[0] < 0}


def _first_and_last(name: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    words = [word for word in plain.replace(".", "").split() if word not in SUFFIXES]
    return (*words[:1], *words[-1:])


def links_from_schedule(season: GameTables, schedule: Iterable[Listing]) -> dict[int, int]:
    """Link a linked season's new teams and parks, by finding its games in MLB's schedule."""
    listed = {
        (listing.date.toordinal(), listing.number, side.team.id): listing
        for listing in schedule
        if listing.park and not listing.resumed and listing.status is not GameStatus.POSTPONED
        for side in (listing.home, listing.away)
    }
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for day, number, park, home, away in season.games[["day", "number", "park", "home", "away"]]:
        if listing := listed.get((day, number, home)) or listed.get((day, number, away)):
            votes[int(park)][listing.park] += 1
            votes[int(home)][listing.home.team.id] += 1
            votes[int(away)][listing.away.team.id] += 1
    return {ours: theirs.most_common(1)[0][0] for ours, theirs in votes.items() if ours < 0}
