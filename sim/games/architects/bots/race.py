"""How near the end is, and who leads."""

from typing import NamedTuple

import numpy as np

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.bots.records import LATEST_CLOCK
from evenhand.sim.games.architects.rules.scoring import score
from evenhand.sim.games.architects.rules.seating import seat_after
from evenhand.sim.jit import compiled, inlined

# Below any score.
FAR_BEHIND = -(1 << 62)


class Race(NamedTuple):
    """The race, as the seat to move sees it."""

    # The resources lacking for the wonder that is nearest to being finished.
    clock: int
    # The seat's lead if it finished now. For speed, the cat and any finishing bonus are left out.
    lead: int
    # The fewest resources that any rival's wonder lacks.
    rival_lacks: int


@inlined
def within(count: int, most: int) -> int:
    """min(count, most) for a count that is not negative, as an index into a table."""
    return int(np.int64(min(np.uint64(count), np.uint64(most))))


@inlined
def score_if_finished(state: State, rules: Rules, seat: int) -> int:
    player = state.seats[seat]
    return score(state, rules, seat) + player.plan.vp_left + player.vp_if_finished


@inlined
def race_of(state: State, rules: Rules) -> Race:
    player, seat = state.seats[state.seat], seat_after(rules, state.seat)
    rival_vp, rival_lacks = state.seats[seat].vp, state.seats[seat].lacking
    seat = seat_after(rules, seat)
    while seat != state.seat:
        rival_vp = max(rival_vp, state.seats[seat].vp)
        rival_lacks = min(rival_lacks, state.seats[seat].lacking)
        seat = seat_after(rules, seat)
    clock = within(min(rival_lacks, player.lacking), LATEST_CLOCK)
    return Race(clock, player.vp + player.plan.vp_left - rival_vp, rival_lacks)


@compiled
def lead_of(state: State, rules: Rules, seat: int) -> int:
    """A seat's lead in VP over its best rival."""
    best = FAR_BEHIND
    for rival in range(rules.players):
        best = max(best, FAR_BEHIND if rival == seat else score(state, rules, rival))
    return score(state, rules, seat) - best
