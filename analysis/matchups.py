"""How a dealt item fares with each other one at the table, and beside it."""

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.intervals import effective_size, shares, wilson, z_for
from evenhand.analysis.sums import WIN_PARTS, WINS, Sums

# Play goes to the left.
LEFT, RIGHT, ANYWHERE = "left", "right", "anywhere"


def matchup_sums(seats: pl.DataFrame, dealt: str, players: int) -> pl.LazyFrame:
    """`moments` by place, item and rival. No item is dealt twice, so a game gives each one row."""
    names = seats[dealt].dtype.categories  # type: ignore[attr-defined]
    count, wins = len(names), seats.select(WINS).to_series().to_numpy()
    own = seats[dealt].to_physical().to_numpy().astype(np.intp).reshape(-1, players)

    def with_rival(seats_on: int) -> np.ndarray:
        pairs = (own * count + np.roll(own, -seats_on, axis=1)).ravel()
        return np.array([np.bincount(pairs, w, count**2) for w in (None, wins, wins**2)], float)

    around = [with_rival(seats_on) for seats_on in range(1, players)]
    pairs = {
        "dealt": names.gather(np.arange(count**2) // count),
        "rival": names.gather(np.arange(count**2) % count),
    }
    places = {ANYWHERE: np.sum(around, axis=0), LEFT: around[0], RIGHT: around[-1]}
    frames = [
        pl.LazyFrame(
            pairs | {"place": place, "games": n, "n": n, "nn": n, "y": y, "ny": y, "yy": yy}
        )
        for place, (n, y, yy) in places.items()
    ]
    return pl.concat(frames).filter(pl.col("n") > 0)


def matchup_table(sums: Sums, overall: "pd.Series[float]") -> pd.DataFrame:
    """Win shares, and their `edge` over the item's `overall` share, which also gives the order.

    An edge is `clear` if that share lies outside intervals that hold for the whole table.
    """
    order = pd.MultiIndex.from_product([[ANYWHERE, LEFT, RIGHT], overall.index, overall.index])
    own = sums["matchups"].to_pandas().set_index(["place", "dealt", "rival"])
    own = own.reindex(order.set_names(own.index.names)).dropna()
    table = shares(own, WIN_PARTS).reset_index()
    usual = table["dealt"].map(overall)
    low, high = wilson(
        table["estimate"].to_numpy(), effective_size(own, WIN_PARTS), z_for(len(table))
    )
    return table.assign(edge=table["estimate"] - usual, clear=(usual < low) | (usual > high))
