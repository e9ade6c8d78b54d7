"""The tables that `[sheets]` in components.toml takes from the designer's own files."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

from evenhand.sim.authoring.limits import ANY_NAME, LimitsByKey
from evenhand.sim.base.errors import InputError
from evenhand.sim.tabular.card_sheets.reading import CardSheet, read_own_sheet
from evenhand.sim.tabular.card_sheets.source import SHEETS, names_files, sources_in


def take_sheets(
    tree: dict[str, Any], path: Path, limits: LimitsByKey, read: Collection[str]
) -> dict[str, CardSheet]:
    """Replace `[sheets]` in the tree by its tables. `read` are the names that the code reads."""
    if not names_files(tree.get(SHEETS)):
        return {}

    def has_words(table: str, key: str) -> bool:
        return limits.has_words((table, ANY_NAME, key))

    sheets = {}
    for source in sources_in(tree.pop(SHEETS), path):
        table = source.table
        if table in tree:
            raise InputError(f"{path}: {table} comes from a sheet, and so cannot be here too")
        limited = [name for name, _ in limits.of_entries(table)]
        counted = [key for _, keys in limits.counted_columns(table) for key in keys]
        sheets[table] = read_own_sheet(
            source, {*read, *limited, *counted}, partial(has_words, table)
        )
        tree[table] = sheets[table].entries
    return sheets
