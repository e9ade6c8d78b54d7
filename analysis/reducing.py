"""Reduce a chunk of logs to the sums behind a balance report."""

import polars as pl

from evenhand.analysis.examples import margins
from evenhand.analysis.matchups import matchup_sums
from evenhand.analysis.sums import WINS, Sums, collected, moments, per_game, summed
from evenhand.sim.game import Game
from evenhand.sim.logs import OFFER, POINTS, Chunk

_COUNT = pl.len().cast(pl.Float64).alias("games")


def _overview_queries(game: Game, chunk: Chunk) -> dict[str, pl.LazyFrame]:
    seats = chunk.seats.lazy()
    return {
        "dealt": moments(seats, [game.dealt], WINS, once=True),
        "seats": moments(seats, ["seat"], WINS, once=True),
        "bots": _bot_moments(chunk.seats),
        "endings": chunk.games.lazy().group_by("ending").agg(_COUNT),
    }


def _bot_moments(seats: pl.DataFrame) -> pl.LazyFrame:
    """As `moments` by bot, but from whole rows of seats, which is much quicker than grouping."""
    players, by_game = int(seats["seat"][-1]), []
    wins = seats.select(WINS).to_numpy().reshape(-1, players)
    for bot in seats["bot"].unique():
        sits = (seats["bot"] == bot).to_numpy().reshape(wins.shape)
        totals = {"y": (wins * sits).sum(axis=1), "n": sits.sum(axis=1, dtype=float)}
        by_game.append(pl.LazyFrame(totals).with_columns(bot=pl.lit(bot)))
    return summed(pl.concat(by_game), ["bot"])


def run_sums(game: Game, chunk: Chunk) -> Sums:
    """Who wins, also by bot, and how games end."""
    return collected(_overview_queries(game, chunk))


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
    return collected(
        _overview_queries(game, chunk)
        | _pick_queries(chunk, players)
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
