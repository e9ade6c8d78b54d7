"""Run a game's module, and get the game that it declares."""

import importlib.util
import inspect
import linecache
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from evenhand.sim.authoring.building import build
from evenhand.sim.authoring.declaration import Game
from evenhand.sim.base.digests import digest
from evenhand.sim.base.errors import InputError, normalized
from evenhand.sim.base.import_tracking import tracking_imports
from evenhand.sim.base.names import label
from evenhand.sim.base.tracebacks import at_line, cause_of, last_line_in
from evenhand.sim.game import GameSpec

MAIN = "game.py"
_lock = threading.RLock()


def _declared_in(module: ModuleType, name: str) -> Game:
    """An instance of the author's class. `name` is for a game that does not give its own."""
    top = module.__name__.partition(".")[0]
    kinds = [v for v in vars(module).values() if inspect.isclass(v) and issubclass(v, Game)]
    own = [k for k in kinds if k.__module__.partition(".")[0] == top and not k.__subclasses__()]
    if len(own) != 1:
        raise InputError(
            f"{module.__file__} must have one class that derives from evenhand.authoring.Game, and "
            f"has {len(own)}"
        )
    declared: Game = own[0]()
    declared.name = normalized(getattr(declared, "name", name))
    if not declared.name.replace("_", "").isalnum():
        raise InputError(f"{module.__file__}: give the game a `name` of letters and digits")
    declared.title = getattr(declared, "title", label(declared.name))
    return declared


def game_in(module: ModuleType, name: str, address: str, files: Collection[Path] = ()) -> GameSpec:
    """A module's game. `address` finds it again; `files` are other files that its import read."""
    game = getattr(module, "GAME", None)
    if not isinstance(game, GameSpec):
        game = build(_declared_in(module, name), files)
    inside = f"{module.__package__}."
    modules = [each for key, each in list(sys.modules.items()) if key.startswith(inside)]
    game.address = address
    game.source_files = {*files, *(Path(each.__file__) for each in modules if each.__file__)}
    game.source_files |= {sheet.file for sheet in game.rules.sheets.values()}
    game.source_digest = game.read_source_digest()
    return game


@contextmanager
def _blaming(folder: Path | None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not (folder and (place := last_line_in(folder, error))):
            raise
        cause = cause_of(error)
        if isinstance(error, ModuleNotFoundError) and (folder / f"{error.name}.py").exists():
            cause = f"a file beside this one is imported with a dot: from .{error.name} import ..."
        raise at_line(*place, cause) from error


def from_folder(folder: Path) -> GameSpec:
    """Import a game's folder as a package named after its path, so that its rules pickle."""
    package = f"evenhand_game_{digest(bytes(folder))}"
    with _lock, _blaming(folder):
        for name in [name for name in sys.modules if name.partition(".")[0] == package]:
            del sys.modules[name]
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[package] = module_from_spec(spec)
        importlib.invalidate_caches()
        linecache.checkcache()
        # Python's own cache would miss an edit of the same length within a second.
        wrote, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            with tracking_imports(package) as files:
                module = importlib.import_module(f"{package}.{Path(MAIN).stem}")
        finally:
            sys.dont_write_bytecode = wrote
        return game_in(module, folder.name, str(folder), files)


def from_entry_point(point: Any, name: str) -> GameSpec:
    """Import a plug-in. Its entry point names a package with a game.py, that module or a class."""
    try:
        spec = importlib.util.find_spec(point.module.partition(".")[0])
        folders = (spec and spec.submodule_search_locations) or []
        if not folders:
            raise InputError(f"the plug-in {name!r} must be in a package: {point.value}")
        with _blaming(Path(folders[0])):
            module = importlib.import_module(point.module)
            if hasattr(module, "__path__") and not point.attr:
                module = importlib.import_module(f"{point.module}.{Path(MAIN).stem}")
            return game_in(module, name, name)
    except ImportError as error:
        raise InputError(f"the plug-in {name!r} cannot be imported: {error}") from None
