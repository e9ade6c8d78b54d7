"""The score, and the tie-break."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.jit import inlined
from evenhand.sim.jit.bits import size_of


@inlined
def cat_vp(state: State, rules: Rules, seat: int) -> int:
    return rules.cat_vp * (state.cat == seat)


@inlined
def score(state: State, rules: Rules, seat: int) -> int:
    return state.seats[seat].vp + cat_vp(state, rules, seat)


@inlined
def tie_break(state: State, rules: Rules, seat: int) -> int:
    return size_of(state.seats[seat].built)
