"""How strong `expert` is: alone among the scripts, against search, and with search of its own."""

import argparse
from collections.abc import Iterator

from evenhand.analysis.tables import records
from evenhand.analysis.tables.bots import strength_table
from evenhand.execution.batches import MAIN, Batch
from evenhand.execution.executor import Executor
from evenhand.experiments.matches import play_match
from evenhand.reports.common.numbers import with_margin
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import find_game, game_names
from evenhand.sim.rules.named_sets import set_files
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.scenarios.bots import EXPERT, SEARCH, STANDARD, load_bot, ships_expert
from evenhand.sim.scenarios.scenario import Scenario

SEED = 2029
BUDGETS = (16, 128)

# The bot, its rival, the table size, a named set of rules, and a share of `usual_games`.
Match = tuple[str, str, int, str | None, float]


def _scripts(game: GameSpec) -> Iterator[Match]:
    expert, sizes = load_bot(game, EXPERT), game.rules.player_counts
    yield from ((EXPERT, STANDARD, size, None, 0.25) for size in sizes)
    for size in (sizes[0], game.rules.usual_players):
        yield from ((EXPERT, style, size, None, 0.05) for style in game.bots.panel)
        for name in set_files(game):
            if not expert.is_stale(load_rules(game.name, with_=name), size):
                yield EXPERT, STANDARD, size, name, 0.05


def _searches(game: GameSpec) -> Iterator[Match]:
    size = game.rules.player_counts[0]
    yield SEARCH, EXPERT, size, None, 0.005
    yield from ((f"{EXPERT}:{budget}", EXPERT, size, None, 0.02) for budget in BUDGETS)


def main() -> None:
    games = [name for name in game_names() if ships_expert(find_game(name))]
    parts = {"scripts": _scripts, "searches": _searches}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", action="append", choices=games, help="default: all")
    parser.add_argument("--only", action="append", choices=parts, help="default: both")
    given = parser.parse_args()
    for game in map(find_game, given.game or games):
        executor = Executor(game)
        for bot, rival, size, with_, share in (
            m for p in given.only or parts for m in parts[p](game)
        ):
            bots = [load_bot(game, name) for name in [bot, *[rival] * (size - 1)]]
            match = Scenario(load_rules(game.name, with_=with_), size, bots, SEED)
            batch = Batch(MAIN, play_match, match, round(game.scale.usual_games * share))
            (sums,) = executor.play("Playing", [batch])
            (row,) = records(strength_table(match, sums, [bot]))
            cells = game.name, with_ or "", bot, rival, size, row.games, with_margin(row)
            print(*cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
