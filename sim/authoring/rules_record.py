"""The rules as an author's code reads them: every word and name as a number, in one record."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import EnumMeta
from functools import cache
from typing import Any, NamedTuple

from evenhand.sim.authoring.fields import NONE
from evenhand.sim.authoring.limits import ANY_NAME, Key, LimitsByKey
from evenhand.sim.authoring.text_values import Find, TextValue, spellings_of
from evenhand.sim.base.errors import InputError, normalized, unknown
from evenhand.sim.jit import INT, REAL, record
from evenhand.sim.schema.model import ORDER, Table
from evenhand.sim.tabular.card_sheets.columns import Holds, count_key_at
from evenhand.sim.tabular.card_sheets.reading import Format

SEATS = "seats"
NOT_PACKED = ((SEATS,), (ORDER,))


class _Entries(NamedTuple):
    values: list[dict[str, Any]]
    # If there are none, a published entry gives the layout.
    sample: dict[str, Any]
    key: Key


def finder(rules: Any, formats: Mapping[str, Format]) -> Find:
    """Finds entries by name. Of several that share a name in a sheet, it gives the first."""

    @cache
    def numbers_in(table: str) -> dict[str, int]:
        entries = getattr(rules, table)
        numbers = {normalized(name): number for number, name in enumerate(entries)}
        for number, entry in enumerate(entries.values() if table in formats else ()):
            numbers.setdefault(normalized(getattr(entry, formats[table].name_key)), number)
        return numbers

    def find(table: str, name: str) -> int:
        if normalized(name) not in numbers_in(table):
            raise ValueError(f"{unknown('name', name, numbers_in(table))} (among the {table})")
        return numbers_in(table)[normalized(name)]

    return find


@dataclass
class RulesInCode:
    limits: LimitsByKey
    formats: Mapping[str, Format]
    # By table and key of counts, the option that each of the columns for it counts.
    counted: Mapping[str, Mapping[str, Mapping[str, int]]]
    samples: Mapping[Key, Any]
    rules: Table
    players: int

    def __post_init__(self) -> None:
        self._find = finder(self.rules, self.formats)

    def values(self, table: Table | None = None, key: Key = ()) -> dict[str, Any]:
        """A table's values by field. By default, those of the whole rules."""
        table = table or self.rules
        values: dict[str, Any] = {}
        shape = self.formats.get(key[0]) if len(key) == 2 else None
        for name, value in table:
            here, limit = (*key, name), self.limits.at((*key, name))
            if here in NOT_PACKED:
                continue
            if isinstance(value, Table):
                values[name] = self.values(value, here)
            elif isinstance(value, dict):
                values[name] = self._entries(type(table).model_fields[name].annotation, value, here)
            elif shape and shape.holds[name] is Holds.NOTES:
                values[name] = 0  # it is there so that a mistyped name gets a suggestion
            elif isinstance(limit, TextValue) and isinstance(value, str):
                values |= limit.in_code(name, value, self._find)
            elif isinstance(limit, EnumMeta):
                words = spellings_of(limit) | {"": NONE}
                values[name] = [*map(words.get, value)] if type(value) is list else words[value]
            elif shape and name == shape.name_key:
                values[name] = self._first_of_name(key[0], value)
            else:
                is_real = type(table).model_fields[name].annotation is float
                values[name] = float(value) if is_real else value
        return values | self._worked_out(key[0], values) if shape else values

    def _first_of_name(self, table: str, name: str) -> int:
        try:
            return self._find(table, name)
        except ValueError:  # it is blank
            return NONE

    def _worked_out(self, table: str, entry: dict[str, Any]) -> dict[str, Any]:
        """The fields of a sheet's entry that come from several of its columns."""
        fields: dict[str, Any] = {}
        if not self.formats[table].count_key:
            fields["copies"] = entry[count_key_at(entry, self.players)]
        for name, columns in self.counted[table].items():
            counts = [0] * len(self.limits.at((table, ANY_NAME, name)).options)
            for column, option in columns.items():
                counts[option] += int(entry[column])
            fields[name] = counts
        return fields

    def _entries(self, kind: Any, entries: dict[str, Table], key: Key) -> _Entries:
        here = (*key, ANY_NAME)
        values = [self.values(entry, here) for entry in entries.values()]
        if values:
            return _Entries(values, values[0], here)
        sample = kind.__args__[1].model_validate(self.samples.get(here, {}))
        return _Entries([], self.values(sample, here), here)


def layout_of(value: Any) -> Any:
    """A value's type for `record`. Arrays are exactly as long as in these rules."""
    if isinstance(value, dict):
        return record(**fields_of(value) or {"_nothing": INT})
    if isinstance(value, _Entries):
        fields = fields_of(value.sample)
        if any(fields_of(each) != fields for each in value.values):
            raise InputError(f"{'.'.join(value.key)}: a list must be equally long in every entry")
        return layout_of(value.sample), len(value.values)
    if isinstance(value, list):
        return REAL if float in map(type, value) else INT, len(value)
    return REAL if isinstance(value, float) else INT


def fields_of(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: layout_of(value) for name, value in values.items()}


def fill(packed: Any, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        if isinstance(value, dict):
            fill(packed[name], value)
        elif isinstance(value, _Entries):
            for entry, own in zip(packed[name], value.values, strict=True):
                fill(entry, own)
        else:
            packed[name] = value
