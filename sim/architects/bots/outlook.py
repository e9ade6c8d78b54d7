"""How near the end is, who leads, and how a seat stands for battle."""

from typing import NamedTuple

import numpy as np

from evenhand.sim.architects.bots.layout import LATEST_CLOCK, MOST_SHIELDS
from evenhand.sim.architects.layout import UNPAYABLE
from evenhand.sim.architects.scoring import score
from evenhand.sim.architects.table import seat_after, seat_before
from evenhand.sim.core.jit import Record, inlined


class Outlook(NamedTuple):
    """The race, as the seat to move sees it."""

    clock: int
    # Its lead over the best rival, were its wonder finished now.
    lead: int
    # The resources that the nearest rival lacks.
    rival_lacks: int


class Standing(NamedTuple):
    """A seat's two fronts added up, in VP."""

    now: float
    now_gain: float
    soon: float
    soon_gain: float
    later_gain: float


@inlined
def within(count: int, most: int) -> int:
    """A count that is not negative, as an index into a table that stops at `most`."""
    return int(np.int64(min(np.uint64(count), np.uint64(most))))


@inlined
def score_if_finished(state: Record, rules: Record, seat: int) -> int:
    player = state.seats[seat]
    vp: int = score(state, rules, seat) + player.plan.vp_left + player.vp_if_finished
    return vp


@inlined
def survey(state: Record, rules: Record) -> Outlook:
    rival_score, rival_lacks, rival = -(1 << 62), UNPAYABLE, seat_after(rules, state.seat)
    while rival != state.seat:
        rival_score = max(rival_score, score(state, rules, rival))
        rival_lacks = min(rival_lacks, state.seats[rival].lacking)
        rival = seat_after(rules, rival)
    clock = within(min(rival_lacks, state.seats[state.seat].lacking), LATEST_CLOCK)
    return Outlook(clock, score_if_finished(state, rules, state.seat) - rival_score, rival_lacks)


@inlined
def _front(bot: Record, shields: int, rival_shields: int) -> Record:
    mine, theirs = within(shields, MOST_SHIELDS), within(rival_shields, MOST_SHIELDS)
    return bot.fronts[mine * (MOST_SHIELDS + 1) + theirs]


@inlined
def _lasting(player: Record) -> int:
    shields: int = player.shields - player.horned_shields
    return shields


@inlined
def standing(state: Record, rules: Record, bot: Record) -> Standing:
    player = state.seats[state.seat]
    left = state.seats[seat_after(rules, state.seat)]
    right = state.seats[seat_before(rules, state.seat)]
    on_left = _front(bot, player.shields, left.shields)
    on_right = _front(bot, player.shields, right.shields)
    later = (
        _front(bot, _lasting(player), _lasting(left)).later_gain
        + _front(bot, _lasting(player), _lasting(right)).later_gain
    )
    vp = float(rules.military_vp + player.vp_per_military)
    return Standing(
        vp * (on_left.now + on_right.now),
        vp * (on_left.now_gain + on_right.now_gain),
        vp * (on_left.soon + on_right.soon),
        vp * (on_left.soon_gain + on_right.soon_gain),
        vp * later,
    )


@inlined
def battle_factor(state: Record, rules: Record, bot: Record, clock: Record) -> float:
    """How much the next battle counts, by how near it is."""
    near = min(1.0, state.horns * bot.per_horn)
    factor: float = clock.battle_far + (clock.battle_near - clock.battle_far) * near
    return factor
