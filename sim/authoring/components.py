"""Derive a game's schema and its rules record from its components.toml."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from enum import EnumMeta, IntEnum
from fnmatch import fnmatchcase
from keyword import iskeyword
from types import ModuleType
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import AfterValidator, Field, create_model, model_validator

from evenhand.sim.authoring.fields import MAX_CARDS, MAX_ROW
from evenhand.sim.base.errors import InputError, quoted, unknown
from evenhand.sim.jit import INT, REAL, record
from evenhand.sim.schema.keys import dotted
from evenhand.sim.schema.model import (
    ORDER,
    AnyCase,
    Name,
    Number,
    Numbered,
    Table,
    fill_seats,
    reorder,
)

Limits: TypeAlias = Mapping[str, range | type[IntEnum]]
Key: TypeAlias = tuple[str, ...]

SEATS, COPIES = "seats", "copies"
MAX_NUMBER, MAX_HEAD_START = 10**9, 10**7
_ANY_NAME = "*"
_NOT_PACKED = ((SEATS,), (ORDER,))


def is_entries(value: object) -> bool:
    """Whether a table lists components by name, which it does if it holds only tables."""
    return isinstance(value, dict) and all(isinstance(each, dict) for each in value.values())


def _words(choices: Any) -> dict[str, int]:
    return {member.name.lower(): int(member) for member in choices}


def _entry_tables(table: Table, above: Key = ()) -> Iterator[tuple[str, dict[str, Table]]]:
    for name, value in table:
        key = (*above, name)
        if isinstance(value, Table):
            yield from _entry_tables(value, key)
        elif isinstance(value, dict) and key not in _NOT_PACKED:
            yield dotted(key), value
            for entry_name, entry in value.items():
                yield from _entry_tables(entry, (*key, entry_name))


def _in_given_order(rules: Table) -> Table:
    """Reorder entries as `ORDER` says, and drop orders that change nothing from it."""
    orders = getattr(rules, ORDER)
    given = dict(orders)
    orders.clear()
    for key, entries in _entry_tables(rules):
        usual = list(entries)
        first = [name for name in dict.fromkeys(given.get(key, ())) if name in entries]
        reorder(entries, first + [name for name in usual if name not in first])
        if list(entries) != usual:
            orders[key] = list(entries)
    return rules


@dataclass
class Components:
    limits: Limits
    # The module that holds the generated classes, so that rules can be pickled.
    home: ModuleType
    # The tables of what is dealt and picked, whose entries can have `COPIES`.
    item_tables: Collection[str]
    _met: set[str] = field(default_factory=set)
    _samples: dict[Key, Any] = field(default_factory=dict)

    def _limit(self, key: Key) -> Any:
        self._met.add(text := ".".join(key))
        return next((own for typed, own in self.limits.items() if fnmatchcase(text, typed)), None)

    def _model(self, key: Key, fields: dict[str, Any], **options: Any) -> Any:
        name = "_".join(["Table", *key]).replace(_ANY_NAME, "entry")
        model = create_model(
            name, __base__=Table, __module__=self.home.__name__, **options, **fields
        )
        setattr(self.home, name, model)
        return model

    def schema(self, tree: dict[str, Any], seats: range) -> type[Table]:
        """The model for the published rules in `tree`, with a head start added for each seat."""
        vp = Annotated[int, Number, Field(ge=-MAX_HEAD_START, le=MAX_HEAD_START)]
        seat = self._model((SEATS, _ANY_NAME), {"vp": (vp, 0)})

        def filled(table: dict[str, Any]) -> dict[str, Any]:
            fill_seats(table, seats, seat)
            return table

        kind = Annotated[dict[str, seat], Numbered(seats), AfterValidator(filled)]  # type: ignore[valid-type]
        fields = self._fields(
            (), [{key: own for key, own in tree.items() if (key,) not in _NOT_PACKED}]
        )
        for typed in self.limits:
            if not any(fnmatchcase(key, typed) for key in self._met):
                raise InputError(f"limits: {unknown('key', typed, sorted(self._met))}")
        own = {
            ORDER: (dict[str, list[str]], Field(default_factory=dict)),
            SEATS: (kind, Field(default_factory=dict, validate_default=True)),
        }
        ordering = {"in_given_order": model_validator(mode="after")(_in_given_order)}
        model: type[Table] = self._model((), fields | own, __validators__=ordering)
        return model

    def _fields(self, key: Key, tables: list[dict[str, Any]]) -> dict[str, Any]:
        """A model's fields. A number is optional if any entry omits it or sets it to 0."""
        fields = {}
        for name in dict.fromkeys(name for table in tables for name in table):
            if not name.isidentifier() or iskeyword(name) or name[0] == "_" or hasattr(Table, name):
                raise InputError(
                    f"{dotted([*key, name])}: code reads a key by its name, so choose another, "
                    "such as hand_size"
                )
            values = [table[name] for table in tables if name in table]
            is_plain = isinstance(values[0], int | float)
            may_lack = len(values) < len(tables) or (_ANY_NAME in key and not all(values))
            default = type(values[0])() if may_lack and is_plain else ...
            is_item = len(key) == 2 and key[0] in self.item_tables
            if is_item and name == COPIES and len(values) < len(tables):
                default = 1
            fields[name] = self._kind((*key, name), values), default
        return fields

    def _kind(self, key: Key, values: list[Any]) -> Any:
        limit, kinds = self._limit(key), set(map(type, values))
        if kinds == {bool}:
            return bool
        if kinds == {int}:
            span = limit if isinstance(limit, range) else range(-MAX_NUMBER, MAX_NUMBER + 1)
            return Annotated[int, Number, Field(ge=span[0], le=span[-1])]
        if kinds <= {int, float}:
            return Annotated[float, Number, Field(allow_inf_nan=False)]
        if kinds == {str} and isinstance(limit, EnumMeta):
            return Annotated[Literal[tuple(_words(limit))], AnyCase]
        if kinds == {str}:
            raise InputError(
                f"{'.'.join(key)}: text needs its choices: list them in an IntEnum, and name that "
                f'in the game\'s limits, as in {{"{".".join(key)}": Choices}}; a number '
                "goes without quotes"
            )
        if kinds == {list} and not any(isinstance(v, dict | list) for own in values for v in own):
            item = self._kind(key, [each for own in values for each in own] or [0])
            return Annotated[list[item], Field(max_length=MAX_ROW)]  # type: ignore[valid-type]
        if kinds == {dict} and all(map(is_entries, values)):
            return self._entries(key, values, limit)
        if kinds == {dict}:
            return self._model(key, self._fields(key, values))
        raise InputError(
            f"{'.'.join(key)}: must be a number, true or false, text, a list of those or a table, "
            f"and the same in every entry; not {quoted(values[-1])}"
        )

    def _entries(self, key: Key, tables: list[dict[str, Any]], limit: Any) -> Any:
        here, entries = (*key, _ANY_NAME), [each for table in tables for each in table.values()]
        first = list(dict.fromkeys(name for table in tables for name in table))

        def in_one_order(table: dict[str, Any]) -> dict[str, Any]:
            reorder(table, [n for n in first if n in table] + sorted(table.keys() - first))
            return table

        self._samples[here] = entries[0] if entries else {}
        entry = self._model(here, self._fields(here, entries))
        count = Field(max_length=limit[-1] if isinstance(limit, range) else MAX_CARDS)
        return Annotated[dict[Name, entry], count, AfterValidator(in_one_order)]  # type: ignore[valid-type]

    def fields_of(self, table: Table, key: Key = ()) -> dict[str, Any]:
        """A table's fields for `record`. Arrays are exactly as long as in these rules."""
        kinds = {name: own.annotation for name, own in type(table).model_fields.items()}
        own = ((name, value) for name, value in table if (*key, name) not in _NOT_PACKED)
        return {name: self._field(value, kinds[name], (*key, name)) for name, value in own}

    def _field(self, value: Any, kind: Any, key: Key) -> Any:
        if isinstance(value, Table):
            return record(**self.fields_of(value, key) or {"_nothing": INT})
        if isinstance(value, list):
            return REAL if float in map(type, value) else INT, len(value)
        if isinstance(value, dict):
            return self._entry_layout(value, kind.__args__[1], (*key, _ANY_NAME)), len(value)
        return REAL if kind is float else INT

    def _entry_layout(self, entries: dict[str, Any], kind: Any, key: Key) -> Any:
        """The layout of one entry. If all were removed, a published one stands in."""
        some = entries.values() or [kind.model_validate(self._samples.get(key, {}))]
        layout, *others = {self._field(each, kind, key) for each in some}
        if others:
            raise InputError(f"{'.'.join(key)}: a list must be equally long in every entry")
        return layout

    def pack(self, packed: Any, table: Table, key: Key = ()) -> None:
        for name, value in table:
            here = (*key, name)
            if isinstance(value, Table):
                self.pack(packed[name], value, here)
            elif isinstance(value, dict):
                for place, entry in enumerate(() if here in _NOT_PACKED else value.values()):
                    self.pack(packed[name][place], entry, (*here, _ANY_NAME))
            elif isinstance(limit := self._limit(here), EnumMeta):
                words = _words(limit)
                packed[name] = [*map(words.get, value)] if type(value) is list else words[value]
            else:
                packed[name] = value
