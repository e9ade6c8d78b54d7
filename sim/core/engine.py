"""What a game's engine must provide. Game-blind compiled code calls only these functions.

A game binds its own functions to them with `implement`, for its own state record. Besides:

- the state has `seat` (whose move it is, from 0), `turn` (from 1) and `over`;
- the rules have `players`;
- a move is an integer, and a move list is a record made by `move_list`.

A game must define those in `REQUIRED`. For any other, the body given here stands in.
"""

from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

import numba
from numba.extending import overload

from evenhand.sim.core.jit import INDEX, INT, PART_OPTIONS, Layout, Record, inlined, record
from evenhand.sim.core.rng import Key

MAX_SEATS = 8
NOT_PICKING = -1


def move_list(most: int) -> Layout:
    """The layout of a list that holds the most moves any decision can have."""
    return record(count=INDEX, list=(INT, most))


@inlined
def add_move(moves: Record, move: int) -> None:
    moves.list[moves.count] = move
    moves.count += 1


# Required.


def set_up(state: Record, rules: Record, dealt: Any, key: Key) -> None:
    """Start a game in which seat i was dealt item `dealt[i]`. All chance follows from `key`.

    The state still holds the game before, so every field must be set.
    """
    raise NotImplementedError


def list_moves(state: Record, rules: Record, moves: Record) -> None:
    """List the open decision's moves: at least one, unless the game is over."""
    raise NotImplementedError


def apply_move(state: Record, rules: Record, move: int) -> None:
    """Play a listed move, and go on to the next decision."""
    raise NotImplementedError


def score(state: Record, rules: Record, seat: int) -> int:
    """The seat's VP if the game ended now."""
    raise NotImplementedError


def add_vp(state: Record, rules: Record, seat: int, vp: int) -> None:
    """Change a seat's score, and nothing else."""
    raise NotImplementedError


def redraw(state: Record, rules: Record, seat: int, key: Key) -> None:
    """Replace all that `seat` cannot know, so that what remains depends only on what it can."""
    raise NotImplementedError


def log_seat(state: Record, rules: Record, seat: int, row: Record) -> None:
    """At the end: fill in the game's own fields of the row, its `vp_` fields among them."""
    raise NotImplementedError


def scripted_move(state: Record, rules: Record, bot: Record, moves: Record) -> int:
    """The move that a bot's script prefers, using only what its seat can know."""
    raise NotImplementedError


# Optional, each by itself.


def tie_break(state: Record, rules: Record, seat: int) -> int:
    """Among equal scores the highest wins; from 0 to 65,535."""
    return 0


def log_game(state: Record, rules: Record, row: Record) -> None:
    """At the end: fill in the game's own fields of the row, and `ending`."""


def restrict(state: Record, rules: Record, bot: Record, moves: Record) -> None:
    """Hold a bot to its restrictions: drop the moves it shuns, but never all of them."""


# For a game in which something is picked: all of these, or none.


def on_offer(state: Record, rules: Record) -> int:
    """The bit set of items in view if the open decision picks one, else `NOT_PICKING`."""
    return NOT_PICKING


def log_pick(state: Record, rules: Record, move: int, row: Record) -> bool:
    """After a move at a pick: fill in the row's `item` and `blind`. False if it took nothing."""
    return False


def in_supply(state: Record, rules: Record) -> int:
    """The bit set of items that could still be picked, in view or not."""
    return 0


def withdraw(state: Record, rules: Record, item: int) -> int:
    """After `set_up`: take a copy of an item from the supply, and return that piece for `grant`."""
    return item


def grant(state: Record, rules: Record, seat: int, piece: int) -> None:
    """Give a seat a withdrawn piece, as a turn begins or straight after `set_up`."""


def arrange_pick(state: Record, rules: Record, item: int, luck: int) -> int:
    """At a pick: swap an item of the supply into view if need be, and return the move taking it.

    `luck` is a large random number, for choosing what it displaces.
    """
    return item


# For a game that a bot can learn: both, or neither. network/features.py says how to list features.


def observe(state: Record, rules: Record, seat: int, seen: Record) -> None:
    """List the features of what a seat can know. It need not be the seat to move."""


def observe_move(state: Record, rules: Record, move: int, seen: Record) -> None:
    """List the features of a legal move: what it is, and what the mover knows it to do at once."""


REQUIRED = (set_up, list_moves, apply_move, score, add_vp, redraw, log_seat, scripted_move)
OPTIONAL = (tie_break, log_game, restrict)
PICKING = (on_offer, log_pick, in_supply, withdraw, grant, arrange_pick)
LEARNING = (observe, observe_move)

Generic = Callable[..., Any]
# By state record, the functions that its game defines.
_bound: dict[Layout, dict[Generic, Any]] = {}


def implement(state: Layout, modules: Sequence[ModuleType]) -> None:
    """Bind a game's compiled functions, for calls whose first argument is its state record.

    Each function above is looked for by its name, in the first of `modules` that has it.
    """
    own = _defined_in(modules)
    if state in _bound:
        if _bound[state] != own:
            raise TypeError("two games have the same state record; rename a field in one of them")
        return
    state_type = numba.from_dtype(state)
    for generic in (*REQUIRED, *OPTIONAL, *PICKING, *LEARNING):
        specific: Any = own.get(generic) or inlined(generic)
        options = PART_OPTIONS | {"forceinline": specific.targetoptions.get("forceinline", False)}
        overload(generic, jit_options=options, strict=False)(_chooser(state_type, specific.py_func))
    _bound[state] = own


def is_defined(state: Layout, generic: Generic) -> bool:
    """Whether a game that is already bound has its own version of a function."""
    return generic in _bound[state]


def modules_of(state: Layout) -> set[str]:
    """Those that define a bound game's functions."""
    return {function.py_func.__module__ for function in _bound[state].values()}


def _defined_in(modules: Sequence[ModuleType]) -> dict[Generic, Any]:
    own: dict[Generic, Any] = {
        generic: getattr(module, generic.__name__)
        for module in reversed(modules)
        for generic in (*REQUIRED, *OPTIONAL, *PICKING, *LEARNING)
        if hasattr(module, generic.__name__)
    }
    needed = [*REQUIRED, *(f for group in (PICKING, LEARNING) if own.keys() & group for f in group)]
    if missing := [generic.__name__ for generic in needed if generic not in own]:
        raise TypeError(f"none of the game's modules defines {', '.join(missing)}")
    if plain := [generic.__name__ for generic in own if not hasattr(own[generic], "py_func")]:
        raise TypeError(f"{', '.join(plain)} must be @inlined or @compiled")
    return own


def _chooser(state_type: Any, function: Any) -> Callable[..., Any]:
    return lambda *argument_types: function if argument_types[0] == state_type else None
