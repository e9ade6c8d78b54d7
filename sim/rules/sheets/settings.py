"""Read the sheet of dotted keys and their values."""

from evenhand.sim.base.errors import InputError, normalized, unknown
from evenhand.sim.rules.sheets.changes import SheetChanges
from evenhand.sim.rules.table_sizes import is_sizes_key, span_of
from evenhand.sim.schema.keys import PLAYERS, dotted, split_key
from evenhand.sim.schema.merging import LIKE, KeyPath, KeySpec, find_name
from evenhand.sim.tabular.grid import Cell, Grid
from evenhand.sim.tabular.table import Table
from evenhand.sim.tabular.values import flag
from evenhand.sim.tabular.words import KEY, VALUE, word_in

GAME, COMPLETE = "game", "complete"
_FILE_KEYS = {GAME: KeySpec(str), COMPLETE: KeySpec(bool)}


def settings_table(grid: Grid) -> Table | None:
    table = Table.find(grid, lambda text: word if (word := word_in(text)) in (KEY, VALUE) else None)
    return table if table and table.columns.keys() == {KEY, VALUE} else None


def find_settings(changes: SheetChanges, grid: Grid) -> list[tuple[Cell, Cell]] | None:
    """Each key and its value. None if the sheet is of another kind."""
    if (table := settings_table(grid)) is None:
        return None
    changes.skip_other_columns(table, table.columns.values(), [KEY, VALUE])
    pairs = ((row.at(table.columns[KEY]), row.at(table.columns[VALUE])) for row in table.rows)
    return [(key, value) for key, value in pairs if not (key.is_empty and value.is_empty)]


def says_complete(settings: list[tuple[Cell, Cell]]) -> bool:
    return any(flag(value) for key, value in settings if normalized(key.text) == COMPLETE)


def key_in(changes: SheetChanges, cell: Cell, noun: str = KEY) -> tuple[KeyPath, KeySpec]:
    """The key that a cell spells, and what the schema allows there."""
    if not (text := cell.exact_text.strip()):
        raise cell.refuse(f"this row names no {noun}")
    if normalized(text) in _FILE_KEYS:
        return (normalized(text),), _FILE_KEYS[normalized(text)]
    section: KeyPath = ()
    try:
        parts = split_key(text)
        if is_sizes_key(changes.game, parts[0]) and parts[1:]:
            parts, section = parts[2:], (PLAYERS, span_of(changes.game, parts[1]))
        path, spec = _follow(changes, parts, bool(section))
    except InputError as error:
        raise cell.refuse(str(error)) from None
    return (*section, *path), spec


def _follow(changes: SheetChanges, parts: list[str], by_size: bool) -> tuple[KeyPath, KeySpec]:
    path: KeyPath = ()
    spec, game = KeySpec.of(changes.game.rules.schema), changes.game
    # A new entry of a table that has its own sheet must be named there.
    keys = (*game.text.row_sheets.values(), *game.text.deck_keys)
    tables = [key.split(".")[:1] for key in keys]
    for part in parts:
        if not spec.is_table:
            raise InputError(f"{dotted(path)} is a single value, with no keys below it")
        if by_size and part == LIKE and spec.is_model:
            return (*path, LIKE), KeySpec(str)
        fixed = spec.fixed_names({})
        valid = fixed or changes.names(path)
        is_open = not fixed and (by_size or bool(path[1:]) or [*path] not in tables)
        if not (name := find_name(part, valid, game.aliases) or (part if is_open else "")):
            raise InputError(unknown(KEY, part, valid if path else [*valid, *_FILE_KEYS]))
        path, spec = (*path, name), spec.child(name)
    return path, spec
