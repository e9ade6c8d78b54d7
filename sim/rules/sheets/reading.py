"""Read a workbook or a deck table as changes to the rules."""

from collections.abc import Iterator
from pathlib import Path

from evenhand.sim.base.errors import InputError
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.sheets.cells import value_of
from evenhand.sim.rules.sheets.changes import SheetChanges
from evenhand.sim.rules.sheets.decks import NO_TABLE, DeckReader
from evenhand.sim.rules.sheets.entries import has_entries, read_entries
from evenhand.sim.rules.sheets.patterns import Pattern, cards_key, deck_names, row_sheets, spec_at
from evenhand.sim.rules.sheets.settings import find_settings, key_in, says_complete, settings_table
from evenhand.sim.schema.merging import KeyPath, Tree
from evenhand.sim.tabular.grid import Grid
from evenhand.sim.tabular.headings import words_of
from evenhand.sim.tabular.reading import SPREADSHEETS, WORKBOOKS, read_grids
from evenhand.sim.tabular.words import DECK, SETTINGS, word_in


def is_spreadsheet(path: Path) -> bool:
    return path.suffix.lower() in SPREADSHEETS


def read_spreadsheet(game: GameSpec, path: Path, published: Tree, baseline: Tree) -> SheetChanges:
    changes = SheetChanges(game, published, baseline)
    grids = read_grids(path, DeckReader(changes).meaning)
    sheets = _by_title(changes, grids) if path.suffix.lower() in WORKBOOKS else {DECK: grids[0]}
    settings = find_settings(changes, sheets[SETTINGS]) if SETTINGS in sheets else None
    others = [grid for grid in grids if settings is None or grid not in sheets.values()]
    decks = _deck_sheet(changes, sheets.get(DECK), others)
    entries = _entry_sheets(changes, sheets, with_notices=bool(settings))
    if settings is None:
        if decks is None:
            raise InputError(f"{path}: no Settings sheet, and {NO_TABLE}")
        # Without its settings, an exported workbook must not pass for a deck table.
        for title, pattern in entries.items():
            if sheets[title] is not decks and has_entries(changes, sheets[title], pattern):
                raise sheets[title].refuse("is read only beside a Settings sheet of Key and Value")
        settings, entries = [], {}
    if says_complete(settings):
        changes.baseline = {}
        if game.text.deck_keys and not decks:
            raise InputError(f"{path}: no Decks sheet, but complete is true")
        for title, pattern in row_sheets(game).items():
            if pattern.is_required and title not in sheets:
                raise InputError(f"{path}: no {title.capitalize()} sheet, but complete is true")
    for title, pattern in entries.items():
        read_entries(changes, sheets[title], pattern)
    if decks:
        DeckReader(changes).read(decks)
    for key, value in settings:
        where, spec = key_in(changes, key)
        changes.put(where, value_of(value, spec), value)
    read = [decks, sheets[SETTINGS] if settings else None, *(sheets[title] for title in entries)]
    changes.notices += _hidden_notices(changes, grids, read)
    if not changes.baseline:
        _check_complete(changes, decks, [(sheets[title], one) for title, one in entries.items()])
    return changes


def _entry_sheets(
    changes: SheetChanges, sheets: dict[str, Grid], with_notices: bool
) -> dict[str, Pattern]:
    """The patterns of the sheets that list entries, by title. Optional ones need their headings."""
    entries = {}
    for title, pattern in row_sheets(changes.game).items():
        if (sheet := sheets.get(title)) is None:
            continue
        if pattern.is_required or has_entries(changes, sheet, pattern):
            entries[title] = pattern
        elif with_notices and sheet.rows:
            headings = ", ".join([*pattern.nouns, *pattern.entry.required()])
            changes.notices.append(
                f"{sheet.place}: not read, since it lacks the headings {headings}."
            )
    return entries


def _title_in(changes: SheetChanges, text: str) -> str | None:
    word = word_in(text)
    return word if word in (DECK, SETTINGS) else changes.find(text, changes.game.text.row_sheets)


def _by_title(changes: SheetChanges, grids: list[Grid]) -> dict[str, Grid]:
    sheets: dict[str, Grid] = {}
    for grid in sorted(grids, key=lambda grid: grid.is_hidden):
        title = _title_in(changes, grid.title)
        if title in sheets and sheets[title].is_hidden == grid.is_hidden:
            raise grid.refuse(f"a second {title} sheet, after {sheets[title].title}")
        if title:
            sheets.setdefault(title, grid)
    spare = [grid for grid in grids if not grid.is_hidden and grid not in sheets.values()]
    for title, grid in sheets.items():
        if grid.is_hidden and title != DECK:
            sheets[title] = _replacement(changes, title, spare) or grid
    return sheets


def _replacement(changes: SheetChanges, title: str, visible: list[Grid]) -> Grid | None:
    """The sheet, such as "Wonders (2)", that takes the place of a hidden one."""
    found = [
        grid
        for grid in visible
        if any(_title_in(changes, word) == title for word in words_of(grid.title))
        if _has_headings(changes, title, grid)
    ]
    if len(found) > 1:
        raise found[1].refuse(f"a second {title} sheet, after {found[0].title}")
    return found[0] if found else None


def _has_headings(changes: SheetChanges, title: str, grid: Grid) -> bool:
    if title == SETTINGS:
        return settings_table(grid) is not None
    return has_entries(changes, grid, row_sheets(changes.game)[title])


def _deck_sheet(changes: SheetChanges, titled: Grid | None, others: list[Grid]) -> Grid | None:
    """The sheet titled Decks, or one that looks like a deck table. Hidden ones come last."""
    for is_hidden in (False, True):
        if titled and titled.is_hidden == is_hidden:
            return titled
        sheets = (grid for grid in others if grid.is_hidden == is_hidden)
        found = list(filter(DeckReader(changes).counts_cards, sheets))
        if len(found) > 1:
            raise found[1].refuse(
                f"counts cards, and so does sheet {found[0].title}; name the one to read Decks"
            )
        if found:
            return found[0]
    return None


def _hidden_notices(
    changes: SheetChanges, grids: list[Grid], read: list[Grid | None]
) -> Iterator[str]:
    for grid in grids:
        if grid.is_hidden and grid in read:
            yield f"{grid.place}: read, although it is hidden."
        elif grid.is_hidden and _title_in(changes, grid.title):
            yield f"{grid.place}: not read, since it is hidden."


def _check_complete(
    changes: SheetChanges, decks: Grid | None, entries: list[tuple[Grid, Pattern]]
) -> None:
    """Refuse a complete workbook in which one sheet lacks what another lists."""

    def lacks(sheet: Grid, what: str, entry: KeyPath) -> InputError:
        if cell := changes.cells.get(entry):
            return sheet.refuse(f"no {what}, which is listed in {cell.place}")
        return sheet.refuse(f"no {what}")

    game, paths = changes.game, deck_names(changes.game, changes.tree)
    for name, deck in paths.items():
        if decks and deck not in changes.cells:
            raise lacks(decks, f"deck for {name}", deck[:-1])
    for card in changes.cards:
        if decks and not any((*deck, card) in changes.cells for deck in paths.values()):
            raise lacks(decks, f"row for {card}", (*cards_key(game), card))
    for sheet, pattern in entries:
        for path in Pattern(game, pattern.parts[:-1]).paths(changes.tree):
            is_needed = path[-1] in spec_at(game, path[:-1]).required()
            if is_needed and path[1:] and pattern.nouns[1:] and not changes.names(path):
                raise lacks(sheet, f"rows for {path[-2]}", path[:-1])
