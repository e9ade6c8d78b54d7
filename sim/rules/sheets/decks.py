"""Read a deck table, wide or long. It is the whole contents of each deck that it names."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from evenhand.sim.base.errors import normalized, quoted
from evenhand.sim.base.names import listed
from evenhand.sim.rules.sheets.changes import SheetChanges
from evenhand.sim.rules.sheets.patterns import (
    cards_key,
    deck_names,
    deck_patterns,
    own_cards,
    spec_at,
)
from evenhand.sim.schema.keys import dotted, table_at
from evenhand.sim.schema.merging import KeyPath
from evenhand.sim.tabular.grid import UNSAVED, Cell, Grid, Row
from evenhand.sim.tabular.headings import words_of
from evenhand.sim.tabular.table import Table
from evenhand.sim.tabular.values import whole_number
from evenhand.sim.tabular.words import (
    CARD,
    COUNT,
    DECK,
    DECK_HEADINGS,
    LAYOUT_WORDS,
    TOTAL,
    word_in,
)

NO_TABLE = (
    "no deck table found; it needs a row of headings, "
    "either Card and the name of each deck, or Deck, Card and Count"
)
# How accounting formats show zero.
_DASHES = ("-", "–", "—")
# Put before a deck's name in `meaning`, since a deck may itself be named Total or Card.
_DECK_PREFIX = "deck:"
# With this many rows, a column of 1, 2, 3 and so on numbers the rows, and holds no counts.
_SERIAL_ROWS = 6


class _Count(NamedTuple):
    """One cell of a deck table. In a total, the deck or the card that is summed over is None."""

    deck: KeyPath | None
    card: str | None
    cell: Cell


class DeckReader:
    """Reads a deck table. `changes` must already have every card, and every owner of a deck."""

    def __init__(self, changes: SheetChanges) -> None:
        self.changes, self.cards = changes, changes.cards
        self.owners = {n: one.parts for one in deck_patterns(changes.game) for n in one.nouns}

    @cached_property
    def decks(self) -> dict[str, KeyPath]:
        trees = (self.changes.baseline, self.changes.tree)
        return {
            n: path for tree in trees for n, path in deck_names(self.changes.game, tree).items()
        }

    def meaning(self, heading: str) -> str | None:
        if (word := word_in(heading)) in (CARD, DECK, COUNT, TOTAL):
            return word
        if deck := self.changes.find(heading, self.decks):
            return _DECK_PREFIX + deck
        if self.changes.find_heading(heading, self.owners):
            return DECK
        return match.name if (match := DECK_HEADINGS.match(heading)) else None

    def counts_cards(self, grid: Grid) -> bool:
        """Whether this is a deck table at all, rather than a sheet that mentions decks."""
        table = Table.find(grid, self.meaning)
        if table is None:
            return False
        rows = [row for row in table.rows if any(map(self._is_card, row.cells.values()))]
        by_copies = DECK in map(self.meaning, (cell.text for cell in table.header.cells.values()))
        return any(c.holds_number for row in rows for c in row.cells.values()) or (
            by_copies and len(rows) > len(self.cards)
        )

    def read(self, grid: Grid) -> None:
        table = Table.find(grid, self.meaning)
        if table is None:
            raise grid.refuse(NO_TABLE)
        columns = _columns(table)
        is_wide = any(name.startswith(_DECK_PREFIX) for name in columns)
        if COUNT in table.headed and not (is_wide or DECK in columns):
            raise grid.refuse(f"row {table.header.number} has no {DECK} heading")
        cards = self._card_column(table) if is_wide or DECK in columns else None
        if cards is None:
            raise grid.refuse(NO_TABLE)
        table.check_above(cards, lambda row: len(row.cells) > 1 and self._is_card(row.at(cards)))
        read = self._wide if is_wide else self._long
        named, counts = read(table, columns, cards)
        if not named:
            raise grid.refuse(NO_TABLE)
        self._fill(named, counts)

    def _card_column(self, table: Table) -> int | None:
        """A column headed Card that names any card, or else the column that names the most."""
        cells = (cell for row in table.rows for cell in row.cells.values())
        found = Counter(cell.column for cell in cells if self._is_card(cell))
        headed = table.headed.get(CARD, [])
        if fitting := [cell for cell in headed if cell.column in found or not found]:
            return table.closest(CARD, {cell.column: _distance(cell) for cell in fitting})
        return found.most_common(1)[0][0] if found else None

    def _wide(
        self, table: Table, columns: dict[str, int], cards: int
    ) -> tuple[dict[KeyPath, Cell], list[_Count]]:
        """Read a table with a column for each deck: each deck's heading, and every count."""
        counted = {
            column: self.decks.get(name.removeprefix(_DECK_PREFIX)) if name != TOTAL else None
            for name, column in columns.items()
            if name.startswith(_DECK_PREFIX) or name == TOTAL
        }
        entries = table_at(self.changes.published, cards_key(self.changes.game)).values()
        about_cards = LAYOUT_WORDS.union(*entries)

        def may_be_a_deck(heading: Cell) -> bool:
            words = words_of(heading.text)
            return table.holds_numbers(heading.column) and about_cards.isdisjoint(words)

        hint = self.changes.sheet_hint(next(iter(self.owners.values()), ()))
        self.changes.skip_other_columns(
            table, [cards, *counted], self.decks, may_be_a_deck, DECK, hint
        )
        counts = [
            _Count(deck, self._card(row, cards), row.at(column))
            for row in table.rows
            if self._is_card(row.at(cards)) or not row.cells.keys().isdisjoint(counted)
            for column, deck in counted.items()
        ]
        return {deck: table.header.at(column) for column, deck in counted.items() if deck}, counts

    def _long(
        self, table: Table, columns: dict[str, int], cards: int
    ) -> tuple[dict[KeyPath, Cell], list[_Count]]:
        """As `_wide`, from a row for each deck and card.

        Without counts, each row is one copy. A pivot table calls its counts Total.
        """
        decks, number = columns[DECK], columns.get(COUNT, columns.get(TOTAL, 0))
        # Footnotes and subheadings fill one cell.
        rows = [r for r in table.rows if number in r.cells or {decks, cards} <= r.cells.keys()]
        pairs = [(normalized(row.at(decks).text), normalized(row.at(cards).text)) for row in rows]
        is_counted = number or len(set(pairs)) < len(pairs)
        if rows and not is_counted and COUNT in table.headed:
            raise table.headed[COUNT][0].refuse("this column holds no counts")
        self.changes.skip_other_columns(
            table,
            [decks, cards, number],
            [] if number or COUNT in table.headed else [COUNT],
            lambda heading: not is_counted and table.holds_numbers(heading.column),
        )
        if rows and not is_counted:  # one copy of each card, or else a table that lost its counts
            raise table.grid.refuse(f"row {table.header.number} has no {COUNT} heading")
        counts = [_Count(self._deck(r, decks), self._card(r, cards), r.at(number)) for r in rows]
        named = {c.deck: row.at(decks) for c, row in zip(counts, rows, strict=True) if c.deck}
        if COUNT in columns:
            counts = self._with_single_copies(counts)
        elif not number:
            copies = Counter((deck, card) for deck, card, _ in counts if deck and card)
            counts = [_Count(*pair, replace(named[pair[0]], value=n)) for pair, n in copies.items()]
            for deck in named:
                if gone := [c for c in self._held(deck) if (deck, c) not in copies]:
                    counts += [_Count(deck, card, replace(named[deck], value=0)) for card in gone]
                    notice = f"{table.grid.place} has no row for {listed(gone)} in {dotted(deck)}"
                    self.changes.notices.append(f"{notice}, which now holds none.")
        return named, counts

    def _with_single_copies(self, counts: list[_Count]) -> list[_Count]:
        """Take an empty count as one copy, as layout tools do, unless a total shows it is none."""
        entries = [count for count in counts if count.deck and count.card]
        whole = {
            total.deck
            for total in counts
            if total.card is None and total.cell.holds_number and not total.cell.problem
            if _number(total.cell)
            == sum(_number(one.cell) for one in entries if total.deck in (None, one.deck))
        }
        empty = [c.cell for c in entries if c.cell.is_empty and whole.isdisjoint((c.deck, None))]
        if empty:
            notice = f"{empty[0].place}: an empty count is one copy, here and in any row below."
            self.changes.notices.append(notice)
        singles = {cell: replace(cell, value=1) for cell in empty}
        return [count._replace(cell=singles.get(count.cell, count.cell)) for count in counts]

    def _is_card(self, cell: Cell) -> bool:
        return self.changes.find(cell.text, self.cards) is not None

    def _card(self, row: Row, column: int) -> str | None:
        if _sums_over(row, column):
            return None
        return self.changes.existing(row.at(column), CARD, self.cards, cards_key(self.changes.game))

    def _deck(self, row: Row, column: int) -> KeyPath | None:
        if _sums_over(row, column):
            return None
        owners = next(iter(self.owners.values()), ())
        return self.decks[self.changes.existing(row.at(column), DECK, self.decks, owners)]

    def _held(self, deck: KeyPath) -> dict[str, int]:
        return {card: n for card, n in table_at(self.changes.baseline, deck).items() if n}

    def _fill(self, named: dict[KeyPath, Cell], counts: list[_Count]) -> None:
        """Put the counts into the changes."""
        changes, fits = self.changes, {}
        for deck, heading in named.items():
            changes.put(deck, {}, heading)
            own = spec_at(changes.game, deck).fixed_names({})
            fits[deck] = own or [card for card in self.cards if card not in own_cards(changes.game)]
        totals = []
        for count in counts:
            if count.deck and count.card in fits[count.deck]:
                changes.put((*count.deck, count.card), _number(count.cell), count.cell)
            elif count.deck and count.card:
                if _number(count.cell):
                    raise count.cell.refuse(f"{dotted(count.deck)} cannot hold {count.card}")
            # An export's totals are formulas, with no value until a spreadsheet saves them.
            elif not count.cell.is_empty and count.cell.problem != UNSAVED:
                totals.append(count)
        self._check_totals(list(named), totals)
        seen, confirmed = {c.card for c in counts}, {t.deck for t in totals if t.card is None}
        for deck, heading in named.items():
            # A few rows could mean a small deck, or a few changes to a large one.
            for card, held in self._held(deck).items():
                if card not in seen and confirmed.isdisjoint((deck, None)):
                    raise heading.refuse(
                        f"no row for {quoted(card)}, of which {dotted(deck)} has {held}; a table "
                        "gives whole decks, so list the card (0 for none) or add a Total row to "
                        "confirm"
                    )
            changes.table(deck).update(dict.fromkeys(fits[deck], 0) | changes.table(deck))

    def _check_totals(self, decks: list[KeyPath], totals: list[_Count]) -> None:
        for of_deck, of_card, cell in totals:
            tables = [self.changes.table(deck) for deck in decks if of_deck in (None, deck)]
            found = sum(n for t in tables for card, n in t.items() if of_card in (None, card))
            if _number(cell) != found:
                raise cell.refuse(
                    f"the total is {cell.text}, but the counts add up to {found}; "
                    "correct one, or delete the total"
                )


def _columns(table: Table) -> dict[str, int]:
    """The column for each meaning but the card. Several may look like the deck or the count."""
    columns = {}
    for name, headings in table.headed.items():
        if name == COUNT:
            headings = [cell for cell in headings if _may_count(table.below(cell.column))]
        if name not in (CARD, DECK, COUNT):
            columns[name] = table.only(name)
        elif headings and name != CARD:
            columns[name] = table.closest(name, {c.column: _distance(c) for c in headings})
    return columns


def _distance(heading: Cell) -> int:
    """A heading's distance. An owner of decks, such as Wonder, counts as a synonym of Deck."""
    match = DECK_HEADINGS.match(heading.text)
    return match.distance if match else 1


def _may_count(cells: list[Cell]) -> bool:
    """Whether a column can hold counts: it is not empty, and does not number the rows."""
    is_serial = all(cell.text == str(n) for n, cell in enumerate(cells, start=1))
    return bool(cells) and not (is_serial and len(cells) >= _SERIAL_ROWS)


def _sums_over(row: Row, column: int) -> bool:
    """Whether the cell says "Total", or is empty in a row that does."""
    cells = [row.at(column)] if column in row.cells else row.cells.values()
    return any(word_in(cell.text) == TOTAL for cell in cells)


def _number(cell: Cell) -> int:
    if cell.is_empty or cell.text in _DASHES:
        return 0
    if (number := whole_number(cell)) < 0:
        raise cell.refuse(f"a count must be at least 0, not {quoted(number)}")
    return number
