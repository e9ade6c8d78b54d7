"""A slow, obvious referee for 7 Wonders Architects, written from the rules alone.

It shares no code with the engine, so that comparing the two move by move means something.

`play(rules, wonders, table)` takes a rules file as tomllib reads it and one wonder name per seat.
Seats count from 0, and a deck is named by its owner's seat or "centre". The referee has no
randomness of its own: `table` settles all chance and every choice.

    table.top(deck, cards)          which of these cards now lies on top of the deck
    table.beneath(deck, cards, n)   which n of these cards lie just under the top card
    table.token(stack)              which token comes off the face-down stack
    table.choose(seat, options, view)

Options are ("take", deck), ("build", stage, cards), ("trade", cards), ("end",), ("token", name),
("stack",), ("search", deck) and ("keep", card), where `cards` is a sorted tuple of names.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations

CENTRE = "centre"


@dataclass
class Outcome:
    turns: int
    decisions: int
    battles: int
    ending: str
    points: list[dict[str, int]]
    scores: list[int]
    win_shares: list[float]
    cards_taken: list[int]
    centre_cards_taken: list[int]
    tokens: list[Counter]


@dataclass
class Player:
    seat: int
    wonder: dict
    cards: list[str] = field(default_factory=list)
    tokens: list[str] = field(default_factory=list)
    built: list[int] = field(default_factory=list)
    wonder_shields: int = 0
    military_tokens: int = 0
    cards_taken: int = 0
    centre_cards_taken: int = 0

    @property
    def stages(self):
        return {int(number): stage for number, stage in self.wonder["stages"].items()}

    @property
    def finished(self):
        return len(self.built) == len(self.wonder["stages"])


@dataclass
class Turn:
    """What is forgotten when a turn ends."""

    draws: int = 0
    # Positions in the player's tokens, because each copy earns its own draw.
    tokens_that_drew: set[int] = field(default_factory=set)
    golds_doubled: int = 0
    patterns_ignored: int = 0


@dataclass(frozen=True)
class Payment:
    cards: tuple[str, ...]
    greys: int
    golds_doubled: int
    ignores_pattern: bool

    @property
    def needs_token(self):
        return self.golds_doubled > 0 or self.ignores_pattern


def play(rules, wonders, table):
    """Play one whole game and return its Outcome."""
    return Game(rules, wonders, table).play()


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


def spread(counts):
    return [name for name, count in counts.items() for _ in range(count)]


class Game:
    # Setup

    def __init__(self, rules, wonders, table):
        self.rules = rules
        self.table = table
        self.players = [Player(seat, rules["wonders"][name]) for seat, name in enumerate(wonders)]
        self.turn = Turn()
        self.turns = self.decisions = self.battles = 0
        self.conflict_tokens = rules["conflict_tokens"][str(len(wonders))]
        self.flipped = 0
        self.cat_holder = None
        self.seen_centre = set()

        # A deck has no order below its top card until the table is asked.
        self.decks = {player.seat: spread(player.wonder.get("deck", {})) for player in self.players}
        self.decks[CENTRE] = spread(rules.get("centre", {}))
        self.tops = {}
        for deck in self.decks:
            self.find_top(deck)

        tokens = rules.get("tokens", {})
        self.stack = spread({name: token.get("copies", 0) for name, token in tokens.items()})
        self.face_up = []
        while self.stack and len(self.face_up) < rules.get("face_up_tokens", 0):
            self.face_up.append(self.token_from_stack())

    # Chance and choices

    def find_top(self, deck):
        self.tops[deck] = None
        if self.decks[deck]:
            card = self.table.top(deck, list(self.decks[deck]))
            assert card in self.decks[deck], f"{card!r} is not in deck {deck!r}"
            self.tops[deck] = card
        if deck == CENTRE:
            self.seen_centre.clear()

    def token_from_stack(self):
        name = self.table.token(list(self.stack))
        assert name in self.stack, f"{name!r} is not in the stack"
        self.stack.remove(name)
        return name

    def decide(self, player, options):
        if len(options) == 1:
            (only,) = options
            return only
        view = {
            "centre": self.tops[CENTRE] if player.seat in self.seen_centre else None,
            "scores": [self.score(other) for other in self.players],
            "shields": [self.shields(other) for other in self.players],
        }
        self.decisions += 1
        choice = self.table.choose(player.seat, set(options), view)
        assert choice in options, f"{choice!r} is not among {options!r}"
        return choice

    # The game and a turn

    def play(self):
        while True:
            for player in self.players:
                self.play_turn(player)
                if self.is_over_after(player):
                    return self.outcome()

    def is_over_after(self, player):
        if not any(self.decks.values()):
            return True
        if not any(other.finished for other in self.players):
            return False
        if self.rules.get("end_of_game") == "round":
            return player is self.players[-1]
        return True

    def play_turn(self, player):
        self.turns += 1
        self.turn = Turn()
        if self.cat_holder is player:
            self.seen_centre.add(player.seat)
        self.take_from_one_of(player, self.three_decks(player))
        while self.next_step(player):
            pass
        if self.flipped == self.conflict_tokens:
            self.battle()

    def next_step(self, player):
        """Build, trade or use an extra draw. False once the turn is over."""
        builds = {
            ("build", number, payment.cards): payment
            for number, stage in self.open_stages(player).items()
            for payment in self.payments(player, stage)
        }
        trades = {("trade", cards) for cards in self.science_sets(player)}
        draws = self.take_options(self.three_decks(player)) if self.turn.draws else set()
        options = set(builds) | trades | draws

        must_build = any(
            self.rules.get("tokens_force_build", False) or not payment.needs_token
            for payment in builds.values()
        )
        if not must_build and not trades:
            options.add(("end",))

        choice = self.decide(player, options)
        if choice[0] == "build":
            self.build(player, choice[1], builds[choice])
        elif choice[0] == "trade":
            self.discard(player, choice[1])
            self.take_token(player)
        elif choice[0] == "take":
            self.turn.draws -= 1
            self.take_top(player, choice[1])
        return choice != ("end",)

    # Taking cards

    def side_decks(self, player):
        """The left deck, then the right."""
        return [player.seat, (player.seat - 1) % len(self.players)]

    def three_decks(self, player):
        return [*self.side_decks(player), CENTRE]

    def take_options(self, decks):
        return {("take", deck) for deck in decks if self.decks[deck]}

    def take_from_one_of(self, player, decks):
        options = self.take_options(decks)
        if options:
            _, deck = self.decide(player, options)
            self.take_top(player, deck)

    def take_top(self, player, deck):
        if self.decks[deck]:
            self.take_card(player, deck, self.tops[deck])

    def take_card(self, player, deck, name):
        self.decks[deck].remove(name)
        self.find_top(deck)
        player.cards.append(name)
        player.cards_taken += 1
        if deck == CENTRE:
            player.centre_cards_taken += 1

        card = self.rules["cards"][name]
        horns = card.get("horns", 0)
        if card.get("cats", 0) > 0:
            self.cat_holder = player
        self.flipped = min(self.flipped + horns, self.conflict_tokens)
        self.earn_draws(
            player,
            lambda token: (
                name in token.get("draw_on_cards", [])
                or card["colour"] in token.get("draw_on_colours", [])
                or (horns > 0 and token.get("draw_on_horns", False))
            ),
        )

    def earn_draws(self, player, is_triggered):
        for position, name in enumerate(player.tokens):
            token = self.rules["tokens"][name]
            if position not in self.turn.tokens_that_drew and is_triggered(token):
                self.turn.tokens_that_drew.add(position)
                self.turn.draws += 1

    def discard(self, player, cards):
        for card in cards:
            player.cards.remove(card)

    def of_colour(self, cards, *colours):
        return [card for card in cards if self.rules["cards"][card]["colour"] in colours]

    # Building

    def open_stages(self, player):
        return {
            number: stage
            for number, stage in player.stages.items()
            if number not in player.built
            and all(needed in player.built for needed in stage.get("needs", []))
        }

    def payments(self, player, stage):
        resources = self.of_colour(player.cards, "grey", "yellow")
        may_double = self.token_total(player, "double_gold") - self.turn.golds_doubled
        may_ignore = self.token_total(player, "any_resources") > self.turn.patterns_ignored

        payments = []
        for doubled in range(min(may_double, stage["cost"]) + 1):
            for cards in handfuls(resources, stage["cost"] - doubled):
                greys = self.of_colour(cards, "grey")
                golds = len(cards) - len(greys)
                ignores_pattern = not fits(greys, stage["pattern"])
                if golds >= doubled and (may_ignore or not ignores_pattern):
                    payments.append(Payment(cards, len(greys), doubled, ignores_pattern))

        if payments and self.rules.get("gold_spending") == "missing_only":
            most = max(payment.greys for payment in payments)
            payments = [payment for payment in payments if payment.greys == most]
        return payments

    def build(self, player, number, payment):
        self.discard(player, payment.cards)
        self.turn.golds_doubled += payment.golds_doubled
        self.turn.patterns_ignored += payment.ignores_pattern
        player.built.append(number)
        # Before the effect, so a token that the effect brings earns nothing from this stage.
        self.earn_draws(player, lambda token: token.get("draw_on_stage", False))
        if player.stages[number].get("star", False):
            self.wonder_effect(player)

    def wonder_effect(self, player):
        effect = player.wonder.get("effect", "none")
        if effect == "take_any":
            self.take_from_one_of(player, list(self.decks))
        elif effect == "take_token":
            self.take_token(player)
        elif effect == "take_centre":
            self.take_top(player, CENTRE)
        elif effect == "search_side":
            self.search_side(player)
        elif effect == "take_sides":
            for deck in self.side_decks(player):
                self.take_top(player, deck)
        elif effect == "shields":
            player.wonder_shields += player.wonder.get("shields", 1)
        else:
            assert effect == "none", effect

    def search_side(self, player):
        options = {("search", deck) for deck in self.side_decks(player) if self.decks[deck]}
        if not options:
            return
        _, deck = self.decide(player, options)

        rest = list(self.decks[deck])
        rest.remove(self.tops[deck])
        count = min(player.wonder.get("look", 5) - 1, len(rest))
        beneath = list(self.table.beneath(deck, list(rest), count))
        assert len(beneath) == count, f"asked for {count} cards, got {beneath!r}"
        assert not Counter(beneath) - Counter(rest), f"{beneath!r} are not all in deck {deck!r}"

        _, kept = self.decide(player, {("keep", card) for card in [self.tops[deck], *beneath]})
        # Taking a card asks for a new top among all that remain, which is the shuffle.
        self.take_card(player, deck, kept)

    # Science and progress tokens

    def science_sets(self, player):
        if not self.face_up and not self.stack:
            return []
        greens = self.of_colour(player.cards, "green")
        kinds = sorted(set(greens))
        size = self.rules["science"]
        identical = [
            (kind,) * size["identical"] for kind in kinds if greens.count(kind) >= size["identical"]
        ]
        return identical + list(combinations(kinds, size["different"]))

    def take_token(self, player):
        options = {("token", name) for name in self.face_up}
        if self.stack:
            options.add(("stack",))
        if not options:
            return
        choice = self.decide(player, options)
        if choice == ("stack",):
            player.tokens.append(self.token_from_stack())
        else:
            self.face_up.remove(choice[1])
            player.tokens.append(choice[1])
            if self.stack:
                self.face_up.append(self.token_from_stack())

    def token_total(self, player, key):
        """The sum over every copy held; for a flag, how many copies have it."""
        return sum(self.rules["tokens"][name].get(key, 0) for name in player.tokens)

    def card_total(self, player, key):
        return sum(self.rules["cards"][name].get(key, 0) for name in player.cards)

    # Battle

    def shields(self, player):
        return (
            self.card_total(player, "shields")
            + self.token_total(player, "shields")
            + player.wonder_shields
        )

    def battle(self):
        self.battles += 1
        shields = [self.shields(player) for player in self.players]
        for player in self.players:
            mine = shields[player.seat]
            left = shields[(player.seat + 1) % len(shields)]
            right = shields[(player.seat - 1) % len(shields)]
            if len(self.players) > 2:
                player.military_tokens += (mine > left) + (mine > right)
            elif mine >= 2 * left and mine >= 2:
                player.military_tokens += 2
            elif mine > left:
                player.military_tokens += 1

        cards = self.rules["cards"]
        for player in self.players:
            player.cards = [name for name in player.cards if cards[name].get("horns", 0) == 0]
        self.flipped = 0

    # Scoring

    def token_points(self, player):
        points = 0
        for name in set(player.tokens):
            token = self.rules["tokens"][name]
            copies = player.tokens.count(name)
            points += copies * (
                token.get("vp", 0)
                + (token.get("vp_if_finished", 0) if player.finished else 0)
                + token.get("vp_per_cat", 0) * self.card_total(player, "cats")
                + token.get("vp_per_military", 0) * player.military_tokens
                + token.get("vp_per_token", 0) * len(player.tokens)
            )
            by_copies = token.get("vp_by_copies", [])
            if by_copies:
                points += by_copies[min(copies, len(by_copies)) - 1]
        return points

    def points(self, player):
        stages = player.stages
        return {
            "stages": sum(stages[number].get("vp", 0) for number in player.built),
            "blue": self.card_total(player, "vp"),
            "cat": self.rules.get("cat_vp", 0) if self.cat_holder is player else 0,
            "military": player.military_tokens * self.rules.get("military_vp", 0),
            "tokens": self.token_points(player),
            # The rules file counts seats from 1.
            "seat": self.rules.get("seats", {}).get(str(player.seat + 1), {}).get("vp", 0),
        }

    def score(self, player):
        return sum(self.points(player).values())

    def outcome(self):
        ranks = [(self.score(player), len(player.built)) for player in self.players]
        best = max(ranks)
        return Outcome(
            turns=self.turns,
            decisions=self.decisions,
            battles=self.battles,
            ending="wonder" if any(player.finished for player in self.players) else "exhausted",
            points=[self.points(player) for player in self.players],
            scores=[self.score(player) for player in self.players],
            win_shares=[1 / ranks.count(best) if rank == best else 0.0 for rank in ranks],
            cards_taken=[player.cards_taken for player in self.players],
            centre_cards_taken=[player.centre_cards_taken for player in self.players],
            tokens=[Counter(player.tokens) for player in self.players],
        )
