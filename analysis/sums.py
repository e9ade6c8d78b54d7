"""Sums that merge, with the game as the unit: the seats of one game are not independent.

Every estimate is a ratio: a total of some value `y` over a total of rows `n`. For each subject
these keep, over games, the sums of y, n and their products, which give the ratio's standard error
however many rows a game contributes. All terms are whole numbers, so that sums do not depend on
the order of adding.
"""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import polars as pl

# Win shares are counted in these parts, which divide evenly among up to ten winners.
WIN_PARTS = 2520

# Named frames of key columns, and float columns that add.
Sums: TypeAlias = Mapping[str, pl.DataFrame]

WINS = (pl.col("win_share") * WIN_PARTS).round()


def moments(
    rows: pl.LazyFrame, by: Sequence[str], value: pl.Expr, once: bool = False
) -> pl.LazyFrame:
    """Sum `value` for each subject. `once` promises that no game has a subject twice."""
    value = value.cast(pl.Float64)
    if once:
        games = rows.select(*by, y=value, n=pl.lit(1.0))
    else:
        games = rows.group_by("game", *by).agg(y=value.sum(), n=pl.len().cast(pl.Float64))
    return sum_games(games, by)


def sum_games(games: pl.LazyFrame, by: Sequence[str]) -> pl.LazyFrame:
    """`moments`, from each game's `y` and `n` for each subject."""
    y, n = pl.col("y"), pl.col("n")
    return games.group_by(*by).agg(
        y.sum(),
        n.sum(),
        games=pl.len().cast(pl.Float64),
        yy=(y * y).sum(),
        ny=(n * y).sum(),
        nn=(n * n).sum(),
    )


def per_game(values: pl.LazyFrame, key: str, rows_each: int = 1) -> pl.LazyFrame:
    """`moments` of each column of a frame that has one line a game, totalling `rows_each` rows."""
    long = values.cast(pl.Float64).unpivot(variable_name=key)
    sums = moments(long, [key], pl.col("value"), once=True)
    return sums.with_columns(pl.col("n", "ny") * rows_each, pl.col("nn") * rows_each**2)


def collect(queries: Mapping[str, pl.LazyFrame]) -> dict[str, pl.DataFrame]:
    frames = pl.collect_all(
        [q.with_columns(pl.col(pl.Enum).cast(pl.String)) for q in queries.values()]
    )
    return dict(zip(queries, frames, strict=True))


def merge(first: Sums | None, second: Sums) -> Sums:
    if first is None:
        return second
    total = {}
    for name, frame in first.items():
        keys = [column for column, kind in frame.schema.items() if kind != pl.Float64]
        total[name] = pl.concat([frame, second[name]], how="diagonal").group_by(keys).sum()
    return total
