"""What every command returns."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from evenhand.reports.render import data_files
from evenhand.reports.render.document import Document
from evenhand.sim.base.errors import InputError
from evenhand.sim.registry import GameSource
from evenhand.sim.runs.folder import Run, open_run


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
        return said.notices + said.summary + said.caveats + said.also_found + said.assumptions

    def __repr__(self) -> str:
        return "\n".join([self._document.title, *self.summary, f"tables: {', '.join(self.tables)}"])

    def _as_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "seed": self.seed,
            "summary": self.summary,
            "files": {kind: str(path) for kind, path in self.files.items()},
            "tables": {name: data_files.json_rows(table) for name, table in self.tables.items()},
        }

    def _json(self) -> str:
        return json.dumps(self._as_json(), allow_nan=False)


RunSource: TypeAlias = str | os.PathLike[str] | Run | Result


def as_run(source: RunSource, game: GameSource | None = None) -> Run:
    """A run, from its folder or from the result of `simulate`."""
    if isinstance(source, Result):
        if "run" not in source.files:
            raise InputError("this result has no run folder; `simulate` makes one")
        source = source.files["run"]
    return source if isinstance(source, Run) else open_run(source, game)
