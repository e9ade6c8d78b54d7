"""Compile the game-blind entry points for one game, and call them."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from types import FunctionType
from typing import Any

import numba
from filelock import FileLock

from evenhand.sim.base.errors import InputError
from evenhand.sim.core.jit import OPTIONS
from evenhand.sim.driver.cache import CodeFile, cache_folder
from evenhand.sim.driver.halting import haltable
from evenhand.sim.game import Game
from evenhand.sim.scenario import Packed

_lock = threading.Lock()
_ready: dict[tuple[str, Callable[..., Any]], Any] = {}


def _compile(game: Game, function: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    if numba.config.DISABLE_JIT:
        raise InputError("games are played by compiled code; unset NUMBA_DISABLE_JIT")
    game.bind_engine()
    # Each game gets its own copy under its own name, so that cached symbols cannot collide.
    twin = FunctionType(function.__code__, function.__globals__, function.__name__)
    twin.__qualname__ = f"{function.__name__}_{game.name}"
    dispatcher, path = numba.njit(nogil=True, **OPTIONS)(twin), cache_folder(game) / twin.__name__
    dispatcher._cache = CodeFile(path)
    with ExitStack() as stack:
        with suppress(OSError):  # another process that is compiling it is worth waiting for
            stack.enter_context(FileLock(path.with_suffix(".lock")))
        dispatcher.compile(signature)
    return dispatcher


def call(game: Game, function: Callable[..., Any], *arguments: Any) -> Any:
    """Run an entry point, without the GIL. The first call compiles it, or loads it from disk."""
    if (game.name, function) not in _ready:
        with _lock:
            if (game.name, function) not in _ready:
                signature = tuple(map(numba.typeof, arguments))
                _ready[game.name, function] = _compile(game, function, signature)
    # Straight to the one signature, since working out records' types costs more than a short call.
    (compiled,) = _ready[game.name, function].overloads.values()
    return compiled.entry_point(*arguments)


def play(game: Game, function: Callable[..., Any], packed: Packed, *arguments: Any) -> Any:
    """As `call`, for an entry point that plays games. It raises `Halted` if its job is halted."""
    match, rules, bots, batch = packed
    with haltable(match):
        # Python hands over an array of one many times faster than the record in it.
        return call(game, function, match.base, rules.base, bots, batch.base, *arguments)
