"""What is printed on an authored game's cards, for the experiments that judge them."""

from typing import Any

from evenhand.sim.authoring.authored_game import AuthoredGame
from evenhand.sim.base.errors import normalized
from evenhand.sim.base.names import plural
from evenhand.sim.game.experiments import Card
from evenhand.sim.schema.keys import dotted
from evenhand.sim.tabular.card_sheets.columns import BASIC, COUNT_KEYS
from evenhand.sim.tabular.words import FLAGS

_COST_KEYS = ("cost", "price")


def cost_key(game: AuthoredGame) -> str:
    """The key of a pick's cost, if that is one whole number."""
    entries = getattr(game.published, plural(game.declared.picked)) if game.declared.picked else {}
    for key in _COST_KEYS:
        costs = [getattr(entry, key, None) for entry in entries.values()]
        is_read = not game.is_note(dotted([plural(game.declared.picked), "*", key]))
        if is_read and all(type(cost) is int for cost in costs) and any(costs):
            return key
    return ""


def printed_cards(game: AuthoredGame, rules: Any, players: int) -> dict[str, Card]:
    table, key, cards = plural(game.declared.picked), cost_key(game), {}
    copies = game.picked_copies(rules, players)
    for name, entry in getattr(rules, table).items():
        amounts = game.components.amounts(table, entry).items()
        numbers = {n: value for n, value in amounts if value and n not in (key, BASIC, *COUNT_KEYS)}
        is_basic = FLAGS.get(normalized(str(getattr(entry, BASIC, False))), False)
        if copies[name]:
            cost = getattr(entry, key) if key else None
            cards[name] = Card(cost, dotted([table, name, key]), is_basic, numbers)
    return cards
