"""What must hold in every game. A new game's folder is checked here without being named."""

from contextlib import suppress
from functools import cache

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import evenhand
from evenhand.sim.bots.loading import bot_names, load_bot
from evenhand.sim.core import engine
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.registry import find_game, game_names
from evenhand.sim.rules.keys import leaves
from evenhand.sim.runs.logs import POINTS, play_chunk
from tests.support import scenario

GAMES = [find_game(name) for name in game_names()]
MOST_MOVES = 20_000
# Decisions at which a bot is tried in a redrawn world, at each table size.
TRIALS = 60


def named_bots(game):
    return [name.replace("search", "search:6") for name in bot_names(game)]


every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
every_table = pytest.mark.parametrize(
    "played",
    [
        pytest.param((game.name, players, bots), id=f"{game.name}-{players}-{bots}")
        for game in GAMES
        for players in game.player_counts
        for bots in ("random", "standard")
    ],
    indirect=True,
)
every_bot = pytest.mark.parametrize(
    ("game", "bot"),
    [
        pytest.param(game, bot, id=f"{game.name}-{bot}")
        for game in GAMES
        for bot in named_bots(game)
    ],
)


@pytest.fixture
def played(request):
    game, players, bots = request.param
    return scenario(players, bots, game=game)


@every_table
def test_stepping_makes_listed_moves_to_the_end_that_batch_play_logs(played):
    """It comes first: batch play of a game that never ends could not be interrupted."""
    stepper, games, scores = Stepper(played, 0), [], []
    for number in range(4):
        stepper.begin(number)
        asked = 0
        for _ in range(MOST_MOVES):
            moves = stepper.moves()
            assert 0 < len(moves) == len(set(moves)) == stepper.packed.match["moves"]["count"]
            move = stepper.decide()
            assert move in moves
            stepper.apply(move)
            asked += len(moves) > 1
            if stepper.state["over"]:
                break
        assert stepper.state["over"]
        games.append((stepper.state["turn"], asked))
        scores += [stepper.score(seat) for seat in range(played.players)]
    logs = play_chunk(played, range(4))
    assert logs.games.select("turns", "decisions").rows() == games
    assert logs.seats["score"].to_list() == scores


@every_table
def test_the_logs_add_up(played):
    game, (games, seats, picks) = played.game, play_chunk(played, range(200))
    assert games["ending"].null_count() == 0
    assert np.allclose(seats.group_by("game").agg(pl.sum("win_share"))["win_share"], 1)
    winners = seats.filter(pl.col("win_share") > 0, pl.col("score") < pl.max("score").over("game"))
    assert winners.is_empty()
    assert (
        seats.select(pl.sum_horizontal(pl.col(f"^{POINTS}.*$"))).to_series().equals(seats["score"])
    )
    turns = seats.group_by("game", maintain_order=True).agg(pl.sum("turns"))["turns"]
    assert turns.to_list() == games["turns"].to_list()
    assert set(game.habits) <= set(seats.columns)
    assert picks["item"].null_count() == 0
    assert picks.is_empty() == (not played.supply)
    assert max(picks.group_by("game").len()["len"], default=0) <= game.most_picks(
        played.rules.model
    )


@every_table
def test_a_game_does_not_depend_on_those_played_before_it(played):
    whole = play_chunk(played, range(12))
    for number in range(1, 12):
        for log, alone in zip(whole, play_chunk(played, range(number, number + 1)), strict=True):
            assert_frame_equal(log.filter(pl.col("game") == number), alone)


@every_bot
def test_nor_does_it_among_other_bots(game, bot):
    played = scenario(
        game.usual_players, [bot, *["random"] * (game.usual_players - 1)], game=game.name
    )
    for whole, part in zip(
        play_chunk(played, range(4)), play_chunk(played, range(2, 4)), strict=True
    ):
        assert_frame_equal(whole.filter(pl.col("game") >= 2), part)


@every_bot
def test_moves_and_choices_do_not_depend_on_what_a_seat_cannot_know(game, bot):
    for players in game.player_counts:
        stepper = Stepper(scenario(players, bot, game=game.name), 0)
        match = stepper.packed.match
        for trial, state in enumerate(open_decisions(game, players)):
            seen, streams = [], match["streams"].copy()
            for redrawn in (False, True):
                match["state"], match["streams"] = state, streams
                if redrawn:
                    stepper.redraw(trial)
                seen.append((stepper.moves(), stepper.decide()))
            assert seen[0] == seen[1]


@cache
def open_decisions(game, players):
    """States spread over a few games of the standard bot, in which there is a choice."""
    played = scenario(players, game=game.name)
    steps = (step for number in range(3) for step in Stepper(played, number).steps())
    states = [step.before for step in steps if step.asked]
    return states[:: max(1, len(states) // TRIALS)]


@every_game
def test_a_redrawn_game_can_end_otherwise(game):
    """Or else search would play out the real future."""
    stepper = Stepper(scenario(game.usual_players, game=game.name), 0)
    ends = set()
    for key in range(8):
        stepper.begin(0)
        stepper.redraw(key)
        while not stepper.state["over"]:
            stepper.apply(stepper.decide())
        ends.add(tuple(stepper.score(seat) for seat in range(game.usual_players)))
    assert len(ends) > 1


@every_table
def test_replay_tells_a_game_within_80_columns(played, command):
    options = {"players": played.players, "bots": played.bots_label, "games": 1, "seed": 1}
    evenhand.simulate(played.game.name, **options, out="run")
    status, out, _ = command("replay run 0")
    assert status == 0
    assert max(map(len, out.splitlines())) <= 80
    assert "\nTurn 1" in out


@every_game
@pytest.mark.parametrize("file", ["mine.toml", "mine.xlsx"])
def test_exported_rules_read_back_equal(game, file, command):
    published = evenhand.load_rules(game.name)
    for rules in (published, with_a_number_changed(published)):
        evenhand.rules(game.name, rules=rules, export=file, overwrite=True)
        assert evenhand.load_rules(game.name, file) == rules
    status, out, _ = command("rules", game.name, "--rules", file)
    assert status == 0
    assert max(map(len, out.splitlines())) <= 80


def with_a_number_changed(rules):
    for key, value in reversed(list(leaves(rules.to_dict()))):
        if type(value) is int:
            with suppress(evenhand.InputError):
                return evenhand.load_rules(rules.game, rules, {key: value + 1})
    raise AssertionError("the rules have no number that can be raised")


@every_game
def test_what_a_game_declares_exists(game):
    rules = evenhand.load_rules(game.name)
    assert game.name == game.folder.name
    assert game.usual_players in game.player_counts
    assert game.player_counts[-1] <= engine.MAX_SEATS
    assert all(load_bot(game, name).about for name in bot_names(game))
    assert {"standard", *game.panel} <= set(bot_names(game))
    assert set(game.neglects) <= set(game.restrictions)
    assert bool(game.restrictions) == game.defines(engine.restrict)
    for item in game.dealt_items(rules.model):
        parts = game.without_each_part(rules.model, item)
        assert list(parts) == list(game.parts)
        for changes in parts.values():
            evenhand.load_rules(game.name, set=changes)
    for reading in game.other_readings(rules.model).values():
        assert evenhand.load_rules(game.name, set=reading.changes) != rules
