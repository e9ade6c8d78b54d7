"""The 7 Wonders example, against a referee that was written from the rules alone."""

import random
from collections import Counter
from pathlib import Path

import pytest

import evenhand
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.scenarios.bots import RANDOM
from evenhand.sim.scenarios.scenario import Scenario
from tests.examples.seven_wonders_referee import Referee

WONDERS = Path(__file__).parents[2] / "examples/games/seven-wonders"
USES = ["build", "stage", "sell", "free", "salvage"]
# Random players would seldom build a wonder, or anything dear.
WEIGHTS = {"build": 10, "stage": 3, "sell": 1, "free": 10, "salvage": 1}


def follow(table, number, chance):
    """Play one compiled game beside the referee, and count the uses that came up."""
    game, model, stepper = table.game, table.rules.model, Stepper(table, number)
    state, seats, hand = stepper.state, range(table.players), game.checks.fields(model)["hand"]
    cards, verbs = [(card.name, card.age) for card in model.cards.values()], len(USES) + 2
    while not state["age"]:
        stepper.apply(chance.choice(stepper.moves()))
    wonders = [list(model.wonders.items())[state["dealt"][seat]] for seat in seats]
    referee = Referee(
        WONDERS / "cards.csv",
        WONDERS / "stages.csv",
        [name.capitalize() for name, _ in wonders],
        ["AB"[state["side"][seat]] for seat in seats],
        [wonder.starts_with for _, wonder in wonders],
    )
    used = Counter()
    while not state["over"]:
        hands = [[cards[card] for card in hand.as_known(state["hand"][s], None)] for s in seats]
        if referee.needs_deal:
            referee.deal(hands)
        assert list(map(sorted, hands)) == list(map(sorted, referee.hands))
        choices = {}
        for seat in referee.to_move():
            legal = {(USES[m % verbs], cards[m // verbs - 1]): m for m in stepper.moves()}
            assert (state["seat"], set(legal)) == (seat, referee.legal(seat))
            (choices[seat],) = chance.choices(list(legal), [WEIGHTS[use] for use, _ in legal])
            stepper.apply(legal[choices[seat]])
        used.update(use if len(choices) > 1 else f"lone {use}" for use, _ in choices.values())
        referee.play(choices, state["purse"][: table.players].tolist())
    rows = stepper.log().seats
    assert referee.over
    for seat in seats:
        scores = referee.scores(seat)
        assert {source: rows[f"vp_{source}"][seat] for source in scores} == scores
    assert set(rows["win_share"].nonzero()[0]) == referee.winners()
    return used


@pytest.mark.parametrize("players", range(3, 8))
def test_games_follow_the_referee(players):
    table, chance = Scenario(evenhand.load_rules(WONDERS), players, [RANDOM], 1), random.Random(1)
    used = sum((follow(table, number, chance) for number in range(40)), Counter())
    assert {"build", "stage", "sell", "free", "lone salvage", "lone build"} <= set(used)


@pytest.mark.parametrize(("sides", "seen"), [("A", {"a"}), ("B", {"b"}), ("random", {"a", "b"})])
def test_sides_can_be_set(sides, seen):
    game = evenhand.Position(WONDERS, players=7, set={"sides": sides})
    assert {game["side", seat] for seat in range(7)} == seen


def test_a_worked_example_of_trade():
    game = evenhand.Position(WONDERS, deal=["Babylon", "Giza", "Rhodes"], set={"sides": "A"})
    game["hand", 0], game["hand", 1], game["hand", 2] = ["Baths"], ["Altar"], ["Barracks"]
    game.play("build Baths", "sell Altar", "build Barracks")
    assert [game["purse", seat] for seat in range(3)] == [1, 8, 3]
    assert game["blue", 0] == 3


def test_it_passes_every_check():
    evenhand.check(WONDERS)
