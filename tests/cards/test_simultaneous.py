"""Moves that all seats make at once."""

import pytest

import evenhand
from evenhand import InputError
from evenhand.replays.played_game import PlayedGame, narrate_steps
from evenhand.sim.authoring.uncompiled_game import UncompiledGame
from evenhand.sim.core import engine
from evenhand.sim.core.records import FEATURES
from evenhand.sim.jit import blank
from evenhand.sim.jit.interpreted import proxy
from evenhand.sim.scenarios.bots import RANDOM
from evenhand.sim.scenarios.scenario import Scenario
from tests.cards.making import card_game

PENNIES = {
    "moves": '["heads", "tails"]',
    "fields": '"rounds": number(3), "matches": counter(), "tails": per_seat(counter())',
    "methods": 'endings = ["match", "time"]',
    "set_up": "choose_at_once(state, rules)",
    "list_moves": "add_move(moves, 0)\nadd_move(moves, 1)",
    "apply_move": "pass",
    "rest": """
        def apply_moves(state, rules, moves):
            state.rounds += 1
            state.matches += moves[0] == moves[1]
            state.vp[int(moves[0] != moves[1])] += 1
            for seat in range(2):
                state.tails[seat] += moves[seat]
            if state.matches == rules.matches:
                end_game(state, 0)
            elif state.rounds == 3:
                end_game(state, 1)
            else:
                choose_at_once(state, rules)

        def script(state, rules, bot, moves):
            return moves[0]
    """,
    "components": 'matches = 3\n[sheets]\ncards = "cards.csv"',
}


@pytest.fixture
def pennies():
    return card_game(**PENNIES)


def test_nothing_changes_until_all_have_chosen(pennies):
    game = evenhand.Position(pennies)
    game.play("tails")
    assert (game["seat"], game["turn"], game["rounds"], game["tails", 0]) == (1, 2, 0, 0)
    game.play("heads")
    assert (game["seat"], game["turn"], game["tails", 0], game.scores()) == (0, 3, 1, [0, 1])


def test_a_later_seat_has_no_sign_of_an_earlier_choice(pennies):
    rules = evenhand.load_rules(pennies)
    game = UncompiledGame(Scenario(rules, 2, [RANDOM], 1).game.rules, rules.model, 2)
    afters = [game.after(game.start([0, 0], 1), move) for move in (0, 1)]
    seen = [blank(FEATURES) for _ in afters]
    for state, own in zip(afters, seen, strict=True):
        game._run(engine.observe, state, 1, proxy(own))
    assert afters[0] != afters[1] and seen[0] == seen[1] and seen[0]["count"]
    assert game.redrawn(afters[0], 1, 5) == game.redrawn(afters[1], 1, 5)


def test_search_gains_nothing_from_moving_second(pennies):
    result = evenhand.simulate(pennies, bots=["search:40", "random"], games=2000, seed=1)
    row = result.tables["bots"].set_index("bot").loc["search:40"]
    assert row["low"] < 0.5 < row["high"]


def test_a_player_is_told_only_what_changed(pennies):
    game = PlayedGame.of_game(Scenario(evenhand.load_rules(pennies), 2, [RANDOM], 1), 0)
    lines = [
        line.strip() for step in narrate_steps(game.stepper, game.steps, 1) for _, line in step
    ]
    assert lines[:3] == ["Turn 1: seat 1", "Chooses in secret.", "Turn 2: seat 2"]
    assert lines[3].startswith("Chooses: ") and lines[4] == "All have chosen."
    assert not any("tails:" in line or "Matches" in line for line in lines)


def test_it_passes_every_check(pennies):
    evenhand.check(pennies)


def test_endings_and_counters_reach_logs_reports_and_what_ifs(pennies, no_pages):
    options = {"bots": "random", "games": 4000, "seed": 1}
    result = evenhand.simulate(pennies, out="run", **options)
    endings = result.tables["endings"].set_index("ending")["estimate"]
    assert endings.to_dict() == pytest.approx(
        {"match": 1 / 8, "time": 7 / 8, "capped": 0}, abs=0.02
    )
    length = result.tables["length"].set_index("measure")["estimate"]
    assert length[["matches", "tails"]].tolist() == pytest.approx([1.5, 3], abs=0.06)
    logs = evenhand.open_run("run", pennies).tables
    assert logs["seats"].groupby("game")["tails"].sum().tolist() == logs["games"]["tails"].tolist()

    said = " ".join(evenhand.whatif(pennies, try_="matches=1", **options).summary)
    assert "of games end by match, instead of 1" in said and "matches instead of 1.5" in said
    assert "scored like the rest" not in said
    report = evenhand.balance(pennies, quick=True, **options)
    assert report.tables["endings"]["ending"].tolist() == ["match", "time", "capped"]
    assert "matches" in set(report.tables["length"]["measure"])


def test_a_game_that_names_its_endings_must_say_which():
    with pytest.raises(InputError, match="must end with end_game"):
        evenhand.Position(card_game(methods='endings = ["a", "b"]')).play("Ant")


def test_a_function_that_happens_to_be_called_apply_moves_is_no_hook():
    rest = "def apply_moves(state):\n    state.over = True"
    game = evenhand.Position(card_game(apply_move="apply_moves(state)", rest=rest))
    game.play("Ant")
    assert game["over"]
