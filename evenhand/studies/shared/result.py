"""What every command returns, and where it writes."""

import hashlib
import json
import time
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import pandas as pd

from evenhand.reports.render import data, markdown
from evenhand.reports.render.document import Document
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path, check_target, make_folder, write_bytes, write_text
from evenhand.sim.runs.folder import PAGE, Run, open_run
from evenhand.studies.shared.options import Place

DEFAULT_ROOT = Path("out")
# Beside the page.
MARKDOWN, JSON = "report.md", "report.json"
CHARTS, TABLES = "report-charts", "report-tables"
_CONTENTS = {CHARTS: "*.svg", TABLES: "*.csv"}
# Which command wrote the report, and a digest of each of its files.
_RECORD = ".report-files.json"


@dataclass(frozen=True, repr=False)
class Result:
    """`tables` are pandas tables by name, and `summary` is the answer in sentences."""

    game: str
    tables: dict[str, pd.DataFrame]
    _document: Document
    seed: int | None = None
    # What was written, by kind: "run", "report", and so on.
    files: dict[str, Path] = field(default_factory=dict)
    # The command's exit status.
    status: int = 0

    @property
    def summary(self) -> list[str]:
        said = self._document
        return said.notices + said.summary + said.doubts + said.asides + said.rulings

    def __repr__(self) -> str:
        return "\n".join([self._document.title, *self.summary, f"tables: {', '.join(self.tables)}"])

    def _as_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "seed": self.seed,
            "summary": self.summary,
            "files": {kind: str(path) for kind, path in self.files.items()},
            "tables": {name: data.json_rows(table) for name, table in self.tables.items()},
        }

    def _json(self) -> str:
        return json.dumps(self._as_json(), allow_nan=False)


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


def _report_files(folder: Path) -> dict[str, Path]:
    """All that are named like a report's, whoever wrote them."""
    paths = [folder / name for name in (PAGE, MARKDOWN, JSON)]
    paths += [path for name, glob in _CONTENTS.items() for path in (folder / name).glob(glob)]
    return {path.relative_to(folder).as_posix(): path for path in paths}


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


def _recorded(folder: Path) -> tuple[str | None, dict[str, str]]:
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        return record["command"], dict(record["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return None, {}


def _record(folder: Path, command: str, files: dict[str, bytes]) -> None:
    digests = {name: _digest(contents) for name, contents in files.items()}
    write_text(folder / _RECORD, json.dumps({"command": command, "files": digests}) + "\n")


def _untouched(folder: Path) -> set[Path]:
    """The files of a report that are still as they were written."""
    _, digests = _recorded(folder)
    return {
        path
        for name, path in _report_files(folder).items()
        if name in digests and path.is_file() and _digest(path.read_bytes()) == digests[name]
    }


def page_path(
    out: Place | None, game: str, command: str, overwrite: bool, renew: bool = False
) -> Path:
    """Where a study's page will go. Call it after checking all other input, and before any work.

    With `renew`, the command's own earlier report may be replaced, if it has not been edited.
    """
    folder = new_folder(game, command) if out is None else as_path(out)
    for name in _CONTENTS:
        if (folder / name).is_file():
            raise InputError(f"{folder / name} is a file, where a folder must go")
    author, digests = _recorded(folder)
    renews = renew and author == command
    ours = _untouched(folder) if renews else set()
    for name, path in _report_files(folder).items():
        if renews and name in digests and path.is_file() and not (overwrite or path in ours):
            raise InputError(f"{path} has been edited; move it, or pass --overwrite")
        if not renews or path.parent == folder:
            check_target(path, overwrite or path in ours)
    return folder / PAGE


def remove_report(folder: Path) -> None:
    """Files that were added or edited stay."""
    for path in _untouched(folder):
        path.unlink()
    if author := _recorded(folder)[0]:
        _record(folder, author, {})


def markdown_files(name: str, document: Document, command: str) -> dict[str, bytes]:
    written = markdown.Markdown(document, command, CHARTS)
    return {**written.pictures, name: written.text.encode()}


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, contents in files.items():
        make_folder((folder / name).parent)
        write_bytes(folder / name, contents)


_Result = TypeVar("_Result", bound=Result)


def write_report(result: _Result, path: Path, command: str, overwrite: bool = True) -> _Result:
    """Write the report in every form, and return the result with those among its `files`.

    Without `overwrite`, it replaces only untouched files of an earlier report.
    """
    from evenhand.reports.render import html

    folder = path.parent
    beside = {"markdown": MARKDOWN, "tables": TABLES, "json": JSON}
    files = {"report": path} | {kind: folder / name for kind, name in beside.items()}
    result = replace(result, files=files | result.files)
    # The slow part comes before an old report is touched.
    contents = {
        path.name: html.page(result._document, command).encode(),
        **markdown_files(MARKDOWN, result._document, command),
        **{f"{TABLES}/{n}.csv": data.csv_text(t).encode() for n, t in result.tables.items()},
        JSON: (result._json() + "\n").encode(),
    }
    ours = _untouched(folder)
    for name in contents:
        check_target(folder / name, overwrite or folder / name in ours)
    remove_report(folder)
    _record(folder, command, contents)
    write_files(folder, contents)
    return result


RunSource: TypeAlias = Place | Run | Result


def as_run(source: RunSource) -> Run:
    """A run, from its folder or from the result of `simulate`."""
    if isinstance(source, Result):
        if "run" not in source.files:
            raise InputError("this result has no run folder; `simulate` makes one")
        source = source.files["run"]
    return source if isinstance(source, Run) else open_run(source)
