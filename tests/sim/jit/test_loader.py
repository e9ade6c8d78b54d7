"""The compile cache, tried on a unit that compiles in no time."""

import errno

import pytest
from numba.core import event

from evenhand.sim.base import cache
from evenhand.sim.core import outcome, rng
from evenhand.sim.driver import precompiling
from evenhand.sim.driver.units import CARDS, ENGINE, NETWORK, UNITS, loader_for
from evenhand.sim.jit import Record, compiled, fingerprint
from evenhand.sim.jit.linking import Program
from evenhand.sim.jit.loader import Loader, Unit
from tests.authoring.making import DUEL, PIG, copy_of, edit
from tests.support import scenario

FACTOR = 2


@compiled
def multiply(number: int) -> int:
    return FACTOR * number


@pytest.fixture
def fresh(monkeypatch, tmp_path):
    """Calls `multiply` as a new process would."""
    monkeypatch.setenv(cache.CACHE_VARIABLE, str(tmp_path / "cache"))

    def call():
        with event.install_recorder("numba:compile") as compiles:
            loader = Loader("test", Program({}), {})
            assert loader.entry_point(Unit("tiny", (multiply,)), multiply)(21) == 21 * FACTOR
        return "compiled" if compiles.buffer else "cached"

    return call


def path_of(game, unit=ENGINE):
    played = scenario(2, "random", game=game)
    return loader_for(played.game, played.pack_rules().dtype).cache_file(unit)


def test_a_changed_constant_recompiles(fresh, monkeypatch):
    assert [fresh(), fresh()] == ["compiled", "cached"]
    monkeypatch.setitem(globals(), "FACTOR", 3)
    assert fresh() == "compiled"


def test_a_changed_annotation_recompiles(monkeypatch):
    before = path_of("trawl")
    monkeypatch.setitem(outcome.winners.__annotations__, "rules", Record)
    assert path_of("trawl") != before


@pytest.mark.parametrize(
    ("file", "old", "new", "recompiles"),
    [
        ("game.py", "die > 1", "die > 2", True),
        ("game.py", "ROLL = 0\n    HOLD = 1", "ROLL = 1\n    HOLD = 0", True),
        ("game.py", '"""Every field', '# A comment.\n    """Each field', False),
        ("game.py", "the total at which it holds", "when it stops", False),
        ("game.py", "    players = 2\n", '    players = 2\n    title = "Hog"\n', False),
        ("components.toml", "= 100", "= 50", False),
    ],
)
def test_editing_rules_recompiles_but_not_words_or_numbers(file, old, new, recompiles):
    before = path_of(folder := copy_of(PIG))
    edit(folder / file, old, new)
    assert (path_of(folder) != before) == recompiles


def test_a_copy_in_another_place_shares_the_compiled_code():
    assert path_of(copy_of(PIG), NETWORK) == path_of(PIG, NETWORK)


def test_editing_the_core_or_the_compiler_recompiles(monkeypatch):
    paths = {path_of("architects")}
    monkeypatch.setattr(rng.below, "__code__", rng.next_key.__code__)
    paths.add(path_of("architects"))
    monkeypatch.setattr(fingerprint, "compiler_digest", lambda: "edited")
    assert len({*paths, path_of("architects")}) == 3


@pytest.mark.parametrize(
    "damaged", [lambda code: code[:40], lambda code: code.replace(b"multiply", b"multiplx", 1)]
)
def test_damaged_machine_code_is_replaced_and_not_run(fresh, tmp_path, damaged):
    fresh()
    (path,) = (tmp_path / "cache").rglob("*.code")
    path.write_bytes(damaged(path.read_bytes()))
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


def test_a_helper_compiles_all_that_the_game_needs_but_the_engine(monkeypatch, tmp_path):
    helpers, played = [], scenario(2, "standard", game=DUEL)
    monkeypatch.setenv(cache.CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(precompiling.atexit, "register", lambda _, helper: helpers.append(helper))
    precompiling.compile_ahead(played)
    assert [helper.wait() for helper in helpers] == [0]
    assert [unit for unit in UNITS if not path_of(DUEL, unit).exists()] == [ENGINE, CARDS]
