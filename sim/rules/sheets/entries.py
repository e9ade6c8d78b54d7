"""Read a sheet that lists one entry to a row."""

from typing import Any

from evenhand.sim.base.errors import unknown
from evenhand.sim.rules.sheets.cells import read_name, value_of
from evenhand.sim.rules.sheets.changes import SheetChanges
from evenhand.sim.rules.sheets.patterns import Pattern, noun_of, spec_at
from evenhand.sim.rules.sheets.settings import key_in
from evenhand.sim.schema.keys import dotted, table_at
from evenhand.sim.schema.merging import MAX_ENTRIES, KeyPath, KeySpec
from evenhand.sim.tabular.grid import Cell, Grid
from evenhand.sim.tabular.table import Table
from evenhand.sim.tabular.values import whole_number
from evenhand.sim.tabular.words import TOTAL, word_in


def _find(changes: SheetChanges, grid: Grid, pattern: Pattern) -> Table | None:
    headings = [*pattern.nouns, *pattern.fields]
    return Table.find(grid, lambda text: changes.find_heading(text, headings))


def has_entries(changes: SheetChanges, grid: Grid, pattern: Pattern) -> bool:
    table = _find(changes, grid, pattern)
    return table is not None and len(table.columns) > len(pattern.nouns)


def read_entries(changes: SheetChanges, grid: Grid, pattern: Pattern) -> None:
    nouns, fields, entry = pattern.nouns, pattern.fields, pattern.entry
    if not (table := _find(changes, grid, pattern)):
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
    changes.skip_other_columns(
        table, columns.values(), absent or [*nouns, *fields], lambda _: lacks
    )
    for noun in nouns:
        if noun in absent:
            raise grid.refuse(f"row {table.header.number} has no {noun} heading")
    first, usual = columns[nouns[0]], table_at(changes.published, pattern.parts[:1])
    table.check_above(first, lambda r: len(r.cells) > 1 and changes.find(r.at(first).text, usual))
    if len(nouns) == 1:
        changes.table(pattern.parts[:-1])  # a sheet without rows is a table without entries
    for row in table.rows:
        cells = {heading: row.at(column) for heading, column in columns.items()}
        is_total = any(word_in(cells[noun].text) == TOTAL for noun in nouns)
        if is_total or all(cell.is_empty for cell in cells.values()):
            continue
        changes.put(path := _path(changes, pattern, cells), {}, cells[nouns[-1]])
        for name in (name for name in fields if name in cells):
            changes.put((*path, name), _field(entry, name, cells[name]), cells[name])


def _field(entry: KeySpec, name: str, cell: Cell) -> Any:
    if cell.is_empty and name not in entry.required():
        return {} if entry.child(name).is_table else entry.default(name)
    return value_of(cell, entry.child(name))


def _path(changes: SheetChanges, pattern: Pattern, cells: dict[str, Cell]) -> KeyPath:
    """The key of a row's entry. The last noun names it; earlier ones name other sheets' entries."""
    path: KeyPath = ()
    for part in pattern.parts:
        if not (noun := noun_of(part)):
            path += (part,)
        elif noun == pattern.nouns[-1]:
            path += (_entry_name(changes, path, noun, cells[noun]),)
        elif path:
            path += (changes.existing(cells[noun], noun, changes.names(path), path),)
        else:
            _check_is_a_key(changes, pattern, noun, cells[noun])
            path, spec = key_in(changes, cells[noun], noun)
            if not spec.is_model or pattern.parts[1] not in spec.kind.model_fields:
                raise cells[noun].refuse(f"{dotted(path)} cannot have {pattern.parts[1]}")
            if path[0] not in changes.game.rules.schema.model_fields:
                raise cells[noun].refuse("changes by table size go on the Settings sheet")
    return path


def _check_is_a_key(changes: SheetChanges, pattern: Pattern, noun: str, cell: Cell) -> None:
    """Refuse a bare name, such as giza, where the whole key wonders.giza is needed."""
    for table, *_ in pattern.keys:
        if name := changes.find(cell.text, changes.names((table,))):
            raise cell.refuse(f"the {noun} is a key, such as {dotted([table, name])}")


def _entry_name(changes: SheetChanges, path: KeyPath, noun: str, cell: Cell) -> str:
    fixed = spec_at(changes.game, path).fixed_names(changes.tree)
    if fixed is None and not cell.is_empty:
        usual = [*table_at(changes.published, path), *changes.names(path)]
        return read_name(cell.exact_text, usual, changes.game.aliases)
    if not fixed or not cell.holds_number:
        return changes.existing(cell, noun, fixed or [])
    if (name := str(whole_number(cell))) not in fixed:
        raise cell.refuse(unknown(noun, name, fixed))
    return name
