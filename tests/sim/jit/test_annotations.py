"""Types and aliasing come from annotations, and a parameter's name means nothing."""

from typing import Annotated, Any

import numpy as np
import pytest

from evenhand.sim.base.cache import CACHE_VARIABLE
from evenhand.sim.driver.playing import play_games
from evenhand.sim.jit import INT, Holds, Record, blank, codegen, compiled, record
from evenhand.sim.jit.annotations import noalias_parameters, proven_noalias, signature_of
from evenhand.sim.jit.linking import Program
from evenhand.sim.jit.loader import Loader, Unit
from tests.authoring.making import small_game
from tests.support import scenario

CELL = record(value=INT)
BOX = record(cells=(CELL, 2), numbers=(INT, 2))
Cell = Annotated[Record, Holds(CELL)]
LoneCell = Annotated[Record, Holds(CELL, noalias=True)]
LoneBox = Annotated[Record, Holds(BOX, noalias=True)]


# Each writes 1, then 2 to the same place by way of its other parameter, and reads that place.


@compiled
def same_record(cell: LoneCell, other: Cell) -> int:
    cell.value = 1
    other.value = 2
    return cell.value


@compiled
def part_of_it(box: LoneBox, cell: Cell) -> int:
    box.cells[0].value = 1
    cell.value = 2
    return box.cells[0].value


@compiled
def around_it(cell: LoneCell, box: Annotated[Record, Holds(BOX)]) -> int:
    cell.value = 1
    box.cells[0].value = 2
    return cell.value


@compiled
def numbers_in_it(box: LoneBox, numbers: Annotated[Any, Holds(INT, axes=1)]) -> int:
    box.numbers[0] = 1
    numbers[0] = 2
    return box.numbers[0]


@compiled
def array_in_a_tuple(cell: LoneCell, pair: tuple[int, Annotated[Any, Holds(CELL, axes=1)]]) -> int:
    cell.value = 1
    pair[1][0].value = 2
    return cell.value


@compiled
def names_of_the_engine(moves: Cell, seen: Cell) -> int:
    moves.value = 1
    seen.value = 2
    return moves.value


ALIASED = {
    same_record: lambda box: (box["cells"][0], box["cells"][0]),
    part_of_it: lambda box: (box, box["cells"][0]),
    around_it: lambda box: (box["cells"][0], box),
    numbers_in_it: lambda box: (box, box["numbers"]),
    array_in_a_tuple: lambda box: (box["cells"][0], (0, box["cells"])),
}


@pytest.fixture
def run(monkeypatch, tmp_path):
    def compile_and_call(function, *arguments):
        monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
        loader = Loader("test", Program({}), {})
        return loader.entry_point(Unit("tiny", (function,)), function)(*arguments)

    return compile_and_call


@pytest.mark.parametrize("function", ALIASED)
def test_an_aliased_call_is_safe_though_it_asks_for_noalias(run, function):
    assert run(function, *ALIASED[function](blank(BOX))) == 2


@pytest.mark.parametrize("function", ALIASED)
def test_without_the_proof_that_call_would_read_a_stale_value(run, monkeypatch, function):
    monkeypatch.setattr(codegen, "proven_noalias", lambda own, _: noalias_parameters(own))
    assert run(function, *ALIASED[function](blank(BOX))) == 1


def test_a_name_promises_nothing(run):
    cell = blank(CELL)
    assert run(names_of_the_engine, cell, cell) == 2


def test_noalias_is_granted_beside_records_that_cannot_overlap():
    def function(box: LoneBox, rival: Annotated[Record, Holds("rival")], count: int) -> None: ...

    types = signature_of(function, {"rival": record(cell=CELL)}).args
    assert proven_noalias(function, types) == ["box"]


def test_an_entry_point_whose_annotation_gives_no_type_is_refused():
    def function(state: Record) -> None: ...

    with pytest.raises(TypeError, match="gives no type"):
        signature_of(function, {})


@pytest.mark.parametrize("annotation", ["", ": Record"])
def test_an_author_can_pass_one_value_twice_under_any_names(annotation):
    top = f"""
def move_card(moves{annotation}, seen{annotation}, bot{annotation}, hand{annotation}):
    moves.vp[0] = 1
    seen.vp[0] += 10
    bot[0] += 100
    hand[0] += 1000
    return moves.vp[0]
"""
    move = "state.vp[1] = move_card(state, state, state.vp, state.vp)"
    game = small_game(top=top, apply_move=move)
    seats = play_games(scenario(2, "random", game=game), range(1)).seats
    assert np.array_equal(seats["score"], [1111, 1111])
