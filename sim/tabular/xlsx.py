"""Read the sheets of an xlsx file into grids."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.worksheet.cell_range import CellRange

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.reading import read_bytes
from evenhand.sim.tabular.archive import repack, unpack
from evenhand.sim.tabular.grid import UNSAVED, Cell, Grid, check_extent

MAX_SHEETS = 50

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
# openpyxl's `data_type` of a formula, of one whose result is empty text, of an error and of a date.
_FORMULA, _EMPTY_RESULT, _ERROR, _DATE = "f", "str", "e", "d"


def read_xlsx(path: Path, numbered: bool = False) -> list[Grid]:
    """With `numbered`, messages call a sheet by its number and keep its title private."""
    data = read_bytes(path)
    try:
        # openpyxl warns of features that it would not save again, and prints some of its errors.
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            return _grids(path, unpack(path, data), numbered)
    except InputError:
        raise
    except Exception as error:  # damage surfaces as almost any type, from zlib, expat or openpyxl
        raise InputError(
            f"{path}: not a readable .xlsx workbook; it is damaged, has a password, "
            "or is in another format"
        ) from error


def _grids(path: Path, parts: dict[str, bytes], numbered: bool) -> list[Grid]:
    # One load gives either the formulas or their saved results, and it takes both to tell an
    # empty cell from a formula that was never calculated.
    saved, typed = (
        load_workbook(repack(parts), read_only=True, data_only=results, keep_links=False)
        for results in (True, False)
    )
    if len(saved.worksheets) > MAX_SHEETS:
        raise InputError(f"{path}: more than the limit of {MAX_SHEETS} sheets")
    sheets: list[tuple[Any, Any]] = list(zip(saved.worksheets, typed.worksheets, strict=True))
    grids = []
    for number, (results, formulas) in enumerate(sheets, start=1):
        place = f"{path}, sheet {number if numbered else results.title}"
        grid = Grid.of(results.title, place, _cells(results, formulas, place))
        # Read-only mode, which alone copes with any sheet, does not report merged cells.
        merged = _MERGED.findall(parts[results._worksheet_path])
        grids.append(Grid.of(grid.title, place, _unmerged(grid, merged)))
    return grids


def _cells(results: Any, formulas: Any, place: str) -> Iterator[Cell]:
    for sheet in (results, formulas):
        sheet.reset_dimensions()  # the size that a sheet claims can be far off, either way
    for row, (saved, typed) in enumerate(zip(results.rows, formulas.rows, strict=True), start=1):
        check_extent(place, row, len(saved))
        for column, (result, formula) in enumerate(zip(saved, typed, strict=True), start=1):
            if result.value is not None:
                yield _filled(Cell(place, row, column), result)
            elif formula.data_type == _FORMULA and result.data_type != _EMPTY_RESULT:
                yield Cell(place, row, column, flaw=UNSAVED)


def _filled(cell: Cell, result: Any) -> Cell:
    if result.data_type == _ERROR:
        return replace(cell, flaw=f"holds the error {result.value}")
    if result.data_type == _DATE:
        flaw = "holds a date or a time; format the cell as text and retype it"
        return replace(cell, flaw=flaw, moment=str(result.value))
    return replace(cell, value=result.value)


def _unmerged(grid: Grid, merged: list[bytes]) -> Iterator[Cell]:
    """A merged cell counts in each of its rows. Only a number counts in each of its columns too."""
    cells = {(cell.row, cell.column): cell for row in grid.rows for cell in row.cells.values()}
    yield from cells.values()
    for area in (CellRange(reference.decode()) for reference in merged):
        if first := cells.get((area.min_row, area.min_col)):
            rows = range(area.min_row, min(area.max_row, grid.rows[-1].number) + 1)
            last = area.min_col if isinstance(first.value, str) else area.max_col
            for row, column in product(rows, range(area.min_col, last + 1)):
                yield replace(first, row=row, column=column)
