"""Read a game's own sheet, which fixes what each column holds, and other drafts of that sheet."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evenhand.sim.base.errors import InputError, nearest, normalized, quoted, unknown
from evenhand.sim.base.names import listed
from evenhand.sim.tabular.card_sheets import columns
from evenhand.sim.tabular.card_sheets.columns import COUNT_KEYS, NAME_KEYS, Holds, key_of
from evenhand.sim.tabular.card_sheets.entries import ReadRow, rows_by_entry
from evenhand.sim.tabular.card_sheets.source import SheetSource
from evenhand.sim.tabular.grid import Cell, Grid, Row
from evenhand.sim.tabular.reading import read_grids
from evenhand.sim.tabular.table import Table
from evenhand.sim.tabular.words import LAYOUT_WORDS, TOTAL, is_notes, word_in

# With this many columns, a row that has only a name is more likely a heading than a card.
_SEVERAL_COLUMNS = 4


@dataclass(frozen=True)
class Format:
    """What a game's own sheet fixes for every draft of it."""

    source: SheetSource
    holds: Mapping[str, Holds]
    name_key: str
    # The key that counts an entry's copies, which needs no column. "" if they go by table size.
    count_key: str
    # Its names by their normalized form, so that "Cafe" in a draft is still "Café".
    spellings: Mapping[str, str]

    def keys_read(self) -> list[str]:
        return [key for key, holds in self.holds.items() if holds is not Holds.NOTES]

    def counting_keys(self) -> list[str]:
        return (
            [self.count_key] if self.count_key else [*columns.counts_by_size(self.holds).values()]
        )

    def meaning(self, heading: str) -> str | None:
        key = key_of(heading)
        return key if key in self.holds or key in NAME_KEYS or key in COUNT_KEYS else None


@dataclass(frozen=True)
class CardSheet:
    format: Format
    file: Path
    table: Table
    columns: Mapping[str, int]
    entries: dict[str, dict[str, Any]]
    rows: Mapping[str, list[Row]]
    notices: Sequence[str] = field(default_factory=list)

    def places(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """Each entry's and each value's key, with the cell that it came from."""
        for name, (row, *_) in self.rows.items():
            above = self.format.source.table, name
            yield above, row.at(self.columns[self.format.name_key]).place
            for key, column in self.columns.items():
                yield (*above, key), row.at(column).place


# Finding the rows.


def _known_headings(table: Table | None) -> int:
    return len(table.headed) if table else 0


def _table_in(
    grids: list[Grid], source: SheetSource, meaning: Callable[[str], str | None]
) -> Table:
    """The table on the sheet with the right title, or else on the one with the most headings."""
    title = normalized(source.sheet or source.table)
    titled = [grid for grid in grids if normalized(grid.title) == title]
    shown = [grid for grid in grids if grid.rows and not grid.is_hidden]
    if source.sheet or not any(grid.is_hidden for grid in titled):
        shown = titled or shown
    if not shown or not shown[0].rows:
        raise grids[0].refuse("this is empty; it needs a row of headings, and a row for each entry")
    found = [(Table.find(grid, meaning), grid) for grid in shown]
    most = max(_known_headings(table) for table, _ in found)
    (table, grid), *rivals = (each for each in found if _known_headings(each[0]) == most)
    if rivals:
        raise rivals[0][1].refuse(
            f"this and sheet {grid.title} could both list the {source.table}; call the right one "
            f"{source.sheet or source.table}"
        )
    return table or Table(grid, meaning, [], grid.rows[0], grid.rows[1:])


def _is_wanted(row: Row, where: Mapping[int, Collection[str]]) -> bool:
    return all(normalized(row.at(column).text) in values for column, values in where.items())


def _data_rows(table: Table, keyed: Mapping[str, int], source: SheetSource) -> list[Row]:
    """The rows below the headings, without totals, repeated headings, and those not wanted."""
    where = {}
    for heading, wanted in source.where.items():
        if key_of(heading) not in keyed:
            raise table.grid.refuse(unknown("column", heading, keyed))
        where[keyed[key_of(heading)]] = list(map(normalized, wanted))
    headings = {column: cell.text for column, cell in table.header.cells.items()}

    def is_data(row: Row) -> bool:
        texts = {column: cell.text for column, cell in row.cells.items() if column in headings}
        if not texts or texts == headings or word_in(texts[min(texts)]) == TOTAL:
            return False
        return _is_wanted(row, where)

    return list(filter(is_data, table.rows))


def _name_key(table: Table, source: SheetSource, seeming: Mapping[str, Holds]) -> str:
    """The column that the author names, or one headed like a name, or else the first of words."""
    if source.name and key_of(source.name) not in seeming:
        raise table.grid.refuse(unknown("column", source.name, seeming))
    words = [key for key, holds in seeming.items() if holds is Holds.WORDS]
    noun = source.table.removesuffix("s")
    found = [key for key in (key_of(source.name), *NAME_KEYS) if key in seeming]
    found += [key for key in (noun, *words) if key in words]
    if not found:
        raise table.grid.refuse("no column names the entries; head one Name")
    return found[0]


# Reading them.


def _name_in(cell: Cell) -> str:
    """`Town Hall` becomes `town_hall`. Accents stay, since reports show this name."""
    text: str = columns.value_in(cell, Holds.WORDS)
    if not normalized(text):
        raise cell.refuse("this row has no name")
    return "_".join(text.lower().replace("-", " ").replace("_", " ").split())


def _count_in(cell: Cell) -> int:
    """A blank count is one copy."""
    count: int = 1 if cell.is_empty else columns.value_in(cell, Holds.WHOLE_NUMBERS)
    if count < 0:
        raise cell.refuse(f"a count must be at least 0, not {count}")
    return count


def _read_rows(shape: Format, keyed: Mapping[str, int], rows: list[Row]) -> Iterator[ReadRow]:
    notes = {key: column for key, column in keyed.items() if shape.holds[key] is Holds.NOTES}
    seeming = {key: columns.holding_of(row.at(at) for row in rows) for key, at in notes.items()}
    spellings = dict(shape.spellings)
    for row in rows:
        values: dict[str, Any] = {shape.count_key: 1} if shape.count_key else {}
        for key, column in keyed.items():
            if key in notes:
                values[key] = columns.note_in(row.at(column), seeming[key])
            elif key == shape.count_key:
                values[key] = _count_in(row.at(column))
            else:
                values[key] = columns.value_in(row.at(column), shape.holds[key])
        cell = row.at(keyed[shape.name_key])
        if list(row.cells) == [cell.column] and len(keyed) >= _SEVERAL_COLUMNS:
            raise cell.refuse(
                f"this row has only a name; if {quoted(cell.text)} is a heading or a note, delete "
                "it, and otherwise fill in a cell"
            )
        name = _name_in(cell)
        yield ReadRow(row, spellings.setdefault(normalized(name), name), values)


def _tells_apart(shape: Format, key: str, rows: list[ReadRow]) -> bool:
    """Whether a difference in this column makes two kinds. An ID or a picture makes none."""
    if shape.holds[key] is not Holds.NOTES:
        return True
    is_layout = is_notes(key) or key.rpartition("_")[2] in LAYOUT_WORDS - {
        "cost",
        "level",
        "points",
    }
    values = [str(each.values[key]) for each in rows]
    is_plain = all(value.lstrip("-").isalnum() or not value for value in values)
    return is_plain and not is_layout and len(set(values)) < len(values)


def _card_sheet(
    shape: Format, file: Path, table: Table, keyed: Mapping[str, int], rows: list[Row]
) -> CardSheet:
    table.check_above(
        keyed[shape.name_key],
        lambda row: (
            keyed[shape.name_key] in row.cells
            and any(row.at(keyed[key]).holds_number for key in shape.keys_read() if key in keyed)
        ),
    )
    if not rows:
        raise table.grid.refuse(f"no row lists any {shape.source.table}")
    read = list(_read_rows(shape, keyed, rows))
    counts = shape.counting_keys()
    others = (key for key in keyed if key not in (shape.name_key, *counts))
    by_entry = rows_by_entry(read, [key for key in others if _tells_apart(shape, key, read)])
    entries = {}
    for name, copies in by_entry.items():
        totals = {key: sum(each.values[key] for each in copies) for key in counts}
        whole = {**copies[0].values, **totals}
        entries[name] = {key: whole[key] for key in shape.holds if key in whole}
    by_name = {name: [each.row for each in copies] for name, copies in by_entry.items()}
    return CardSheet(shape, file, table, keyed, entries, by_name)


def read_own_sheet(
    source: SheetSource, read: Collection[str], has_words: Callable[[str], bool]
) -> CardSheet:
    """A game's own sheet. `read` are the keys that its rules may read, and `has_words` says
    whether the game gives a meaning to a key's text.
    """

    def meaning(heading: str) -> str | None:
        key = key_of(heading)
        return key if key in (*read, *NAME_KEYS, *COUNT_KEYS, key_of(source.name) or None) else None

    grids = read_grids(source.file, meaning)
    titles = [grid.title for grid in grids]
    if source.sheet and normalized(source.sheet) not in map(normalized, titles):
        raise InputError(f"{source.file}: {unknown('sheet', source.sheet, filter(None, titles))}")
    table = _table_in(grids, source, meaning)
    keyed = columns.keyed_columns(table.header, read)
    rows = _data_rows(table, keyed, source)
    seeming = {key: columns.holding_of(row.at(at) for row in rows) for key, at in keyed.items()}
    name_key = _name_key(table, source, seeming)

    by_size = columns.counts_by_size(keyed).values()
    counting = [key for key in COUNT_KEYS if not has_words(key)]
    counted = [key for key in counting if key in keyed and seeming[key] is not Holds.WORDS]
    lacking = sorted((key for key in counting if key not in keyed), key=lambda key: key not in read)
    count_key = "" if by_size else [*counted, *lacking][0]
    holds = {}
    for key in dict.fromkeys(filter(None, [*keyed, count_key])):
        if key == name_key or has_words(key):
            holds[key] = Holds.WORDS
        elif key == count_key or key in by_size:
            holds[key] = Holds.WHOLE_NUMBERS
        elif key in read and seeming[key] is Holds.WORDS:
            cell = next(row.at(keyed[key]) for row in rows if not row.at(keyed[key]).is_empty)
            raise cell.refuse(
                f"must be a number, not {quoted(cell.exact_text)}; for words, list them in an "
                f'IntEnum, and add "{source.table}.*.{key}": ThatEnum to the game\'s limits'
            )
        else:
            holds[key] = seeming[key] if key in read else Holds.NOTES
    spellings: dict[str, str] = {}
    for name in (_name_in(row.at(keyed[name_key])) for row in rows):
        spellings.setdefault(normalized(name), name)
    shape = Format(source, holds, name_key, count_key, spellings)
    return _card_sheet(shape, source.file, table, keyed, rows)


# Other drafts.


def _draft_columns(shape: Format, table: Table) -> tuple[dict[str, int], list[str]]:
    """A draft's columns by the game's keys, and the keys of those that the game does not have."""
    keyed = columns.keyed_columns(table.header, shape.keys_read())
    for key, spellings in ((shape.name_key, NAME_KEYS), (shape.count_key, COUNT_KEYS)):
        others = [other for other in spellings if other in keyed and other not in shape.holds]
        if key and key not in keyed and others:
            keyed[key] = keyed.pop(others[0])
    extra = [key for key in keyed if key not in shape.holds]
    for key in shape.keys_read():
        if key not in keyed and key != shape.count_key:
            guess = nearest(key, extra)
            hint = f"; is it {quoted(table.header.at(keyed[guess]).text)}?" if guess else ""
            raise table.grid.refuse(f"no column is headed {key}, which the game needs{hint}")
    return keyed, extra


def _draft_notices(own: CardSheet, draft: CardSheet, unread: list[Cell]) -> Iterator[str]:
    place, shape = draft.table.grid.place, own.format
    if headings := [quoted(cell.text) for cell in unread if not is_notes(cell.text)]:
        yield f"{place}: {'columns' if headings[1:] else 'column'} {listed(headings)} not read."
    if shape.count_key in own.columns and shape.count_key not in draft.columns:
        yield f"{place}: there is no {shape.count_key} column, so each row is one copy."
    names = {name: normalized(entry[shape.name_key]) for name, entry in draft.entries.items()}
    if split := [n for n in names if normalized(n) != names[n] and n not in own.entries]:
        named = [f"{name} (row {draft.rows[name][0].number})" for name in split]
        yield f"{place}: rows of one name differ, and so are separate entries: {listed(named)}."


def _draft(own: CardSheet, file: Path, table: Table) -> CardSheet:
    shape = own.format
    keyed, extra = _draft_columns(shape, table)
    rows, unread = _data_rows(table, keyed, shape.source), [keyed.pop(key) for key in extra]
    draft = _card_sheet(shape, file, table, keyed, rows)
    if shape.count_key in own.columns and shape.count_key not in keyed:
        for column in unread:
            is_numbers = columns.holding_of(table.below(column)) is Holds.WHOLE_NUMBERS
            if is_numbers and len(rows) == len(draft.entries) and table.holds_numbers(column):
                raise table.header.at(column).refuse(
                    f"no column is headed {shape.count_key}; if this one counts the copies, head "
                    "it so"
                )
    for name in draft.entries.keys() & own.entries.keys():  # they keep the notes that it lacks
        draft.entries[name] = own.entries[name] | draft.entries[name]
    notices = _draft_notices(own, draft, [table.header.at(column) for column in unread])
    return replace(draft, notices=list(notices))


def read_drafts(sheets: Collection[CardSheet], file: Path, grids: list[Grid]) -> list[CardSheet]:
    """A file's drafts of the sheets that it is most like, and of any other that it has by title."""

    def likeness(sheet: CardSheet) -> float:
        found = (Table.find(grid, sheet.format.meaning) for grid in grids)
        return max(map(_known_headings, found), default=0) / len(sheet.columns)

    best, titles = (
        max(sheets, key=likeness),
        {normalized(grid.title) for grid in grids if grid.title},
    )
    alike = [sheet for sheet in sheets if likeness(sheet) == likeness(best)]
    if len({sheet.table.grid.place for sheet in alike}) > 1 and len(grids) == 1:
        named = [each for each in alike if normalized(each.file.stem) in normalized(file.stem)]
        if len(named) != 1:
            files = listed([sheet.file.name for sheet in alike])
            raise InputError(f"{file} could stand for {files}; put one's name in its own")
        best = named[0]
    drafts = []
    for sheet in sheets:
        source = sheet.format.source
        is_titled = normalized(source.sheet or source.table) in titles
        if is_titled or sheet.table.grid.place == best.table.grid.place:
            drafts.append(_draft(sheet, file, _table_in(grids, source, sheet.format.meaning)))
    return drafts
