"""Box-score lines, added up from the plate appearances of one game."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from picker.baseball import APPEARANCE, BattingLine, Table, batting_lines


@lru_cache(maxsize=8192)
def _line(outcomes: tuple[int, ...]) -> BattingLine:
    appearances = np.zeros(len(outcomes), APPEARANCE)
    appearances["outcome"] = outcomes
    return BattingLine(*batting_lines(appearances, appearances[:1])[0].item())


def lines_by_batter(appearances: Table) -> dict[int, BattingLine]:
    outcomes = defaultdict(list)
    for batter, outcome in zip(
        appearances["batter"].tolist(), appearances["outcome"].tolist(), strict=True
    ):
        outcomes[batter].append(outcome)
    return {batter: _line(tuple(sorted(his))) for batter, his in outcomes.items()}
