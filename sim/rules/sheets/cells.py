"""Values in cells, read as the schema wants them and written so that they read back.

A name in double quotes is taken to the letter, so that any name can be written.
"""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from evenhand.sim.base.errors import normalized, quoted
from evenhand.sim.rules.sheets.patterns import is_counts
from evenhand.sim.schema.keys import leaves, split_at, split_key, typed_key
from evenhand.sim.schema.merging import REMOVE, KeySpec, find_name
from evenhand.sim.tabular.grid import Cell, Value, cleaned
from evenhand.sim.tabular.values import flag, number, whole_number
from evenhand.sim.tabular.words import word_in

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_MARKDOWN = re.compile(r"^(`|\*\*)(.+)\1$")
_ITEM = re.compile(rf"{_QUOTED}|[^,;\s][^,;]*")
# As "blue = 3", "blue: 3", "blue 3" or "3 blue".
_COUNT = re.compile(r"(?P<name>[^.].*?)(?: *[=:] *| +)(?P<n>-?\d+)|(?P<first>\d+) +(?P<last>.+)")


def read_name(text: str, usual: Iterable[str] = (), aliases: Mapping[str, str] = {}) -> str:
    """The name without its quotes or backticks: one of the `usual` ones if it spells one."""
    if re.fullmatch(_QUOTED, text.strip()):
        with suppress(ValueError):
            return str(json.loads(text.strip()))
    name = _MARKDOWN.sub(r"\2", cleaned(text)).strip()
    return find_name(name, usual, aliases) or name


def write_name(name: str, usual: Iterable[str] = (), aliases: Mapping[str, str] = {}) -> str:
    """What to put in a cell so that it reads as this name."""
    plain = read_name(name, usual, aliases) == name and not word_in(name)
    return name if plain else json.dumps(name, ensure_ascii=False)


def cell_value(value: Any) -> Value:
    if isinstance(value, dict):
        return ", ".join(f"{typed_key(key)} = {count}" for key, count in leaves(value))
    if isinstance(value, list):
        return ", ".join(str(cell_value(item)) for item in value)
    if isinstance(value, str) and (read_name(value) != value or re.search(r'^$|[,;"\[\]]', value)):
        return json.dumps(value, ensure_ascii=False)
    return value  # type: ignore[no-any-return]


def value_of(cell: Cell, spec: KeySpec) -> Any:
    """A cell's value, of the type that `spec` wants. Ranges and spellings are checked later."""
    if spec.item:
        return _list(cell, spec.item)
    if cell.is_empty:
        raise cell.refuse("is empty, but needs a value")
    if is_counts(spec) and normalized(cell.text) != REMOVE:
        return _counts(cell)
    read = {bool: flag, int: whole_number, float: number}.get(spec.kind)
    return read(cell) if read else read_name(cell.exact_text)


def _list(cell: Cell, item: KeySpec) -> list[Any]:
    text = cell.exact_text.strip().removeprefix("[").removesuffix("]")
    if item.kind is int and "." in text:
        raise cell.refuse(
            f"{quoted(cell.text)} is not a list of whole numbers; "
            "format the cell as text and type them like 1, 2"
        )
    words = re.findall(r"[^,;\s]+" if item.kind in (int, float) else _ITEM, text)
    return [value_of(replace(cell, value=word), item) for word in words]


def _counts(cell: Cell) -> dict[str, Any]:
    counts: dict[str, Any] = {}
    for item in filter(str.strip, split_at(",;\n", cell.exact_text.strip().strip("{}"))):
        match = _COUNT.fullmatch(item.strip()[:300])
        *tables, name = split_key(match["name"] or match["last"]) if match else [""]
        table = counts.setdefault(tables[0], {}) if tables else counts
        if not match or tables[1:] or not isinstance(table, dict) or name in table:
            raise cell.refuse(f"{quoted(item.strip())} is not like NAME = 3, with each name once")
        table[name] = int(match["n"] or match["first"])
    return counts
