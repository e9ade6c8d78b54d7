"""Write a copy of a designer's sheet, in which only the cells whose values differ are changed."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.reading import read_bytes
from evenhand.sim.tabular.card_sheets.reading import CardSheet
from evenhand.sim.tabular.grid import Grid, Value
from evenhand.sim.tabular.values import as_text

# By entry and key, a new value. An entry that is None is removed.
Changed = Mapping[str, Mapping[str, Any] | None]
# By row and column, a cell's new value.
Edits = dict[tuple[int, int], Value]


def _as_cell(value: Any) -> Value:
    if isinstance(value, bool):
        return "yes" if value else None
    return None if value == "" else value


def cell_edits(sheets: Sequence[tuple[CardSheet, Changed]]) -> Edits:
    """The edits to one grid, from the changes to each table that it holds."""
    grid, edits = sheets[0][0].table.grid, Edits()
    last_row, last_column = grid.rows[-1].number, max(max(row.cells) for row in grid.rows)
    added: dict[str, int] = {}
    for sheet, changed in sheets:
        counts = sheet.format.counting_keys()
        for name, values in changed.items():
            rows = sheet.rows.get(name, [])
            if values is None:
                edits |= {(row.number, column): None for row in rows for column in row.cells}
                continue
            if not rows:
                last_row += 1
            first, *others = [row.number for row in rows] or [last_row]
            for key, value in values.items():
                if key not in sheet.columns and key not in added:
                    added[key] = last_column + len(added) + 1
                    edits[sheet.table.header.number, added[key]] = key
                column = sheet.columns.get(key) or added[key]
                edits[first, column] = _as_cell(value)
                edits |= {(row, column): 0 if key in counts else _as_cell(value) for row in others}
    return edits


def _lines(grid: Grid, edits: Edits) -> Iterator[list[object]]:
    cells: dict[tuple[int, int], object] = {}
    for cell in (cell for row in grid.rows for cell in row.cells.values()):
        text = cell.value if isinstance(cell.value, str) else cell.iso_date or cell.text
        # A workbook's text could become a formula in a CSV file. A CSV file's own stays as it is.
        is_text = grid.title and isinstance(cell.value, str)
        cells[cell.row, cell.column] = as_text(text) if is_text else text
    cells |= {place: as_text(value) for place, value in edits.items()}
    rows, columns = (max(each) for each in zip(*cells, strict=True))
    for row in range(1, rows + 1):
        line = [cells.get((row, column)) for column in range(1, columns + 1)]
        is_removed = all(each is None for each in line) and any(row == at for at, _ in edits)
        if not is_removed:
            yield line


def delimited_bytes(grid: Grid, edits: Edits, suffix: str) -> bytes:
    separator = ";" if grid.separator == ";" else ","
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter="\t" if suffix == ".tsv" else separator, lineterminator="\n"
    )
    writer.writerows(_lines(grid, edits))
    # Excel reads UTF-8 only after a byte-order mark.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def workbook_bytes(sheet: CardSheet, by_title: Mapping[str, Edits]) -> tuple[bytes, bool]:
    """The sheet's whole workbook with these edits, and whether it has formulas."""
    from openpyxl import load_workbook  # it is slow to import

    from evenhand.sim.tabular.xlsx import MAX_FILE_BYTES

    try:
        book = load_workbook(io.BytesIO(read_bytes(sheet.file, MAX_FILE_BYTES)), rich_text=True)
    except Exception as error:  # it refuses some programs' styles, with almost any type
        raise InputError(f"{sheet.file} cannot be copied as a workbook; export a .csv") from error
    for title, edits in by_title.items():
        for (row, column), value in edits.items():
            try:
                cell = book[title].cell(row, column)
                cell.value = value
            except AttributeError:
                raise InputError(
                    f"{sheet.file}: a cell in row {row} of {title} is merged; export a .csv"
                ) from None
            if isinstance(value, str):
                cell.data_type = "s"  # or "=1+1" would be a formula
    cells = (cell for each in book.worksheets for row in each.iter_rows() for cell in row)
    has_formulas, file = any(cell.data_type == "f" for cell in cells), io.BytesIO()
    book.save(file)
    return file.getvalue(), has_formulas
