"""Writing files without ever leaving half of one."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evenhand.sim.base.errors import InputError

# The names that `replacing` writes to. A killed process leaves one behind.
DRAFTS = f".{'[0-9a-f]' * 32}.part"


def as_path(place: str | os.PathLike[str]) -> Path:
    """A path as a user means it: `~` is the home folder, also where no shell has expanded it."""
    return Path(os.path.expanduser(place))  # noqa: PTH111 (this one never raises)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as a folder ({error.strerror})") from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"{folder}: not writable")


def check_target(path: Path, overwrite: bool) -> None:
    """Refuse, before any work is done, a file that could not or should not be written."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; choose another name, or pass --overwrite")
    make_folder(path.parent)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden name to write to, which becomes `path` only once the block succeeds."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, data: bytes) -> None:
    try:
        with replacing(path) as draft:
            draft.write_bytes(data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # not the draft's name
