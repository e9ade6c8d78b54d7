"""The pieces in which a game is compiled. Each is compiled once, and others call into it.

A function's signature follows from the names of its parameters.
"""

import inspect
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np

from evenhand.sim.core import dealing, engine, experiments, play, records, restricting, stepping
from evenhand.sim.core.network import advice, choosing, layers, practice, trace
from evenhand.sim.game import GameSpec
from evenhand.sim.jit import Layout
from evenhand.sim.jit.linking import Generic


@dataclass(frozen=True, eq=False)
class Unit:
    name: str
    exports: tuple[Generic, ...]
    needs: tuple["Unit", ...] = ()

    @property
    def imports(self) -> list[Generic]:
        return [function for unit in self.needs for function in unit.exports]


def _rows(layout: Any, axes: int = 1) -> Any:
    return numba.types.Array(numba.from_dtype(np.dtype(layout)), axes, "C")


ENGINE = Unit(
    "engine",
    (
        play.play_batch,
        play.play_until,
        play.choose,
        play.log_result,
        dealing.begin,
        restricting.restrict,
        engine.list_moves,
        engine.apply_move,
        engine.score,
        engine.redraw,
        engine.withdraw,
        engine.grant,
    ),
)
STEPS = Unit("steps", (stepping.step, experiments.branch_batch), (ENGINE,))
NETWORK = Unit(
    "network",
    (
        choosing.learned_move,
        choosing.favourite,
        choosing.play_on,
        layers.notice,
        layers.add_up,
        layers.logit_of,
    ),
    (ENGINE,),
)
ADVICE = Unit(
    "advice", (advice.consult, advice.weigh_moves, advice.follow_games), (ENGINE, NETWORK)
)
LEARNER = Unit("learner", (practice.practise,), (ENGINE, NETWORK))
UNITS = (ENGINE, STEPS, NETWORK, ADVICE, LEARNER)
UNIT_OF = {function: unit for unit in UNITS for function in unit.exports}

_RESULTS = {None: numba.void, int: numba.int64}


def _kinds(game: GameSpec, rules: Layout) -> dict[str, Any]:
    """Any other parameter is a whole number."""
    single = {
        "match": records.match_layout(game.rules.state_layout, game.rules.moves_layout),
        "state": game.rules.state_layout,
        "rules": rules,
        "bot": game.bots.layout,
        "moves": game.rules.moves_layout,
        "batch": records.BATCH,
        "view": records.VIEW,
        "seen": records.FEATURES,
        "design": experiments.DESIGN,
        "lesson": trace.LESSON,
        "trace": trace.TRACE,
        "key": np.dtype(np.uint64),
    }
    floats, reals = _rows(np.float32, 2), _rows(float)
    student = floats, _rows(np.int16, 2), floats, reals, reals
    return {name: numba.from_dtype(layout) for name, layout in single.items()} | {
        "bots": _rows(game.bots.layout),
        "rulebooks": _rows(rules),
        "batches": _rows(records.BATCH),
        "logs": numba.types.Tuple(
            [*map(_rows, (game.logs.game_row, game.logs.seat_row, records.PICK_ROW))]
        ),
        "student": numba.types.NamedTuple(student, trace.Student),
        "tried": _rows(np.int64),
        **dict.fromkeys(["logits", "chances"], reals),
        **dict.fromkeys(["shares", "table"], _rows(float, 2)),
        "courses": _rows(float, 3),
    }


def signatures(game: GameSpec, rules: Layout, functions: Iterable[Generic]) -> dict[Generic, Any]:
    kinds = _kinds(game, rules)

    def signature(function: Generic) -> Any:
        declared = inspect.signature(function)
        operands = (kinds.get(name, numba.int64) for name in declared.parameters)
        return _RESULTS[declared.return_annotation](*operands)

    return {function: signature(function) for function in functions}
