"""Find the header of a sheet, and tell what each column is."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from evenhand.sim.base.errors import InputError, nearest, unknown
from evenhand.sim.rules.merging import find_name
from evenhand.sim.rules.sheets.naming import bare
from evenhand.sim.rules.sheets.values import number_in
from evenhand.sim.rules.sheets.words import is_notes
from evenhand.sim.tabular.grid import UNSAVED, Cell, Grid, Row

MAX_ROWS_ABOVE = 100
_NEAR_MISS = 0.8

# What a heading stands for, if anything.
Meaning = Callable[[str], str | None]


def holds_number(cell: Cell) -> bool:
    return cell.flaw == UNSAVED or number_in(cell.text) is not None


def _meanings(row: Row, meaning: Meaning) -> Iterator[tuple[str, Cell]]:
    for cell in row.cells.values():
        if name := meaning(cell.text):
            yield name, cell


@dataclass(frozen=True)
class Table:
    grid: Grid
    header: Row
    meaning: Meaning

    @classmethod
    def find(cls, grid: Grid, meaning: Meaning) -> "Table | None":
        """The header is the first row with the most headings, so titles can stand above it."""
        rows = grid.rows[: MAX_ROWS_ABOVE + 1]
        scores = [len(dict(_meanings(row, meaning))) for row in rows]
        return cls(grid, rows[scores.index(max(scores))], meaning) if any(scores) else None

    @property
    def rows(self) -> list[Row]:
        return [row for row in self.grid.rows if row.number > self.header.number]

    def columns(self) -> dict[str, int]:
        columns: dict[str, int] = {}
        for name, cell in _meanings(self.header, self.meaning):
            if name in columns:
                first = self.header.at(columns[name]).address
                raise cell.refuse(f"{bare(cell.text)} is given twice, first in {first}")
            columns[name] = cell.column
        return columns

    def require(self, names: Collection[str]) -> None:
        for name in names:
            if name not in self.columns():
                raise self.grid.refuse(f"row {self.header.number} has no {name} heading")

    def check_above(self, column: int, names: list[str], aliases: Mapping[str, str]) -> None:
        """Sorting a sheet can carry rows above the header, where they would pass for titles."""
        for row in self.grid.rows[: self.grid.rows.index(self.header)]:
            if len(row.cells) > 1 and find_name(bare(row.at(column).text), names, aliases):
                raise row.at(column).refuse("this row stands above the headings")

    def strays(self, used: Collection[int]) -> list[Cell]:
        """The heading cells of the columns that are neither used nor notes."""
        filled = {column for row in [self.header, *self.rows] for column in row.cells}
        headings = (self.header.at(column) for column in sorted(filled - set(used)))
        return [heading for heading in headings if not is_notes(heading.text)]

    def check_strays(
        self, used: Collection[int], noun: str, valid: list[str], hint: str = ""
    ) -> None:
        """Other columns pass for remarks, unless they hold numbers or a heading looks mistyped."""
        rows = self.rows
        for heading in self.strays(used):
            numbers = any(holds_number(row.at(heading.column)) for row in rows)
            if numbers or nearest(bare(heading.text), valid, _NEAR_MISS):
                raise refuse_stray(heading, noun, valid, hint)


def refuse_stray(heading: Cell, noun: str, valid: list[str], hint: str = "") -> InputError:
    cause = unknown(noun, bare(heading.text), valid) + hint if heading.text else "no heading"
    return heading.refuse(f"{heading.flaw or cause} (a column headed Notes is left out)")
