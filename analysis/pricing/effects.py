"""Paired differences of win share, between branches of the same games."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.stats.intervals import means
from evenhand.analysis.stats.stopping import widest_margin
from evenhand.analysis.stats.sums import WIN_PARTS, Numbers, Sums
from evenhand.analysis.tables import by_subject


def effect_sums(effects: Mapping[str, Numbers], seats: int = 1) -> Sums:
    """Sum named differences of win share: one value a game, NaN where a game gives none.

    A value is the total over so many `seats`, each in a branch of its own.
    """
    values = np.round(np.array(list(effects.values())) * WIN_PARTS)
    games, y = np.isfinite(values).sum(axis=1).astype(float), np.nansum(values, axis=1)
    sums = {"y": y, "n": seats * games, "games": games, "yy": np.nansum(values**2, axis=1)}
    sums |= {"ny": seats * y, "nn": seats**2 * games}
    return {"effects": pl.DataFrame({"name": list(effects)} | sums)}


def effects(sums: Sums, order: Sequence[str] | None = None) -> pd.DataFrame:
    """The mean of each of `effect_sums`, with its interval. A game counts once for each seat."""
    # Add one change of winner to the variance, so that a small sample with none cannot look exact.
    in_shares = pl.col("y", "ny") / WIN_PARTS, pl.col("yy") / WIN_PARTS**2 + 1
    own = sums["effects"].filter(pl.col("games") > 0).with_columns(in_shares)
    table = by_subject({"effects": own}, "effects", "name", order)
    return means(table).assign(games=table["n"].astype(int))


def widest_effect(sums: Sums, names: Sequence[str] | None = None) -> float:
    """The largest half-width among these `effects`, or among all."""
    return widest_margin([effects(sums, names)])
