"""The files of a report. Only those that it wrote, and that nobody has edited, are ever deleted."""

import hashlib
import json
from collections.abc import Mapping, Sequence, Set
from pathlib import Path

from evenhand.reports.render import data_files, markdown
from evenhand.reports.render.document import Document
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import check_target, remove, write_all, write_text
from evenhand.sim.migrations import upgrade_report_digests

PAGE, MARKDOWN, JSON = "report.html", "report.md", "report.json"
CHARTS, TABLES, INPUTS = "report-charts", "report-tables", "report-inputs"
GAMES = "report-games"
_CONTENTS = {GAMES: "*.html", CHARTS: "*.svg", TABLES: "*.csv", INPUTS: "**/*"}
# Which command wrote the report, and a digest of each of its files.
_RECORD = ".report-files.json"


def paths_in(folder: Path) -> dict[str, Path]:
    """A report's paths by kind, for `Result.files`."""
    names = {"report": PAGE, "markdown": MARKDOWN, "tables": TABLES, "json": JSON}
    return {kind: folder / name for kind, name in names.items()}


def _candidates(folder: Path) -> dict[str, Path]:
    """The paths in `folder` that are named like a report's files, whoever wrote them."""
    paths = [folder / name for name in (PAGE, MARKDOWN, JSON)]
    paths += [
        p for name, glob in _CONTENTS.items() for p in (folder / name).glob(glob) if p.is_file()
    ]
    return {path.relative_to(folder).as_posix(): path for path in paths}


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


def _read_record(folder: Path) -> tuple[str | None, dict[str, str]]:
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        return record["command"], dict(record["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return None, {}


def _record_text(command: str, files: Mapping[str, bytes]) -> str:
    digests = {name: _digest(contents) for name, contents in files.items()}
    return json.dumps({"command": command, "files": digests}) + "\n"


def author_of(folder: Path) -> str | None:
    """The command whose report is there."""
    return _read_record(folder)[0]


def _untouched_files(folder: Path) -> set[Path]:
    """The files that a report wrote, its brief included, and that nobody has edited since."""
    _, digests = _read_record(folder)

    def is_untouched(name: str, path: Path) -> bool:
        return name in digests and path.is_file() and _digest(path.read_bytes()) == digests[name]

    if is_untouched(JSON, folder / JSON):
        digests = upgrade_report_digests(folder / JSON, digests)
    named = {path.name: path for path in folder.iterdir()} | _candidates(folder)
    return {path for name, path in named.items() if is_untouched(name, path)}


def check_free(folder: Path, command: str, overwrite: bool, renew: bool) -> None:
    """Raise `InputError` if a report in `folder` would replace files without permission.

    `renew` lets a command replace its own earlier report without --overwrite, unless it was edited.
    """
    for name in _CONTENTS:
        if (folder / name).is_file():
            raise InputError(f"{folder / name} is a file, where a folder must go")
    author, digests = _read_record(folder)
    renews = renew and author == command  # the report there is this command's own
    ours = _untouched_files(folder) if renews else set()  # its unedited files, safe to replace
    for name, path in _candidates(folder).items():
        if renews and name in digests and path.is_file() and not (overwrite or path in ours):
            raise InputError(f"{path} has been edited; move it, or pass --overwrite")
        if not renews or path.parent == folder:
            check_target(path, overwrite or path in ours)


def check_targets(files: Mapping[Path, bytes], ours: Set[Path], overwrite: bool) -> None:
    """Check again just before writing, as files can appear meanwhile. `ours` may be replaced."""
    for path, contents in files.items():
        is_same = path.is_file() and path.read_bytes() == contents
        check_target(path, overwrite or is_same or path in ours)


def _remove_all_but(inputs: Sequence[Path], paths: Set[Path]) -> None:
    """Delete `paths`, except inputs: a study may be reading the patch of an earlier brief."""
    kept = {path.resolve() for path in inputs}
    for path in paths:
        if path.resolve() not in kept:
            remove(path)


def remove_report(folder: Path, inputs: Sequence[Path]) -> None:
    """Delete a report's files, except inputs and any that were added or edited."""
    _remove_all_but(inputs, _untouched_files(folder))
    if author := author_of(folder):
        write_text(folder / _RECORD, _record_text(author, {}))


def _as_bytes(text: str) -> bytes:
    """Encode leniently, since the text can quote a file name that is not valid Unicode."""
    return text.encode(errors="replace")


def markdown_files(name: str, document: Document, command: str) -> dict[str, bytes]:
    written = markdown.Markdown(document, command, CHARTS)
    return {**written.pictures, name: _as_bytes(written.text)}


def write_report(
    folder: Path,
    command: str,
    result: Result,
    others: Mapping[Path, bytes],
    overwrite: bool,
    inputs: Sequence[Path],
) -> None:
    """Write the report in every format, and `others`. If that fails, an earlier one stays whole."""
    from evenhand.reports.render import html

    within = [p for p in others if p.parent == folder or p.is_relative_to(folder / INPUTS)]
    contents = {
        **{path.relative_to(folder).as_posix(): others[path] for path in within},
        **{
            f"{TABLES}/{n}.csv": _as_bytes(data_files.csv_text(t)) for n, t in result.tables.items()
        },
        **markdown_files(MARKDOWN, result._document, command),
        **{c.link: c.page for s in result._document.every_section() for c in s.commands if c.link},
        JSON: _as_bytes(result._json() + "\n"),
        PAGE: _as_bytes(html.page(result._document, command)),
    }
    files = {folder / name: each for name, each in contents.items()} | dict(others)
    ours = _untouched_files(folder)
    check_targets(files, ours, overwrite)
    write_all({folder / _RECORD: _record_text(command, contents).encode()} | files)
    _remove_all_but(inputs, ours - files.keys())
