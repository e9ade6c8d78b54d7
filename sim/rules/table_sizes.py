"""Changes that hold at some table sizes only: `players.7.KEY` and `players.5-7.KEY`.

Each span of sizes has a section, which is kept as a file of changes. A table's rules are the
common ones, then each section that covers it: wider before narrower, and then lower before higher.
"""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from evenhand.sim.base.errors import InputError, normalized, quoted
from evenhand.sim.base.names import counted, plain
from evenhand.sim.game import GameSpec
from evenhand.sim.schema.keys import PLAYERS, dotted, leaves, sizes_in, split_key, table_at
from evenhand.sim.schema.merging import LIKE, REMOVE, Changes, KeyPath, Merger, Tree, says_remove
from evenhand.sim.schema.model import first_problem

_SPAN = re.compile(r"([0-9]{1,3})(?:\s*[-–]\s*([0-9]{1,3}))?")


def span_of(game: GameSpec, typed: object) -> str:
    """A table size or a span of them as typed, in its standard form: "7" or "5-7"."""
    counts, match = game.rules.player_counts, _SPAN.fullmatch(str(typed).strip())
    ends = sorted({int(end) for end in match.groups() if end}) if match else []
    if not ends or not set(ends) <= set(counts):
        every = "-".join(map(str, sorted({counts[0], counts[-1]})))
        raise InputError(
            f"{PLAYERS}: {quoted(typed)} is not a table size of {game.title}, or a span of them; "
            f"it takes {every} players"
        )
    return "-".join(map(str, ends))


def is_sizes_key(game: GameSpec, name: object) -> bool:
    """Whether a top-level key is `players`, for the sections, and not a key of the game's own."""
    return normalized(str(name)) == PLAYERS and PLAYERS not in game.rules.schema.model_fields


@dataclass(frozen=True)
class BySize:
    """The rules that all sizes share, the sections in order, and the results where they apply."""

    common: Any
    sections: Tree
    models: Mapping[int, Any]

    def deciding_span(self, key: str, players: int) -> str | None:
        """The section that has the last word on a key at this size, if any does."""
        spans = _covering(self.sections, players)[::-1]
        parts = split_key(key)
        for span in spans:
            node = self.sections[span]
            for part in parts:
                if isinstance(node, dict) and LIKE not in node:
                    node = node.get(part, {})
            if node not in ({}, REMOVE):
                return span
        is_common = parts[-1] in table_at(self.common.model_dump(), parts[:-1])
        return None if is_common else spans[0]


def _covering(sections: Tree, players: int) -> list[str]:
    spans = [span for span in sections if players in sizes_in(span)]
    return sorted(spans, key=_precedence)


def _precedence(span: str) -> tuple[int, int]:
    return -len(sizes_in(span)), sizes_in(span).start


@dataclass
class Sections:
    """Collects the sections of each source, and merges them once the common rules are known."""

    game: GameSpec
    # By span: the changes that are merged so far, and those that are still to be.
    _sections: Tree = field(default_factory=dict)
    _layers: dict[str, list[Changes]] = field(default_factory=dict)
    # For messages, the source of each dotted key.
    _sources: dict[str, str] = field(default_factory=dict)

    @classmethod
    def taken_from(cls, game: GameSpec, tree: Tree) -> "Sections":
        """Start from the sections of checked rules, and remove them from `tree`."""
        return cls(game, tree.pop(PLAYERS, {}) if is_sizes_key(game, PLAYERS) else {})

    def take(self, changes: Changes) -> Changes:
        """Keep the sections among these changes, and return the rest."""
        rest = {}
        for name, value in changes.tree.items():
            if not is_sizes_key(self.game, name):
                rest[name] = value
                continue
            try:
                self._collect(value, changes)
            except InputError as error:
                place = changes.places.get(PLAYERS, changes.source)
                raise InputError(f"{place}: {error}") from None
        return changes._replace(tree=rest)

    def _collect(self, spans: Any, origin: Changes) -> None:
        example = f"{PLAYERS}.{self.game.rules.player_counts[-1]}.KEY"
        if says_remove(spans):
            self._sections, self._layers = {}, {}
            return
        if not isinstance(spans, Mapping):
            raise InputError(
                f"{PLAYERS}: holds changes by table size, as in {example}, not {quoted(spans)}; "
                "--players chooses the size to play"
            )
        for typed, changes in spans.items():
            span = span_of(self.game, typed)
            if isinstance(changes, Mapping):
                self._layers.setdefault(span, []).append(origin._replace(tree=changes))
            elif not says_remove(changes):
                raise InputError(
                    f"{PLAYERS}.{span}: holds changes, as in {example}, not {quoted(changes)}"
                )
            elif span not in self._sections | self._layers:
                raise InputError(f"{PLAYERS}.{span}: there are no such changes to remove")
            else:
                self._sections.pop(span, None)
                self._layers.pop(span, None)

    def finish(self, common: Any, source: str) -> BySize | None:
        """Check every table size. An error in an earlier section names `source`."""
        if not self._sections and not self._layers:
            return None
        for span in sorted(self._layers, key=_precedence):
            for layer in self._layers[span]:
                self._add(common, span, layer)
        spans = sorted((span for span, own in self._sections.items() if own), key=_precedence)
        self._sections = {span: self._sections[span] for span in spans}
        by_spans, models = {}, {}
        for players in self.game.rules.player_counts:
            if covering := tuple(_covering(self._sections, players)):
                if covering not in by_spans:
                    by_spans[covering] = self._check(common, list(covering), source)
                models[players] = by_spans[covering]
        for span in spans:
            self._check_seats(common, span, models, source)
        return BySize(common, self._sections, models) if spans else None

    def _merge(self, common: Any, spans: list[str], source: str) -> Merger:
        merger = Merger(self.game.rules.schema, self.game.aliases, common.model_dump())
        for span in spans:
            merger.apply(
                Changes(deepcopy(self._sections[span]), source, self._sources), (PLAYERS, span)
            )
        return merger

    def _add(self, common: Any, span: str, layer: Changes) -> None:
        """Merge changes into a section. Names are looked up in the rules of its smallest table."""
        spans = _covering(self._sections, sizes_in(span).start)
        earlier = [other for other in spans if _precedence(other) < _precedence(span)]
        merger, here = self._merge(common, earlier, layer.source), (PLAYERS, span)
        below, section = deepcopy(merger.root), self._sections.setdefault(span, {})
        merger.apply(Changes(deepcopy(section), layer.source, self._sources), here)
        spelled = merger.apply(layer, here)
        self._sources |= merger.sources
        try:
            _combine(section, spelled, below, here)
        except InputError as error:
            raise InputError(f"{layer.source}: {error}") from None

    def _check(self, common: Any, spans: list[str], source: str) -> Any:
        merger = self._merge(common, spans, source)
        given = deepcopy(merger.root)
        try:
            model = self.game.rules.schema.model_validate(merger.root)
        except ValidationError as error:
            key, problem = first_problem(error)
            touched = [f"{PLAYERS}.{span}.{key}" for span in spans]
            touched = [full for full in touched if full in merger.sources]
            full = touched[-1] if touched else f"{PLAYERS}.{spans[-1]}"
            parts = [merger.source_of(full), full, "" if touched else key, problem]
            raise InputError(": ".join(filter(None, parts))) from None
        for span in spans:
            _respell(self._sections[span], given, model.model_dump())
        return model

    def _check_seats(self, common: Any, span: str, models: Mapping[int, Any], source: str) -> None:
        """Refuse a section that leaves too few things to deal at every one of its own sizes."""
        sizes = sizes_in(span)
        items = [self.game.rules.most_seats(models[players]) for players in sizes]
        too_few = all(count < players for count, players in zip(items, sizes, strict=True))
        if too_few and self.game.rules.most_seats(common) >= sizes[0]:
            key, left = f"{PLAYERS}.{span}", counted(items[0], plain(self.game.rules.dealt))
            raise InputError(
                f"{self._sources.get(key, source)}: {key}: leaves {left}, too few for "
                f"{counted(sizes[0], 'player')}"
            )


def _combine(section: Tree, changes: Tree, below: Tree, path: KeyPath) -> None:
    """Add later changes to a section. `below` is the part of the rules that it applies to."""
    for name, value in changes.items():
        old, here = section.get(name), (*path, name)
        if not isinstance(value, dict):
            # "remove" takes back a value or an entry that the section itself gave.
            is_own = name not in below if isinstance(old, dict) else old is not None
            if says_remove(value) and is_own:
                del section[name]
            else:
                section[name] = value
            continue
        if LIKE in value:
            section.pop(name, None)
        elif old is not None and not isinstance(old, dict):
            raise InputError(f"{dotted(here)}: is removed at this size; give the new one a `like`")
        own = section.setdefault(name, {})
        original = value.get(LIKE, own.get(LIKE))
        _combine(own, value, below.get(original or name, {}), here)
        if not own:
            del section[name]


def _respell(section: Tree, given: Tree, checked: Tree) -> None:
    """Spell a section's values as validation did, so that equal rules have equal sections."""
    for name, value in section.items():
        if name in given and name in checked:
            if isinstance(value, dict):
                _respell(value, given[name], checked[name])
            elif value == given[name]:
                section[name] = checked[name]


def section_changes(old: Tree, new: Tree, common: Tree) -> Iterator[tuple[str, Any]]:
    """The settings that turn the sections `old` into `new`."""
    for span in old | new:
        before, after = old.get(span, {}), new.get(span, {})
        if before and not _extends(after, before):
            yield f"{PLAYERS}.{span}", REMOVE
            before = {}
        yield from _added(before, after, common, (PLAYERS, span))


def _extends(section: Tree, start: Tree) -> bool:
    def likes(tree: Tree) -> Tree:
        return {key: value for key, value in leaves(tree) if key.endswith(f".{LIKE}")}

    keeps_keys = dict(leaves(start)).keys() <= dict(leaves(section)).keys()
    return keeps_keys and likes(start) == likes(section)


def _added(old: Tree, new: Tree, common: Tree, path: KeyPath) -> Iterator[tuple[str, Any]]:
    """The settings that `new` adds. A new entry comes whole, as a dotted key cannot create one."""
    for name, value in new.items():
        if isinstance(value, dict) and (name in old or (name in common and LIKE not in value)):
            yield from _added(old.get(name, {}), value, common.get(name, {}), (*path, name))
        elif value != old.get(name):
            yield dotted((*path, name)), deepcopy(value)
