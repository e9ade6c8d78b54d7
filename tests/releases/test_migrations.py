"""Each upgrade in sim/migrations, on files that the release itself wrote."""

import json
import os
import shutil
from pathlib import Path

import pytest

import evenhand
from evenhand import InputError
from evenhand.sim.scenarios.bots import load_bot
from evenhand.study import report_files
from tests.authoring.making import edit, small_game
from tests.releases.store import HERE


def released(release, *names):
    """Copy a release's folders into the working one, with new and equal times."""
    for name in names:
        shutil.copytree(HERE / release / name, name, copy_function=shutil.copy)


def test_a_run_of_0_1_notices_an_edit_and_a_file_from_another_run():
    released("0.1.0", "trawl", "trajan")
    (chunk,) = Path("trajan/run/games").iterdir()
    shutil.copy(chunk, "trawl/run/games")
    with pytest.raises(InputError, match="does not belong here"):
        evenhand.open_run("trawl/run").scan("games")
    edit("trawl/run/run.json", '"rounds": 5', '"rounds": 6')
    with pytest.raises(InputError, match="was edited"):
        evenhand.open_run("trawl/run")


def test_a_search_of_0_2_still_peeks_at_a_secret():
    released("0.2.0", "guess", "guess-run")
    evenhand.resume("guess-run", game="guess", games=100)
    seats = evenhand.open_run("guess-run", "guess").tables["seats"]
    guessers = seats.query("game >= 30 and seat == 2 and bot == 'search:200'")
    assert set(guessers["win_share"]) == {1}


def test_a_network_of_0_2_has_learned_its_game_until_that_is_edited():
    def is_stale():
        rules = evenhand.load_rules("cards")
        return load_bot(rules._game, "cards-bot.toml").is_stale(rules, 3)

    shutil.copytree(HERE / "0.2.0", ".", dirs_exist_ok=True)
    assert not is_stale()
    with Path("cards/components.toml").open("a") as file:
        file.write("\n[house_rules]\nbonus = 1\n")
    assert is_stale()


def test_a_brief_of_0_2_goes_with_its_report_and_an_edited_patch_stays():
    released("0.2.0", "trawl-brief")
    folder, patch = Path("trawl-brief"), Path("trawl-brief/brief-patch.toml")
    assert "brief.html" not in json.loads((folder / ".report-files.json").read_text())["files"]
    later = patch.stat().st_mtime + 60
    os.utime(patch, (later, later))
    report_files.remove_report(folder, [])
    assert list(folder.glob("[!.]*")) == [patch]


def test_plays_that_0_2_kept_are_read(no_pages):
    kept = HERE / "0.2.0/trawl-plays/report-inputs/anonymous.plays"
    result = evenhand.plays("trawl", kept, games=200, seed=1)
    assert (result.plays_used, result.mean_score) == (8, 44.6875)


COMPONENTS = "goal = 5\nties = true\n[tools.saw]\ncost = 1\nvp = 2\n[tools.axe]\ncost = 1\nvp = 2\n"


def test_a_game_says_what_whole_rules_mean_without_a_newer_key():
    folder = small_game(components=COMPONENTS)
    former = "[rules]\nties = false\ntools.saw.vp = 0\ntools.axe.vp = 0\n"
    (folder / "migrations.toml").write_text(former)
    old = {"goal": 4, "tools": {"saw": {"cost": 3}}}
    whole = evenhand.load_rules(folder, {"complete": True, **old})
    assert (whole["ties"], whole["tools"]) == (False, {"saw": {"cost": 3, "vp": 0}})
    assert whole.notices == []
    assert evenhand.load_rules(folder, old)["ties"]
    assert evenhand.load_rules(folder, {"complete": True, "ties": True, **old})["ties"]


def test_a_mistyped_table_of_migrations_is_refused():
    folder = small_game(components=COMPONENTS)
    (folder / "migrations.toml").write_text("[rule]\nties = false\n")
    with pytest.raises(InputError, match=r"migrations\.toml: rule: "):
        evenhand.load_rules(folder, {"complete": True, "goal": 4})
