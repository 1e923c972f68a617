"""A backtest's scores and forecasts as DataFrames."""

import numpy as np
lazy import pandas as pd

from picker.baseball import Table
from picker.lab.backtest import Backtest
from picker.lab.scorecard import dates_of
from picker.sources.identity import Links
from picker.sources.retrosheet.ids import decode


def scores_frame(test: Backtest) -> pd.DataFrame:
    """A row for each model, after one for the constant baseline."""
    cards = {"constant": test.baseline} | {result.model: result.scores for result in test.results}
    rows = [
        {"model": name, "forecasts": card.overall.forecasts, "log_loss": card.log_loss}
        | dict(zip(("skill", "skill_low", "skill_high"), card.skill, strict=True))
        | {"rmse": card.rmse, "brier": card.brier.score, "slope": card.slope.value}
        | {f"top_{count}_stated": group.stated for count, group in card.top.items()}
        | {f"top_{count}_observed": group.observed for count, group in card.top.items()}
        for name, card in cards.items()
    ]
    return pd.DataFrame(rows).set_index("model")


def forecasts_frame(test: Backtest, links: Links) -> pd.DataFrame:
    """`p` and `raw_p` are the first model's. Each other model has two columns under its name."""
    rows = test.results[0].forecasts
    games, batters = _public_ids(rows, links)
    columns = {
        "date": dates_of(rows["day"]),
        "game_id": games,
        "batter_id": batters,
        "p": rows["p"],
        "raw_p": rows["raw_p"],
        "hit": pd.Series(rows["hit"]).astype("Int8"),
        "scored": rows["scored"].astype(int),
    }
    for other in test.results[1:]:
        columns |= {f"{name}_{other.model}": other.forecasts[name] for name in ("p", "raw_p")}
    return pd.DataFrame(columns)


def _public_ids(rows: Table, links: Links) -> tuple[Table, Table]:
    """Retrosheet's ids for Retrosheet's games, and MLB's for MLB's."""
    places, distinct = pd.factorize(rows["game"])
    games = np.array([decode(game) if game < 0 else game for game in distinct.tolist()], object)
    batters, archived = rows["batter"].astype(object), rows["game"] < 0
    batters[archived] = links.retrosheet_players(batters[archived])
    return games[places], batters
