"""Derive a game's schema from its components.toml and its sheets."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from enum import EnumMeta
from fnmatch import fnmatchcase
from keyword import iskeyword
from types import ModuleType
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, create_model, model_validator

from evenhand.sim.authoring.fields import MAX_CARDS, MAX_ROW
from evenhand.sim.authoring.limits import ANY_NAME, Key, LimitsByKey
from evenhand.sim.authoring.rules_record import NOT_PACKED, SEATS, RulesInCode, finder
from evenhand.sim.authoring.text_values import EntryOf, TextValue, spellings_of
from evenhand.sim.base.errors import InputError, normalized, quoted, unknown
from evenhand.sim.core.records import MAX_KINDS
from evenhand.sim.schema.keys import dotted
from evenhand.sim.schema.model import (
    ORDER,
    Name,
    Number,
    Numbered,
    RuleError,
    Table,
    fill_seats,
    reorder,
)
from evenhand.sim.tabular.card_sheets.columns import Holds, note_value
from evenhand.sim.tabular.card_sheets.reading import Format

COPIES = "copies"
MAX_NUMBER, MAX_HEAD_START = 10**9, 10**7
_BLANKS = {
    Holds.WHOLE_NUMBERS: 0,
    Holds.NUMBERS: 0.0,
    Holds.FLAGS: False,
    Holds.WORDS: "",
    Holds.NOTES: "",
}


def is_entries(value: object) -> bool:
    """Whether a table lists components by name, which it does if it holds only tables."""
    return isinstance(value, dict) and all(isinstance(each, dict) for each in value.values())


def _word_kind(choices: Any, may_be_blank: bool) -> Any:
    """One of an enum's names, which can be typed in any case, or as an alias."""
    names = {int(member): member.name.lower() for member in choices}
    spellings = {spelling: names[number] for spelling, number in spellings_of(choices).items()}

    def spelled(value: Any) -> Any:
        return spellings.get(normalized(value), value.strip()) if type(value) is str else value

    words = (*names.values(), "") if may_be_blank else tuple(names.values())
    return Annotated[Literal[words], BeforeValidator(spelled)]


def _text_kind(meaning: TextValue) -> Any:
    def spelled(value: Any) -> Any:
        return meaning.spelled(str(value)) if type(value) in (str, int) else value

    return Annotated[str, BeforeValidator(spelled)]


def _as_note(value: Any) -> Any:
    if not isinstance(value, str | int | float) or value != value:
        raise ValueError(f"must be a number or text, not {quoted(value)}")
    return note_value(value)


def _values_at(node: Any, key: Key, path: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Each value at a key that may have `ANY_NAME` in it, after its own key."""
    if not key:
        yield path, node
        return
    below = node.items() if key[0] == ANY_NAME else [(key[0], getattr(node, key[0]))]
    for name, value in below:
        yield from _values_at(value, key[1:], (*path, name))


def _entry_tables(table: Table, above: Key = ()) -> Iterator[tuple[str, dict[str, Table]]]:
    for name, value in table:
        key = (*above, name)
        if isinstance(value, Table):
            yield from _entry_tables(value, key)
        elif isinstance(value, dict) and key not in NOT_PACKED:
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
    limits: LimitsByKey
    # The module that holds the generated classes, so that rules can be pickled.
    home: ModuleType
    # The tables of what is dealt and picked, whose entries can have `COPIES`.
    item_tables: Collection[str]
    # The tables whose entries are the members of a set in the engine, and so are few.
    small_tables: Collection[str]
    # The tables that come from sheets.
    formats: Mapping[str, Format]
    _samples: dict[Key, Any] = field(default_factory=dict)
    _references: dict[Key, EntryOf] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # As `RulesInCode.counted`.
        self.counted: dict[str, dict[str, dict[str, int]]] = {table: {} for table in self.formats}

    def _model(self, key: Key, fields: dict[str, Any], **options: Any) -> Any:
        name = "_".join(["Table", *key]).replace(ANY_NAME, "entry")
        model = create_model(
            name, __base__=Table, __module__=self.home.__name__, **options, **fields
        )
        setattr(self.home, name, model)
        return model

    def schema(self, tree: dict[str, Any], seats: range) -> type[Table]:
        """The model for the published rules in `tree`, with a head start added for each seat."""
        vp = Annotated[int, Number, Field(ge=-MAX_HEAD_START, le=MAX_HEAD_START)]
        seat = self._model((SEATS, ANY_NAME), {"vp": (vp, 0)})

        def filled(table: dict[str, Any]) -> dict[str, Any]:
            fill_seats(table, seats, seat)
            return table

        kind = Annotated[dict[str, seat], Numbered(seats), AfterValidator(filled)]  # type: ignore[valid-type]
        fields = self._fields(
            (), [{key: own for key, own in tree.items() if (key,) not in NOT_PACKED}]
        )
        met = sorted(".".join(key) for key in self.limits.met)
        for typed, limit in self.limits.patterns.items():
            if not any(fnmatchcase(key, typed) for key in met):
                raise InputError(f"limits: {unknown('key', typed, met)}")
            if isinstance(limit, EntryOf) and not is_entries(tree.get(limit.table)):
                raise InputError(f"limits: {unknown('table', limit.table, tree)}")
        own = {
            ORDER: (dict[str, list[str]], Field(default_factory=dict)),
            SEATS: (kind, Field(default_factory=dict, validate_default=True)),
        }
        checks = {
            "in_given_order": model_validator(mode="after")(_in_given_order),
            "has_names": model_validator(mode="after")(lambda rules: self._check_names(rules)),
        }
        model: type[Table] = self._model((), fields | own, __validators__=checks)
        return model

    def _fields(self, key: Key, tables: list[dict[str, Any]]) -> dict[str, Any]:
        """A model's fields. A number is optional if any entry omits it or sets it to 0."""
        if len(key) == 2 and key[0] in self.formats:
            return self._sheet_fields(key[0])
        fields = {}
        for name in dict.fromkeys(name for table in tables for name in table):
            if not name.isidentifier() or iskeyword(name) or name[0] == "_" or hasattr(Table, name):
                raise InputError(
                    f"{dotted([*key, name])}: code reads a key by its name, so choose another, "
                    "such as hand_size"
                )
            values = [table[name] for table in tables if name in table]
            is_text = isinstance(self.limits.find((*key, name)), TextValue)
            is_plain = isinstance(values[0], int | float) or is_text
            may_lack = len(values) < len(tables) or (ANY_NAME in key and not all(values))
            default = type(values[0])() if may_lack and is_plain else ...
            is_item = len(key) == 2 and key[0] in self.item_tables
            if is_item and name == COPIES and len(values) < len(tables):
                default = 1
            fields[name] = self._kind((*key, name), values), default
        return fields

    def _kind(self, key: Key, values: list[Any]) -> Any:
        limit, kinds = self.limits.at(key), set(map(type, values))
        if kinds == {bool}:
            return bool
        if kinds == {int}:
            span = limit if isinstance(limit, range) else range(-MAX_NUMBER, MAX_NUMBER + 1)
            return Annotated[int, Number, Field(ge=span[0], le=span[-1])]
        if kinds <= {int, float}:
            return Annotated[float, Number, Field(allow_inf_nan=False)]
        if kinds == {str} and isinstance(limit, EnumMeta):
            return _word_kind(limit, may_be_blank=key[0] in self.formats)
        if kinds == {str} and isinstance(limit, TextValue):
            if isinstance(limit, EntryOf):
                self._references[key] = limit
            return _text_kind(limit)
        if kinds == {str}:
            raise InputError(
                f"{'.'.join(key)}: text needs its choices: list them in an IntEnum, and name that "
                f'in the game\'s limits, as in {{"{".".join(key)}": Choices}}; a number '
                "goes without quotes"
            )
        if kinds == {list} and not any(isinstance(v, dict | list) for own in values for v in own):
            item = self._kind(key, [each for own in values for each in own] or [0])
            if isinstance(limit, TextValue):
                raise InputError(f"{'.'.join(key)}: write this as one text, not as a list")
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
        here, entries = (*key, ANY_NAME), [each for table in tables for each in table.values()]
        first = list(dict.fromkeys(name for table in tables for name in table))

        def in_one_order(table: dict[str, Any]) -> dict[str, Any]:
            reorder(table, [n for n in first if n in table] + sorted(table.keys() - first))
            return table

        self._samples[here] = entries[0] if entries else {}
        entry = self._model(here, self._fields(here, entries))
        most = MAX_CARDS if key[0] in self.small_tables else MAX_KINDS
        count = Field(max_length=limit[-1] if isinstance(limit, range) else most)
        return Annotated[dict[Name, entry], count, AfterValidator(in_one_order)]  # type: ignore[valid-type]

    def _sheet_fields(self, table: str) -> dict[str, Any]:
        """The fields of a sheet's entry. Only its name is required."""
        shape, fields = self.formats[table], dict[str, Any]()
        for name, holds in shape.holds.items():
            key, blank = (table, ANY_NAME, name), _BLANKS[holds]
            if holds is Holds.NOTES:
                kind: Any = Annotated[Any, BeforeValidator(_as_note)]
            elif name == shape.name_key and not self.limits.has_words(key):
                kind = str
            else:
                kind = self._kind(key, [blank])
            fields[name] = kind, {shape.name_key: ..., shape.count_key: 1}.get(name, blank)
        for name, columns in self.limits.counted_columns(table):
            found = {column: option for column, option in columns.items() if column in fields}
            if found and name not in fields and name not in self.counted[table]:
                self.counted[table][name] = found
                self.limits.at((table, ANY_NAME, name))
        return fields

    def _check_names(self, rules: Table) -> Table:
        """Refuse a name of an entry that the rules do not have."""
        find = finder(rules, self.formats)
        for key, limit in self._references.items():
            for path, text in _values_at(rules, key):
                try:
                    limit.in_code(key[-1], text, find)
                except ValueError as error:
                    raise RuleError(dotted(path), str(error)) from None
        return rules

    def in_code(self, rules: Table, players: int) -> dict[str, Any]:
        """The values that code reads, for `rules_record.fields_of` and `fill`."""
        given = self.limits, self.formats, self.counted, self._samples
        return RulesInCode(*given, rules, players).values()

    def amounts(self, table: str, entry: Table) -> dict[str, float]:
        """An entry's numbers for a bot, by name. Its name, copies and notes are left out."""
        shape, amounts = self.formats.get(table), dict[str, float]()
        counting = shape.counting_keys() if shape else []
        for name, value in entry:
            if shape and (shape.holds[name] is Holds.NOTES or name in counting):
                continue
            limit = self.limits.at((table, ANY_NAME, name))
            if isinstance(value, int | float):
                amounts[name] = value
            elif isinstance(limit, TextValue):
                amounts |= {f"{name} {word}": n for word, n in limit.amounts(value).items()}
            elif isinstance(limit, EnumMeta) and isinstance(value, str) and value:
                amounts[f"{name} {value}"] = 1
        return amounts
