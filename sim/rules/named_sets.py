"""Sets of changes that ship with a game, for `--with`: the files in its folder `with`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from evenhand.sim.base.errors import InputError, quoted, unknown
from evenhand.sim.base.reading import read_text
from evenhand.sim.game import GameSpec
from evenhand.sim.schema.merging import find_name

FOLDER = "with"

SetNames: TypeAlias = str | Iterable[str] | None


def set_files(game: GameSpec) -> dict[str, Path]:
    return {path.stem: path for path in sorted((game.folder / FOLDER).glob("*.toml"))}


def about_sets(game: GameSpec) -> dict[str, str]:
    """What each set is: the comment on its file's first line."""
    lines = {name: read_text(path).partition("\n")[0] for name, path in set_files(game).items()}
    return {name: line[1:].strip() if line[:1] == "#" else "" for name, line in lines.items()}


def find_sets(game: GameSpec, names: SetNames) -> dict[str, Path]:
    """Each named set's file, in the order given. Names may be joined by commas."""
    files, found = set_files(game), {}
    for text in [names] if isinstance(names, str) else names or []:
        for typed in text.split(","):
            if not files:
                raise InputError(f"--with: {game.title} has no named sets, so no {quoted(typed)}")
            name = find_name(typed, files, game.aliases)
            if name is None:
                raise InputError(f"--with: {unknown('set', typed.strip(), files)}")
            found[name] = files[name]
    return found
