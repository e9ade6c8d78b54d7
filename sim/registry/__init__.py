"""Find a game: one that ships, an installed plug-in, or a folder with a game.py."""

import copyreg
import importlib
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TypeAlias

from evenhand.sim.base.errors import InputError, normalized, quoted, unknown
from evenhand.sim.base.files import as_path
from evenhand.sim.base.reading import similar_path
from evenhand.sim.game import COMPONENTS, GameSpec
from evenhand.sim.registry import importing

GROUP = "evenhand.games"

GameSource: TypeAlias = str | os.PathLike[str] | GameSpec

# The games that this process has loaded from folders, the most recent last.
_folders: dict[Path, GameSpec] = {}


def game_names() -> list[str]:
    """The names of the built-in games."""
    return sorted(
        path.parent.name for path in Path(__file__).parents[1].glob(f"games/*/{COMPONENTS}")
    )


def _plug_ins() -> dict[str, EntryPoint]:
    return {normalized(point.name): point for point in entry_points(group=GROUP)}


@cache
def _shipped(name: str) -> GameSpec:
    module = importlib.import_module(f"evenhand.sim.games.{name}.game")
    return importing.game_in(module, name, name)


@cache
def _plug_in(name: str) -> GameSpec:
    return importing.from_entry_point(_plug_ins()[name], name)


def _installed(name: str) -> GameSpec | None:
    if name in game_names():
        return _shipped(name)
    return _plug_in(name) if name in _plug_ins() else None


def _folder_at(source: str | os.PathLike[str]) -> Path | None:
    path = as_path(source)
    folder = path.parent if path.name == importing.MAIN else path
    return folder.resolve() if os.path.isfile(folder / importing.MAIN) else None  # noqa: PTH113 (no errors)


def is_game(source: str | os.PathLike[str]) -> bool:
    return normalized(os.fspath(source)) in (*game_names(), *_plug_ins()) or bool(
        _folder_at(source)
    )


def _in_folder(folder: Path) -> GameSpec:
    """The game in a folder, imported again if it was edited."""
    game = _folders.pop(folder, None)
    if game is None or game.source_digest != game.read_source_digest():
        game = importing.from_folder(folder)
        if game.name in game_names():
            raise InputError(
                f"{folder}: {game.name!r} is a game that ships; give yours another name"
            )
    _folders[folder] = game
    return game


def find_game(source: GameSource) -> GameSpec:
    """The game that a user names, by its name or its folder. This runs a folder's code."""
    if isinstance(source, GameSpec):
        return source
    if isinstance(source, str) and (game := _installed(normalized(source))):
        return game
    if folder := _folder_at(source):
        return _in_folder(folder)
    if isinstance(source, str) and as_path(source).name == source and not os.path.isdir(source):  # noqa: PTH112
        raise InputError(unknown("game", source, [*game_names(), *_plug_ins()]))
    if as_path(source).exists():
        raise InputError(f"{source} is not a game's folder: it has no {importing.MAIN}")
    raise InputError(f"{source}: no such folder{similar_path(as_path(source))}")


def with_columns(source: GameSource, sources: Mapping[str, str], dealt: str) -> GameSpec:
    """The game, or else a copy that has the score sources and the dealt noun of its older logs."""
    game = find_game(source)
    if (list(sources), dealt) == (list(game.logs.sources), game.rules.dealt):
        return game
    logs, rules = replace(game.logs, sources=sources), replace(game.rules, dealt=dealt)
    return replace(game, logs=logs, rules=rules)


# A game is pickled as its address, so a cluster's worker loads its own copy of the code.
copyreg.pickle(
    GameSpec, lambda game: (with_columns, (game.address, game.logs.sources, game.rules.dealt))
)


def stored_game(name: str, given: GameSource | None = None) -> GameSpec:
    """The game that a file names. The name is never taken for a path, so a file can run no code."""
    if given is not None:
        if (game := find_game(given)).name != name:
            raise InputError(f"it is for the game {quoted(name)}, not {game.name!r}")
        return game
    met = (folder for folder, game in reversed(_folders.items()) if game.name == name)
    if folder := next(met, None):
        return _in_folder(folder)
    if found := _installed(normalized(name)):
        return found
    raise InputError(
        f"it is for the game {quoted(name)}, which is not installed; give that game's folder with "
        "--game"
    )


def folder_of(game: GameSpec) -> str | None:
    """A game's folder as typed in a command, or None for a game that is found by its name."""
    if game.address == game.name:
        return None
    near = Path(game.address).is_relative_to(Path.cwd())
    typed = os.path.relpath(game.address) if near else game.address
    return os.path.join(os.curdir, typed) if _installed(normalized(typed)) else typed  # noqa: PTH118 (keeps the dot)


def typed_game(game: GameSpec) -> str:
    return folder_of(game) or game.name
