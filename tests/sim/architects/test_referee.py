"""The engine plays; the referee follows with the same luck and choices, and must agree."""

import random
import tomllib
from collections import Counter, defaultdict, deque

import pytest

from evenhand.sim.core.bits import members_of
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.games.architects.game import GAME
from evenhand.sim.games.architects.layout import CENTRE
from evenhand.sim.games.architects.moves import Action
from evenhand.sim.runs.logs import play_chunk
from tests.referee import architects as referee
from tests.referee.architects_changes import changed_rules
from tests.sim.architects.decoding import Decoder, action_of, deck_name, target_of
from tests.support import scenario

PUBLISHED = tomllib.loads(GAME.components.read_text(encoding="utf-8"))


class Transcript:
    """One engine game, written down, and then read back as the referee's table."""

    def __init__(self, stepper, decoder, players):
        self.stepper, self.state, self.decoder, self.players = (
            stepper,
            stepper.state,
            decoder,
            players,
        )
        self.tops = defaultdict(deque)
        self.looks, self.stack, self.decisions = deque(), deque(), deque()
        for deck in [*range(players), CENTRE]:
            self.note_top(deck)
        self.note_tokens(self.state["face_up"])
        while not self.state["over"]:
            self.note_move()

    def top_of(self, deck):
        pile = self.state["decks"][deck]
        return self.decoder.cards[pile["top"]] if pile["size"] else None

    def note_top(self, deck):
        if card := self.top_of(deck):
            self.tops[deck_name(deck)].append(card)

    def note_tokens(self, tokens):
        self.stack.extend(self.decoder.tokens[token] for token in members_of(tokens))

    def note_decision(self, legal, move):
        seat = int(self.state["seat"])
        view = {
            "centre": self.top_of(CENTRE) if self.state["centre_seen_by"] >> seat & 1 else None,
            "scores": [self.stepper.score(other) for other in range(self.players)],
            "shields": self.state["seats"]["shields"][: self.players].tolist(),
        }
        options = [self.decoder.option(each) for each in legal]
        self.decisions.append((seat, options, view, self.decoder.option(move)))

    def note_move(self):
        state, legal, move = self.state, self.stepper.moves(), self.stepper.decide()
        if len(legal) > 1:
            self.note_decision(legal, move)
        face_up, action = int(state["face_up"]), action_of(move)
        self.stepper.apply(move)
        if action in (Action.TAKE, Action.KEEP):
            self.note_top(target_of(move) if action == Action.TAKE else int(state["searched"]))
        elif action == Action.SEARCH:
            self.looks.append(
                [self.decoder.cards[c] for c in state["seen"][1 : state["seen_count"]]]
            )
        elif action == Action.BLIND_TOKEN:
            self.note_tokens(1 << state["last_token"])
        elif action == Action.TOKEN:
            self.note_tokens(state["face_up"] & ~face_up)

    def top(self, deck, cards):
        return self.tops[deck].popleft()

    def beneath(self, deck, cards, count):
        assert len(self.looks[0]) == count
        return self.looks.popleft()

    def token(self, stack):
        return self.stack.popleft()

    def choose(self, seat, options, view):
        engine_seat, engine_options, engine_view, choice = self.decisions.popleft()
        assert (engine_seat, Counter(engine_options)) == (seat, Counter(options))
        assert engine_view == view
        return choice

    def unread(self):
        return [
            queue
            for queue in [*self.tops.values(), self.looks, self.stack, self.decisions]
            if queue
        ]


def compare(rules, played, games):
    """`rules` is the referee's copy: a plain dict."""
    logs, stepper, decoder = (
        play_chunk(played, range(games)),
        Stepper(played, 0),
        Decoder(played.rules),
    )
    every_seat = logs.seats.to_dicts()
    for game in logs.games.to_dicts():
        seats = every_seat[game["game"] * played.players :][: played.players]
        stepper.begin(game["game"])
        transcript = Transcript(stepper, decoder, played.players)
        outcome = referee.play(rules, [seat["wonder"] for seat in seats], transcript)
        assert not transcript.unread()
        for measure in ("turns", "decisions", "battles", "ending"):
            assert game[measure] == getattr(outcome, measure), measure
        for index, seat in enumerate(seats):
            assert {s: seat[f"vp_{s}"] for s in played.game.sources} == outcome.points[index]
            assert seat["score"] == outcome.scores[index]
            assert seat["win_share"] == pytest.approx(outcome.win_shares[index])
            assert seat["cards_taken"] == outcome.cards_taken[index]
            assert seat["centre_cards_taken"] == outcome.centre_cards_taken[index]
            assert (
                Counter({t: seat[f"token_{t}"] for t in played.picked_items})
                == outcome.tokens[index]
            )


@pytest.mark.parametrize("bots", ["random", "standard"])
@pytest.mark.parametrize("players", range(2, 8))
def test_agrees_under_the_published_rules(players, bots):
    compare(PUBLISHED, scenario(players, bots, seed=players), 100)


@pytest.mark.parametrize("force", [True, False])
@pytest.mark.parametrize("gold", ["free", "missing_only"])
def test_agrees_under_the_switches_with_tokens_that_bend_payments(force, gold):
    changes = {"tokens_force_build": force, "gold_spending": gold, "end_of_game": "round"}
    changes |= {"tokens.economy.copies": 8, "tokens.engineering.copies": 6}
    played = scenario(3, "random,random,scientist", set=changes)
    compare(played.rules.to_dict(), played, 100)


@pytest.mark.parametrize("block", range(5))
def test_agrees_under_generated_rules(block):
    for seed in range(100 * block, 100 * block + 100):
        rng = random.Random(seed)
        rules = changed_rules(PUBLISHED, rng)
        players = rng.randint(2, 7)
        bots = [rng.choice(["random", "random", "standard", "greedy"]) for _ in range(players)]
        compare(rules, scenario(players, bots, seed, rules), 2)


def test_the_referee_notices_another_rule():
    with pytest.raises(AssertionError):
        compare(PUBLISHED, scenario(4, "random", set={"gold_spending": "missing_only"}), 20)
