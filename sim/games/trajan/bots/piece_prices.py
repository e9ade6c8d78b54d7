"""The clock and the demands, and from those what each piece is worth to a seat."""

import math
from typing import Any

import numpy as np

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.core.restricting import is_held_to
from evenhand.sim.games.trajan.bots.records import MOST_HELD, Outlook
from evenhand.sim.games.trajan.bots.restrictions import Restriction, shunned_forum_tiles
from evenhand.sim.games.trajan.bots.vote_prices import read_election, votes_worth
from evenhand.sim.games.trajan.rules.constants import (
    ACTIONS,
    FIRST_NEED,
    MAX_SET,
    MAX_TYPES,
    NEEDS,
    NO_PIECE,
    ONE_VOTE,
    WILD_COMMODITY,
    WILD_CONSTRUCTION,
    WILD_DEMAND,
    WILD_EXTRA_ACTION,
    Action,
    Phase,
)
from evenhand.sim.games.trajan.rules.demands import short_of, unmet_demands
from evenhand.sim.games.trajan.rules.forum import votes_on
from evenhand.sim.games.trajan.rules.quarter import quarters_after, steps_in_quarter
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import has, one_if

# How many of a seat's turns before the end `last_call`, `soon` and `early` start to change.
_LAST_CALL = 1.7
_SOON_TURNS = 5.0
_EARLY_TURNS = 25.0
# The sets of actions whose worth depends on each group of prices.
_TAKE_TILES = 1 << Action.FORUM | 1 << Action.MILITARY
_READ_NEEDS = _TAKE_TILES | 1 << Action.TRAJAN
_READ_ELECTION = _TAKE_TILES | 1 << Action.SENATE


@inlined
def fading(shares: Any, held: int) -> float:
    """The share of its worth that a piece keeps when `held` of its kind are held already."""
    return float(shares[min(held, MOST_HELD)])


@inlined
def read_clock(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> None:
    quarter = rules.lap * rules.rounds
    outlook.steps_in_quarter = max(0, steps_in_quarter(state, rules))
    outlook.quarters_after = quarters_after(state, rules)
    outlook.in_quarter = outlook.steps_in_quarter / quarter
    turns_a_step = bot.turns_a_step
    outlook.last_call = max(0.0, min(1.0, _LAST_CALL - outlook.steps_in_quarter * turns_a_step))
    turns = (outlook.steps_in_quarter + outlook.quarters_after * quarter) * turns_a_step
    outlook.soon = min(1.0, turns * (1 / _SOON_TURNS))
    outlook.early = min(1.0, turns * (1 / _EARLY_TURNS))


@inlined
def price_card(outlook: Outlook, rules: Rules, bot: Bot, me: Record) -> None:
    use = bot.card + bot.favour_seaport / 4 - bot.card_glut * me.hand_size
    outlook.card = rules.card_vp + use * outlook.soon


@inlined
def _penalty_saved(outlook: Outlook, rules: Rules, bot: Bot) -> float:
    """The penalty that a tile saves by meeting a demand that is on view."""
    unmet = outlook.unmet
    saved = rules.demand_penalty[unmet] - rules.demand_penalty[max(0, unmet - 1)]
    urgency = bot.demand_last * outlook.last_call - bot.demand_wait * outlook.in_quarter
    frees_wild = bot.frees_wild * bot.usual_penalty * outlook.soon * one_if(unmet == 0)
    return saved * (bot.demand_due + urgency) + frees_wild


@inlined
def _price_needs(outlook: Outlook, state: State, rules: Rules, bot: Bot, me: Record) -> None:
    outlook.unmet = unmet_demands(state, me)
    is_last = outlook.quarters_after == 0
    reserve = bot.reserve[np.uint64(state.round), int(is_last)]
    saved, best, replaced = _penalty_saved(outlook, rules, bot), 0.0, 0.0
    for need in range(NEEDS):
        uncovered = short_of(state, me, need)
        spare = reserve * fading(bot.spare_after, max(0, me.kept[need] - uncovered))
        worth = saved * one_if(uncovered > 0) + spare * one_if(uncovered <= 0)
        bonus = me.bonus_rates[need] * (bot.need_bonus + bot.need_bonus_last * is_last)
        bonus *= one_if(uncovered >= 0)
        outlook.forum_tiles[FIRST_NEED + need] = worth + bonus
        best = max(best, worth + bonus * rules.wild_demand_bonus)
        # A wild does all that this tile would, unless the tile is left over to earn its bonus.
        replaced = max(replaced, worth + bonus * one_if(uncovered > 0))
    wild = best + bot.wild_demand * outlook.soon
    least = replaced + bot.wild_first if bot.wild_first > 0 else -math.inf
    outlook.forum_tiles[WILD_DEMAND] = max(wild, least)


@inlined
def _price_extra_actions(outlook: Outlook, bot: Bot, me: Record) -> None:
    held = me.held[WILD_EXTRA_ACTION] + 0
    for action in range(ACTIONS):
        held += me.held[action]
    usual = bot.extra_action + bot.extra_action_early * outlook.early - bot.extra_glut * held
    chance = outlook.soon * (not is_held_to(bot, Restriction.NO_EXTRA_ACTIONS))
    best = 0.0
    for action in range(ACTIONS):
        has_marker = int(has(me.plus_two, action))
        worth = usual + bot.repeat_liking[action] + bot.further_repeats[has_marker]
        worth = max(0.0, worth) * chance * bot.spends[action, has_marker]
        outlook.forum_tiles[action] = worth
        best = max(best, worth)
    outlook.forum_tiles[WILD_EXTRA_ACTION] = best + bot.extra_wild * chance


@inlined
def set_worth(bot: Bot, tiles: int) -> float:
    """The VP that one more construction tile adds to a set of so many."""
    return float(bot.set_gain[np.uint64(min(tiles, MAX_SET))])


@inlined
def _price_wild_construction(outlook: Outlook, rules: Rules, bot: Bot, me: Record) -> None:
    most = 0
    for kind in range(MAX_TYPES):
        most = max(most, me.built[kind])
    most += me.held[WILD_CONSTRUCTION]
    later = bot.wild_construction * outlook.early * rules.set_vp[rules.largest_set] / 2
    outlook.forum_tiles[WILD_CONSTRUCTION] = max(set_worth(bot, most), later)


@inlined
def forum_tile_worth(outlook: Outlook, bot: Bot, tile: int) -> float:
    """The worth of gaining a forum tile, which may be `NO_PIECE`."""
    if bot.restrictions and tile != NO_PIECE and has(shunned_forum_tiles(bot), tile):
        return 0.0
    if (tile >= ONE_VOTE) & (tile != NO_PIECE):
        return votes_worth(outlook, bot, votes_on(tile))
    return outlook.forum_tiles[min(tile, ONE_VOTE)]


@inlined
def worker_worth(outlook: Outlook, rules: Rules, bot: Bot, camped: int) -> float:
    """The worth of one more worker, in a camp that already holds `camped`."""
    return rules.worker_vp + bot.worker_use[np.uint64(camped)] * outlook.soon


@inlined
def legionnaire_worth(outlook: Outlook, rules: Rules, bot: Bot, camped: int) -> float:
    return rules.legionnaire_vp + bot.legionnaire_use[np.uint64(camped)] * outlook.soon


@inlined
def price_pieces(outlook: Outlook, state: State, rules: Rules, bot: Bot, actions: int) -> None:
    """Work out the prices of the pieces that this set of actions can gain or spend."""
    me = state.seats[state.seat]
    outlook.forum_tiles[WILD_COMMODITY] = max(me.best_card_bonus, bot.wild_commodity * outlook.soon)
    outlook.forum_tiles[ONE_VOTE] = 0.0
    if actions & _READ_NEEDS:
        _price_needs(outlook, state, rules, bot, me)
    if actions & _TAKE_TILES or state.phase == Phase.EXTRA_ACTION:
        _price_extra_actions(outlook, bot, me)
    if actions & _TAKE_TILES:
        _price_wild_construction(outlook, rules, bot, me)
    if actions & _READ_ELECTION:
        read_election(outlook, state, rules, bot, me)
