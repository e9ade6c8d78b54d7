"""Read the sheet of dotted keys and their values."""

from typing import NamedTuple

from evenhand.sim.base.errors import InputError, folded, unknown
from evenhand.sim.rules.keys import split_key
from evenhand.sim.rules.merging import KeyPath, find_name
from evenhand.sim.rules.model import dotted
from evenhand.sim.rules.sheets.draft import Draft
from evenhand.sim.rules.sheets.naming import as_typed, name_in
from evenhand.sim.rules.sheets.patterns import shape_at
from evenhand.sim.rules.sheets.table import Table
from evenhand.sim.rules.sheets.values import flag, value_of
from evenhand.sim.rules.sheets.words import KEY, VALUE, word_in
from evenhand.sim.tabular.grid import Cell, Grid

GAME, COMPLETE = "game", "complete"


class Setting(NamedTuple):
    key: Cell
    value: Cell


def _meaning(heading: str) -> str | None:
    word = word_in(heading)
    return word if word in (KEY, VALUE) else None


def find_settings(grid: Grid) -> list[Setting] | None:
    """None if the sheet is not one of keys and values."""
    table = Table.find(grid, _meaning)
    columns = table.columns() if table else {}
    if table is None or columns.keys() != {KEY, VALUE}:
        return None
    table.check_strays(columns.values(), "heading", [KEY, VALUE])
    settings = (Setting(row.at(columns[KEY]), row.at(columns[VALUE])) for row in table.rows)
    return [one for one in settings if not (one.key.is_empty and one.value.is_empty)]


def says_complete(settings: list[Setting]) -> bool:
    return any(flag(value) for key, value in settings if folded(key.text) == COMPLETE)


def read_settings(draft: Draft, settings: list[Setting]) -> None:
    for key, value in settings:
        if folded(key.text) == GAME:
            draft.put((GAME,), name_in(value), value)
        elif folded(key.text) == COMPLETE:
            draft.put((COMPLETE,), flag(value), value)
        else:
            path = _path(draft, key)
            draft.put(path, value_of(value, shape_at(draft.game, path), draft.spell), value)


def _path(draft: Draft, cell: Cell) -> KeyPath:
    path: KeyPath = ()
    for part in _parts(cell):
        shape = shape_at(draft.game, path)
        if not shape.is_table:
            raise cell.refuse(f"{dotted(path)} is a single value, with no keys below it")
        valid = shape.fixed_names({}) or draft.names(path)
        name = find_name(part, valid, draft.game.aliases)
        if name is None and shape.fixed_names({}) is None and not _has_a_sheet(draft, path):
            name = part
        if name is None:
            raise cell.refuse(unknown("key", part, valid if path else [*valid, GAME, COMPLETE]))
        path = (*path, name)
    return path


def _has_a_sheet(draft: Draft, table: KeyPath) -> bool:
    """If not, this sheet is the only place where the table's entries can be named."""
    keys = [*draft.game.row_sheets.values(), *draft.game.deck_keys]
    return any(key.split(".")[0] == table[0] for key in keys)


def _parts(cell: Cell) -> list[str]:
    key = as_typed(cell).strip()
    if not key:
        raise cell.refuse("this row names no key")
    try:
        return split_key(key)
    except InputError as error:
        raise cell.refuse(str(error)) from None
