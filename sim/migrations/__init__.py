"""Upgrade what earlier releases stored, as it is read, so that other code knows only today's form.

The files themselves are never rewritten. tests/releases has real ones for each upgrade.

A game states its own upgrades in a `migrations.toml` in its folder:

    # Whether its entries were in alphabetical order, in files that do not spell out their order.
    sorted_entries = true

    # What whole rules mean if they lack a key: how the game played before that key existed.
    [rules]
    tie_break = "track"

    # For a `behaviour` or an `edition` that was stored, today's for a game that plays the same.
    [digests]
    1 = 115300680102112

    # The `scale` of a stored bot that searches, if its file has none.
    [search]
    close_margin = 6
"""

import hashlib
import json
from copy import deepcopy
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any

from pydantic import ValidationError

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.reading import read_toml
from evenhand.sim.game import GameSpec
from evenhand.sim.schema.model import Table, first_problem

FILE = "migrations.toml"

Json = dict[str, Any]

_RUN_KEYS_IN_0_1 = ("format", "game", "behaviour", "players", "seed", "chunk_games", "deal")
_BOT_KEYS_IN_0_1 = ("name", "about", "script", "weights", "players", "slip", "budget")
# The files of one report are all written within this time.
_WRITING_SECONDS = 5


class _Stated(Table):
    sorted_entries: bool = False
    rules: Json = {}
    digests: dict[str, int] = {}
    search: dict[str, float] = {}


@cache
def _stated_by(game: GameSpec) -> _Stated:
    path = game.folder / FILE
    try:
        return _Stated.model_validate(read_toml(path) if path.exists() else {})
    except ValidationError as error:
        raise InputError(": ".join([str(path), *first_problem(error)])) from None


def _with_missing(tree: Json, values: Json) -> Json:
    """Add the `values` that a tree lacks, but no table, so that a removed entry stays removed."""
    filled = dict(tree)
    for name, value in values.items():
        if not isinstance(value, dict):
            filled.setdefault(name, deepcopy(value))
        elif isinstance(tree.get(name), dict):
            filled[name] = _with_missing(tree[name], value)
    return filled


def upgrade_rules(game: GameSpec, tree: Json) -> Json:
    """Whole rules, with the former value of each key that is newer than they are."""
    return _with_missing(tree, _stated_by(game).rules)


def upgrade_stored_rules(game: GameSpec, contents: Json) -> Json:
    """The rules in a run, a saved game or a study.

    Up to 0.2, only the order of the file's keys gave the order of entries. That counts unless a
    JSON formatter has sorted the keys, which shows in the first one.
    """
    rules = upgrade_rules(game, contents["rules"])
    if _stated_by(game).sorted_entries:
        return game.rules.with_order(json.loads(json.dumps(rules, sort_keys=True)))
    is_as_written = next(iter(contents)) in ("format", "game")
    return game.rules.with_order(rules) if is_as_written else rules


def upgrade_digest(game: GameSpec, stored: int) -> int:
    """Today's value for a stored `behaviour` or `edition`, which 0.2 computed differently."""
    if stored in (game.rules.behaviour, game.learning.edition):
        return stored
    stated = _stated_by(game).digests.get(str(stored))
    return stated or game.rules.former_digests().get(stored, stored)


def search_scale_in_0_2(game: GameSpec) -> dict[str, float]:
    """The `scale` for a search stored by 0.2 or earlier, which took it from the game."""
    return _stated_by(game).search


def upgrade_run(contents: Any) -> Any:
    """run.json, before it is checked. Up to 0.2, every search peeked at the unseen cards."""
    bots = contents.get("bots") if isinstance(contents, dict) else None
    if not (isinstance(bots, list) and all(isinstance(bot, dict) for bot in bots)):
        return contents
    return contents | {"bots": [{"peeks": bool(bot.get("budget"))} | bot for bot in bots]}


def upgrade_study(contents: Any) -> Any:
    """study.json, before it is checked. Release 0.2 kept no digests of its bots."""
    if isinstance(contents, dict) and "bots" not in contents:
        return contents | {"bots": {}}
    return contents


def upgrade_report_digests(report_json: Path, digests: dict[str, str]) -> dict[str, str]:
    """The SHA-256 of each of a report's files, by name. Release 0.2 left out a brief and a patch.

    Those count as unedited if they are as old as `report_json`, which must be unedited itself.
    """
    named, written = json.loads(report_json.read_bytes())["files"], report_json.stat().st_mtime
    left_out = {}
    for kind in named.keys() & {"brief", "patch"}:
        path = report_json.parent / PureWindowsPath(named[kind]).name
        if path.is_file() and abs(path.stat().st_mtime - written) < _WRITING_SECONDS:
            left_out[path.name] = hashlib.sha256(path.read_bytes()).hexdigest()
    return left_out | digests


def network_hash_in_0_2(data: bytes) -> str:
    """A network's hash as 0.2 took it: of its file's bytes, and not of its arrays."""
    return hashlib.sha256(data).hexdigest()


def stamps_in_0_1(game: GameSpec, settings: Json, rules: Json) -> list[str]:
    """The two stamps that 0.1 could have given a run. They depend on the order of its keys.

    The first stamp is of the order in the file. The second, for a file that was since reformatted,
    is of the order that 0.1 wrote. `rules` are the same rules, once checked.
    """
    bots = []
    for bot in settings["bots"]:
        weights = dict.fromkeys(game.bots.scripts.get(bot.get("script"), ()), 0.0)
        by_size = dict.fromkeys(sorted(bot.get("players", ())), weights)
        floats = {"weights": weights, "players": by_size, "slip": 0.0}
        bots.append(dict.fromkeys(_BOT_KEYS_IN_0_1) | floats)
    template = dict.fromkeys(_RUN_KEYS_IN_0_1) | {"bots": bots, "rules": rules}
    texts = (json.dumps(each) for each in (settings, _formatted_like(template, settings)))
    return [hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts]


def _formatted_like(template: Any, value: Any) -> Any:
    """`value`, with its keys in the order of the template's, and floats where that has floats."""
    if isinstance(value, dict) and isinstance(template, dict):
        keys = [key for key in template | value if key in value]
        return {key: _formatted_like(template.get(key), value[key]) for key in keys}
    if isinstance(value, list) and isinstance(template, list) and len(template) == len(value):
        return list(map(_formatted_like, template, value))
    return float(value) if type(value) is int and type(template) is float else value
