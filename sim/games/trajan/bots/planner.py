"""The script: price each move in VP, from only the seat's own hand and public information."""

from evenhand.sim.core.records import Bot, Moves, Rules, State
from evenhand.sim.games.trajan.bots import action_prices, card_prices, sowing_prices
from evenhand.sim.games.trajan.bots.piece_prices import fill_outlook, forum_tile_worth, price_slots
from evenhand.sim.games.trajan.bots.records import OUTLOOK
from evenhand.sim.games.trajan.bots.restrictions import shuns_action
from evenhand.sim.games.trajan.bots.vote_prices import expected_count, grey_worth, yellow_worth
from evenhand.sim.games.trajan.rules.constants import EVERY_ACTION, Action, Effect, Phase
from evenhand.sim.games.trajan.rules.markers import count_of
from evenhand.sim.games.trajan.rules.moves import Verb, detail_of, target_of, verb_of
from evenhand.sim.games.trajan.rules.setup import tray_to_fill
from evenhand.sim.games.trajan.rules.ships import ship_vp
from evenhand.sim.jit import Record, compiled, inlined, local
from evenhand.sim.jit.bits import has, lowest, members_of

_outlook = local(OUTLOOK)
# The worth of a move that can only help. It beats passing, which is worth 0.
_SURE_GAIN = 1.0
# The decisions whose moves are priced without an outlook.
_WITHOUT_OUTLOOK = 1 << Phase.SENATE | 1 << Phase.EFFECT | 1 << Phase.FIRST_MARKER


@inlined
def _free_actions_on(state: State, rules: Rules, spaces: int) -> int:
    me, actions = state.seats[state.seat], 0
    for space in members_of(spaces & state.tiled_spaces):
        kind = rules.buildings[state.grid[space]].type
        actions |= int(me.built[kind] == 0) << (rules.free_action[kind] + 0)
    return actions


@inlined
def _actions_that_matter(state: State, rules: Rules) -> int:
    """The set of actions that this decision needs priced. Pricing is most of the script's work."""
    phase, action = state.phase, state.action + 0
    if phase == Phase.TRAY:
        return EVERY_ACTION
    repeated = int(phase == Phase.EXTRA_ACTION) << action
    if phase == Phase.SPACE:
        return _free_actions_on(state, rules, state.tiled_spaces)
    if phase == Phase.CONSTRUCTION or has(repeated, Action.CONSTRUCTION.value):
        return repeated | _free_actions_on(state, rules, state.seats[state.seat].reach)
    return repeated


@inlined
def _effect_worth(state: State, rules: Rules, bot: Bot, me: Record, action: int) -> float:
    if rules.tiles[state.completed].effect != Effect.PLUS_TWO:
        return _SURE_GAIN
    if shuns_action(bot, action) or rules.repeats_with_marker < rules.repeats:
        return -_SURE_GAIN
    liking = bot.repeat_liking[action] + bot.marker_on_held * me.held[action]
    return _SURE_GAIN + liking if liking > 0 else _SURE_GAIN / (1 - liking)


@inlined
def _bonus_worth(outlook: Record, state: State, rules: Rules, bot: Bot, number: int) -> float:
    tile = rules.bonus_tiles[number]
    left = rules.bonus_tiles[lowest(state.open_bonus ^ 1 << number)]
    own = expected_count(outlook, bot, state.seats[state.seat], tile)
    theirs = expected_count(outlook, bot, state.seats[state.ranking[1]], left)
    return yellow_worth(outlook, tile, own) - bot.deny_bonus * grey_worth(left, theirs)


@inlined
def _first_marker_worth(state: State, rules: Rules, me: Record, colour: int) -> float:
    """Prefer a colour that the tray has few of, since most tiles want two different colours."""
    return -float(count_of(me.trays[tray_to_fill(state, rules)], colour))


@inlined
def _seaport_move(outlook: Record, state: State, rules: Rules, bot: Bot, move: int) -> float:
    me, verb, target = state.seats[state.seat], verb_of(move), target_of(move)
    if verb == Verb.DRAW:
        return card_prices.draw_worth(outlook, state, rules, bot)
    if verb == Verb.DISCARD:
        return -card_prices.card_worth(outlook, bot, me, target, me.hand[target] - 1)
    if verb == Verb.TAKE:
        return card_prices.best_take(outlook, state, bot, me)
    if verb == Verb.TAKE_FROM:
        return card_prices.take_worth(outlook, bot, me, state.piles[target])
    if verb == Verb.DISPLAY:
        return card_prices.best_display(outlook, state, rules, bot)
    if verb == Verb.LAY_DOWN:
        return card_prices.lay_worth(outlook, state, bot, me, target)
    if verb == Verb.SHIP:
        return card_prices.best_shipment(outlook, state, rules, bot)
    if verb == Verb.BOARD:
        return card_prices.ship_worth(outlook, state, rules, bot, target)
    if verb == Verb.LOAD:
        load = state.ship + 0, target, detail_of(move)
        return card_prices.load_worth(outlook, state, rules, bot, load)
    if verb == Verb.SAIL:
        return bot.ship_share * ship_vp(state, rules, state.ship + 0, state.loads)
    return 0.0


@inlined
def _worth(outlook: Record, state: State, rules: Rules, bot: Bot, move: int) -> float:
    me, verb, target = state.seats[state.seat], verb_of(move), target_of(move)
    if verb == Verb.EMPTY_TRAY:
        return sowing_prices.tray_worth(outlook, state, rules, bot, target)
    if verb == Verb.DROP:
        return sowing_prices.drop_worth(outlook, state, rules, bot, target)
    if verb == Verb.USE_EFFECT:
        return _effect_worth(state, rules, bot, me, target)
    if verb == Verb.SPEND:
        gain = sowing_prices.repeat_gain(outlook, rules, bot, me, state.action + 0)
        return gain - outlook.forum_tiles[target]
    if verb == Verb.FORUM_TILE:
        return _SURE_GAIN + forum_tile_worth(outlook, bot, target)
    if verb == Verb.ENLIST:
        return action_prices.enlist_worth(outlook, state, rules, bot)
    if verb == Verb.MARCH:
        return action_prices.march_worth(outlook, state, rules, bot)
    if verb == Verb.MARCH_TO:
        return action_prices.arrival_worth(outlook, state, rules, bot, target)
    if verb == Verb.STATION:
        return action_prices.station_worth(outlook, state, rules, bot)
    if verb == Verb.ADVANCE:
        return _SURE_GAIN
    if verb == Verb.TRAJAN_TILE:
        return action_prices.stack_worth(outlook, state, rules, bot, target, me.arch + 0)
    if verb == Verb.FIRST_TILE:
        return action_prices.stack_worth(outlook, state, rules, bot, target, state.setup_step)
    if verb == Verb.HIRE:
        return outlook.hire
    if verb == Verb.BUILD:
        return outlook.build
    if verb == Verb.BUILD_ON:
        return action_prices.space_worth(outlook, state, rules, bot, target)
    if verb == Verb.BONUS_TILE:
        return _bonus_worth(outlook, state, rules, bot, target)
    if verb == Verb.FIRST_MARKER:
        return _first_marker_worth(state, rules, me, target)
    if verb == Verb.FROM_DECK:
        return outlook.card
    return _seaport_move(outlook, state, rules, bot, move)


@inlined
def _prepare(outlook: Record, state: State, rules: Rules, bot: Bot) -> None:
    fill_outlook(outlook, state, rules, bot)
    action_prices.price_actions(outlook, state, rules, bot, _actions_that_matter(state, rules))
    if state.phase == Phase.TRAY or state.phase == Phase.SOW:
        price_slots(outlook, state, rules, bot)
        sowing_prices.sketch_trays(outlook, state, rules, bot)
    elif state.phase == Phase.CONSTRUCTION:
        outlook.hire, outlook.build = action_prices.construction_ways(outlook, state, rules, bot)


@compiled
def scripted_move(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    choice = moves.list[0]
    if state.phase == Phase.SOW and sowing_prices.drops_are_alike(state, rules):
        return choice
    outlook, best = _outlook(), card_prices.IMPOSSIBLE
    if not has(_WITHOUT_OUTLOOK, state.phase):
        _prepare(outlook, state, rules, bot)
    for index in range(moves.count):
        move = moves.list[index]
        worth = _worth(outlook, state, rules, bot, move)
        choice, best = move if worth > best else choice, max(best, worth)
    return choice
