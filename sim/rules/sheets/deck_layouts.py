"""The two layouts of a deck table, each read as a list of (deck, card, cell)."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from evenhand.sim.rules.merging import KeyPath, find_name
from evenhand.sim.rules.sheets.draft import Draft
from evenhand.sim.rules.sheets.naming import bare
from evenhand.sim.rules.sheets.patterns import cards_key, deck_names, deck_patterns
from evenhand.sim.rules.sheets.table import Table, holds_number
from evenhand.sim.rules.sheets.words import CARD, COUNT, DECK, TOTAL, word_in
from evenhand.sim.tabular.grid import Cell, Grid, Row

# Keeps a deck's column apart from a heading word that the deck may be named after.
_DECK_MARK = "deck:"


class Count(NamedTuple):
    """A total has None for the deck or the card that it sums over."""

    deck: KeyPath | None
    card: str | None
    cell: Cell


class DeckReader:
    """Make one only once the draft knows every card, and everything that has a deck."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.aliases, self.cards = draft, draft.game.aliases, draft.cards
        self.patterns = deck_patterns(draft.game)

    @cached_property
    def decks(self) -> dict[str, KeyPath]:
        trees = (self.draft.baseline, self.draft.changes)
        return {n: path for tree in trees for n, path in deck_names(self.draft.game, tree).items()}

    def meaning(self, heading: str) -> str | None:
        if (word := word_in(heading)) in (CARD, DECK, COUNT, TOTAL):
            return word
        if deck := find_name(bare(heading), self.decks, self.aliases):
            return _DECK_MARK + deck
        owners = [noun for pattern in self.patterns for noun in pattern.nouns]
        return DECK if find_name(bare(heading), owners, self.aliases) else None

    def find(self, grid: Grid) -> Table | None:
        return Table.find(grid, self.meaning)

    def counts_cards(self, table: Table) -> bool:
        """Whether this is a deck table at all, rather than a sheet that mentions decks."""
        rows = (row.cells.values() for row in table.rows)
        return any(any(map(holds_number, row)) and any(map(self._is_card, row)) for row in rows)

    def read(self, table: Table) -> tuple[dict[KeyPath, Cell], list[Count]]:
        """The cell that first names each deck, and every count."""
        columns = table.columns()
        if DECK not in columns or any(name.startswith(_DECK_MARK) for name in columns):
            return self._read_wide(table, columns)
        return self._read_long(table, columns) if len(columns) > 1 else ({}, [])

    def _read_wide(
        self, table: Table, columns: dict[str, int]
    ) -> tuple[dict[KeyPath, Cell], list[Count]]:
        decks = {
            column: self.decks[name.removeprefix(_DECK_MARK)]
            for name, column in columns.items()
            if name.startswith(_DECK_MARK)
        }
        counted: dict[int, KeyPath | None] = {**decks}
        if TOTAL in columns:
            counted[columns[TOTAL]] = None
        cards = columns.get(CARD) or self._card_column(table)
        if COUNT in columns and not decks:
            raise table.grid.refuse(f"row {table.header.number} has no {DECK} heading")
        table.check_strays([cards, *counted], DECK, list(self.decks), self._deck_hint)
        table.check_above(cards, self.cards, self.aliases)
        counts = []
        for row in table.rows:
            if self._is_card(row.at(cards)) or not row.cells.keys().isdisjoint(counted):
                card = self._card(row, cards)
                counts += [Count(deck, card, row.at(column)) for column, deck in counted.items()]
        return {path: table.header.at(column) for column, path in decks.items()}, counts

    def _read_long(
        self, table: Table, columns: dict[str, int]
    ) -> tuple[dict[KeyPath, Cell], list[Count]]:
        if TOTAL in columns:  # the name that a pivot table gives its counts
            columns.setdefault(COUNT, columns[TOTAL])
        table.check_strays(columns.values(), "heading", [DECK, CARD, COUNT])
        table.require([CARD] if COUNT in columns else [CARD, COUNT])
        table.check_above(columns[CARD], self.cards, self.aliases)
        named: dict[KeyPath, Cell] = {}
        counts = []
        for row in self._long_rows(table, columns):
            deck = self._deck(row, columns[DECK])
            counts.append(Count(deck, self._card(row, columns[CARD]), row.at(columns[COUNT])))
            if deck:
                named.setdefault(deck, row.at(columns[DECK]))
        return named, counts

    def _long_rows(self, table: Table, columns: dict[str, int]) -> Iterator[Row]:
        """Leaves out footnotes and subheadings, which fill one cell."""
        for row in table.rows:
            filled = {name for name in (DECK, CARD, COUNT) if columns[name] in row.cells}
            if COUNT in filled or filled == {DECK, CARD}:
                yield row

    def _is_card(self, cell: Cell) -> bool:
        return find_name(bare(cell.text), self.cards, self.aliases) is not None

    def _card_column(self, table: Table) -> int:
        """Without a heading to say so, it is the column that names the most cards."""
        found = Counter(
            cell.column for row in table.rows for cell in row.cells.values() if self._is_card(cell)
        )
        if not found:
            raise table.grid.refuse(f"no column of cards below row {table.header.number}")
        return found.most_common(1)[0][0]

    def _card(self, row: Row, column: int) -> str | None:
        if _sums_over(row, column):
            return None
        hint = self.draft.listed_on(cards_key(self.draft.game))
        return self.draft.existing(row.at(column), CARD, self.cards, hint)

    def _deck(self, row: Row, column: int) -> KeyPath | None:
        if _sums_over(row, column):
            return None
        name = self.draft.existing(row.at(column), DECK, list(self.decks), self._deck_hint)
        return self.decks[name]

    @property
    def _deck_hint(self) -> str:
        return next((self.draft.listed_on(one.parts) for one in self.patterns if one.nouns), "")


def _sums_over(row: Row, column: int) -> bool:
    """The cell says "Total", or is empty in a row that does."""
    cells = [row.at(column)] if column in row.cells else row.cells.values()
    return any(word_in(cell.text) == TOTAL for cell in cells)
