"""Read a workbook or a deck table as changes to the rules."""

from pathlib import Path

from evenhand.sim.base.errors import InputError
from evenhand.sim.game import Game
from evenhand.sim.rules.merging import KeyPath, Tree, find_name
from evenhand.sim.rules.sheets.deck_layouts import DeckReader
from evenhand.sim.rules.sheets.decks import NO_TABLE, read_decks
from evenhand.sim.rules.sheets.draft import Draft
from evenhand.sim.rules.sheets.entries import find_entries, read_entries
from evenhand.sim.rules.sheets.patterns import Pattern, cards_key, deck_names, row_sheets, shape_at
from evenhand.sim.rules.sheets.settings import Setting, find_settings, read_settings, says_complete
from evenhand.sim.rules.sheets.words import DECK, DECKS_SHEET, SETTINGS_SHEET, word_in
from evenhand.sim.tabular.delimited import read_delimited
from evenhand.sim.tabular.grid import Grid

_DELIMITED = (".csv", ".tsv")
_WORKBOOKS = (".xlsx", ".xlsm")
_UNSUPPORTED = (".xls", ".xlsb", ".ods", ".fods", ".numbers", ".gsheet")
_TITLES = {DECK: DECKS_SHEET, SETTINGS_SHEET: SETTINGS_SHEET}


def is_spreadsheet(path: Path) -> bool:
    return path.suffix.lower() in _DELIMITED + _WORKBOOKS + _UNSUPPORTED


def is_workbook(path: Path) -> bool:
    """Refuses the kinds of workbook that cannot be read."""
    suffix = path.suffix.lower()
    if suffix in _UNSUPPORTED:
        raise InputError(f"{path}: {suffix} files cannot be read; save it as .xlsx or .csv")
    return suffix in _WORKBOOKS


def read_spreadsheet(game: Game, path: Path, published: Tree, baseline: Tree) -> Draft:
    draft = Draft(game, published, baseline)
    if not is_workbook(path):
        reader = DeckReader(draft)
        read_decks(draft, read_delimited(path, lambda text: reader.meaning(text) is not None))
    else:
        from evenhand.sim.tabular.xlsx import read_xlsx  # openpyxl is slow to import

        _read_workbook(draft, path, read_xlsx(path))
    return draft


def _read_workbook(draft: Draft, path: Path, grids: list[Grid]) -> None:
    sheets = _by_title(draft.game, grids)
    settings = find_settings(sheets[SETTINGS_SHEET]) if SETTINGS_SHEET in sheets else None
    if settings is not None:
        others = [grid for grid in grids if grid not in sheets.values()]
        if DECKS_SHEET not in sheets and (decks := _counting_cards(draft, others)):
            sheets[DECKS_SHEET] = decks
        _read_sheets(draft, path, sheets, settings)
    elif decks := sheets.get(DECKS_SHEET) or _counting_cards(draft, grids):
        _check_only_decks(draft, sheets, decks)
        read_decks(draft, decks)
    else:
        raise InputError(f"{path}: no Settings sheet, and {NO_TABLE}")


def _by_title(game: Game, grids: list[Grid]) -> dict[str, Grid]:
    sheets: dict[str, Grid] = {}
    for grid in grids:
        title = _TITLES.get(word_in(grid.title) or "")
        title = title or find_name(grid.title, game.row_sheets, game.aliases)
        if title in sheets:
            raise grid.refuse(f"a second {title} sheet, after {sheets[title].title}")
        if title:
            sheets[title] = grid
    return sheets


def _read_sheets(
    draft: Draft, path: Path, sheets: dict[str, Grid], settings: list[Setting]
) -> None:
    if says_complete(settings):
        draft.baseline = {}
        for title in [DECKS_SHEET] * bool(draft.game.deck_keys) + list(draft.game.row_sheets):
            if title not in sheets:
                raise InputError(f"{path}: no {title.capitalize()} sheet, but complete is true")
    for title, pattern in row_sheets(draft.game).items():
        if title in sheets:
            read_entries(draft, sheets[title], pattern)
    if DECKS_SHEET in sheets:
        read_decks(draft, sheets[DECKS_SHEET])
    read_settings(draft, settings)
    if not draft.baseline:
        if DECKS_SHEET in sheets:
            _check_every_deck(draft, sheets[DECKS_SHEET])
        _check_every_part(draft, sheets)


def _check_every_deck(draft: Draft, sheet: Grid) -> None:
    decks = deck_names(draft.game, draft.changes)
    for name, deck in decks.items():
        if deck not in draft.cells:
            raise sheet.refuse(f"no deck for {name}{_named_in(draft, deck[:-1])}")
    for card in draft.cards:
        if not any((*other, card) in draft.cells for other in decks.values()):
            where = _named_in(draft, (*cards_key(draft.game), card))
            raise sheet.refuse(f"no row for {card}{where}")


def _check_every_part(draft: Draft, sheets: dict[str, Grid]) -> None:
    """An entry cannot do without its rows on a sheet of parts that the schema requires."""
    for title, pattern in row_sheets(draft.game).items():
        for path in Pattern(pattern.parts[:-1]).paths(draft.changes):
            needed = path[-1] in shape_at(draft.game, path[:-1]).required()
            if needed and len(pattern.nouns) > 1 and not draft.names(path):
                raise sheets[title].refuse(f"no rows for {path[-2]}{_named_in(draft, path[:-1])}")


def _named_in(draft: Draft, entry: KeyPath) -> str:
    owner = draft.cells.get(entry)
    return f", which is listed in {owner.place}" if owner else ""


def _check_only_decks(draft: Draft, sheets: dict[str, Grid], decks: Grid) -> None:
    """Without its settings, an exported workbook must not pass for a deck table."""
    for title, pattern in row_sheets(draft.game).items():
        if title in sheets and sheets[title] is not decks:
            table = find_entries(draft, sheets[title], pattern)
            if table and len(table.columns()) > len(pattern.nouns):
                raise table.grid.refuse("is read only beside a Settings sheet of Key and Value")


def _counting_cards(draft: Draft, grids: list[Grid]) -> Grid | None:
    """The one sheet that looks like a deck table."""
    reader = DeckReader(draft)
    found = [grid for grid in grids if (table := reader.find(grid)) and reader.counts_cards(table)]
    if len(found) > 1:
        raise found[1].refuse(
            f"counts cards, and so does sheet {found[0].title}; name the one to read Decks"
        )
    return found[0] if found else None
