"""Compile game-blind entry points for one game, and keep the result on disk.

numba's own cache notices neither a change in a callee's file nor a change of flags. So the cache
lives in a per-user folder named by a hash of all the engine's sources and those flags.
"""

import hashlib
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import platformdirs

from evenhand.sim.core.jit import OPTIONS
from evenhand.sim.files import write_bytes
from evenhand.sim.game import Game
from evenhand.sim.halting import haltable
from evenhand.sim.scenario import Packed

CACHE_VARIABLE = "EVENHAND_CACHE"

_lock = threading.Lock()
_ready: dict[tuple[str, Callable[..., Any]], Any] = {}


@cache
def cache_folder(game: Game) -> Path | None:
    """Where this game's compiled code goes, or None if nowhere can be written."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for folder in (Path(__file__).parent / "core", game.folder):
        for source in sorted(folder.rglob("*.py")):
            digest.update(source.read_bytes())
    try:
        root = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("evenhand"))
        folder = root / f"{game.name}-{digest.hexdigest()[:16]}"
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        return None
    return folder


def _dispatcher(game: Game, function: Callable[..., Any], folder: Path | None) -> Any:
    # Each game gets its own copy under its own name, so that cached symbols cannot collide.
    twin = FunctionType(function.__code__, function.__globals__, function.__name__)
    twin.__qualname__ = f"{function.__name__}_{game.name}"
    dispatcher = numba.njit(nogil=True, **OPTIONS)(twin)
    if folder is not None:
        users_own, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = users_own
    return dispatcher


def _seals(dispatcher: Any) -> Iterator[tuple[Path, Path, bytes]]:
    """Each file of an entry point's machine code, where its digest is kept, and that digest."""
    if dispatcher.stats.cache_path is not None:
        for code in Path(dispatcher.stats.cache_path).glob(f"*.{dispatcher.__qualname__}-*.nbc"):
            yield code, code.with_suffix(".sha256"), hashlib.sha256(code.read_bytes()).digest()


def _load_or_compile(dispatcher: Any, signature: tuple[Any, ...]) -> None:
    # numba would run machine code that was damaged in place.
    for code, seal, digest in _seals(dispatcher):
        if seal.exists() and seal.read_bytes() != digest:
            code.unlink(missing_ok=True)
    try:
        dispatcher.compile(signature)
    except OSError:
        if not dispatcher.signatures:  # or else only saving it failed
            raise
    with suppress(OSError):
        for _, seal, digest in _seals(dispatcher):
            if dispatcher.stats.cache_misses or not seal.exists():
                write_bytes(seal, digest)


def _compile(game: Game, function: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    game.bind_engine()
    folder = cache_folder(game)
    try:
        dispatcher = _dispatcher(game, function, folder)
        _load_or_compile(dispatcher, signature)
    except numba.core.errors.NumbaError:
        raise
    except Exception:
        # A damaged or full cache can fail in any way. It is only a cache: clear it and go on.
        if folder is None:
            raise
        shutil.rmtree(folder, ignore_errors=True)
        try:
            dispatcher = _dispatcher(game, function, folder)
            _load_or_compile(dispatcher, signature)
        except Exception:
            dispatcher = _dispatcher(game, function, None)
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
    with haltable(packed.match):
        return call(game, function, *packed, *arguments)
