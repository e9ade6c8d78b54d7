"""The worth of each move but a sowing's, from the prices in the outlook. Passing is worth 0."""

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.games.trajan.bots import action_prices, card_prices, ship_prices, sowing_prices
from evenhand.sim.games.trajan.bots.piece_prices import forum_tile_worth
from evenhand.sim.games.trajan.bots.records import Outlook
from evenhand.sim.games.trajan.bots.restrictions import shuns_action
from evenhand.sim.games.trajan.bots.tile_prices import stack_worth
from evenhand.sim.games.trajan.bots.vote_prices import expected_count, grey_worth, yellow_worth
from evenhand.sim.games.trajan.rules.constants import Effect
from evenhand.sim.games.trajan.rules.markers import count_of
from evenhand.sim.games.trajan.rules.moves import Verb, detail_of, target_of, verb_of
from evenhand.sim.games.trajan.rules.setup import tray_to_fill
from evenhand.sim.games.trajan.rules.ships import ship_vp
from evenhand.sim.jit import inlined
from evenhand.sim.jit.bits import lowest

# The worth of a move that can only help. It beats passing.
_SURE_GAIN = 1.0


@inlined
def card_move(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    me, verb, target = state.seats[state.seat], verb_of(move), target_of(move)
    if verb == Verb.DISCARD:
        return -card_prices.card_worth(outlook, bot, me, target, me.hand[target] - 1)
    if verb == Verb.TAKE_FROM:
        return card_prices.take_worth(outlook, bot, me, state.piles[target])
    if verb == Verb.LAY_DOWN:
        return card_prices.lay_worth(outlook, state, bot, me, target)
    return outlook.card if verb == Verb.FROM_DECK else 0.0


@inlined
def seaport_move(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    verb = verb_of(move)
    if verb == Verb.DRAW:
        return card_prices.draw_worth(outlook, state, rules, bot)
    if verb == Verb.TAKE:
        return card_prices.best_take(outlook, state, bot, state.seats[state.seat])
    if verb == Verb.DISPLAY:
        return card_prices.best_display(outlook, state, rules, bot)
    if verb == Verb.SHIP:
        return ship_prices.best_shipment(outlook, state, rules, bot)
    if verb == Verb.BOARD:
        return ship_prices.ship_worth(outlook, state, rules, bot, target_of(move))
    if verb == Verb.LOAD:
        return ship_prices.load_worth(outlook, state, rules, bot, target_of(move), detail_of(move))
    return bot.ship_share * ship_vp(state, rules, state.ship + 0, state.loads)


@inlined
def forum_move(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    return _SURE_GAIN + forum_tile_worth(outlook, bot, target_of(move))


@inlined
def military_move(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    verb = verb_of(move)
    if verb == Verb.ENLIST:
        return action_prices.enlist_worth(outlook, state, rules, bot)
    if verb == Verb.MARCH:
        return action_prices.march_worth(outlook, state, rules, bot)
    if verb == Verb.MARCH_TO:
        return action_prices.arrival_worth(outlook, state, rules, bot, target_of(move))
    return action_prices.station_worth(outlook, state, rules, bot)


@inlined
def senate_move(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    return _SURE_GAIN


@inlined
def trajan_move(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    slot = state.seats[state.seat].arch + 0 if state.turn else state.setup_step
    return stack_worth(outlook, state, rules, bot, target_of(move), slot)


@inlined
def construction_move(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    return outlook.hire if verb_of(move) == Verb.HIRE else outlook.build


@inlined
def space_move(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    return action_prices.space_worth(outlook, state, rules, bot, target_of(move))


@inlined
def effect_move(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    me, action = state.seats[state.seat], target_of(move)
    if rules.tiles[state.completed].effect != Effect.PLUS_TWO:
        return _SURE_GAIN
    if shuns_action(bot, action) or rules.repeats_with_marker < rules.repeats:
        return -_SURE_GAIN
    liking = bot.repeat_liking[action] + bot.marker_on_held * me.held[action]
    return _SURE_GAIN + liking if liking > 0 else _SURE_GAIN / (1 - liking)


@inlined
def extra_action_move(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    gain = sowing_prices.repeat_gain(outlook, rules, bot, state.seats[state.seat], state.action + 0)
    return gain - outlook.forum_tiles[target_of(move)]


@inlined
def bonus_move(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    me, number = state.seats[state.seat], target_of(move)
    tile = rules.bonus_tiles[number]
    left = rules.bonus_tiles[lowest(state.open_bonus ^ 1 << number)]
    own = expected_count(outlook, bot, me, tile)
    theirs = expected_count(outlook, bot, state.seats[state.ranking[1]], left)
    return yellow_worth(me, tile, own) - bot.deny_bonus * grey_worth(left, theirs)


@inlined
def first_marker_move(outlook: Outlook, state: State, rules: Rules, bot: Bot, move: int) -> float:
    """Prefer a colour that the tray has few of, since most tiles want two different colours."""
    tray = state.seats[state.seat].trays[tray_to_fill(state, rules)]
    return -float(count_of(tray, target_of(move)))
