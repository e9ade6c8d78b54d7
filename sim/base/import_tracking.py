"""Note which of a user's own files an import reads, so that an edit to any of them is noticed."""

import os
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = __name__.partition(".")[0]
# The files opened so far, by the id of each thread that is in a tracked import.
_opened: dict[int, list[str]] = {}
# The user's modules that a tracked import brought in.
tracked_modules: set[str] = set()


@cache
def _listen() -> None:
    """Add the audit hook that notes opened files. It cannot be removed, so it is added once."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (opened := _opened.get(threading.get_ident())) is not None:
            path, mode, _ = arguments
            if mode == "r" and not isinstance(path, int):
                opened.append(os.fsdecode(path))

    sys.addaudithook(note)


def _is_own(file: Path) -> bool:
    installed = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    is_installed = any(file.is_relative_to(Path(folder).resolve()) for folder in installed)
    return file.is_file() and not is_installed


@contextmanager
def tracking_imports(package: str) -> Iterator[set[Path]]:
    """Collect the data files and other modules that importing a package reads.

    The set is filled once the block ends. Those modules are imported afresh each time.
    """
    _listen()
    while tracked_modules:
        sys.modules.pop(tracked_modules.pop(), None)
    before = set(sys.modules)
    files: set[Path] = set()
    _opened[threading.get_ident()] = []
    try:
        yield files
    finally:
        opened = _opened.pop(threading.get_ident())
        read = (Path(name).resolve() for name in opened)
        files |= {file for file in read if file.suffix not in (".py", ".pyc") and _is_own(file)}
        for name in set(sys.modules) - before:
            file = Path(getattr(sys.modules[name], "__file__", None) or "").resolve()
            is_other = name.partition(".")[0] not in (_PACKAGE, package)
            if is_other and file.suffix == ".py" and _is_own(file):
                files.add(file)
                tracked_modules.add(name)
