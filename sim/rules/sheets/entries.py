"""Read a sheet that lists one entry to a row."""

from typing import Any

from evenhand.sim.base.errors import unknown
from evenhand.sim.rules.merging import KeyPath, find_name
from evenhand.sim.rules.sheets.draft import Draft
from evenhand.sim.rules.sheets.naming import as_typed, bare, own_name
from evenhand.sim.rules.sheets.patterns import Pattern, noun_of, shape_at, table_at
from evenhand.sim.rules.sheets.table import Table, refuse_stray
from evenhand.sim.rules.sheets.values import number_in, value_of, whole_number
from evenhand.sim.rules.sheets.words import TOTAL, word_in
from evenhand.sim.tabular.grid import Cell, Grid, Row


def _headings(draft: Draft, pattern: Pattern) -> list[str]:
    return [*pattern.nouns, *pattern.fields(draft.game)]


def find_entries(draft: Draft, grid: Grid, pattern: Pattern) -> Table | None:
    headings = _headings(draft, pattern)
    return Table.find(grid, lambda text: find_name(bare(text), headings, draft.game.aliases))


def read_entries(draft: Draft, grid: Grid, pattern: Pattern) -> None:
    table = find_entries(draft, grid, pattern)
    if table is None:
        raise grid.refuse(f"no row of headings ({', '.join(_headings(draft, pattern))})")
    columns = _checked_columns(draft, table, pattern)
    usual = list(table_at(draft.published, pattern.parts[:1]))
    table.check_above(columns[pattern.nouns[0]], usual, draft.game.aliases)
    if len(pattern.nouns) == 1:
        draft.table(pattern.parts[:-1])  # a sheet without rows is a table without entries
    for row in table.rows:
        is_total = any(word_in(row.at(columns[noun]).text) == TOTAL for noun in pattern.nouns)
        if not is_total and not row.cells.keys().isdisjoint(columns.values()):
            _read_row(draft, pattern, row, columns)


def _checked_columns(draft: Draft, table: Table, pattern: Pattern) -> dict[str, int]:
    columns, headings = table.columns(), _headings(draft, pattern)
    absent = [heading for heading in headings if heading not in columns]
    strays = table.strays(columns.values())
    if absent and strays:  # one may well be the other, under another name
        raise refuse_stray(strays[0], "heading", absent)
    table.check_strays(columns.values(), "heading", headings)
    table.require(pattern.nouns)
    return columns


def _read_row(draft: Draft, pattern: Pattern, row: Row, columns: dict[str, int]) -> None:
    cells = {heading: row.at(column) for heading, column in columns.items()}
    path = _path(draft, pattern, cells)
    draft.put(path, {}, cells[pattern.nouns[-1]])
    for name in pattern.fields(draft.game):
        if name in cells:
            draft.put((*path, name), _field(draft, path, name, cells[name]), cells[name])


def _field(draft: Draft, path: KeyPath, name: str, cell: Cell) -> Any:
    entry = shape_at(draft.game, path)
    if cell.is_empty and name not in entry.required():
        return entry.default(name)
    return value_of(cell, entry.child(name), draft.spell)


def _path(draft: Draft, pattern: Pattern, cells: dict[str, Cell]) -> KeyPath:
    """The last noun names the row's own entry. Those before it name entries of other sheets."""
    path: KeyPath = ()
    for part in pattern.parts:
        noun = noun_of(part)
        if noun == pattern.nouns[-1]:
            part = _entry_name(draft, path, noun, cells[noun])
        elif noun:
            part = draft.existing(cells[noun], noun, draft.names(path), draft.listed_on(path))
        path = (*path, part)
    return path


def _entry_name(draft: Draft, path: KeyPath, noun: str, cell: Cell) -> str:
    if cell.is_empty:
        raise cell.refuse(f"this row names no {noun}")
    fixed = shape_at(draft.game, path).fixed_names(draft.changes)
    if fixed is None:
        usual = [*table_at(draft.published, path), *draft.names(path)]
        return own_name(as_typed(cell), usual, draft.game.aliases)
    if number_in(cell.text) is None:
        return draft.existing(cell, noun, fixed)
    if (name := str(whole_number(cell))) not in fixed:
        raise cell.refuse(unknown(noun, name, fixed))
    return name
