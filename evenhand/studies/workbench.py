"""Spread a study's games over the workers, and add up what comes back."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from functools import partial, reduce
from typing import NamedTuple

from evenhand.analysis.reducing import report_sums, run_sums
from evenhand.analysis.stopping import Stopping, games_needed, is_precise
from evenhand.analysis.sums import Sums, merged
from evenhand.sim.experiments import halfway
from evenhand.sim.game import Game
from evenhand.sim.logs import play_chunk, play_outcomes
from evenhand.sim.playing import play_games
from evenhand.sim.runner import chunk_size, chunks, cost_of, in_order
from evenhand.sim.scenario import Scenario
from evenhand.studies import options
from evenhand.studies.progress import Meter, compiling, showing

# Plays or reads a range of games, and reduces it. Built by `partial`, so that it pickles.
Job = Callable[[range], Sums]
Running = Generator[tuple[int, Sums], None, None]


def reported(scenario: Scenario, games: range) -> Sums:
    return report_sums(scenario.game, scenario.players, play_chunk(scenario, games))


def won(scenario: Scenario, games: range) -> Sums:
    return run_sums(scenario.game, play_outcomes(scenario, games))


def work_in(scenario: Scenario, games: int) -> float:
    """In the units that progress is measured in."""
    return games * scenario.players * cost_of(scenario)


class Batch(NamedTuple):
    """A job over the first `games`, in chunks of `size`."""

    job: Job
    games: int
    size: int
    work_each: float


def batch_of(job: Callable[..., Sums], scenario: Scenario, games: int, plays: float = 1) -> Batch:
    """`job` takes the scenario and then `games`, each of which it `plays` so many times."""
    size = max(1, int(chunk_size(scenario) / plays))
    return Batch(partial(job, scenario), games, size, work_in(scenario, 1) * plays)


class Workbench:
    def __init__(self, workers: int | str | None, progress: bool) -> None:
        self.workers, self._shown = options.workers(workers), progress
        self.meter = Meter("", 0)

    def compiling(self, game: Game) -> AbstractContextManager[None]:
        return compiling(game.compile_seconds, self._shown)

    def warm_up(self, scenario: Scenario) -> None:
        """Compile here and now, where Ctrl-C can reach it and it does not skew the time left."""
        with self.compiling(scenario.game):
            play_games(scenario, range(0))

    def warm_up_experiments(self, scenario: Scenario) -> None:
        with self.compiling(scenario.game):
            halfway(scenario, range(0))

    def task(self, label: str, work: float) -> AbstractContextManager[Meter]:
        self.meter = Meter(label, work)
        return showing(self.meter, self._shown)

    def running_sums(self, job: Job, games: int, size: int, work_each: float) -> Running:
        """After each chunk, in order: the games so far and their sums."""
        jobs = (partial(job, chunk) for chunk in chunks(games, size))
        total = None
        with closing(in_order(jobs, self.workers)) as results:
            for chunk, sums in zip(chunks(games, size), results, strict=True):
                total = merged(total, sums)
                self.meter.advance(len(chunk) * work_each)
                yield chunk.stop, total

    def until(
        self,
        stopping: Stopping,
        width_of: Callable[[Sums], float],
        running: Running,
        work_each: float,
    ) -> tuple[int, Sums]:
        """Follow `running_sums` until the intervals are narrow enough, or to its end."""
        others = self.meter.total - stopping.most * work_each
        with closing(running):
            if stopping.precision is None:
                return last(running)
            next_look = 0.0
            for games, sums in running:
                if games < next_look:
                    continue
                width = width_of(sums)
                needed = games_needed(stopping, games, width)
                self.meter.total = others + needed * work_each
                # Intervals take time to work out, so first play half of what seems to be lacking.
                next_look = min((games + needed) / 2, 2 * games)
                if is_precise(stopping, games, width):
                    break
        self.meter.total = others + games * work_each
        return games, sums

    def all_sums(self, batches: Sequence[Batch]) -> Iterator[Sums]:
        """Each batch's sums. The workers go straight on from one batch to the next."""
        jobs = (partial(b.job, chunk) for b in batches for chunk in chunks(b.games, b.size))

        def each_chunk(batch: Batch) -> Iterator[Sums]:
            for chunk in chunks(batch.games, batch.size):
                yield next(results)
                self.meter.advance(len(chunk) * batch.work_each)

        with closing(in_order(jobs, self.workers)) as results:
            for batch in batches:
                yield reduce(merged, each_chunk(batch))

    def sums(self, job: Callable[[Scenario, range], Sums], scenario: Scenario, games: int) -> Sums:
        (sums,) = self.all_sums([batch_of(job, scenario, games)])
        return sums


def last(running: Running) -> tuple[int, Sums]:
    return deque(running, maxlen=1)[0]
