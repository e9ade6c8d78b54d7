"""The compile cache, tried on a kernel that compiles in no time."""

import errno
import shutil

import pytest
from numba.core import event

from evenhand.sim.driver import cache, kernels
from evenhand.sim.games.architects.game import Architects


def double(number):
    return 2 * number


@pytest.fixture
def fresh(monkeypatch, tmp_path):
    """Calls `double` as a new process would. The game's sources are one editable file."""
    source = tmp_path / "game" / "rules.py"
    source.parent.mkdir()
    source.write_text("first")
    monkeypatch.setattr(cache, "compiled_sources", lambda _: {"rules": source.read_bytes()})
    monkeypatch.setenv(cache.CACHE_VARIABLE, str(tmp_path / "cache"))

    def call():
        monkeypatch.setattr(kernels, "_ready", {})
        with event.install_recorder("numba:compile") as compiles:
            assert kernels.call(Architects(), double, 21) == 42
        return "compiled" if compiles.buffer else "cached"

    return call


def test_any_change_to_a_games_sources_recompiles(fresh, tmp_path):
    assert [fresh(), fresh()] == ["compiled", "cached"]
    (tmp_path / "game" / "rules.py").write_text("second")
    assert fresh() == "compiled"


def test_all_that_an_engine_imports_is_hashed_but_not_its_words():
    hashed = {name.partition("architects.")[2] for name in cache.compiled_sources(Architects())}
    assert {"turn", "layout", "tally", "bots.planner", "features.slots"} <= hashed
    assert not {"narration", "drawing", "describing", "game"} & hashed


def test_editing_a_file_of_the_core_changes_the_cache_folder(monkeypatch, tmp_path):
    before = cache.cache_folder(Architects())
    monkeypatch.setattr(cache, "CORE", shutil.copytree(cache.CORE, tmp_path / "elsewhere"))
    assert cache.cache_folder(Architects()) == before
    loop = tmp_path / "elsewhere" / "play.py"
    loop.write_text(loop.read_text() + "# edited")
    assert cache.cache_folder(Architects()) != before


def test_a_damaged_cache_is_replaced(fresh, tmp_path):
    fresh()
    (path,) = (tmp_path / "cache").rglob("*.code")
    path.write_bytes(path.read_bytes()[:40])
    assert [fresh(), fresh()] == ["compiled", "cached"]


def test_machine_code_that_was_damaged_in_place_is_not_run(fresh, tmp_path):
    fresh()
    (path,) = (tmp_path / "cache").rglob("*.code")
    path.write_bytes(path.read_bytes().replace(b"double", b"dooble", 1))
    assert [fresh(), fresh()] == ["compiled", "cached"]


def test_with_a_full_cache_it_compiles_once_and_goes_on(fresh, monkeypatch):
    def no_space(*_):
        saves.append(1)
        raise OSError(errno.ENOSPC, "No space left on device")

    saves = []
    monkeypatch.setattr(cache, "write_bytes", no_space)
    assert (fresh(), saves) == ("compiled", [1])


def test_with_nowhere_to_write_it_compiles_and_goes_on(fresh, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert [fresh(), fresh()] == ["compiled", "compiled"]
