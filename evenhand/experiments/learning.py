"""Teach a network on a study's workers, for so many games or so long."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from evenhand.execution.executor import Workbench
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.networks import Network
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training import self_play as learning
from evenhand.sim.training.self_play import LEARNER, Parameters, Schedule

# The parts of the way at which a learning curve has a point: closer where it is steep.
CURVE = (0.0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


class Allowance(NamedTuple):
    """One of the two is given. Only a number of games gives the same network every time."""

    games: int = 0
    seconds: float = 0

    def part(self, share: float) -> "Allowance":
        return Allowance(max(1, round(self.games * share)) * bool(self.games), self.seconds * share)

    def used(self, games: int, seconds: float) -> float:
        return min(1.0, games / self.games if self.games else seconds / self.seconds)


def practice_table(scenario: Scenario, rival: Bot | None = None) -> Scenario:
    """The learner in every seat, or else alone among the rival."""
    rivals = [rival] * (scenario.players - 1) if rival else []
    return replace(scenario, bots=[LEARNER, *rivals])


@dataclass
class TrainingConfig:
    """One network's way from `start`, or from random weights. `tables` take turns."""

    tables: Sequence[Scenario]
    start: Network | None
    allowance: Allowance
    schedule: Schedule | None = None
    # Called at each point of `CURVE`, with the network and its games so far. `curve` keeps what it
    # returns.
    examine: Callable[[Network, int], Any] | None = None
    curve: list[Any] = field(default_factory=list)
    games: int = 0

    def warm_up(self, bench: Workbench) -> None:
        bench.compiled(lambda: learning.warm_up(self.tables), "the learner")

    def _network(self, parameters: Parameters) -> Network:
        return learning.as_network(self.tables, self.start, parameters, self.games)

    def _round(self, bench: Workbench, parameters: Parameters, progress: float) -> Parameters:
        game = self.tables[0].game
        stop = self.games + learning.round_games(self.tables)
        games = range(self.games, min(stop, self.allowance.games or stop))
        schedule = self.schedule or learning.default_schedule(game, self.start)
        self.games = games.stop
        return learning.train_round(
            self.tables, parameters, schedule, progress, games, bench.in_order
        )

    def run(self, bench: Workbench, work: float) -> Network:
        """Within a task, whose meter it advances by `work`."""
        first = learning.initial_parameters(self.tables[0].game, self.start, self.tables[0].seed)
        with bench.latest_state() as step:
            self.games, spent, parameters, self.curve = step.restore((0, 0.0, first, []))
            began, done = time.monotonic() - spent, self.allowance.used(self.games, spent)
            bench.meter.skip(work * done)
            while done < 1:
                if self.examine and sum(done >= point for point in CURVE) > len(self.curve):
                    self.curve.append(self.examine(self._network(parameters), self.games))
                parameters, spent = self._round(bench, parameters, done), time.monotonic() - began
                before, done = done, self.allowance.used(self.games, spent)
                bench.meter.advance(work * (done - before))
                step.keep((self.games, spent, parameters, self.curve))
        return self._network(parameters)
