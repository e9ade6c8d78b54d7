"""Reduce a chunk of logs to the sums behind a balance report."""

import numpy as np
import polars as pl

from evenhand.analysis.game_filter import margins
from evenhand.analysis.stats.sums import (
    WIN_PARTS,
    Numbers,
    Sums,
    dense_moments,
    per_game,
    single_row_moments,
)
from evenhand.analysis.tables.matchups import matchup_sums, repeated_matchup_sums
from evenhand.sim.game import GameSpec
from evenhand.sim.game.logs import POINTS
from evenhand.sim.runs.logs import OFFER, Columns, Logs, Vocabularies


def _moments_of(subjects: pl.Series, totals: Numbers) -> pl.DataFrame:
    """`moments` of subjects seen at most once a game. `totals` has the rows games, y and yy."""
    sums = single_row_moments(*totals[:, totals[0] > 0])
    return pl.DataFrame({subjects.name: subjects.filter(totals[0] > 0)} | sums)


def _by_name(codes: Numbers, names: pl.Series, wins: Numbers) -> pl.DataFrame:
    """`moments` of wins, where seats can share a name. Arrays go by seat, then by game."""
    sits = codes == np.arange(len(names))[:, None, None]
    return dense_moments(names, np.einsum("nsg,sg->ng", sits, wins), sits.sum(axis=1))


def log_sums(game: GameSpec, logs: Logs, names: Vocabularies) -> dict[str, pl.DataFrame]:
    """Sum wins by seat, item and bot, and count endings. Every game runs this, so keep it fast."""
    seats, players, dealt = logs.seats, logs.players, game.rules.dealt
    items = pl.Series("dealt", names[dealt] if dealt else [""])
    wins, endings = _wins(seats), pl.Series("ending", names["ending"])
    # Counting by item and seat at once is many times quicker than grouping rows.
    cells = (seats[dealt].astype(np.intp) * players if dealt else 0) + (seats["seat"] - 1)
    totals = np.array(
        [np.bincount(cells, y, len(items) * players) for y in (None, wins, wins * wins)], float
    ).reshape(3, len(items), players)
    ended = np.bincount(logs.games["ending"], minlength=len(endings)).astype(float)

    def by_name(column: str, own: pl.Series) -> pl.DataFrame:
        return _by_name(
            seats[column].reshape(-1, players).T.copy(), own, wins.reshape(-1, players).T
        )

    seat_numbers = pl.Series("seat", range(1, players + 1), pl.Int32)
    sums = {
        "seats": _moments_of(seat_numbers, totals.sum(axis=1)),
        "bots": by_name("bot", pl.Series("bot", names["bot"])),
        "endings": pl.DataFrame({"ending": endings, "games": ended}).filter(ended > 0),
    }
    if dealt and game.rules.deals_copies:
        sums["dealt"] = by_name(dealt, items).filter(pl.col("n") > 0)
    elif dealt:
        sums["dealt"] = _moments_of(items, totals.sum(axis=2))
    return sums


def length_sums(logs: Logs) -> Sums:
    """Sum the turns, the decisions and all else that a game counts."""
    counts = {name: own for name, own in logs.games.items() if name not in ("game", "ending")}
    return {"length": per_game(counts, "measure")}


def _wins(seats: Columns) -> Numbers:
    return np.asarray(np.rint(seats["win_share"] * WIN_PARTS))


def pick_sums(logs: Logs, names: Vocabularies) -> Sums:
    """Sum the wins of each item's holders, and how often the item is taken when in view."""
    picks, items = logs.picks, pl.Series("item", names["item"], pl.String)
    games, players = len(logs.games["game"]), logs.players
    game, taken = picks["game"] - logs.games["game"][0], picks["item"].astype(np.intp)
    seats, cells = game * players + picks["seat"] - 1, taken * games + game

    def counted(at: Numbers, weights: Numbers | None = None) -> Numbers:
        return np.bincount(at, weights, (len(items) + 1) * games).reshape(-1, games)[:-1]

    def seen(y: Numbers, n: Numbers) -> pl.DataFrame:
        return dense_moments(items, y, n).filter(pl.col("n") > 0)

    # A seat with several copies of an item counts once: only the last pick written survives.
    places, holding = np.arange(len(game), dtype=np.int32), seats * len(items) + taken
    written = np.empty(games * players * len(items), np.int32)
    written[holding] = places
    counts = written[holding] == places
    holders = seen(counted(cells, _wins(logs.seats)[seats] * counts), counted(cells, counts))
    offers = [picks[name] for name in picks if name.startswith(OFFER)]
    in_view = np.array(offers, np.intp).reshape(len(offers), len(game))
    chosen = (in_view == taken).any(axis=0) & ~picks["blind"]
    in_view *= games
    in_view += game
    return {"holders": holders, "offers": seen(counted(cells, chosen), counted(in_view.ravel()))}


def _dealt_sums(game: GameSpec, logs: Logs, scores: Columns, names: Vocabularies) -> Sums:
    if not game.rules.dealt:
        return {}
    items = pl.Series("dealt", names[game.rules.dealt])
    codes = logs.seats[game.rules.dealt].astype(np.intp)
    totals = {
        name: np.bincount(codes, own, len(items)).astype(float)
        for name, own in {"games": None, **scores}.items()
    }
    pairs = repeated_matchup_sums if game.rules.deals_copies else matchup_sums
    by_game = codes.reshape(-1, logs.players)
    points = pl.DataFrame({"dealt": items} | totals).filter(pl.col("games") > 0)
    return {"points_by_dealt": points, "matchups": pairs(items, by_game, _wins(logs.seats))}


def _frequencies(name: str, values: Numbers) -> pl.DataFrame:
    found, counts = np.unique(values, return_counts=True)
    return pl.DataFrame({name: found, "games": counts.astype(float)})


def report_sums(game: GameSpec, logs: Logs, names: Vocabularies) -> Sums:
    seats, players = logs.seats, logs.players
    # A run that was stored before the game had a source scored nothing from it.
    scores = {
        name: seats[name].astype(float) if name in seats else np.zeros(len(seats["seat"]))
        for name in [*(POINTS + source for source in game.logs.sources), "score"]
    }
    wins, lead = _wins(seats), margins(seats["score"], players)
    won = [np.einsum("s,s", own, wins) for own in scores.values()]
    # A game's seats are consecutive rows.
    totals = {name: sum(own[s::players] for s in range(players)) for name, own in scores.items()}
    return {
        **log_sums(game, logs, names),
        **pick_sums(logs, names),
        **_dealt_sums(game, logs, scores, names),
        "points": per_game(totals, "source", players),
        "winners_points": pl.DataFrame({"source": list(scores), "value": won}),
        **length_sums(logs),
        "mean_margin": per_game({"margin": lead}, "measure"),
        "margins": _frequencies("margin", lead),
        "turns": _frequencies("turns", logs.games["turns"]),
    }
