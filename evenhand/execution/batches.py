"""A batch: some games to play, and the job that reduces them to sums."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from functools import cached_property, partial
from types import FunctionType

import numpy as np

from evenhand.analysis.stats.stopping import Stopping
from evenhand.analysis.stats.sums import Sums
from evenhand.sim.base.digests import digest
from evenhand.sim.driver.runner import chunk_size, cost_of
from evenhand.sim.rules.ruleset import Rules, rules_digest
from evenhand.sim.scenarios.networks import Network
from evenhand.sim.scenarios.scenario import Scenario

# The games of the study's own seed, which `simulate` logs and `replay` shows.
MAIN = "main"


def work_in(scenario: Scenario, games: float) -> float:
    """The cost of playing these games, in the units of the progress bar."""
    return games * scenario.players * cost_of(scenario)


@dataclass(frozen=True)
class Batch:
    """Games to play. Batches of one name share their deals; other names are independent."""

    name: str
    # Plays a range of games. It is a module's function or a `partial` of one, so that it pickles.
    job: Callable[[Scenario, range], Sums]
    scenario: Scenario
    games: int
    # How many times the job plays each game, as it does for each branch of an experiment.
    plays: float = 1
    # Games in each job. 0 gives about a second's work.
    chunk: int = 0
    # To stop before `games`: the half-width that is narrow enough, and how to measure it.
    precision: float | None = None
    half_width: Callable[[Sums], float] | None = None
    # The games before this one belong to an earlier round.
    first: int = 0

    @cached_property
    def seeded(self) -> Scenario:
        """The scenario as the job gets it."""
        return self.scenario if self.name == MAIN else self.scenario.on_fresh_seed(self.name)

    @cached_property
    def key(self) -> str:
        """The checkpoint's key for the batch. Batches with equal keys give the same sums."""
        # With a precision, play stops at the end of a chunk.
        stop = self.precision and (self.precision, self.half_width, self.chunk_games)
        return key_of(self.name, self.job, self.scenario, self.first, self.games, stop)

    @property
    def stopping(self) -> Stopping:
        return Stopping(self.games, self.precision)

    @property
    def chunk_games(self) -> int:
        return self.chunk or max(1, int(chunk_size(self.scenario) / self.plays))

    def work(self, games: float) -> float:
        return work_in(self.scenario, games) * self.plays


def key_of(name: str, *parts: object) -> str:
    """A key for these jobs and values, which is the same in every process."""
    return f"{name} {digest(_described(parts))}"


def _described(value: object) -> object:
    match value:
        case None | int() | float() | str() | range() | Enum() | np.number():
            return value
        case list() | tuple():
            return [_described(each) for each in value]
        case Mapping():
            return _described(list(value.items()))
        case Set():
            return sorted(repr(_described(each)) for each in value)
        case np.ndarray():
            return digest(value.shape, value.tobytes())
        case partial():
            return _described([value.func, value.args, value.keywords])
        case FunctionType() if "<" not in value.__qualname__:  # a closure would hide its values
            return f"{value.__module__}.{value.__qualname__}"
        case Rules():
            return rules_digest(value)
        case Network():
            return value.sha256
    if is_dataclass(value):
        return [_described(getattr(value, field.name)) for field in fields(value)]
    raise TypeError(f"a job cannot hold {value!r}; use a module's function, with plain values")
