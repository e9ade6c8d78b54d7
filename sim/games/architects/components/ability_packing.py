"""Turn abilities into rows of the engine's table of abilities.

A token's simplest abilities are *folded* into the token's own fields instead, which is quicker.
"""

import numpy as np

from evenhand.sim.games.architects.components.ability_schema import (
    COLOURS,
    MOVING_CARDS,
    ONE_KIND,
    Ability,
    Needs,
)
from evenhand.sim.games.architects.components.ability_shorthand import abilities_of
from evenhand.sim.games.architects.components.schema import ArchitectsRules, Component
from evenhand.sim.games.architects.rules import constants
from evenhand.sim.games.architects.rules.constants import Count, Do, Origin, Reach, When
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import set_of
from evenhand.sim.schema.model import MAX_VP

_REACH = {
    "three": (Reach.LEFT, Reach.RIGHT, Reach.CENTRE),
    "centre": (Reach.CENTRE,),
    "left": (Reach.LEFT,),
    "right": (Reach.RIGHT,),
    "sides": (Reach.LEFT, Reach.RIGHT),
    "any": (Reach.LEFT, Reach.RIGHT, Reach.FAR, Reach.CENTRE),
    "discards": (Reach.DISCARDS,),
    "self": (Reach.SELF,),
    "neighbours": (Reach.LEFT, Reach.RIGHT),
    "anyone": (Reach.LEFT, Reach.RIGHT, Reach.FAR),
}
# By action and `per`: the token's field that a standing ability without needs is folded into.
_TOKEN_FIELDS = {
    ("vp", ""): "vp",
    ("vp", "finished"): "vp_if_finished",
    ("vp", "cat_icons"): "vp_per_cat",
    ("vp", "military"): "vp_per_military",
    ("vp", "tokens"): "vp_per_token",
    ("shields", ""): "shields",
    ("double_gold", ""): "double_gold",
    ("any_resources", ""): "any_resources",
}


def _takes_shields(ability: Ability) -> bool:
    return ability.do == "shields" and ability.amount < 0


def _is_plain_effect(ability: Ability, origin: Origin) -> bool:
    """Whether the engine can play the ability without the slower path for extended rules."""
    simple = ability.do in ("draw", "token", "shields") and ability.place != "discards"
    by_star = origin == Origin.WONDER and ability.when == "starred" and ability.limit == "none"
    return simple and by_star and not _takes_shields(ability)


def _is_unconditional(ability: Ability) -> bool:
    return ability.is_standing and not (ability.needs.least or _takes_shields(ability))


def _is_token_draw(ability: Ability) -> bool:
    once = ability.amount == 1 and ability.limit == "turn"
    plain = once and not ability.per and not ability.needs.least
    return ability.is_extra_draw and ability.when in ("take", "build") and plain


class AbilityPacker:
    """Fills the table of abilities, a component at a time."""

    def __init__(self, packed: Record, rules: ArchitectsRules, cards: dict[str, int]) -> None:
        self._packed, self._numbers = packed, cards
        self._limits = 0
        # For each row: the component that has it, and the ability that it was made from.
        self.rows: list[tuple[Component, Ability]] = []
        kinds = {cards[name]: card for name, card in rules.cards.items()}
        self._cards = {
            **{c: set_of(n for n, card in kinds.items() if card.colour == c) for c in COLOURS},
            **{ONE_KIND + name: 1 << number for name, number in cards.items()},
            "cards": set_of(kinds),
            "horned": set_of(number for number, card in kinds.items() if card.horns),
            "cat_icons": set_of(number for number, card in kinds.items() if card.cats),
        }

    def pack(self, span: Record, component: Component, origin: Origin, number: int = 0) -> bool:
        """Pack a component's abilities, and return whether any got a row."""
        # `number` is the component's own, if it is a token or a card.
        unfolded = []
        abilities = abilities_of(component)
        # A token's own fields have one once-a-turn limit, so they hold the draws of one name only.
        drawing = next((name for name, ability in abilities if _is_token_draw(ability)), None)
        for name, ability in abilities:
            may_draw = name == drawing
            if not (origin == Origin.TOKEN and self._fold_into_token(number, ability, may_draw)):
                unfolded.append(ability)
        span["first"], span["end"] = len(self.rows), len(self.rows) + len(unfolded)
        # Abilities that could overflow the agenda need extended rules, which can cut a game short.
        self._packed["extended"] |= len(unfolded) * constants.MAX_STAGES > constants.MAX_LISTED
        for ability in unfolded:
            self._add_row(span, component, ability, origin)
            self._packed["extended"] |= not _is_plain_effect(ability, origin)
            if ability.by_copies:
                self._packed["set_vp"][number, 1:] += _totals(ability.by_copies)
        return bool(unfolded)

    def pack_needs(self, row: Record, needs: Needs) -> None:
        least = needs.least
        row["size"] = len(least)
        for place, count in enumerate(least):
            row["counts"][place] = self._count(count, least[count])

    def _count(self, count: str, least: int = 0) -> tuple[int, int, int]:
        kind = Count.__members__.get(count.upper() or "ONE", Count.CARDS)
        return kind, least, self._cards.get(count, 0)

    def _matching(self, ability: Ability) -> int:
        return int(np.bitwise_or.reduce([self._cards[word] for word in ability.of or ["cards"]]))

    def _add_row(
        self, span: Record, component: Component, ability: Ability, origin: Origin
    ) -> None:
        row = self._packed["abilities"][len(self.rows)]
        self.rows.append((component, ability))
        row["when"] = When.ALWAYS if ability.is_standing else When[ability.when.upper()]
        row["do"], row["origin"] = Do[ability.do.upper()], origin
        if ability.do in ("draw", *MOVING_CARDS):
            row["reach"] = set_of(_REACH[ability.place if ability.do == "draw" else ability.target])
        for key in ("look", "optional", "refund", "is_extra_draw"):
            row[key] = getattr(ability, key)
        row["amount"] = 0 if ability.by_copies else ability.amount
        row["card"], row["cards"] = self._numbers.get(ability.card, 0), self._matching(ability)
        row["per"] = self._count(ability.per)
        self.pack_needs(row["needs"], ability.needs)
        span["triggers"] |= 1 << int(row["when"])
        if _takes_shields(ability):  # adding up standing abilities keeps shields from going below 0
            span["triggers"] |= 1 << When.ALWAYS
        if ability.limit != "none" and ability.do not in ("double_gold", "any_resources"):
            row["limit"] = 1 << self._limits
            self._packed["turn_limits"] |= (ability.limit == "turn") << self._limits
            self._limits += 1
        if ability.do == "extra_turn":
            self._packed["last_turn"] = constants.MAX_TURNS

    def _fold_into_token(self, number: int, ability: Ability, may_draw: bool) -> bool:
        packed, token = self._packed, self._packed["tokens"][number]
        field = _TOKEN_FIELDS.get((ability.do, ability.per))
        if ability.by_copies:
            token["vp_of_copy"] += np.diff(_totals(ability.by_copies), prepend=0)
        # The engine does not cap folded sums, so fold an amount only while the sum stays small.
        elif field and _is_unconditional(ability) and abs(token[field] + ability.amount) <= MAX_VP:
            token[field] += ability.amount
        elif not (may_draw and _is_token_draw(ability)):
            return False
        elif ability.when == "build":
            packed["stage_draw_tokens"] |= 1 << number
        else:
            token["draw_cards"] = cards = self._matching(ability)
            packed["cards"]["draw_tokens"] |= (
                cards >> np.arange(constants.CARD_KINDS) & 1
            ) << number
        return True


def _totals(by_copies: list[int]) -> list[int]:
    """The total VP for 1, 2, ... `MAX_TOKENS` copies. The last value given is repeated."""
    return by_copies + by_copies[-1:] * (constants.MAX_TOKENS - len(by_copies))
