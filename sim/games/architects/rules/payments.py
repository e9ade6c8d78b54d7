"""Which cards can pay for a stage, or for a progress token."""

from evenhand.sim.core.engine import add_if, add_move
from evenhand.sim.core.records import Moves, Rules, State
from evenhand.sim.games.architects.rules.constants import GOLD
from evenhand.sim.games.architects.rules.moves import (
    MIXED,
    Action,
    doubled_of,
    mixed_of,
    move_of,
    with_cards,
    with_gold,
)
from evenhand.sim.games.architects.rules.multisets import (
    NO_MORE,
    ROW,
    copies_of,
    first_choice,
    kinds_with,
    most_different,
    most_identical,
    next_choice,
)
from evenhand.sim.games.architects.rules.seating import tokens_remain
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import members_of, size_of


@inlined
def gold_to_spend(player: Record) -> int:
    return (player.held[GOLD] + 0) + (player.standing.produced[GOLD] + 0)


@inlined
def gold_worth(gold: int, doublings: int) -> int:
    """How many resources that much gold can stand for."""
    return gold + min(gold, doublings)


@inlined
def usable_greys(resources: int, may_mix: bool) -> tuple[int, int]:
    """The most grey cards that can go into a "different" stage, and into an "identical" one."""
    greys = size_of(resources)
    different = greys if may_mix else most_different(resources)
    identical = greys if may_mix else most_identical(resources)
    return different, identical


@inlined
def shortfalls(
    plan: Record, resources: int, gold: int, doublings: int, may_mix: bool
) -> tuple[int, int]:
    """Cards lacking for the cheapest open "different" stage, and for the "identical" one."""
    worth = gold_worth(gold, doublings)
    different, identical = usable_greys(resources, may_mix)
    return plan.different_cost - different - worth, plan.identical_cost - identical - worth


@inlined
def note_shortfalls(player: Record) -> None:
    plan, gold, may_mix = player.plan, gold_to_spend(player), player.any_resources > 0
    different, identical = shortfalls(plan, player.resources, gold, player.double_gold, may_mix)
    player.short_different, player.short_identical = different, identical
    # Optimistic: it assumes that every card in hand fits some later stage.
    unpaid = plan.cost_left - size_of(player.resources) - gold_worth(gold, player.double_gold)
    player.lacking = max(0, min(max(unpaid, min(different, identical)), plan.cost_left))


@inlined
def within_reach(player: Record) -> bool:
    """Whether a stage might be affordable: a quick test that is necessary, not sufficient."""
    return min(player.short_different, player.short_identical) <= 0


@inlined
def can_trade(state: State, rules: Rules, player: Record) -> bool:
    identical = kinds_with(player.symbols, rules.science_identical) != 0
    different = most_different(player.symbols) >= rules.science_different
    return (identical | different) & tokens_remain(state)


@inlined
def _list_identical(moves: Moves, move: int, multiset: int, count: int) -> None:
    for kind in members_of(kinds_with(multiset, count)):
        add_move(moves, with_cards(move, copies_of(kind, count)))


@inlined
def _list_different(moves: Moves, move: int, multiset: int, count: int) -> None:
    held = kinds = multiset & ROW
    while kinds:
        add_if(moves, with_cards(move, kinds), size_of(kinds) == count)
        kinds = (kinds - 1) & held  # the next subset


@compiled
def _list_any(moves: Moves, move: int, multiset: int, count: int, identical: bool) -> None:
    cards = first_choice(multiset, count)
    while cards != NO_MORE:
        fitting = most_identical(cards) if identical else most_different(cards)
        add_move(moves, with_cards(move if fitting == count else move | MIXED, cards))
        cards = next_choice(multiset, cards)


@inlined
def _list_payments(state: State, rules: Rules, number: int, moves: Moves) -> None:
    """List one stage's payments, from the most grey cards to the fewest."""
    player = state.seats[state.seat]
    stage = rules.wonders[player.wonder].stages[number]
    cost = max(1, stage.cost - player.standing.discount)
    gold, doublings = gold_to_spend(player), max(0, player.double_gold - state.double_gold_used)
    may_mix = player.any_resources > state.any_resources_used
    different, identical = usable_greys(player.resources, may_mix)
    most_greys = min(cost, identical if stage.identical else different)
    fewest_greys = max(0, cost - gold_worth(gold, doublings))
    if rules.grey_first:
        fewest_greys = max(fewest_greys, most_greys)
    for greys in range(most_greys, fewest_greys - 1, -1):
        missing = cost - greys
        for doubled in range(max(0, missing - gold), min(doublings, missing // 2) + 1):
            move = with_gold(move_of(Action.BUILD, number), missing - doubled, doubled)
            if greys == 0:
                add_move(moves, move)
            elif may_mix:
                _list_any(moves, move, player.resources, greys, stage.identical)
            elif stage.identical:
                _list_identical(moves, move, player.resources, greys)
            else:
                _list_different(moves, move, player.resources, greys)


@inlined
def list_builds(state: State, rules: Rules, moves: Moves) -> None:
    for number in members_of(state.seats[state.seat].plan.open):
        _list_payments(state, rules, number, moves)


@inlined
def must_build(rules: Rules, builds: Record) -> bool:
    """Whether any of the listed payments is compulsory."""
    for index in range(builds.count):
        move = builds.list[index]
        if rules.tokens_force_build or not (doubled_of(move) or mixed_of(move)):
            return True
    return False


@inlined
def list_trades(rules: Rules, player: Record, moves: Moves) -> None:
    trade = move_of(Action.TRADE, 0)
    _list_identical(moves, trade, player.symbols, rules.science_identical)
    if most_different(player.symbols) >= rules.science_different:
        _list_different(moves, trade, player.symbols, rules.science_different)
