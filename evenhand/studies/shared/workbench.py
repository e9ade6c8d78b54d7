"""Spread a study's games over the workers, and add up what comes back."""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial, reduce
from typing import NamedTuple, TypeVar

from evenhand.analysis.reducing import report_sums, run_sums
from evenhand.analysis.stopping import Stopping, games_needed, is_precise
from evenhand.analysis.sums import Sums, merge
from evenhand.sim.driver.experiments import halfway
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.runner import InOrder, chunk_size, chunks, cost_of, in_order, interruptibly
from evenhand.sim.game import Game
from evenhand.sim.runs.logs import play_chunk, play_outcomes
from evenhand.sim.scenario import Scenario
from evenhand.studies.shared import options
from evenhand.studies.shared.progress import Meter, compiling, showing

Value = TypeVar("Value")
# Plays or reads a range of games, and reduces it. Built by `partial`, so that it pickles.
Job = Callable[[range], Sums]
Running = Generator[tuple[int, Sums], None, None]


def play_for_report(scenario: Scenario, games: range) -> Sums:
    return report_sums(scenario.game, scenario.players, play_chunk(scenario, games))


def play_for_wins(scenario: Scenario, games: range) -> Sums:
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
    def __init__(
        self, game: Game, workers: int | str | None, cluster: str | None, progress: bool
    ) -> None:
        self._game, self._shown = game, progress
        self._workers, self._cluster = options.workers(workers), options.cluster(cluster)
        # A cluster that is already running is used in full, unless told otherwise.
        self._most = None if workers is None or self._cluster == options.LOCAL else self._workers
        self.in_order: InOrder = partial(in_order, workers=self._workers)
        self.meter = Meter("", 0)
        if self._cluster is not None and self._cluster != options.LOCAL:
            # A first visit, so that it is refused before anything is compiled or written.
            with ExitStack() as stack:
                self._join_cluster(self._cluster, stack)

    def compiled(self, first_use: Callable[[], Value], what: str = "the engine") -> Value:
        """Compile here and now, where Ctrl-C can reach it and it does not skew the time left."""
        with compiling(what, self._game.compile_seconds, self._shown):
            return interruptibly(first_use)

    def warm_up(self, scenario: Scenario) -> None:
        self.compiled(partial(play_games, scenario, range(0)))

    def warm_up_experiments(self, scenario: Scenario) -> None:
        self.compiled(partial(halfway, scenario, range(0)), "the experiments")

    def _say(self, line: str) -> None:
        if self._shown:
            print(line, file=sys.stderr, flush=True)

    def _join_cluster(self, address: str, stack: ExitStack) -> None:
        from evenhand.sim.driver import cluster

        if address == options.LOCAL:
            address = stack.enter_context(cluster.local_cluster(self._workers))
        joined = cluster.connected(address, self._game.name, self._most, self._say)
        stack.callback(setattr, self, "in_order", self.in_order)
        self.in_order = stack.enter_context(joined).in_order

    @contextmanager
    def task(self, label: str, work: float) -> Iterator[Meter]:
        """Within it progress is shown, and `in_order` goes to the cluster if there is one."""
        with ExitStack() as stack:
            if self._cluster is not None:
                self._join_cluster(self._cluster, stack)
            self.meter = Meter(label, work)
            yield stack.enter_context(showing(self.meter, self._shown))

    def running_sums(self, job: Job, games: int, size: int, work_each: float) -> Running:
        """After each chunk, in order: the games so far and their sums."""
        return self.adding(lambda chunk: partial(job, chunk), games, size, work_each)

    def adding(
        self, job_for: Callable[[range], Callable[[], Sums]], games: int, size: int, each: float
    ) -> Running:
        """As `running_sums`, for jobs that must be prepared on this machine."""
        total = None
        with closing(self.in_order(map(job_for, chunks(games, size)))) as results:
            for chunk, sums in zip(chunks(games, size), results, strict=True):
                total = merge(total, sums)
                self.meter.advance(len(chunk) * each)
                yield chunk.stop, total

    def until(
        self,
        stopping: Stopping,
        width_of: Callable[[Sums], float],
        running: Running,
        work_each: float,
        least: int = 0,
    ) -> tuple[int, Sums]:
        """Follow `running_sums` to its end, or past `least` games to narrow enough intervals."""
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
                    if games >= least:
                        break
                    next_look = least
        self.meter.total = others + games * work_each
        return games, sums

    def all_sums(self, batches: Sequence[Batch]) -> Iterator[Sums]:
        """Each batch's sums. The workers go straight on from one batch to the next."""
        jobs = (partial(b.job, chunk) for b in batches for chunk in chunks(b.games, b.size))

        def each_chunk(batch: Batch) -> Iterator[Sums]:
            for chunk in chunks(batch.games, batch.size):
                yield next(results)
                self.meter.advance(len(chunk) * batch.work_each)

        with closing(self.in_order(jobs)) as results:
            for batch in batches:
                yield reduce(merge, each_chunk(batch))

    def sums(self, job: Callable[[Scenario, range], Sums], scenario: Scenario, games: int) -> Sums:
        (sums,) = self.all_sums([batch_of(job, scenario, games)])
        return sums


def last(running: Running) -> tuple[int, Sums]:
    return deque(running, maxlen=1)[0]
