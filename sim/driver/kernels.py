"""Compile the game-blind entry points for one game, and call them."""

import hashlib
import inspect
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from types import FunctionType
from typing import Any

import numba
from filelock import FileLock

from evenhand.sim.base.errors import InputError
from evenhand.sim.core.jit import OPTIONS
from evenhand.sim.core.network.choosing import learned_move
from evenhand.sim.driver.cache import CodeFile, cache_folder
from evenhand.sim.driver.halting import haltable
from evenhand.sim.game import Game
from evenhand.sim.scenario import Packed

_lock = threading.Lock()
_ready: dict[tuple[str, Callable[..., Any]], Any] = {}


def _compile(
    game: Game, function: Callable[..., Any], signature: tuple[Any, ...], **options: Any
) -> Any:
    if numba.config.DISABLE_JIT:
        raise InputError("games are played by compiled code; unset NUMBA_DISABLE_JIT")
    game.bind_engine()
    # Each game gets its own copy under its own name, so that cached symbols cannot collide.
    twin = FunctionType(function.__code__, function.__globals__, function.__name__)
    twin.__qualname__ = f"{function.__name__}_{game.name}"
    dispatcher = numba.njit(**(OPTIONS | options))(twin)
    # The function may lie outside the core, and a record's layout outside the game's engine.
    source = hashlib.sha256(f"{inspect.getsource(function)}{signature}".encode())
    path = cache_folder(game) / f"{function.__name__}-{source.hexdigest()[:8]}.code"
    dispatcher._cache = CodeFile(path)
    with ExitStack() as stack:
        with suppress(OSError):  # another process that is compiling it is worth waiting for
            stack.enter_context(FileLock(path.with_suffix(".lock")))
        dispatcher.compile(signature)
    # Straight to the one signature, since working out records' types costs more than a short call.
    return dispatcher.overloads[signature]


def _code(game: Game, function: Callable[..., Any], arguments: Any, **options: Any) -> Any:
    """The first use compiles it for these arguments, or loads it from disk."""
    if (game.name, function) not in _ready:
        with _lock:
            if (game.name, function) not in _ready:
                signature = tuple(map(numba.typeof, arguments))
                _ready[game.name, function] = _compile(game, function, signature, **options)
    return _ready[game.name, function]


def call(game: Game, function: Callable[..., Any], *arguments: Any) -> Any:
    """Run an entry point, without the GIL."""
    return _code(game, function, arguments, nogil=True).entry_point(*arguments)


def address_of(game: Game, chooser: Callable[..., int], packed: Packed) -> int:
    """For `jit.call_at`: where a function lies that takes a match, its rules and a bot."""
    records = packed.match, packed.rules, packed.bots[0]
    code = _code(game, chooser, records, no_cfunc_wrapper=False)
    return int(code.library.get_pointer_to_function(code.fndesc.llvm_cfunc_wrapper_name))


def play(game: Game, function: Callable[..., Any], packed: Packed, *arguments: Any) -> Any:
    """As `call`, for an entry point that plays games. It raises `Halted` if its job is halted."""
    match, rules, bots, batch = packed
    if not match["learned_move"] and bots["network"].any():
        match["learned_move"] = address_of(game, learned_move, packed)
    with haltable(match):
        # Python hands over an array of one many times faster than the record in it.
        return call(game, function, match.base, rules.base, bots, batch.base, *arguments)
