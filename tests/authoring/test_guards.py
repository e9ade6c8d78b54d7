"""A faulty game never hangs or gives a corrupt result, and any game runs uncompiled."""

import re

import numba

import evenhand
from evenhand.sim.runs.logs import play_chunk
from tests.authoring.making import DUEL, PIG, copy_of, line_of
from tests.support import files_in, scenario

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
    number = int(re.search(r"out of bounds.*\(in game (\d+) at 2 players\)", said)[1])
    assert number > 0
    assert command(f"simulate pig --games {number} --seed 1").status == 0
    assert f"(in game {number} at" in refused(f"simulate pig --games {number + 1} --seed 1")


def test_uncompiled_it_prints_and_plays_the_same_games(monkeypatch, capsys):
    copy_of(PIG, (ROLLING, ROLLING + '            print("rolled", die)\n'))
    compiled = evenhand.simulate("pig", games=20, seed=1, out="compiled")
    assert "set NUMBA_DISABLE_JIT=1" in " ".join(str(compiled).split())
    assert "rolled" not in capsys.readouterr().out
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    evenhand.simulate("pig", games=20, seed=1, out="plain")
    assert "rolled 6\n" in capsys.readouterr().out
    assert files_in("plain/seats") == files_in("compiled/seats")


def test_a_fault_under_changed_rules_names_the_change(refused):
    copy_of(DUEL, ("range(1, 21)", "range(21)"))
    assert "with cubes.d4.sides=0)" in refused("whatif duel --bots random --try cubes.d4.sides=0")
    assert "`limits` allow that" in refused("check duel")
