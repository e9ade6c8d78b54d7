"""Reduce a chunk of logs to the sums behind a balance report."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evenhand.analysis.examples import margins
from evenhand.analysis.matchups import matchup_sums
from evenhand.analysis.sums import WIN_PARTS, WINS, Sums, collected, moments, per_game
from evenhand.sim.game import Game
from evenhand.sim.logs import OFFER, POINTS, Chunk

_COUNT = pl.len().cast(pl.Float64).alias("games")


def _by_code(codes: NDArray[Any], wins: NDArray[Any], subjects: pl.Series) -> pl.DataFrame:
    """`moments` of wins, for subjects that no game has twice. Grouping would be much slower."""
    codes = codes.astype(np.intp)
    games, y, yy = (
        np.bincount(codes, weights, len(subjects)).astype(float)
        for weights in (None, wins, wins * wins)
    )
    sums = {subjects.name: subjects, "y": y, "n": games, "games": games, "yy": yy, "ny": y}
    return pl.DataFrame(sums | {"nn": games}).filter(games > 0)


def _coded(names: pl.Series) -> tuple[NDArray[Any], pl.Series]:
    """An enum's codes, and the names that they stand for."""
    assert isinstance(names.dtype, pl.Enum)
    return names.to_physical().to_numpy(), names.dtype.categories.alias(names.name)


def _by_bot(seats: pl.DataFrame, wins: NDArray[Any], players: int) -> pl.DataFrame:
    """`moments` of wins by bot, from whole rows of seats."""
    (codes, bots), ones, rows = _coded(seats["bot"]), np.ones(players), []
    for code, bot in enumerate(bots):
        sits = (codes == code).astype(float)
        y, n = (np.einsum("gs,s", each.reshape(-1, players), ones) for each in (wins * sits, sits))
        terms = {"y": y, "n": n, "games": n > 0, "yy": y * y, "ny": n * y, "nn": n * n}
        rows.append({"bot": bot} | {name: float(term.sum()) for name, term in terms.items()})
    return pl.DataFrame(rows)


def run_sums(game: Game, chunk: Chunk) -> dict[str, pl.DataFrame]:
    """Who wins, also by bot, and how games end."""
    seats, players = chunk.seats, int(chunk.seats["seat"][-1])
    wins = np.rint(seats["win_share"].to_numpy() * WIN_PARTS)
    (dealt, items), (ended, endings) = _coded(seats[game.dealt]), _coded(chunk.games["ending"])
    counts = np.bincount(ended, minlength=len(endings)).astype(float)
    numbers = pl.Series("seat", range(players + 1), pl.Int32)
    return {
        "dealt": _by_code(dealt, wins, items),
        "seats": _by_code(seats["seat"].to_numpy(), wins, numbers),
        "bots": _by_bot(seats, wins, players),
        "endings": pl.DataFrame({"ending": endings, "games": counts}).filter(counts > 0),
    }


def _seat_totals(seats: pl.DataFrame, players: int, columns: list[str]) -> pl.LazyFrame:
    """One line a game. A game's seats are consecutive rows."""
    totals = {c: seats[c].to_numpy().reshape(-1, players).sum(axis=1, dtype=float) for c in columns}
    return pl.LazyFrame(totals)


def _pick_queries(chunk: Chunk, players: int) -> dict[str, pl.LazyFrame]:
    picks, first = chunk.picks.lazy(), chunk.games["game"][0]
    wins = chunk.seats.select(WINS).to_series()
    holders = picks.select("game", "seat", "item").unique()
    holders_wins = pl.lit(wins).gather((pl.col("game") - first) * players + pl.col("seat") - 1)
    offers = [
        picks.select(
            "game", item=pl.col(column), taken=(pl.col(column) == pl.col("item")) & ~pl.col("blind")
        )
        for column in chunk.picks.columns
        if column.startswith(OFFER)
    ] or [picks.select("game", "item", taken=pl.col("blind")).clear()]
    return {
        "holders": moments(holders.with_columns(wins=holders_wins), ["item"], pl.col("wins")),
        "offers": moments(pl.concat(offers).drop_nulls("item"), ["item"], pl.col("taken")),
    }


def report_sums(game: Game, players: int, chunk: Chunk) -> Sums:
    sources = [POINTS + source for source in game.sources]
    games, seats = chunk.games.lazy(), chunk.seats.lazy()
    by_dealt = seats.group_by(game.dealt).agg(
        _COUNT, pl.col(*sources, "score").cast(pl.Float64).sum()
    )
    won = seats.select((pl.col(*sources, "score") * WINS).sum()).unpivot(variable_name="source")
    lead = margins(chunk.seats, players).to_frame().lazy()
    return run_sums(game, chunk) | collected(
        _pick_queries(chunk, players)
        | {
            "points": per_game(
                _seat_totals(chunk.seats, players, [*sources, "score"]), "source", players
            ),
            "points_by_dealt": by_dealt,
            "winners_points": won,
            "matchups": matchup_sums(chunk.seats, game.dealt, players),
            "length": per_game(games.drop("game", "ending"), "measure"),
            "mean_margin": per_game(lead, "measure"),
            "margins": lead.group_by("margin").agg(_COUNT),
            "turns": games.group_by("turns").agg(_COUNT),
        }
    )
