"""The script: price each move in VP, from only the seat's own hand and public information.

Pricing is most of the script's work, so each kind of decision prices only what its moves read.
"""

from collections.abc import Callable

from evenhand.sim.core.records import Bot, Moves, Rules, State
from evenhand.sim.games.trajan.bots import move_prices, sowing_prices
from evenhand.sim.games.trajan.bots.action_prices import (
    hire_and_build,
    price_actions,
    price_types,
    survey_provinces,
)
from evenhand.sim.games.trajan.bots.card_prices import IMPOSSIBLE
from evenhand.sim.games.trajan.bots.piece_prices import price_card, price_pieces, read_clock
from evenhand.sim.games.trajan.bots.records import OUTLOOK, Outlook
from evenhand.sim.games.trajan.bots.sketch import copy_trays
from evenhand.sim.games.trajan.bots.tile_prices import (
    price_effects,
    price_shares,
    price_slots,
    slots_meet_a_demand,
)
from evenhand.sim.games.trajan.rules.constants import (
    ACTIONS,
    EVERY_ACTION,
    FIRST_NEED,
    NEEDS,
    Action,
    Phase,
)
from evenhand.sim.games.trajan.rules.moves import PASS
from evenhand.sim.jit import compiled, inlined, local
from evenhand.sim.jit.bits import members_of

_outlook = local(OUTLOOK)
_SEAPORT, _FORUM, _MILITARY, _, _TRAJAN, _CONSTRUCTION = (1 << action for action in Action)


@inlined
def _best(
    worth_of: Callable[..., float],
    outlook: Outlook,
    state: State,
    rules: Rules,
    bot: Bot,
    moves: Moves,
    may_pass: bool = True,
) -> int:
    """The first of the moves that are worth most. Without `may_pass`, LLVM can hoist more."""
    choice, best = moves.list[0], IMPOSSIBLE
    for index in range(moves.count):
        move = moves.list[index]
        worth = 0.0 if may_pass and move == PASS else worth_of(outlook, state, rules, bot, move)
        choice, best = move if worth > best else choice, max(best, worth)
    return choice


@inlined
def _price_time_and_cards(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> None:
    read_clock(outlook, state, rules, bot)
    price_card(outlook, rules, bot, state.seats[state.seat])


@compiled
def _prepare(outlook: Outlook, state: State, rules: Rules, bot: Bot, actions: int) -> None:
    """Price the pieces that this set of actions can gain or spend."""
    _price_time_and_cards(outlook, state, rules, bot)
    price_pieces(outlook, state, rules, bot, actions)


@inlined
def _free_actions_on(state: State, rules: Rules, spaces: int) -> int:
    me, actions = state.seats[state.seat], 0
    for space in members_of(spaces & state.tiled_spaces):
        kind = rules.buildings[state.grid[space]].type
        actions |= int(me.built[kind] == 0) << (rules.free_action[kind] + 0)
    return actions


@compiled
def _best_tray(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    outlook = _outlook()
    copy_trays(outlook.sketch, rules, state.seats[state.seat])
    _prepare(outlook, state, rules, bot, EVERY_ACTION)
    price_actions(outlook, state, rules, bot, EVERY_ACTION)  # with the effects, for the slots
    price_slots(outlook, state, rules, bot)
    sowing_prices.price_turns(outlook, rules, bot)
    return _best(sowing_prices.tray_worth, outlook, state, rules, bot, moves, False)


@compiled
def _best_drop(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    outlook, me = _outlook(), state.seats[state.seat]
    copy_trays(outlook.sketch, rules, me)
    if sowing_prices.drops_are_alike(outlook.sketch, state.in_hand):
        return moves.list[0]
    if slots_meet_a_demand(state, rules, me):
        _prepare(outlook, state, rules, bot, _TRAJAN)
    else:  # the needs only have to be finite
        _price_time_and_cards(outlook, state, rules, bot)
        for need in range(NEEDS):
            outlook.forum_tiles[FIRST_NEED + need] = 0.0
    price_effects(outlook, state, rules, bot)
    price_slots(outlook, state, rules, bot)
    for action in range(ACTIONS):
        outlook.actions[action] = bot.usual_action
    sowing_prices.price_turns(outlook, rules, bot)
    return _best(sowing_prices.drop_worth, outlook, state, rules, bot, moves, False)


@inlined
def _best_building(outlook: Outlook, state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    me, is_placing = state.seats[state.seat], state.phase == Phase.SPACE
    free = _free_actions_on(state, rules, state.tiled_spaces if is_placing else me.reach)
    _prepare(outlook, state, rules, bot, free)
    price_actions(outlook, state, rules, bot, free)
    if is_placing:
        price_types(outlook, rules, bot, me)
        return _best(move_prices.space_move, outlook, state, rules, bot, moves)
    outlook.hire, outlook.build = hire_and_build(outlook, state, rules, bot)
    return _best(move_prices.construction_move, outlook, state, rules, bot, moves)


@inlined
def _best_extra_action(outlook: Outlook, state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    actions = 1 << (state.action + 0)
    if actions == _CONSTRUCTION:
        actions |= _free_actions_on(state, rules, state.seats[state.seat].reach)
    _prepare(outlook, state, rules, bot, actions)
    price_actions(outlook, state, rules, bot, actions)
    return _best(move_prices.extra_action_move, outlook, state, rules, bot, moves)


@compiled
def _best_other_move(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    outlook, phase = _outlook(), state.phase
    if phase == Phase.FIRST_MARKER:
        return _best(move_prices.first_marker_move, outlook, state, rules, bot, moves)
    if phase == Phase.SENATE:
        return _best(move_prices.senate_move, outlook, state, rules, bot, moves)
    if phase == Phase.EFFECT:
        return _best(move_prices.effect_move, outlook, state, rules, bot, moves)
    if phase == Phase.CONSTRUCTION or phase == Phase.SPACE:
        return _best_building(outlook, state, rules, bot, moves)
    if phase == Phase.EXTRA_ACTION:
        return _best_extra_action(outlook, state, rules, bot, moves)
    if phase == Phase.SEAPORT or phase == Phase.SHIP or phase == Phase.LOAD:
        _prepare(outlook, state, rules, bot, _SEAPORT)
        return _best(move_prices.seaport_move, outlook, state, rules, bot, moves)
    if phase == Phase.FORUM:
        _prepare(outlook, state, rules, bot, _FORUM)
        return _best(move_prices.forum_move, outlook, state, rules, bot, moves)
    if phase == Phase.MILITARY or phase == Phase.PROVINCE:
        _prepare(outlook, state, rules, bot, _MILITARY)
        survey_provinces(outlook, state, rules, bot)
        return _best(move_prices.military_move, outlook, state, rules, bot, moves)
    if phase == Phase.TRAJAN or phase == Phase.FIRST_TILE:
        _prepare(outlook, state, rules, bot, _TRAJAN)
        price_effects(outlook, state, rules, bot)
        price_shares(outlook, bot, state.seats[state.seat])
        return _best(move_prices.trajan_move, outlook, state, rules, bot, moves)
    if phase == Phase.BONUS_TILE:
        _price_time_and_cards(outlook, state, rules, bot)
        return _best(move_prices.bonus_move, outlook, state, rules, bot, moves)
    _price_time_and_cards(outlook, state, rules, bot)
    return _best(move_prices.card_move, outlook, state, rules, bot, moves)


@inlined
def scripted_move(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    if state.phase == Phase.SOW:
        return _best_drop(state, rules, bot, moves)
    if state.phase == Phase.TRAY:
        return _best_tray(state, rules, bot, moves)
    return _best_other_move(state, rules, bot, moves)
