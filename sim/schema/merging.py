"""Merge changes into a rules tree, following the schema so that a mistyped key cannot slip in."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from evenhand.sim.base.errors import InputError, nearest, normalized, quoted, unknown
from evenhand.sim.schema.keys import DottedKey, dotted
from evenhand.sim.schema.model import KeysFrom, Numbered, Table

REMOVE = "remove"
LIKE = "like"
MAX_ENTRIES = 1_000
_NEAR_MISS = 0.8

Tree = dict[str, Any]
KeyPath = tuple[str, ...]


class Changes(NamedTuple):
    """Changes to the rules, and where they came from, for messages."""

    tree: Mapping[str, Any]
    # A file or an option.
    source: str
    # A more exact place for some dotted keys, such as a sheet's cell.
    places: Mapping[str, str] = {}
    # Whether they are whole rules, which replace those before.
    is_complete: bool = False
    # Sentences on what the source held, but was not read.
    notices: Sequence[str] = ()
    # Whether each of its tables replaces the one before, as a draft of a card sheet does.
    has_whole_tables: bool = False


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
    similar = nearest(name, others, _NEAR_MISS)
    return None if name[-1:].isdigit() or name.startswith(f"{similar}_") else similar


@dataclass(frozen=True)
class KeySpec:
    """What the schema allows at one key."""

    kind: Any
    # What `Annotated` and pydantic add to the type, such as `KeysFrom`.
    annotations: tuple[Any, ...] = ()

    @classmethod
    def of(cls, kind: Any, annotations: Iterable[Any] = ()) -> "KeySpec":
        if get_origin(kind) is Annotated:
            kind, *more = get_args(kind)
            annotations = [*annotations, *more]
        return cls(kind, tuple(annotations))

    @cached_property
    def is_model(self) -> bool:
        return not get_origin(self.kind) and issubclass(self.kind, Table)

    @property
    def is_table(self) -> bool:
        return self.is_model or get_origin(self.kind) is dict

    @property
    def item(self) -> "KeySpec | None":
        """What a list holds, if this is one."""
        return KeySpec.of(get_args(self.kind)[0]) if get_origin(self.kind) is list else None

    @property
    def choices(self) -> list[str]:
        return list(get_args(self.kind)) if get_origin(self.kind) is Literal else []

    @property
    def most_entries(self) -> int:
        for annotation in self.annotations:
            for limit in getattr(annotation, "metadata", [annotation]):
                if hasattr(limit, "max_length"):
                    return int(limit.max_length)
        return MAX_ENTRIES

    def default(self, name: str) -> Any:
        return self.kind.model_fields[name].get_default(call_default_factory=True)

    def child(self, name: str) -> "KeySpec":
        if self.is_model:
            declared = self.kind.model_fields[name]
            return KeySpec.of(declared.annotation, declared.metadata)
        return KeySpec.of(get_args(self.kind)[1])

    def fixed_names(self, root: Tree) -> list[str] | None:
        """The only names allowed here, or None where designers choose their own."""
        if self.is_model:
            return list(self.kind.model_fields)
        for annotation in self.annotations:
            if isinstance(annotation, KeysFrom):
                return list(root.get(annotation.table, {}))
            if isinstance(annotation, Numbered):
                return [str(number) for number in annotation.numbers]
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
    # Names of the entries that were added.
    _added: set[str] = field(default_factory=set)
    # The changes that are being applied, and whether `root` was empty before them.
    _changes: Changes = field(default_factory=lambda: Changes({}, ""))
    _was_empty: bool = False

    def apply(self, changes: Changes, above: KeyPath = ()) -> Tree:
        """Merge changes found under the key `above`, and return them as the rules spell them."""
        self._changes, self._was_empty = changes, not self.root or changes.has_whole_tables
        if changes.has_whole_tables:
            self.root |= {table: {} for table in changes.tree}
        return self._merge(self.root, KeySpec.of(self.schema), changes.tree, above)

    @property
    def _changed_tables(self) -> Tree:
        return {key: part for key, part in self._changes.tree.items() if isinstance(part, Mapping)}

    def source_of(self, key: str) -> str:
        """The source that last set this key, or the nearest table above it, or else any key."""
        while key and key not in self.sources:
            key = key.rpartition(".")[0]
        return self.sources.get(key, self._changes.source)

    def _place(self, path: KeyPath) -> str:
        """Where a key was given. One cell can hold a whole table, so the keys above count too."""
        places = self._changes.places
        while places and path:
            if dotted(path) in places:
                return places[dotted(path)]
            path = path[:-1]
        return self._changes.source

    def _refuse(self, path: KeyPath, message: str) -> InputError:
        return InputError(": ".join(filter(None, [self._place(path), dotted(path), message])))

    def _merge(self, node: Tree, spec: KeySpec, changes: Mapping[str, Any], path: KeyPath) -> Tree:
        named = self._resolve(node, spec, changes, path)
        order = [name for name in self._names_allowed(spec) or named if name in named]
        removed, spelled = [], {}
        for name in order:
            value, child, here = named[name], spec.child(name), (*path, name)
            self.sources[dotted(here)] = self._place(here)
            if not child.is_table:
                if isinstance(value, Mapping):
                    raise self._refuse(here, "is a single value, with no keys below it")
                node[name] = spelled[name] = self._spell(child, value)
            elif isinstance(value, Mapping):
                like = self._prepare_entry(node, spec, name, value, path)
                rest = {key: part for key, part in value.items() if key != LIKE} if like else value
                spelled[name] = like | self._merge(node[name], child, rest, here)
            elif not spec.is_model and says_remove(value):
                if name not in node:
                    raise self._refuse(path, unknown("name", name, node))
                removed.append(name)  # last, so that others can still be `like` it
            else:
                keys = ", ".join(child.fixed_names(self.root) or node.get(name, {}))
                raise self._refuse(here, f"is a table, not {quoted(value)}; its keys are {keys}")
        for name in removed:
            del node[name]
        return spelled | dict.fromkeys(removed, REMOVE)

    def _names_allowed(self, spec: KeySpec) -> list[str] | None:
        """A table's fixed names, plus those of entries that the same changes have yet to add."""
        names = spec.fixed_names(self.root)
        for annotation in spec.annotations:
            if isinstance(annotation, KeysFrom) and names is not None:
                names += [
                    str(typed).strip()
                    for typed, entry in self._changed_tables.get(annotation.table, {}).items()
                    if isinstance(entry, Mapping) and not find_name(str(typed), names, self.aliases)
                ]
        return names

    def _spell(self, spec: KeySpec, value: Any) -> Any:
        """Spell a choice as the schema does, and an entry's name as its table does."""
        if spec.item and isinstance(value, list):
            return [self._spell(spec.item, word) for word in value]
        if not isinstance(value, str) or not (spec.choices or spec.kind is str):
            return value
        for tree in (self.root, self._changed_tables):
            if name := find_name(value, spec.choices or spec.fixed_names(tree) or [], self.aliases):
                return name
        return value

    def _resolve(
        self, node: Tree, spec: KeySpec, changes: Mapping[str, Any], path: KeyPath
    ) -> Tree:
        """The changes under the names that the rules use."""
        fixed = self._names_allowed(spec)
        if len(changes) > MAX_ENTRIES:  # checked early, since matching names takes quadratic time
            raise self._refuse(path, f"can have at most {spec.most_entries:,} entries")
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
        self, node: Tree, spec: KeySpec, name: str, changes: Mapping[str, Any], path: KeyPath
    ) -> Tree:
        """Make sure that `node[name]` exists. Returns its `like`, if it is now a copy."""
        if not spec.is_model and LIKE in changes:
            original = find_name(typed := _as_name(changes[LIKE]), node, self.aliases)
            if original is None:
                raise self._refuse((*path, name, LIKE), unknown("name", typed, node))
            self._added |= {name} - node.keys()
            node[name] = copy.deepcopy(node[original])
            return {LIKE: original}
        if name not in node:
            if not spec.is_model and not self._was_empty:
                self._check_meant_as_new(node, spec.child(name), name, changes, path)
            node[name] = {}
            self._added.add(name)
        return {}

    def _check_meant_as_new(
        self, node: Tree, entry: KeySpec, name: str, changes: Mapping[str, Any], path: KeyPath
    ) -> None:
        """Refuse an unknown name that is more likely a typo than a new entry."""
        required = entry.required()
        if not required:
            return
        lacking = set(required) - {self.aliases.get(key, key) for key in map(normalized, changes)}
        near_miss = likely_typo_of(name, [old for old in node if old not in self._added])
        if lacking or near_miss or isinstance(changes, DottedKey):
            how = f'{LIKE} = "..."'
            if not near_miss:
                how = f"a table with {', '.join(required)}, or {how}"
            raise self._refuse(path, f"{unknown('name', name, node)} (a new one needs {how})")
