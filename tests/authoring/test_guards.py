"""A faulty game never hangs or gives a corrupt result, and any game runs uncompiled."""

import re

import numba

import evenhand
from evenhand.sim.runs.logs import play_chunk
from tests.authoring.making import PIG, copy_of, line_of
from tests.support import scenario

ROLLING = "            state.at_stake += die\n"


def test_a_capped_game_is_scored_counted_and_announced(command, refused, no_pages):
    copy_of(PIG, ("    players = 2\n", "    players = 2\n    longest_game = 60\n"))
    games, seats, _ = play_chunk(scenario(2, game="pig"), range(1000))
    capped = games.filter(ending="capped")
    assert 100 < len(capped) < 900
    stopped = seats.join(capped, on="game")
    assert 0 < stopped["score"].max() < 100
    assert stopped["win_share"].sum() == len(capped)
    said = " ".join(command("simulate pig --games 1000 --seed 1").out.split())
    assert "stopped at its longest_game of 60 moves" in said
    assert f"{len(capped) / 1000:.0%}" in said or f"{len(capped) / 1000:.1%}" in said
    assert "raise longest_game" in refused("check pig")


def test_a_rare_fault_names_its_line_and_its_game(command, refused):
    rare = "            state.banked[2 * (state.turn == 36)] += 0\n"
    folder = copy_of(PIG, (ROLLING, ROLLING + rare.replace("36", "36 and die == bad(state)")))
    with (folder / "game.py").open("a") as file:
        file.write("\n\ndef bad(state):\n    return 6 if state.at_stake == 25 else 0\n")
    said = refused("simulate pig --games 1M --seed 1 --out run")
    assert f"line {line_of(folder, 'state.turn == 36')}: " in said
    number = int(re.search(r"out of bounds.*\(in game (\d+)\)", said)[1])
    assert number > 0
    assert command(f"simulate pig --games {number} --seed 1").status == 0
    assert f"(in game {number})" in refused(f"simulate pig --games {number + 1} --seed 1")


def test_uncompiled_it_prints_and_plays_the_same_games(monkeypatch, command):
    copy_of(PIG, (ROLLING, ROLLING + '            print("rolled", die)\n'))
    line = "simulate pig --games 20 --seed 1 --json"
    compiled = command(line)
    assert "set NUMBA_DISABLE_JIT=1" in " ".join(command("simulate pig --games 20").out.split())
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    assert "rolled 6\n" in command("simulate pig --games 20").out
    assert (
        evenhand.simulate("pig", games=20, seed=1)._as_json()["tables"] == compiled.json()["tables"]
    )
