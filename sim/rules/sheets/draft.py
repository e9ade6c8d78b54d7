"""The changes that a file's sheets add up to, and the cell that each came from."""

from dataclasses import dataclass, field
from typing import Any

from evenhand.sim.base.errors import unknown
from evenhand.sim.game import Game
from evenhand.sim.rules.merging import KeyPath, Shape, Tree, find_name
from evenhand.sim.rules.model import KeysFrom, dotted
from evenhand.sim.rules.sheets.naming import name_in
from evenhand.sim.rules.sheets.patterns import cards_key, own_cards, table_at
from evenhand.sim.tabular.grid import Cell


@dataclass
class Draft:
    """`baseline` is what the changes will be laid on; it is empty for a complete workbook."""

    game: Game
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
        table = self.table(path[:-1])
        if path[-1] in table:
            first = self.cells.get(path)
            same_sheet = first and first.sheet == cell.sheet
            where = f", first in {first.address}" if first and same_sheet else ""
            raise cell.refuse(f"{dotted(path)} is given twice{where}")
        table[path[-1]], self.cells[path] = value, cell

    def existing(self, cell: Cell, noun: str, valid: list[str], hint: str = "") -> str:
        """The valid name that a cell spells."""
        typed = name_in(cell)
        if not typed:
            raise cell.refuse(f"this row names no {noun}")
        name = find_name(typed, valid, self.game.aliases)
        if name is None:
            raise cell.refuse(unknown(noun, typed, valid) + hint)
        return name

    def spell(self, word: str, shape: Shape) -> str:
        """One of the schema's choices, or a name from the table that it refers to, if either."""
        tables = [(mark.table,) for mark in shape.marks if isinstance(mark, KeysFrom)]
        names = [n for t in tables for n in [*table_at(self.published, t), *self.names(t)]]
        return find_name(word, shape.choices or names, self.game.aliases) or word

    def listed_on(self, table: KeyPath) -> str:
        """A hint for an unknown name, where another sheet of the workbook decides the names."""
        titles = (t for t, key in self.game.row_sheets.items() if key.split(".")[0] == table[0])
        title = None if self.baseline else next(titles, None)
        return f" (it is not on the {title.capitalize()} sheet)" if title else ""
