"""Spread a study's work over the workers, add up what comes back, and keep it for `resume`."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from evenhand.analysis.stats.stopping import games_needed, next_look
from evenhand.analysis.stats.sums import Sums, merge
from evenhand.execution.batches import Batch, key_of
from evenhand.execution.checkpoint import Checkpoint
from evenhand.execution.progress import Meter, show_compile, show_meter
from evenhand.sim.base.cache import CACHE_VARIABLE, cache_root, foreign_folder
from evenhand.sim.driver.experiments import halfway
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.precompiling import compile_ahead
from evenhand.sim.driver.runner import InOrder, chunks, in_order, interruptibly, usable_cores
from evenhand.sim.game import GameSpec
from evenhand.sim.jit.interpreted import is_jit_disabled
from evenhand.sim.scenarios.bots import RANDOM, Bot
from evenhand.sim.scenarios.scenario import Scenario

Value = TypeVar("Value")

# For `cluster`: start one on this machine.
LOCAL = "local"


class _Progress(NamedTuple):
    """How far a batch has come. It is all that a checkpoint keeps of it."""

    played: int
    sums: Sums
    # With a precision: the games that it will probably take, and when to measure again.
    expected: float
    next_look_at: float = 0
    is_finished: bool = False


def _with_chunk(batch: Batch, before: _Progress, chunk: range, sums: Sums) -> _Progress:
    now = before._replace(played=chunk.stop, sums=merge(before.sums, sums))
    if now.played == batch.games:
        return now._replace(expected=now.played, is_finished=True)
    if batch.precision is None or batch.half_width is None or now.played < now.next_look_at:
        return now
    width = batch.half_width(now.sums)
    if (next_look_at := next_look(batch.stopping, now.played, width)) is None:
        return now._replace(expected=now.played, is_finished=True)
    return now._replace(
        expected=games_needed(batch.stopping, now.played, width), next_look_at=next_look_at
    )


class Executor:
    def __init__(
        self,
        game: GameSpec,
        workers: int | None = None,
        cluster: str | None = None,
        shows_progress: bool = False,
    ) -> None:
        self._game, self._cluster, self._shows_progress = game, cluster, shows_progress
        # Uncompiled, threads would gain nothing, and would confuse a debugger.
        self._workers = 1 if is_jit_disabled() else workers or usable_cores()
        # A cluster that is already running is used in full, unless told otherwise.
        self._most_workers = None if workers is None or cluster == LOCAL else self._workers
        self._run: InOrder = partial(in_order, workers=self._workers)
        self._batches: dict[str, _Progress] = {}
        self._is_in_task = False
        self.checkpoint: Checkpoint | None = None
        self.meter = Meter("")
        if folder := foreign_folder(cache_root() / game.name):
            self.say(
                f"{folder} is another user's, or open to all, so compiled code is not kept there. "
                f"Set {CACHE_VARIABLE} to a folder of your own."
            )
        if cluster is not None and cluster != LOCAL:
            # Connect once now, so that it is refused before anything is compiled or written.
            with ExitStack() as stack:
                self._join_cluster(cluster, stack)

    def say(self, line: str) -> None:
        if self._shows_progress:
            self.meter.say(line)

    def compiled(self, first_use: Callable[[], Value], what: str = "the engine") -> Value:
        """Call `first_use` to compile ahead, so that Ctrl-C works and the time left is right."""
        with show_compile(what, self._shows_progress):
            return interruptibly(first_use)

    def compile_engine(self, scenario: Scenario) -> None:
        if self._workers > 1:
            compile_ahead(scenario)
        self.compiled(partial(play_games, replace(scenario, bots=[RANDOM]), range(0)))

    def compile_bot(self, scenario: Scenario, bot: Bot) -> None:
        if bot.networks or bot.budget:
            self.compiled(partial(play_games, replace(scenario, bots=[bot]), range(0)), bot.name)

    def compile_experiments(self, scenario: Scenario) -> None:
        first_use = partial(halfway, replace(scenario, bots=[RANDOM]), range(0))
        self.compiled(first_use, "the experiments")

    def _join_cluster(self, address: str, stack: ExitStack) -> InOrder:
        from evenhand.sim.driver import cluster

        if address == LOCAL:
            address = stack.enter_context(cluster.local_cluster(self._workers))
        joined = cluster.connected(address, self._game.address, self._most_workers, self.say)
        return stack.enter_context(joined).in_order

    @contextmanager
    def task(self, label: str, forecast: float = 0) -> Iterator[Meter]:
        """Show one progress bar for all the work within it, and use the cluster if there is one.

        A task within another is a part of it.
        """
        if self._is_in_task:
            yield self.meter
            return
        on_threads = self._run
        with ExitStack() as stack:
            if self._cluster is not None:
                self._run = self._join_cluster(self._cluster, stack)
            self.meter, self._is_in_task = Meter(label, forecast), True
            try:
                yield stack.enter_context(show_meter(self.meter, self._shows_progress))
            finally:
                self._run, self._is_in_task = on_threads, False

    def restore(self, key: str, default: Any = None) -> Any:
        """What was kept before the study was stopped, or else `default`."""
        value = self.checkpoint.get(key) if self.checkpoint else None
        return default if value is None else value

    def keep(self, key: str, value: object) -> None:
        if self.checkpoint:
            self.checkpoint.put(key, value)

    def play(self, label: str, batches: Sequence[Batch]) -> list[Sums]:
        """Each batch's sums. One that equals an earlier batch of the study is not played again."""
        with self.task(label):
            return list(self.play_in_turn(batches))

    def play_in_turn(self, batches: Sequence[Batch]) -> Generator[Sums, None, None]:
        """As `play`, within a task. The workers play on while the caller uses each result."""
        distinct = list({batch.key: batch for batch in batches}.values())
        for batch in distinct:
            self._enqueue(batch)
        sent: deque[tuple[Batch, range]] = deque()

        def jobs() -> Iterator[Callable[[], Sums]]:
            for batch in distinct:
                for chunk in chunks(
                    batch.games, batch.chunk_games, self._batches[batch.key].played
                ):
                    if self._batches[batch.key].is_finished:
                        break
                    sent.append((batch, chunk))
                    yield partial(batch.job, batch.seeded, chunk)

        with closing(self._run(jobs())) as results:
            for batch in batches:
                while not self._batches[batch.key].is_finished:
                    sums = next(results)
                    self._add(*sent.popleft(), sums)
                yield self._batches[batch.key].sums

    def _enqueue(self, batch: Batch) -> None:
        if batch.key not in self._batches:
            unplayed = _Progress(batch.first, {}, batch.stopping.likely_games)
            progress = self._batches[batch.key] = self.restore(batch.key, unplayed)
            self.meter.queued += batch.work(progress.expected - batch.first)
            self.meter.skip(batch.work(progress.played - batch.first))

    def _add(self, batch: Batch, chunk: range, sums: Sums) -> None:
        before = self._batches[batch.key]
        if before.is_finished:  # it was precise enough before this chunk came back
            return
        now = self._batches[batch.key] = _with_chunk(batch, before, chunk, sums)
        self.keep(batch.key, now)
        more = batch.work(now.expected - before.expected)
        self.meter.queued += more
        self.meter.forecast += more
        self.meter.advance(batch.work(len(chunk)))

    def run(self, jobs: Iterable[Callable[[], Value]]) -> Generator[Value, None, None]:
        """Each job's result, in order, for work other than batches. Nothing is checkpointed."""
        return self._run(jobs)

    def run_and_keep(self, jobs: Iterable[Callable[[], Value]]) -> Generator[Value, None, None]:
        """As `run`, but a resumed study does not repeat a job."""
        keyed = [(key_of("job", job), job) for job in jobs]
        unplayed = {key for key, _ in keyed if self.restore(key) is None}
        with closing(self._run(job for key, job in keyed if key in unplayed)) as results:
            for key, _ in keyed:
                if key in unplayed:
                    self.keep(key, result := next(results))
                    yield result
                else:
                    yield self.restore(key)
