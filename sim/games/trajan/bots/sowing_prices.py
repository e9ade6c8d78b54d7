"""Which tray to empty and which colour to drop where: simulate each sowing, and the next turn."""

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.core.restricting import is_held_to
from evenhand.sim.games.trajan.bots.restrictions import Restriction
from evenhand.sim.games.trajan.rules.agenda import can_repeat, repeats_of
from evenhand.sim.games.trajan.rules.constants import NO_PIECE, TRAYS, WILD_EXTRA_ACTION
from evenhand.sim.games.trajan.rules.demands import unmet_demands
from evenhand.sim.games.trajan.rules.markers import (
    any_shared,
    lacking,
    marker,
    supplies,
    target_tray,
    total,
    tray_after,
)
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import members_of, one_if


@inlined
def wanted_on(rules: Rules, me: Record, tray: int) -> int:
    """The markers that a tray's tile asks for, or none if its slot is empty."""
    return rules.tiles[me.slots[tray]].markers & -int(me.slots[tray] != NO_PIECE)


@inlined
def drops_are_alike(state: State, rules: Rules) -> bool:
    """Whether the order of drops is unimportant, because no tile lacks a colour that is in hand."""
    me, lacked = state.seats[state.seat], 0
    for tray in range(TRAYS):
        lacked |= lacking(me.trays[tray], wanted_on(rules, me, tray))
    return any_shared(lacked, state.in_hand) == 0


@inlined
def copy_trays(sketch: Record, rules: Rules, player: Record) -> None:
    for tray in range(TRAYS):
        sketch.trays[tray] = player.trays[tray]
        sketch.lacks[tray] = lacking(player.trays[tray], wanted_on(rules, player, tray))


@inlined
def sketch_trays(outlook: Record, state: State, rules: Rules, bot: Bot) -> None:
    """Fill in the sketch's trays and turn values. The actions must already be priced."""
    me, sketch = state.seats[state.seat], outlook.sketch
    copy_trays(sketch, rules, me)
    for tray in range(TRAYS):
        action = rules.action_of_tray[tray]
        now, stale = outlook.actions[action], bot.lapses[action] * outlook.last_call
        sketch.turn[tray] = now + stale * (bot.next_quarter - now)


@inlined
def _copy_of_sketch(outlook: Record) -> Record:
    outlook.trial = outlook.sketch
    return outlook.trial


@inlined
def _serve(sketch: Record, tray: int, in_hand: int) -> int:
    """Drop a marker that the tray's tile lacks, if one is in hand, and return it."""
    useful = any_shared(sketch.lacks[tray], in_hand)
    sketch.trays[tray] += useful
    sketch.lacks[tray] -= useful
    return useful


@inlined
def simulate_sowing(sketch: Record, last: int, in_hand: int) -> int:
    """Sow from after tray `last`, and return the target.

    The target gets a useful marker first, and then the other trays in order.
    """
    count = total(in_hand)
    target = target_tray(last, count)
    in_hand -= _serve(sketch, target, in_hand)
    unserved = 0
    for drop in range(total(in_hand)):
        useful = _serve(sketch, target_tray(last, drop + 1), in_hand)
        in_hand -= useful
        unserved |= int(useful == 0) << drop
    for drop in members_of(unserved):
        spare = any_shared(in_hand, in_hand)
        sketch.trays[target_tray(last, drop + 1)] += spare
        in_hand -= spare
    return target


@inlined
def _prospects(sketch: Record, outlook: Record, bot: Bot) -> float:
    """The future worth of the trays: tiles nearly complete, and good turns within one sowing."""
    standing = best = every = 0.0
    heaps = 0
    for tray in range(TRAYS):
        markers = sketch.trays[tray]
        count = total(markers)
        heaps += count * count
        standing += bot.readiness[total(sketch.lacks[tray])] * sketch.tile[tray]
        target = target_tray(tray, count)
        completes = supplies(markers, sketch.lacks[target]) & (target != tray)
        turn = sketch.turn[target] + bot.tile_in_reach[int(completes)] * sketch.tile[target]
        turn *= one_if(count > 0)
        best, every = max(best, turn), every + turn
    turns = bot.next_turn * best + bot.next_turns * every
    return (standing - bot.heap * heaps + turns) * outlook.soon


@compiled
def _sown(sketch: Record, outlook: Record, bot: Bot, last: int, in_hand: int) -> float:
    """The worth of the tile completed and of the trays left, once these markers are dropped."""
    target = simulate_sowing(sketch, last, in_hand)
    completed = sketch.tile[target] * one_if(sketch.lacks[target] == 0)
    sketch.tile[target] -= completed
    sketch.turn[target] *= bot.same_again
    share = bot.complete + bot.complete_last * (1 - outlook.soon)
    return share * float(completed) + _prospects(sketch, outlook, bot)


@inlined
def repeat_gain(outlook: Record, rules: Rules, bot: Bot, me: Record, action: int) -> float:
    return bot.repeat * repeats_of(me, rules, action) * outlook.actions[action]


@inlined
def _turn_worth(outlook: Record, rules: Rules, bot: Bot, me: Record, action: int) -> float:
    worth = outlook.actions[action]
    if can_repeat(me, action) and not is_held_to(bot, Restriction.NO_EXTRA_ACTIONS):
        spent = outlook.forum_tiles[action if me.held[action] else WILD_EXTRA_ACTION]
        worth += max(0.0, repeat_gain(outlook, rules, bot, me, action) - spent)
    return worth


@inlined
def _penalty_lead(outlook: Record, state: State, rules: Rules) -> float:
    """How much more the average rival would lose, were the quarter to end now."""
    penalties = 0
    for seat in range(rules.players):
        penalties += rules.demand_penalty[unmet_demands(state, state.seats[seat])]
    own = rules.demand_penalty[outlook.unmet]
    return float((penalties - own) / (rules.players - 1) - own)


@inlined
def tray_worth(outlook: Record, state: State, rules: Rules, bot: Bot, tray: int) -> float:
    me, sketch = state.seats[state.seat], _copy_of_sketch(outlook)
    sketch.trays[tray], sketch.lacks[tray] = 0, wanted_on(rules, me, tray)
    steps = total(me.trays[tray])
    worth = _turn_worth(outlook, rules, bot, me, rules.action_of_tray[target_tray(tray, steps)] + 0)
    if steps >= outlook.steps_in_quarter:
        worth += bot.end_quarter * _penalty_lead(outlook, state, rules)
    return worth - bot.time * steps + _sown(sketch, outlook, bot, tray, me.trays[tray])


@inlined
def drop_worth(outlook: Record, state: State, rules: Rules, bot: Bot, colour: int) -> float:
    sketch, tray = _copy_of_sketch(outlook), tray_after(state.tray + 0)
    sketch.trays[tray] += marker(colour)
    sketch.lacks[tray] = lacking(marker(colour), sketch.lacks[tray])
    return _sown(sketch, outlook, bot, tray, state.in_hand - marker(colour))
