"""What every command returns, and where it writes."""

import time
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from evenhand.reports.document import Document
from evenhand.sim.errors import InputError
from evenhand.sim.files import as_path, check_target, write_text
from evenhand.sim.runs import PAGE, Run, open_run
from evenhand.studies.options import Place

DEFAULT_ROOT = Path("out")


@dataclass(frozen=True, repr=False)
class Result:
    """`tables` are pandas tables by name, and `summary` is the answer in sentences."""

    game: str
    tables: dict[str, pd.DataFrame]
    _document: Document
    seed: int | None = None
    # What was written, by kind: "run", "report", and so on.
    files: dict[str, Path] = field(default_factory=dict)

    @property
    def summary(self) -> list[str]:
        return self._document.notices + self._document.summary

    def __repr__(self) -> str:
        return "\n".join([self._document.title, *self.summary, f"tables: {', '.join(self.tables)}"])

    def _as_json(self) -> dict[str, Any]:
        tables = {
            name: table.astype(object).where(table.notna(), None).to_dict("records")
            for name, table in self.tables.items()
        }
        files = {kind: str(path) for kind, path in self.files.items()}
        return {
            "game": self.game,
            "seed": self.seed,
            "summary": self.summary,
            "files": files,
            "tables": tables,
        }


def new_folder(game: str, command: str) -> Path:
    """A name under out/ that nothing has yet."""
    name = f"{game}-{command}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (DEFAULT_ROOT / (name if n == 1 else f"{name}-{n}") for n in count(1))
    return next(folder for folder in names if not folder.exists())


def page_path(out: Place | None, game: str, command: str, overwrite: bool) -> Path:
    """Where a study's page will go. Call it after checking all other input, and before any work."""
    path = (new_folder(game, command) if out is None else as_path(out)) / PAGE
    check_target(path, overwrite)
    return path


def write_page(path: Path, document: Document, command: str) -> dict[str, Path]:
    from evenhand.reports import html

    write_text(path, html.page(document, command))
    return {"report": path}


RunSource: TypeAlias = Place | Run | Result


def as_run(source: RunSource) -> Run:
    """A run, from its folder or from the result of `simulate`."""
    if isinstance(source, Result):
        if "run" not in source.files:
            raise InputError("this result has no run folder; `simulate` makes one")
        source = source.files["run"]
    return source if isinstance(source, Run) else open_run(source)
