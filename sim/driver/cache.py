"""Keep machine code on disk: one file for each unit of each game.

numba's own cache misses a change in a callee's file or in the flags, runs damaged code, and starts
again in each environment. So files live in a per-user folder, and are named by a hash of the code
that they were compiled from and of the compiler. Each begins with a digest of its contents.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import numba
import platformdirs
from filelock import FileLock

from evenhand.sim.base.files import write_bytes
from evenhand.sim.core import jit, linking, parts
from evenhand.sim.driver.units import Unit
from evenhand.sim.game import Game

CACHE_VARIABLE = "EVENHAND_CACHE"
_DIGEST_BYTES = hashlib.sha256().digest_size
_NAME_DIGITS = 16
_awaited: list[Path] = []


def cache_folder(game: Game) -> Path:
    """It need not exist, or be writable."""
    root = os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("evenhand")
    return Path(root) / game.name


def code_path(game: Game, unit: Unit, signatures: parts.Signatures) -> Path:
    tools = sys.implementation.cache_tag, numba.__version__, numba.config.BOUNDSCHECK
    compiler = [linking.file_digest(str(module.__file__)) for module in (jit, linking, parts)]
    source = linking.digest_of(game.program, list(unit.exports), frozenset(unit.imports))
    key = tools, parts.code_generator().magic_tuple(), compiler, source, [*signatures.values()]
    name = hashlib.sha256(repr(key).encode()).hexdigest()[:_NAME_DIGITS]
    return cache_folder(game) / f"{unit.name}-{name}.code"


def _read(path: Path) -> bytes | None:
    """A file that is missing or damaged is only a miss."""
    with suppress(OSError):
        contents = path.read_bytes()
        if contents[:_DIGEST_BYTES] == hashlib.sha256(code := contents[_DIGEST_BYTES:]).digest():
            return code
    return None


def is_compiling() -> bool:
    """Whether this process is making any code, or waiting for another that is."""
    return bool(_awaited)


def cached(path: Path, make: Callable[[], bytes]) -> bytes:
    if (code := _read(path)) is not None:
        return code
    with ExitStack() as stack:
        _awaited.append(path)
        stack.callback(_awaited.remove, path)
        with suppress(OSError):  # another process that is making it is worth waiting for
            stack.enter_context(FileLock(path.with_suffix(".lock")))
        if (code := _read(path)) is None:
            code = make()
            with suppress(OSError):
                write_bytes(path, hashlib.sha256(code).digest() + code)
    return code
