"""The shipped `expert`: its strength, and positions in which the best move is known."""

from pathlib import Path

import numpy as np
import pytest

from evenhand.execution.executor import Executor
from evenhand.experiments.checks import check_bots
from evenhand.sim.driver.playing import Stepper, play_games
from evenhand.sim.registry import find_game
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.scenarios.bots import load_bot
from tests.sim.architects import table as architects
from tests.sim.architects.decoding import Decoder
from tests.sim.trajan import table as trajan
from tests.sim.trajan.positions import demand_due
from tests.support import alone, inner_tables, scenario


@pytest.mark.parametrize(
    ("game", "players", "games", "least"),
    [
        ("architects", 2, 6000, 0.55),
        ("architects", 4, 5000, 0.275),
        ("trajan", 2, 600, 0.65),
        ("trajan", 4, 600, 0.3),
    ],
)
def test_it_beats_standard(game, players, games, least):
    assert alone("expert", "standard", players, games, game).low > least


@pytest.mark.parametrize(("name", "sets"), [("architects", [None, "medals"]), ("trajan", [None])])
def test_it_knows_every_table_size_and_is_small(name, sets):
    game = find_game(name)
    expert = load_bot(game, "expert")
    for with_ in sets:
        assert not any(
            expert.is_stale(load_rules(name, with_=with_), n) for n in game.rules.player_counts
        )
    assert sum(len(network.data) for network in expert.networks) < 5_000_000


ENGINEERING = ("token", "engineering")


def position(game, moves):
    """After so many moves of a two-player game between bots that do not look ahead."""
    Path("careless.toml").write_text("[weights]\nsure_win = 0\nfree_draw = 0")
    stepper = Stepper(scenario(2, "careless.toml"), game)
    for _ in range(moves):
        stepper.apply(stepper.decide())
    return stepper.state


def wins_this_turn(bots, state):
    stepper, seat = Stepper(scenario(2, bots), 0), int(state["seat"])
    stepper.packed.match["state"] = state
    while stepper.state["turn"] == state["turn"] and not stepper.state["over"]:
        stepper.apply(stepper.decide())
    return stepper.state["over"] and stepper.score(seat) > stepper.score(1 - seat)


@pytest.mark.parametrize("bots", ["expert", "standard"])
def test_it_takes_engineering_to_win(bots):
    assert wins_this_turn(bots, position(268, 77))


@pytest.mark.parametrize(
    ("built", "cards"), [((1, 2, 3), "wood stone clay"), ((1, 2, 3, 4), "wood wood stone stone")]
)
def test_it_takes_engineering_to_build_a_late_stage(built, cards):
    table = architects.Table(bots="expert").raise_stages(*built).give(f"{cards} gear")
    table.take("gear").offer("engineering", "decor", "tactics")
    table.play(next(option for option in table.options() if option[0] == "trade"))
    assert table.choice() == ENGINEERING


@pytest.mark.parametrize("bots", ["expert", "standard"])
def test_it_uses_an_early_free_draw(bots):
    stepper = Stepper(scenario(2, bots), 0)
    stepper.packed.match["state"] = position(80, 27)
    assert stepper.state["draws"] == 1
    assert Decoder(stepper.scenario.rules).option(stepper.decide()) != architects.END


@pytest.mark.parametrize("bots", ["expert", "standard"])
def test_it_takes_the_wild_demand_before_bread(bots):
    table = trajan.Table(bots=bots).forum("bread wild_demand").demand("bread").act("forum")
    assert table.choice() == ("tile", "wild_demand")


@pytest.mark.parametrize("quarter", range(4))
def test_it_takes_the_tile_for_a_demand_that_is_due_in_any_quarter(quarter):
    assert demand_due(quarter, "expert").play(("tray", 0)).choice() == ("tile", "games")


def test_its_game_does_not_depend_on_the_game_before():
    table, games = scenario(2, "expert", game="trajan"), range(1000)
    apart = [play_games(table, games[n : n + 1]).seats["score"] for n in games]
    assert play_games(table, games).seats["score"].tolist() == np.concatenate(apart).tolist()


@pytest.mark.parametrize("game", ["architects", "trajan"])
def test_its_checks_on_the_published_rules_teach_and_play_no_other_bot(game, monkeypatch):
    table = scenario(2, "expert", game=game)
    tables, executor = inner_tables(table, 200), Executor(table.game, 1)
    monkeypatch.setattr(executor, "task", lambda *_: pytest.fail("more games were played"))
    trust = check_bots(executor, [table], tables, 0.1)["trust"]
    assert len(trust) == 5 and trust["passed"].all()


def test_uncompiled_it_plays_the_same_game():
    """Its view has more than 64 features, so some changes fall on a word's sign bit."""
    played = scenario(4, "expert")
    compiled, plain = play_games(played, range(1)), play_games(played, range(1), uncompiled=True)
    assert np.array_equal(compiled.seats, plain.seats)
