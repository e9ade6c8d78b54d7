"""Writing files without ever leaving half of one."""

import os
import shutil
import stat
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from evenhand.sim.base.errors import InputError

# Matches the temporary names that files are first written to. A killed process leaves some behind.
TEMP_FILES = f".{'[0-9a-f]' * 32}.part"
_PATIENCE_SECONDS = 2
_RETRY_SECONDS = 0.05


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (a name that is too long is no error here)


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


def free_bytes(place: Path) -> int:
    """The free space on the disk of a file or folder, which need not exist yet."""
    return shutil.disk_usage(next(p for p in (place, *place.parents) if p.exists())).free


@contextmanager
def write_lock(place: Path, lock_file: Path) -> Iterator[None]:
    """Keep other writers out. The system frees the lock when the process ends, however it ends."""
    make_folder(lock_file.parent)
    lock = FileLock(lock_file, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{place} is being written by another process") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _temp_file(path: Path, data: bytes) -> Iterator[Path]:
    """A hidden file beside `path`, flushed to disk, with the permissions of the one it replaces."""
    temp = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with temp.open("xb") as file:
            with suppress(OSError):  # no such file yet, or a disk without permissions
                temp.chmod(path.stat().st_mode | stat.S_IWUSR)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield temp
    except OSError as error:
        if Path(error.filename or temp).match(TEMP_FILES):  # that name means nothing to the user
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        with suppress(OSError):
            temp.unlink()


def _retry(change: Callable[[], object], path: Path) -> None:
    """Retry a change briefly, since Windows refuses it while a virus scanner has the file open."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            change()
            return
        except PermissionError:
            if time.monotonic() >= deadline or not os.access(path.parent, os.W_OK):
                raise
            time.sleep(_RETRY_SECONDS)


def write_bytes(path: Path, data: bytes) -> None:
    """Write a file so that it appears whole or not at all, even across a power cut."""
    with _temp_file(path, data) as temp:
        _retry(partial(temp.replace, path), path)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def remove(path: Path) -> None:
    """Delete a file, if it exists."""
    _retry(partial(path.unlink, missing_ok=True), path)


def write_all(files: Mapping[Path, bytes]) -> None:
    """Write all or none. No file is touched until every one is on disk, under a temporary name."""
    with ExitStack() as stack:
        temps = {}
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            temps[path] = stack.enter_context(_temp_file(path, data))
        earlier = {path: path.read_bytes() for path in files if path.exists()}
        try:
            for path, temp in temps.items():
                _retry(partial(temp.replace, path), path)
        except BaseException:  # Ctrl-C, or a file that Windows has open in another program
            replaced = [path for path, temp in temps.items() if not temp.exists()]
            stack.close()  # to make room on the disk
            for path in replaced:
                if path in earlier:
                    write_bytes(path, earlier[path])
                else:
                    remove(path)
            raise
