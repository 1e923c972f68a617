"""Who will start on the mound, before his team has named him."""

from collections import defaultdict

from picker.baseball import Table

RECENT_DAYS = 14  # of past starts that a guess looks at
ROTATION = 5  # pitchers
LEAST_REST = 5  # days from one start to the next

type _Start = tuple[int, int, int]  # a day, a pitcher and his Hand


def with_guessed_starters(games: Table, past: Table) -> Table:
    """The coming GAME rows, with a guess for each starter who is 0. `past` holds recent games.

    The guess is whoever has waited longest among the team's last five starters. It stays 0 if
    none of them is rested, as in the first week of a season.
    """
    games, starts = games.copy(), _starts_by_team(past)
    named = _starts_by_team(games)
    for game in (games[place] for place in games.argsort(order=["day", "number"])):
        for side in ("home", "away"):
            team, day = int(game[side]), int(game["day"])
            if not game[f"{side}_pitcher"]:
                game[f"{side}_pitcher"], game[f"{side}_throws"] = _next(
                    day, starts[team], named[team]
                )
            starts[team].append((day, int(game[f"{side}_pitcher"]), int(game[f"{side}_throws"])))
    return games


def _starts_by_team(games: Table) -> dict[int, list[_Start]]:
    starts = defaultdict(list)
    for side in ("home", "away"):
        for team, *start in games[[side, "day", f"{side}_pitcher", f"{side}_throws"]].tolist():
            starts[team].append(tuple(start))
    return defaultdict(list, {team: sorted(theirs) for team, theirs in starts.items()})


def _next(day: int, starts: list[_Start], named: list[_Start]) -> tuple[int, int]:
    rotation = starts[-ROTATION:]
    busy = {pitcher for when, pitcher, _ in (*rotation, *named) if abs(day - when) < LEAST_REST}
    if len(rotation) == ROTATION:
        for _, pitcher, throws in rotation:
            if pitcher not in busy:
                return pitcher, throws
    return 0, 0
