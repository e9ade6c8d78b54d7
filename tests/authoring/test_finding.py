"""How a game is found: by its folder or as a plug-in, and never by what a stored file says."""

import json
import sys
from pathlib import Path

import pytest

import evenhand
from evenhand.sim import registry
from evenhand.sim.driver import worker
from tests.authoring.making import PIG, copy_of, edit

TRAP = "from pathlib import Path\nPath('sprung').touch()\n"


@pytest.fixture
def new_process(monkeypatch):
    return lambda: monkeypatch.setattr(registry, "_folders", {})


@pytest.fixture
def run(new_process, no_pages):
    copy_of(PIG)
    evenhand.simulate("pig", games=100, seed=1, out="run")
    new_process()
    return Path("run")


@pytest.mark.parametrize("line", ["report run", "replay run 0", "resume run --games 200"])
def test_a_stored_run_asks_for_its_game_again(run, command, refused, line):
    assert "give that game's folder with --game" in refused(line)
    assert command(line, "--game", "pig").status == 0


def test_a_path_in_a_stored_run_is_never_imported(run, refused):
    Path("trap").mkdir()
    Path("trap/game.py").write_text(TRAP)
    manifest = run / "run.json"
    stored = json.loads(manifest.read_text())
    for name in ("trap", "./trap", str(Path("trap").resolve())):
        manifest.write_text(json.dumps(stored | {"game": name}))
        refused("report run")
    assert not Path("sprung").exists()


def test_a_run_is_not_replayed_by_other_rules_or_another_game(run, refused):
    assert "for the game 'pig', not 'trawl'" in refused("replay run 0 --game trawl")
    edit("pig/game.py", "die > 1", "die > 2")
    assert "before the code of Pig was changed" in refused("replay run 0 --game pig")


@pytest.mark.parametrize("target", ["my_pig", "my_pig.game", "my_pig.game:Pig"])
def test_a_plug_in_is_found_by_its_name(monkeypatch, target):
    (copy_of(PIG, name="site/my_pig") / "__init__.py").touch()
    (about := Path("site/my_pig-1.0.dist-info")).mkdir()
    (about / "METADATA").write_text("Name: my-pig\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(f"[evenhand.games]\npig = {target}\n")
    monkeypatch.syspath_prepend(Path("site").resolve())
    monkeypatch.setattr(registry, "_folders", {})
    try:
        evenhand.simulate("pig", games=10, seed=1, out="run")
        assert evenhand.open_run("run").games == 10
    finally:
        registry._plug_in.cache_clear()
        for name in ("my_pig", "my_pig.game"):
            sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("game.py", '"""Pig,', '"""Hog,'), ("components.toml", "= 100", "= 99")],
)
def test_a_cluster_would_notice_any_edit(file, old, new):
    folder = str(copy_of(PIG).resolve())
    before = worker.identity(folder)
    edit(Path(folder, file), old, new)
    assert worker.identity(folder) != before


@pytest.mark.parametrize(
    ("typed", "words"),
    [("empty", "has no game.py"), ("./pigs", "no such folder"), ("architecs", "'architects'")],
)
def test_what_is_not_a_game_is_refused(refused, typed, words):
    Path("empty").mkdir()
    assert words in refused("simulate", typed)
