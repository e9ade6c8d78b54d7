"""The cells of one sheet, whatever file they came from. Each can say where it is."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase
from typing import TypeAlias

from evenhand.sim.base.errors import InputError

MAX_ROWS = 10_000
MAX_COLUMNS = 200
MAX_CELLS = 100_000

UNSAVED = (
    "a formula with no saved value, since it was never calculated; type the value, or "
    "recalculate and save the file in a spreadsheet"
)

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))
_NUMBER = re.compile(r"[+-]?\d++(?:[.,]\d*+)?(?:e[+-]?\d++)?", re.IGNORECASE)

Value: TypeAlias = str | float | bool | None


def column_letters(column: int) -> str:
    above, last = divmod(column - 1, len(ascii_uppercase))
    return (column_letters(above) if above else "") + ascii_uppercase[last]


def cleaned(text: str) -> str:
    """The text without invisible characters or spare spaces."""
    return " ".join(text.translate(_INVISIBLE).split())


def number_in(text: str) -> float | None:
    plain = unicodedata.normalize("NFKC", text).replace("−", "-")
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


@dataclass(frozen=True)
class Cell:
    """One cell of a sheet. Rows and columns count from 1."""

    sheet: str
    row: int
    column: int
    value: Value = None
    # Why the cell must be refused, if it is ever used.
    problem: str = ""
    # A date or a time, as ISO text, for the readers that want one.
    iso_date: str = ""

    @property
    def address(self) -> str:
        return f"{column_letters(self.column)}{self.row}"

    @property
    def place(self) -> str:
        return f"{self.sheet}, cell {self.address}"

    @cached_property
    def text(self) -> str:
        if isinstance(self.value, float):
            return repr(self.value).removesuffix(".0")
        return "" if self.value is None else cleaned(str(self.value))

    @property
    def exact_text(self) -> str:
        """The text with its spaces kept. It raises the cell's `problem`, if there is one."""
        if self.problem:
            raise self.refuse(self.problem)
        return self.value if isinstance(self.value, str) else self.text

    @property
    def holds_number(self) -> bool:
        return self.problem == UNSAVED or number_in(self.text) is not None

    @property
    def is_empty(self) -> bool:
        return not self.text and not self.problem

    def refuse(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")


@dataclass(frozen=True)
class Row:
    """One row of a sheet. `cells` holds only the filled cells, by column."""

    sheet: str
    number: int
    cells: dict[int, Cell] = field(default_factory=dict)

    def at(self, column: int) -> Cell:
        return self.cells.get(column) or Cell(self.sheet, self.number, column)


@dataclass(frozen=True)
class Grid:
    """One sheet, without its empty rows. `place` names the file and the sheet."""

    title: str
    place: str
    rows: list[Row]
    is_hidden: bool = False
    # What stood between the cells, if it came from a text file.
    separator: str = ""

    @classmethod
    def of(cls, title: str, place: str, cells: Iterable[Cell]) -> "Grid":
        rows: dict[int, Row] = {}
        for count, cell in enumerate((cell for cell in cells if not cell.is_empty), start=1):
            check_extent(place, cell.row, cell.column)
            if count > MAX_CELLS:
                raise InputError(f"{place}: more than the limit of {MAX_CELLS:,} filled cells")
            rows.setdefault(cell.row, Row(place, cell.row)).cells[cell.column] = cell
        return cls(title, place, [rows[number] for number in sorted(rows)])

    def refuse(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")


def check_extent(place: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{place}: goes past the limit of {MAX_ROWS:,} rows")
    if columns > MAX_COLUMNS:
        raise InputError(f"{place}: goes past the limit of {MAX_COLUMNS} columns")
