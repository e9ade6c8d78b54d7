"""Keep machine code on disk: one file for each entry point.

numba's own cache misses a change in a callee's file or in the flags, runs damaged code, and starts
again in each environment. So files live in a per-user folder named by a hash of the sources and
the compiler, and each begins with a digest of its contents.
"""

import ast
import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import platformdirs
from numba.core import caching, compiler, registry, serialize

from evenhand.sim import core
from evenhand.sim.base.files import write_bytes
from evenhand.sim.core import engine
from evenhand.sim.game import Game

CACHE_VARIABLE = "EVENHAND_CACHE"
CORE = Path(core.__file__).parent
_DIGEST_BYTES = hashlib.sha256().digest_size


def cache_root() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("evenhand"))


def _imported_by(module: ModuleType, source: bytes) -> Iterator[str]:
    """Names, of which those that are modules have been loaded."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.__package__)
            yield from [base, *(f"{base}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def compiled_sources(game: Game) -> dict[str, bytes]:
    """The game's modules that its engine imports, by name. Its words are not among them."""
    game.bind_engine()
    sources, waiting = dict[str, bytes](), list(engine.modules_of(game.state_layout))
    while waiting:
        module = sys.modules.get(name := waiting.pop())
        path = Path(getattr(module, "__file__", None) or "")
        if module and name not in sources and path.is_relative_to(game.folder):
            sources[name] = path.read_bytes()
            waiting += _imported_by(module, sources[name])
    return sources


@cache
def cache_folder(game: Game) -> Path:
    """Where this game's compiled code goes. It need not exist, or be writable."""
    processor = registry.cpu_target.target_context.codegen().magic_tuple()
    tools = sys.implementation.cache_tag, numba.__version__, numba.config.BOUNDSCHECK, processor
    digest = hashlib.sha256(repr(tools).encode())
    for path in sorted(CORE.rglob("*.py")):
        digest.update(path.read_bytes())
    for _, source in sorted(compiled_sources(game).items()):
        digest.update(source)
    return cache_root() / f"{game.name}-{digest.hexdigest()[:16]}"


class CodeFile(caching.NullCache):  # type: ignore[misc]
    """Stands in for a dispatcher's cache. A file that is missing or damaged is only a miss."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def load_overload(self, _signature: Any, context: Any) -> Any:
        with suppress(OSError):
            contents = self.path.read_bytes()
            digest, code = contents[:_DIGEST_BYTES], contents[_DIGEST_BYTES:]
            if digest == hashlib.sha256(code).digest():
                context.refresh()
                return compiler.CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, _signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # addresses would not outlive the process
            code = serialize.dumps(result._reduce())
            with suppress(OSError):
                write_bytes(self.path, hashlib.sha256(code).digest() + code)
