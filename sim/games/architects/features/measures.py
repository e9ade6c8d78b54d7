"""Quantities that several features are made from."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.features.fields import Side
from evenhand.sim.games.architects.rules.battle import spoils
from evenhand.sim.games.architects.rules.constants import CENTRE
from evenhand.sim.games.architects.rules.payments import shortfalls
from evenhand.sim.games.architects.rules.seating import seat_after, seat_before
from evenhand.sim.jit import Record, inlined

# A lookup table: hexadecimal digit n, from the right, is the urgency when n cards are lacking.
_URGENCY_AT, _MOST_LACKING = 0x5444_3322_100, 10


@inlined
def urgency_of(lacking: int) -> int:
    return _URGENCY_AT >> 4 * min(lacking, _MOST_LACKING) & 15


@inlined
def shortfalls_of(player: Record, plan: Record, resources: int, gold: int) -> tuple[int, int]:
    return shortfalls(plan, resources, gold, player.double_gold, player.any_resources > 0)


@inlined
def side_of_seat(rules: Rules, seat: int, other: int) -> int:
    side = Side.RIGHT.value if other == seat_before(rules, seat) else Side.FAR.value
    side = Side.LEFT.value if other == seat_after(rules, seat) else side
    return Side.SELF.value if other == seat else side


@inlined
def side_of_cat(state: State, rules: Rules, seat: int) -> int:
    return Side.CENTRE.value if state.cat < 0 else side_of_seat(rules, seat, state.cat)


@inlined
def side_of_deck(rules: Rules, seat: int, deck: int) -> int:
    side = Side.RIGHT.value if deck == seat_before(rules, seat) else Side.FAR.value
    side = Side.LEFT.value if deck == seat else side
    return Side.CENTRE.value if deck == CENTRE else side


@inlined
def vp_to_come(player: Record) -> int:
    """The VP that a seat would gain by finishing its wonder."""
    return player.plan.vp_left + player.vp_if_finished * (player.plan.open != 0)


@inlined
def net_spoils(rules: Rules, shields: int, left: int, right: int) -> int:
    """The VP that a battle would give a seat with these shields, less its neighbours' mean VP."""
    if rules.players == 2:
        return (spoils(2, shields, left) - spoils(2, left, shields)) * rules.military_vp
    won, lost = int(shields > left) + (shields > right), int(left > shields) + (right > shields)
    return (2 * won - lost) * rules.military_vp >> 1


@inlined
def spoils_with(state: State, rules: Rules, seat: int, more_shields: int) -> int:
    left, right = state.seats[seat_after(rules, seat)], state.seats[seat_before(rules, seat)]
    return net_spoils(rules, state.seats[seat].shields + more_shields, left.shields, right.shields)


@inlined
def lasting_shields(player: Record) -> int:
    return player.shields - player.horned_shields * (not player.standing.keeps_horned)
