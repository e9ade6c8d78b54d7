"""Who wins: the highest score, then the game's tie-break, then equal shares."""

from evenhand.sim.core import engine
from evenhand.sim.core.records import Rules, State
from evenhand.sim.jit import inlined
from evenhand.sim.jit.bits import has, size_of

TIE_BREAKS = 1 << 16


@inlined
def _standing(state: State, rules: Rules, seat: int) -> int:
    return engine.score(state, rules, seat) * TIE_BREAKS + engine.tie_break(state, rules, seat)


@inlined
def winners(state: State, rules: Rules) -> int:
    """The bit set of seats that share the win."""
    best, leaders = -(1 << 62), 0
    for seat in range(rules.players):
        standing = _standing(state, rules, seat)
        leaders = 0 if standing > best else leaders
        best = max(best, standing)
        leaders |= int(standing == best) << seat
    return leaders


@inlined
def win_share(state: State, rules: Rules, seat: int) -> float:
    leaders = winners(state, rules)
    share: float = has(leaders, seat) / size_of(leaders)
    return share
