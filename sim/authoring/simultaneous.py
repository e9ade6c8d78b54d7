"""Decisions that all seats make at once.

The seats are asked in turn, and their moves are kept aside, where no field, feature or script can
read them. The author's code gets them all together, once the last seat has chosen.
"""

from evenhand.sim.authoring import hooks
from evenhand.sim.core.records import Rules, State
from evenhand.sim.jit import inlined
from evenhand.sim.jit.bits import has, lowest


@inlined
def choose_at_once(state: State, rules: Rules) -> None:
    """Make the next decision one that every seat makes in secret. `apply_moves` gets the moves."""
    state._waiting = (1 << rules.players) - 1


@inlined
def start_choosing(state: State) -> None:
    """Ask the first seat, if the author's code has just called `choose_at_once`."""
    if state._waiting and not state.over:
        state.seat, state._first_turn = 0, state.turn


@inlined
def choose(state: State, rules: Rules, move: int) -> None:
    """Keep a seat's move. Each seat's choice counts as a turn."""
    state._chosen[state.seat] = move
    state._waiting &= ~(1 << state.seat)
    if state._waiting:
        state.seat = lowest(state._waiting)
        state.turn = state._first_turn + state.seat
        return
    state.seat, state._is_revealing = 0, True
    hooks.apply_moves(state, rules, state._chosen[: rules.players])
    state.turn, state._is_revealing = state._first_turn + rules.players, False
    for seat in range(rules.players):
        state._chosen[seat] = 0


@inlined
def forget_choices(state: State, rules: Rules, viewer: int) -> None:
    """For a search: the other seats choose again, since the viewer cannot know what they chose."""
    if state._waiting:
        for seat in range(rules.players):
            if seat != viewer and not has(state._waiting, seat):
                state._waiting, state._chosen[seat] = state._waiting | 1 << seat, 0
