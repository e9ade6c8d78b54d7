"""What a card would do for a seat, and other sums that a player does at a glance."""

from typing import NamedTuple

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.features.fields import Side
from evenhand.sim.games.architects.rules.battle import spoils
from evenhand.sim.games.architects.rules.constants import CENTRE, FIRST_SYMBOL, GOLD, NO_CARD
from evenhand.sim.games.architects.rules.multisets import (
    ROW,
    kinds_with,
    most_different,
    most_identical,
)
from evenhand.sim.games.architects.rules.payments import gold_to_spend, shortfalls
from evenhand.sim.games.architects.rules.scoring import score
from evenhand.sim.games.architects.rules.seating import seat_after, seat_before, tokens_remain
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, without_lowest

FAR_BEHIND = -(1 << 62)
# The urgency at each number of cards lacking, four bits each.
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
    greys: int = rules.grey_cards & (ROW if player.any_resources else kinds)
    return greys


@inlined
def _trading(state: State, rules: Rules, player: Record) -> int:
    needed = rules.science_identical - 1
    kinds = kinds_with(player.symbols, needed) if needed else ROW
    kinds |= ~player.symbols * (most_different(player.symbols) + 1 >= rules.science_different)
    trading: int = rules.green_cards & (kinds & ROW) << FIRST_SYMBOL
    return trading * tokens_remain(state)


@inlined
def wants_of(state: State, rules: Rules, player: Record) -> Wants:
    plan, gold = player.plan, gold_to_spend(player)
    shorts = shortfalls_of(player, plan, player.resources, gold)
    short, greys = min(shorts), advancing_greys(rules, player, player.resources, shorts)
    gold_builds = short <= 1 + (player.double_gold > gold)
    building = greys * (short <= 1) | int(gold_builds) << GOLD
    stage = (plan.different_stage if shorts[0] <= shorts[1] else plan.identical_stage) + 0
    unbuilt = (1 << rules.wonders[player.wonder].stage_count) - 1 - player.built
    trading, is_last = _trading(state, rules, player), int(without_lowest(unbuilt) == 0)
    return Wants(short, greys | 1 << GOLD, building, trading, stage, is_last)


@inlined
def use_of(state: State, rules: Rules, wants: Wants, kind: int) -> int:
    """Its plain use, and a step up for each thing more that it would do."""
    horns = rules.cards[min(kind, NO_CARD - 1)].horns * (kind != NO_CARD)
    use: int = (
        rules.plain_use[kind]
        + has(wants.advancing & rules.grey_cards, kind)
        + has(wants.building, kind) * (1 + wants.is_last)
        + has(wants.trading, kind)
        + (horns >= max(1, horns_to_go(state, rules)))
    )
    return use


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


@compiled
def lead_of(state: State, rules: Rules, seat: int) -> int:
    best = FAR_BEHIND
    for rival in range(rules.players):
        best = max(best, FAR_BEHIND if rival == seat else score(state, rules, rival))
    return score(state, rules, seat) - best


@inlined
def vp_to_come(player: Record) -> int:
    """From finishing its wonder."""
    vp: int = player.plan.vp_left + player.vp_if_finished * (player.plan.open != 0)
    return vp


@inlined
def net_spoils(rules: Rules, shields: int, left: int, right: int) -> int:
    """The VP that a battle would give a seat with these shields, less its neighbours' mean."""
    players = rules.players
    won, lost = spoils(players, shields, left), spoils(players, left, shields)
    halves = 2 * (won - lost)
    if players > 2:
        halves = 2 * (won + (shields > right)) - lost - (right > shields)
    vp: int = halves * rules.military_vp >> 1
    return vp


@inlined
def spoils_with(state: State, rules: Rules, seat: int, more_shields: int) -> int:
    left, right = state.seats[seat_after(rules, seat)], state.seats[seat_before(rules, seat)]
    return net_spoils(rules, state.seats[seat].shields + more_shields, left.shields, right.shields)


@inlined
def lasting_shields(player: Record) -> int:
    shields: int = player.shields - player.horned_shields * (not player.standing.keeps_horned)
    return shields


@inlined
def horns_to_go(state: State, rules: Rules) -> int:
    horns: int = rules.conflict_tokens - state.horns
    return horns
