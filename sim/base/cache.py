"""Keep machine code and learned networks, which take long to make, in a folder of the user's.

Machine code is run, so nothing is read that another user could have put there. Each file begins
with a checksum of its name and contents.
"""

import hashlib
import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

from evenhand.sim.base.files import write_bytes

CACHE_VARIABLE = "EVENHAND_CACHE"
# Past this, the files that have gone unused for longest are dropped.
MAX_BYTES = 500_000_000
# EVENHAND_CACHE can name any folder, so only files with such names are ever deleted.
_OUR_FILE = re.compile(r"[a-z]+-[0-9a-f]{12,20}\.(code|network|npz)")
_DIGEST_BYTES = hashlib.sha256().digest_size
_being_made: list[Path] = []


def cache_root() -> Path:
    """The cache's folder, which need not exist or be writable."""
    return Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("evenhand"))


def _is_trusted(status: os.stat_result) -> bool:
    """Whether a file is ours or root's, and not open to all. Windows keeps caches private."""
    if os.name == "nt":
        return True
    is_open_to_all = status.st_mode & stat.S_IWOTH and not status.st_mode & stat.S_ISVTX
    return status.st_uid in (os.geteuid(), 0) and not is_open_to_all


def foreign_folder(folder: Path) -> Path | None:
    """A game's folder in the cache, or the cache itself, if it is another user's or open to all."""
    for each in (folder.parent, folder):
        with suppress(OSError):
            if not _is_trusted(each.stat()):
                return each
    return None


def open_folder(folder: Path) -> bool:
    """Make a game's folder in the cache, for this user alone. Returns whether it can be used."""
    if foreign_folder(folder):
        return False
    with suppress(OSError):
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
        if folder.stat().st_mode & stat.S_IWGRP:
            folder.chmod(0o700)
    return folder.is_dir() and not foreign_folder(folder)


def _checksum(path: Path, contents: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + contents).digest()


def read(path: Path) -> bytes | None:
    """A cached file's contents, or None if it is missing, damaged or another user's."""
    if not open_folder(path.parent):
        return None
    try:
        with path.open("rb") as file:
            if not _is_trusted(os.fstat(file.fileno())):
                return None
            checksum, contents = file.read(_DIGEST_BYTES), file.read()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)
    return contents if checksum == _checksum(path, contents) else None


def _kept_files(root: Path) -> Iterator[tuple[float, int, Path]]:
    for path in root.glob("*/*"):
        if _OUR_FILE.fullmatch(path.name):
            with suppress(OSError):  # another process may be trimming too
                status = path.stat()
                yield status.st_mtime, status.st_size, path


def _trim(root: Path) -> None:
    room = MAX_BYTES
    for _, size, path in sorted(_kept_files(root), reverse=True):
        room -= size
        if room < 0:
            path.unlink(missing_ok=True)
            path.with_suffix(".lock").unlink(missing_ok=True)


def write(path: Path, contents: bytes) -> None:
    """Store a file in the cache. Failure is ignored, since it only costs time."""
    if open_folder(path.parent):
        with suppress(OSError):
            write_bytes(path, _checksum(path, contents) + contents)
            _trim(path.parent.parent)


def is_compiling() -> bool:
    """Whether this process is making any code, or waiting for another that is."""
    return bool(_being_made)


def cached(path: Path, make: Callable[[], bytes]) -> bytes:
    """The file's contents. If it is missing, one process makes it while any others wait."""
    if (contents := read(path)) is not None:
        return contents
    with ExitStack() as stack:
        _being_made.append(path)
        stack.callback(_being_made.remove, path)
        if open_folder(path.parent):
            with suppress(OSError):
                stack.enter_context(FileLock(path.with_suffix(".lock")))
        if (contents := read(path)) is None:
            contents = make()
            write(path, contents)
    return contents
