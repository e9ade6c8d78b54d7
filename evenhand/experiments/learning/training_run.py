"""Teach a network on a study's workers, for so many games or so long."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from evenhand.execution.batches import key_of
from evenhand.execution.executor import Executor
from evenhand.sim.base.errors import InputError
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.networks import Network
from evenhand.sim.scenarios.scenario import MAX_GAMES, Scenario
from evenhand.sim.training import self_play
from evenhand.sim.training.practice import LEARNER, Practice
from evenhand.sim.training.replica import PackedTables, pack_tables
from evenhand.sim.training.self_play import Schedule

Value = TypeVar("Value")

HALFWAY = 0.5


class Budget(NamedTuple):
    """How long to train, in games or in seconds. Only games give the same network every time."""

    games: int = 0
    seconds: float = 0

    def part(self, share: float) -> "Budget":
        if self.games:
            return Budget(games=max(1, round(self.games * share)))
        return Budget(seconds=self.seconds * share)

    def expected_games(self, games: int, seconds: float) -> float:
        """The games in all, judging by those that were played so far."""
        return self.games or (games and games * self.seconds / seconds)

    def used(self, games: int, seconds: float) -> float:
        return min(1.0, games / self.games if self.games else seconds / self.seconds)


class Trained(NamedTuple):
    network: Network
    # The network as it was at each of a run's `snapshots`.
    earlier: dict[float, Network]
    games: int


def practice_table(scenario: Scenario, rival: Bot | None = None) -> Scenario:
    """The learner in every seat, or else alone among the rival."""
    rivals = [rival] * (scenario.players - 1) if rival else []
    return replace(scenario, bots=[LEARNER, *rivals])


def _run_beside(
    executor: Executor, meanwhile: Callable[[], object], jobs: Iterable[Callable[[], Value]]
) -> Generator[Value, None, None]:
    """Run the jobs, and call `meanwhile` as soon as the last has been sent."""

    def sending() -> Iterator[Callable[[], Value]]:
        yield from jobs
        meanwhile()

    return executor.run(sending())


@dataclass(frozen=True)
class TrainingRun:
    """One network's training, from `start`, or from random weights."""

    # Tables that are practised with variants of their rules, and others that are practised as is.
    tables: Sequence[Scenario]
    start: Network | None
    budget: Budget
    schedule: Schedule | None = None
    fixed_tables: Sequence[Scenario] = field(default=(), kw_only=True)
    # Keys for the variants to move, beside those that the game names.
    keys: Sequence[str] = field(default=(), kw_only=True)
    # The shares of the budget at which to keep a copy of the network.
    snapshots: Sequence[float] = field(default=(HALFWAY,), kw_only=True)

    @property
    def game(self) -> GameSpec:
        return [*self.tables, *self.fixed_tables][0].game

    def train(self, executor: Executor, label: str) -> Trained:
        try:
            return self._train(executor, label)
        except InputError as error:
            if not self.tables:
                raise
            # An author's code need not cope with every variant. A fault under the rules as given
            # is raised again here.
            plain = replace(self, tables=[], fixed_tables=[*self.tables, *self.fixed_tables])
            trained = plain.train(executor, label)
            executor.say(
                f"The bot learned without varying the rules, since a variant failed: {error}"
            )
            return trained

    def _train(self, executor: Executor, label: str) -> Trained:
        tables = [*self.tables, *self.fixed_tables]
        game, key = self.game, key_of("self-play", self)
        schedule = self.schedule or self_play.default_schedule(game, self.start)
        practice = Practice(tables, len(self.tables), schedule.varied_share, self.keys)
        first = self_play.first_network(tables, practice.history(), self.start)
        practice.seat(first)
        executor.compiled(lambda: self_play.warm_up(practice.tables[0]), "the learner")

        @lru_cache(1)
        def tables_from(game_number: int) -> PackedTables:
            numbers = range(game_number, self.budget.games or MAX_GAMES)
            return pack_tables(*practice.round(game_number), numbers)

        # Each round replaces the one before in the checkpoint.
        games, spent, parameters = executor.restore(
            key, (0, 0.0, self_play.parameters_of(game, first))
        )
        earlier: dict[float, Network] = executor.restore(f"{key} snapshots", {})
        began, done = time.monotonic() - spent, self.budget.used(games, spent)
        with executor.task(label, 1) as meter:
            meter.skip(done)
            while done < 1:
                size = self_play.round_of(tables, self.budget.expected_games(games, spent))
                numbers = range(games, self.budget.games or MAX_GAMES)[: size.games]
                parameters = self_play.train_round(
                    tables_from(games),
                    parameters,
                    schedule,
                    self.budget.used(games + len(numbers) // 2, spent),
                    numbers,
                    size.replicas,
                    partial(_run_beside, executor, partial(tables_from, numbers.stop)),
                )
                games, spent = numbers.stop, time.monotonic() - began
                before, done = done, self.budget.used(games, spent)
                meter.advance(done - before)
                if due := [share for share in self.snapshots if before < share <= done]:
                    network = self_play.as_network(game, first, parameters, games)
                    earlier = earlier | dict.fromkeys(due, network)
                    executor.keep(f"{key} snapshots", earlier)
                executor.keep(key, (games, spent, parameters))
        return Trained(self_play.as_network(game, first, parameters, games), earlier, games)
