"""The score, and the tie-break."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.jit import inlined
from evenhand.sim.jit.bits import size_of


@inlined
def cat_vp(state: State, rules: Rules, seat: int) -> int:
    vp: int = rules.cat_vp * (state.cat == seat)
    return vp


@inlined
def score(state: State, rules: Rules, seat: int) -> int:
    vp: int = state.seats[seat].vp
    return vp + cat_vp(state, rules, seat)


@inlined
def tie_break(state: State, rules: Rules, seat: int) -> int:
    stages: int = size_of(state.seats[seat].built)
    return stages
