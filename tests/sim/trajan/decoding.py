"""Read the engine's moves and state by name, in the referee's vocabulary."""

from evenhand.sim.games.trajan.components import packing
from evenhand.sim.games.trajan.rules import moves
from evenhand.sim.games.trajan.rules.constants import ACTION_NAMES, COLOURS, Cargo, Phase
from evenhand.sim.games.trajan.rules.moves import Verb

verb_of, target_of, detail_of = moves.verb_of, moves.target_of, moves.detail_of

WORDS = {
    Verb.PASS: "pass",
    Verb.STOP_LAYING: "pass",
    Verb.SAIL: "pass",
    Verb.ENLIST: "recruit",
    Verb.HIRE: "recruit",
    Verb.FROM_DECK: "deck",
}


class Decoder:
    def __init__(self, rules):
        self.rules = rules = rules.model
        self.cards, self.tiles = list(rules.commodities), packing.trajan_tiles(rules)
        self.targets = {
            Verb.EMPTY_TRAY: ("tray", range(6)),
            Verb.DROP: ("marker", COLOURS),
            Verb.FIRST_MARKER: ("marker", COLOURS),
            Verb.SPEND: ("extra", packing.FORUM_TILES),
            Verb.TAKE_FROM: ("pile", range(2)),
            Verb.LAY_DOWN: ("card", self.cards),
            Verb.BOARD: ("cargo", [cargo.name.lower() for cargo in Cargo]),
            Verb.FORUM_TILE: ("tile", packing.FORUM_TILES),
            Verb.MARCH_TO: ("province", list(rules.provinces)),
            Verb.TRAJAN_TILE: ("stack", rules.stacks),
            Verb.FIRST_TILE: ("stack", rules.stacks),
            Verb.BUILD_ON: ("space", range(64)),
            Verb.BONUS_TILE: ("bonus", list(rules.bonus_tiles)),
        }

    def option(self, state, move):
        verb, target, detail = Verb(verb_of(move)), target_of(move), detail_of(move)
        if verb in self.targets:
            word, names = self.targets[verb]
            return word, names[target]
        if verb == Verb.DISCARD:
            return "discard", self.cards[target], detail
        if verb == Verb.LOAD:
            only_wilds = detail == (2 if state["ship"] == Cargo.PAIRS else 1)
            return "load", None if only_wilds else self.cards[target], detail
        if verb == Verb.USE_EFFECT:
            assert state["phase"] == Phase.EFFECT
            effect = self.rules.trajan_tiles[self.tiles[state["completed"]].group].effect
            return ("plus_two", ACTION_NAMES[target]) if effect == "plus_two" else ("use",)
        return (WORDS.get(verb, verb.name.lower()),)

    def bags(self, record):
        """By the referee's name: each bag of a state or of the rules, and its pieces' names."""
        stacks = zip(self.rules.stacks, record["stacks"], strict=False)
        return {
            "cards": (record["deck"], self.cards),
            "forum": (record["forum_bag"], packing.FORUM_TILES),
            "extra_actions": (record["extra_bag"], packing.FORUM_TILES),
            "demands": (record["demand_bag"], packing.NEED_NAMES),
            "bonus": (record["bonus_bag"], list(self.rules.bonus_tiles)),
            "construction": (record["building_bag"], packing.buildings(self.rules)),
        } | {("stack", name): (bag, self.tiles) for name, bag in stacks}
