"""Sums that merge, with the game as the unit: the seats of one game are not independent.

Every estimate is a ratio: a total of some value `y` over a total of rows `n`. For each subject
these keep, over games, the sums of y, n and their products, which give the ratio's cluster-robust
standard error however many rows a game contributes. All terms are whole numbers, so that sums do
not depend on the order of adding.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

# Win shares are counted in 2520ths, which divide evenly among up to ten winners.
WIN_PARTS = 2520

Numbers: TypeAlias = NDArray[Any]
# Named frames of key columns, and float columns that add.
Sums: TypeAlias = Mapping[str, pl.DataFrame]

WINS = (pl.col("win_share") * WIN_PARTS).round()


def moments(rows: pl.LazyFrame, by: Sequence[str], value: pl.Expr) -> pl.LazyFrame:
    """Sum `value` for each subject."""
    each = {"y": value.cast(pl.Float64).sum(), "n": pl.len().cast(pl.Float64)}
    games = rows.group_by("game", *by).agg(**each)
    y, n = pl.col("y"), pl.col("n")
    return games.group_by(*by).agg(
        y.sum(),
        n.sum(),
        games=pl.len().cast(pl.Float64),
        yy=(y * y).sum(),
        ny=(n * y).sum(),
        nn=(n * n).sum(),
    )


def dense_moments(subjects: pl.Series, y: NDArray[Any], n: NDArray[Any]) -> pl.DataFrame:
    """`moments`, much faster, from arrays with a row for each subject and a column a game."""
    y, n = (np.asarray(each, float) for each in (y, n))
    sums = {"y": y.sum(axis=1), "n": n.sum(axis=1), "games": np.count_nonzero(n, axis=1) * 1.0}
    products = {"yy": (y, y), "ny": (n, y), "nn": (n, n)}
    sums |= {name: np.einsum("sg,sg->s", *pair) for name, pair in products.items()}
    return pl.DataFrame({subjects.name: subjects} | sums)


def single_row_moments(games: Any, y: Any, yy: Any) -> dict[str, Any]:
    """The columns of `moments`, for subjects that have at most one row in a game."""
    return {"y": y, "n": games, "games": games, "yy": yy, "ny": y, "nn": games}


def per_game(values: Mapping[str, Any], key: str, rows_each: int = 1) -> pl.DataFrame:
    """`moments` of named arrays that have a value for each game, totalling `rows_each` rows."""
    y = np.array(list(values.values()), float)
    return dense_moments(pl.Series(key, list(values)), y, np.full(y.shape, float(rows_each)))


def nested(parts: Iterable[tuple[object, Sums]]) -> Sums:
    """Several labelled sums as one, so that one job can return them all."""
    return {f"{label}/{name}": frame for label, sums in parts for name, frame in sums.items()}


def part_of(sums: Sums, label: object) -> Sums:
    start = f"{label}/"
    return {name.removeprefix(start): own for name, own in sums.items() if name.startswith(start)}


def collect(queries: Mapping[str, pl.LazyFrame]) -> dict[str, pl.DataFrame]:
    frames = pl.collect_all(
        [q.with_columns(pl.col(pl.Enum).cast(pl.String)) for q in queries.values()]
    )
    return dict(zip(queries, frames, strict=True))


def merge(first: Sums, second: Sums) -> Sums:
    """Add up the Float64 columns. Every other column is a key."""
    if not first:
        return second
    total = {}
    for name, frame in first.items():
        keys = [column for column, kind in frame.schema.items() if kind != pl.Float64]
        total[name] = pl.concat([frame, second[name]], how="diagonal").group_by(keys).sum()
    return total
