"""What a game's engine must provide. Game-blind compiled code calls only these functions.

`implement` and jit/linking.py replace them with a game's own functions. In every game:

- the state has `seat` (whose move it is, from 0), `turn` (from 1) and `over`;
- the rules have `players`;
- a move is an integer, and a move list is a record made by `move_list`.

A game must define the functions in `REQUIRED`. For any other, the body given here is the default.
"""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

from evenhand.sim.core.records import Bot, Features, Moves, Rules, State
from evenhand.sim.core.rng import Key
from evenhand.sim.jit import INDEX, INT, Layout, Record, inlined, record
from evenhand.sim.jit.linking import Program

NOT_PICKING = -1


def move_list(most: int) -> Layout:
    """The layout of a list that holds the most moves any decision can have."""
    return record(count=INDEX, list=(INT, most))


@inlined
def add_move(moves: Moves, move: int) -> None:
    moves.list[moves.count] = move
    moves.count += 1


@inlined
def add_if(moves: Moves, move: int, is_legal: bool) -> None:
    """Add the move if it is legal, without a branch to mispredict. The list needs a spare place."""
    moves.list[moves.count] = move
    moves.count += is_legal


# Required.


def set_up(state: State, rules: Rules, dealt: Any, key: Key) -> None:
    """Start a game in which seat i was dealt item `dealt[i]`. All chance follows from `key`.

    The state still holds the previous game, so every field must be set.
    """
    raise NotImplementedError


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    """List the open decision's moves: at least one, unless the game is over."""
    raise NotImplementedError


def apply_move(state: State, rules: Rules, move: int) -> None:
    """Play a listed move, and go on to the next decision."""
    raise NotImplementedError


def score(state: State, rules: Rules, seat: int) -> int:
    """The seat's VP if the game ended now."""
    raise NotImplementedError


def add_vp(state: State, rules: Rules, seat: int, vp: int) -> None:
    """Change a seat's score, and nothing else."""
    raise NotImplementedError


def redraw(state: State, rules: Rules, seat: int, key: Key) -> None:
    """Draw anew all that `seat` cannot know, so that the state depends only on what it knows."""
    raise NotImplementedError


def log_seat(state: State, rules: Rules, seat: int, row: Record) -> None:
    """Fill in the game's own fields of a seat's final log row, including the `vp_` fields."""
    raise NotImplementedError


def scripted_move(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    """The move that a bot's script prefers, using only what its seat can know."""
    raise NotImplementedError


# Optional. A game may define any of these without the others.


@inlined
def tie_break(state: State, rules: Rules, seat: int) -> int:
    """A number from 0 to 65,535. Among seats with equal scores, the highest wins."""
    return 0


@inlined
def log_game(state: State, rules: Rules, row: Record) -> None:
    """Fill in `ending` and the game's own fields of a finished game's log row."""


@inlined
def counts_turns() -> bool:
    """Whether `log_seat` fills in `turns`, which spares the loop from counting them."""
    return False


@inlined
def blindfold(state: State, rules: Rules, bot: Bot) -> None:
    """Hide what a restricted bot may not look at, before it decides."""


@inlined
def shuns(state: State, rules: Rules, bot: Bot, move: int) -> bool:
    """Whether a bot's restrictions forbid a move. They are ignored if they forbid every move."""
    return False


# For a game in which something is picked: all of these, or none.


@inlined
def on_offer(state: State, rules: Rules) -> int:
    """The bit set of items in view if the open decision picks one, else `NOT_PICKING`."""
    return NOT_PICKING


@inlined
def picked_by(state: State, rules: Rules, move: int) -> int:
    """The item in view that a legal move picks, else `NOT_PICKING`."""
    return NOT_PICKING


@inlined
def log_pick(state: State, rules: Rules, move: int, row: Record) -> bool:
    """Fill in a pick's `item` and `blind` after its move. Return False if it took nothing."""
    return False


@inlined
def in_supply(state: State, rules: Rules) -> int:
    """The bit set of items that could still be picked, in view or not."""
    return 0


@inlined
def withdraw(state: State, rules: Rules, item: int) -> int:
    """Take a copy of an item from the supply after `set_up`, and return that piece for `grant`."""
    return item


@inlined
def grant(state: State, rules: Rules, seat: int, piece: int) -> None:
    """Give a seat a withdrawn piece, as a turn begins or straight after `set_up`."""


@inlined
def arrange_pick(state: State, rules: Rules, item: int, luck: int) -> int:
    """Return the move that picks a supply item, after swapping the item into view if need be.

    `luck` is a large random number, for choosing which item it displaces.
    """
    return item


# For a game that a bot can learn: both, or neither. network/features.py says how to list features.


@inlined
def observe(state: State, rules: Rules, seat: int, seen: Features) -> None:
    """List the features of what a seat can know. It need not be the seat to move."""


@inlined
def observe_move(state: State, rules: Rules, move: int, seen: Features) -> None:
    """List the features of a legal move: what it is, and what the mover knows it to do at once."""


REQUIRED = (set_up, list_moves, apply_move, score, add_vp, redraw, log_seat, scripted_move)
OPTIONAL = (tie_break, log_game, counts_turns, blindfold, shuns)
PICKING = (on_offer, picked_by, log_pick, in_supply, withdraw, grant, arrange_pick)
LEARNING = (observe, observe_move)


def implement(modules: Sequence[ModuleType]) -> Program:
    """Link each function above to the one of its name in the first of `modules` that has one."""
    own = {
        generic: getattr(module, generic.__name__)
        for module in reversed(modules)
        for generic in (*REQUIRED, *OPTIONAL, *PICKING, *LEARNING)
        if hasattr(module, generic.__name__)
    }
    needed = [*REQUIRED, *(f for group in (PICKING, LEARNING) if own.keys() & group for f in group)]
    if missing := [generic.__name__ for generic in needed if generic not in own]:
        raise TypeError(f"none of the game's modules defines {', '.join(missing)}")
    return Program(own)
