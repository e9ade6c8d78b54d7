"""Where a command writes. It is claimed before any work, and written whole or not at all."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TypeVar

from rich.filesize import decimal

from evenhand.execution.checkpoint import SUFFIX
from evenhand.requests.common import Place
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import (
    TEMP_FILES,
    as_path,
    check_target,
    free_bytes,
    make_folder,
    write_all,
    write_lock,
)
from evenhand.sim.base.shell import resume_line
from evenhand.study import report_files

DEFAULT_ROOT = Path("out")
# The free disk space needed for a report and for a single file, with margin for a checkpoint.
REPORT_BYTES = 3_000_000
FILE_BYTES = 200_000
_STUDY = "study"

AnyResult = TypeVar("AnyResult", bound=Result)


def new_folder(game: str, command: str) -> Path:
    """Make a folder under out/ that no other command has, even one started in the same second."""
    name = f"{game}-{command}-{time.strftime('%Y%m%d-%H%M%S')}"
    make_folder(DEFAULT_ROOT)
    folder, numbers = DEFAULT_ROOT / name, count(2)
    while True:
        try:
            folder.mkdir()
        except FileExistsError:
            folder = DEFAULT_ROOT / f"{name}-{next(numbers)}"
        else:
            return folder


def checkpoint_path(out: Path) -> Path:
    """Where the checkpoint for `out` goes: inside a folder, or beside a file."""
    return out / f"{_STUDY}{SUFFIX}" if out.is_dir() else Path(f"{out}{SUFFIX}")


def _check_room(place: Path, needed: int) -> None:
    if (free := free_bytes(place)) < needed:
        raise InputError(
            f"{place} needs about {decimal(needed)}, and its disk has {decimal(free)} free; make "
            "room, or write elsewhere"
        )


@contextmanager
def _lock(place: Path, file: Path) -> Iterator[None]:
    with write_lock(place, file):
        try:
            yield
        finally:
            with suppress(OSError):
                file.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


class Output(ExitStack):
    """Claims a command's output paths until its `with` block ends, and writes to them.

    A study that is `resumed` may have been stopped while writing, so its own files can be there.
    `inputs` are files that it reads, which stay even if they are part of a report that it replaces.
    """

    def __init__(
        self,
        game: str,
        command: str,
        overwrite: bool,
        resumed: bool = False,
        inputs: Sequence[Path] = (),
    ) -> None:
        super().__init__()
        self._game, self._command = game, command
        self._overwrite, self._resumed = overwrite, resumed
        self._inputs = inputs
        self._report: Path | None = None

    def claim_folder(self, out: Place | None) -> Path:
        folder = new_folder(self._game, self._command) if out is None else as_path(out)
        if out is None or not folder.exists():
            self.callback(_remove_if_empty, folder)
        self.enter_context(_lock(folder, folder / f".{_STUDY}.lock"))
        self._check_no_work_waits(folder)
        return folder

    def claim_report(self, out: Place | None, renew: bool = False) -> Path:
        """With `renew`, the command's own earlier report may be replaced, unless it was edited."""
        self._report = folder = self.claim_folder(out)
        report_files.check_free(folder, self._command, self._overwrite, renew or self._resumed)
        if self._resumed:
            for draft in [*folder.glob(TEMP_FILES), *folder.glob(f"report-*/{TEMP_FILES}")]:
                draft.unlink()
        _check_room(folder, REPORT_BYTES)
        return folder

    def claim_file(self, path: Path, room: int = FILE_BYTES) -> Path:
        check_target(path, overwrite=True)
        self.enter_context(_lock(path, path.with_name(f".{path.name}.lock")))
        self._check_no_work_waits(path)
        check_target(path, self._overwrite or self._resumed)
        _check_room(path, room)
        return path

    def _check_no_work_waits(self, place: Path) -> None:
        if checkpoint_path(place).exists() and not (self._overwrite or self._resumed):
            raise InputError(
                f"{place} has an unfinished study; go on with `{resume_line(place)}`, choose "
                "another --out, or pass --overwrite to start again"
            )

    def write(self, result: AnyResult, files: Mapping[Path, bytes] | None = None) -> AnyResult:
        """Write the report, if one was claimed, and `files`. An error carries the `result`."""
        try:
            return self._write(result, dict(files or {}))
        except (OSError, InputError) as error:
            vars(error)["result"] = replace(result, files={})
            error.add_note("no file was written or replaced")
            raise

    def _write(self, result: AnyResult, files: dict[Path, bytes]) -> AnyResult:
        if self._report is None:
            report_files.check_targets(files, set(), self._overwrite)
            write_all(files)
            return result
        result = replace(result, files=report_files.paths_in(self._report) | result.files)
        report_files.write_report(
            self._report, self._command, result, files, self._overwrite, self._inputs
        )
        return result
