"""A card sheet's columns: the key that each heading becomes, and what its cells hold."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from enum import Enum, auto
from keyword import iskeyword
from typing import Any

from evenhand.sim.base.errors import normalized
from evenhand.sim.tabular import values
from evenhand.sim.tabular.grid import Cell, Row, number_in
from evenhand.sim.tabular.headings import without_remarks, words_of
from evenhand.sim.tabular.words import FLAGS

# Keys of the column that names an entry, and of the one that counts its copies. The first is best.
NAME_KEYS = ("name", "card_name", "cardname", "title", "card", "nom", "nome", "carte", "carta")
COUNT_KEYS = (
    *("count", "copies", "quantity", "qty", "card_count", "number_of_cards", "number_of_copies"),
    *("quantite", "qte", "exemplaires", "quantita", "copie"),
)
# The author's mark for a card that everyone is meant to take, or nobody.
BASIC = "basic"
_BY_SIZE = re.compile(rf"({'|'.join(COUNT_KEYS)})_([2-8])(?:_p|_players?)?")
# Keys that mean something else in a table of the rules.
_RESERVED = ("like", "copy", "dict", "json", "schema", "construct", "validate")
_DASH = re.compile(r"[-–—]*")


class Holds(Enum):
    WHOLE_NUMBERS = auto()
    NUMBERS = auto()
    FLAGS = auto()
    # Text to which the game gives a meaning, and which its schema checks.
    WORDS = auto()
    # The rules do not read the column, so it can hold anything.
    NOTES = auto()


def key_of(heading: str, keeps_remarks: bool = False) -> str:
    """`+cards` becomes `cards`, `Card ID` becomes `card_id`, and `Cost (coins)` becomes `cost`."""
    text = heading if keeps_remarks else without_remarks(heading) or heading
    key = "_".join(words_of(text.replace("VPs", "vps"))).replace("#", "number")
    if iskeyword(key) or key in _RESERVED:
        return f"{key}_"
    return key if not key or key.isidentifier() else f"column_{re.sub(r'[^a-z0-9_]', '', key)}"


def keyed_columns(header: Row, read: Collection[str]) -> dict[str, int]:
    """Each heading's column, by key. Two may share a key only if the rules do not read it."""
    keys = Counter(key_of(cell.text) for cell in header.cells.values())
    columns: dict[str, int] = {}
    for cell in header.cells.values():
        key = key_of(cell.text, keeps_remarks=keys[key_of(cell.text)] > 1)
        if key in columns and key in read:
            first = header.at(columns[key])
            raise cell.refuse(f"this heading means {key}, and so does {first.address}; rename one")
        if key:
            columns[f"{key}_again_{cell.column}" if key in columns else key] = cell.column
    return columns


def counts_by_size(keys: Iterable[str]) -> dict[int, str]:
    """By table size, the keys such as `copies_4` that count the copies there."""
    return {int(found[2]): key for key in keys if (found := _BY_SIZE.fullmatch(key))}


def count_key_at(keys: Iterable[str], players: int) -> str:
    """Of such keys, the one for this table size, or else for the nearest smaller one."""
    by_size = counts_by_size(keys)
    return by_size[max([size for size in by_size if size <= players] or [min(by_size)])]


def is_empty(cell: Cell) -> bool:
    return not cell.problem and bool(_DASH.fullmatch(cell.text))


def _plain(cell: Cell) -> Cell:
    if isinstance(cell.value, str) and cell.text.startswith("'"):
        return replace(cell, value=values.without_apostrophe(cell.text))
    return cell


def holding_of(cells: Iterable[Cell]) -> Holds:
    """What a column holds, going by its cells. It is `WORDS` only if none is a number."""
    texts = [_plain(cell).text for cell in cells if not is_empty(cell)]
    numbers = [number for text in texts if (number := number_in(text)) is not None]
    if texts and not any(numbers):
        if all(normalized(text) in FLAGS for text in texts) and len(numbers) < len(texts):
            return Holds.FLAGS
        if not numbers:
            return Holds.WORDS
    return Holds.WHOLE_NUMBERS if all(each.is_integer() for each in numbers) else Holds.NUMBERS


def note_value(value: Any) -> Any:
    """A value that the rules do not read: a number if it is written as one, and else as it is."""
    found = number_in(value) if isinstance(value, str) else None
    if found is None or not abs(found) < 1e15:
        return {"True": True, "False": False}.get(value, value) if type(value) is str else value
    return int(found) if found.is_integer() else found


def value_in(cell: Cell, holds: Holds) -> Any:
    """A cell of a column that the rules read. An empty one is 0, false or no words."""
    cell = _plain(cell)
    if holds is Holds.WORDS:
        return "" if is_empty(cell) or not cell.exact_text else cell.text
    if holds is Holds.FLAGS:
        return not is_empty(cell) and values.flag(cell)
    if holds is Holds.NUMBERS:
        return 0.0 if is_empty(cell) else values.number(cell)
    return 0 if is_empty(cell) else values.whole_number(cell)


def note_in(cell: Cell, holds: Holds) -> Any:
    """A cell of a column that the rules do not read. `holds` is what that column seems to hold."""
    if holds is Holds.FLAGS:
        return FLAGS.get(normalized(cell.text), False)
    if is_empty(cell) and holds is not Holds.WORDS:
        return 0
    return note_value(_plain(cell).text)
