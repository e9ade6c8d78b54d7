"""A declared game's rules: its schema, its items and the record that its code reads."""

import sys
from functools import cached_property, reduce
from typing import Any

from pydantic import ValidationError

from evenhand.sim.authoring import hooks as own
from evenhand.sim.authoring import migrations, stored_rules
from evenhand.sim.authoring import validation as slips
from evenhand.sim.authoring.components import COPIES, SEATS, Components, is_entries
from evenhand.sim.authoring.declaration import Declaration
from evenhand.sim.base.digests import digest_number
from evenhand.sim.base.errors import InputError, unknown
from evenhand.sim.base.names import plain, plural
from evenhand.sim.base.reading import read_toml
from evenhand.sim.game import Fitted
from evenhand.sim.jit import INT, Record, blank, record
from evenhand.sim.schema.keys import split_key
from evenhand.sim.schema.model import ORDER, Table, first_problem

_NOT_COMPONENTS = ("game", "complete", "players")
_PICKS_A_GAME = 200


class Packing(Declaration):
    @cached_property
    def _tree(self) -> dict[str, Any]:
        tree = read_toml(self.components) if self.components.exists() else {}
        return {key: value for key, value in tree.items() if key not in _NOT_COMPONENTS}

    @cached_property
    def _components(self) -> Components:
        home = sys.modules[type(self).__module__]
        return Components(self.limits, home, self._item_tables, self._is_alphabetical)

    @property
    def _item_tables(self) -> list[str]:
        return [plural(noun) for noun in (self.dealt, self.picked) if noun]

    @cached_property
    def schema(self) -> type[Table]:  # type: ignore[override]
        tree, seats = self._tree, range(1, self.player_counts[-1] + 1)
        try:
            return self._components.schema(tree, seats)
        except InputError as error:
            if str(error).startswith("limits"):
                raise slips.in_class(type(self), "limits", str(error)) from None
            raise InputError(f"{self.components}: {error}") from None

    @cached_property
    def _published(self) -> Table:
        try:
            return self.schema.model_validate(self._tree)
        except ValidationError as error:
            raise InputError(": ".join([str(self.components), *first_problem(error)])) from None

    @cached_property
    def row_sheets(self) -> dict[str, str]:  # type: ignore[override]
        nouns = {plural(noun): noun for noun in (self.dealt, self.picked)}
        tables = (key for key, value in self._tree.items() if value and is_entries(value))
        return {key: f"{key}.<{nouns.get(key, 'name')}>" for key in tables if key != SEATS}

    def with_order(self, tree: dict[str, Any]) -> dict[str, Any]:
        return tree | {ORDER: stored_rules.entry_orders(tree) | tree.get(ORDER, {})}

    def fit(self, tree: dict[str, Any]) -> Fitted:
        usual = self._published.model_dump()
        return stored_rules.fit(tree, self.schema, usual, self._item_tables, self.player_counts)

    def fill(self, tree: dict[str, Any]) -> Fitted:
        return stored_rules.fill(tree, self.schema, self._published.model_dump())

    def tell_change(self, key: str, value: Any) -> str:
        first, *rest = split_key(key)
        if first != ORDER:
            return ""
        order = f"the order {', '.join(value)}" if value else "the order of components.toml"
        return f"the {plain(rest[0])} come in {order}"

    def _copies(self, rules: Any, noun: str) -> dict[str, int]:
        entries = getattr(rules, plural(noun)) if noun else {}
        return {name: max(0, getattr(entry, COPIES, 1)) for name, entry in entries.items()}

    def dealt_items(self, rules: Any) -> list[str]:
        return list(self.dealt_copies(rules))

    def dealt_copies(self, rules: Any) -> dict[str, int]:
        return self._copies(rules, self.dealt)

    def picked_items(self, rules: Any) -> list[str]:
        return list(self.copies(rules))

    def copies(self, rules: Any) -> dict[str, int]:
        return self._copies(rules, self.picked)

    def most_picks(self, rules: Any) -> int:
        return max(_PICKS_A_GAME, sum(self.copies(rules).values())) if self.picked else 0

    def _most(self, rules: Any, most: int | str) -> int:
        if isinstance(most, int):
            return most
        value = reduce(lambda node, key: getattr(node, key, None), most.split("."), rules)
        if type(value) is not int:
            keys = [key for key, each in rules if type(each) is int]
            raise slips.in_class(type(self), "state", unknown("key of the rules", most, keys))
        return max(1, abs(value))

    def pack_rules(self, rules: Any, players: int, baseline: Any | None) -> Record:
        single = dict.fromkeys(["players", "_longest_game", "_picked_items", "_shuffles"], INT)
        layout = record(
            **self._components.fields_of(rules),
            **single,
            _head_start=(INT, self.player_counts[-1]),
            **self._shape.plan_fields,
        )
        packed = blank(layout)
        self._components.pack(packed, rules)
        packed["players"], packed["_longest_game"] = players, self.longest_game
        packed["_picked_items"] = len(self.picked_items(rules))
        packed["_shuffles"] = own.redraw not in self.functions
        packed["_head_start"] = [seat.vp for seat in rules.seats.values()]
        self._shape.plan(packed, players, lambda most: self._most(rules, most))
        return packed

    @cached_property
    def edition(self) -> int:  # type: ignore[override]
        return digest_number(self.behaviour, self._tree)

    @cached_property
    def _former_digests(self) -> dict[int, int]:
        features, hooks = self._shape.feature_version, self.functions.values()
        behaviour = migrations.behaviour_in_0_2(self.source, hooks, features, self.longest_game)
        return {behaviour: self.behaviour, digest_number(behaviour, self._tree): self.edition}

    def upgraded(self, stored: int) -> int:
        if stored in (self.behaviour, self.edition):
            return stored
        return self._former_digests.get(stored, stored)
