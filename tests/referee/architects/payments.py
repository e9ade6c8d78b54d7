"""Which cards can be spent, on stages and on progress tokens."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from tests.referee.architects.holdings import standing, standing_total, use_up


@dataclass(frozen=True)
class Payment:
    # With those that are produced rather than held.
    cards: tuple[str, ...]
    greys: int
    golds_doubled: int
    ignores_pattern: bool

    @property
    def needs_token(self):
        return self.golds_doubled > 0 or self.ignores_pattern


def handfuls(cards, size):
    """Every distinct way to pick `size` of the cards, each as a sorted tuple."""
    if size == 0:
        return [()]
    if len(cards) < size:
        return []
    first = min(cards)
    others = [card for card in cards if card != first]
    return [
        (first,) * count + rest
        for count in range(min(cards.count(first), size) + 1)
        for rest in handfuls(others, size - count)
    ]


def fits(greys, pattern):
    """Gold becomes whatever is missing, so only the grey cards can break a pattern."""
    if pattern == "identical":
        return len(set(greys)) <= 1
    assert pattern == "different", pattern
    return len(set(greys)) == len(greys)


def produced(game, player):
    effects = standing(game, player, "produce")
    return [own.ability.card for own, amount in effects for _ in range(amount)]


def open_stages(player):
    return {
        number: stage
        for number, stage in player.stages.items()
        if number not in player.built
        and all(needed in player.built for needed in stage.get("needs", []))
    }


def payments(game, player, stage):
    cost = max(1, stage["cost"] - standing_total(game, player, "discount"))
    resources = game.of_colour(player.cards, "grey", "yellow") + produced(game, player)
    may_double = max(0, standing_total(game, player, "double_gold") - game.turn.golds_doubled)
    may_ignore = standing_total(game, player, "any_resources") > game.turn.patterns_ignored

    found = []
    for doubled in range(min(may_double, cost) + 1):
        for cards in handfuls(resources, cost - doubled):
            greys = game.of_colour(cards, "grey")
            golds = len(cards) - len(greys)
            ignores_pattern = not fits(greys, stage["pattern"])
            if golds >= doubled and (may_ignore or not ignores_pattern):
                found.append(Payment(cards, len(greys), doubled, ignores_pattern))

    if found and game.rules.get("gold_spending") == "missing_only":
        most = max(payment.greys for payment in found)
        found = [payment for payment in found if payment.greys == most]
    return found


def pay(game, player, payment):
    real_cards = Counter(payment.cards) - Counter(produced(game, player))
    for own, _ in standing(game, player, "discount"):
        use_up(game, own)
    game.discard(player, real_cards.elements())
    game.turn.golds_doubled += payment.golds_doubled
    game.turn.patterns_ignored += payment.ignores_pattern


def science_sets(game, player):
    if not game.face_up and not game.stack:
        return []
    greens = game.of_colour(player.cards, "green")
    kinds = sorted(set(greens))
    size = game.rules["science"]
    identical = [
        (kind,) * size["identical"] for kind in kinds if greens.count(kind) >= size["identical"]
    ]
    return identical + list(combinations(kinds, size["different"]))
