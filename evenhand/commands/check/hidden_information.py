"""Checks that nobody plays by what their seat cannot know."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from evenhand.commands.check.sample import GameSample
from evenhand.sim.base.errors import InputError
from evenhand.sim.core import engine
from evenhand.sim.core.records import FEATURES
from evenhand.sim.driver.kernels import interpreted
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.jit import Record, blank
from evenhand.sim.jit.interpreted import proxy
from evenhand.sim.scenarios.bots import RANDOM
from evenhand.sim.scenarios.scenario import Scenario

# Features are listed uncompiled, so only at so many positions, and for a few moves at each.
_FEATURED_POSITIONS, _FEATURED_MOVES = 60, 4
_REDRAWN_GAMES = 8

Look = Callable[[Record], object]


def _moves(stepper: Stepper, state: Record) -> list[int]:
    stepper.packed.match["state"] = state
    return stepper.moves()


def _choice(stepper: Stepper, streams: Record, state: Record) -> int:
    stepper.packed.match["state"], stepper.packed.match["streams"] = state, streams
    return stepper.decide()


def _features(stepper: Stepper, function: Callable[..., None], of: int, state: Record) -> object:
    seen = blank(FEATURES)
    with np.errstate(over="ignore"):
        listing = interpreted(stepper.scenario.game, function)
        listing(proxy(state.copy()), proxy(stepper.packed.rules), of, proxy(seen))
    return seen["entries"][: seen["count"]].tolist()


def _looks(
    steppers: list[Stepper], state: Record, has_features: bool
) -> Iterator[tuple[str, Look]]:
    """Each, with the name of the function that an author would have written it in."""
    first = steppers[0]
    yield "list_moves", partial(_moves, first)
    for stepper in steppers:
        yield "script", partial(_choice, stepper, stepper.packed.match["streams"].copy())
    if has_features and first.scenario.game.learning.fields:
        yield "observe", partial(_features, first, engine.observe, int(state["seat"]))
        for move in _moves(first, state)[:_FEATURED_MOVES]:
            yield "observe_move", partial(_features, first, engine.observe_move, move)


def _redrawn(stepper: Stepper, rules: Record, state: Record, key: int) -> Record:
    stepper.packed.match["state"] = state
    stepper.redraw(key, rules)
    return stepper.state.copy()


def _ways(table: Scenario) -> list[Record]:
    return table.game.checks.ways_to_redraw(table.rules.model, table.redrawing_rules)


def _leak(sample: GameSample, name: str, look: Look, state: Record, world: Record) -> InputError:
    """Name the field whose change alone makes the difference."""
    usual = look(state)
    for field in state.dtype.names:
        mixed = state.copy()
        mixed[field] = world[field]
        if look(mixed) != usual:
            return sample.game.checks.blame_for_leak(name, field)
    return sample.game.checks.blame(name, f"{name} depends on something that its seat cannot see")


def nothing_hidden_is_used(sample: GameSample) -> None:
    """Legal moves, bots and features depend on nothing that is hidden from the seat to move."""
    every = max(1, sum(len(states) for _, states in sample.positions) // _FEATURED_POSITIONS)
    for table, states in sample.positions:
        bots = sample.bots if table.bots == [RANDOM] else table.bots
        steppers = [Stepper(replace(table, bots=[bot]), 0) for bot in bots]
        ways = _ways(table)
        for key, state in enumerate(states):
            for world in [_redrawn(steppers[0], rules, state, key) for rules in ways]:
                for name, look in _looks(steppers, state, key % every == 0):
                    if look(state) != look(world):
                        raise _leak(sample, name, look, state, world)


def all_hidden_is_redrawn(sample: GameSample) -> None:
    """Search is left with nothing that is hidden from its seat."""
    changed: defaultdict[int, set[str]] = defaultdict(set)
    for table, states in sample.positions:
        stepper = Stepper(table, 0)
        for way, rules in enumerate(_ways(table)):
            for key, state in enumerate(states):
                world = _redrawn(stepper, rules, state, key)
                changed[way].update(f for f in state.dtype.names if np.any(state[f] != world[f]))
    for field in sorted(set().union(*changed.values()) - changed[0]):
        cause = f"redraw never changes state.{field}, so search would see it; deal it again too"
        raise sample.game.checks.blame("redraw", cause)


def redrawn_games_end(sample: GameSample) -> None:
    """A game can be played on after all that is hidden is dealt again, as search does."""
    for table, states in sample.positions:
        stepper, is_luck_redrawn = Stepper(table, 0), False
        for key, state in enumerate(states[:: max(1, len(states) // _REDRAWN_GAMES)]):
            stepper.packed.match["state"] = state
            try:
                stepper.redraw(key)
                is_luck_redrawn |= stepper.state != state
                while not stepper.state["over"]:
                    stepper.apply(stepper.decide())
            except InputError as error:
                hint = "after hidden fields were dealt again; a `redraw` of your own can do that"
                raise InputError(f"{error}, {hint} properly") from error
        sample.require(is_luck_redrawn or not states, "redraw changes nothing", table)
