"""Abandon jobs that are deep in compiled code, which neither signals nor exceptions reach.

That code polls the `halt` flag of its match. A job takes no arguments, so it finds the `Halt` that
is to set the flag by the thread that it runs on.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeVar

from evenhand.sim.jit import Record

Value = TypeVar("Value")

_this_thread = threading.local()


class Halted(Exception):
    """A job was cut short, and what it had played is worthless."""


class Halt:
    """One switch for several jobs, each on a thread of its own."""

    def __init__(self) -> None:
        self._lock, self._is_set = threading.Lock(), False
        self._playing: dict[int, Record] = {}

    def run(self, job: Callable[[], Value]) -> Value:
        _this_thread.halt = self
        try:
            return job()
        finally:
            _this_thread.halt = None

    def set(self) -> None:
        with self._lock:
            self._is_set = True
            for match in self._playing.values():
                match["halt"] = True

    @contextmanager
    def watching(self, match: Record) -> Iterator[None]:
        with self._lock:
            match["halt"], self._playing[id(match)] = self._is_set, match
        try:
            yield
        finally:
            with self._lock:
                del self._playing[id(match)]
        if self._is_set:
            raise Halted


def haltable(match: Record) -> AbstractContextManager[None]:
    """Around a compiled call: let the `Halt` that runs this job, if any, reach its match."""
    halt: Halt | None = getattr(_this_thread, "halt", None)
    return halt.watching(match) if halt else nullcontext()
