"""The files that a request names, and a report's copies of them."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from evenhand.requests import REQUESTS
from evenhand.requests.common import Place
from evenhand.requests.fields import Request, fields_of
from evenhand.sim.base.errors import normalized
from evenhand.sim.base.files import as_path, is_file
from evenhand.sim.base.reading import file_title
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios import networks
from evenhand.sim.scenarios.bots import bot_names
from evenhand.study.options import as_list, split_names

# Each file's bytes, by its path as it was given.
Contents = dict[str, bytes]


def _files_in(value: object) -> Iterator[Path]:
    for each in as_list(value):
        if isinstance(each, str | os.PathLike):
            yield from filter(is_file, map(as_path, split_names(each)))


def _networks_beside(path: Path) -> list[Path]:
    return sorted(path.parent.glob(f"network-*{networks.SUFFIX}"))


def named_files(request: Request) -> list[Path]:
    """The input files that a request names. A new report never deletes one of them."""
    fields = (f for f in fields_of(type(request)) if f.is_positional or f.option.names_files)
    paths = [path for field in fields for path in _files_in(getattr(request, field.name))]
    return paths + [network for path in paths for network in _networks_beside(path)]


def read_named_files(request: Request, game: GameSpec) -> Contents:
    """Read the files that a report keeps copies of. Load them first, since that checks them."""
    fields = (field for field in fields_of(type(request)) if field.option.names_files)
    contents = {}
    for path in (path for field in fields for path in _files_in(getattr(request, field.name))):
        if normalized(str(path)) in bot_names(game):  # that is the bot, not a file of its name
            continue
        contents[str(path)] = text = path.read_bytes()
        # A learned bot's networks lie beside its file, which lists their hashes.
        for network in _networks_beside(path):
            if network.stem.removeprefix("network-").encode() in text:
                contents[str(network)] = network.read_bytes()
    return contents


class InputCopies:
    """Copies of the files that a study read, for command lines that must outlive the originals."""

    def __init__(self, contents: Contents, folder: Path) -> None:
        self._contents, self._folder = contents, folder
        self._copy_of: dict[str, Path] = {}
        # The copies to write: only those that were added, or that a command line names.
        self.files: dict[Path, bytes] = {}

    def add(self, name: str, contents: bytes) -> Path:
        """Add a copy, and return its path. It keeps `name`, which names its bot or variant."""
        path = self._folder / name
        if name.casefold() in (other.name.casefold() for other in self.files):
            path = self._folder / str(len(self.files) + 1) / name
        self.files[path] = contents
        return path

    def can_copy(self, file: Place) -> bool:
        return str(as_path(file)) in self._contents

    def _copy(self, word: str) -> str:
        path = as_path(word)
        if not self.can_copy(path):
            names = word.split(",")
            return ",".join(self._copy(name.strip()) for name in names) if "," in word else word
        if str(path) not in self._copy_of:
            copy = self.add(file_title(path) + path.suffix, self._contents[str(path)])
            self._copy_of[str(path)] = copy
            for other in map(Path, self._contents):
                if other.suffix == networks.SUFFIX and other.parent == path.parent:
                    self.files[copy.with_name(other.name)] = self._contents[str(other)]
        return str(self._copy_of[str(path)])

    def substitute(self, command: str, options: Mapping[str, Any]) -> dict[str, Any]:
        """A command's `options`, with each file that was read replaced by its copy."""
        changed = dict(options)
        for field in fields_of(REQUESTS[command]):
            if field.option.names_files and options.get(field.name):
                changed[field.name] = [
                    self._copy(str(each)) for each in as_list(options[field.name])
                ]
        return changed
