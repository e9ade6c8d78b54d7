"""The functions that an author writes, found by these names. `set_up` and `list_moves` are
required, and so is a way to apply moves. For the others, the body here is the default.
"""

from typing import Any

from evenhand.sim.core.engine import NOT_PICKING
from evenhand.sim.core.records import Bot, Moves, Rules, State
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.linking import AnyFunction


def set_up(state: State, rules: Rules) -> None:
    """Start a game. Every field is 0, and the first seat is to move."""


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    """Add each legal move of the seat to move: at least one."""


@inlined
def apply_move(state: State, rules: Rules, move: int) -> None:
    """Play a move, and go on to the next decision or set `state.over`."""
    raise RuntimeError(
        "apply_moves must end the game or call choose_at_once, or else write apply_move"
    )


@inlined
def apply_moves(state: State, rules: Rules, moves: Any) -> None:
    """After `choose_at_once`: play each seat's move, `moves[seat]`, and go on as `apply_move`."""


@inlined
def tie_break(state: State, rules: Rules, seat: int) -> int:
    """Among equal scores the highest wins."""
    return 0


@inlined
def script(state: State, rules: Rules, bot: Bot, moves: Any) -> int:
    """The move that `standard` makes, from the list of legal ones."""
    return int(moves[0])


@inlined
def redraw(state: State, rules: Rules, seat: int) -> None:
    """Deal again all that the seat cannot see, where that takes more than a shuffle."""


@inlined
def observe(state: State, rules: Rules, seat: int, seen: Record) -> None:
    """Fill in the game's `features`, from what the seat can see."""


@inlined
def observe_move(state: State, rules: Rules, move: int, seen: Record) -> None:
    """Fill in the game's `move_features`, from what the seat to move can see."""


# For a game in which move n picks item n: all of these. A game with `takes` may have the last two.


@inlined
def on_offer(state: State, rules: Rules) -> int:
    """The set of items in view if the open decision picks one, else `NONE`."""
    return NOT_PICKING


@inlined
def withdraw(state: State, rules: Rules, item: int) -> None:
    """Take an item out of the supply."""


@inlined
def grant(state: State, rules: Rules, seat: int, item: int) -> None:
    """Give a seat an item that was withdrawn."""


GRANTING: tuple[AnyFunction, ...] = (withdraw, grant)
PICKING = (on_offer, *GRANTING)
_OPTIONAL: tuple[AnyFunction, ...] = (tie_break, script, redraw, observe, observe_move)
ALL: tuple[AnyFunction, ...] = (set_up, list_moves, apply_move, *_OPTIONAL, *PICKING)
