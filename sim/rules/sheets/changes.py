"""The changes that a file's sheets add up to, and the cell that each came from."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from evenhand.sim.base.errors import nearest, printable, quoted, unknown
from evenhand.sim.base.names import listed
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.sheets.cells import bare
from evenhand.sim.rules.sheets.patterns import cards_key, own_cards
from evenhand.sim.schema.keys import dotted, table_at
from evenhand.sim.schema.merging import KeyPath, Tree, find_name
from evenhand.sim.tabular.grid import Cell, column_letters
from evenhand.sim.tabular.headings import words_of
from evenhand.sim.tabular.table import Table

_NEAR_MISS = 0.8


@dataclass
class Draft:
    """`baseline` is what the changes will be laid on; it is empty for a complete workbook."""

    game: GameSpec
    published: Tree
    baseline: Tree
    changes: Tree = field(default_factory=dict)
    cells: dict[KeyPath, Cell] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    @property
    def places(self) -> dict[str, str]:
        return {dotted(path): cell.place for path, cell in self.cells.items()}

    @property
    def cards(self) -> list[str]:
        return self.names(cards_key(self.game)) + own_cards(self.game)

    def names(self, path: KeyPath) -> list[str]:
        return list(table_at(self.baseline, path) | table_at(self.changes, path))

    def table(self, path: KeyPath) -> Tree:
        """The changes at `path`, made if need be."""
        node = self.changes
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
        return find_name(bare(text), valid, self.game.aliases)

    def find_heading(self, text: str, valid: Collection[str]) -> str | None:
        """Also in camelCase, or with marks."""
        return self.find(text, valid) or self.find(" ".join(words_of(text)), valid)

    def existing(self, cell: Cell, noun: str, valid: Collection[str], table: KeyPath = ()) -> str:
        """The valid name that a cell spells. They are the entries of `table`, if one is given."""
        if not (typed := bare(cell.typed)):
            raise cell.refuse(f"this row names no {noun}")
        if not (name := self.find(cell.typed, valid)):
            raise cell.refuse(unknown(noun, typed, valid) + self.listed_on(table))
        return name

    def listed_on(self, table: KeyPath) -> str:
        """A hint for an unknown name, where another sheet of the workbook decides the names."""
        titles = (
            t for t, key in self.game.text.row_sheets.items() if (key.split(".")[0],) == table[:1]
        )
        title = None if self.baseline else next(titles, None)
        return f" (it is not on the {title.capitalize()} sheet)" if title else ""

    def pass_over(
        self,
        table: Table,
        used: Collection[int],
        valid: Collection[str],
        is_suspect: Callable[[Cell], object] = lambda heading: False,
        noun: str = "heading",
        hint: str = "",
    ) -> None:
        """Name the other columns in a notice. Refuse one that may be meant as a `valid` one."""
        strays = table.strays(used)
        for cell in strays:
            name = bare(cell.text)
            is_typo = nearest(name, valid, _NEAR_MISS) if name else table.holds_numbers(cell.column)
            if is_typo or is_suspect(cell):
                cause = unknown(noun, name, valid) + hint if name else "no heading"
                raise cell.refuse(f"{cell.flaw or cause} (a column headed Notes is left out)")
        if names := [
            quoted(one.text) if one.text else column_letters(one.column) for one in strays
        ]:
            what = "columns" if names[1:] else "column"
            self.notices.append(printable(f"{table.grid.place}: {what} {listed(names)} not read."))
