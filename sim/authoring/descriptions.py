"""An authored game's components, and changes to them, in words."""

from collections.abc import Collection, Mapping
from typing import Any

from evenhand.sim.base.errors import normalized
from evenhand.sim.base.names import plain, plural
from evenhand.sim.game.text import KEY, Sheet, settings_sheet
from evenhand.sim.schema.keys import dotted, split_key
from evenhand.sim.schema.model import ORDER, Table
from evenhand.sim.tabular.card_sheets.columns import BASIC
from evenhand.sim.tabular.card_sheets.reading import CardSheet


def _has_entries(value: object) -> bool:
    return isinstance(value, dict) and any(isinstance(entry, dict) for entry in value.values())


def _entries_sheet(title: str, entries: Mapping[str, Any], has_names: bool) -> Sheet:
    tables = [each if isinstance(each, dict) else {"value": each} for each in entries.values()]
    keys = list(dict.fromkeys(key for table in tables for key in table))
    rows = [[name, *(t.get(k, "") for k in keys)] for name, t in zip(entries, tables, strict=True)]
    return Sheet(title, [KEY if has_names else "name", *keys], rows)


def sheets(card_sheets: Collection[str], rules: Table) -> list[Sheet]:
    tree = rules.model_dump()
    settings = {key: value for key, value in tree.items() if not _has_entries(value)}
    lists = [
        _entries_sheet(key, value, key in card_sheets)
        for key, value in tree.items()
        if key not in settings
    ]
    return [sheet for sheet in (settings_sheet(settings), *lists) if sheet.rows]


def item_text(noun: str, rules: Table, name: str) -> str:
    """What is printed on an item, without the zeros of a sheet's empty cells."""
    values = getattr(rules, plural(noun))[name].model_dump().items()
    shown = [(key, value) for key, value in values if value and normalized(str(value)) != name]
    said = [plain(key) if value is True else f"{plain(key)}: {value}" for key, value in shown]
    return f"{'; '.join(said)}." if said else ""


def tell_change(key: str, value: Any) -> str:
    first, *rest = split_key(key)
    if first != ORDER:
        return ""
    order = f"the order {', '.join(value)}" if value else "the order of components.toml"
    return f"the {plain(rest[0])} come in {order}"


def unread_numbers(card_sheets: Mapping[str, CardSheet], rules: Table) -> dict[str, str]:
    """The numbers in columns that the code does not read. Nobody expects text to do anything."""
    idle = {}
    for table, sheet in card_sheets.items():
        notes = sheet.format.holds.keys() - {*sheet.format.keys_read(), BASIC}
        for name, entry in getattr(rules, table).items():
            for key in (key for key in notes if not isinstance(getattr(entry, key), str)):
                idle[dotted([table, name, key])] = f"the game's code does not read {key}"
    return idle
