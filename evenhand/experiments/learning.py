"""Teach a network on a study's workers, for so many games or so long."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from evenhand.execution.batches import key_of
from evenhand.execution.executor import Executor
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.networks import Network
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training import self_play
from evenhand.sim.training.self_play import LEARNER, Parameters, Schedule

# The fractions of training at which the learning curve has a point: closer where it is steep.
CURVE = (0.0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


class Budget(NamedTuple):
    """How long to train, in games or in seconds. Only games give the same network every time."""

    games: int = 0
    seconds: float = 0

    def part(self, share: float) -> "Budget":
        if self.games:
            return Budget(games=max(1, round(self.games * share)))
        return Budget(seconds=self.seconds * share)

    def used(self, games: int, seconds: float) -> float:
        return min(1.0, games / self.games if self.games else seconds / self.seconds)


def practice_table(scenario: Scenario, rival: Bot | None = None) -> Scenario:
    """The learner in every seat, or else alone among the rival."""
    rivals = [rival] * (scenario.players - 1) if rival else []
    return replace(scenario, bots=[LEARNER, *rivals])


@dataclass
class TrainingRun:
    """One network's training, from `start`, or from random weights. `tables` take turns."""

    tables: Sequence[Scenario]
    start: Network | None
    budget: Budget
    schedule: Schedule | None = None
    # Called at each point of `CURVE`, with the network and its games so far. `curve` keeps what it
    # returns.
    evaluate: Callable[[Network, int], Any] | None = None
    curve: list[Any] = field(default_factory=list)
    games: int = 0

    def warm_up(self, executor: Executor) -> None:
        executor.compiled(lambda: self_play.warm_up(self.tables), "the learner")

    def _network(self, parameters: Parameters) -> Network:
        return self_play.as_network(self.tables, self.start, parameters, self.games)

    def _round(self, executor: Executor, parameters: Parameters, progress: float) -> Parameters:
        game = self.tables[0].game
        stop = self.games + self_play.round_games(self.tables)
        games = range(self.games, min(stop, self.budget.games or stop))
        schedule = self.schedule or self_play.default_schedule(game, self.start)
        self.games = games.stop
        return self_play.train_round(
            self.tables, parameters, schedule, progress, games, executor.run
        )

    def train(self, executor: Executor, work: float) -> Network:
        """Train until the budget is spent. Call it in a task, whose meter it advances by `work`."""
        first = self_play.initial_parameters(self.tables[0].game, self.start, self.tables[0].seed)
        # Each round replaces the one before in the checkpoint.
        key = key_of("learning", self.tables, self.start, self.budget, self.schedule)
        self.games, spent, parameters, self.curve = executor.restore(key, (0, 0.0, first, []))
        began, done = time.monotonic() - spent, self.budget.used(self.games, spent)
        executor.meter.skip(work * done)
        while done < 1:
            if self.evaluate and sum(done >= point for point in CURVE) > len(self.curve):
                self.curve.append(self.evaluate(self._network(parameters), self.games))
            parameters, spent = self._round(executor, parameters, done), time.monotonic() - began
            before, done = done, self.budget.used(self.games, spent)
            executor.meter.advance(work * (done - before))
            executor.keep(key, (self.games, spent, parameters, self.curve))
        return self._network(parameters)
