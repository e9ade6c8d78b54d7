"""Call a function of sim/core for one game: as machine code, or else as the Python that it is."""

import threading
from functools import cache
from typing import Any

import numpy as np

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import listed
from evenhand.sim.core.network.policy import learned_move
from evenhand.sim.core.search import searched_move
from evenhand.sim.driver.halting import haltable
from evenhand.sim.driver.units import UNIT_OF, loader_for
from evenhand.sim.game import GameSpec
from evenhand.sim.game.faults import compile_error, play_error
from evenhand.sim.jit.codegen import CompileError
from evenhand.sim.jit.interpreted import is_jit_disabled, proxy
from evenhand.sim.jit.linking import AnyFunction, Linker
from evenhand.sim.jit.loader import CompiledCodeError, Unit
from evenhand.sim.scenarios.scenario import Packed, Scenario
from evenhand.sim.schema.keys import toml_text

# How long to look for the line of an error. Search is very slow uncompiled.
_LOOKING_SECONDS = 20
_MOST_CHANGES = 3
# What the game loop calls by address, by the field of a bot that needs it.
_BY_ADDRESS = {"network": learned_move, "budget": searched_move}


@cache
def _linked(game: GameSpec, function: AnyFunction, is_debugging: bool) -> Any:
    return Linker(game.rules.program, None if is_debugging else lambda copy, _: copy).link(function)


def interpreted(game: GameSpec, function: AnyFunction) -> Any:
    """A function linked to run as Python. Prints and breakpoints need NUMBA_DISABLE_JIT."""
    return _linked(game, function, is_jit_disabled())


def _error(scenario: Scenario, error: Exception, number: int) -> InputError:
    changes = [f"{key}={toml_text(value)}" for key, value in scenario.rules.changes().items()]
    if len(changes) > _MOST_CHANGES:
        changes[_MOST_CHANGES:] = ["other changes"]
    where = f"in game {number} at {scenario.players} players"
    if changes:
        where += f", with {listed(changes)}"
    return play_error(scenario.game, error, where)


def _interpret(
    scenario: Scenario, packed: Packed, function: AnyFunction, arguments: tuple[Any, ...]
) -> int:
    for each in _BY_ADDRESS.values():
        packed.match[each.__name__] = id(interpreted(scenario.game, each))
    try:
        with np.errstate(over="ignore"):
            return int(interpreted(scenario.game, function)(*proxy(arguments)) or 0)
    except Exception as error:
        raise _error(scenario, error, int(packed.match["number"])) from error
    finally:
        for each in _BY_ADDRESS.values():
            packed.match[each.__name__] = 0


def _find_line(
    scenario: Scenario, packed: Packed, function: AnyFunction, arguments: tuple[Any, ...]
) -> None:
    """Play the game that failed again uncompiled, which raises an error that knows its line."""
    packed.batch["first"], packed.batch["count"] = packed.match["number"], 1
    timer = threading.Timer(_LOOKING_SECONDS, packed.match.__setitem__, ("halt", True))
    timer.start()
    try:
        _interpret(scenario, packed, function, arguments)
    finally:
        timer.cancel()


def call(
    scenario: Scenario,
    packed: Packed,
    function: AnyFunction,
    *arguments: Any,
    unit: Unit | None = None,
    uncompiled: bool = False,
) -> int:
    """Call an export of `unit`, by default one of `UNITS`, to work on `packed`.

    It raises `Halted` if its job is halted.
    """
    match = packed.match
    if uncompiled or is_jit_disabled():
        with haltable(match):
            return _interpret(scenario, packed, function, arguments)
    loader = loader_for(scenario.game, packed.rules.dtype)
    try:
        entry_point = loader.entry_point(unit or UNIT_OF[function], function)
        for field, each in _BY_ADDRESS.items():
            if not match[each.__name__] and np.count_nonzero(packed.bots[field]):
                match[each.__name__] = loader.address_of(UNIT_OF[each], each)
        with haltable(match):
            return entry_point(*arguments)
    except CompileError as error:
        raise compile_error(scenario.game, error) from None
    except CompiledCodeError as error:
        number = int(match["number"])
        _find_line(scenario, packed, function, arguments)
        raise _error(scenario, error, number) from None
