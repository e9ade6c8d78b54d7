"""The changes that a file's sheets add up to, and the cell that each came from."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from evenhand.sim.base.errors import nearest, quoted, unknown
from evenhand.sim.base.names import listed
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.sheets.cells import read_name
from evenhand.sim.rules.sheets.patterns import cards_key, own_cards, row_sheets
from evenhand.sim.schema.keys import dotted, table_at
from evenhand.sim.schema.merging import KeyPath, Tree, find_name
from evenhand.sim.tabular.grid import Cell, column_letters
from evenhand.sim.tabular.headings import words_of
from evenhand.sim.tabular.table import Table

_NEAR_MISS = 0.8


@dataclass
class SheetChanges:
    game: GameSpec
    published: Tree
    # The rules that the changes will be applied to. It is empty for a complete workbook.
    baseline: Tree
    tree: Tree = field(default_factory=dict)
    cells: dict[KeyPath, Cell] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    @property
    def places(self) -> dict[str, str]:
        return {dotted(path): cell.place for path, cell in self.cells.items()}

    @property
    def cards(self) -> list[str]:
        return self.names(cards_key(self.game)) + own_cards(self.game)

    def names(self, path: KeyPath) -> list[str]:
        return list(table_at(self.baseline, path) | table_at(self.tree, path))

    def table(self, path: KeyPath) -> Tree:
        """The changes at `path`, made if need be."""
        node = self.tree
        for depth, name in enumerate(path, start=1):
            node = node.setdefault(name, {})
            if not isinstance(node, dict):
                raise self.cells[path[:depth]].refuse(f"{dotted(path)} is given elsewhere too")
        return node

    def put(self, path: KeyPath, value: Any, cell: Cell) -> None:
        table, first = self.table(path[:-1]), self.cells.get(path)
        if path[-1] in table:
            where = f", first in {first.address}" if first and first.sheet == cell.sheet else ""
            raise cell.refuse(f"{dotted(path)} is given twice{where}")
        table[path[-1]], self.cells[path] = value, cell

    def find(self, text: str, valid: Collection[str]) -> str | None:
        return find_name(read_name(text), valid, self.game.aliases)

    def find_heading(self, text: str, valid: Collection[str]) -> str | None:
        """As `find`, for text that may also be in camelCase or have punctuation."""
        return self.find(text, valid) or self.find(" ".join(words_of(text)), valid)

    def existing(self, cell: Cell, noun: str, valid: Collection[str], table: KeyPath = ()) -> str:
        """The `valid` name that a cell spells, or an error. `table` is where the names are."""
        if not (typed := read_name(cell.exact_text)):
            raise cell.refuse(f"this row names no {noun}")
        if not (name := self.find(cell.exact_text, valid)):
            raise cell.refuse(unknown(noun, typed, valid) + self.sheet_hint(table))
        return name

    def sheet_hint(self, table: KeyPath) -> str:
        """A hint for an unknown name, where another sheet of the workbook decides the names."""
        for title, pattern in row_sheets(self.game).items():
            if pattern.parts[:1] == table[:1] and not self.baseline:
                return f" (it is not on the {title.capitalize()} sheet)"
        return ""

    def skip_other_columns(
        self,
        table: Table,
        used: Collection[int],
        valid: Collection[str],
        is_suspect: Callable[[Cell], object] = lambda heading: False,
        noun: str = "heading",
        hint: str = "",
    ) -> None:
        """Name the other columns in a notice. Refuse one that may be meant as a `valid` one."""
        names = []
        for cell in table.unread_headings(used):
            name = read_name(cell.text)
            is_typo = nearest(name, valid, _NEAR_MISS) if name else table.holds_numbers(cell.column)
            if is_typo or is_suspect(cell):
                cause = unknown(noun, name, valid) + hint if name else "no heading"
                raise cell.refuse(f"{cell.problem or cause} (a column headed Notes is left out)")
            names.append(quoted(cell.text) if cell.text else column_letters(cell.column))
        if names:
            what = "columns" if len(names) > 1 else "column"
            self.notices.append(f"{table.grid.place}: {what} {listed(names)} not read.")
