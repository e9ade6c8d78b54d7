"""Which tray to empty and which colour to drop where: simulate each sowing, and the next turn."""

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.core.restricting import is_held_to
from evenhand.sim.games.trajan.bots.records import Outlook
from evenhand.sim.games.trajan.bots.restrictions import Restriction
from evenhand.sim.games.trajan.bots.sketch import (
    copy_sketch,
    end_of,
    lacked_on,
    markers_on,
    new_sketch,
    sow_colour,
    sow_tray,
    take_if_complete,
    would_complete,
)
from evenhand.sim.games.trajan.rules.agenda import can_repeat, repeats_of
from evenhand.sim.games.trajan.rules.constants import NO_SLOT, TRAYS, WILD_EXTRA_ACTION
from evenhand.sim.games.trajan.rules.demands import unmet_demands
from evenhand.sim.games.trajan.rules.markers import any_shared
from evenhand.sim.games.trajan.rules.moves import target_of
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import one_if


@inlined
def drops_are_alike(sketch: Record, in_hand: int) -> bool:
    """Whether the order of drops is unimportant, because no tile lacks a colour that is in hand."""
    lacked = 0
    for tray in range(TRAYS):
        lacked |= sketch.lacks[tray]
    return any_shared(lacked, in_hand) == 0


@inlined
def _price_turn(outlook: Outlook, bot: Bot, tray: int, worth: float) -> None:
    outlook.turns[2 * tray] = worth
    outlook.turns[2 * tray + 1] = worth + bot.next_tile * outlook.tiles[tray]


@inlined
def price_turns(outlook: Outlook, rules: Rules, bot: Bot) -> None:
    """Price a later turn at each tray. The slots and actions must already be priced."""
    for tray in range(TRAYS):
        action = rules.action_of_tray[tray]
        now, stale = outlook.actions[action], bot.lapses[action] * outlook.last_call
        _price_turn(outlook, bot, tray, now + stale * (bot.next_quarter - now))
    outlook.turns[2 * NO_SLOT] = 0.0


@inlined
def _prospects(sketch: Record, outlook: Outlook, bot: Bot) -> float:
    """The future worth of the trays: tiles nearly complete, and good turns within one sowing."""
    standing = best = every = 0.0
    heaps = 0
    for tray in range(TRAYS):
        heaps += markers_on(sketch, tray) * markers_on(sketch, tray)
        standing += bot.readiness[lacked_on(sketch, tray)] * outlook.tiles[tray]
        turn = outlook.turns[2 * end_of(sketch, tray) + would_complete(sketch, tray)]
        best, every = max(best, turn), every + turn
    turns = bot.next_turn * best + bot.next_turns * every
    return (standing - bot.heap * heaps + turns) * outlook.soon


@inlined
def _sown(sketch: Record, outlook: Outlook, bot: Bot, target: int) -> float:
    """The worth of the tile completed and of the trays left, after a sowing to `target`."""
    completed = outlook.tiles[target] * one_if(take_if_complete(sketch, target))
    turn = outlook.turns[2 * target]
    _price_turn(outlook, bot, target, turn * bot.same_again)
    prospects = _prospects(sketch, outlook, bot)
    _price_turn(outlook, bot, target, turn)
    share = bot.complete + bot.complete_last * (1 - outlook.soon)
    return share * completed + prospects


@inlined
def repeat_gain(outlook: Outlook, rules: Rules, bot: Bot, me: Record, action: int) -> float:
    return bot.repeat * repeats_of(me, rules, action) * outlook.actions[action]


@inlined
def _turn_worth(outlook: Outlook, rules: Rules, bot: Bot, me: Record, action: int) -> float:
    spent = outlook.forum_tiles[action if me.held[action] else WILD_EXTRA_ACTION]
    more = max(0.0, repeat_gain(outlook, rules, bot, me, action) - spent)
    repeats = can_repeat(me, action) & (not is_held_to(bot, Restriction.NO_EXTRA_ACTIONS))
    return outlook.actions[action] + more * one_if(repeats)


@compiled
def _penalty_lead(outlook: Outlook, state: State, rules: Rules) -> float:
    """How much more the average rival would lose, were the quarter to end now."""
    penalties = 0
    for seat in range(rules.players):
        penalties += rules.demand_penalty[unmet_demands(state, state.seats[seat])]
    own = rules.demand_penalty[outlook.unmet]
    return float((penalties - own) / (rules.players - 1) - own)


@inlined
def tray_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    me, tray, sketch = state.seats[state.seat], target_of(move), new_sketch()
    copy_sketch(sketch, outlook.sketch)
    steps, target = markers_on(sketch, tray), sow_tray(sketch, rules, me, tray)
    worth = _turn_worth(outlook, rules, bot, me, rules.action_of_tray[target] + 0)
    if steps >= outlook.steps_in_quarter:
        worth += bot.end_quarter * _penalty_lead(outlook, state, rules)
    return worth - bot.time * steps + _sown(sketch, outlook, bot, target)


@inlined
def drop_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    sketch = new_sketch()
    copy_sketch(sketch, outlook.sketch)
    return _sown(sketch, outlook, bot, sow_colour(sketch, state, target_of(move)))
