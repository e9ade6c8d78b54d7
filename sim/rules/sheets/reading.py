"""Read a workbook or a deck table as changes to the rules."""

from collections.abc import Iterator
from pathlib import Path

from evenhand.sim.base.errors import InputError, printable
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.sheets.cells import value_of
from evenhand.sim.rules.sheets.changes import Draft
from evenhand.sim.rules.sheets.decks import NO_TABLE, DeckReader
from evenhand.sim.rules.sheets.entries import has_entries, read_entries
from evenhand.sim.rules.sheets.patterns import Pattern, cards_key, deck_names, row_sheets, shape_at
from evenhand.sim.rules.sheets.settings import find_settings, key_in, says_complete, settings_table
from evenhand.sim.schema.merging import KeyPath, Tree
from evenhand.sim.tabular.grid import Grid
from evenhand.sim.tabular.headings import words_of
from evenhand.sim.tabular.reading import SPREADSHEETS, WORKBOOKS, read_grids
from evenhand.sim.tabular.words import DECK, SETTINGS, word_in


def is_spreadsheet(path: Path) -> bool:
    return path.suffix.lower() in SPREADSHEETS


def read_spreadsheet(game: GameSpec, path: Path, published: Tree, baseline: Tree) -> Draft:
    draft = Draft(game, published, baseline)
    grids = read_grids(path, DeckReader(draft).meaning)
    sheets = _by_title(draft, grids) if path.suffix.lower() in WORKBOOKS else {DECK: grids[0]}
    settings = find_settings(draft, sheets[SETTINGS]) if SETTINGS in sheets else None
    others = [grid for grid in grids if settings is None or grid not in sheets.values()]
    decks = _deck_sheet(draft, sheets.get(DECK), others)
    entries = {title: pattern for title, pattern in row_sheets(game).items() if title in sheets}
    needed = shape_at(game, ()).required()
    for title, pattern in list(entries.items()):
        # What a game can do without, a designer may have a sheet of ideas about.
        if pattern.parts[0] not in needed and not has_entries(draft, sheets[title], pattern):
            headings = ", ".join([*entries.pop(title).nouns, *pattern.entry.required()])
            notice = f"{sheets[title].place}: not read, since it lacks the headings {headings}."
            if settings and sheets[title].rows:
                draft.notices.append(printable(notice))
    if settings is None:
        if decks is None:
            raise InputError(f"{path}: no Settings sheet, and {NO_TABLE}")
        # Without its settings, an exported workbook must not pass for a deck table.
        for title, pattern in entries.items():
            if sheets[title] is not decks and has_entries(draft, sheets[title], pattern):
                raise sheets[title].refuse("is read only beside a Settings sheet of Key and Value")
        settings, entries = [], {}
    if says_complete(settings):
        draft.baseline = {}
        lacking = [
            t for t, p in row_sheets(game).items() if t not in sheets and p.parts[0] in needed
        ]
        if game.text.deck_keys and not decks:
            lacking.insert(0, "decks")
        if lacking:
            raise InputError(f"{path}: no {lacking[0].capitalize()} sheet, but complete is true")
    for title, pattern in entries.items():
        read_entries(draft, sheets[title], pattern)
    if decks:
        DeckReader(draft).read(decks)
    for key, value in settings:
        where, shape = key_in(draft, key)
        draft.put(where, value_of(value, shape), value)
    read = [decks, sheets[SETTINGS] if settings else None, *(sheets[title] for title in entries)]
    draft.notices += _on_hidden(draft, grids, read)
    if not draft.baseline:
        _check_whole(draft, decks, [(sheets[title], one) for title, one in entries.items()])
    return draft


def _title_in(draft: Draft, text: str) -> str | None:
    word = word_in(text)
    return word if word in (DECK, SETTINGS) else draft.find(text, draft.game.text.row_sheets)


def _by_title(draft: Draft, grids: list[Grid]) -> dict[str, Grid]:
    sheets: dict[str, Grid] = {}
    for grid in sorted(grids, key=lambda grid: grid.is_hidden):
        title = _title_in(draft, grid.title)
        if title in sheets and sheets[title].is_hidden == grid.is_hidden:
            raise grid.refuse(f"a second {title} sheet, after {sheets[title].title}")
        if title:
            sheets.setdefault(title, grid)
    spare = [grid for grid in grids if not grid.is_hidden and grid not in sheets.values()]
    for title, grid in sheets.items():
        if grid.is_hidden and title != DECK:
            sheets[title] = _successor(draft, title, spare) or grid
    return sheets


def _successor(draft: Draft, title: str, visible: list[Grid]) -> Grid | None:
    """The sheet, such as "Wonders (2)", that takes the place of a hidden one."""
    found = [
        grid
        for grid in visible
        if any(_title_in(draft, word) == title for word in words_of(grid.title))
        if _has_headings(draft, title, grid)
    ]
    if len(found) > 1:
        raise found[1].refuse(f"a second {title} sheet, after {found[0].title}")
    return found[0] if found else None


def _has_headings(draft: Draft, title: str, grid: Grid) -> bool:
    if title == SETTINGS:
        return settings_table(grid) is not None
    return has_entries(draft, grid, row_sheets(draft.game)[title])


def _deck_sheet(draft: Draft, titled: Grid | None, others: list[Grid]) -> Grid | None:
    """That titled Decks, or else the one that looks like a deck table. Hidden ones come last."""
    for is_hidden in (False, True):
        if titled and titled.is_hidden == is_hidden:
            return titled
        sheets = (grid for grid in others if grid.is_hidden == is_hidden)
        found = list(filter(DeckReader(draft).counts_cards, sheets))
        if len(found) > 1:
            raise found[1].refuse(
                f"counts cards, and so does sheet {found[0].title}; name the one to read Decks"
            )
        if found:
            return found[0]
    return None


def _on_hidden(draft: Draft, grids: list[Grid], read: list[Grid | None]) -> Iterator[str]:
    for grid in grids:
        if grid.is_hidden and grid in read:
            yield printable(f"{grid.place}: read, although it is hidden.")
        elif grid.is_hidden and _title_in(draft, grid.title):
            yield printable(f"{grid.place}: not read, since it is hidden.")


def _check_whole(draft: Draft, decks: Grid | None, entries: list[tuple[Grid, Pattern]]) -> None:
    """What one sheet of a complete workbook lists, the others must not lack."""

    def lacks(sheet: Grid, what: str, entry: KeyPath) -> InputError:
        where = f", which is listed in {draft.cells[entry].place}" if entry in draft.cells else ""
        return sheet.refuse(f"no {what}{where}")

    game, paths = draft.game, deck_names(draft.game, draft.changes)
    for name, deck in paths.items():
        if decks and deck not in draft.cells:
            raise lacks(decks, f"deck for {name}", deck[:-1])
    for card in draft.cards:
        if decks and not any((*deck, card) in draft.cells for deck in paths.values()):
            raise lacks(decks, f"row for {card}", (*cards_key(game), card))
    for sheet, pattern in entries:
        for path in Pattern(game, pattern.parts[:-1]).paths(draft.changes):
            is_needed = path[-1] in shape_at(game, path[:-1]).required()
            if is_needed and path[1:] and pattern.nouns[1:] and not draft.names(path):
                raise lacks(sheet, f"rows for {path[-2]}", path[:-1])
