"""Lay changes over a rules tree, following the schema so that a mistyped key cannot slip in."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, get_args, get_origin

from evenhand.sim.base.errors import InputError, nearest, normalized, quoted, unknown
from evenhand.sim.schema.keys import Route
from evenhand.sim.schema.model import KeysFrom, Numbered, Table, dotted

REMOVE = "remove"
LIKE = "like"
MAX_ENTRIES = 1_000
_NEAR_MISS = 0.8

Tree = dict[str, Any]
KeyPath = tuple[str, ...]


def find_name(typed: str, valid: Iterable[str], aliases: Mapping[str, str]) -> str | None:
    """The valid name that `typed` spells, in any case or known language."""
    spellings = {normalized(name): name for name in valid}
    plain = normalized(typed)
    return spellings.get(plain) or spellings.get(aliases.get(plain, ""))


def _as_name(value: object) -> str:
    return value if isinstance(value, str) else quoted(value)


def says_remove(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() == REMOVE


def likely_typo_of(name: str, others: Iterable[str]) -> str | None:
    """The name that this one is probably a typo of. `ace2` and `ace_b` are new; `aces` is not."""
    twin = nearest(name, others, _NEAR_MISS)
    return None if name[-1:].isdigit() or name.startswith(f"{twin}_") else twin


@dataclass(frozen=True)
class Shape:
    """What the schema allows at one key."""

    kind: Any
    marks: tuple[Any, ...] = ()

    @classmethod
    def of(cls, kind: Any, marks: Iterable[Any] = ()) -> "Shape":
        if get_origin(kind) is Annotated:
            kind, *more = get_args(kind)
            marks = [*marks, *more]
        return cls(kind, tuple(marks))

    @property
    def is_model(self) -> bool:
        return not get_origin(self.kind) and issubclass(self.kind, Table)

    @property
    def is_table(self) -> bool:
        return self.is_model or get_origin(self.kind) is dict

    @property
    def item(self) -> "Shape | None":
        """What a list holds, if this is one."""
        return Shape.of(get_args(self.kind)[0]) if get_origin(self.kind) is list else None

    @property
    def choices(self) -> list[str]:
        return list(get_args(self.kind)) if get_origin(self.kind) is Literal else []

    @property
    def most_entries(self) -> int:
        marks = (each for mark in self.marks for each in getattr(mark, "metadata", [mark]))
        return next((mark.max_length for mark in marks if hasattr(mark, "max_length")), MAX_ENTRIES)

    def default(self, name: str) -> Any:
        return self.kind.model_fields[name].get_default(call_default_factory=True)

    def child(self, name: str) -> "Shape":
        if self.is_model:
            declared = self.kind.model_fields[name]
            return Shape.of(declared.annotation, declared.metadata)
        return Shape.of(get_args(self.kind)[1])

    def fixed_names(self, root: Tree) -> list[str] | None:
        """The only names allowed here, or None where designers choose their own."""
        if self.is_model:
            return list(self.kind.model_fields)
        for mark in self.marks:
            if isinstance(mark, KeysFrom):
                return list(root.get(mark.table, {}))
            if isinstance(mark, Numbered):
                return [str(number) for number in mark.numbers]
        return None

    def required(self) -> list[str]:
        declared = self.kind.model_fields if self.is_model else {}
        return [name for name, about in declared.items() if about.is_required()]


@dataclass
class Merger:
    """Applies layers of changes to `root`, and remembers which source set which key."""

    schema: type[Table]
    aliases: Mapping[str, str]
    root: Tree
    sources: dict[str, str] = field(default_factory=dict)
    _source: str = ""
    _places: Mapping[str, str] = field(default_factory=dict)
    _from_nothing: bool = False
    _added: set[str] = field(default_factory=set)
    _coming: Tree = field(default_factory=dict)

    def apply(
        self,
        changes: Mapping[str, Any],
        source: str,
        places: Mapping[str, str] | None = None,
        above: KeyPath = (),
    ) -> Tree:
        """Returns the changes as the rules spell them.

        `places` can say more exactly than `source` where a dotted key was given, and `above` is
        the key that the changes stood under there.
        """
        self._source, self._places, self._from_nothing = source, places or {}, not self.root
        self._coming = {key: part for key, part in changes.items() if isinstance(part, Mapping)}
        return self._merge(self.root, Shape.of(self.schema), changes, above)

    def source_of(self, key: str) -> str:
        """Who last touched this key, or else the nearest table above it, or else anything."""
        while key and key not in self.sources:
            key = key.rpartition(".")[0]
        return self.sources.get(key, self._source)

    def _place(self, path: KeyPath) -> str:
        """One cell can hold a whole table."""
        keys = (dotted(path[:depth]) for depth in range(len(path), 0, -1) if self._places)
        return next((self._places[key] for key in keys if key in self._places), self._source)

    def _refuse(self, path: KeyPath, message: str) -> InputError:
        return InputError(": ".join(filter(None, [self._place(path), dotted(path), message])))

    def _merge(self, node: Tree, shape: Shape, changes: Mapping[str, Any], path: KeyPath) -> Tree:
        named = self._resolve(node, shape, changes, path)
        order = [name for name in self._names_allowed(shape) or named if name in named]
        removed, spelled = [], {}
        for name in order:
            value, child, here = named[name], shape.child(name), (*path, name)
            self.sources[dotted(here)] = self._place(here)
            if not child.is_table:
                if isinstance(value, Mapping):
                    raise self._refuse(here, "is a single value, with no keys below it")
                node[name] = spelled[name] = self._spell(child, value)
            elif isinstance(value, Mapping):
                like = self._prepare_entry(node, shape, name, value, path)
                rest = {key: part for key, part in value.items() if key != LIKE} if like else value
                spelled[name] = like | self._merge(node[name], child, rest, here)
            elif not shape.is_model and says_remove(value):
                if name not in node:
                    raise self._refuse(path, unknown("name", name, node))
                removed.append(name)  # last, so that others can still be `like` it
            else:
                keys = ", ".join(child.fixed_names(self.root) or node.get(name, {}))
                raise self._refuse(here, f"is a table, not {quoted(value)}; its keys are {keys}")
        for name in removed:
            del node[name]
        return spelled | dict.fromkeys(removed, REMOVE)

    def _names_allowed(self, shape: Shape) -> list[str] | None:
        """Its fixed names, with those of entries that the same changes have yet to add."""
        names = shape.fixed_names(self.root)
        for mark in shape.marks:
            if isinstance(mark, KeysFrom) and names is not None:
                names += [
                    str(typed).strip()
                    for typed, entry in self._coming.get(mark.table, {}).items()
                    if isinstance(entry, Mapping) and not find_name(str(typed), names, self.aliases)
                ]
        return names

    def _spell(self, shape: Shape, value: Any) -> Any:
        """Choices as the schema spells them, and names as their table does, or soon will."""
        if shape.item and isinstance(value, list):
            return [self._spell(shape.item, word) for word in value]
        if not isinstance(value, str) or not (shape.choices or shape.kind is str):
            return value
        names = (
            shape.choices or shape.fixed_names(tree) or [] for tree in (self.root, self._coming)
        )
        return next(filter(None, (find_name(value, one, self.aliases) for one in names)), value)

    def _resolve(self, node: Tree, shape: Shape, changes: Mapping[str, Any], path: KeyPath) -> Tree:
        """The changes under the names that the rules use."""
        fixed = self._names_allowed(shape)
        if len(changes) > MAX_ENTRIES:  # at once, since each name is compared with all the others
            raise self._refuse(path, f"can have at most {shape.most_entries:,} entries")
        named: Tree = {}
        for key, value in changes.items():
            typed = _as_name(key)
            name = find_name(typed, [*node, *named] if fixed is None else fixed, self.aliases)
            if name is None and fixed is not None:
                raise self._refuse(path, unknown("key", typed, fixed))
            name = name or typed.strip()
            if name in named:
                raise self._refuse(path, f"{quoted(typed)} gives {name} a second time")
            named[name] = value
        return named

    def _prepare_entry(
        self, node: Tree, shape: Shape, name: str, changes: Mapping[str, Any], path: KeyPath
    ) -> Tree:
        """Make sure that `node[name]` exists. Returns its `like`, if it is now a copy."""
        if not shape.is_model and LIKE in changes:
            original = find_name(typed := _as_name(changes[LIKE]), node, self.aliases)
            if original is None:
                raise self._refuse((*path, name, LIKE), unknown("name", typed, node))
            self._added |= {name} - node.keys()
            node[name] = copy.deepcopy(node[original])
            return {LIKE: original}
        if name not in node:
            if not shape.is_model and not self._from_nothing:
                self._check_meant_as_new(node, shape.child(name), name, changes, path)
            node[name] = {}
            self._added.add(name)
        return {}

    def _check_meant_as_new(
        self, node: Tree, entry: Shape, name: str, changes: Mapping[str, Any], path: KeyPath
    ) -> None:
        required = entry.required()
        if not required:
            return
        lacking = set(required) - {self.aliases.get(key, key) for key in map(normalized, changes)}
        near_miss = likely_typo_of(name, [old for old in node if old not in self._added])
        if lacking or near_miss or isinstance(changes, Route):
            how = f'{LIKE} = "..."'
            if not near_miss:
                how = f"a table with {', '.join(required)}, or {how}"
            raise self._refuse(path, f"{unknown('name', name, node)} (a new one needs {how})")
