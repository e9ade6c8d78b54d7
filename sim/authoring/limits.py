"""An author's `limits`: by key, the range of a number or the meaning of a text."""

from collections.abc import Iterator, Mapping
from enum import EnumMeta, IntEnum
from fnmatch import fnmatchcase
from typing import Any, TypeAlias

from evenhand.sim.authoring.text_values import CountsOf, TextValue

Limits: TypeAlias = Mapping[str, range | type[IntEnum] | TextValue]
Key: TypeAlias = tuple[str, ...]

# In a key, it stands for the name of any entry.
ANY_NAME = "*"


class LimitsByKey:
    def __init__(self, limits: Limits) -> None:
        self.patterns = limits
        # Every key that was asked for, with its limit or None.
        self.met: dict[Key, Any] = {}

    def at(self, key: Key) -> Any:
        if key not in self.met:
            self.met[key] = self.find(key)
        return self.met[key]

    def find(self, key: Key) -> Any:
        text = ".".join(key)
        return next((own for typed, own in self.patterns.items() if fnmatchcase(text, typed)), None)

    def has_words(self, key: Key) -> bool:
        return isinstance(self.find(key), EnumMeta | TextValue)

    def of_entries(self, table: str) -> Iterator[tuple[str, Any]]:
        """The keys of a table's entries that have a limit, each with that limit."""
        for typed in self.patterns:
            name = typed.rpartition(".")[2]
            if name.isidentifier() and fnmatchcase(f"{table}.{ANY_NAME}.{name}", typed):
                yield name, self.find((table, ANY_NAME, name))

    def counted_columns(self, table: str) -> Iterator[tuple[str, dict[str, int]]]:
        """Each key of counts, with each way in which a sheet could give it a column an option."""
        for name, limit in self.of_entries(table):
            if isinstance(limit, CountsOf):
                yield from ((name, keys) for keys in limit.column_keys(name))
