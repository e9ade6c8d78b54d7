"""Set up a position by hand, and play on from it in the referee's vocabulary."""

import numpy as np

from evenhand.sim.driver.playing import Stepper
from evenhand.sim.games.trajan.components import packing
from evenhand.sim.games.trajan.rules.constants import NO_PIECE, Phase
from evenhand.sim.games.trajan.rules.markers import from_letters, letters
from evenhand.sim.jit.bits import members_of
from tests.sim.trajan.decoding import Decoder
from tests.support import scenario

PASS = ("pass",)


class Table:
    """After setup, with seat 0 to move. Hands, slots and camps are emptied, and so is the forum."""

    def __init__(self, players=2, bots="standard", set=None, tiles="workers@1,legionnaires@2"):
        played = scenario(players, bots, set=set, deal=f"bonus_tile={tiles}", game="trajan")
        self.rules, self.decoder = played.rules.model, Decoder(played.rules)
        self.stepper = Stepper(played, 0)
        self.state, self.seats = self.stepper.state, self.stepper.state["seats"]
        while not self.state["turn"]:
            self.stepper.apply(self.stepper.decide())
        for field in (
            "hand",
            "shown",
            "hand_size",
            "hand_kinds",
            "workers",
            "legionnaires",
            "arch",
        ):
            self.seats[field] = 0
        self.seats["slots"] = self.state["province_tiles"] = NO_PIECE
        self.forum("")

    def __getitem__(self, field):
        """Of seat 0."""
        return self.seats[0][field]

    def set(self, seat=0, **fields):
        for field, value in fields.items():
            self.seats[seat][field] = value
        return self

    def trays(self, text, seat=0):
        return self.set(seat, trays=[from_letters(tray.strip("-")) for tray in text.split()])

    def tile(self, slot, group, colours, seat=0):
        self.seats[seat]["slots"][slot] = self.decoder.tiles.index((group, colours))
        return self

    def cards(self, names, seat=0):
        hand = [names.split().count(card) for card in self.decoder.cards]
        self.seats[seat]["hand"][: len(hand)] = hand
        kinds = sum(1 << kind for kind in np.flatnonzero(hand))
        return self.set(seat, hand_size=sum(hand), hand_kinds=kinds)

    def hold(self, names, seat=0):
        for name in names.split():
            self.seats[seat]["held"][packing.FORUM_TILES.index(name)] += 1
        return self

    def forum(self, names):
        counts = [names.split().count(tile) for tile in packing.FORUM_TILES]
        self.state["forum"] = counts
        self.state["forum_kinds"] = sum(1 << kind for kind in np.flatnonzero(counts))
        return self

    def demand(self, names):
        self.state["demands"] = [names.split().count(need) for need in packing.NEED_NAMES]
        return self

    def site(self, *tiles):
        """Lay (type, vp) tiles on the first spaces, and none elsewhere."""
        self.state["grid"][: len(tiles)] = list(map(packing.buildings(self.rules).index, tiles))
        self.state["tiled_spaces"] = (1 << len(tiles)) - 1
        return self

    def province(self, name):
        return list(self.rules.provinces).index(name)

    def act(self, action, seat=0):
        """Let a seat reach an action by sowing one marker."""
        self.state["seat"], self.state["phase"], self.state["spent_extra"] = seat, Phase.TRAY, False
        source = (self.rules.trays.index(action) - 1) % 6
        self.seats[seat]["trays"][source] = from_letters("B")
        self.state["steps"] = 0
        return self.play(("tray", source))

    def end_quarter(self):
        self.state["phase"] = Phase.QUARTER_END
        return self.play(("end_quarter",))

    def options(self):
        return {self.decoder.option(self.state, move) for move in self.stepper.moves()}

    def choice(self):
        return self.decoder.option(self.state, self.stepper.decide())

    def play(self, *options):
        for option in options:
            moves = {self.decoder.option(self.state, move): move for move in self.stepper.moves()}
            self.stepper.apply(moves[(option,) if isinstance(option, str) else option])
        return self

    def play_turn(self):
        """As the bot would."""
        turn = self.state["turn"].copy()
        while self.state["turn"] == turn and not self.state["over"]:
            self.stepper.apply(self.stepper.decide())
        return self

    @property
    def phase(self):
        return Phase(self.state["phase"])

    def sown(self):
        return " ".join(letters(tray) or "-" for tray in self["trays"])

    def held(self):
        tiles = zip(packing.FORUM_TILES, self["held"], strict=False)
        return " ".join(name for name, count in tiles for _ in range(count))

    def bonus_tiles(self, side, seat):
        return [list(self.rules.bonus_tiles)[tile] for tile in members_of(self.seats[seat][side])]

    def score(self, seat=0):
        return self.stepper.score(seat)
