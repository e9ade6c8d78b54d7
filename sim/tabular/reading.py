"""Read any spreadsheet file into grids."""

from collections.abc import Callable
from pathlib import Path

from evenhand.sim.base.errors import InputError
from evenhand.sim.tabular.delimited import read_delimited
from evenhand.sim.tabular.grid import Grid

_UNSUPPORTED = (".xls", ".xlsb", ".ods", ".fods", ".numbers", ".gsheet")
WORKBOOKS = (".xlsx", ".xlsm", *_UNSUPPORTED)
SPREADSHEETS = (".csv", ".tsv", *WORKBOOKS)


def read_grids(path: Path, meaning: Callable[[str], object], numbered: bool = False) -> list[Grid]:
    """Read a file's sheets. `meaning` recognises headings; `numbered` hides titles in messages."""
    suffix = path.suffix.lower()
    if suffix in _UNSUPPORTED:
        raise InputError(f"{path}: {suffix} files cannot be read; save it as .xlsx or .csv")
    if suffix not in WORKBOOKS:
        return [read_delimited(path, meaning)]
    from evenhand.sim.tabular.xlsx import read_xlsx  # openpyxl is slow to import

    return read_xlsx(path, numbered)
