"""Who sits where, and what a seat can see."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.constants import CENTRE, NO_CARD, Reach
from evenhand.sim.jit import inlined
from evenhand.sim.jit.bits import has


@inlined
def seat_after(rules: Rules, seat: int) -> int:
    return rules.seat_after[seat] + 0


@inlined
def seat_before(rules: Rules, seat: int) -> int:
    return rules.seat_before[seat] + 0


@inlined
def rivals_of(rules: Rules, seat: int) -> int:
    return (1 << rules.players) - 1 - (1 << seat)


@inlined
def left_deck(state: State) -> int:
    return state.seat + 0


@inlined
def right_deck(state: State, rules: Rules) -> int:
    return seat_before(rules, state.seat)


@inlined
def _in_reach(reach: int, left: int, right: int, far: int) -> int:
    return (
        has(reach, Reach.LEFT.value) << left
        | has(reach, Reach.RIGHT.value) << right
        | has(reach, Reach.FAR.value) * far
    )


@inlined
def seats_in_reach(rules: Rules, seat: int, reach: int) -> int:
    others = rivals_of(rules, seat)
    seats = _in_reach(reach, seat_after(rules, seat), seat_before(rules, seat), others)
    return seats | has(reach, Reach.SELF.value) << seat


@inlined
def decks_in_reach(rules: Rules, seat: int, reach: int) -> int:
    decks = _in_reach(reach, seat, seat_before(rules, seat), (1 << rules.players) - 1)
    return decks | has(reach, Reach.CENTRE.value) << CENTRE


@inlined
def top_seen_by(state: State, seat: int, deck: int) -> int:
    """A deck's top card, or `NO_CARD` where the seat does not know it."""
    hidden = (deck == CENTRE) & (not has(state.centre_seen_by, seat))
    return max(state.decks[deck].top, NO_CARD * hidden)


@inlined
def tokens_remain(state: State) -> bool:
    return bool(state.supply)
