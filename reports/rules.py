"""A game's rules, laid out for reading."""

from evenhand.reports.common.rule_changes import changes_tables, rules_text
from evenhand.reports.render.document import Document, TextTable
from evenhand.sim.base.names import label
from evenhand.sim.game.text import KEY, Sheet
from evenhand.sim.rules.ruleset import Rules, game_of

# A table of numbers is split when its column headings exceed this many characters.
_HEADER_ROOM = 60
_MOST_COLUMNS = 8


def _listing(sheet: Sheet) -> TextTable:
    """A card sheet is too wide for a terminal, so each entry lists only its filled cells."""
    rows = []
    for name, *values in sheet.rows:
        cells = ((key, value) for key, value in zip(sheet.header[1:], values, strict=True) if value)
        texts = (key if value is True else f"{key}: {value}" for key, value in cells)
        rows.append([str(name), "; ".join(texts)])
    return TextTable(label(sheet.title), [KEY, "values that are not 0"], rows, labels=2)


def _tables(sheet: Sheet) -> list[TextTable]:
    rows = [[str(value) for value in row] for row in sheet.rows]
    if len(sheet.header) > _MOST_COLUMNS and sheet.header[0] == KEY:
        return [_listing(sheet)]
    if any(not isinstance(value, int) for row in sheet.rows for value in row[1:]):
        return [TextTable(label(sheet.title), sheet.header, rows, labels=len(sheet.header))]
    blocks: list[list[int]] = [[0]]
    for column, name in enumerate(sheet.header[1:], 1):
        if sum(len(sheet.header[c]) + 2 for c in blocks[-1][1:]) + len(name) > _HEADER_ROOM:
            blocks.append([0])
        blocks[-1].append(column)
    columns = [(name, [row[place] for row in rows]) for place, name in enumerate(sheet.header)]
    return [TextTable.of(label(sheet.title), [columns[c] for c in block]) for block in blocks]


def document(rules: Rules, sheets: list[Sheet]) -> Document:
    game, changes = game_of(rules), rules_text(rules, 20)
    return Document(
        f"The rules of {game.title}",
        f"Valid, and changed: {changes}." if changes else "As published.",
        notices=rules.notices,
        summary=game.text.rulings(rules.model),
        terminal_tables=[text_table for sheet in sheets for text_table in _tables(sheet)]
        + changes_tables("Changes from the published rules", rules),
    )
