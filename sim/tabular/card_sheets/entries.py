"""Which of a card sheet's rows make each entry, and what that entry is called."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from evenhand.sim.base.errors import normalized
from evenhand.sim.tabular.grid import Row

# A value that is longer than this is not used in a name.
_LONGEST_SUFFIX = 12


class ReadRow(NamedTuple):
    row: Row
    name: str
    values: Mapping[str, Any]


def _suffixes(kinds: list[ReadRow], keys: Sequence[str]) -> list[str]:
    """For entries of one name, their values in the first columns that tell them apart."""
    suffixes = [""] * len(kinds)
    for key in keys:
        words = [normalized(str(kind.values[key])) for kind in kinds]
        longer = [f"{suffix}_{word}" for suffix, word in zip(suffixes, words, strict=True)]
        is_short = all(word.isalnum() and len(word) <= _LONGEST_SUFFIX for word in words)
        if is_short and len(set(longer)) > len(set(suffixes)):
            suffixes = longer
    if len(set(suffixes)) == len(kinds):
        return suffixes
    return [f"_{number}" for number in range(1, len(kinds) + 1)]


def _compared(value: Any) -> Any:
    """Text counts however it is spelled. A number stays as it is, or it would lose its sign."""
    return normalized(value) if isinstance(value, str) else value


def rows_by_entry(rows: Sequence[ReadRow], telling: Sequence[str]) -> dict[str, list[ReadRow]]:
    """Rows of one name are copies of one entry, unless they differ in a `telling` column.

    Then each kind is an entry, such as `loom_1` and `loom_2` for the Looms of two ages.
    """
    kinds: dict[tuple[Any, ...], list[ReadRow]] = {}
    for each in rows:
        likeness = (_compared(each.values[key]) for key in telling)
        kinds.setdefault((each.name, *likeness), []).append(each)
    firsts = [copies[0] for copies in kinds.values()]
    names = {first.row.number: first.name for first in firsts}
    for name, count in Counter(names.values()).items():
        if count > 1:
            namesakes = [first for first in firsts if first.name == name]
            for first, suffix in zip(namesakes, _suffixes(namesakes, telling), strict=True):
                names[first.row.number] += suffix
    entries: dict[str, list[ReadRow]] = {}
    for copies in kinds.values():
        name = names[copies[0].row.number]
        if name in entries:
            other = entries[name][0].row.number
            raise (
                copies[0]
                .row.at(min(copies[0].row.cells))
                .refuse(f"this row and row {other} would both be called {name}; rename one")
            )
        entries[name] = copies
    return entries
