"""Start a numbered game: deal items and bots to seats, uniformly and independently."""

from enum import IntEnum
from typing import Any

from evenhand.sim.core import engine
from evenhand.sim.core.records import ANY_SEAT, Batch, Match, Rules
from evenhand.sim.core.rng import Key, below, seed, subkey
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has


class Purpose(IntEnum):
    """The subkeys of a game's key. Seat i's bot has `FIRST_BOT + i`."""

    DEAL = 0
    SEATING = 1
    ENGINE = 2
    EXPERIMENT = 3
    FIRST_BOT = 4


@inlined
def game_key(batch: Batch, game: int) -> Key:
    return subkey(batch.seed, game)


@inlined
def _shuffle(items: Any, start: int, stop: int, count: int, stream: Record) -> None:
    """Fill items[start:stop] at random from items[start:count]: a partial Fisher-Yates shuffle."""
    for place in range(start, stop):
        other = place + below(stream, count - place)
        items[place], items[other] = items[other], items[place]


@inlined
def _deal(match: Match, batch: Batch, players: int) -> None:
    pool, pooled = match.undealt, 0
    fixed_pieces = taken_seats = 0
    for index in range(batch.fixed):
        piece, seat = batch.fixed_piece[index], batch.fixed_seat[index]
        fixed_pieces |= 1 << piece
        if seat == ANY_SEAT:
            pool[pooled] = batch.item_of[piece]
            pooled += 1
        else:
            match.dealt[seat] = batch.item_of[piece]
            taken_seats |= 1 << seat
    unseated = pooled
    for piece in range(batch.pieces):
        if not has(fixed_pieces, piece):
            pool[pooled] = batch.item_of[piece]
            pooled += 1
    free_seats = players - batch.fixed + unseated
    _shuffle(pool, unseated, free_seats, pooled, match.dealer)
    if unseated:
        _shuffle(pool, 0, free_seats, free_seats, match.dealer)
    handed_out = 0
    for seat in range(players):
        if not has(taken_seats, seat):
            match.dealt[seat] = pool[handed_out]
            handed_out += 1


@compiled
def _give(match: Match, rules: Rules, batch: Batch) -> None:
    for gift in range(batch.gifts):
        seat = batch.gift_seat[gift]
        match.gift_at[gift] = below(match.dealer, rules.players) if seat == ANY_SEAT else seat
        piece = engine.withdraw(match.state, rules, batch.gift_item[gift])
        engine.grant(match.state, rules, match.gift_at[gift], piece)


@compiled
def _give_head_start(match: Match, rules: Rules, to: Record) -> None:
    for seat in range(rules.players):
        if seat == to.seat or match.dealt[seat] == to.dealt or match.bot_at[seat] == to.bot:
            engine.add_vp(match.state, rules, seat, to.vp)


@inlined
def is_wanted(match: Match, rules: Rules, batch: Batch) -> bool:
    if batch.only_with == 0:
        return True
    wanted = False
    for seat in range(rules.players):
        wanted |= has(batch.only_with, match.dealt[seat])
    return wanted


@compiled
def begin(match: Match, rules: Rules, batch: Batch, game: int) -> None:
    key = game_key(batch, game)
    if batch.pieces:
        seed(match.dealer, subkey(key, Purpose.DEAL.value))
        _deal(match, batch, rules.players)
    for seat in range(rules.players):
        match.bot_at[seat] = batch.lineup[seat]
        seed(match.streams[seat], subkey(key, Purpose.FIRST_BOT.value + seat))
    seed(match.dealer, subkey(key, Purpose.SEATING.value))
    _shuffle(match.bot_at, 0, rules.players, rules.players, match.dealer)
    match.number, match.decisions = game, 0
    engine.set_up(match.state, rules, match.dealt, subkey(key, Purpose.ENGINE.value))
    if batch.gifts:
        _give(match, rules, batch)
    if batch.head_start.vp:
        _give_head_start(match, rules, batch.head_start)
