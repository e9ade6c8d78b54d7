"""What a learning bot is told of cards."""

import numpy as np

import evenhand
from evenhand.sim.authoring.uncompiled_game import UncompiledGame
from evenhand.sim.core import engine
from evenhand.sim.core.network.features import amount_of, row_of
from evenhand.sim.core.records import FEATURES, WIDTH
from evenhand.sim.jit import blank
from evenhand.sim.jit.interpreted import proxy
from evenhand.sim.registry import find_game
from evenhand.sim.scenarios.history import TrainingHistory
from evenhand.sim.scenarios.networks import Network
from tests.cards.making import card_game

SHEET = "name,cost,art\nAnt,1,7\nBee,4,8\n"
PARTS = {
    "moves": '(["buy", "sell"], CARDS)',
    "fields": '"hand": private(deck(CARDS, 3)), "notes": bookkeeping(number(9))',
    "set_up": "add_card(state.hand[0], len(rules.cards) - 1)\nstate.notes = rules.cards[0].cost",
}


def told(folder, function, argument, **options):
    """The features by their field's name, their key if they have one, and their row below that."""
    spec, rules = find_game(folder), evenhand.load_rules(folder, **options).model
    game, seen, found = UncompiledGame(spec.rules, rules, 2), blank(FEATURES), {}
    game._run(function, game.start([0, 0], 1), argument, proxy(seen))
    for entry in filter(amount_of, seen["entries"][: seen["count"]].tolist()):
        for name, (first, field) in spec.learning.fields.declared.items():
            if 0 <= (row := row_of(entry) - first) < field.rows:
                key, below = divmod(row, field.rows_a_key)
                found[(name, field.keys[key], below) if field.keys else name] = amount_of(entry)
    return found


def of_cards(features):
    return {key: amount for key, amount in features.items() if isinstance(key, tuple)}


def test_a_move_shows_its_card_and_the_numbers_that_the_rules_read():
    folder, buy_ant, sell_bee = card_game(SHEET, **PARTS), 2, 5
    assert of_cards(told(folder, engine.observe_move, buy_ant)) == {
        ("card.which", "ant", 0): 1,
        ("card.numbers", "cost", 0): 3,
    }
    assert of_cards(told(folder, engine.observe_move, sell_bee, set="cards.bee.cost=2")) == {
        ("card.which", "bee", 1): 1,
        ("card.numbers", "cost", 1): 6,
    }


def test_a_card_keeps_its_rows_in_another_draft_and_bookkeeping_has_none():
    folder = card_game(SHEET, **PARTS)
    usual = told(folder, engine.observe, 0)
    assert of_cards(usual)["state.hand.0.0.counts", "bee", 0] == 1
    assert told(folder, engine.observe, 0, set="cards.ant=remove") == usual
    assert not any("notes" in name for name in find_game(folder).learning.fields.declared)


def test_a_network_still_fits_after_the_sheet_is_sorted_or_gains_a_card():
    folder = card_game(SHEET, **PARTS)

    def rows_of_bee(game):
        first, field = game.learning.fields.declared["card.which"]
        return first + field.rows_a_key * field.keys.index("bee")

    old = find_game(folder)
    weights = np.random.default_rng(1).integers(1, 99, (old.learning.fields.rows, WIDTH), np.int16)
    history = TrainingHistory(old.name, old.learning.fields.version, [2], [{}], 1)
    data = Network.of(old, weights, history).data
    (folder / "cards.csv").write_text("name,cost,art\nBee,4,8\nCow,2,1\nAnt,1,7\n")
    new = find_game(folder)
    assert new.learning.fields.version == history.feature_version
    assert rows_of_bee(new) != rows_of_bee(old)
    assert (Network.in_bytes(data).table(new)[rows_of_bee(new)] == weights[rows_of_bee(old)]).all()
