"""One player's cells in a spreadsheet of plays, whether a row is a player or a whole play."""

import re
from dataclasses import dataclass, replace

from evenhand.sim.base.errors import normalized
from evenhand.sim.plays.columns import Columns, Layout, PlayerColumns
from evenhand.sim.plays.fields import RESULTS
from evenhand.sim.plays.headings import OF_A_PLAYER, Field
from evenhand.sim.plays.seats import plain_seat
from evenhand.sim.tabular.grid import Cell, Row, cleaned
from evenhand.sim.tabular.table import has_content
from evenhand.sim.tabular.words import is_blank

_BETWEEN_NAMES = re.compile(r"[,;&+/]| and ")


@dataclass(frozen=True)
class PlayerRow:
    row: Row
    columns: Columns

    def cell(self, name: str) -> Cell:
        return self.row.at(self.columns.get(name, 0))

    def text(self, name: str) -> str:
        cell = self.cell(name)
        return "" if is_blank(cleaned(cell.exact_text)) else cell.text

    def is_marked(self, name: str) -> bool:
        return RESULTS.get(normalized(self.text(name)).removesuffix(".0"), False)

    @property
    def has_player(self) -> bool:
        return any(not self.cell(name).is_empty for name in OF_A_PLAYER)

    def with_cell(self, name: str, text: str) -> "PlayerRow":
        """A copy with a value that was worked out. It gets a column left of the real ones."""
        column = -1 - OF_A_PLAYER.index(name)
        cells = self.row.cells | {column: replace(self.row.at(column), value=text)}
        return PlayerRow(replace(self.row, cells=cells), self.columns | {name: column})


def names_in(text: str, known: list[str]) -> list[str]:
    """The normalized names in a cell. A tie lists several."""
    if normalized(text) in known:
        return [normalized(text)]
    return [normalized(name) for name in _BETWEEN_NAMES.split(text) if name.strip()]


def players_in(layout: Layout, row: Row) -> list[PlayerRow]:
    """The players in a row of a wide table."""
    players = [player for player in layout.players if _is_filled(player, row)]
    entries = []
    for player in players:
        entry = PlayerRow(row, layout.columns | player.columns)
        if player.is_seat and Field.SEAT not in player.columns:
            entry = entry.with_cell(Field.SEAT, str(player.number))
        entries.append(entry)
    for name in (Field.WINNER, Field.STARTER):
        is_shared = name in layout.columns and not any(name in each.columns for each in players)
        if entries and is_shared:
            meant = _named_in(entries, players, name)
            entries = [entry.with_cell(name, str(n in meant)) for n, entry in enumerate(entries)]
    return entries


def _is_filled(player: PlayerColumns, row: Row) -> bool:
    """Whether a row has this player. Exporters pad with 0, so 0 counts only if names are absent."""
    entry = PlayerRow(row, player.columns)
    if Field.PLAYER not in player.columns and entry.text(Field.SCORE):
        return True
    return any(has_content(row.at(column)) for column in player.every)


def _named_in(entries: list[PlayerRow], players: list[PlayerColumns], name: str) -> set[int]:
    """The players that one cell names: by name, by what they were dealt, or as "player 2"."""
    names, items = (
        [normalized(entry.text(key)) for entry in entries] for key in (Field.PLAYER, Field.ITEM)
    )
    numbers, meant = [str(player.number) for player in players], set()
    for given in names_in(entries[0].text(name), names):
        number = plain_seat(given, len(entries))
        found = next((known for known in (names, items) if given in known), None)
        if found:
            meant.add(found.index(given))
        elif number in numbers and (given.isdecimal() or given not in RESULTS):
            meant.add(numbers.index(number))
        elif given not in ("tie", "draw"):
            cause = "write a player's name as it is in this row, or their number"
            raise entries[0].cell(name).refuse(cause)
    return meant
