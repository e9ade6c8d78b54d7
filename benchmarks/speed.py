"""Speed on one core at four players, as ratios to OpenSpiel's hearts measured in the same run.

The contenders take turns in short rounds, and the median ratio is kept, so that a machine's
changing load falls on all alike.
"""

import statistics
import time

from benchmarks import hearts
from evenhand.sim.playing import play_games
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.runner import CHUNK_GAMES
from evenhand.sim.scenario import Scenario
from evenhand.studies import options

ROUNDS = 15
HEARTS_GAMES = 12_000
SEARCH_GAMES = 200


def table_of(bots: str, players: int) -> Scenario:
    return options.scenarios(load_rules("architects"), [players], bots, None, 1)[0]


def rates(scenario: Scenario, games: range) -> tuple[float, float]:
    """Games and decisions a second, with the rows of the logs filled in."""
    packed = scenario.pack(games)
    start = time.perf_counter()
    rows = play_games(scenario, games, packed)
    seconds = time.perf_counter() - start
    return len(games) / seconds, rows.games["decisions"].sum() / seconds


def main() -> None:
    tables = {bot: table_of(bot, 4) for bot in ("random", "greedy", "standard")}
    play_games(tables["random"], range(0))
    measured: dict[str, list[tuple[float, float]]] = {name: [] for name in ("hearts", *tables)}
    for number in range(ROUNDS):
        games = hearts.games_per_second(HEARTS_GAMES)
        measured["hearts"].append((games, games * hearts.DECISIONS_PER_GAME))
        for bot, scenario in tables.items():
            measured[bot].append(
                rates(scenario, range(number * CHUNK_GAMES, (number + 1) * CHUNK_GAMES))
            )
    print(f"{'':10}{'games/s':>10}{'x hearts':>10}{'decisions/s':>14}{'x hearts':>10}")
    for name, rounds in measured.items():
        own = [statistics.median(column) for column in zip(*rounds, strict=True)]
        ratios = [
            statistics.median(r[i] / h[i] for r, h in zip(rounds, measured["hearts"], strict=True))
            for i in (0, 1)
        ]
        print(f"{name:10}{own[0]:10,.0f}{ratios[0]:10.2f}{own[1]:14,.0f}{ratios[1]:10.2f}")
    searched, _ = rates(table_of("search,standard", 2), range(SEARCH_GAMES))
    print(f"search against standard, two players: {searched:.1f} games/s")


if __name__ == "__main__":
    main()
