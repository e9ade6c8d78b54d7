"""Reduce a chunk of logs to the sums behind a balance report."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evenhand.analysis.examples import margins
from evenhand.analysis.matchups import matchup_sums, repeated_matchup_sums
from evenhand.analysis.sums import WIN_PARTS, WINS, Sums, collect, moments, per_game
from evenhand.sim.game import Game
from evenhand.sim.runs.logs import OFFER, POINTS, Chunk, Logs, Vocabularies

_COUNT = pl.len().cast(pl.Float64).alias("games")


def _moments_of(subjects: pl.Series, totals: NDArray[Any]) -> pl.DataFrame:
    """As `moments` with `once`, from each subject's count of games, sum of y and sum of yy."""
    games, y, yy = totals[:, totals[0] > 0]
    sums = {"y": y, "n": games, "games": games, "yy": yy, "ny": y, "nn": games}
    return pl.DataFrame({subjects.name: subjects.filter(totals[0] > 0)} | sums)


def _by_name(codes: NDArray[Any], names: pl.Series, wins: NDArray[Any]) -> pl.DataFrame:
    """`moments` of wins, where seats can share a name. Arrays go by seat, then by game."""
    rows = []
    for code, own in enumerate(names):
        sits = codes == code
        y, n = sum(map(np.multiply, wins, sits)), sum(sits, np.zeros(sits.shape[1]))
        terms = {"y": y, "n": n, "games": n > 0, "yy": y * y, "ny": n * y, "nn": n * n}
        rows.append({names.name: own} | {name: float(np.sum(term)) for name, term in terms.items()})
    return pl.DataFrame(rows)


def log_sums(game: Game, logs: Logs, names: Vocabularies) -> dict[str, pl.DataFrame]:
    """Who wins, also by bot, and how games end. Every game of a run pays for this."""
    seats, players = logs.seats, int(logs.seats["seat"][-1])
    items = pl.Series("dealt", names[game.dealt] if game.dealt else [""])
    wins, endings = np.rint(seats["win_share"] * WIN_PARTS), pl.Series("ending", names["ending"])
    # Counting by item and seat at once is many times quicker than grouping rows.
    cells = (seats[game.dealt].astype(np.intp) * players if game.dealt else 0) + (seats["seat"] - 1)
    totals = np.array(
        [np.bincount(cells, y, len(items) * players) for y in (None, wins, wins * wins)], float
    ).reshape(3, len(items), players)
    ended = np.bincount(logs.games["ending"], minlength=len(endings)).astype(float)

    def by_name(column: str, own: pl.Series) -> pl.DataFrame:
        return _by_name(
            seats[column].reshape(-1, players).T.copy(), own, wins.reshape(-1, players).T
        )

    sums = {
        "seats": _moments_of(
            pl.Series("seat", range(1, players + 1), pl.Int32), totals.sum(axis=1)
        ),
        "bots": by_name("bot", pl.Series("bot", names["bot"])),
        "endings": pl.DataFrame({"ending": endings, "games": ended}).filter(ended > 0),
    }
    if game.dealt and game.deals_copies:
        return sums | {"dealt": by_name(game.dealt, items).filter(pl.col("n") > 0)}
    return sums | ({"dealt": _moments_of(items, totals.sum(axis=2))} if game.dealt else {})


def run_sums(game: Game, chunk: Chunk) -> dict[str, pl.DataFrame]:
    """`log_sums`, from frames."""
    frames = (
        chunk.games[["ending"]],
        chunk.seats.select(filter(None, ["seat", "bot", game.dealt, "win_share"])),
    )
    names = {
        name: kind.categories.to_list()
        for frame in frames
        for name, kind in frame.schema.items()
        if isinstance(kind, pl.Enum)
    }
    games, seats = ({c.name: c.to_physical().to_numpy() for c in frame} for frame in frames)
    return log_sums(game, Logs(games, seats, {}), names)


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


def _dealt_queries(
    game: Game, seats: pl.DataFrame, scores: list[str], players: int
) -> dict[str, pl.LazyFrame]:
    if not game.dealt:
        return {}
    by_dealt = seats.lazy().group_by(dealt=pl.col(game.dealt))
    pairs = repeated_matchup_sums if game.deals_copies else matchup_sums
    return {
        "points_by_dealt": by_dealt.agg(_COUNT, pl.col(scores).cast(pl.Float64).sum()),
        "matchups": pairs(seats, game.dealt, players),
    }


def pick_sums(chunk: Chunk, players: int) -> Sums:
    return collect(_pick_queries(chunk, players))


def report_sums(game: Game, players: int, chunk: Chunk) -> Sums:
    sources = [POINTS + source for source in game.sources]
    # A run that was stored before the game had a source scored nothing from it.
    lacking = {source: pl.lit(0, pl.Int32) for source in sources if source not in chunk.seats}
    chunk = chunk._replace(seats=chunk.seats.with_columns(**lacking))
    games, seats = chunk.games.lazy(), chunk.seats.lazy()
    won = seats.select((pl.col(*sources, "score") * WINS).sum()).unpivot(variable_name="source")
    lead = margins(chunk.seats, players).to_frame().lazy()
    return run_sums(game, chunk) | collect(
        _pick_queries(chunk, players)
        | _dealt_queries(game, chunk.seats, [*sources, "score"], players)
        | {
            "points": per_game(
                _seat_totals(chunk.seats, players, [*sources, "score"]), "source", players
            ),
            "winners_points": won,
            "length": per_game(games.drop("game", "ending"), "measure"),
            "mean_margin": per_game(lead, "measure"),
            "margins": lead.group_by("margin").agg(_COUNT),
            "turns": games.group_by("turns").agg(_COUNT),
        }
    )
