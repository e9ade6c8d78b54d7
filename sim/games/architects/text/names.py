"""The pieces of a game in progress, from the engine's numbers to their names."""

from collections import Counter
from collections.abc import Iterable

from evenhand.sim.base.names import label, plain
from evenhand.sim.games.architects.components.ability_schema import Ability
from evenhand.sim.games.architects.components.packing import ability_rows, card_numbers, token_names
from evenhand.sim.games.architects.components.schema import ArchitectsRules, Component, Wonder
from evenhand.sim.games.architects.rules.constants import CENTRE, FAMILY, GOLD
from evenhand.sim.games.architects.rules.moves import cards_of, gold_of
from evenhand.sim.games.architects.text.descriptions import component_text
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of


class Names:
    def __init__(self, rules: ArchitectsRules, players: int) -> None:
        self.rules, self.players = rules, players
        self.cards = {number: name for name, number in card_numbers(rules).items()}
        self.tokens, self.wonders = token_names(rules), list(rules.wonders)
        self.conflict_tokens = rules.conflict_tokens[str(players)]
        self.abilities, self.medals = ability_rows(rules, players), list(rules.medals)
        self._texts: dict[int, str] = {}

    def about(self, component: Component) -> str:
        """What a component does, in words. The text is cached: a page shows it after every move."""
        if id(component) not in self._texts:
            self._texts[id(component)] = component_text(component)
        return self._texts[id(component)]

    def wonder(self, player: Record) -> Wonder:
        return self.rules.wonders[self.wonders[player["wonder"]]]

    def name(self, state: Record, seat: int) -> str:
        return label(self.wonders[state["seats"][seat]["wonder"]])

    def score(self, state: Record, seat: int) -> int:
        return int(state["seats"][seat]["vp"] + self.rules.cat_vp * (state["cat"] == seat))

    def card(self, kind: int) -> str:
        name = self.cards[int(kind)]
        card = self.rules.cards[name]
        return f"{plain(name)} ({card.vp} VP)" if card.colour == "blue" else plain(name)

    def pile(self, counts: Iterable[tuple[int, int]]) -> str:
        cards = [
            f"{n} {self.card(kind)}" if n > 1 else self.card(kind) for kind, n in counts if n > 0
        ]
        return ", ".join(cards) or "nothing"

    def token_names(self, tokens: int) -> list[str]:
        return [label(self.tokens[token]) for token in members_of(tokens)]

    def deck_name(self, state: Record, deck: int) -> str:
        seat = int(state["seat"])
        beside = {seat: "the left", (seat - 1) % self.players: "the right", CENTRE: "the centre"}
        return beside.get(deck) or f"{self.name(state, deck)}'s deck"

    def current_ability(self, state: Record) -> tuple[Component, Ability]:
        return self.abilities[int(state["agenda"][state["waiting"] - 1]["ability"])]

    def spent(self, state: Record, move: int, first_kind: int) -> str:
        cards = Counter(first_kind + bit % FAMILY for bit in members_of(cards_of(move)))
        cards[GOLD] = gold_of(move)
        paid = sorted(cards.items())
        produces = state["seats"][state["seat"]]["standing"]["produced"]
        produced = [(kind, min(count, produces[kind])) for kind, count in paid]
        if any(count for _, count in produced):
            return f"{self.pile(paid)} ({self.pile(produced)} produced)"
        return self.pile(paid)
