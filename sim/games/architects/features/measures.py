"""Quantities that several features are made from, such as what a card would do for a seat."""

from typing import NamedTuple

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.bots.useful_cards import token_buyers
from evenhand.sim.games.architects.features.fields import Side
from evenhand.sim.games.architects.rules.battle import horns_to_go, spoils
from evenhand.sim.games.architects.rules.constants import CENTRE, GOLD, NO_CARD
from evenhand.sim.games.architects.rules.multisets import ROW, kinds_with, most_identical
from evenhand.sim.games.architects.rules.payments import gold_to_spend, shortfalls
from evenhand.sim.games.architects.rules.seating import seat_after, seat_before, tokens_remain
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import has, without_lowest

# A lookup table: hexadecimal digit n, from the right, is the urgency when n cards are lacking.
_URGENCY_AT, _MOST_LACKING = 0x5444_3322_100, 10


class Wants(NamedTuple):
    """The cards lacking for the next stage, and the sets of kinds that would help."""

    short: int
    advancing: int
    building: int
    trading: int
    # The stage that is nearest, and whether it is the wonder's last.
    stage: int
    is_last: int


@inlined
def urgency_of(lacking: int) -> int:
    return _URGENCY_AT >> 4 * min(lacking, _MOST_LACKING) & 15


@inlined
def shortfalls_of(player: Record, plan: Record, resources: int, gold: int) -> tuple[int, int]:
    return shortfalls(plan, resources, gold, player.double_gold, player.any_resources > 0)


@inlined
def advancing_greys(rules: Rules, player: Record, resources: int, shorts: tuple[int, int]) -> int:
    deepest = most_identical(resources)
    alike = kinds_with(resources, max(1, deepest)) | ROW * (deepest == 0)
    kinds = ~resources * (shorts[0] <= shorts[1]) | alike * (shorts[1] <= shorts[0])
    return rules.grey_cards & (ROW if player.any_resources else kinds)


@inlined
def wants_of(state: State, rules: Rules, player: Record) -> Wants:
    plan, gold = player.plan, gold_to_spend(player)
    shorts = shortfalls_of(player, plan, player.resources, gold)
    short, greys = min(shorts), advancing_greys(rules, player, player.resources, shorts)
    gold_builds = short <= 1 + (player.double_gold > gold)
    building = greys * (short <= 1) | int(gold_builds) << GOLD
    stage = (plan.different_stage if shorts[0] <= shorts[1] else plan.identical_stage) + 0
    unbuilt = (1 << rules.wonders[player.wonder].stage_count) - 1 - player.built
    trading = (rules.green_cards & token_buyers(rules, player)) * tokens_remain(state)
    is_last = int(without_lowest(unbuilt) == 0)
    return Wants(short, greys | 1 << GOLD, building, trading, stage, is_last)


@inlined
def use_of(state: State, rules: Rules, wants: Wants, kind: int) -> int:
    """The card's `Use`: its plain use, plus one for each further thing that it does."""
    horns = rules.cards[min(kind, NO_CARD - 1)].horns * (kind != NO_CARD)
    return (
        rules.plain_use[kind]
        + has(wants.advancing & rules.grey_cards, kind)
        + has(wants.building, kind) * (1 + wants.is_last)
        + has(wants.trading, kind)
        + (horns >= max(1, horns_to_go(state, rules)))
    )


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
    players = rules.players
    won, lost = spoils(players, shields, left), spoils(players, left, shields)
    halves = 2 * (won - lost)
    if players > 2:
        halves = 2 * (won + (shields > right)) - lost - (right > shields)
    return halves * rules.military_vp >> 1


@inlined
def spoils_with(state: State, rules: Rules, seat: int, more_shields: int) -> int:
    left, right = state.seats[seat_after(rules, seat)], state.seats[seat_before(rules, seat)]
    return net_spoils(rules, state.seats[seat].shields + more_shields, left.shields, right.shields)


@inlined
def lasting_shields(player: Record) -> int:
    return player.shields - player.horned_shields * (not player.standing.keeps_horned)
