"""Spread a study's games over the workers, add up what comes back, and keep it for `resume`."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple, TypeVar

from evenhand.analysis.stats.stopping import Stopping, games_needed, is_precise
from evenhand.analysis.stats.sums import Sums, merge
from evenhand.analysis.tables.log_sums import log_sums, report_sums
from evenhand.execution.checkpoint import Checkpoint, Step
from evenhand.execution.progress import Meter, show_compile, show_meter
from evenhand.sim.base.cache import CACHE_VARIABLE, cache_root, foreign_folder
from evenhand.sim.driver.experiments import halfway
from evenhand.sim.driver.playing import Rows, play_games
from evenhand.sim.driver.precompiling import compile_ahead
from evenhand.sim.driver.runner import InOrder, chunk_size, chunks, cost_of, in_order, interruptibly
from evenhand.sim.game import GameSpec
from evenhand.sim.jit.interpreted import is_jit_disabled
from evenhand.sim.runs.logs import outcome_logs, play_logs, vocabularies
from evenhand.sim.scenarios.bots import RANDOM, Bot
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options

Value = TypeVar("Value")
# Plays or reads a range of games, and reduces it. Built by `partial`, so that it pickles.
Job = Callable[[range], Sums]
Running = Generator[tuple[int, Sums], None, None]


def play_for_report(scenario: Scenario, games: range) -> Sums:
    return report_sums(scenario.game, play_logs(scenario, games), vocabularies(scenario))


def win_sums(scenario: Scenario, games: range, rows: Rows) -> Sums:
    return log_sums(scenario.game, outcome_logs(scenario, games, rows), vocabularies(scenario))


def play_for_wins(scenario: Scenario, games: range) -> Sums:
    return win_sums(scenario, games, play_games(scenario, games))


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


class _Tally:
    """The sums of the first `games`. Only they are kept, however many chunks went into them."""

    games: int
    sums: Sums

    def __init__(self, step: Step, planned: int, size: int) -> None:
        self._step, self._planned, self._size = step, planned, size
        self.games, self.sums = step.restore((0, None))

    def chunks_left(self) -> Iterator[range]:
        return chunks(self._planned, self._size, self.games)

    def add(self, chunk: range, sums: Sums) -> None:
        self.games, self.sums = chunk.stop, merge(self.sums, sums)
        self._step.keep((self.games, self.sums))


class Workbench:
    def __init__(
        self, game: GameSpec, workers: int | str | None, cluster: str | None, progress: bool
    ) -> None:
        self._game, self._shown = game, progress
        self._workers, self._cluster = options.workers(workers), options.cluster(cluster)
        if is_jit_disabled():  # threads would gain nothing, and would confuse a debugger
            self._workers = 1
        # A cluster that is already running is used in full, unless told otherwise.
        self._most = None if workers is None or self._cluster == options.LOCAL else self._workers
        self._run: InOrder = partial(in_order, workers=self._workers)
        self.checkpoint: Checkpoint | None = None
        self.meter = Meter("", 0)
        if folder := foreign_folder(cache_root() / game.name):
            self.say(
                f"{folder} is another user's, or open to all, so compiled code is not kept there. "
                f"Set {CACHE_VARIABLE} to a folder of your own."
            )
        if self._cluster is not None and self._cluster != options.LOCAL:
            # A first visit, so that it is refused before anything is compiled or written.
            with ExitStack() as stack:
                self._join_cluster(self._cluster, stack)

    def compiled(self, first_use: Callable[[], Value], what: str = "the engine") -> Value:
        """Compile here and now, where Ctrl-C can reach it and it does not skew the time left."""
        with show_compile(what, self._shown):
            return interruptibly(first_use)

    def warm_up(self, scenario: Scenario) -> None:
        if self._workers > 1:
            compile_ahead(scenario)
        self.compiled(partial(play_games, replace(scenario, bots=[RANDOM]), range(0)))

    def warm_up_bot(self, scenario: Scenario, bot: Bot) -> None:
        if bot.networks:
            self.compiled(partial(play_games, replace(scenario, bots=[bot]), range(0)), bot.name)

    def warm_up_experiments(self, scenario: Scenario) -> None:
        self.compiled(
            partial(halfway, replace(scenario, bots=[RANDOM]), range(0)), "the experiments"
        )

    def say(self, line: str) -> None:
        if self._shown:
            self.meter.say(line)

    def _join_cluster(self, address: str, stack: ExitStack) -> None:
        from evenhand.sim.driver import cluster

        if address == options.LOCAL:
            address = stack.enter_context(cluster.local_cluster(self._workers))
        joined = cluster.connected(address, self._game.address, self._most, self.say)
        stack.callback(setattr, self, "_run", self._run)
        self._run = stack.enter_context(joined).in_order

    @contextmanager
    def task(self, label: str, work: float) -> Iterator[Meter]:
        """Within it progress is shown, and `in_order` goes to the cluster if there is one."""
        with ExitStack() as stack:
            if self._cluster is not None:
                self._join_cluster(self._cluster, stack)
            self.meter = Meter(label, work)
            yield stack.enter_context(show_meter(self.meter, self._shown))

    def next_step(self) -> Step:
        return self.checkpoint.next_step() if self.checkpoint else Step()

    @contextmanager
    def latest_state(self) -> Iterator[Step]:
        """For long work in rounds: only what is last given to `keep` is kept, and no job's result.

        with bench.latest_state() as step:
            done, weights = step.restore((0, first_weights))
            for done in range(done + 1, rounds + 1):
                weights = improve(weights, bench.in_order(jobs(weights)))
                step.keep((done, weights))
        """
        step, checkpoint = self.next_step(), self.checkpoint
        self.checkpoint = None
        try:
            yield step
        finally:
            self.checkpoint = checkpoint

    def in_order(self, jobs: Iterable[Callable[[], Value]]) -> Generator[Value, None, None]:
        """Each job's result. Every one is kept, so they should be small."""
        step, waiting = self.next_step(), iter(jobs)
        for done in count():
            if not (kept := step.part(done).restore()):
                break
            next(waiting)
            yield kept[0]
        with closing(self._run(waiting)) as results:
            for number, result in enumerate(results, done):
                step.part(number).keep([result])
                yield result

    def running_sums(self, job: Job, games: int, size: int, work_each: float) -> Running:
        """After each chunk, in order: the games so far and their sums."""
        return self.adding(lambda chunk: partial(job, chunk), games, size, work_each)

    def adding(
        self, job_for: Callable[[range], Callable[[], Sums]], games: int, size: int, each: float
    ) -> Running:
        """As `running_sums`, for jobs that must be prepared on this machine."""
        tally = _Tally(self.next_step(), games, size)
        self.meter.skip(tally.games * each)
        if tally.games:
            yield tally.games, tally.sums
        with closing(self._run(map(job_for, tally.chunks_left()))) as results:
            for chunk, sums in zip(tally.chunks_left(), results, strict=True):
                tally.add(chunk, sums)
                self.meter.advance(len(chunk) * each)
                yield tally.games, tally.sums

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
            step = self.next_step()
            next_look = step.restore(0.0)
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
                step.keep(next_look)
        self.meter.total = others + games * work_each
        return games, sums

    def until_as_planned(
        self, stopping: Stopping, width_of: Callable[[Sums], float], running: Running, work: float
    ) -> Sums:
        """`until`, for one step of many. It passes its `work` evenly, whatever games it needs."""
        end, played, needed = self.meter.done + work, 0, float(stopping.most)

        def metered() -> Running:
            nonlocal played
            for games, sums in running:
                share = (games - played) / max(games - played, needed - played)
                self.meter.advance((end - self.meter.done) * share)
                played = games
                yield games, sums

        def noting_need(sums: Sums) -> float:
            nonlocal needed
            needed = games_needed(stopping, played, width := width_of(sums))
            return width

        with closing(running):
            _, sums = self.until(stopping, noting_need, metered(), 0)
        self.meter.advance(end - self.meter.done)
        return sums

    def all_sums(self, batches: Sequence[Batch]) -> Iterator[Sums]:
        """Each batch's sums. The workers go straight on from one batch to the next."""
        tallies = deque(
            (batch, _Tally(self.next_step(), batch.games, batch.size)) for batch in batches
        )
        self.meter.skip(sum(tally.games * batch.work_each for batch, tally in tallies))
        left = [(batch.job, tally.chunks_left()) for batch, tally in tallies]
        jobs = (partial(job, chunk) for job, own in left for chunk in own)
        with closing(self._run(jobs)) as results:
            while tallies:
                batch, tally = tallies.popleft()
                for chunk in tally.chunks_left():
                    tally.add(chunk, next(results))
                    self.meter.advance(len(chunk) * batch.work_each)
                yield tally.sums

    def play_all(self, label: str, batches: Sequence[Batch]) -> list[Sums]:
        """`all_sums`, as a task of its own."""
        with self.task(label, sum(batch.games * batch.work_each for batch in batches)):
            return list(self.all_sums(batches))

    def sums(self, job: Callable[[Scenario, range], Sums], scenario: Scenario, games: int) -> Sums:
        (sums,) = self.all_sums([batch_of(job, scenario, games)])
        return sums


def last(running: Running) -> tuple[int, Sums]:
    return deque(running, maxlen=1)[0]
