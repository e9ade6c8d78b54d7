"""What `[sheets]` in components.toml says: where each table's rows are."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from evenhand.sim.base.errors import InputError, quoted, unknown
from evenhand.sim.tabular.reading import SPREADSHEETS

SHEETS = "sheets"
_OPTIONS = ("file", "sheet", "name", "where")


@dataclass(frozen=True)
class SheetSource:
    table: str
    file: Path
    # A workbook's sheet, and the heading of the column of names. Both are found if not given.
    sheet: str = ""
    name: str = ""
    # By heading, the values of which a row must have one.
    where: Mapping[str, list[str]] = field(default_factory=dict)


def names_files(declared: object) -> bool:
    """Whether `[sheets]` lists files. A game can also have components that are called sheets."""
    if not isinstance(declared, dict):
        return False
    files = (each.get("file") if isinstance(each, dict) else each for each in declared.values())
    return any(isinstance(file, str) and "." in file for file in files)


def _source(table: str, given: Any, folder: Path) -> SheetSource:
    options = dict(given) if isinstance(given, dict) else {"file": given}
    where = options.pop("where", {})
    for name, value in options.items():
        if name not in _OPTIONS:
            raise InputError(unknown("key", name, _OPTIONS))
        if not isinstance(value, str):
            raise InputError(f"{name} must be text in quotes, not {quoted(value)}")
    file = PureWindowsPath(options.pop("file", "")).as_posix()
    if not file.lower().endswith(SPREADSHEETS):
        raise InputError('this needs a .csv, .tsv or .xlsx file, as in cards = "cards.csv"')
    if not isinstance(where, dict):
        raise InputError('where is a table, such as { type = "action" }')
    wanted = {
        heading: [str(each) for each in (values if isinstance(values, list) else [values])]
        for heading, values in where.items()
    }
    return SheetSource(table, folder / file, where=wanted, **options)


def sources_in(declared: Mapping[str, Any], components: Path) -> list[SheetSource]:
    sources = []
    for table, given in declared.items():
        try:
            sources.append(_source(table, given, components.parent))
        except InputError as error:
            raise InputError(f"{components}: {SHEETS}.{table}: {error}") from None
    return sources
