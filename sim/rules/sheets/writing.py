"""Write sheet layouts as an xlsx workbook that is pleasant to edit."""

import io
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.styles.numbers import FORMAT_TEXT
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from evenhand.sim.base.files import write_bytes
from evenhand.sim.rules.sheets.layout import Column, Layout
from evenhand.sim.tabular.grid import MAX_ROWS, Value, column_letters
from evenhand.sim.tabular.words import TOTAL

_HEADER_ROW = 2
_NARROWEST, _WIDEST, _PADDING = 9, 40, 3
_BOLD = Font(name="Calibri", size=11, bold=True)
_ASIDE = Font(name="Calibri", size=11, italic=True, color="666666")
_HEADER_FILL = PatternFill("solid", fgColor="E4EAF2")
_RULE_ABOVE = Border(top=Side("thin", color="999999"))
_LEFT, _CENTRE = Alignment(horizontal="left"), Alignment(horizontal="center")


def write_workbook(path: Path, layouts: list[Layout]) -> None:
    book = Workbook()
    book.remove(book.worksheets[0])
    for layout in layouts:
        _fill(book.create_sheet(layout.title.capitalize()), layout)
    file = io.BytesIO()
    book.save(file)
    write_bytes(path, file.getvalue())


def _fill(sheet: Worksheet, layout: Layout) -> None:
    _put(sheet, 1, 1, layout.how_to).font = _ASIDE
    for number, column in enumerate(layout.columns, start=1):
        _fill_column(sheet, number, column, [row[number - 1] for row in layout.rows])
    if layout.has_totals:
        _add_totals(sheet, layout)
    sheet.freeze_panes = f"{column_letters(layout.labels + 1)}{_HEADER_ROW + 1}"


def _put(sheet: Worksheet, row: int, column: int, value: Value) -> Cell:
    cell = sheet.cell(row, column, value)
    assert isinstance(cell, Cell)
    if isinstance(value, str):
        # openpyxl takes "=1+1" for a formula, and Excel would do so once the cell is edited.
        cell.data_type, cell.number_format = "s", FORMAT_TEXT
    return cell


def _fill_column(sheet: Worksheet, number: int, column: Column, values: list[Value]) -> None:
    letters, alignment = column_letters(number), _LEFT if column.is_text else _CENTRE
    heading = _put(sheet, _HEADER_ROW, number, column.heading)
    heading.font, heading.fill, heading.alignment = _BOLD, _HEADER_FILL, alignment
    # The style of the whole column is what added rows get.
    whole = sheet.column_dimensions[letters]
    cells = (_put(sheet, row, number, value) for row, value in enumerate(values, _HEADER_ROW + 1))
    for styled in (whole, *cells):
        styled.alignment = alignment
        if column.is_text:
            styled.number_format = FORMAT_TEXT
    longest = max(len(str(value)) for value in [column.heading, *values, *column.choices])
    whole.width = min(max(longest + _PADDING, _NARROWEST), _WIDEST)
    if column.choices:
        menu = DataValidation(
            type="list", formula1=f'"{",".join(column.choices)}"', allow_blank=True
        )
        menu.add(f"{letters}{_HEADER_ROW + 1}:{letters}{MAX_ROWS}")
        sheet.add_data_validation(menu)


def _add_totals(sheet: Worksheet, layout: Layout) -> None:
    row = _HEADER_ROW + len(layout.rows) + 1
    label = _put(sheet, row, 1, TOTAL.capitalize())
    label.font, label.border = _BOLD, _RULE_ABOVE
    for number in range(layout.labels + 1, len(layout.columns) + 1):
        # Up to the row above, wherever that is, so that a row inserted at the end is counted.
        letters = column_letters(number)
        total = sheet.cell(row, number, f"=SUM({letters}{_HEADER_ROW}:OFFSET({letters}{row},-1,0))")
        total.font, total.border, total.alignment = _BOLD, _RULE_ABOVE, _CENTRE
