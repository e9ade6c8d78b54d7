"""The Dominion example, against a referee that was written from the rules alone."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

import evenhand
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.registry import find_game
from evenhand.sim.scenarios.bots import RANDOM
from evenhand.sim.scenarios.scenario import Scenario
from tests.examples.dominion_referee import Referee

DOMINION = Path(__file__).parents[2] / "examples/games/dominion"


def follow(table, number, choose):
    """Play one compiled game beside the referee, and return its ending."""
    game, model, stepper = table.game, table.rules.model, Stepper(table, number)
    fields, words = game.checks.fields(model), game.text.choices(model, table.players)

    def read(name, *seat):
        return fields[name].plain(fields[name].as_known(stepper.state[name][seat], None))

    def hands():
        return [read("hand", seat) for seat in range(table.players)]

    referee = Referee(DOMINION / "cards.csv", hands())
    while not stepper.state["over"]:
        named = ((words(stepper.state, move).partition(" "), move) for move in stepper.moves())
        legal = {(verb, card or None): move for (verb, _, card), move in named}
        assert (stepper.state["seat"], set(legal)) == (referee.seat, referee.legal())
        chosen = choose(list(legal))
        stepper.apply(legal[chosen])
        referee.play(chosen, hands())
        assert read("supply") == {card: left for card, left in referee.supply.items() if left}
    rows = stepper.log()
    assert referee.over
    assert list(rows.seats["score"]) == [referee.score(seat) for seat in range(table.players)]
    assert set(rows.seats["win_share"].nonzero()[0]) == referee.winners()
    assert list(game.logs.endings)[rows.games["ending"][0]] == referee.ending
    return referee.ending


def test_games_follow_the_referee():
    chance = random.Random(1)

    def for_money(legal):
        wanted = [("buy", card) for card in ("Province", "Gold", "Witch", "Silver")]
        buys = [move for move in wanted if move in legal]
        return buys[0] if buys and chance.random() < 0.9 else chance.choice(legal)

    def idly(legal):
        return legal[-1] if chance.random() < 0.9 else chance.choice(legal)

    table, endings = Scenario(evenhand.load_rules(DOMINION), 2, [RANDOM], 1), set()
    for players in find_game(DOMINION).rules.player_counts:
        for number, choose in enumerate([chance.choice, for_money] * 4 + [idly]):
            endings.add(follow(replace(table, players=players), number, choose))
    assert endings == {"provinces", "three piles", "out of time"}


def test_a_worked_example():
    game = evenhand.Position(DOMINION, players=2)
    game["hand", 0] = ["Village", "Smithy", "Copper", "Estate", "Estate"]
    game["deck", 0] = ["Silver", "Gold", "Estate", "Silver", "Duchy"]
    game["phase"], game["coins"] = "play", 0
    game.play("play Village", "play Smithy")
    assert (game["coins"], game["deck", 0]) == (8, ["Duchy"])
    game["supply"] = {"Province": 1}
    game.play("buy Province")
    assert (game.ending(), game.scores()) == ("provinces", [9, 3])


def test_a_worked_example_cannot_make_an_illegal_move():
    game = evenhand.Position(DOMINION)
    with pytest.raises(evenhand.InputError, match="'buy Gold' is not legal for seat 0: buy Copper"):
        game.play("buy Gold")


def test_a_replay_names_the_ending():
    options = {"bots": "random", "players": 2, "seed": 1, "games": 200}
    shown = evenhand.replay(DOMINION, find="ending=three piles", **options)
    assert shown.summary[-1] == "The game ended by three piles."


def test_it_passes_every_check():
    evenhand.check(DOMINION)
