"""A cell as a number or a flag, or else an error with its address."""

import re

from evenhand.sim.base.errors import normalized, quoted
from evenhand.sim.tabular.grid import Cell, cleaned, number_in
from evenhand.sim.tabular.words import FLAGS

_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# A spreadsheet would run text that starts like this as a formula.
_FORMULA = re.compile(r"\s*[-+=@]|[\t\r]")


def number(cell: Cell) -> float:
    found = number_in(cleaned(cell.exact_text))
    if found is None:
        raise cell.refuse(f"must be a number, not {quoted(cell.text)}")
    if isinstance(cell.value, str) and _MAYBE_THOUSANDS.fullmatch(cell.text):
        raise cell.refuse(f"{cell.text} could be decimals or thousands; write it without the mark")
    return found


def whole_number(cell: Cell) -> int:
    if not (found := number(cell)).is_integer():
        raise cell.refuse(f"must be a whole number, not {cell.text}")
    return int(found)


def flag(cell: Cell) -> bool:
    if (meaning := FLAGS.get(normalized(cell.exact_text))) is None:
        raise cell.refuse(f"must be true or false, not {quoted(cell.text)}")
    return meaning


def as_text(value: object) -> object:
    """A value for a CSV file, in which no text can pass for a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def without_apostrophe(text: str) -> str:
    """The text without the mark by which a spreadsheet keeps a number or a formula as text."""
    rest = text.removeprefix("'")
    return rest if _FORMULA.match(rest) or number_in(rest) is not None else text
