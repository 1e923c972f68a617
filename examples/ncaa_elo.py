"""The Elo core on college basketball: rate a regular season, then forecast its tournament.

    python examples/ncaa_elo.py FOLDER

FOLDER holds Kaggle's RegularSeasonCompactResults.csv and TourneyCompactResults.csv, plain or
gzipped. The refinements are tuned on earlier tournaments only.
"""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import pandas as pd

from picker import Elo, Matches
from picker.baseball import Floats
from picker.lab.metrics import log_loss, rmse
from picker.lab.tune import search
from picker.render.terminal import say, show_table

CLASSROOM_K = 25
USUAL_MARGIN = 10  # points; a win by this many has a decisiveness of 1
FULL_REST_DAYS = 3
TRIALS = 100
RANGES = {"k": (5, 150), "carry": (0, 1), "home": (0, 200), "rest": (-40, 40), "margin": (0, 1.5)}
WITHOUT: dict[str, dict[str, float]] = {
    "carry-over": {"carry": 0},
    "home and rest": {"home": 0, "rest": 0},
    "margin": {"margin": 0},
    "a tuned K": {"k": CLASSROOM_K},
}
VENUES = {"H": 1, "N": 0, "A": -1}
COLUMNS = ["Season", "Daynum", "Wteam", "Wscore", "Lteam", "Lscore", "Wloc"]

# Each day's matches, the winners first, and how decisive each was.
Days = list[tuple[Matches, Floats]]


class Season(NamedTuple):
    regular: Days
    tournament: Days


def read_days(folder: Path, name: str) -> dict[int, Days]:
    try:
        games = pd.read_csv(
            min(folder.glob(f"{name}.csv*"), default=folder / f"{name}.csv"), usecols=COLUMNS
        )
    except (OSError, ValueError) as error:
        raise click.ClickException(f"Cannot read {name}.csv in {folder}: {error}") from error
    games["venue"] = games["Wloc"].map(VENUES)
    games["decisiveness"] = (games["Wscore"] - games["Lscore"]) / USUAL_MARGIN
    seasons: dict[int, Days] = {}
    for _, rows in games.groupby(["Season", "Daynum"]):
        year, day = int(rows["Season"].iat[0]), int(rows["Daynum"].iat[0])
        sides = (rows[column].to_numpy() for column in ("Wteam", "Lteam", "venue"))
        matches = Matches(year * 365 + day, *sides)
        seasons.setdefault(year, []).append((matches, rows["decisiveness"].to_numpy()))
    return seasons


def read_seasons(folder: Path) -> dict[int, Season]:
    regular = read_days(folder, "RegularSeasonCompactResults")
    tournaments = read_days(folder, "TourneyCompactResults")
    return {
        year: Season(days, tournaments[year])
        for year, days in regular.items()
        if year in tournaments
    }


def winners_chances(
    seasons: dict[int, Season], years: Collection[int], **constants: float
) -> Floats:
    """The chance given to each winner in those tournaments, before the tournament began."""
    elo, chances = Elo(full_rest_days=FULL_REST_DAYS, **constants), []

    def rate(days: Days) -> None:
        for matches, decisiveness in days:
            elo.update(matches, np.ones(len(decisiveness)), decisiveness)

    for year in range(min(seasons), max(years) + 1):
        regular, tournament = seasons.get(year, ([], []))
        elo.start_season()
        rate(regular)
        if year in years:
            chances += [elo.expect(matches) for matches, _ in tournament]
        rate(tournament)
    return np.concatenate(chances)


def scores(chances: Floats) -> tuple[float, float]:
    won = np.ones(len(chances))
    return rmse(chances, won), log_loss(chances, won)


def tuned(seasons: dict[int, Season], years: Collection[int]) -> dict[str, float]:
    return search(
        lambda each: scores(winners_chances(seasons, years, **each))[1], RANGES, {}, TRIALS
    )


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--year", default=2016, show_default=True, help="The tournament to forecast.")
def main(folder: Path, year: int) -> None:
    seasons = read_seasons(folder)
    earlier = [each for each in seasons if each < year][1:]  # the first has nothing to carry over
    if year not in seasons or not earlier:
        raise click.ClickException(f"The files must hold {year} and two seasons before it.")
    best = tuned(seasons, earlier)
    say(f"Tuned on {earlier[0]}-{earlier[-1]}: " + ", ".join(f"{k} {v:g}" for k, v in best.items()))
    designs = {f"plain, K = {CLASSROOM_K}": {"k": float(CLASSROOM_K)}, "refined": best}
    designs |= {f"refined, without {name}": best | off for name, off in WITHOUT.items()}
    rows = [("a coin", *scores(np.array([0.5])), scores(np.array([0.5]))[1])]
    for name, constants in designs.items():
        now, before = (winners_chances(seasons, years, **constants) for years in ([year], earlier))
        rows.append((name, *scores(now), scores(before)[1]))
    show_table(
        ["Forecast", f">RMSE {year}", f">Log loss {year}", ">Log loss, earlier"],
        [(name, *(f"{figure:.7f}" for figure in figures)) for name, *figures in rows],
    )


if __name__ == "__main__":
    main()
