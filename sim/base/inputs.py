"""Remember the files that a command reads, so that it can be run again on the same contents."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

# By each path as it was given.
Inputs = dict[str, bytes]

_PACKAGE = Path(__file__).parents[1]
_current: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


@contextmanager
def remembering(inputs: Inputs) -> Iterator[None]:
    """Within it, on this thread, a file is read from `inputs`, or else added to them."""
    token = _current.set(inputs)
    try:
        yield
    finally:
        _current.reset(token)


def contents_of(path: Path, read: Callable[[], bytes]) -> bytes:
    inputs = _current.get()
    if inputs is None or path.is_relative_to(_PACKAGE):
        return read()
    if str(path) not in inputs:
        inputs[str(path)] = read()
    return inputs[str(path)]


def is_input(path: Path) -> bool:
    """Whether there is a file to read, or was when the command first ran."""
    return str(path) in (_current.get() or {}) or os.path.isfile(path)  # noqa: PTH113 (no errors)


def was_read(path: Path) -> bool:
    """By this command, under any spelling."""
    return path.resolve() in (Path(name).resolve() for name in _current.get() or {})
