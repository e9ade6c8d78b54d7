"""What a network is told of a move's card: which it is, and each number that the rules read."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from evenhand.sim.authoring.card_slots import Slots
from evenhand.sim.authoring.move_space import MoveSpace
from evenhand.sim.authoring.observation_plan import MOST_NUMBERS, ObservationPlan, keyed_field
from evenhand.sim.core.network.features import entry_of
from evenhand.sim.jit import INT, Record, record
from evenhand.sim.jit.simd import STRIP

# The largest published value of a column is given as this amount.
_FULL_AMOUNT = 12
_MOST_AMOUNT = 4 * _FULL_AMOUNT


class CardNumbers:
    """Every row is there once for each option on the verbs' first axis, so that buying a card and
    trashing it can mean opposite things.
    """

    def __init__(
        self,
        moves: MoveSpace,
        published: Any,
        amounts: Callable[[Any], dict[str, float]],
        slots: Slots,
        plan: ObservationPlan,
    ) -> None:
        """`amounts` gives an entry's numbers by name, such as {"cost": 4, "type action": 1}."""
        self._moves, self._amounts, self._slots = moves, amounts, slots
        self._fields, self._largest = plan.network_fields, dict[str, float]()
        for entry in self._entries(published):
            for name, value in amounts(entry).items():
                self._largest[name] = max(self._largest.get(name, 0), abs(value))
        self._places = {name: place for place, name in enumerate(self._largest)}
        if moves.table:
            fields = {"which": keyed_field(slots.names(moves.table), moves.groups, 1)}
            if self._largest:
                fields["numbers"] = keyed_field([*self._largest], moves.groups, _FULL_AMOUNT)
            plan.add_fields("card", fields)

    def _entries(self, rules: Any) -> list[Any]:
        return list(getattr(rules, self._moves.table).values()) if self._moves.table else []

    def rules_fields(self, rules: Any) -> dict[str, Any]:
        most = 1 + min(len(self._largest), MOST_NUMBERS)
        layout = record(count=INT, entries=(np.int32, STRIP * math.ceil(most / STRIP)))
        return {"_card_numbers": (layout, len(self._entries(rules)))}

    def _entry(self, field: str, place: int, amount: int) -> int:
        first, _ = self._fields.declared[f"card.{field}"]
        return entry_of(first + self._moves.groups * place, amount)

    def _amount(self, name: str, value: float) -> int:
        size = round(_FULL_AMOUNT * abs(value) / (self._largest[name] or abs(value)))
        return min(max(1, size), _MOST_AMOUNT) * (1 if value > 0 else -1)

    def pack(self, packed: Record, rules: Any) -> None:
        if not self._moves.table:
            return
        slots = self._slots.of_entries(rules, self._moves.table)
        for own, slot, card in zip(
            packed["_card_numbers"], slots, self._entries(rules), strict=True
        ):
            entries = [self._entry("which", slot, 1)]
            for name, value in self._amounts(card).items():
                if value and name in self._places:
                    entries.append(
                        self._entry("numbers", self._places[name], self._amount(name, value))
                    )
            own["count"] = count = min(len(entries), 1 + MOST_NUMBERS)
            own["entries"][:count] = entries[:count]
