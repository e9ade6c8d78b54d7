"""What lies on the referee's table, and how chance moves it."""

from collections import Counter
from dataclasses import dataclass, field

from tests.referee.architects.language import abilities_by_trigger

CENTRE = "centre"
MOST_RESHUFFLED = 250


class CutShort(Exception):
    """The game has passed one of its limits, and is scored as it stands."""


@dataclass(eq=False)
class Player:
    seat: int
    wonder: str
    stages: dict[int, dict]
    cards: list[str] = field(default_factory=list)
    tokens: list[str] = field(default_factory=list)
    built: list[int] = field(default_factory=list)
    medals: list[str] = field(default_factory=list)
    # By the kind of component whose ability gave them.
    vp_gained: Counter = field(default_factory=Counter)
    shields_gained: int = 0
    military_tokens: int = 0
    battle_tokens: int = 0
    turns: int = 0
    turns_owed: int = 0
    cards_taken: int = 0
    centre_cards_taken: int = 0

    @property
    def finished(self):
        return len(self.built) == len(self.stages)


@dataclass
class Turn:
    """What is forgotten when a turn ends. The setup is a turn of nobody's."""

    mover: Player | None = None
    draws: int = 0
    golds_doubled: int = 0
    patterns_ignored: int = 0
    fought: bool = False
    abilities_listed: int = 0
    limits_used: set = field(default_factory=set)


def spread(counts):
    return [name for name, count in counts.items() for _ in range(count)]


def is_among(some, cards):
    return not Counter(some) - Counter(cards)


class Position:
    def __init__(self, rules, wonders, table):
        self.rules = rules
        self.cards = rules["cards"]
        self.abilities = abilities_by_trigger(rules)
        self.table = table
        self.players = [
            Player(seat, name, {int(n): s for n, s in rules["wonders"][name]["stages"].items()})
            for seat, name in enumerate(wonders)
        ]
        self.turn = Turn()
        self.turns = self.decisions = self.battles = self.new_cards = 0
        self.limits_used = set()
        self.conflict_tokens = rules["conflict_tokens"][str(len(wonders))]
        self.flipped = 0
        self.cat_holder = None
        self.seen_centre = set()
        self.discards = []
        # What has happened in this game, so that a test can say which rules it reached.
        self.events = set()

        # A deck has no order below its top card until the table is asked.
        self.decks = {
            seat: spread(rules["wonders"][name].get("deck", {}))
            for seat, name in enumerate(wonders)
        }
        self.decks[CENTRE] = spread(rules.get("centre", {}))
        self.tops = {}
        for deck in self.decks:
            self.find_top(deck)

        tokens = rules.get("tokens", {})
        self.stack = spread({name: token.get("copies", 0) for name, token in tokens.items()})
        self.face_up = []
        while self.stack and len(self.face_up) < rules.get("face_up_tokens", 0):
            self.face_up.append(self.token_from_stack())

        self.medals = self.lay_medals()

    def note(self, *event):
        self.events.add(event)

    # Seats

    def left_of(self, player):
        return self.players[(player.seat + 1) % len(self.players)]

    def right_of(self, player):
        return self.players[player.seat - 1]

    def neighbours(self, player):
        """With two players there is only one."""
        return {self.left_of(player), self.right_of(player)}

    def from_mover(self):
        first = self.turn.mover.seat
        return self.players[first:] + self.players[:first]

    # Decks

    def decks_of(self, player, source):
        """Those of the decks that have a card."""
        left, right = player.seat, self.right_of(player).seat
        decks = {
            "three": [left, right, CENTRE],
            "centre": [CENTRE],
            "left": [left],
            "right": [right],
            "sides": [left, right],
            "any": self.decks,
        }
        return [deck for deck in decks[source] if self.decks[deck]]

    def find_top(self, deck):
        self.tops[deck] = None
        if self.decks[deck]:
            card = self.table.top(deck, list(self.decks[deck]))
            assert card in self.decks[deck], f"{card!r} is not in deck {deck!r}"
            self.tops[deck] = card
        if deck == CENTRE:
            self.seen_centre.clear()

    def top_cards(self, deck, look):
        rest = list(self.decks[deck])
        rest.remove(self.tops[deck])
        count = min(look - 1, len(rest))
        beneath = list(self.table.beneath(deck, list(rest), count))
        assert len(beneath) == count, f"asked for {count} cards, got {beneath!r}"
        assert is_among(beneath, rest), f"{beneath!r} are not all in deck {deck!r}"
        return [self.tops[deck], *beneath]

    def remove_from(self, deck, card):
        # Asking for a new top among all that remain is also the shuffle after a look.
        self.decks[deck].remove(card)
        self.find_top(deck)
        if deck == CENTRE:
            self.refill_centre()

    def refill_centre(self):
        if self.decks[CENTRE] or not self.discards or self.rules.get("empty_centre") != "reshuffle":
            return
        cards = list(self.discards)
        if len(cards) > MOST_RESHUFFLED:
            self.note("reshuffle", "of too many")
            cards = list(self.table.reshuffled(cards, MOST_RESHUFFLED))
            assert len(cards) == MOST_RESHUFFLED
        self.note("reshuffle")
        for card in cards:
            self.discards.remove(card)
        self.decks[CENTRE] = cards
        self.find_top(CENTRE)

    def discard(self, player, cards):
        for card in cards:
            player.cards.remove(card)
            self.discards.append(card)

    def of_colour(self, cards, *colours):
        return [card for card in cards if self.cards[card]["colour"] in colours]

    # Tokens and medals

    def sound_horns(self, horns):
        self.flipped = max(0, min(self.flipped + horns, self.conflict_tokens))

    def token_from_stack(self):
        name = self.table.token(list(self.stack))
        assert name in self.stack, f"{name!r} is not in the stack"
        self.stack.remove(name)
        return name

    def lay_medals(self):
        """Each medal in play, and who may claim it."""
        places = [{player, self.left_of(player)} for player in self.players]
        places += [set(self.players)] * self.rules.get("open_medals", 0)
        box, laid = list(self.rules.get("medals", {})), {}
        for claimants in places[: len(box)]:
            name = self.table.medal(list(box), {player.seat for player in claimants})
            assert name in box, f"{name!r} is not in the box"
            box.remove(name)
            laid[name] = claimants
        return laid
