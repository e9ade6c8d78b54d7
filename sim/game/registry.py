"""Find a game: one that ships, an installed plug-in, or a folder with a game.py."""

import copyreg
import importlib
import os
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, TypeAlias

from evenhand.sim.base.errors import InputError, normalized, quoted, unknown
from evenhand.sim.base.files import as_path
from evenhand.sim.base.reading import similar_path
from evenhand.sim.game import COMPONENTS, Game, importing

GROUP = "evenhand.games"
_CHANGES = "_redeclared"

GameSource: TypeAlias = str | os.PathLike[str] | Game

# The games of folders that this process was given, the latest last.
_folders: dict[Path, Game] = {}


def game_names() -> list[str]:
    """Those that ship."""
    return sorted(
        path.parent.name for path in Path(__file__).parents[1].glob(f"games/*/{COMPONENTS}")
    )


def _plug_ins() -> dict[str, EntryPoint]:
    return {normalized(point.name): point for point in entry_points(group=GROUP)}


def _portable(game: Game) -> Game:
    """A job for a cluster says only where its game is to be found."""
    copyreg.pickle(type(game), lambda own: (redeclared, (own.address, vars(own).get(_CHANGES))))
    return game


@cache
def _shipped(name: str) -> Game:
    module = importlib.import_module(f"evenhand.sim.games.{name}.game")
    return _portable(importing.game_in(module, name, name))


@cache
def _plug_in(name: str) -> Game:
    return _portable(importing.from_entry_point(_plug_ins()[name], name))


def _installed(name: str) -> Game | None:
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


def _in_folder(folder: Path) -> Game:
    """Read again if it was edited."""
    game = _folders.pop(folder, None)
    if game is None or game.source_digest != game.read_source_digest():
        game = _portable(importing.from_folder(folder))
        if game.name in game_names():
            raise InputError(
                f"{folder}: {game.name!r} is a game that ships; give yours another name"
            )
    _folders[folder] = game
    return game


def find_game(source: GameSource) -> Game:
    """As a user names it. A folder's code is run."""
    if isinstance(source, Game):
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


def redeclared(source: GameSource, changes: dict[str, Any] | None) -> Game:
    """The game, or a copy of it with these attributes."""
    game = find_game(source)
    if not changes:
        return game
    copy = object.__new__(type(game))
    vars(copy).update(vars(game) | changes | {_CHANGES: changes})
    return copy


def stored_game(name: str, given: GameSource | None = None) -> Game:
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


def folder_of(game: Game) -> str | None:
    """As a command must be given it; None for a game that is found by its name."""
    if game.address == game.name:
        return None
    near = Path(game.address).is_relative_to(Path.cwd())
    typed = os.path.relpath(game.address) if near else game.address
    return os.path.join(os.curdir, typed) if _installed(normalized(typed)) else typed  # noqa: PTH118 (keeps the dot)


def typed_game(game: Game) -> str:
    return folder_of(game) or game.name
