"""Every forecast of a backtest, as CSV."""

from pathlib import Path

import numpy as np

from picker.baseball import Table
from picker.lab.backtest import Backtest
from picker.lab.scorecard import dates_of
from picker.sources.identity import Links
from picker.sources.retrosheet.ids import decode


def write_forecasts(test: Backtest, links: Links, path: Path) -> None:
    """`p` and `raw_p` are the first model's. Each other model has two columns under its name."""
    import pandas as pd

    rows = test.results[0].forecasts
    games, batters = _public_ids(rows, links)
    columns = {
        "date": dates_of(rows["day"]).astype(str),
        "game_id": games,
        "batter_id": batters,
        "p": rows["p"],
        "raw_p": rows["raw_p"],
        "hit": pd.Series(rows["hit"]).astype("Int8"),
        "scored": rows["scored"].astype(int),
    }
    for other in test.results[1:]:
        columns |= {f"{name}_{other.model}": other.forecasts[name] for name in ("p", "raw_p")}
    pd.DataFrame(columns).to_csv(
        path, index=False, lineterminator="\n", compression="gzip" if path.suffix == ".gz" else None
    )


def _public_ids(rows: Table, links: Links) -> tuple[Table, Table]:
    """Retrosheet's ids for Retrosheet's games, and MLB's for MLB's."""
    distinct, places = np.unique(rows["game"], return_inverse=True)
    games = np.array([decode(game) if game < 0 else game for game in distinct.tolist()], object)
    batters, archived = rows["batter"].astype(object), rows["game"] < 0
    batters[archived] = links.retrosheet_players(batters[archived])
    return games[places], batters
