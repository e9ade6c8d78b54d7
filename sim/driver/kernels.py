"""Call the game-blind entry points for one game: compiled, or else as they are written."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import numba
import numpy as np

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import listed
from evenhand.sim.core.network.choosing import learned_move
from evenhand.sim.core.network.practice import practise
from evenhand.sim.driver import loader as machine
from evenhand.sim.driver.halting import haltable
from evenhand.sim.driver.units import NETWORK, UNIT_OF, Unit
from evenhand.sim.game import GameSpec
from evenhand.sim.game.faults import play_error
from evenhand.sim.jit.interpreted import live
from evenhand.sim.jit.linking import Generic, Linker
from evenhand.sim.scenarios.scenario import Packed, Scenario
from evenhand.sim.schema.keys import toml_text

_uncompiled = ContextVar("uncompiled", default=False)
# How long to look for the line of a fault. Search is very slow uncompiled.
_LOOKING_SECONDS = 20
_MOST_CHANGES = 3


def is_uncompiled() -> bool:
    return bool(numba.config.DISABLE_JIT or _uncompiled.get())


@contextmanager
def uncompiled() -> Iterator[None]:
    """Within it, on this thread, games are played by the interpreter."""
    token = _uncompiled.set(True)
    try:
        yield
    finally:
        _uncompiled.reset(token)


@cache
def _linked(game: GameSpec, function: Generic, is_debugging: bool) -> Any:
    return Linker(game.rules.program, None if is_debugging else lambda copy, _: copy).link(function)


def interpreted(game: GameSpec, function: Generic) -> Any:
    """An author's prints and breakpoints only run if they asked for uncompiled code."""
    return _linked(game, function, bool(numba.config.DISABLE_JIT))


def _arguments(function: Generic, packed: Packed, further: tuple[Any, ...]) -> tuple[Any, ...]:
    """Practice goes round several tables, which are the arrays of these records."""
    match, rules, bots, batch = packed
    leading = (match, rules.base, bots, batch.base) if function is practise else packed
    return (*leading, *further)


def _error(scenario: Scenario, error: Exception, number: int) -> InputError:
    changes = [f"{key}={toml_text(value)}" for key, value in scenario.rules.changes().items()]
    shown = [*changes[:_MOST_CHANGES], *["other changes"] * (len(changes) > _MOST_CHANGES)]
    where = f"in game {number} at {scenario.players} players"
    return play_error(scenario.game, error, where + f", with {listed(shown)}" * bool(shown))


def _interpret(
    scenario: Scenario, function: Generic, packed: Packed, further: tuple[Any, ...]
) -> int:
    game = scenario.game
    packed.match["learned_move"] = id(interpreted(game, learned_move))
    try:
        with np.errstate(over="ignore"):
            arguments = live(_arguments(function, packed, further))
            return int(interpreted(game, function)(*arguments) or 0)
    except Exception as error:
        raise _error(scenario, error, int(packed.match["number"])) from error
    finally:
        packed.match["learned_move"] = 0


def _retrace(
    scenario: Scenario, function: Generic, packed: Packed, further: tuple[Any, ...]
) -> None:
    """Play the game that failed again uncompiled, which raises an error that knows its line."""
    batches = packed.batch.base
    batches["first"], batches["count"] = packed.match["number"], 1
    timer = threading.Timer(_LOOKING_SECONDS, packed.match.__setitem__, ("halt", True))
    timer.start()
    try:
        _interpret(scenario, function, packed, further)
    finally:
        timer.cancel()


def play(
    scenario: Scenario, function: Generic, packed: Packed, *further: Any, unit: Unit | None = None
) -> int:
    """Run an entry point that plays games. It raises `Halted` if its job is halted."""
    game, match, layout = scenario.game, packed.match, packed.rules.dtype
    if is_uncompiled():
        with haltable(match):
            return _interpret(scenario, function, packed, further)
    call = machine.entry(game, layout, unit or UNIT_OF[function], function)
    if not match["learned_move"] and packed.bots["network"].any():
        match["learned_move"] = machine.load(game, layout, NETWORK).address_of(learned_move)
    try:
        with haltable(match):
            return call(*_arguments(function, packed, further))
    except machine.Fault as fault:
        number = int(match["number"])
        _retrace(scenario, function, packed, further)
        raise _error(scenario, fault, number) from None
