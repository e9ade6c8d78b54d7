"""Run jobs on several threads and hand back their results in order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Protocol, TypeVar

from evenhand.sim.driver.halting import Halt
from evenhand.sim.scenarios.scenario import Scenario

Value = TypeVar("Value")

CHUNK_GAMES = 20_000
# About a second's work, in seats played by a script. Smaller chunks would be mostly overhead.
_SLOW_CHUNK_SEATS = 200_000
# Jobs in flight for each worker.
AHEAD = 2
POLL_SECONDS = 0.1
_LARGE_BLOCK = 31 << 20


class InOrder(Protocol):
    """Runs jobs, on threads or a cluster, and yields their results in order. Jobs must pickle."""

    def __call__(self, jobs: Iterable[Callable[[], Value]]) -> Generator[Value, None, None]: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _wait_for(future: Future[Value]) -> Value:
    # In short waits: once polars has its signal handler in place, Ctrl-C cannot end a long one.
    while not wait([future], POLL_SECONDS).done:
        pass
    return future.result()


def _keep_freed_memory() -> None:
    """Stop glibc from returning each job's memory, which costs the next job a fault per page.

    It keeps up to twice the largest block that was ever freed, if that was under 32 MB.
    """
    bytes(_LARGE_BLOCK)


def in_order(jobs: Iterable[Callable[[], Value]], workers: int) -> Generator[Value, None, None]:
    """Yield the jobs' results in order. Only a few run ahead of the caller, so memory stays flat.

    If the caller stops early, jobs that have started are halted.
    """
    _keep_freed_memory()
    pending: deque[Future[Value]] = deque()
    pool, halt = ThreadPoolExecutor(workers, thread_name_prefix="evenhand"), Halt()
    try:
        for job in jobs:
            pending.append(pool.submit(halt.run, job))
            if len(pending) > AHEAD * workers:
                yield _wait_for(pending.popleft())
        while pending:
            yield _wait_for(pending.popleft())
    finally:
        halt.set()
        pool.shutdown(cancel_futures=True)


def interruptibly(job: Callable[[], Value]) -> Value:
    """Run a job on a daemon thread, so that Ctrl-C need not wait, even for the compiler."""
    future, halt = Future[Value](), Halt()

    def work() -> None:
        try:
            future.set_result(halt.run(job))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, name="evenhand-aside", daemon=True).start()
    try:
        return _wait_for(future)
    finally:
        halt.set()


def cost_of(scenario: Scenario) -> float:
    """Roughly what one seat of one game takes, in the units of `Scale.cost`."""
    game, bots = scenario.game, scenario.bots
    plain = sum(game.bots.learned_cost if bot.networks or bot.adapts else 1 for bot in bots)
    searching = sum(
        bot.budget * (game.bots.learned_search_cost if bot.networks else game.bots.search_cost)
        for bot in bots
    )
    return game.scale.cost * (plain + searching * scenario.players) / len(bots)


def chunk_size(scenario: Scenario) -> int:
    """Games to a job: a second's work at most, so that little is lost when it is halted."""
    return max(1, min(CHUNK_GAMES, int(_SLOW_CHUNK_SEATS / scenario.players / cost_of(scenario))))


def chunks(games: int, size: int, first: int = 0) -> Iterator[range]:
    return (range(start, min(start + size, games)) for start in range(first, games, size))
