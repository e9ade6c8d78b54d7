"""Branch a game at one moment, play every branch to the end, and note how one seat fares.

Branches share the decks' and the bots' luck from there on. Whether a game is used depends only on
what happened before it branched.
"""

from enum import IntEnum
from typing import Annotated, Any, TypeAlias

from evenhand.sim.core import engine
from evenhand.sim.core.dealing import Purpose, begin, game_key
from evenhand.sim.core.outcome import win_share, winners
from evenhand.sim.core.play import play_until
from evenhand.sim.core.records import MAX_SEATS, Batch, Bots, Match, Reals2D, Rules, State
from evenhand.sim.core.rng import below, seed, subkey
from evenhand.sim.jit import INT, Holds, Record, compiled, inlined, local, record
from evenhand.sim.jit.bits import has, members_of, size_of
from evenhand.sim.jit.intrinsics import halted

MAX_ARMS = 20 * MAX_SEATS
MAX_GRANTED = 2
MAX_MOMENTS = 32
NEVER = 1 << 40
_SWAPS = 1 << 30


class Kind(IntEnum):
    GRANT = 0
    CHOICE = 1
    HALFWAY = 2


DESIGN = record(
    kind=INT,
    # A game branches at a random turn from `first_turn` to `last_start`. A choice waits for the
    # next pick, and the game is skipped if that comes after `last_turn`.
    first_turn=INT,
    last_start=INT,
    last_turn=INT,
    # If there are `moments`, the random turn is instead an index into this list of turns.
    moment_count=INT,
    moments=(INT, MAX_MOMENTS),
    # Grants: the items that are out of the supply in every arm, and what each arm gives.
    item_count=INT,
    items=(INT, MAX_GRANTED),
    arm_count=INT,
    # `gives` is a bit set of indices into `items`, for the seat `further` places round the table.
    # A `same_play` arm reuses the previous arm's game: only VP differ, and play never reads them.
    arms=(record(gives=INT, vp=INT, further=INT, same_play=INT), MAX_ARMS),
)
Design: TypeAlias = Annotated[Record, Holds(DESIGN)]
_new_pieces = local(record(list=(INT, MAX_GRANTED)))


@inlined
def save_fork(match: Match) -> None:
    match.fork = match.state
    for seat in range(len(match.streams)):
        match.fork_streams[seat] = match.streams[seat]


@inlined
def restore_fork(match: Match) -> None:
    match.state = match.fork
    for seat in range(len(match.streams)):
        match.streams[seat] = match.fork_streams[seat]


@inlined
def final_share(match: Match, rules: Rules, bots: Bots, seat: int) -> float:
    play_until(match, rules, bots, NEVER, False)
    return win_share(match.state, rules, seat)


@inlined
def _halfway_scores(match: Match, rules: Rules, bots: Bots, shares: Any, index: int) -> None:
    """Record the seats' scores after the round nearest the middle, and their final win shares."""
    state, players = match.state, rules.players
    save_fork(match)
    play_until(match, rules, bots, NEVER, False)
    leaders, rounds = winners(state, rules), (state.turn + players) // (2 * players)
    restore_fork(match)
    play_until(match, rules, bots, 1 + rounds * players, False)
    for seat in range(players):
        shares[index, seat] = engine.score(state, rules, seat)
        shares[index, players + seat] = has(leaders, seat) / size_of(leaders)


@inlined
def _give(state: State, rules: Rules, seat: int, arm: Record, pieces: Record) -> None:
    engine.add_vp(state, rules, seat, arm.vp)
    for place in range(MAX_GRANTED):
        if has(arm.gives, place):
            engine.grant(state, rules, seat, pieces.list[place])


@compiled
def branch_batch(
    match: Match, rules: Rules, bots: Bots, batch: Batch, design: Design, shares: Reals2D
) -> None:
    """Fill `shares[game, arm]`, or `shares[game, item]` for a choice. Other cells are untouched.

    A grant's row ends with the item dealt to its seat. For `HALFWAY` a row holds each seat's
    halfway score, followed by each seat's win share.
    """
    state, luck, choosing = match.state, match.dealer, design.kind == Kind.CHOICE
    pieces = _new_pieces()
    for index in range(batch.count):
        if halted(match):
            break
        begin(match, rules, batch, batch.first + index)
        if design.kind == Kind.HALFWAY:
            _halfway_scores(match, rules, bots, shares, index)
            continue
        seed(luck, subkey(game_key(batch, batch.first + index), Purpose.EXPERIMENT.value))
        chosen = below(luck, rules.players)
        start = design.first_turn + below(luck, design.last_start - design.first_turn + 1)
        start = design.moments[start] if design.moment_count else start
        for place in range(design.item_count):
            pieces.list[place] = engine.withdraw(state, rules, design.items[place])
        play_until(match, rules, bots, start, choosing)
        if state.over or state.turn > design.last_turn:
            continue
        save_fork(match)
        seat, swap = state.seat + 0 if choosing else chosen, below(luck, _SWAPS)
        for item in members_of(engine.in_supply(state, rules) if choosing else 0):
            restore_fork(match)
            engine.apply_move(state, rules, engine.arrange_pick(state, rules, item, swap))
            shares[index, item] = final_share(match, rules, bots, seat)
        for arm in range(design.arm_count):
            if design.arms[arm].same_play:
                engine.add_vp(state, rules, seat, -design.arms[arm - 1].vp)
                seat = (chosen + design.arms[arm].further) % rules.players
                engine.add_vp(state, rules, seat, design.arms[arm].vp)
            else:
                restore_fork(match)
                seat = (chosen + design.arms[arm].further) % rules.players
                _give(state, rules, seat, design.arms[arm], pieces)
                shares[index, design.arm_count] = match.dealt[seat]
            shares[index, arm] = final_share(match, rules, bots, seat)
