"""What every command returns, and where it writes."""

import json
import time
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import pandas as pd

from evenhand.reports import data, markdown
from evenhand.reports.document import Document
from evenhand.sim.errors import InputError
from evenhand.sim.files import as_path, check_target, make_folder, write_bytes, write_text
from evenhand.sim.runs import PAGE, Run, open_run
from evenhand.studies.options import Place

DEFAULT_ROOT = Path("out")
# Beside the page.
MARKDOWN, JSON = "report.md", "report.json"
CHARTS, TABLES = "report-charts", "report-tables"
_CONTENTS = {CHARTS: "*.svg", TABLES: "*.csv"}
_HEAD_BYTES = 400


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


def page_path(out: Place | None, game: str, command: str, overwrite: bool) -> Path:
    """Where a study's page will go. Call it after checking all other input, and before any work."""
    folder = new_folder(game, command) if out is None else as_path(out)
    for name in (PAGE, MARKDOWN, JSON):
        check_target(folder / name, overwrite)
    for name, pattern in _CONTENTS.items():
        if (folder / name).is_file():
            raise InputError(f"{folder / name} is a file, where a folder must go")
        for path in (folder / name).glob(pattern):
            check_target(path, overwrite)
    return folder / PAGE


def written_by(folder: Path, command: str) -> bool:
    """Whether the folder has a report from that command, and from no other hand."""
    from evenhand.reports import html

    def opens_with(name: str, mark: str) -> bool:
        with (folder / name).open("rb") as file:
            return mark.encode() in file.read(_HEAD_BYTES)

    marks = {PAGE: html.generator(command), MARKDOWN: markdown.generator(command)}
    found = [opens_with(name, mark) for name, mark in marks.items() if (folder / name).is_file()]
    return bool(found) and all(found)


def remove_report(folder: Path) -> None:
    for name in (PAGE, MARKDOWN, JSON):
        (folder / name).unlink(missing_ok=True)
    for name, pattern in _CONTENTS.items():
        for path in (folder / name).glob(pattern):
            path.unlink()


def write_markdown(path: Path, document: Document, command: str) -> None:
    written = markdown.Markdown(document, command, CHARTS)
    for name, picture in written.pictures.items():
        make_folder(path.with_name(CHARTS))
        write_bytes(path.parent / name, picture)
    write_text(path, written.text)


_Result = TypeVar("_Result", bound=Result)


def published(result: _Result, path: Path, command: str) -> _Result:
    """Write the report in every form, and return the result with those among its `files`."""
    from evenhand.reports import html

    folder = path.parent
    beside = {"markdown": MARKDOWN, "tables": TABLES, "json": JSON}
    files = {"report": path} | {kind: folder / name for kind, name in beside.items()}
    result = replace(result, files=files | result.files)
    page = html.page(result._document, command)  # the slow part, before an old report is touched
    remove_report(folder)
    write_text(path, page)
    write_markdown(folder / MARKDOWN, result._document, command)
    make_folder(folder / TABLES)
    for name, table in result.tables.items():
        write_text(folder / TABLES / f"{name}.csv", data.csv_text(table))
    write_text(folder / JSON, result._json() + "\n")
    return result


RunSource: TypeAlias = Place | Run | Result


def as_run(source: RunSource) -> Run:
    """A run, from its folder or from the result of `simulate`."""
    if isinstance(source, Result):
        if "run" not in source.files:
            raise InputError("this result has no run folder; `simulate` makes one")
        source = source.files["run"]
    return source if isinstance(source, Run) else open_run(source)
