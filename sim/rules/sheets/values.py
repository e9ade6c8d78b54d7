"""Read a cell as the kind of value that the schema wants. Ranges are left to the schema."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

from evenhand.sim.base.errors import folded, quoted
from evenhand.sim.rules.merging import Shape
from evenhand.sim.rules.sheets.naming import QUOTED, as_typed, bare
from evenhand.sim.rules.sheets.words import FLAGS
from evenhand.sim.tabular.grid import Cell, tidied

_NUMBER = re.compile(r"[+-]?\d++(?:[.,]\d*+)?(?:e[+-]?\d++)?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_NUMBER_IN_LIST = re.compile(r"[^,;\s]+")
_NAME_IN_LIST = re.compile(rf"{QUOTED}|[^,;\s][^,;]*")

# Turns a word into the valid name that it spells, if it spells one.
Speller = Callable[[str, Shape], str]


def number_in(text: str) -> float | None:
    plain = unicodedata.normalize("NFKC", text).replace("−", "-")
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


def whole_number(cell: Cell) -> int:
    number = _number(cell)
    if not number.is_integer():
        raise cell.refuse(f"must be a whole number, not {cell.text}")
    return int(number)


def flag(cell: Cell) -> bool:
    meaning = FLAGS.get(folded(as_typed(cell)))
    if meaning is None:
        raise cell.refuse(f"must be true or false, not {quoted(cell.text)}")
    return meaning


def value_of(cell: Cell, shape: Shape, spell: Speller) -> Any:
    if shape.item:
        return _list(cell, shape.item, spell)
    if cell.is_empty:
        raise cell.refuse("is empty, but needs a value")
    readers: dict[type, Callable[[Cell], Any]] = {bool: flag, int: whole_number, float: _number}
    if shape.kind in readers:
        return readers[shape.kind](cell)
    return spell(bare(as_typed(cell)), shape)


def _number(cell: Cell) -> float:
    number = number_in(tidied(as_typed(cell)))
    if number is None:
        raise cell.refuse(f"must be a number, not {quoted(cell.text)}")
    if isinstance(cell.value, str) and _MAYBE_THOUSANDS.fullmatch(cell.text):
        raise cell.refuse(f"{cell.text} could be decimals or thousands; write it without the mark")
    return number


def _list(cell: Cell, item: Shape, spell: Speller) -> list[Any]:
    text = as_typed(cell).strip().removeprefix("[").removesuffix("]")
    if item.kind not in (int, float):
        return [spell(bare(name), item) for name in _NAME_IN_LIST.findall(text)]
    if item.kind is int and "." in text:
        raise cell.refuse(
            f"{quoted(cell.text)} is not a list of whole numbers; "
            "format the cell as text and type them like 1, 2"
        )
    parts = (Cell(cell.sheet, cell.row, cell.column, n) for n in _NUMBER_IN_LIST.findall(text))
    return [value_of(part, item, spell) for part in parts]
