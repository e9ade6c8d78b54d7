"""Verdicts by bots that can be trusted, and none by those that cannot. The truths are known."""

import contextlib
from dataclasses import replace
from pathlib import Path

import pytest

import evenhand
from evenhand.execution.executor import Executor
from evenhand.experiments.learning.teaching import trained_from_scratch
from evenhand.experiments.learning.training_run import Budget, TrainingRun, practice_table
from evenhand.sim.base.files import write_all
from evenhand.sim.driver.playing import play_games
from evenhand.sim.registry import find_game
from evenhand.sim.scenarios.bots import Bot, bot_files, load_bot
from evenhand.sim.training.self_play import Schedule
from tests.authoring.making import small_game
from tests.support import column, scenario

QUIET = {"seed": 1, "progress": False}
CHECKS = ["challenger", "more learning", "second bot", "distinct games", "unused"]
MOVES = 1500

pytestmark = pytest.mark.usefixtures("no_pages")


def made_in(tmp_path_factory, name, **parts):
    with contextlib.chdir(tmp_path_factory.mktemp(name)):
        return small_game(name, **parts).resolve()


@pytest.fixture(scope="module")
def pennies(tmp_path_factory):
    """Seat 1 wins if both choose alike, which is fair only if both mix their moves."""
    rules = """
        state.side[seat] = move
        if seat == 1:
            state.vp[0 if move == state.side[0] else 1] = 1
    """
    parts = {"moves": 2, "fields": '"side": private(flag())', "apply_move": rules, "script": None}
    folder = made_in(tmp_path_factory, "pennies", **parts)
    find_game(folder).scale.learning_seats = 8_000_000
    return folder


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """Only the last move scores, and only seat 2 has it. Nothing is left to chance."""
    parts = {
        "list_moves": f"for move in range({MOVES - 1} + state.seat):\n    add_move(moves, move)",
        "apply_move": f"state.vp[seat] += move == {MOVES - 1}",
    }
    # So many turns that a game does not fit one trajectory.
    return made_in(tmp_path_factory, "wide", moves=MOVES, turns=30, **parts)


def passed(result):
    return column(result.tables["trust"], "check", "passed")


def verdicts(result):
    return set(result.tables["seats"]["verdict"])


def test_a_bot_mixes_its_moves_and_finds_pennies_fair(pennies):
    result = evenhand.balance(pennies, games=20_000, check=True, **QUIET)
    assert result.tables["seats"]["estimate"].tolist() == pytest.approx([0.5, 0.5], abs=0.02)
    assert passed(result) == dict.fromkeys(CHECKS, True)
    assert (result.tables["answer"]["answer"].item(), result.status) == ("yes", 0)
    assert result.tables["verdicts"].values.tolist() == [
        [2, "seat", f"seat {seat}", "fair", "fair", "fair"] for seat in (1, 2)
    ]


@pytest.fixture
def predictable(pennies):
    """The file of that bot, made to play its best move always."""
    game = find_game(pennies)
    (network,) = trained_from_scratch(Executor(game), load_bot(game, "standard"), game).networks
    bot = Bot("predictable", networks=[network.with_history(game, mixes=False, challenges=[])])
    write_all(bot_files(game, replace(bot, adapts=True), Path("predictable.toml"), ""))
    return "predictable.toml"


def test_a_bot_that_can_be_exploited_gives_no_verdict(pennies, predictable):
    result = evenhand.balance(pennies, bots=predictable, games=20_000, check=True, **QUIET)
    assert set(result.tables["seats"]["estimate"]) == {0, 1}
    assert not passed(result)["challenger"]
    assert column(result.tables["trust"], "check")["challenger"] == 1
    assert verdicts(result) == {"undecided"}
    assert (result.tables["answer"]["answer"].item(), result.status) == ("undecided", 3)
    said = " ".join(result.summary)
    assert "learned only to beat predictable" in said and "bots learn" in said
    assert "more games" not in said


@pytest.mark.parametrize("study", ["whatif", "worth", "tune", "compare"])
def test_every_study_checks_a_learned_bot(pennies, predictable, study):
    options = {"bots": predictable, "games": 1000, **QUIET}
    if study == "compare":
        result = evenhand.compare(pennies, "published", {"seats": {"2": {"vp": 1}}}, **options)
    else:
        tried = {"try_": "seats.2.vp=1"} if study == "whatif" else {}
        result = getattr(evenhand, study)(pennies, **tried, **options)
    assert list(passed(result)) == CHECKS and not passed(result)["challenger"]
    assert "learned only to beat predictable" in " ".join(result.summary)
    if study != "worth":
        seats = result.tables["seats"]
        seats = seats.query("patch == 1") if study == "tune" else seats
        assert set(seats.filter(like="verdict").stack()) == {"undecided"}


def test_one_game_that_is_played_again_and_again_counts_once(wide):
    result = evenhand.simulate(wide, games=3000, set="seats.1.vp=1", **QUIET)
    seat = result.tables["seats"].iloc[0]
    assert (seat["estimate"], seat["verdict"]) == (1, "undecided") and seat["low"] < 0.5
    assert result.tables["trust"][["estimate", "passed"]].values.tolist() == [[1, False]]
    assert "only 1 distinct game" in " ".join(result.summary)


def test_varied_games_all_count(wide):
    result = evenhand.simulate(wide, bots="random", games=3000, **QUIET)
    assert result.tables["trust"][["estimate", "passed"]].values.tolist() == [[3000, True]]


def test_the_last_of_many_moves_is_practised(wide):
    table, quick = scenario(2, game=wide), Schedule(learning_rate=0.01, steps_per_update=60)
    run = TrainingRun([practice_table(table)], None, Budget(600), quick)
    learned = Bot("learned", networks=[run.train(Executor(table.game), "").network])
    assert play_games(replace(table, bots=[learned]), range(1)).seats["score"].tolist() == [0, 15]
