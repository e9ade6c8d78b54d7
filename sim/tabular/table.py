"""Find the header of a sheet, and what each column is."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

from evenhand.sim.tabular.grid import Cell, Grid, Row
from evenhand.sim.tabular.words import is_notes

MAX_ROWS_ABOVE = 100

# What a heading stands for, if anything.
Meaning = Callable[[str], str | None]


@dataclass(frozen=True)
class Table:
    grid: Grid
    meaning: Meaning
    above: list[Row]
    header: Row
    rows: list[Row]

    @classmethod
    def find(cls, grid: Grid, meaning: Meaning) -> "Table | None":
        """The header is the first row with the most headings, so titles can stand above it."""
        scores = [
            len({meaning(cell.text) for cell in row.cells.values()} - {None})
            for row in grid.rows[: MAX_ROWS_ABOVE + 1]
        ]
        if not any(scores):
            return None
        at = scores.index(max(scores))
        return cls(grid, meaning, grid.rows[:at], grid.rows[at], grid.rows[at + 1 :])

    @cached_property
    def columns(self) -> dict[str, int]:
        """By what their headings stand for."""
        columns: dict[str, int] = {}
        for cell in self.header.cells.values():
            if (name := self.meaning(cell.text)) in columns:
                first = self.header.at(columns[name]).address
                raise cell.refuse(f"{cell.text} is given twice, first in {first}")
            if name:
                columns[name] = cell.column
        return columns

    def below(self, column: int) -> list[Cell]:
        return [row.cells[column] for row in self.rows if column in row.cells]

    def holds_numbers(self, column: int) -> bool:
        return any(cell.holds_number for cell in self.below(column))

    def strays(self, used: Collection[int]) -> list[Cell]:
        """The heading cells of the columns that are neither used nor notes."""
        filled = {column for row in [self.header, *self.rows] for column in row.cells}
        headings = (self.header.at(column) for column in sorted(filled - set(used)))
        return [heading for heading in headings if not is_notes(heading.text)]

    def check_above(self, column: int, is_data: Callable[[Row], object]) -> None:
        """Sorting a sheet can carry rows above the header, where they would pass for titles."""
        for row in filter(is_data, self.above):
            raise row.at(column).refuse("this row stands above the headings")
