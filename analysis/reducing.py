"""Reduce a chunk of logs to the sums behind a balance report."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evenhand.analysis.examples import margins
from evenhand.analysis.matchups import matchup_sums, repeated_matchup_sums
from evenhand.analysis.sums import WIN_PARTS, Sums, dense_moments, per_game
from evenhand.sim.game import Game
from evenhand.sim.runs.logs import OFFER, POINTS, Chunk, Columns, Logs, Vocabularies


def _moments_of(subjects: pl.Series, totals: NDArray[Any]) -> pl.DataFrame:
    """`moments` of subjects that no game has twice, from their games, sums of y and sums of yy."""
    games, y, yy = totals[:, totals[0] > 0]
    sums = {"y": y, "n": games, "games": games, "yy": yy, "ny": y, "nn": games}
    return pl.DataFrame({subjects.name: subjects.filter(totals[0] > 0)} | sums)


def _by_name(codes: NDArray[Any], names: pl.Series, wins: NDArray[Any]) -> pl.DataFrame:
    """`moments` of wins, where seats can share a name. Arrays go by seat, then by game."""
    sits = codes == np.arange(len(names))[:, None, None]
    return dense_moments(names, np.einsum("nsg,sg->ng", sits, wins), sits.sum(axis=1))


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


def _codes(names: pl.Series) -> NDArray[np.intp]:
    """One past the last name stands for none."""
    count = len(names.dtype.categories)  # type: ignore[attr-defined]
    return names.to_physical().cast(pl.Int64).fill_null(count).to_numpy()


def _names(column: pl.Series, key: str) -> pl.Series:
    return pl.Series(key, column.dtype.categories)  # type: ignore[attr-defined]


def _wins(seats: pl.DataFrame) -> NDArray[np.float64]:
    return np.asarray(np.rint(seats["win_share"].to_numpy() * WIN_PARTS))


def pick_sums(chunk: Chunk, players: int) -> Sums:
    """Who holds each item, however many copies; and how often it is taken when in view."""
    picks, games, items = chunk.picks, len(chunk.games), _names(chunk.picks["item"], "item")
    game, taken = picks["game"].to_numpy() - chunk.games["game"][0], _codes(picks["item"])
    seats = game * players + picks["seat"].to_numpy() - 1
    cells = taken * games + game

    def counted(at: NDArray[Any], weights: NDArray[Any] | None = None) -> NDArray[Any]:
        return np.bincount(at, weights, (len(items) + 1) * games).reshape(-1, games)[:-1]

    def seen(y: NDArray[Any], n: NDArray[Any]) -> pl.DataFrame:
        return dense_moments(items, y, n).filter(pl.col("n") > 0)

    # Of a seat's picks of one item, only the one that is written last counts.
    places, holding = np.arange(len(picks), dtype=np.int32), seats * len(items) + taken
    written = np.empty(games * players * len(items), np.int32)
    written[holding] = places
    counts = written[holding] == places
    holders = seen(counted(cells, _wins(chunk.seats)[seats] * counts), counted(cells, counts))
    offers = [_codes(picks[name]) for name in picks.columns if name.startswith(OFFER)]
    in_view = np.array(offers, np.intp).reshape(len(offers), len(picks))
    chosen = (in_view == taken).any(axis=0) & ~picks["blind"].to_numpy()
    offered = counted((in_view * games + game).ravel())
    return {"holders": holders, "offers": seen(counted(cells, chosen), offered)}


def _dealt_sums(game: Game, seats: pl.DataFrame, scores: Columns, players: int) -> Sums:
    if not game.dealt:
        return {}
    names, codes = _names(seats[game.dealt], "dealt"), _codes(seats[game.dealt])
    totals = {
        name: np.bincount(codes, own, len(names)).astype(float)
        for name, own in {"games": None, **scores}.items()
    }
    pairs = repeated_matchup_sums if game.deals_copies else matchup_sums
    points = pl.DataFrame({"dealt": names} | totals).filter(pl.col("games") > 0)
    return {"points_by_dealt": points, "matchups": pairs(seats, game.dealt, players)}


def _frequencies(name: str, values: NDArray[Any]) -> pl.DataFrame:
    found, counts = np.unique(values, return_counts=True)
    return pl.DataFrame({name: found, "games": counts.astype(float)})


def report_sums(game: Game, players: int, chunk: Chunk) -> Sums:
    games, seats = chunk.games, chunk.seats
    # A run that was stored before the game had a source scored nothing from it.
    scores = {
        name: seats[name].to_numpy().astype(float) if name in seats else np.zeros(len(seats))
        for name in [*(POINTS + source for source in game.sources), "score"]
    }
    wins, lead = _wins(seats), margins(seats, players).to_numpy()
    won = [np.einsum("s,s", own, wins) for own in scores.values()]
    # A game's seats are consecutive rows.
    totals = {name: sum(own[s::players] for s in range(players)) for name, own in scores.items()}
    lengths = {column.name: column.to_numpy() for column in games.drop("game", "ending")}
    return {
        **run_sums(game, chunk),
        **pick_sums(chunk, players),
        **_dealt_sums(game, seats, scores, players),
        "points": per_game(totals, "source", players),
        "winners_points": pl.DataFrame({"source": list(scores), "value": won}),
        "length": per_game(lengths, "measure"),
        "mean_margin": per_game({"margin": lead}, "measure"),
        "margins": _frequencies("margin", lead),
        "turns": _frequencies("turns", lengths["turns"]),
    }
