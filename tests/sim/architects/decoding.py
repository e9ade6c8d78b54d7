"""Read the engine's moves and state by name, in the referee's vocabulary."""

from functools import cache

from evenhand.sim.games.architects.components.packing import card_numbers, token_names
from evenhand.sim.games.architects.rules import constants, moves
from evenhand.sim.games.architects.rules.constants import Phase
from evenhand.sim.games.architects.rules.moves import Action
from evenhand.sim.jit import bits

action_of, target_of = moves.action_of, moves.target_of
gold_of, cards_of = moves.gold_of, moves.cards_of
seat_of, members_of = moves.seat_of, cache(bits.members_of)


def deck_name(number):
    return "centre" if number == constants.CENTRE else number


def deck_number(name):
    return constants.CENTRE if name == "centre" else name


class Decoder:
    def __init__(self, rules):
        self.numbers = card_numbers(rules.model)
        self.cards = {number: name for name, number in self.numbers.items()}
        self.tokens = token_names(rules.model)
        self.medals = list(rules.model.medals)

    def tokens_in(self, members):
        return [self.tokens[number] for number in members_of(members)]

    def medals_in(self, members):
        return [self.medals[number] for number in members_of(members)]

    def _spent(self, move, first):
        return [self.cards[first + bit % constants.FAMILY] for bit in members_of(cards_of(move))]

    def option(self, move, phase=Phase.NEXT_STEP):
        target = target_of(move)
        match action_of(move):
            case Action.TAKE:
                return "take", deck_name(target)
            case Action.BUILD:
                gold = [self.cards.get(constants.GOLD)] * gold_of(move)
                paid = self._spent(move, constants.FIRST_RESOURCE) + gold
                return "build", target + 1, tuple(sorted(paid))
            case Action.TRADE:
                return "trade", tuple(sorted(self._spent(move, constants.FIRST_SYMBOL)))
            case Action.TOKEN:
                return "token", self.tokens[target]
            case Action.BLIND_TOKEN:
                return ("stack",)
            case Action.SEARCH:
                return "search", deck_name(target)
            case Action.KEEP:
                return "salvage" if phase == Phase.DISCARD_TO_TAKE else "keep", self.cards[target]
            case Action.CHOOSE:
                return "move", seat_of(move), self.cards[target]
            case Action.USE:
                return ("use",)
        return (
            ("end",) if phase in (Phase.TURN_CARD, Phase.NEXT_STEP, Phase.BATTLE) else ("decline",)
        )
