"""Do seats that `expert` gives a chance of 20%, 50% or 80% win that often? With a plot."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from evenhand.analysis.stats.intervals import means
from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.tables import records
from evenhand.analysis.tables.win_chances import normalised_chances
from evenhand.reports.render import charts
from evenhand.sim.driver.evaluation import evaluate_games
from evenhand.sim.registry import find_game, game_names
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.scenarios.bots import EXPERT, load_bot, ships_expert
from evenhand.sim.scenarios.scenario import Scenario

SEED = 2032
_TENTHS = 10


def _learned(scenario: Scenario, games: int) -> tuple[Numbers, Numbers]:
    """Chances by game, moment and seat; and shares of the win by game and seat."""
    followed = evaluate_games(scenario, range(games))
    return normalised_chances(followed[:, :-1], scenario.game.learning.sharpening), followed[:, -1]


def calibration(chances: Numbers, wins: Numbers) -> pd.DataFrame:
    """The actual win rate less the predicted one, for chances within 5 points of each tenth."""
    rows = {}
    for tenth in range(1, _TENTHS):
        near = np.abs(chances - tenth / _TENTHS) < 0.5 / _TENTHS
        y, n = np.where(near, wins[:, None] - chances, 0).sum((1, 2)), near.sum((1, 2))
        sums = {"y": y, "n": n, "yy": y * y, "ny": n * y, "nn": n * n, "games": n > 0}
        rows[100 * tenth / _TENTHS] = {name: values.sum() for name, values in sums.items()}
    return means(pd.DataFrame(rows).T).rename_axis("x").reset_index()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=12_000)
    parser.add_argument("--plot", type=Path, default=Path("docs/reference/calibration.svg"))
    given, series = parser.parse_args(), {}
    for game in (game for game in map(find_game, game_names()) if ships_expert(game)):
        for players in sorted(
            {game.rules.player_counts[0], game.rules.usual_players, game.rules.player_counts[-1]}
        ):
            scenario = Scenario(load_rules(game.name), players, [load_bot(game, EXPERT)], SEED)
            table = calibration(*_learned(scenario, round(given.games / game.scale.cost**0.5)))
            shown = records(table[table["x"].isin([20, 50, 80])])
            errors = [f"{100 * r.estimate:+.1f} ±{50 * (r.high - r.low):.1f}" for r in shown]
            print(game.name, players, *errors, sep=" | ", flush=True)
            won = table[["estimate", "low", "high"]].add(table["x"] / 100, axis=0)
            series[f"{game.name.capitalize()}, {players} players"] = won.assign(x=table["x"])
    axes = "Chance given, %", "Games won, %"
    given.plot.write_bytes(charts.as_svg(lambda: charts.curves(series, *axes)))


if __name__ == "__main__":
    main()
