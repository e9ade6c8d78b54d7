"""One checked set of rules, and how it is put together from a file and settings."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, TypeAlias

from pydantic import ValidationError

from evenhand.sim.base.arguments import check_types
from evenhand.sim.base.digests import digest
from evenhand.sim.base.errors import InputError, normalized, printable, quoted, unknown
from evenhand.sim.base.files import as_path
from evenhand.sim.base.reading import read_toml
from evenhand.sim.game import GameSpec
from evenhand.sim.migrations import upgrade_rules
from evenhand.sim.registry import GameSource, find_game
from evenhand.sim.rules.drafts import draft_changes, drafts_in
from evenhand.sim.rules.named_sets import SetNames, find_sets, set_files
from evenhand.sim.rules.sheets.reading import is_spreadsheet, read_spreadsheet
from evenhand.sim.rules.table_sizes import BySize, Sections, is_sizes_key, section_changes, span_of
from evenhand.sim.schema.keys import (
    PLAYERS,
    dotted,
    leaves,
    nested_change,
    parse_value,
    sizes_in,
    split_key,
    split_setting,
    table_at,
)
from evenhand.sim.schema.merging import REMOVE, Changes, Merger, Tree
from evenhand.sim.schema.model import first_problem

Settings: TypeAlias = Mapping[str, Any] | Iterable[str] | str | None


@dataclass(frozen=True, repr=False, eq=False)
class Rules:
    """A game's complete, checked rules. `rules["cat_vp"]` reads a key."""

    _game: GameSpec
    # An instance of the game's schema: the rules common to all table sizes, or after `for_table`,
    # those of one size.
    model: Any
    # Notices of anything in the rules' files that was not read.
    _file_notices: tuple[str, ...] = ()
    _by_size: BySize | None = None

    @property
    def game(self) -> str:
        return self._game.name

    @property
    def notices(self) -> list[str]:
        """Sentences on what was given but does nothing. Every command shows them."""
        return list(dict.fromkeys([*self._file_notices, *_idle_changes(self)]))

    @property
    def common(self) -> "Rules":
        """These rules without any change by table size."""
        return replace(self, model=self._by_size.common, _by_size=None) if self._by_size else self

    @property
    def sections(self) -> Tree:
        """The changes by table size, under "7" or "5-7", in the order in which they apply."""
        return deepcopy(self._by_size.sections) if self._by_size else {}

    def at(self, players: int) -> "Rules":
        """The rules that a table of this size plays by, as rules for every size."""
        return replace(self.for_table(players), _by_size=None) if self._by_size else self

    def for_table(self, players: int) -> "Rules":
        """Equal rules, whose `model` is that of this table size."""
        if not self._by_size:
            return self
        return replace(self, model=self._by_size.models.get(players, self._by_size.common))

    def deciding_key(self, key: str, players: int) -> str:
        """`key`, or else the `players.` key that overrides it at this table size."""
        span = self._by_size and self._by_size.deciding_span(key, players)
        return f"{PLAYERS}.{span}.{key}" if span else key

    def to_dict(self) -> Tree:
        """Every value, in the shape of a rules file."""
        tree: Tree = self.common.model.model_dump()
        return tree | {PLAYERS: self.sections} if self._by_size else tree

    @check_types
    def __getitem__(self, key: str) -> Any:
        game, node, parts = self._game, self.to_dict(), split_key(key)
        if len(parts) > 2 and is_sizes_key(game, parts[0]):
            node, parts = self._typical_of(span_of(game, parts[1])).to_dict(), parts[2:]
        for part in parts:
            if not isinstance(node, dict) or part not in node:
                valid = node if isinstance(node, dict) else []
                raise InputError(f"{key}: {unknown('key', part, valid)}")
            node = node[part]
        return node

    def _typical_of(self, span: str) -> "Rules":
        """The rules at the size within that span which the fewest other sections cover."""
        spans = [sizes_in(other) for other in self.sections]
        return self.at(min(sizes_in(span), key=lambda size: sum(size in own for own in spans)))

    @check_types
    def changes(self, baseline: "Rules | None" = None) -> Tree:
        """The keys that differ from `baseline` (by default the published game), for `set=`."""
        old, common = baseline or published(self._game), self.common.to_dict()
        changes = dict(_differences(old.common.to_dict(), common, ()))
        return changes | dict(section_changes(old.sections, self.sections, common))

    def shortest_form(self) -> tuple[list[str], Tree]:
        """The shortest way to ask for these rules: names for `with_=`, and changes for `set=`."""
        names: list[str] = []
        changes = self.changes()
        for name in set_files(self._game):
            with suppress(InputError):  # two sets need not go together
                fewer = self.changes(_with_sets(self._game, *names, name))
                if len(fewer) < len(changes):
                    names, changes = [*names, name], fewer
        return names, without_defaults(self, changes)

    @cached_property
    def _digest(self) -> str:
        return digest(self.game, json.dumps(stored_form(self), sort_keys=True))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules):
            return NotImplemented
        return rules_digest(self) == rules_digest(other)

    def __repr__(self) -> str:
        return f"Rules({self.game!r}, changes={self.changes()})"


RulesSource: TypeAlias = Rules | str | os.PathLike[str] | Mapping[str, Any] | None


def stored_form(rules: Rules) -> Tree:
    """The rules as runs, saved games and studies keep them: whole, with their entries' order."""
    return rules._game.rules.with_order(rules.to_dict())


def rules_digest(rules: Rules) -> str:
    """A hash that is equal for equal rules."""
    return rules._digest


def without_defaults(rules: Rules, changes: Tree) -> Tree:
    """Some of the rules' `changes`, with new entries as short as a person would type them."""
    brief = rules.common.model.model_dump(exclude_defaults=True)

    def shortened(key: str, value: Any) -> Any:
        parts = split_key(key)
        is_entry = isinstance(value, dict) and parts[0] in brief
        return table_at(brief, parts) if is_entry else value

    return {key: shortened(key, value) for key, value in changes.items()}


def _differences(old: Tree, new: Tree, path: tuple[str, ...]) -> Iterable[tuple[str, Any]]:
    for name, value in new.items():
        if value == old.get(name, 0):  # a new kind that no deck holds changes no deck
            continue
        if isinstance(value, dict) and name in old:
            yield from _differences(old[name], value, (*path, name))
        else:
            yield dotted((*path, name)), value
    for name in old:
        if name not in new and isinstance(old[name], dict):
            yield dotted((*path, name)), REMOVE
        elif name not in new and isinstance(old[name], list):
            yield dotted((*path, name)), []


def _idle_changes(rules: Rules) -> Iterable[str]:
    """Notices of keys that do nothing at every table size where they were changed."""
    game = rules._game
    sizes = game.rules.player_counts if rules.sections else game.rules.player_counts[:1]
    tables = []
    for size in sizes:
        here, usual = rules.at(size), flat(published(game).at(size))
        changed = [f"{key}." for key, value in flat(here).items() if value != usual.get(key)]
        tables.append((game.text.idle_keys(here.model), changed))
    for key, why in (pair for idle, _ in tables for pair in idle.items()):
        changed_at = [idle for idle, keys in tables if any(k.startswith(f"{key}.") for k in keys)]
        if changed_at and all(key in idle for idle in changed_at):
            yield f"{key} does nothing: {why}."


def published(game: GameSource) -> Rules:
    return _with_sets(find_game(game))


@cache
def _with_sets(game: GameSpec, *names: str) -> Rules:
    """The published rules, with these named sets."""
    if names:
        return _add_sets(published(game), names)
    if (tree := game.rules.components) is None:
        tree = read_toml(game.components)
    return _merged(game, None, _without_heading(game, Changes(tree, str(game.components))))


def _add_sets(rules: Rules, names: Iterable[str]) -> Rules:
    game = rules._game
    for name, path in find_sets(game, names).items():
        rules = _merged(game, rules, _read(game, path, rules)._replace(source=f"--with {name}"))
    return rules


def _add_sets_below(whole: Rules, names: list[str]) -> Rules:
    """Add named sets to whole rules, which keep whatever they changed in the published game."""
    game, tree = whole._game, _add_sets(whole, names).to_dict()
    _restore_changes(tree, whole.to_dict(), published(game).to_dict())
    source = f"--with {','.join(names)}"
    return _merged(game, None, Changes(tree, source, is_complete=True, notices=whole._file_notices))


def _restore_changes(tree: Tree, own: Tree, usual: Tree) -> None:
    """Put back into `tree` whatever differs between the rules `own` and `usual`."""
    for name in usual.keys() - own.keys():
        tree.pop(name, None)
    for name, value in own.items():
        if isinstance(value, dict) and name in tree:
            _restore_changes(tree[name], value, usual.get(name, {}))
        elif value != usual.get(name):
            tree[name] = value


@check_types
def load_rules(
    game: GameSource, rules: RulesSource = None, set: Settings = None, with_: SetNames = None
) -> Rules:
    """The published rules of `game`, changed by `with_`, then by a file, then by `set`.

    Args:
        game: The game, such as "architects", or its folder.
        rules: A file (TOML, a workbook or a deck table), a dict like one, or earlier rules.
        set: A dict of dotted keys and values, or a list of "KEY=VALUE".
        with_: The name of a set of changes that ships with the game, or a list of them. A complete
            file gains the sets too, and keeps every value that it changed.
    """
    found = find_game(game)
    names = list(find_sets(found, with_))
    if isinstance(rules, Rules):
        _check_game(found, rules.game, "rules")
        whole = rules
        if rules._game is not found:  # the game was edited since these rules were loaded
            whole = load_complete(found, stored_form(rules), rules._file_notices)
    else:
        start = _with_sets(found, *names)
        file = _read(found, rules, start)
        if not names or not file.is_complete:
            return _merged(found, start, file, set)
        whole = _merged(found, start, file)
    return change_rules(_add_sets_below(whole, names) if names else whole, set=set)


def load_complete(game: GameSpec, tree: Tree, notices: Sequence[str] = ()) -> Rules:
    """The reverse of `stored_form`."""
    return _merged(game, None, Changes(tree, "rules", is_complete=True, notices=notices))


def game_of(rules: Rules) -> GameSpec:
    return rules._game


def change_rules(
    baseline: Rules, file: RulesSource = None, set: Settings = None, option: str = "--set"
) -> Rules:
    """Apply a file and settings to `baseline`. A complete file replaces it."""
    game = baseline._game
    if isinstance(file, Rules):
        return load_rules(game, file, set)
    return _merged(game, baseline, _read(game, file, baseline), set, option)


def _read(
    game: GameSpec,
    file: str | os.PathLike[str] | Mapping[str, Any] | None,
    baseline: Rules | None = None,
) -> Changes:
    """Read a rules file of any kind, or a dict like one, less its keys `game` and `complete`."""
    if file is None or isinstance(file, Mapping):
        read = Changes(file or {}, "rules")
    elif drafts := drafts_in(game, as_path(file)):
        read = draft_changes(drafts)
    elif is_spreadsheet(as_path(file)):
        usual = published(game)
        sheets = read_spreadsheet(
            game, as_path(file), usual.to_dict(), (baseline or usual).to_dict()
        )
        notices = list(map(printable, sheets.notices))
        read = Changes(sheets.tree, str(file), sheets.places, notices=notices)
    else:
        read = Changes(read_toml(as_path(file)), str(file))
    return _without_heading(game, read)


def _without_heading(game: GameSpec, read: Changes) -> Changes:
    tree = dict(read.tree)
    about = {normalized(k): tree.pop(k) for k in read.tree if normalized(k) in ("game", "complete")}
    _check_game(game, about.get("game", game.name), read.places.get("game", read.source))
    complete = about.get("complete", False)
    if not isinstance(complete, bool):
        raise InputError(f"{read.source}: complete: must be true or false, not {quoted(complete)}")
    return read._replace(tree=tree, is_complete=complete)


def _check_game(game: GameSpec, named: object, source: str) -> None:
    if not isinstance(named, str) or normalized(named) != game.name:
        raise InputError(f"{source}: these are rules for {quoted(named)}, not {game.name!r}")


def settings_of(settings: Settings) -> list[tuple[str, Any]]:
    if settings is None:
        return []
    if isinstance(settings, Mapping):
        return list(settings.items())
    texts = [settings] if isinstance(settings, str) else settings
    return [(key, parse_value(text)) for key, text in map(split_setting, texts)]


def _merged(
    game: GameSpec,
    baseline: Rules | None,
    file: Changes,
    settings: Settings = None,
    option: str = "--set",
) -> Rules:
    """`baseline`, then a file, then each setting, checked. A complete file replaces `baseline`."""
    tree: Tree = {}
    notices = list(file.notices)
    if baseline and not file.is_complete:
        tree, notices = baseline.to_dict(), [*baseline._file_notices, *notices]
    sections = Sections.taken_from(game, tree)
    merger = Merger(game.rules.schema, game.aliases, tree)
    layers = [file, *(Changes(nested_change(*pair), option) for pair in settings_of(settings))]
    for layer in layers:
        merger.apply(sections.take(layer))
    # A complete file can be older than some of the game's keys.
    filled = game.rules.fill(upgrade_rules(game, merger.root) if file.is_complete else merger.root)
    try:
        model = game.rules.schema.model_validate(filled.tree)
    except ValidationError as error:
        key, problem = first_problem(error)
        if problem == "is missing" and "." not in key:
            problem += "; a file of changes must not say complete = true"
        raise InputError(": ".join(filter(None, [merger.source_of(key), key, problem]))) from None
    by_size = sections.finish(model, layers[-1].source)
    return Rules(game, model, (*notices, *filled.notices), by_size)


def flat(rules: Rules) -> dict[str, Any]:
    """Every value by its dotted key."""
    return dict(leaves(rules.to_dict()))
