"""One checked set of rules, and how it is put together from a file and settings."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeAlias

from pydantic import ValidationError

from evenhand.sim.base.arguments import check_types
from evenhand.sim.base.errors import InputError, folded, quoted, unknown
from evenhand.sim.base.files import as_path
from evenhand.sim.base.reading import read_toml
from evenhand.sim.game import Game
from evenhand.sim.registry import find_game
from evenhand.sim.rules.keys import leaves, parse_value, route_to, split_key, split_setting
from evenhand.sim.rules.merging import REMOVE, Merger, Tree
from evenhand.sim.rules.model import dotted, first_problem
from evenhand.sim.rules.sheets.reading import is_spreadsheet, read_spreadsheet

Settings: TypeAlias = Mapping[str, Any] | Iterable[str] | str | None


@dataclass(frozen=True, repr=False)
class Rules:
    """A game's complete, checked rules. `rules["cat_vp"]` reads a key."""

    game: str
    model: Any
    # What was passed over in the files that they were read from.
    _passed_over: tuple[str, ...] = field(default=(), compare=False)

    @property
    def notices(self) -> list[str]:
        """Sentences on what was given but does nothing. Every command shows them."""
        return [*self._passed_over, *find_game(self.game).notices(self.model)]

    def to_dict(self) -> Tree:
        """Every value, in the shape of a rules file."""
        tree: Tree = self.model.model_dump()
        return tree

    @check_types
    def __getitem__(self, key: str) -> Any:
        node: Any = self.to_dict()
        for part in split_key(key):
            if not isinstance(node, dict) or part not in node:
                valid = node if isinstance(node, dict) else []
                raise InputError(f"{key}: {unknown('key', part, valid)}")
            node = node[part]
        return node

    @check_types
    def changes(self, baseline: "Rules | None" = None) -> Tree:
        """The keys that differ from `baseline` (by default the published game), for `set=`."""
        return dict(_differences((baseline or published(self.game)).to_dict(), self.to_dict(), ()))

    def __repr__(self) -> str:
        return f"Rules({self.game!r}, changes={self.changes()})"


RulesSource: TypeAlias = Rules | str | os.PathLike[str] | Mapping[str, Any] | None


def _differences(old: Tree, new: Tree, path: tuple[str, ...]) -> Iterable[tuple[str, Any]]:
    for name, value in new.items():
        if isinstance(value, dict) and name in old:
            yield from _differences(old[name], value, (*path, name))
        elif value != old.get(name, 0):  # a new kind that no deck holds changes no deck
            yield dotted((*path, name)), value
    for name in old:
        if name not in new and isinstance(old[name], dict):
            yield dotted((*path, name)), REMOVE


@cache
def published(game: str) -> Rules:
    return load_rules(game, read_toml(find_game(game).components))


@check_types
def load_rules(game: str, rules: RulesSource = None, set: Settings = None) -> Rules:
    """The published rules of `game`, changed by a file (or a dict like one), then by `set`.

    A file is TOML, a workbook or a deck table. `set` is a dict of dotted keys and values, or a
    list of "KEY=VALUE".
    """
    found = find_game(game)
    if isinstance(rules, Rules):
        _check_game(found, rules.game, "rules")
        return change_rules(rules, set=set)
    changes, source, places, notices = _read(found, rules, None)
    complete = changes.pop("complete", False)
    if not isinstance(complete, bool):
        raise InputError(f"{source}: complete: must be true or false, not {quoted(complete)}")
    merger = Merger(found.schema, found.aliases, {} if complete else published(game).to_dict())
    merger.apply(changes, source, places)
    return _finish(found, merger, set, "--set", notices)


def change_rules(
    baseline: Rules, file: RulesSource = None, set: Settings = None, option: str = "--set"
) -> Rules:
    """`baseline` under further changes. A complete file replaces it."""
    game = find_game(baseline.game)
    if isinstance(file, Rules):
        return load_rules(game.name, file, set)
    changes, source, places, notices = _read(game, file, baseline)
    if changes.pop("complete", False) is not False:
        return load_rules(game.name, file, set)
    merger = Merger(game.schema, game.aliases, baseline.to_dict())
    merger.apply(changes, source, places)
    return _finish(game, merger, set, option, [*baseline._passed_over, *notices])


def _read(
    game: Game, file: str | os.PathLike[str] | Mapping[str, Any] | None, baseline: Rules | None
) -> tuple[Tree, str, dict[str, str], list[str]]:
    """The changes, the name of their source, and from a sheet each key's cell and any notices."""
    notices: list[str] = []
    places: dict[str, str] = {}
    if file is None or isinstance(file, Mapping):
        changes, source = dict(file or {}), "rules"
    elif is_spreadsheet(as_path(file)):
        usual = published(game.name)
        draft = read_spreadsheet(
            game, as_path(file), usual.to_dict(), (baseline or usual).to_dict()
        )
        changes, source, places = draft.changes, str(file), draft.places
        notices = draft.notices
    else:
        changes, source = read_toml(as_path(file)), str(file)
    for key in [key for key in changes if folded(key) in ("game", "complete")]:
        changes[folded(key)] = changes.pop(key)
    _check_game(game, changes.pop("game", game.name), places.get("game", source))
    return changes, source, places, notices


def _check_game(game: Game, named: object, source: str) -> None:
    if folded(str(named)) != game.name:
        raise InputError(f"{source}: these are rules for {quoted(named)}, not {game.name!r}")


def settings_of(settings: Settings) -> list[tuple[str, Any]]:
    if settings is None:
        return []
    if isinstance(settings, Mapping):
        return list(settings.items())
    texts = [settings] if isinstance(settings, str) else settings
    return [(key, parse_value(text)) for key, text in map(split_setting, texts)]


def _finish(
    game: Game, merger: Merger, settings: Settings, option: str, notices: list[str]
) -> Rules:
    for key, value in settings_of(settings):
        merger.apply(route_to(key, value), option)
    try:
        return Rules(game.name, game.schema.model_validate(merger.root), tuple(notices))
    except ValidationError as error:
        key, problem = first_problem(error)
        if problem == "is missing" and "." not in key:
            problem += "; a file of changes must not say complete = true"
        raise InputError(": ".join(filter(None, [merger.source_of(key), key, problem]))) from None


def flat(rules: Rules) -> dict[str, Any]:
    """Every value by its dotted key."""
    return dict(leaves(rules.to_dict()))
