"""The clock and the demands, and from those what each piece is worth to a seat."""

from typing import Any

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.core.restricting import is_held_to
from evenhand.sim.games.trajan.bots.records import MOST_HELD
from evenhand.sim.games.trajan.bots.restrictions import Restriction, shuns_action, shuns_forum_tile
from evenhand.sim.games.trajan.bots.vote_prices import read_bonus_tiles, read_election, votes_worth
from evenhand.sim.games.trajan.rules.agenda import repeats_of
from evenhand.sim.games.trajan.rules.constants import (
    ACTIONS,
    FIRST_NEED,
    NEEDS,
    NO_PIECE,
    ONE_VOTE,
    TRAYS,
    WILD_COMMODITY,
    WILD_CONSTRUCTION,
    WILD_DEMAND,
    WILD_EXTRA_ACTION,
    Effect,
    Phase,
)
from evenhand.sim.games.trajan.rules.demands import short_of, unmet_demands
from evenhand.sim.games.trajan.rules.forum import votes_on
from evenhand.sim.games.trajan.rules.quarter import quarters_after, steps_in_quarter
from evenhand.sim.games.trajan.rules.scoring import best_card_bonus, set_gain
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, one_if, size_of

# The steps of time that a turn takes, roughly.
_PACE = 2.5
# How many of a seat's turns before the end `last_call`, `soon` and `early` start to change.
_LAST_CALL = 1.7
_SOON_TURNS = 5.0
_EARLY_TURNS = 25.0
# Sets of phases that need fewer tile prices, so that `fill_outlook` can skip the rest.
_WITHOUT_TILES = sum(
    1 << phase
    for phase in (Phase.DISCARD, Phase.PILE, Phase.DISPLAY, Phase.BONUS_TILE, Phase.FIRST_CARD)
)
_WITH_WILDS_ALONE = 1 << Phase.SEAPORT | 1 << Phase.SHIP | 1 << Phase.LOAD
_WITHOUT_FORUM_TILES = 1 << Phase.SOW | 1 << Phase.TRAJAN | 1 << Phase.FIRST_TILE


@inlined
def fading(shares: Any, held: int) -> float:
    """The share of its worth that a piece keeps when `held` of its kind are held already."""
    return float(shares[min(held, MOST_HELD)])


@inlined
def read_clock(outlook: Record, state: State, rules: Rules) -> None:
    quarter = rules.lap * rules.rounds
    outlook.steps_in_quarter = max(0, steps_in_quarter(state, rules))
    outlook.quarters_after = quarters_after(state, rules)
    outlook.in_quarter = outlook.steps_in_quarter / quarter
    turns_a_step = 1 / (rules.players * _PACE)
    outlook.last_call = max(0.0, min(1.0, _LAST_CALL - outlook.steps_in_quarter * turns_a_step))
    turns = (outlook.steps_in_quarter + outlook.quarters_after * quarter) * turns_a_step
    outlook.soon = min(1.0, turns * (1 / _SOON_TURNS))
    outlook.early = min(1.0, turns * (1 / _EARLY_TURNS))


@inlined
def _penalty_saved(outlook: Record, rules: Rules, bot: Bot) -> float:
    """The penalty that a tile saves by meeting a demand that is on view."""
    if outlook.unmet == 0:
        return bot.frees_wild * outlook.usual_penalty * outlook.soon
    saved = rules.demand_penalty[outlook.unmet] - rules.demand_penalty[outlook.unmet - 1]
    urgency = bot.demand_last * outlook.last_call - bot.demand_wait * outlook.in_quarter
    return saved * (bot.demand_due + urgency)


@inlined
def _price_needs(outlook: Record, state: State, rules: Rules, bot: Bot, me: Record) -> None:
    hidden = max(0, rules.rounds - 1 - state.round) / max(1, rules.rounds - 1)
    is_last = outlook.quarters_after == 0
    reserve = outlook.usual_penalty * (bot.spare_now * hidden + bot.spare_later * (not is_last))
    saved, best, replaced = _penalty_saved(outlook, rules, bot), 0.0, 0.0
    for need in range(NEEDS):
        uncovered = short_of(state, me, need)
        spare = reserve * fading(bot.spare_after, max(0, me.kept[need] - uncovered))
        worth = saved * one_if(uncovered > 0) + spare * one_if(uncovered <= 0)
        bonus = outlook.bonus[need] * (bot.need_bonus + bot.need_bonus_last * is_last)
        bonus *= one_if(uncovered >= 0)
        outlook.forum_tiles[FIRST_NEED + need] = worth + bonus
        best = max(best, worth + bonus * rules.wild_demand_bonus)
        # A wild does all that this tile would, unless the tile is left over to earn its bonus.
        replaced = max(replaced, worth + bonus * one_if(uncovered > 0))
    wild = best + bot.wild_demand * outlook.soon
    if bot.wild_first > 0:
        wild = max(wild, replaced + bot.wild_first)
    outlook.forum_tiles[WILD_DEMAND] = wild


@inlined
def _price_extra_actions(outlook: Record, rules: Rules, bot: Bot, me: Record) -> None:
    held = me.held[WILD_EXTRA_ACTION] + 0
    for action in range(ACTIONS):
        held += me.held[action]
    usual = bot.extra_action + bot.extra_action_early * outlook.early - bot.extra_glut * held
    chance = outlook.soon * (not is_held_to(bot, Restriction.NO_EXTRA_ACTIONS))
    best = 0.0
    for action in range(ACTIONS):
        repeats = repeats_of(me, rules, action)
        worth = usual + bot.repeat_liking[action] + bot.extra_with_marker * (repeats - 1)
        worth = max(0.0, worth) * chance * (repeats > 0 and not shuns_action(bot, action))
        outlook.forum_tiles[action] = worth
        best = max(best, worth)
    outlook.forum_tiles[WILD_EXTRA_ACTION] = best + bot.extra_wild * chance


@inlined
def _price_wilds(outlook: Record, rules: Rules, bot: Bot, me: Record) -> None:
    as_cargo = bot.wild_commodity * outlook.soon
    outlook.forum_tiles[WILD_COMMODITY] = max(best_card_bonus(me), as_cargo)
    most = 0
    for kind in range(rules.type_count):
        most = max(most, me.built[kind])
    most += me.held[WILD_CONSTRUCTION]
    later = bot.wild_construction * outlook.early * rules.set_vp[rules.largest_set] / 2
    outlook.forum_tiles[WILD_CONSTRUCTION] = max(set_gain(rules, most), later)


@inlined
def forum_tile_worth(outlook: Record, bot: Bot, tile: int) -> float:
    if tile == NO_PIECE or shuns_forum_tile(bot, tile):
        return 0.0
    if tile >= ONE_VOTE:
        return votes_worth(outlook, bot, votes_on(tile))
    return outlook.forum_tiles[tile]


@inlined
def worker_worth(outlook: Record, rules: Rules, bot: Bot, camped: int) -> float:
    """The worth of one more worker, in a camp that already holds `camped`."""
    use = bot.worker * fading(bot.worker_after, camped) + bot.favour_construction / (2 + camped)
    return rules.worker_vp + use * outlook.soon


@inlined
def legionnaire_worth(outlook: Record, rules: Rules, bot: Bot, camped: int) -> float:
    use = bot.legionnaire * fading(bot.legionnaire_after, camped)
    use += bot.favour_military / (2 + camped)
    return rules.legionnaire_vp + use * outlook.soon


@inlined
def _kept_worth(outlook: Record, state: State, rules: Rules, bot: Bot, need: int) -> float:
    me = state.seats[state.seat]
    quarters = outlook.quarters_after * outlook.usual_penalty * bot.kept_demand
    now = outlook.forum_tiles[FIRST_NEED + need] * one_if(state.demands[need] > me.kept[need])
    worth = now + quarters * fading(bot.kept_after, me.kept[need])
    return worth * (not is_held_to(bot, Restriction.IGNORE_DEMANDS))


@compiled
def trajan_tile_worth(outlook: Record, state: State, rules: Rules, bot: Bot, tile: Record) -> float:
    """The worth of completing a Trajan tile."""
    me, worth = state.seats[state.seat], float(tile.vp)
    if tile.effect < NEEDS:
        worth += _kept_worth(outlook, state, rules, bot, tile.effect)
    elif tile.effect == Effect.CARDS:
        worth += outlook.card * min(tile.amount, state.deck.size)
    elif tile.effect == Effect.WORKERS:
        for more in range(min(tile.amount, me.supply)):
            worth += worker_worth(outlook, rules, bot, me.workers + more)
    elif tile.effect == Effect.LEGIONNAIRES:
        for more in range(min(tile.amount, me.supply)):
            worth += legionnaire_worth(outlook, rules, bot, me.legionnaires + more)
    elif tile.effect == Effect.PLUS_TWO:
        marker = bot.plus_two * outlook.soon + bot.plus_two_early * outlook.early
        worth += marker * (rules.repeats_with_marker - rules.repeats) / (1 + size_of(me.plus_two))
    return worth


@inlined
def price_slots(outlook: Record, state: State, rules: Rules, bot: Bot) -> None:
    for slot in range(TRAYS):
        tile, worth = state.seats[state.seat].slots[slot], 0.0
        if tile != NO_PIECE:
            worth = trajan_tile_worth(outlook, state, rules, bot, rules.tiles[tile])
        outlook.sketch.tile[slot] = worth


@compiled
def fill_outlook(outlook: Record, state: State, rules: Rules, bot: Bot) -> None:
    """Work out the prices that the open decision needs, except those of the actions and slots."""
    me, demands = state.seats[state.seat], max(1, rules.rounds - 1)
    read_clock(outlook, state, rules)
    read_bonus_tiles(outlook, rules, me)
    outlook.usual_penalty = rules.demand_penalty[demands] / demands
    outlook.unmet = unmet_demands(state, me)
    use = bot.card + bot.favour_seaport / 4 - bot.card_glut * me.hand_size
    outlook.card = rules.card_vp + use * outlook.soon
    if has(_WITHOUT_TILES, state.phase):
        return
    if has(_WITH_WILDS_ALONE, state.phase):
        _price_wilds(outlook, rules, bot, me)
        return
    _price_needs(outlook, state, rules, bot, me)
    if not has(_WITHOUT_FORUM_TILES, state.phase):
        _price_extra_actions(outlook, rules, bot, me)
        _price_wilds(outlook, rules, bot, me)
        read_election(outlook, state, rules, bot, me)
