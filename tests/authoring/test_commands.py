"""A game with no script, no features, copies to deal and large scores gets every command."""

import io
import re
from pathlib import Path

import polars as pl
import pytest

import evenhand
from evenhand.experiments.learning import cache
from evenhand.experiments.learning.training_run import TrainingRun
from evenhand.replays.played_game import PlayedGame, narrate_steps
from evenhand.sim.registry import find_game
from tests.authoring.making import DUEL, HEARTS, PIG, copy_of
from tests.support import column, scenario


@pytest.fixture(autouse=True)
def _learning_briefly(monkeypatch):
    monkeypatch.setattr(find_game(DUEL).scale, "learning_seats", 200_000)
    monkeypatch.setattr(find_game(DUEL).scale, "adapting_seats", 2000)


@pytest.mark.parametrize(
    ("name", "line", "words"),
    [
        ("balance", "--games 3k --seed 1", "D4 is too weak"),
        ("whatif", "--try cubes.d4.sides=6 --games 1k --seed 1", "D4"),
        ("worth", "--games 300 --seed 1", "VP"),
        ("compare", "published mine.toml --games 1k --seed 1", "From published to mine"),
        ("bots list", "", "search"),
        ("bots ladder", "--games 200 --budgets 10 --seed 1", "search:10"),
        ("rules", "", "sides"),
        ("replay", "0 --why", "Turn 2: seat 2"),
    ],
)
def test_a_command_works(command, name, line, words):
    Path("mine.toml").write_text("cubes.d4.sides = 5")
    status, out, err = command(name, DUEL, *line.split())
    assert status == 0, err
    assert words in " ".join(out.split())
    assert not {"pick", "people", "restrictions", "wonder"} & set(out.lower().split())


@pytest.mark.parametrize(
    ("name", "line", "complaint"),
    [
        ("bots train", "", "Duel has no script to train"),
        ("simulate", "--players 3", "Duel takes 2 players, not 3"),
        ("simulate", "--set cubes.d4.copies=1 --deal cube=d4,d4", "named twice"),
    ],
)
def test_a_command_that_cannot_be_served_says_so(refused, name, line, complaint):
    assert complaint in refused(name, DUEL, *line.split())


def test_a_bot_practises_a_new_knob_so_that_tune_finds_equal_dice_fair(command, monkeypatch):
    monkeypatch.setattr(find_game(DUEL).scale, "adapting_seats", 400_000)
    _, out, _ = command("tune --knob cubes.d4.sides --goal cubes --games 2k --seed 1", DUEL)
    assert "The edits: D4: sides 6 instead of 4." in " ".join(out.split())


def test_a_game_with_no_script_learns_once_and_keeps_it(monkeypatch, tmp_path, no_pages):
    runs, real = [], TrainingRun.train
    monkeypatch.setattr(cache, "cache_root", lambda: tmp_path / "cache")
    monkeypatch.setattr(TrainingRun, "train", lambda *given: runs.append(1) or real(*given))
    first, learned = evenhand.balance(DUEL, games=2000, seed=1), len(runs)
    second = evenhand.balance(DUEL, games=2000, seed=1)
    assert len(runs) == learned > 0
    assert first.tables["seats"].equals(second.tables["seats"])
    assert "taught itself" in str(first)
    assert "does not clearly beat" not in str(first)


def test_a_bot_that_is_no_better_than_chance_is_the_first_thing_said(command, no_pages):
    Path("timid.toml").write_text("[weights]\nhold_at = 1000")
    _, out, _ = command("balance", PIG, *["--bots", "timid.toml", "--games", "1k", "--seed", "1"])
    assert out.index("does not clearly beat random play") < out.index("\n- ")


def test_two_seats_can_be_dealt_the_same_item_and_ties_are_shared(no_pages):
    evenhand.simulate(DUEL, bots="random", games=6000, seed=1, out="run")
    seats = pl.from_pandas(evenhand.open_run("run", DUEL).tables["seats"])
    kinds = seats.group_by("game").agg(pl.n_unique("cube"))["cube"]
    assert (kinds == 1).mean() == pytest.approx(1 / 3, abs=0.03)
    assert set(seats["win_share"]) == {0, 0.5, 1}
    points = evenhand.report("run", game=DUEL).tables["cube_points"]
    assert column(points, "cube", "score") == pytest.approx({"d4": 2500, "d6": 3500}, abs=100)


def test_a_game_that_deals_nothing_has_no_table_for_it(no_pages):
    study = evenhand.balance(PIG, games=2000, seed=1)
    assert "seats" in study.tables
    assert not re.search(r"\b(dealt|deal)\b", " ".join([*study.tables, str(study)]))


def test_a_person_can_play_and_is_told_how_to_go_on(command, monkeypatch):
    copy_of(HEARTS)
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n"))
    status, out, err = command("play hearts --bots random --seed 1 --out saved")
    assert status == 0, err
    assert "13 cards" in out
    assert "evenhand play saved --game hearts" in out


def test_a_workbook_reads_back():
    rules = evenhand.load_rules(DUEL, set="cubes.d4.sides=5")
    evenhand.rules(DUEL, rules=rules, export="mine.xlsx")
    assert evenhand.load_rules(DUEL, "mine.xlsx") == rules


def test_a_new_game_passes_its_checks_at_once(command, refused):
    assert command("new", "My Game").status == 0
    assert "passes every check" in command("check", "My Game").out
    assert "already exists" in refused("new", "My Game")


@pytest.mark.parametrize("game", [PIG, HEARTS, DUEL], ids=lambda path: path.name)
def test_an_example_passes_every_check(game):
    assert len(evenhand.check(game).tables["checks"]) > 10


def test_a_person_is_told_open_moves_but_not_secret_ones():
    played = scenario(4, "random", game=HEARTS)
    story = next(
        s for n in range(9) if (s := PlayedGame.of_game(played, n)).steps[0].before["pass_to"]
    )
    lines = [
        " ".join(line for _, line in own) for own in narrate_steps(story.stepper, story.steps, 3)
    ]
    assert "Seat 1's hand: 13 cards" in lines[0]
    assert ["in secret" in line for line in lines] == [True] * 9 + [False] * 55


def test_scores_that_come_late_show_no_halfway_leader():
    study = evenhand.balance(PIG, set="goal=1", games=500, seed=1)
    page = study.files["markdown"].read_text("utf-8")
    assert "still level" in page
    assert "leads at halfway" not in page
