"""Find the header of a sheet, and what each column is."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from evenhand.sim.base.errors import normalized, quoted
from evenhand.sim.tabular.grid import Cell, Grid, Row, number_in
from evenhand.sim.tabular.headings import without_remarks
from evenhand.sim.tabular.words import FLAGS, is_blank, is_notes

MAX_ROWS_ABOVE = 100

# What a heading stands for, if anything.
Meaning = Callable[[str], str | None]


def has_content(cell: Cell) -> bool:
    """Whether a cell holds more than the blank, 0 or false that programs put in unused fields."""
    is_false = number_in(cell.text) == 0 or FLAGS.get(normalized(cell.text)) is False
    return bool(cell.problem) or not (is_blank(cell.text) or is_false)


@dataclass(frozen=True)
class Table:
    grid: Grid
    meaning: Meaning
    above: list[Row]
    header: Row
    rows: list[Row]

    @classmethod
    def find(cls, grid: Grid, meaning: Meaning) -> "Table | None":
        """Find a sheet's table. Its header is the first row with the most known headings."""
        scores = [
            len({meaning(cell.text) for cell in row.cells.values()} - {None})
            for row in grid.rows[: MAX_ROWS_ABOVE + 1]
        ]
        if not any(scores):
            return None
        at = scores.index(max(scores))
        return cls(grid, meaning, grid.rows[:at], grid.rows[at], grid.rows[at + 1 :])

    @cached_property
    def headed(self) -> dict[str, list[Cell]]:
        """The headings, by what they stand for."""
        headed: dict[str, list[Cell]] = {}
        for cell in self.header.cells.values():
            if name := self.meaning(cell.text):
                headed.setdefault(name, []).append(cell)
        return headed

    @cached_property
    def columns(self) -> dict[str, int]:
        """The column for each meaning. It refuses a meaning that has two."""
        return {name: self.only(name) for name in self.headed}

    def only(self, name: str) -> int:
        first, *others = self.headed[name]
        if others:
            raise others[0].refuse(f"{others[0].text} is given twice, first in {first.address}")
        return first.column

    def closest(self, name: str, distances: Mapping[int, int]) -> int:
        """Of the columns that could be `name`, the filled one with the closest heading."""
        ranks = {column: (not self.contents_of(column), far) for column, far in distances.items()}
        first, *rivals = (self.header.at(c) for c in ranks if ranks[c] == min(ranks.values()))
        for rival in rivals:
            if self.contents_of(rival.column) != self.contents_of(first.column):
                # A remark may hold somebody's name.
                one, other = (quoted(without_remarks(cell.text)) for cell in (first, rival))
                raise rival.refuse(
                    f"both {one} in {first.address} and {other} in {rival.address} could be the "
                    f"{name}, and they differ; head one of them Notes to leave it out"
                )
        return first.column

    def contents_of(self, column: int) -> dict[int, str]:
        """By row, the normalized text of each cell of a column that has content."""
        heading = self.header.at(column).text
        cells = (cell for cell in self.below(column) if cell.text != heading)
        return {cell.row: normalized(cell.text) for cell in cells if has_content(cell)}

    def below(self, column: int) -> list[Cell]:
        return [row.cells[column] for row in self.rows if column in row.cells]

    def holds_numbers(self, column: int) -> bool:
        return any(cell.holds_number for cell in self.below(column))

    def unread_headings(self, used: Collection[int]) -> list[Cell]:
        """The heading cells of the columns that are neither used nor notes."""
        filled = {column for row in [self.header, *self.rows] for column in row.cells}
        headings = (self.header.at(column) for column in sorted(filled - set(used)))
        return [heading for heading in headings if not is_notes(heading.text)]

    def check_above(self, column: int, is_data: Callable[[Row], object]) -> None:
        """Refuse data above the header, where sorting can put it and it would pass for a title."""
        for row in self.above:
            if is_data(row):
                raise row.at(column).refuse("this row stands above the headings")
