"""Run jobs on Dask distributed, and hand back their results in order, as `runner` does."""

import asyncio
import inspect
import logging
import pickle
import signal
import sys
import threading
import time
import uuid
from collections import deque
from collections.abc import Awaitable, Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice, takewhile
from multiprocessing import resource_tracker
from types import ModuleType
from typing import Any, TypeVar

import dask
import distributed

from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.runner import AHEAD, POLL_SECONDS
from evenhand.sim.driver.worker import halt_stream, identity, run_job

Value = TypeVar("Value")

CONNECT_SECONDS = 10
ANSWER_SECONDS = 15
# The time allowed to a busy scheduler, or to a worker that has yet to import evenhand.
_SLOW_ANSWER_SECONDS = 120
_COUNT_SECONDS = 1.0
_HALT_SECONDS = 0.5
_LOOPBACK = "127.0.0.1"
# Dask always opens an HTTP port. With these it serves nothing there.
_LOCAL_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
}


def _on_worker(game: str, expected: str, action: bytes | None) -> tuple[str | None, object]:
    """Run an action: (None, result), or (identity, address) if the worker's identity differs.

    It is sent as source and runs apart from this module, so it imports all that it uses.
    """
    import pickle
    import sys

    import distributed

    try:
        from evenhand.sim.driver.worker import identity

        found = identity(game)
    except Exception as error:  # numba, for one, does not raise ImportError on an unknown Python
        python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
        found = f"{python} with another release of evenhand, or none that loads ({error})"
    if found != expected:
        return found, action and distributed.get_worker().address
    return None, action and pickle.loads(action)()


_ON_WORKER = inspect.getsource(_on_worker)


class Cluster:
    """`most` limits the jobs in flight, and `say` tells the user why nothing is happening."""

    def __init__(
        self, client: Any, game: str, most: int | None, say: Callable[[str], None]
    ) -> None:
        self._client, self._game, self._most, self._say = client, game, most, say
        self._identity, self._address = identity(game), client.scheduler.address
        self._threads, self._last_count = 1, -_COUNT_SECONDS
        self._last_answer, self._reported = time.monotonic(), set[str]()

    def _task(self, action: Callable[[], object] | None = None) -> Callable[[], Any]:
        """Wrap an action in source, which suits any Python and a scheduler without evenhand."""
        arguments = self._game, self._identity, action and pickle.dumps(action)
        names = {"source": _ON_WORKER, "arguments": arguments}
        return partial(eval, "exec(source) or _on_worker(*arguments)", names)

    def _refusal(self, worker: str, found: str) -> InputError:
        return InputError(
            f"--cluster: worker {worker} has {found}, and this is {self._identity}; stop that "
            "worker, or give it this Python, this release and the same game"
        )

    def _threads_by_worker(self) -> dict[str, int]:
        try:
            return dict(self._client.nthreads(callback_timeout=_SLOW_ANSWER_SECONDS))
        except TimeoutError:
            raise self._lost() from None

    def _ask_each(
        self, ask: Callable[..., Awaitable[dict[str, Any]]], seconds: float
    ) -> tuple[dict[str, Any], list[str]]:
        """Each worker's answer, and the workers that gave none in time. Dask would wait for all."""
        answers, silent = {}, []

        async def ask_one(worker: str) -> None:
            try:
                async with asyncio.timeout(seconds):
                    answers.update(await ask(workers=[worker], on_error="ignore"))
            except TimeoutError:
                silent.append(worker)

        async def ask_all(workers: Iterable[str]) -> None:
            await asyncio.gather(*map(ask_one, workers))

        self._client.sync(ask_all, self._threads_by_worker())
        return answers, sorted(self._threads_by_worker().keys() & silent)  # some may have left

    def _silent_workers(self) -> list[str]:
        """The workers that do not answer a request for their versions, which takes no work."""
        ask = partial(self._client.scheduler.broadcast, msg={"op": "versions"})
        return self._ask_each(ask, ANSWER_SECONDS)[1]

    def check_workers(self) -> None:
        """Refuse a worker that is silent or differs from us. Each job checks later arrivals."""
        if not (silent := self._silent_workers()):
            ask = partial(self._client.run, self._task(), asynchronous=True)
            answers, silent = self._ask_each(ask, _SLOW_ANSWER_SECONDS)
            for worker, (found, _) in answers.items():
                if found:
                    raise self._refusal(worker, found)
        if silent:
            raise InputError(f"--cluster: worker {silent[0]} does not answer; restart or stop it")

    def _name_silent_workers(self) -> None:
        for worker in self._silent_workers():
            if worker not in self._reported:
                self._reported.add(worker)
                self._say(f"Worker {worker} does not answer. Stop it, and others will do its work.")

    def _window(self) -> int:
        """How many jobs to have in flight. Workers come and go."""
        if time.monotonic() - self._last_count > _COUNT_SECONDS:
            threads = sum(self._threads_by_worker().values())
            if self._threads and not threads:
                self._say(f"Waiting for a worker to join {self._address}")
            self._threads, self._last_count = threads, time.monotonic()
        return self._most or AHEAD * max(1, self._threads)

    def _finished(self, pending: deque[Any]) -> list[tuple[str | None, Any]]:
        """Take the results of the first jobs, as far as they are done, in one round trip."""
        with suppress(TimeoutError), self._client.as_current():
            distributed.wait(pending[0], POLL_SECONDS)
        done = list(takewhile(distributed.Future.done, pending))
        answers = self._client.gather(done) if done else []
        for _ in done:
            pending.popleft()
        if done:
            self._last_answer = time.monotonic()
        elif time.monotonic() - self._last_answer > ANSWER_SECONDS:
            self._name_silent_workers()
            self._last_answer = time.monotonic()
        return list(answers)

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker:
            raise OSError("--cluster: several workers died on the same job") from None
        except (CancelledError, distributed.comm.CommClosedError):
            raise self._lost() from None
        except Exception:
            if self._client.status != "running":
                raise self._lost() from None
            raise

    def _lost(self) -> OSError:
        return ConnectionError(f"--cluster: lost the scheduler at {self._address}")

    def in_order(self, jobs: Iterable[Callable[[], Value]]) -> Generator[Value, None, None]:
        """Yield the jobs' results in order. Dask reruns a lost worker's jobs elsewhere."""
        stream = uuid.uuid4().hex
        waiting, pending = enumerate(jobs), deque[Any]()
        try:
            with self._failing_clearly():
                while True:
                    for number, job in islice(waiting, max(0, self._window() - len(pending))):
                        task = self._task(partial(run_job, stream, job))
                        pending.append(self._client.submit(task, pure=False, priority=-number))
                    if not pending:
                        return
                    for found, answer in self._finished(pending):
                        if found:
                            raise self._refusal(answer, found)
                        yield answer
        finally:
            if pending:
                # On a thread of its own, since a worker that has gone would hold this up.
                halting = threading.Thread(target=self._halt, args=(stream, pending), daemon=True)
                halting.start()
                halting.join(_HALT_SECONDS)

    def _halt(self, stream: str, pending: deque[Any]) -> None:
        with suppress(Exception, CancelledError):  # the cluster may be what failed
            self._client.cancel(list(pending))
            self._client.run(self._task(partial(halt_stream, stream)), on_error="ignore")


@contextmanager
def _main_hidden() -> Iterator[None]:
    """Hide `__main__`, or each new process would run the user's script again."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """Delay Ctrl-C, as Dask cannot close a half-started cluster. New processes ignore it."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    resource_tracker.ensure_running()  # it would clear the mask
    pressed = []
    handler = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
    if pressed:
        signal.raise_signal(signal.SIGINT)


@contextmanager
def local_cluster(workers: int) -> Iterator[str]:
    """Start a scheduler and workers that only this machine can reach, and yield its address."""
    with dask.config.set(_LOCAL_SETTINGS), _main_hidden(), ExitStack() as stack:
        with _ctrl_c_deferred():
            cluster = distributed.LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host=_LOOPBACK,
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0"},
                silence_logs=logging.CRITICAL,
            )
            stack.enter_context(cluster)
        yield cluster.scheduler_address


@contextmanager
def connected(
    address: str, game: str, most: int | None, say: Callable[[str], None]
) -> Iterator[Cluster]:
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        cause = error.__cause__ or error
        raise InputError(f"--cluster: no scheduler answers at {address} ({cause})") from None
    try:
        cluster = Cluster(client, game, most, say)
        cluster.check_workers()
        yield cluster
    finally:
        # Once the scheduler is lost, closing logs a traceback that adds nothing to our one line.
        logger, nothing = logging.getLogger("distributed.client"), logging.Filter("nothing")
        logger.addFilter(nothing)
        client.close()
        logger.removeFilter(nothing)
