"""A pick's need: the win share that a seat loses when it alone may not take it.

This is restricted play (Jaffe and others, 2012). The barred seat is random, so without the ban it
would win exactly a fair share. The same games without the ban serve as a control variate.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.stats.intervals import critical_z
from evenhand.analysis.stats.sums import WIN_PARTS, Numbers, Sums
from evenhand.analysis.tables import by_subject

# A card is too strong if its need is clearly over this part of a fair share.
NEED_LIMIT = 0.4


def pair_sums(before: Numbers, after: Mapping[str, Numbers]) -> Sums:
    """Sums of one seat's win share in each game: x as it was, and y in each named branch."""
    x = np.rint(before * WIN_PARTS)
    y = np.rint(np.array(list(after.values())).reshape(len(after), -1) * WIN_PARTS)
    sums = {"y": y.sum(axis=1), "yy": (y * y).sum(axis=1), "xy": y @ x}
    sums |= {
        name: np.full(len(y), float(v))
        for name, v in (("games", len(x)), ("x", x.sum()), ("xx", x @ x))
    }
    return {"pairs": pl.DataFrame({"name": list(after)} | sums)}


def _estimates(sums: pd.DataFrame, slope: Numbers, estimate: Numbers, tests: int) -> pd.DataFrame:
    """Intervals for a mean of `y - slope * x`. One more game is taken to have changed."""
    n = sums["games"].to_numpy()
    x, y, xx, xy, yy = (sums[name].to_numpy() / n for name in ("x", "y", "xx", "xy", "yy"))
    spread = (yy - y * y) - 2 * slope * (xy - x * y) + slope**2 * (xx - x * x)
    error = np.sqrt(np.maximum(spread, 0) / WIN_PARTS**2 / n + 1 / n**2)
    table = pd.DataFrame({"games": n.astype(int), "estimate": estimate}, sums.index)
    for prefix, z in (("", critical_z()), ("simultaneous_", critical_z(tests))):
        table[f"{prefix}low"], table[f"{prefix}high"] = estimate - z * error, estimate + z * error
    return table


@np.errstate(invalid="ignore", divide="ignore")
def need_table(sums: Sums, players: int, tests: int) -> pd.DataFrame:
    """The need of each named ban. Its simultaneous interval holds for so many `tests` at once."""
    own = by_subject(sums, "pairs", "name")
    x, y, xx, xy = (
        own[name].to_numpy() / own["games"].to_numpy() for name in ("x", "y", "xx", "xy")
    )
    slope = np.nan_to_num((xy - x * y) / (xx - x * x), nan=1).clip(0, 1)
    barred = (y - slope * (x - WIN_PARTS / players)) / WIN_PARTS
    return _estimates(own, slope, 1 / players - barred, tests)


@np.errstate(invalid="ignore", divide="ignore")
def loss_table(sums: Sums, tests: int) -> pd.DataFrame:
    """The win share that each named branch loses against the game as it was."""
    own = by_subject(sums, "pairs", "name")
    loss = ((own["x"] - own["y"]) / own["games"] / WIN_PARTS).to_numpy()
    return _estimates(own, np.ones(len(own)), loss, tests)
