"""Trawl's records, rules and bot script, compiled. sim/core/engine.py says what each must do."""

from enum import IntEnum
from typing import Any

from evenhand.sim.core.bits import has
from evenhand.sim.core.engine import NOT_PICKING, add_move, move_list
from evenhand.sim.core.jit import INDEX, INT, Record, inlined, record
from evenhand.sim.core.rng import STREAM, Key, below, seed, subkey

MAX_PLAYERS = 4
MAX_BOATS = 16
MAX_LURES = 16
DIE = 6


class Move(IntEnum):
    """A move below these takes the lure of that number."""

    CAST = MAX_LURES
    SAIL_HOME = MAX_LURES + 1


RULES = record(
    players=INT,
    rounds=INT,
    market=INT,
    boats=(record(casts=INT, tears=INT, vp=INT), MAX_BOATS),
    lures=(record(fish=INT, vp=INT), MAX_LURES),
    seat_vp=(INT, MAX_PLAYERS),
)
# Each seat has its own die, so that one seat's extra cast changes nobody else's luck.
SEAT = record(die=STREAM, boat=INDEX, fish_a_cast=INT, vp_fish=INT, vp_lures=INT, vp_seat=INT)
TRIP = record(casts=INT, catch=INT, roll=INT, torn=bool)
STATE = record(seat=INDEX, turn=INT, over=bool, market=INT, trip=TRIP, seats=(SEAT, MAX_PLAYERS))
MOVES = move_list(MAX_LURES)


@inlined
def set_up(state: Record, rules: Record, dealt: Any, key: Key) -> None:
    state.seat, state.turn, state.over, state.market = 0, 1, False, rules.market
    state.trip.casts, state.trip.catch, state.trip.roll, state.trip.torn = 0, 0, 0, False
    for seat in range(rules.players):
        player = state.seats[seat]
        player.boat, player.vp_seat = dealt[seat], rules.seat_vp[seat]
        player.fish_a_cast = player.vp_fish = player.vp_lures = 0
    redraw(state, rules, 0, key)


@inlined
def redraw(state: Record, rules: Record, seat: int, key: Key) -> None:
    """Nothing is hidden but the rolls to come."""
    for each in range(rules.players):
        seed(state.seats[each].die, subkey(key, each))


@inlined
def list_moves(state: Record, rules: Record, moves: Record) -> None:
    moves.count = 0
    if state.trip.torn:
        for lure in range(MAX_LURES):
            if has(state.market, lure):
                add_move(moves, lure)
        return
    if state.trip.casts < rules.boats[state.seats[state.seat].boat].casts:
        add_move(moves, Move.CAST.value)
    if state.trip.casts > 0:
        add_move(moves, Move.SAIL_HOME.value)


@inlined
def apply_move(state: Record, rules: Record, move: int) -> None:
    player, trip = state.seats[state.seat], state.trip
    if move == Move.CAST:
        trip.casts += 1
        trip.roll = 1 + below(player.die, DIE)
        trip.torn = trip.roll <= rules.boats[player.boat].tears
        trip.catch = 0 if trip.torn else trip.catch + trip.roll + player.fish_a_cast
        if not trip.torn or state.market:
            return
    elif move == Move.SAIL_HOME:
        player.vp_fish += trip.catch
    else:
        grant(state, rules, state.seat, withdraw(state, rules, move))
    _end_turn(state, rules)


@inlined
def _end_turn(state: Record, rules: Record) -> None:
    state.trip.casts, state.trip.catch, state.trip.torn = 0, 0, False
    state.over = state.turn == rules.rounds * rules.players
    if not state.over:
        state.seat = state.turn % rules.players
        state.turn += 1


@inlined
def score(state: Record, rules: Record, seat: int) -> int:
    player = state.seats[seat]
    return int(player.vp_fish + rules.boats[player.boat].vp + player.vp_lures + player.vp_seat)


@inlined
def log_seat(state: Record, rules: Record, seat: int, row: Record) -> None:
    player = state.seats[seat]
    row.vp_fish, row.vp_boat = player.vp_fish, rules.boats[player.boat].vp
    row.vp_lures, row.vp_seat = player.vp_lures, player.vp_seat


@inlined
def add_vp(state: Record, rules: Record, seat: int, vp: int) -> None:
    state.seats[seat].vp_seat += vp


# The script.


@inlined
def scripted_move(state: Record, rules: Record, bot: Record, moves: Record) -> int:
    if state.trip.torn:
        return _best_lure(state, rules, bot, moves)
    player, deficit = state.seats[state.seat], 0
    for rival in range(rules.players):
        deficit = max(deficit, score(state, rules, rival) - score(state, rules, state.seat))
    tears, to_gain = rules.boats[player.boat].tears, 0
    for roll in range(tears + 1, DIE + 1):
        to_gain += roll + player.fish_a_cast
    at_stake = state.trip.catch - bot.daring - bot.chase * deficit
    return Move.CAST.value if to_gain > tears * at_stake else Move.SAIL_HOME.value


@inlined
def _best_lure(state: Record, rules: Record, bot: Record, moves: Record) -> int:
    casts_left = bot.casts_a_trip * (rules.rounds - 1 - (state.turn - 1) // rules.players)
    best: int = moves.list[0]
    for index in range(moves.count):
        lure, rival = rules.lures[moves.list[index]], rules.lures[best]
        if lure.vp + lure.fish * casts_left > rival.vp + rival.fish * casts_left:
            best = moves.list[index]
    return best


# Picks. A lure's number is its item, its piece and the move that takes it.


@inlined
def on_offer(state: Record, rules: Record) -> int:
    return int(state.market) if state.trip.torn else NOT_PICKING


@inlined
def log_pick(state: Record, rules: Record, move: int, row: Record) -> bool:
    row.item, row.blind = move, False
    return True


@inlined
def in_supply(state: Record, rules: Record) -> int:
    return int(state.market)


@inlined
def withdraw(state: Record, rules: Record, lure: int) -> int:
    state.market &= ~(1 << lure)
    return lure


@inlined
def grant(state: Record, rules: Record, seat: int, lure: int) -> None:
    state.seats[seat].fish_a_cast += rules.lures[lure].fish
    state.seats[seat].vp_lures += rules.lures[lure].vp


@inlined
def arrange_pick(state: Record, rules: Record, lure: int, luck: int) -> int:
    return lure
