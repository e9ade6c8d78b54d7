"""One engine game, written down, and then read back as the referee's table."""

from collections import Counter, defaultdict, deque

from evenhand.sim.games.architects.rules.constants import CENTRE, NOBODY
from evenhand.sim.games.architects.rules.moves import Action
from tests.sim.architects.decoding import action_of, deck_name, members_of


class Transcript:
    def __init__(self, stepper, decoder, players):
        self.stepper, self.state, self.decoder = stepper, stepper.state, decoder
        self.seats, self.players = self.state["seats"][:players], players
        self.decks = {deck_name(n): self.state["decks"][n] for n in [*range(players), CENTRE]}
        self.tops = defaultdict(deque)
        self.looks, self.stack, self.decisions = deque(), deque(), deque()
        self.laid = defaultdict(set)
        for seat, reach in enumerate(self.seats["medals_in_reach"].tolist()):
            for medal in decoder.medals_in(reach):
                self.laid[medal].add(seat)
        for deck in self.decks:
            self.note_top(deck)
        self.stack.extend(decoder.tokens_in(self.state["face_up"]))
        while not self.state["over"]:
            self.note_move()
        self.last_view = self.view()

    # Writing

    def top_of(self, deck):
        pile = self.decks[deck]
        return self.decoder.cards[pile["top"]] if pile["size"] else None

    def cards_in(self, counts):
        names, counts = self.decoder.cards, counts.tolist()
        return sorted(name for kind, name in names.items() for _ in range(counts[kind]))

    def view(self):
        state, seats, decoder = self.state, self.seats, self.decoder
        view = {
            "turn": state["turn"],
            "tops": {deck: self.top_of(deck) for deck in self.decks},
            "deck sizes": {deck: pile["size"] for deck, pile in self.decks.items()},
            "centre seen by": set(
                members_of(state["centre_seen_by"] * bool(self.top_of("centre")))
            ),
            "face up": sorted(decoder.tokens_in(state["face_up"])),
            "medals left": sorted(decoder.medals_in(state["medals_left"])),
            "flipped": min(state["horns"], self.stepper.packed.rules["conflict_tokens"]),
            "cat": None if state["cat"] == NOBODY else state["cat"],
            "cards": [self.cards_in(held) for held in seats["held"]],
            "tokens": [sorted(decoder.tokens_in(held)) for held in seats["tokens"]],
            "medals": [sorted(decoder.medals_in(held)) for held in seats["medals"].tolist()],
            "built": [[stage + 1 for stage in members_of(built)] for built in seats["built"]],
            "military": seats["military"].tolist(),
            "shields": seats["shields"].tolist(),
            "scores": [self.stepper.score(seat) for seat in range(self.players)],
        }
        # The engine keeps the discards only under rules that may need them.
        if self.stepper.packed.rules["extended"]:
            view["discards"] = self.cards_in(state["discards"])
        return view

    def note_top(self, deck):
        if card := self.top_of(deck):
            self.tops[deck].append((card, self.cards_in(self.decks[deck]["left"])))

    def piles(self):
        return {deck: pile.tobytes() for deck, pile in self.decks.items()}

    def note_move(self):
        state, legal = self.state, self.stepper.moves()
        move = legal[0]
        if len(legal) > 1:
            move = self.stepper.decide()
            choice, *options = (
                self.decoder.option(each, state["phase"]) for each in [move, *legal]
            )
            self.decisions.append((int(state["seat"]), Counter(options), self.view(), choice))
        face_up, piles, action = int(state["face_up"]), self.piles(), action_of(move)
        self.stepper.apply(move)
        if action == Action.SEARCH:
            self.looks.append(
                [self.decoder.cards[c] for c in state["seen"][1 : state["seen_count"]]]
            )
            return
        for deck, pile in self.piles().items():
            if pile != piles[deck]:
                self.note_top(deck)
        if action == Action.BLIND_TOKEN:
            self.stack.append(self.decoder.tokens[state["last_token"]])
        self.stack.extend(self.decoder.tokens_in(state["face_up"] & ~face_up))

    # Reading

    def top(self, deck, cards):
        card, contents = self.tops[deck].popleft()
        assert contents == sorted(cards)
        return card

    def reshuffled(self, discards, count):
        return self.tops["centre"][0][1]

    def beneath(self, deck, cards, count):
        return self.looks.popleft()

    def token(self, stack):
        return self.stack.popleft()

    def medal(self, box, seats):
        name = next(name for name, reach in self.laid.items() if reach == seats)
        del self.laid[name]
        return name

    def choose(self, seat, options, view):
        engine_seat, engine_options, engine_view, choice = self.decisions.popleft()
        assert_same_view(engine_view, view())
        own, theirs = (engine_seat, engine_options), (seat, Counter(options))
        assert own == theirs, f"the engine offers {own}, and the referee {theirs}"
        return choice

    def unread(self):
        queues = [*self.tops.values(), self.looks, self.stack, self.decisions, self.laid]
        return [queue for queue in queues if queue]


def assert_same_view(engine, referee):
    differing = {key: (own, referee[key]) for key, own in engine.items() if own != referee[key]}
    assert not differing, f"in turn {referee['turn']}, the engine and the referee: {differing}"
