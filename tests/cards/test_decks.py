"""Decks, and who knows which of their cards."""

from collections import Counter
from itertools import permutations

import pytest

import evenhand
from evenhand import InputError
from evenhand.replays.played_game import PlayedGame, narrate_steps
from evenhand.sim.authoring.uncompiled_game import UncompiledGame
from evenhand.sim.registry import find_game
from evenhand.sim.scenarios.bots import RANDOM
from evenhand.sim.scenarios.scenario import Scenario
from tests.cards.making import card_game

SHEET = "name,cost\n" + "".join(f"{name},1\n" for name in "ABCDEF")
FIELDS = (
    '"deck": hidden(deck(CARDS, 6)), "hand": private(deck(CARDS, 3)), '
    '"shown": deck(CARDS, 3), "down": hidden(deck(CARDS, 3))'
)
FILL = "for n in range(6):\n    add_card(state.deck, 5 - n)\n"
SHUFFLED = FILL + "shuffle(state, state.deck)\n"
DEALT = SHUFFLED + "for seat in range(3):\n    deal(state.deck, state.hand[seat], 2)\n"


class Table:
    """A game of three, after some lines of `set_up`."""

    def __init__(self, lines):
        game = find_game(card_game(SHEET, players=3, fields=FIELDS, set_up=lines))
        rules = evenhand.load_rules(game).model
        self.fields, self.game = game.checks.fields(rules), UncompiledGame(game.rules, rules, 3)
        self.state = self.game.start([0, 0, 0], 1)

    def read(self, name, *seat, state=None):
        field, values = self.fields[name], (self.state if state is None else state)[name][seat]
        return "".join(field.plain(field.as_known(values, None)))

    def worlds(self, viewer, name, *seat):
        """All that a field can hold, for all that the viewer knows."""
        worlds = (self.game.redrawn(self.state, viewer, key) for key in range(250))
        return {self.read(name, *seat, state=world) for world in worlds}


def orders(cards, length=None):
    return {"".join(order) for order in permutations(cards, length)}


def test_cards_keep_their_order():
    table = Table(
        FILL + "deal(state.deck, state.shown, 2)\n"
        "move_to_bottom(state, state.shown, 0, state.deck)\n"
        "move_card(state, state.deck, 4, state.deck)\n"
        "remove_card(state, state.deck, 3)\n"
        "state.vp[0] = deal(state.shown, state.down, 5) + 10 * copies_in(state.deck, 4)\n"
        "state.vp[1] = cards_in(state.deck)[0] + 10 * len(cards_in(state.deck))"
    )
    assert (table.read("deck"), table.read("down"), table.read("shown")) == ("ECFA", "B", "")
    assert table.state["vp"].tolist() == [11, 44, 0]
    assert table.worlds(0, "down") == {"B"}


def test_a_shuffle_is_even():
    table = Table("for n in range(3):\n    add_card(state.deck, n)\nshuffle(state, state.deck)")
    seen = Counter(table.read("deck", state=table.game.start([0] * 3, key)) for key in range(900))
    assert seen.keys() == orders("ABC") and min(seen.values()) > 115


def test_a_seat_knows_only_its_own_hand():
    table = Table(DEALT)
    mine = table.read("hand", 0)
    assert table.worlds(0, "hand", 0) == {mine}
    assert table.worlds(0, "hand", 1) == orders(set("ABCDEF") - set(mine), 2)


def test_a_peek_is_remembered_by_that_seat_alone_even_in_a_rivals_hand():
    table = Table(SHUFFLED + "peek(state.deck, 0, 2)\ndeal(state.deck, state.hand[1], 1)")
    assert table.worlds(0, "hand", 1) == {table.read("hand", 1)}
    assert {deck[0] for deck in table.worlds(0, "deck")} == {table.read("deck")[0]}
    assert table.worlds(2, "hand", 1) == set("ABCDEF")


def test_a_shuffle_ends_what_was_known_of_the_order():
    table = Table(SHUFFLED + "reveal(state.deck, 6)\nshuffle(state, state.deck)")
    assert {deck[0] for deck in table.worlds(1, "deck")} == set("ABCDEF")


def test_reshuffled_discards_go_under_the_deck_and_stay_apart_from_it():
    table = Table(
        SHUFFLED + "deal(state.deck, state.shown, 3)\nreshuffle(state, state.shown, state.deck)"
    )
    deck, worlds = table.read("deck"), table.worlds(0, "deck")
    assert {world[3:] for world in worlds} == orders(deck[3:])
    assert {world[:3] for world in worlds} == orders(deck[:3])


def test_a_choice_among_peeked_cards_is_known_to_the_chooser_alone():
    lines = "peek(state.deck, 0, 2)\npeek(state.deck, 1, 2)\n"
    table = Table(
        SHUFFLED + lines + "move_to_bottom(state, state.deck, cards_in(state.deck)[1], state.deck)"
    )
    deck = table.read("deck")
    assert {(world[0], world[-1]) for world in table.worlds(0, "deck")} == {(deck[0], deck[-1])}
    assert {deck[0], deck[-1]} <= {world[0] for world in table.worlds(1, "deck")}


@pytest.mark.parametrize("places", [1, -1, 2])
def test_a_passed_hand_is_remembered(places):
    table = Table(
        DEALT + f"state.vp[0] = cards_in(state.hand[0])[0]\npass_hands(rules, state.hand, {places})"
    )
    passed = table.read("hand", places % 3)
    assert passed[0] == "ABCDEF"[table.state["vp"][0]]
    assert table.worlds(0, "hand", places % 3) == {passed}
    assert len(table.worlds(0, "hand", -places % 3)) == 2


@pytest.mark.parametrize(("to", "is_known"), [("shown", True), ("down", False)])
def test_a_card_from_a_known_hand_is_known_only_if_it_is_played_openly(to, is_known):
    play = f"move_card(state, state.hand[1], cards_in(state.hand[1])[0], state.{to})"
    table = Table(DEALT + "pass_hands(rules, state.hand, 1)\n" + play)
    kept, played = table.read("hand", 1), table.read(to)
    assert table.worlds(0, "hand", 1) == ({kept} if is_known else {kept, played})


def test_what_is_dealt_again_does_not_depend_on_the_truth():
    table = Table(DEALT)
    other = table.game.redrawn(table.state, 0, 1)
    assert other != table.state
    assert table.game.redrawn(other, 0, 2) == table.game.redrawn(table.state, 0, 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("move_card(state, state.shown, 1, state.deck)", "that card is not in this deck"),
        ("add_card(state.deck, 6)", "this deck holds no such card"),
        ("add_card(state.deck, NONE)", "this deck holds no such card"),
        ("for _ in range(251): add_card(state.deck, 1)", "this deck is full"),
        ("state.hand[0] = state.hand[1]", "a deck cannot be assigned"),
        ("state.vp[0] = cards_in(state.deck)[0]", "out of (range|bounds)"),
    ],
)
def test_a_mistake_with_a_deck_names_its_line(line, cause):
    with pytest.raises(InputError, match=f"game.py, line 17: .*{cause}"):
        evenhand.Position(card_game(SHEET, fields=FIELDS, set_up=line))


HIDING = {
    "moves": '(["hide", "show"], CARDS)',
    "fields": FIELDS,
    "players": 3,
    "set_up": DEALT,
    "list_moves": """
        for card in cards_in(state.hand[state.seat]):
            add_move(moves, move_of(0, card))
            add_move(moves, move_of(1, card))
    """,
    "apply_move": """
        to = state.shown if verb_of(move) else state.down
        move_card(state, state.hand[seat], card_of(move), to)
        state.vp[seat] += card_of(move) * (state.turn == 6)
        state.over = state.turn == 6
        end_turn(state, rules)
    """,
}


def test_a_player_is_not_told_a_card_that_goes_face_down():
    table = Scenario(evenhand.load_rules(card_game(SHEET, **HIDING)), 3, [RANDOM], 1)
    told = []
    for number in range(5):
        game = PlayedGame.of_game(table, number)
        lines = [each for step in narrate_steps(game.stepper, game.steps, 0) for each in step]
        told += [
            line.split()[0] for turn, line in lines if turn % 3 != 1 and turn and line[0] == " "
        ]
    assert set(told) == {"Show", "Moves"}


def test_check_refuses_a_script_that_reads_a_rivals_hand():
    script = """
        def script(state, rules, bot, moves):
            return moves[cards_in(state.hand[2])[0] % 2]
    """
    with pytest.raises(InputError, match=r"script depends on a part of state.hand"):
        evenhand.check(card_game(SHEET, **HIDING, rest=script))
