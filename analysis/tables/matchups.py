"""How a dealt item fares with each other one at the table, and beside it."""

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.stats.intervals import critical_z, effective_size, shares, wilson
from evenhand.analysis.stats.sums import (
    WIN_PARTS,
    Numbers,
    Sums,
    collect,
    moments,
    single_row_moments,
)

# Play goes to the left.
LEFT, RIGHT, ANYWHERE = "left", "right", "anywhere"

_NEWTON_STEPS = 15
# The ridge keeps the fit finite for an item that never wins. The slack allows for its bias.
_RIDGE, _SLACK = 1e-4, 1e-3


def matchup_sums(names: pl.Series, own: Numbers, wins: Numbers) -> pl.DataFrame:
    """`moments` by place, item and rival. No item is dealt twice, so a game gives each one row.

    `own` has a row of places in `names` for each game, and `wins` a number for each seat.
    """
    count, players = len(names), own.shape[1]
    wins = wins[winners := np.flatnonzero(wins)]

    def with_rival(seats_on: int) -> np.ndarray:
        pairs = (own * count + np.roll(own, -seats_on, axis=1)).ravel()
        won = pairs[winners]
        weighed = [np.bincount(won, w, count**2) for w in (wins, wins**2)]
        return np.array([np.bincount(pairs, None, count**2), *weighed], float)

    around = [with_rival(seats_on) for seats_on in range(1, players)]
    pairs = {
        "dealt": names.gather(np.arange(count**2) // count),
        "rival": names.gather(np.arange(count**2) % count),
    }
    places = {ANYWHERE: np.sum(around, axis=0), LEFT: around[0], RIGHT: around[-1]}
    frames = [
        pl.DataFrame(pairs | {"place": place} | single_row_moments(*totals))
        for place, totals in places.items()
    ]
    return pl.concat(frames).filter(pl.col("n") > 0)


def repeated_matchup_sums(names: pl.Series, own: Numbers, wins: Numbers) -> pl.DataFrame:
    """A slower `matchup_sums`, for games in which a pair can come up several times."""
    (games, players), items = own.shape, names.cast(pl.Enum(names))
    seats = {"game": np.arange(games).repeat(players), "wins": wins}

    def with_rival(seats_on: int) -> pl.LazyFrame:
        codes = {"dealt": own, "rival": np.roll(own, -seats_on, axis=1)}
        return pl.LazyFrame(seats | {k: items.gather(each.ravel()) for k, each in codes.items()})

    around = [with_rival(seats_on) for seats_on in range(1, players)]
    places = {ANYWHERE: pl.concat(around), LEFT: around[0], RIGHT: around[-1]}
    query = pl.concat(
        moments(rows, ["dealt", "rival"], pl.col("wins")).with_columns(place=pl.lit(place))
        for place, rows in places.items()
    )
    return collect({"matchups": query})["matchups"]


def _by_strength_alone(table: pd.DataFrame) -> Numbers:
    """Each row's share if only strength mattered: logit(share) = a[item] + b[rival].

    This is a logistic regression by Newton's method. It fits only the ANYWHERE rows, so a rival's
    effect as a neighbour stays in the residual.
    """
    design = pd.get_dummies(table[["dealt", "rival"]]).to_numpy(float)
    fitted = (table["place"] == ANYWHERE).to_numpy()
    rows, games = design[fitted], table["games"].to_numpy()[fitted]
    seen, terms = table["estimate"].to_numpy()[fitted], np.zeros(design.shape[1])

    def shares_of(rows: Numbers) -> Numbers:
        return np.asarray(0.5 + 0.5 * np.tanh(rows @ terms / 2))

    for _ in range(_NEWTON_STEPS):
        share = shares_of(rows)
        curvature = rows.T * (games * share * (1 - share)) @ rows + _RIDGE * np.eye(len(terms))
        terms += np.linalg.solve(curvature, rows.T @ (games * (seen - share)) - _RIDGE * terms)
    return shares_of(design)


def matchup_table(sums: Sums, overall: "pd.Series[float]") -> pd.DataFrame:
    """Each item's win share with each rival. `overall` has the items' own shares, and their order.

    `edge` is over that share, and `residual` over what the strength of both leads one to expect.
    Each is clear if intervals that hold for the whole table leave out zero.
    """
    order = pd.MultiIndex.from_product([[ANYWHERE, LEFT, RIGHT], overall.index, overall.index])
    own = sums["matchups"].to_pandas().set_index(["place", "dealt", "rival"])
    own = own.reindex(order.set_names(own.index.names)).dropna()
    table = shares(own, WIN_PARTS).reset_index()
    usual, expected = table["dealt"].map(overall), _by_strength_alone(table)
    low, high = wilson(
        table["estimate"].to_numpy(), effective_size(own, WIN_PARTS), critical_z(len(table))
    )
    return table.assign(
        edge=table["estimate"] - usual,
        clear=(usual < low) | (usual > high),
        expected=expected,
        residual=table["estimate"] - expected,
        residual_low=table["low"] - expected,
        residual_high=table["high"] - expected,
        residual_clear=(expected < low - _SLACK) | (expected > high + _SLACK),
    )
