"""Read the sheets of an xlsx file into grids.

Calamine reads the values, since openpyxl refuses other programs' workbooks for their styles. But
calamine shows an error, or a formula that was never calculated, as an empty cell, and it ends the
process on a sheet too large for memory. So each sheet's XML is first scanned for those faults.
"""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse

from openpyxl.utils.cell import coordinate_to_tuple
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.reading import read_bytes
from evenhand.sim.tabular.grid import UNSAVED, Cell, Grid, check_extent

MAX_FILE_BYTES = 500_000_000
# These two limits do not count pictures.
MAX_UNPACKED_BYTES = 100_000_000
MAX_TAGS = 4_000_000
MAX_SHEETS = 50
# The limit for one sheet. A file holds a repeated text once, but each cell gets a copy.
MAX_CHARACTERS = 20_000_000

_DATE = "holds a date or a time; format the cell as text and retype it"


def read_xlsx(path: Path, numbered: bool) -> list[Grid]:
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        return list(_grids(path, _unpack(path, data), numbered))
    except InputError:
        raise
    except Exception as error:  # damage surfaces as almost any type, from zlib, expat or calamine
        raise InputError(
            f"{path}: not a readable .xlsx workbook; it is damaged, has a password, "
            "or is in another format"
        ) from error


def _unpack(path: Path, data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [one for one in archive.infolist() if one.filename.endswith((".xml", ".rels"))]
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES / 1e6:g} MB"
            raise InputError(f"{path}: larger than the limit of {limit} once unpacked")
        # Read no further than the stated size, which may be false.
        parts = {one.filename: archive.open(one).read(one.file_size) for one in members}
    if sum(xml.count(b"<") for xml in parts.values()) > MAX_TAGS:
        raise InputError(f"{path}: more than the limit of {MAX_TAGS:,} XML tags")
    return parts


def _grids(path: Path, parts: dict[str, bytes], numbered: bool) -> Iterator[Grid]:
    # Calamine gets only the parts that were checked, so it cannot unpack more than the limits.
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    book = CalamineWorkbook.from_filelike(io.BytesIO(packed.getvalue()))
    sheets = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
    if len(sheets) > MAX_SHEETS:
        raise InputError(f"{path}: more than the limit of {MAX_SHEETS} sheets")
    links = _elements(parts["xl/_rels/workbook.xml.rels"], "Relationship")
    targets = {link.get("Id"): link.attrib["Target"].split("xl/")[-1] for link in links}
    sources = {
        sheet.get("name"): next(targets[id] for key, id in sheet.items() if key.endswith("}id"))
        for sheet in _elements(parts["xl/workbook.xml"], "sheet")
    }
    shared = (xml for name, xml in parts.items() if name.lower() == "xl/sharedstrings.xml")
    texts = ["".join(one.itertext()) for xml in shared for one in _elements(xml, "si")]
    is_calculated = _is_calculated(parts["xl/workbook.xml"])
    for number, sheet in enumerate(sheets, start=1):
        title = sheet.name
        place = f"{path}, sheet {number if numbered else title}"
        raw = _scan(parts[f"xl/{sources[title]}"], texts, place, is_calculated)
        cells = _cells(
            Grid.of(title, place, raw), book.get_sheet_by_name(title, load_merged_cells=True)
        )
        is_hidden = sheet.visible != SheetVisibleEnum.Visible
        yield replace(Grid.of(title, place, cells), is_hidden=is_hidden)


def _is_calculated(workbook: bytes) -> bool:
    """Whether formulas' saved values are real. Programs that cannot calculate store 0."""
    return not any(
        one.get("fullCalcOnLoad") in ("1", "true") or one.get("calcOnSave") in ("0", "false")
        for one in _elements(workbook, "calcPr")
    )


def _elements(xml: bytes, tag: str) -> Iterator[Element]:
    # Only a DOCTYPE can declare entities, which could expand without limit. UTF-16 would hide one.
    if b"<!DOCTYPE" in xml or b"\0" in xml:
        raise ValueError("a workbook declares no entities")
    return (one for _, one in iterparse(io.BytesIO(xml)) if one.tag.rpartition("}")[2] == tag)


def _scan(xml: bytes, texts: list[str], place: str, is_calculated: bool) -> Iterator[Cell]:
    """The filled cells as raw text, with their problems. The XML need not give their positions."""
    row = characters = 0
    for line in _elements(xml, "row"):
        row, column = int(float(line.get("r", row + 1))), 0
        # Skipping a row of empty cells saves time, since a sheet can have a million such rows.
        for cell in line if any(map(len, line)) else ():
            row, column = coordinate_to_tuple(at) if (at := cell.get("r")) else (row, column + 1)
            if not len(cell):
                continue
            check_extent(place, row, column)
            kind = cell.get("t")
            saved = "".join(cell.itertext()) if kind == "inlineStr" else cell.findtext("{*}v", "")
            saved = texts[int(saved)] if kind == "s" and saved else saved
            if (characters := characters + len(saved)) > MAX_CHARACTERS:
                raise InputError(f"{place}: more than the limit of {MAX_CHARACTERS:,} characters")
            has_value = (saved or kind == "str") if is_calculated else saved.strip("0.")
            if kind == "e":
                yield Cell(place, row, column, problem=f"holds the error {saved}")
            elif has_value or cell.find("{*}f") is None:
                yield Cell(place, row, column, saved)
            else:
                yield Cell(place, row, column, problem=UNSAVED)
        line.clear()


def _cells(scanned: Grid, sheet: CalamineSheet) -> Iterator[Cell]:
    """The scanned cells with calamine's values.

    A merged cell counts in each of its rows. Only a number counts in each of its columns too.
    """
    values, cells = sheet.to_python(skip_empty_area=False), {}
    for cell in (cell for row in scanned.rows for cell in row.cells.values()):
        value = None if cell.problem else values[cell.row - 1][cell.column - 1]
        value = cell.value if value == "" else value
        cells[cell.row - 1, cell.column - 1] = (
            replace(cell, value=value)
            if isinstance(value, str | int | float | None)
            else replace(cell, value=None, problem=_DATE, iso_date=str(value))
        )
    yield from cells.values()
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        if (first := cells.get((top, left))) and not first.is_empty:
            rows = range(top, min(bottom + 1, scanned.rows[-1].number))
            columns = [left] if isinstance(first.value, str) else range(left, right + 1)
            yield from (replace(first, row=r + 1, column=c + 1) for r, c in product(rows, columns))
