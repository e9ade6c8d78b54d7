"""A run's stamp: a digest of all that decides its games, however run.json is laid out."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import islice, permutations, product
from typing import Any

from evenhand.sim.scenarios.bots import STANDARD, Bot, load_bot
from evenhand.sim.scenarios.scenario import Scenario

_NOT_SETTINGS = ("release", "stamp", "games", "precision", "games_done")
_ORDER_IN_0_1 = ("format", "game", "behaviour", "players", "seed", "chunk_games", "deal")
_FEW_KEYS, _MOST_ORDERS = 4, 1000


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _settings(contents: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in contents.items() if key not in _NOT_SETTINGS}


def stamp_of(contents: Mapping[str, Any]) -> str:
    """Formatters may sort keys, and write 2.0 as 2."""
    alike = json.loads(
        json.dumps(_settings(contents)),
        parse_float=lambda text: int(float(text)) if float(text).is_integer() else float(text),
    )
    return _digest(json.dumps(alike, sort_keys=True))


def has_its_stamp(contents: Mapping[str, Any], scenario: Scenario) -> bool:
    """Release 0.1 digested the keys in the order that it wrote them, so that order is rebuilt."""
    settings, stamp = _settings(contents), contents["stamp"]
    if stamp in (stamp_of(contents), _digest(json.dumps(settings))):
        return True
    bots = (
        list(islice(_bot_orders(scenario, bot, stored), _MOST_ORDERS))
        for bot, stored in zip(scenario.bots, settings["bots"], strict=True)
    )
    rules = _like(scenario.rules.to_dict(), settings["rules"])
    first = {key: settings[key] for key in _ORDER_IN_0_1}
    return any(
        stamp == _digest(json.dumps(first | {"bots": each, "rules": rules} | _rest(settings)))
        for each in islice(product(*bots), _MOST_ORDERS)
    )


def _rest(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in settings.items() if k not in (*_ORDER_IN_0_1, "bots", "rules")}


def _like(model: Any, value: Any) -> Any:
    """`value`, with its keys in the order of `model`'s, and its floats as floats."""
    if isinstance(value, dict) and isinstance(model, dict):
        keys = [key for key in model | value if key in value]
        return {key: _like(model.get(key), value[key]) for key in keys}
    if isinstance(value, list) and isinstance(model, list | tuple) and len(model) == len(value):
        return list(map(_like, model, value))
    return float(value) if type(value) is int and type(model) is float else value


def _orders(table: dict[str, Any], *models: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Keys came in the order of a bot's file: that of a shipped or trained bot, or any by hand."""
    orders = [tuple(key for key in {**model, **table} if key in table) for model in models]
    orders += permutations(table) if len(table) <= _FEW_KEYS else []
    return [{key: table[key] for key in order} for order in dict.fromkeys(orders)]


def _bot_orders(scenario: Scenario, bot: Bot, stored: Any) -> Iterator[dict[str, Any]]:
    game = scenario.game
    declared = dict.fromkeys(game.bots.scripts.get(bot.script or "", ()), 0.0)
    shipped = load_bot(game, STANDARD).players
    whole = _like(asdict(bot) | {"weights": declared}, stored)
    for sizes in _orders(bot.players, shipped):
        tables = (_orders(own, shipped.get(size, {}), declared) for size, own in sizes.items())
        for chosen in product(*tables):
            yield whole | {"players": dict(zip(sizes, chosen, strict=True))}
