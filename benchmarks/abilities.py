"""Does `standard` play invented rules as well as the published ones? And at what cost?

The gain of `search` over it at two players shows what it misses. Arguments: games, a search bot.
"""

import math
import sys
import time
from pathlib import Path

from evenhand.sim.driver.playing import play_games
from evenhand.sim.rules.ruleset import Rules, load_rules
from evenhand.study import options

SEED = 2028
TIMED_GAMES = 10_000
EXPANSIONS = sorted((Path(__file__).parents[1] / "examples").glob("expansion-*.toml"))


def seconds_a_game(rules: Rules) -> float:
    (scenario,) = options.scenarios(rules, [4], "standard", None, SEED)
    play_games(scenario, range(0))
    start = time.process_time()
    play_games(scenario, range(TIMED_GAMES))
    return (time.process_time() - start) / TIMED_GAMES


def search_wins(rules: Rules, games: int, search: str) -> str:
    (scenario,) = options.scenarios(rules, [2], [search, "standard"], None, SEED)
    seats = play_games(scenario, range(games)).seats
    wins = 100 * seats["win_share"][seats["bot"] == 0]
    return f"{wins.mean():.1f} ±{1.96 * wins.std() / math.sqrt(games):.1f}"


def main(games: str = "3000", search: str = "search") -> None:
    published = load_rules("architects")
    versions = {"published": published, "medals": load_rules("architects", with_="medals")}
    versions |= {path.stem: load_rules("architects", path) for path in EXPANSIONS}
    print(f"{'':20}{'time a game':>12}{search + ' wins, %':>22}")
    for name, rules in versions.items():
        cost = seconds_a_game(rules) / seconds_a_game(published)
        print(f"{name:20}{cost:11.1f}x{search_wins(rules, int(games), search):>22}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
