"""Cards that can stand in for each other, going by their numbers."""

from collections.abc import Mapping

from evenhand.sim.game.experiments import Card

Cards = Mapping[str, Card]

_LARGEST_GROUP = 3


def _distance(one: Card, other: Card) -> float:
    """How far their numbers differ in all. Cards that do different things are infinitely far."""
    if one.numbers.keys() != other.numbers.keys():
        return float("inf")
    return sum(abs(value - other.numbers[name]) for name, value in one.numbers.items())


def twins_of(name: str, cards: Cards) -> list[str]:
    """The other cards with the same numbers, whatever they cost."""
    return [other for other in cards if other != name and not _distance(cards[name], cards[other])]


def cheaper_twins(cards: Cards) -> dict[str, str]:
    """Each card's cheapest twin, if that is cheaper. Cards without numbers have none."""
    found = {}
    for name, card in cards.items():
        costs = {other: cards[other].cost or 0 for other in twins_of(name, cards)}
        if card.numbers and costs and min(costs.values()) < (card.cost or 0):
            found[name] = min(costs, key=costs.__getitem__)
    return found


def groups_of(cards: Cards) -> dict[str, tuple[str, ...]]:
    """Each card with its close substitutes, which would hide its need if it were barred alone.

    A large group is left out: to need one of half the cards is only to need to play.
    """
    judged, groups = {name: card for name, card in cards.items() if not card.is_basic}, {}
    for name, card in judged.items():
        group = tuple(other for other in judged if _distance(card, judged[other]) <= 1)
        if card.numbers and 1 < len(group) <= min(_LARGEST_GROUP, len(judged) // 2):
            groups[name] = group
    return groups


def does_nothing(name: str, cards: Cards) -> bool:
    """Whether a card has none of the numbers by which other cards do something."""

    def has_effect(card: Card) -> bool:
        return any(" " not in key for key in card.numbers)  # a word is listed as "type action"

    return not has_effect(cards[name]) and any(map(has_effect, cards.values()))
