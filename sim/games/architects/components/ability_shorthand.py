"""Keys such as a wonder's `effect` or a token's `double_gold` are shorthand for abilities."""

from typing import Any

from evenhand.sim.games.architects.components.ability_schema import ONE_KIND, Ability
from evenhand.sim.games.architects.components.schema import Component, Token, Wonder

# The name of all shorthand abilities, which thus share a limit. A designer cannot use this name.
_SHORTHAND = ""

_VP_PER = {
    "vp": "",
    "vp_if_finished": "finished",
    "vp_per_cat": "cat_icons",
    "vp_per_military": "military",
    "vp_per_token": "tokens",
}
_EXTRA_DRAW = {"do": "draw", "optional": True, "limit": "turn"}


def abilities_of(component: Component) -> list[tuple[str, Ability]]:
    """A component's named abilities, shorthand included, in the order that they fire."""
    keys: list[dict[str, Any]] = []
    if isinstance(component, Wonder):
        keys = _of_wonder(component)
    elif isinstance(component, Token):
        keys = _of_token(component)
    translated = [(_SHORTHAND, Ability.model_validate(each)) for each in keys]
    return translated + list(component.abilities.items())


def _of_wonder(wonder: Wonder) -> list[dict[str, Any]]:
    effects: dict[str, list[dict[str, Any]]] = {
        "none": [],
        "take_any": [{"do": "draw", "from": "any"}],
        "take_token": [{"do": "token"}],
        "take_centre": [{"do": "draw", "from": "centre"}],
        "search_side": [{"do": "draw", "from": "sides", "look": wonder.look}],
        "take_sides": [{"do": "draw", "from": "left"}, {"do": "draw", "from": "right"}],
        "shields": [{"do": "shields", "amount": wonder.shields}],
    }
    return [{"when": "starred", **keys} for keys in effects[wonder.effect]]


def _of_token(token: Token) -> list[dict[str, Any]]:
    cards = [*(ONE_KIND + card for card in token.draw_on_cards), *token.draw_on_colours]
    if token.draw_on_horns:
        cards.append("horned")
    keys: list[dict[str, Any]] = []
    if cards:
        keys.append({"when": "take", "of": list(dict.fromkeys(cards)), **_EXTRA_DRAW})
    if token.draw_on_stage:
        keys.append({"when": "build", **_EXTRA_DRAW})
    for action in ("double_gold", "any_resources", "shields"):
        if amount := int(getattr(token, action)):
            keys.append({"when": "always", "do": action, "amount": amount})
    for key, per in _VP_PER.items():
        if amount := getattr(token, key):
            keys.append({"when": "game_end", "do": "vp", "amount": amount, "per": per})
    if token.vp_by_copies:
        keys.append({"when": "game_end", "do": "vp", "by_copies": token.vp_by_copies})
    return keys
