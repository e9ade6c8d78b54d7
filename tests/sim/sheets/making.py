"""Make deck tables and workbooks, and read them."""

import csv
import io
import tomllib
import zipfile
from functools import cache
from pathlib import Path

import openpyxl
import pytest

from evenhand import InputError, load_rules
from evenhand.sim.registry import find_game
from evenhand.sim.rules.export import write_xlsx

GAME = find_game("architects")
PUBLISHED = load_rules("architects")
FILE = tomllib.loads(GAME.components.read_text(encoding="utf-8"))
EXAMPLES = Path(__file__).parents[3] / "examples"
WIDE = (EXAMPLES / "decks.csv").read_text(encoding="utf-8")
LONG = (EXAMPLES / "decks_long.tsv").read_text(encoding="utf-8")
MOVED = {
    "wonders.babylon.deck.gold": 4,
    "wonders.babylon.deck.red": 1,
    "wonders.giza.deck.gold": 2,
    "wonders.giza.deck.red": 3,
}
BOOK = Path("rules.xlsx")
FIRST_SHEET = "xl/worksheets/sheet1.xml"


def saved(text, name="decks.csv", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def changes(path):
    return load_rules("architects", path).changes()


def refusal(path):
    with pytest.raises(InputError) as caught:
        load_rules("architects", path)
    assert str(caught.value).startswith(str(path))
    return str(caught.value)


def rows_of(text=WIDE):
    rows = csv.reader(io.StringIO(text), delimiter="\t" if "\t" in text else ",")
    return [[int(cell) if cell.isdigit() else cell or None for cell in row] for row in rows]


def as_text(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def with_column(heading, value):
    header, *rows = rows_of()
    return as_text([[*header, heading], *([*row, value] for row in rows)])


def workbook(path=BOOK, /, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@cache
def _exported(with_):
    write_xlsx(load_rules("architects", with_=with_), BOOK)
    return BOOK.read_bytes()


def export(with_=None):
    """The published rules as a workbook."""
    BOOK.write_bytes(_exported(with_))
    return BOOK


def edited(edit, path=None):
    """Edit a workbook, by default a fresh export."""
    if path is None:
        export()
    book = openpyxl.load_workbook(BOOK)
    edit(book)
    book.save(BOOK)
    return BOOK


def with_cell(sheet, address, value, path=None):
    return edited(lambda book: book[sheet].__setitem__(address, value), path)


def with_xml(old, new, part=FIRST_SHEET):
    with zipfile.ZipFile(BOOK) as packed:
        parts = {name: packed.read(name) for name in packed.namelist()}
    assert old in parts[part]
    parts[part] = parts[part].replace(old, new)
    with zipfile.ZipFile(BOOK, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, data in parts.items():
            packed.writestr(name, data)
    return BOOK


def with_parts(parts):
    with zipfile.ZipFile(BOOK, "a") as packed:
        for name, data in parts.items():
            packed.writestr(name, data)
    return BOOK


def with_shared_texts(*texts):
    """As Excel saves texts: a cell of the kind "s" holds a number into this list."""
    items = "".join(f"<si>{text}</si>" for text in texts)
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    return with_parts({"xl/sharedStrings.xml": f'<sst xmlns="{space}">{items}</sst>'})
