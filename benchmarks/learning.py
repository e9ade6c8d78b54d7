"""How fast a bot learns, and what share of that work more workers cannot share.

It goes by CPU time, so it needs neither many cores nor idle ones. Only compiled code counts as
parallel, since Python holds the GIL. On a cluster all that the workers do is parallel.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

from evenhand.execution.checkpoint import Checkpoint
from evenhand.execution.executor import LOCAL, Executor
from evenhand.experiments.learning.training_run import Budget, TrainingRun
from evenhand.sim.driver import kernels
from evenhand.sim.rules.ruleset import game_of, load_rules
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training.practice import LEARNER
from evenhand.sim.training.self_play import round_of

WORKERS = (2, 4, 8, 16)


def cpu_seconds(table: Scenario, games: int, cluster: str | None) -> tuple[float, float]:
    """This process's CPU time for learning, and the part of it in compiled code."""
    executor, real, compiled = Executor(table.game, 1, cluster), kernels.call, []

    def timed(*arguments: Any) -> int:
        start = time.thread_time()
        result = real(*arguments)
        compiled.append(time.thread_time() - start)
        return result

    with tempfile.TemporaryDirectory() as folder, executor.task("Learning"):
        TrainingRun([table], None, Budget(1)).train(executor, "")  # compiles, if need be
        executor.checkpoint = Checkpoint(Path(folder, "checkpoint"), resumed=False)
        with patch.object(kernels, "call", timed):
            start = time.process_time()
            TrainingRun([table], None, Budget(games)).train(executor, "")
            return time.process_time() - start, sum(compiled)


def speed_ups(serial: float, parallel: float, replicas: int) -> str:
    """By Amdahl's law."""
    share = serial / (serial + parallel)
    times = (f"{1 / (share + (1 - share) / min(n, replicas)):.1f} on {n}" for n in WORKERS)
    return f"{share:.1%} is serial, which allows a speed-up of {', '.join(times)}"


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="examples/games/dominion")
    parser.add_argument("--games", type=int, help="Default: as many as a study would learn from")
    parser.add_argument("--cluster", action="store_true", help="also learn on a local cluster")
    asked = parser.parse_args(arguments)
    rules = load_rules(asked.game)
    table = Scenario(rules, game_of(rules).rules.usual_players, [LEARNER], seed=1)
    games = asked.games or table.game.scale.learning_seats // table.players
    replicas = round_of([table], games).replicas
    whole, compiled = cpu_seconds(table, games, None)
    print(f"{games:,} games by {replicas} replicas: {games / whole:,.0f} a CPU second")
    print(f"on threads, {speed_ups(whole - compiled, compiled, replicas)}")
    if asked.cluster:  # whose scheduler runs in this process
        serial, _ = cpu_seconds(table, games, LOCAL)
        print(f"on a cluster, {speed_ups(serial, compiled, replicas)}")


if __name__ == "__main__":
    main(sys.argv[1:])
