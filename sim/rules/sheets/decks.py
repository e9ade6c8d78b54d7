"""Turn a deck table into changes. It is the whole contents of each deck that it names."""

from evenhand.sim.base.errors import quoted
from evenhand.sim.rules.merging import KeyPath
from evenhand.sim.rules.model import dotted
from evenhand.sim.rules.sheets.deck_layouts import Count, DeckReader
from evenhand.sim.rules.sheets.draft import Draft
from evenhand.sim.rules.sheets.patterns import can_hold, table_at
from evenhand.sim.rules.sheets.values import whole_number
from evenhand.sim.tabular.grid import UNSAVED, Cell, Grid

NO_TABLE = (
    "no deck table found; it needs a row of headings, "
    "either Card and the name of each deck, or Deck, Card and Count"
)
# How accounting formats show zero.
_DASHES = ("-", "–", "—")


def read_decks(draft: Draft, grid: Grid) -> None:
    reader = DeckReader(draft)
    table = reader.find(grid)
    named, counts = reader.read(table) if table else ({}, [])
    if not named:
        raise grid.refuse(NO_TABLE)
    for deck, heading in named.items():
        draft.put(deck, {}, heading)
    for count in counts:
        if count.deck and count.card and can_hold(draft.game, count.deck, count.card):
            draft.put((*count.deck, count.card), _number(count.cell), count.cell)
        elif count.deck and count.card and _number(count.cell):
            raise count.cell.refuse(f"{dotted(count.deck)} cannot hold {count.card}")
    totals = [count for count in counts if _is_stated_total(count)]
    for total in totals:
        _check_total(draft, list(named), total)
    listed = {count.card for count in counts}
    vouched = {total.deck for total in totals if total.card is None}
    for deck, heading in named.items():
        if deck not in vouched and None not in vouched:
            _check_nothing_forgotten(draft, deck, listed, heading)
        cards = [card for card in reader.cards if can_hold(draft.game, deck, card)]
        draft.table(deck).update(dict.fromkeys(cards, 0) | draft.table(deck))


def _number(cell: Cell) -> int:
    if cell.is_empty or cell.text in _DASHES:
        return 0
    if (number := whole_number(cell)) < 0:
        raise cell.refuse(f"a count must be at least 0, not {quoted(number)}")
    return number


def _is_stated_total(count: Count) -> bool:
    """An exported sheet's totals are formulas, with no value until a spreadsheet saves them."""
    is_total = count.deck is None or count.card is None
    return is_total and not count.cell.is_empty and count.cell.flaw != UNSAVED


def _check_total(draft: Draft, decks: list[KeyPath], total: Count) -> None:
    tables = [table_at(draft.changes, deck) for deck in decks if total.deck in (None, deck)]
    found = sum(n for table in tables for card, n in table.items() if total.card in (None, card))
    if _number(total.cell) != found:
        raise total.cell.refuse(
            f"the total is {total.cell.text}, but the counts add up to {found}; "
            "correct one, or delete the total"
        )


def _check_nothing_forgotten(
    draft: Draft, deck: KeyPath, listed: set[str | None], heading: Cell
) -> None:
    """A few rows could mean a small deck, or a few changes to a large one."""
    for card, held in table_at(draft.baseline, deck).items():
        if held and card not in listed:
            raise heading.refuse(
                f"no row for {quoted(card)}, of which {dotted(deck)} has {held}; a table gives "
                "whole decks, so list the card (0 for none) or add a Total row to confirm"
            )
