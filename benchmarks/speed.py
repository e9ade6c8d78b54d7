"""Speed on one core at four players, as ratios to OpenSpiel's hearts measured in the same run.

The contenders take turns in short rounds, and the median ratio is kept, so that a machine's
changing load falls on all alike.
"""

import statistics
import time
from pathlib import Path

from benchmarks import hearts
from evenhand.sim.driver.playing import play_games
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options

ROUNDS = 15
YARDSTICK = "OpenSpiel hearts"
HEARTS_GAMES = 12_000
# For each game and bot, the games that it plays in a round.
CONTENDERS = {
    (str(Path(__file__).parents[1] / "examples/games/hearts"), "random"): 50_000,
    ("architects", "random"): 20_000,
    ("architects", "greedy"): 20_000,
    ("architects", "standard"): 20_000,
    ("architects", "expert"): 5000,
    ("trajan", "random"): 10_000,
    ("trajan", "standard"): 1000,
    ("trajan", "expert"): 500,
}
SEARCH_GAMES = {"architects": 200, "trajan": 10}


def table_of(game: str, bots: str, players: int) -> Scenario:
    return options.scenarios(load_rules(game), [players], bots, None, 1)[0]


def rates(scenario: Scenario, games: range) -> tuple[float, float]:
    """Games and decisions a second, with the rows of the logs filled in."""
    play_games(scenario, range(0))
    packed = scenario.pack(games)
    start = time.perf_counter()
    rows = play_games(scenario, games, packed)
    seconds = time.perf_counter() - start
    return len(games) / seconds, rows.games["decisions"].sum() / seconds


def main() -> None:
    measured: dict[str, list[tuple[float, float]]] = {YARDSTICK: []}
    for number in range(ROUNDS):
        speed = hearts.games_per_second(HEARTS_GAMES)
        measured[YARDSTICK].append((speed, speed * hearts.DECISIONS_PER_GAME))
        for (game, bot), count in CONTENDERS.items():
            games = range(number * count, (number + 1) * count)
            name = f"{Path(game).name} {bot}"
            measured.setdefault(name, []).append(rates(table_of(game, bot, 4), games))
    print(f"{'':20}{'games/s':>10}{'x hearts':>10}{'decisions/s':>14}{'x hearts':>10}")
    for name, rounds in measured.items():
        own = [statistics.median(column) for column in zip(*rounds, strict=True)]
        ratios = [
            statistics.median(r[i] / h[i] for r, h in zip(rounds, measured[YARDSTICK], strict=True))
            for i in (0, 1)
        ]
        print(f"{name:20}{own[0]:10,.0f}{ratios[0]:10.2f}{own[1]:14,.0f}{ratios[1]:10.2f}")
    for game, count in SEARCH_GAMES.items():
        searched, _ = rates(table_of(game, "search,standard", 2), range(count))
        print(f"{game}, search against standard, two players: {searched:.1f} games/s")


if __name__ == "__main__":
    main()
