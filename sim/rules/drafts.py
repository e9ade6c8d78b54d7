"""Another draft of a game's card sheet as changes to its rules, and the reverse."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from evenhand.sim.base.errors import InputError, normalized, printable
from evenhand.sim.base.names import listed
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.sheets.reading import is_spreadsheet
from evenhand.sim.rules.sheets.settings import settings_table
from evenhand.sim.schema.keys import dotted
from evenhand.sim.schema.merging import Changes, Tree
from evenhand.sim.tabular.card_sheets import writing
from evenhand.sim.tabular.card_sheets.reading import CardSheet, read_drafts
from evenhand.sim.tabular.reading import WORKBOOKS, read_grids
from evenhand.sim.tabular.words import SETTINGS, word_in


def drafts_in(game: GameSpec, path: Path) -> list[CardSheet]:
    """The card sheets in a file. A workbook of whole rules, with its Settings, has none."""
    sheets = game.rules.sheets.values()
    if not sheets or not is_spreadsheet(path):
        return []
    grids = read_grids(path, lambda text: any(sheet.format.meaning(text) for sheet in sheets))
    own_titles = {sheet.table.grid.title for sheet in sheets}
    for grid in grids:
        if word_in(grid.title) == SETTINGS and (table := settings_table(grid)):
            keys = (normalized(cell.text) for row in table.rows for cell in row.cells.values())
            if "game" in keys or own_titles.isdisjoint(each.title for each in grids):
                return []
    return read_drafts(sheets, path, grids)


def draft_changes(drafts: Sequence[CardSheet]) -> Changes:
    return Changes(
        {draft.format.source.table: draft.entries for draft in drafts},
        str(drafts[0].file),
        {dotted(key): place for draft in drafts for key, place in draft.places()},
        notices=list(dict.fromkeys(printable(each) for draft in drafts for each in draft.notices)),
        has_whole_tables=True,
    )


class Written(NamedTuple):
    data: bytes
    # The tables that the file holds, and sentences on what to do before it is used.
    tables: list[str]
    notices: list[str]


def _changed(sheet: CardSheet, old: Tree, new: Tree) -> writing.Changed:
    """What turns the entries `old`, which a sheet gives, into `new`."""
    name_key, changed = sheet.format.name_key, dict[str, dict[str, Any] | None]()
    for name, entry in new.items():
        if name in old:
            if values := {key: value for key, value in entry.items() if value != old[name][key]}:
                changed[name] = values
            continue
        # A blank count would be one copy.
        values = {key: v for key, v in entry.items() if v or key == sheet.format.count_key}
        if values.get(sheet.format.count_key) == 1 and sheet.format.count_key not in sheet.columns:
            del values[sheet.format.count_key]
        if not f"{normalized(name)}_".startswith(f"{normalized(entry[name_key])}_") or (
            normalized(entry[name_key]) in map(normalized, new.keys() - {name})
        ):
            values[name_key] = name  # it is a copy that was made with `like`
        changed[name] = values
    return changed | dict.fromkeys(old.keys() - new.keys())


def _by_grid(sheets: Sequence[CardSheet]) -> Iterator[list[CardSheet]]:
    for place in dict.fromkeys(sheet.table.grid.place for sheet in sheets):
        yield [sheet for sheet in sheets if sheet.table.grid.place == place]


def _to_write(sheets: Sequence[CardSheet], changed: Sequence[str], path: Path) -> list[CardSheet]:
    """The sheets of one grid: the one that the path is named after, or else the changed one."""
    every = list(_by_grid(sheets))
    named = [
        own for own in every if any(s.format.source.table in normalized(path.stem) for s in own)
    ]
    edited = [own for own in every if any(sheet.format.source.table in changed for sheet in own)]
    for found in (named, edited, every):
        if len(found) == 1:
            return found[0]
    tables = listed([own[0].format.source.table for own in edited or every])
    raise InputError(f"--export: {path} can hold one of {tables}; put that one's name in its own")


def writes_sheet(game: GameSpec, path: Path) -> bool:
    """Whether a path asks for a card sheet. A workbook is one only if the game's own sheet is."""
    if path.suffix.lower() == ".xlsx":
        return any(sheet.file.suffix.lower() in WORKBOOKS for sheet in game.rules.sheets.values())
    return bool(game.rules.sheets) and path.suffix.lower() in (".csv", ".tsv")


def sheet_with(sheets: Sequence[CardSheet], old: Tree, new: Tree, path: Path) -> Written:
    """A copy of the sheets that give the rules `old`, edited to give `new`."""
    changes = {
        (table := sheet.format.source.table): _changed(sheet, old[table], new[table])
        for sheet in sheets
    }

    def edits(own: list[CardSheet]) -> writing.Edits:
        return writing.cell_edits([(sheet, changes[sheet.format.source.table]) for sheet in own])

    books = [sheet for sheet in sheets if sheet.file.suffix.lower() in WORKBOOKS]
    if path.suffix.lower() != ".xlsx":
        chosen = _to_write(sheets, [table for table in changes if changes[table]], path)
        data = writing.delimited_bytes(chosen[0].table.grid, edits(chosen), path.suffix.lower())
        return Written(data, [sheet.format.source.table for sheet in chosen], [])
    if not books:
        raise InputError(f"--export: {sheets[0].file} is no workbook; export a .csv or .tsv")
    chosen = [sheet for sheet in books if sheet.file == books[0].file]
    by_title = {own[0].table.grid.title: edits(own) for own in _by_grid(chosen)}
    data, has_formulas = writing.workbook_bytes(chosen[0], by_title)
    notices = []
    if has_formulas:
        notices.append(f"{path} has formulas. Open and save it in a spreadsheet to calculate them.")
    return Written(data, [sheet.format.source.table for sheet in chosen], notices)
