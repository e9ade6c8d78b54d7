"""Give each entry of a table its slot among a network's rows, whatever a draft adds or removes."""

from collections.abc import Collection
from typing import Any

import numpy as np

from evenhand.sim.core.records import MAX_KINDS
from evenhand.sim.jit import Record

# Slots for entries that are not published. Any further ones share the last.
_SPARE = tuple(f"(new {number})" for number in range(1, 9))


class Slots:
    def __init__(self, published: Any, tables: Collection[str]) -> None:
        self._published = {table: list(getattr(published, table)) for table in tables}
        # The first row is for options that are no table's, which are their own slots.
        self.rules_fields = {"_slots": (np.uint16, (1 + len(tables), MAX_KINDS))}

    def names(self, table: str) -> tuple[str, ...]:
        return (*self._published[table], *_SPARE)

    def number(self, table: str) -> int:
        """The table's row in `rules._slots`."""
        return 1 + list(self._published).index(table) if table else 0

    def of_entries(self, rules: Any, table: str) -> list[int]:
        slots = {name: slot for slot, name in enumerate(self._published[table])}
        first_spare = len(slots)
        new = [name for name in getattr(rules, table) if name not in slots]
        slots |= {name: first_spare + min(n, len(_SPARE) - 1) for n, name in enumerate(new)}
        return [slots[name] for name in getattr(rules, table)]

    def pack(self, packed: Record, rules: Any) -> None:
        packed["_slots"][0] = range(MAX_KINDS)
        for table in self._published:
            slots = self.of_entries(rules, table)
            packed["_slots"][self.number(table), : len(slots)] = slots

    def used(self, packed: Record, table: str, kinds: int) -> int:
        """How many slots there are, up to the last that one of these rules' entries has."""
        return 1 + int(packed["_slots"][self.number(table), :kinds].max(initial=0))
