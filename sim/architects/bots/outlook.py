"""How near the end is, who leads, and how a seat stands for battle."""

from typing import NamedTuple

from evenhand.sim.architects.bots.layout import LATEST_CLOCK, MOST_SHIELDS
from evenhand.sim.architects.bots.needs import own_shortfalls
from evenhand.sim.architects.layout import UNPAYABLE
from evenhand.sim.architects.scoring import score
from evenhand.sim.architects.table import seat_after, seat_before
from evenhand.sim.core.jit import Record, inlined


class Race(NamedTuple):
    """The two best at something, so that every seat can tell its best rival."""

    leader: int
    best: int
    second: int


class Outlook(NamedTuple):
    clock: int
    scores: Race
    # Scores with all unbuilt stages added.
    ceilings: Race
    # Resources lacking to finish, negated so that the nearest is the best.
    nearness: Race


class Standing(NamedTuple):
    """A seat's fronts against its neighbours, added up, in VP."""

    now: float
    now_gain: float
    soon: float
    soon_gain: float
    later_gain: float


@inlined
def _entered(race: Race, seat: int, value: int) -> Race:
    leader = seat if value > race.best else race.leader
    return Race(leader, max(race.best, value), max(race.second, min(race.best, value)))


@inlined
def best_rival(race: Race, seat: int) -> int:
    return race.second if seat == race.leader else race.best


@inlined
def lacking(player: Record) -> int:
    """The resources that a seat still has to find for its whole wonder."""
    plan = player.plan
    different, identical = own_shortfalls(player)
    in_hand = max(
        plan.different_cost - different if plan.different_cost < UNPAYABLE else 0,
        plan.identical_cost - identical if plan.identical_cost < UNPAYABLE else 0,
    )
    resources: int = max(0, plan.cost_left - in_hand)
    return resources


@inlined
def survey(state: Record, rules: Record) -> Outlook:
    scores = ceilings = nearness = Race(0, -(1 << 62), -(1 << 62))
    for seat in range(rules.players):
        player, vp = state.seats[seat], score(state, rules, seat)
        scores = _entered(scores, seat, vp)
        ceilings = _entered(ceilings, seat, vp + player.plan.vp_left)
        nearness = _entered(nearness, seat, -lacking(player))
    return Outlook(min(-nearness.best, LATEST_CLOCK), scores, ceilings, nearness)


@inlined
def _front(bot: Record, shields: int, rival_shields: int) -> Record:
    excess = max(0, max(shields, rival_shields) - MOST_SHIELDS)
    mine, theirs = max(0, shields - excess), max(0, rival_shields - excess)
    return bot.fronts[mine * (MOST_SHIELDS + 1) + theirs]


@inlined
def _lasting(player: Record) -> int:
    shields: int = player.shields - player.horned_shields
    return shields


@inlined
def standing(state: Record, rules: Record, bot: Record, seat: int) -> Standing:
    player = state.seats[seat]
    left, right = state.seats[seat_after(rules, seat)], state.seats[seat_before(rules, seat)]
    on_left = _front(bot, player.shields, left.shields)
    on_right = _front(bot, player.shields, right.shields)
    later = (
        _front(bot, _lasting(player), _lasting(left)).later_gain
        + _front(bot, _lasting(player), _lasting(right)).later_gain
    )
    # With two players both fronts are the same one.
    vp = (rules.military_vp + player.vp_per_military) * (0.5 if rules.players == 2 else 1.0)
    return Standing(
        vp * (on_left.now + on_right.now),
        vp * (on_left.now_gain + on_right.now_gain),
        vp * (on_left.soon + on_right.soon),
        vp * (on_left.soon_gain + on_right.soon_gain),
        vp * later,
    )
