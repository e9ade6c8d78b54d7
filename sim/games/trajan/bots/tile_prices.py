"""What Trajan tiles are worth: to complete, and to take from a stack."""

import numpy as np

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.core.restricting import is_held_to
from evenhand.sim.games.trajan.bots.card_prices import IMPOSSIBLE
from evenhand.sim.games.trajan.bots.piece_prices import fading, legionnaire_worth, worker_worth
from evenhand.sim.games.trajan.bots.records import Outlook
from evenhand.sim.games.trajan.bots.restrictions import Restriction, shuns_trajan_tile
from evenhand.sim.games.trajan.rules.constants import FIRST_NEED, NEEDS, NO_PIECE, TRAYS, Effect
from evenhand.sim.games.trajan.rules.demands import open_demands
from evenhand.sim.games.trajan.rules.markers import lacking, total
from evenhand.sim.games.trajan.rules.scoring import tiles_on_slots
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import one_if, size_of


@inlined
def slots_meet_a_demand(state: State, rules: Rules, me: Record) -> bool:
    """Whether the worth of a tile on the seat's slots depends on the price of a need."""
    effects = needs = 0
    for slot in range(TRAYS):
        effects |= int(me.slots[slot] != NO_PIECE) << rules.tiles[me.slots[slot]].effect
    for need in range(NEEDS):
        needs |= int(open_demands(state, me, need) > 0) << need
    return effects & needs != 0


@inlined
def _kept_worth(outlook: Outlook, state: State, bot: Bot, need: int) -> float:
    me = state.seats[state.seat]
    quarters = outlook.quarters_after * bot.usual_penalty * bot.kept_demand
    now = outlook.forum_tiles[FIRST_NEED + need] * one_if(open_demands(state, me, need) > 0)
    worth = now + quarters * fading(bot.kept_after, me.kept[need])
    return worth * (not is_held_to(bot, Restriction.IGNORE_DEMANDS))


@compiled
def price_effects(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> None:
    """Price every effect, which is quicker than branching on the effect of each tile."""
    me, effects = state.seats[state.seat], outlook.effects
    for need in range(NEEDS):
        effects[need] = _kept_worth(outlook, state, bot, need)
    effects[Effect.NONE.value] = 0.0
    effects[Effect.CARDS.value] = outlook.card * (state.deck.size > 0)
    effects[Effect.WORKERS.value] = effects[Effect.LEGIONNAIRES.value] = 0.0
    if me.supply:
        effects[Effect.WORKERS.value] = worker_worth(outlook, rules, bot, me.workers)
        effects[Effect.LEGIONNAIRES.value] = legionnaire_worth(outlook, rules, bot, me.legionnaires)
    marker = bot.plus_two * outlook.soon + bot.plus_two_early * outlook.early
    more_repeats = rules.repeats_with_marker - rules.repeats
    effects[Effect.PLUS_TWO.value] = marker * more_repeats / (1 + size_of(me.plus_two))


@inlined
def _tile_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot, tile: Record) -> float:
    """The worth of completing a Trajan tile."""
    me, worth = state.seats[state.seat], tile.vp + outlook.effects[np.uint64(tile.effect)]
    if tile.amount <= 1:
        return worth
    if tile.effect == Effect.CARDS:
        return tile.vp + outlook.card * min(tile.amount, state.deck.size)
    for more in range(1, min(tile.amount, me.supply)):
        if tile.effect == Effect.WORKERS:
            worth += worker_worth(outlook, rules, bot, me.workers + more)
        elif tile.effect == Effect.LEGIONNAIRES:
            worth += legionnaire_worth(outlook, rules, bot, me.legionnaires + more)
    return worth


@compiled
def price_slots(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> None:
    """An empty slot gets a price too, but it never counts: no sowing brings its tile nearer."""
    for slot in range(TRAYS):
        tile = rules.tiles[state.seats[state.seat].slots[slot]]
        outlook.tiles[slot] = _tile_worth(outlook, state, rules, bot, tile)


@inlined
def _alike_on_slots(rules: Rules, me: Record, tile: Record) -> int:
    alike = 0
    for slot in range(TRAYS):
        alike += (me.slots[slot] != NO_PIECE) & (rules.tiles[me.slots[slot]].effect == tile.effect)
    return alike


@inlined
def price_shares(outlook: Outlook, bot: Bot, me: Record) -> None:
    outlook.tile_share = bot.tile_share + bot.tile_share_early * outlook.early
    outlook.crowding = bot.tile_crowding * tiles_on_slots(me)


@inlined
def stack_worth(
    outlook: Outlook, state: State, rules: Rules, bot: Bot, stack: int, slot: int
) -> float:
    """The worth of putting a stack's top tile on that slot."""
    me, tile = state.seats[state.seat], rules.tiles[state.tops[stack]]
    if shuns_trajan_tile(bot, tile):
        return IMPOSSIBLE
    in_tray = total(tile.markers - lacking(me.trays[slot], tile.markers))
    share = outlook.tile_share + bot.tile_fits * in_tray
    share -= outlook.crowding + bot.one_colour[state.tops[stack]]
    if tile.effect < NEEDS:
        share *= fading(bot.kept_after, _alike_on_slots(rules, me, tile))
    worth = _tile_worth(outlook, state, rules, bot, tile) - rules.trajan_tile_vp
    return rules.trajan_tile_vp + share * outlook.soon * worth
