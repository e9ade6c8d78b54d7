"""Find the games that match a filter."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from evenhand.analysis.stats.sums import Numbers
from evenhand.sim.runs.logs import Chunk

# For each order: the column that ranks games, and whether the largest comes first.
ORDERS = {
    "blowout": ("margin", True),
    "closest": ("margin", False),
    "longest": ("turns", True),
    "shortest": ("turns", False),
}


@dataclass(frozen=True)
class GameFilter:
    """Games that meet every condition given, in one of `ORDERS` or else as they were played."""

    order: str | None = None
    # A winner's dealt item, one of its picks, and its seat.
    item: str | None = None
    picked: str | None = None
    seat: int | None = None
    # The dealt item of a seat that has the lowest score and no share of the win.
    loser: str | None = None
    ending: str | None = None


def margins(scores: Numbers, players: int) -> Numbers:
    """The top score less the next, for each game."""
    top = scores[::players]
    second = np.full_like(top, np.iinfo(scores.dtype).min)
    for seat in range(1, players):
        own = scores[seat::players]
        top, second = np.maximum(top, own), np.maximum(second, np.minimum(top, own))
    return np.asarray(top - second)


def matching_games(wanted: GameFilter, chunk: Chunk, dealt: str, players: int) -> pl.DataFrame:
    """A row for each game wanted, with its first winner that fits."""
    margin = pl.Series("margin", margins(chunk.seats["score"].to_numpy(), players))
    games = chunk.games.select("game", "turns", "ending", margin)
    won = pl.col("win_share") > 0
    seats = chunk.seats.with_columns(dealt=pl.col(dealt).cast(pl.String) if dealt else pl.lit(""))
    winners = seats.filter(won)
    if wanted.item is not None:
        winners = winners.filter(pl.col("dealt") == wanted.item)
    if wanted.picked is not None:
        takers = chunk.picks.filter(pl.col("item").cast(pl.String) == wanted.picked)
        winners = winners.join(takers, on=["game", "seat"], how="semi", maintain_order="left")
    if wanted.seat is not None:
        winners = winners.filter(pl.col("seat") == wanted.seat)
    if wanted.ending is not None:
        games = games.filter(pl.col("ending") == wanted.ending)
    if wanted.loser is not None:
        last = seats.filter(pl.col("score") == pl.col("score").min().over("game"), ~won)
        games = games.join(last.filter(pl.col("dealt") == wanted.loser), on="game", how="semi")
    winners = winners.select("game", "seat", "dealt", "score").unique("game", keep="first")
    winners = winners if dealt else winners.drop("dealt")
    return games.join(winners, on="game").with_columns(pl.col("ending").cast(pl.String))


def first_games(wanted: GameFilter, found: pl.DataFrame, most: int) -> pl.DataFrame:
    column, descending = ORDERS[wanted.order] if wanted.order else ("game", False)
    return found.sort("game").sort(column, descending=descending, maintain_order=True).head(most)
