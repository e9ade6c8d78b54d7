"""Abandon jobs that are deep in compiled code, which neither signals nor exceptions reach."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

from evenhand.sim.jit import Record

Value = TypeVar("Value")


class Halted(Exception):
    """A job was cut short, and what it had played is worthless."""


class Halt:
    """One switch for several jobs, on any threads."""

    def __init__(self) -> None:
        self._lock, self._is_set = threading.Lock(), False
        self._playing: dict[int, Record] = {}

    def run(self, job: Callable[[], Value]) -> Value:
        token = _current.set(self)
        try:
            return job()
        finally:
            _current.reset(token)

    def set(self) -> None:
        with self._lock:
            self._is_set = True
            for match in self._playing.values():
                match["halt"] = True

    @contextmanager
    def over(self, match: Record) -> Iterator[None]:
        with self._lock:
            match["halt"], self._playing[id(match)] = self._is_set, match
        try:
            yield
        finally:
            with self._lock:
                del self._playing[id(match)]
        if self._is_set:
            raise Halted


_current: ContextVar[Halt] = ContextVar("halt", default=Halt())  # noqa: B039 (never set)


def haltable(match: Record) -> AbstractContextManager[None]:
    """Around a compiled call: let the `Halt` that runs this job, if any, reach its match."""
    return _current.get().over(match)
