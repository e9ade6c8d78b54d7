"""Writing files without ever leaving half of one."""

import io
import os
import shutil
import stat
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import tenacity
from filelock import FileLock, Timeout

from evenhand.sim.base.errors import InputError

# The names that files are first written to. A killed process leaves some behind.
TEMP_FILES = f".{'[0-9a-f]' * 32}.part"
_PATIENCE_SECONDS = 2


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
    """On the disk of a file or folder, which need not exist yet."""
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
def _draft_of(path: Path, data: bytes) -> Iterator[Path]:
    """A hidden file beside `path`, safely on the disk, and as private as the one it replaces."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # no such file yet, or a disk without permissions
                draft.chmod(path.stat().st_mode | stat.S_IWUSR)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    except OSError as error:
        if Path(error.filename or draft).match(TEMP_FILES):  # which would mean nothing to the user
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def _patience(path: Path) -> tenacity.Retrying:
    """Windows refuses to replace or remove a file while a virus scanner has it open."""
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(
            lambda error: isinstance(error, PermissionError) and os.access(path.parent, os.W_OK)
        ),
        wait=tenacity.wait_exponential(0.01),
        stop=tenacity.stop_after_delay(_PATIENCE_SECONDS),
        reraise=True,
    )


def write_bytes(path: Path, data: bytes) -> None:
    """The file appears whole or not at all, also across a power cut."""
    with _draft_of(path, data) as draft:
        _patience(path)(draft.replace, path)


def remove(path: Path) -> None:
    """It need not exist."""
    _patience(path)(path.unlink, missing_ok=True)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


@contextmanager
def replacing(path: Path) -> Iterator[io.BytesIO]:
    """Yield a buffer to write to, which becomes `path` only once the block succeeds."""
    buffer = io.BytesIO()
    yield buffer
    write_bytes(path, buffer.getvalue())


def write_all(files: Mapping[Path, bytes]) -> None:
    """All or none. No file is touched until every one is on the disk, under a hidden name."""
    with ExitStack() as stack:
        drafts = {}
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = stack.enter_context(_draft_of(path, data))
        earlier = {path: path.read_bytes() for path in files if path.exists()}
        try:
            for path, draft in drafts.items():
                _patience(path)(draft.replace, path)
        except BaseException:  # Ctrl-C, or a file that Windows has open in another program
            moved = [path for path, draft in drafts.items() if not draft.exists()]
            stack.close()  # to make room
            _put_back(moved, earlier)
            raise


def _put_back(paths: list[Path], earlier: Mapping[Path, bytes]) -> None:
    for path in paths:
        if path in earlier:
            write_bytes(path, earlier[path])
        else:
            remove(path)
