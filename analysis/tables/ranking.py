"""Rank variants by their typical gap to a fair share, on paired differences.

All sides play the same games, so much of the noise in their gaps is shared. The games are split
into blocks by their numbers, and the delete-a-block jackknife gives the error of each difference.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.stats.intervals import critical_z
from evenhand.analysis.stats.sums import WIN_PARTS, Numbers, Sums

BLOCKS = 100


def block_sums(games: Numbers, **columns: Numbers) -> pl.DataFrame:
    """Sum each array by block and subject. It has a row for each game, and a column a subject."""
    subjects = next(iter(columns.values())).shape[1]
    cells = ((games % BLOCKS)[:, None] * subjects + np.arange(subjects)).ravel()
    sums = {
        name: np.bincount(cells, own.ravel(), BLOCKS * subjects) for name, own in columns.items()
    }
    return pl.DataFrame({"cell": np.arange(BLOCKS * subjects)} | sums)


@np.errstate(invalid="ignore", divide="ignore")
def _squared_gaps(sums: Sums, wins: str, seats: str, players: int) -> Numbers:
    """The mean squared gap over all games, and then without each block in turn."""
    blocks = sums["blocks"].sort("cell")
    y, n = (blocks[name].to_numpy().reshape(BLOCKS, -1) for name in (wins, seats))
    y, n = (np.vstack([own.sum(axis=0), own.sum(axis=0) - own]) for own in (y, n))
    squares = np.where(n > 0, (y / n / WIN_PARTS - 1 / players) ** 2, 0)
    return np.asarray(squares.sum(axis=1) / (n > 0).sum(axis=1))


def _difference(one: Numbers, other: Numbers, games: float, z: float) -> tuple[float, float]:
    """How much larger one gap is than the other, and the margin of that."""
    scale = one[0] ** 0.5 + other[0] ** 0.5
    if not scale:
        return 0, z / games
    error = ((BLOCKS - 1) * np.var((one - other)[1:])) ** 0.5 / scale
    # One more game is taken to have changed its winner.
    return (one[0] - other[0]) / scale, z * np.hypot(error, 1 / games)


def ranking(arms: Sequence[Sums], players: int) -> pd.DataFrame:
    """For each variant's `paired_sums`: its change of gap, and whether it may be the best."""
    count, games = len(arms), arms[0]["overall"]["games"].item()
    baseline = _squared_gaps(arms[0], "y", "n", players)
    gaps, rows = [_squared_gaps(arm, "Y", "N", players) for arm in arms], []
    for gap in gaps:
        change, margin = _difference(gap, baseline, games, critical_z(count))
        behind = (
            _difference(gap, other, games, critical_z(count * (count - 1) // 2)) for other in gaps
        )
        is_beaten = any(by > doubt for by, doubt in behind)
        rows.append((change - margin, change + margin, not is_beaten))
    return pd.DataFrame(rows, columns=["gap_change_low", "gap_change_high", "may_be_nearest"])
