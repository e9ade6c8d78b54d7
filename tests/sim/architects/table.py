"""A game in which a test stacks the decks and makes the moves."""

from contextlib import contextmanager

from evenhand.sim.driver.playing import Stepper
from evenhand.sim.games.architects.rules import moves
from evenhand.sim.games.architects.rules.constants import NO_CARD, Phase
from evenhand.sim.games.architects.rules.moves import Action
from evenhand.sim.jit.bits import members_of
from tests.sim.architects.decoding import Decoder, deck_number
from tests.support import scenario

move_of = moves.move_of

THREE_DECKS = {("take", 0), ("take", 1), ("take", "centre")}
END = ("end",)
# What the published stages cost.
PAYMENTS = {
    1: "wood stone",
    2: "wood wood",
    3: "wood stone clay",
    4: "wood wood wood",
    5: "wood stone clay glass",
}


def build(stage, cards):
    return "build", stage, tuple(sorted(cards.split()))


class Table:
    """Seats count from 0, and seat 0 is to move. Setting up goes through the engine's own moves."""

    def __init__(self, *wonders, bots="standard", set=None):
        wonders = wonders or ("giza", "rhodes")
        deal = "wonder=" + ",".join(f"{name}@{seat}" for seat, name in enumerate(wonders, 1))
        self.scenario = scenario(len(wonders), bots, set=set, deal=deal)
        self.stepper, self.decoder = Stepper(self.scenario, 0), Decoder(self.scenario.rules)
        self.state, self.seats = self.stepper.state, self.stepper.state["seats"][: len(wonders)]

    @contextmanager
    def _out_of_turn(self, seat, phase):
        names = "seat", "mover", "turn", "phase", "centre_seen_by"
        kept = {name: self.state[name].copy() for name in names}
        self.state["seat"], self.state["mover"], self.state["phase"] = seat, seat, phase
        yield
        for name in ("draws", "drawn_tokens", "double_gold_used", "any_resources_used", "over"):
            self.state[name] = 0
        for name, value in kept.items():
            self.state[name] = value

    def stack(self, deck, *cards):
        """Make a deck hold just these cards, the first on top."""
        pile, kinds = (
            self.state["decks"][deck_number(deck)],
            [self.decoder.numbers[c] for c in cards],
        )
        self.state["cards_left"] += len(kinds) - pile["size"]
        pile["size"], pile["face_down"] = len(kinds), max(0, len(kinds) - 1)
        pile["top"] = kinds[0] if kinds else NO_CARD
        pile["pieces"][: pile["face_down"]] = kinds[1:]
        pile["left"] = [kinds.count(kind) for kind in range(len(pile["left"]))]
        return self

    def show(self, deck, card):
        """Put one more card on top of a deck."""
        pile = self.state["decks"][deck_number(deck)]
        rest = [
            name for kind, name in self.decoder.cards.items() for _ in range(pile["left"][kind])
        ]
        return self.stack(deck, card, *rest)

    def give(self, cards, seat=0):
        for card in cards.split():
            self.show(seat, card)
            with self._out_of_turn(seat, Phase.TURN_CARD):
                self.stepper.apply(move_of(Action.TAKE, seat))
        return self

    def offer(self, *names):
        """Turn these tokens face up, in place of those that were."""
        tokens, stack = [], self.state["stack"]
        supply = members_of(self.state["supply"])
        for name in names:
            tokens.append(
                next(t for t in supply if self.decoder.tokens[t] == name and t not in tokens)
            )
        buried = [token for token in supply if token not in tokens]
        self.state["face_up"] = sum(1 << token for token in tokens)
        stack["size"] = stack["face_down"] = len(buried)
        stack["pieces"][: len(buried)] = buried
        stack["left"] = [token in buried for token in range(len(stack["left"]))]
        return self

    def grant(self, names, seat=0):
        for name in names.split():
            self.offer(name)
            with self._out_of_turn(seat, Phase.TOKEN):
                self.play(("token", name))
        return self

    def raise_stages(self, *stages, seat=0):
        """Build these stages, without the cards or tokens that their effects would take."""
        for stage in stages:
            self.give(PAYMENTS[stage], seat)
            with self._out_of_turn(seat, Phase.NEXT_STEP):
                self.play(build(stage, PAYMENTS[stage]))
                if self.state["phase"] == Phase.USE:
                    self.stepper.apply(*self.stepper.moves())
                self.state["waiting"] = self.state["stacked"] = 0
        return self

    def options(self):
        return {self.decoder.option(move) for move in self.stepper.moves()}

    def play(self, *options):
        for option in options:
            (move,) = [m for m in self.stepper.moves() if self.decoder.option(m) == option]
            self.stepper.apply(move)
        return self

    def take(self, card):
        """The seat to move takes this card from its left."""
        seat = self.mover
        return self.show(seat, card).play(("take", seat))

    def complete(self, stage):
        """Take the last card for a stage, and build it."""
        *held, last = PAYMENTS[stage].split()
        return self.give(" ".join(held), self.mover).take(last).play(build(stage, PAYMENTS[stage]))

    def fight(self):
        self.state["phase"] = Phase.BATTLE
        return self.play(END)

    def choice(self):
        return self.decoder.option(self.stepper.decide())

    def hand(self, seat=0):
        held = self.seats[seat]["held"]
        return sorted(name for kind, name in self.decoder.cards.items() for _ in range(held[kind]))

    def score(self, seat=0):
        return self.stepper.score(seat)

    @property
    def mover(self):
        return int(self.state["seat"])
