"""One player's cells in a spreadsheet of plays, whether a row is a player or a whole play."""

import re
from dataclasses import dataclass, replace

from evenhand.sim.base.errors import normalized
from evenhand.sim.plays import headings as h
from evenhand.sim.plays.columns import Columns, Layout, Slot
from evenhand.sim.plays.fields import RESULTS
from evenhand.sim.plays.seats import plain_seat
from evenhand.sim.tabular.grid import Cell, Row, tidied
from evenhand.sim.tabular.table import says_something
from evenhand.sim.tabular.words import is_blank

_BETWEEN_NAMES = re.compile(r"[,;&+/]| and ")


@dataclass(frozen=True)
class Line:
    row: Row
    columns: Columns

    def cell(self, name: str) -> Cell:
        return self.row.at(self.columns.get(name, 0))

    def text(self, name: str) -> str:
        cell = self.cell(name)
        return "" if is_blank(tidied(cell.typed)) else cell.text

    def is_marked(self, name: str) -> bool:
        return RESULTS.get(normalized(self.text(name)).removesuffix(".0"), False)

    @property
    def has_player(self) -> bool:
        return any(not self.cell(name).is_empty for name in h.OF_A_PLAYER)

    def saying(self, name: str, text: str) -> "Line":
        """With a cell of our own making, which lies left of the sheet."""
        column = -1 - h.OF_A_PLAYER.index(name)
        cells = self.row.cells | {column: replace(self.row.at(column), value=text)}
        return Line(replace(self.row, cells=cells), self.columns | {name: column})


def names_in(text: str, known: list[str]) -> list[str]:
    """Folded. A tie lists several."""
    if normalized(text) in known:
        return [normalized(text)]
    return [normalized(name) for name in _BETWEEN_NAMES.split(text) if name.strip()]


def lines_in(layout: Layout, row: Row) -> list[Line]:
    """The players of a row that is a whole play."""
    slots = [slot for slot in layout.slots if _is_taken(slot, row)]
    lines = []
    for slot in slots:
        line = Line(row, layout.columns | slot.columns)
        if slot.is_seat and h.SEAT not in slot.columns:
            line = line.saying(h.SEAT, str(slot.number))
        lines.append(line)
    for name in (h.WINNER, h.STARTER):
        if lines and name in layout.columns and not any(name in slot.columns for slot in slots):
            meant = _meant(lines, slots, name)
            lines = [line.saying(name, str(n in meant)) for n, line in enumerate(lines)]
    return lines


def _is_taken(slot: Slot, row: Row) -> bool:
    """Exporters fill unused places with zeros, so a score of 0 is a player only without names."""
    line = Line(row, slot.columns)
    if h.PLAYER not in slot.columns and line.text(h.SCORE):
        return True
    return any(says_something(row.at(column)) for column in slot.every)


def _meant(lines: list[Line], slots: list[Slot], name: str) -> set[int]:
    """Whom one cell names: by name, by what they were dealt, or as "player 2"."""
    names, items = ([normalized(line.text(key)) for line in lines] for key in (h.PLAYER, h.ITEM))
    numbers, meant = [str(slot.number) for slot in slots], set()
    for given in names_in(lines[0].text(name), names):
        number = plain_seat(given, len(lines))
        found = next((known for known in (names, items) if given in known), None)
        if found:
            meant.add(found.index(given))
        elif number in numbers and (given.isdecimal() or given not in RESULTS):
            meant.add(numbers.index(number))
        elif given not in ("tie", "draw"):
            cause = "write a player's name as it is in this row, or their number"
            raise lines[0].cell(name).refuse(cause)
    return meant
