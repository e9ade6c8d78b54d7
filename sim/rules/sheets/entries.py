"""Read a sheet that lists one entry to a row."""

from typing import Any

from evenhand.sim.base.errors import unknown
from evenhand.sim.rules.sheets.cells import bare, value_of, whole_number
from evenhand.sim.rules.sheets.changes import Draft
from evenhand.sim.rules.sheets.patterns import Pattern, noun_of, shape_at
from evenhand.sim.rules.sheets.settings import key_in
from evenhand.sim.schema.keys import dotted, table_at
from evenhand.sim.schema.merging import MAX_ENTRIES, KeyPath, Shape
from evenhand.sim.tabular.grid import Cell, Grid
from evenhand.sim.tabular.table import Table
from evenhand.sim.tabular.words import TOTAL, word_in


def _find(draft: Draft, grid: Grid, pattern: Pattern) -> Table | None:
    headings = [*pattern.nouns, *pattern.fields]
    return Table.find(grid, lambda text: draft.find_heading(text, headings))


def has_entries(draft: Draft, grid: Grid, pattern: Pattern) -> bool:
    table = _find(draft, grid, pattern)
    return table is not None and len(table.columns) > len(pattern.nouns)


def read_entries(draft: Draft, grid: Grid, pattern: Pattern) -> None:
    nouns, fields, entry = pattern.nouns, pattern.fields, pattern.entry
    if not (table := _find(draft, grid, pattern)):
        raise grid.refuse(f"no row of headings ({', '.join([*nouns, *fields])})")
    if len(table.rows) > MAX_ENTRIES:
        raise grid.refuse(f"goes past the limit of {MAX_ENTRIES:,} rows of entries")
    columns = dict(table.columns)
    for cell in table.header.cells.values():
        if cell.text.lower() == "name" and cell.column not in columns.values():
            columns.setdefault(nouns[-1], cell.column)
    absent = [name for name in [*nouns, *fields] if name not in columns]
    # An unknown column may well be one that is absent, under another name.
    lacks = any(name in nouns or not fields[name].is_table for name in absent)
    draft.pass_over(table, columns.values(), absent or [*nouns, *fields], lambda _: lacks)
    for noun in set(absent) & set(nouns):
        raise grid.refuse(f"row {table.header.number} has no {noun} heading")
    first, usual = columns[nouns[0]], table_at(draft.published, pattern.parts[:1])
    table.check_above(first, lambda r: len(r.cells) > 1 and draft.find(r.at(first).text, usual))
    if len(nouns) == 1:
        draft.table(pattern.parts[:-1])  # a sheet without rows is a table without entries
    for row in table.rows:
        cells = {heading: row.at(column) for heading, column in columns.items()}
        is_total = any(word_in(cells[noun].text) == TOTAL for noun in nouns)
        if is_total or all(cell.is_empty for cell in cells.values()):
            continue
        draft.put(path := _path(draft, pattern, cells), {}, cells[nouns[-1]])
        for name in (name for name in fields if name in cells):
            draft.put((*path, name), _field(entry, name, cells[name]), cells[name])


def _field(entry: Shape, name: str, cell: Cell) -> Any:
    if cell.is_empty and name not in entry.required():
        return {} if entry.child(name).is_table else entry.default(name)
    return value_of(cell, entry.child(name))


def _path(draft: Draft, pattern: Pattern, cells: dict[str, Cell]) -> KeyPath:
    """The last noun names the row's own entry. Those before it name entries of other sheets."""
    path: KeyPath = ()
    for part in pattern.parts:
        if not (noun := noun_of(part)):
            path += (part,)
        elif noun == pattern.nouns[-1]:
            path += (_entry_name(draft, path, noun, cells[noun]),)
        elif path:
            path += (draft.existing(cells[noun], noun, draft.names(path), path),)
        else:
            _check_is_a_key(draft, pattern, noun, cells[noun])
            path, shape = key_in(draft, cells[noun], noun)
            if not shape.is_model or pattern.parts[1] not in shape.kind.model_fields:
                raise cells[noun].refuse(f"{dotted(path)} cannot have {pattern.parts[1]}")
            if path[0] not in draft.game.rules.schema.model_fields:
                raise cells[noun].refuse("changes by table size go on the Settings sheet")
    return path


def _check_is_a_key(draft: Draft, pattern: Pattern, noun: str, cell: Cell) -> None:
    for table, *_ in pattern.keys:
        if name := draft.find(cell.text, draft.names((table,))):
            raise cell.refuse(f"the {noun} is a key, such as {dotted([table, name])}")


def _entry_name(draft: Draft, path: KeyPath, noun: str, cell: Cell) -> str:
    fixed = shape_at(draft.game, path).fixed_names(draft.changes)
    if fixed is None and not cell.is_empty:
        usual = [*table_at(draft.published, path), *draft.names(path)]
        return bare(cell.typed, usual, draft.game.aliases)
    if not fixed or not cell.holds_number:
        return draft.existing(cell, noun, fixed or [])
    if (name := str(whole_number(cell))) not in fixed:
        raise cell.refuse(unknown(noun, name, fixed))
    return name
