"""How near the end is, who leads, and how a seat stands for battle."""

from typing import NamedTuple

import numpy as np

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.bots.records import LATEST_CLOCK
from evenhand.sim.games.architects.rules.scoring import score
from evenhand.sim.games.architects.rules.seating import seat_after
from evenhand.sim.jit import inlined


class Outlook(NamedTuple):
    """The race, as the seat to move sees it."""

    clock: int
    # Roughly `exact_lead`: the cat and any bonus for finishing are left out, for speed.
    lead: int
    # The resources that the nearest rival lacks.
    rival_lacks: int


@inlined
def within(count: int, most: int) -> int:
    """A count that is not negative, as an index into a table that stops at `most`."""
    return int(np.int64(min(np.uint64(count), np.uint64(most))))


@inlined
def score_if_finished(state: State, rules: Rules, seat: int) -> int:
    player = state.seats[seat]
    vp: int = score(state, rules, seat) + player.plan.vp_left + player.vp_if_finished
    return vp


@inlined
def survey(state: State, rules: Rules) -> Outlook:
    player, seat = state.seats[state.seat], seat_after(rules, state.seat)
    rival_vp, rival_lacks = state.seats[seat].vp, state.seats[seat].lacking
    seat = seat_after(rules, seat)
    while seat != state.seat:
        rival_vp = max(rival_vp, state.seats[seat].vp)
        rival_lacks = min(rival_lacks, state.seats[seat].lacking)
        seat = seat_after(rules, seat)
    clock = within(min(rival_lacks, player.lacking), LATEST_CLOCK)
    return Outlook(clock, player.vp + player.plan.vp_left - rival_vp, rival_lacks)


@inlined
def exact_lead(state: State, rules: Rules) -> int:
    """The mover's lead over the best rival, were its wonder finished now."""
    seat = seat_after(rules, state.seat)
    rival_score = score(state, rules, seat)
    while seat != state.seat:
        rival_score = max(rival_score, score(state, rules, seat))
        seat = seat_after(rules, seat)
    return score_if_finished(state, rules, state.seat) - rival_score
