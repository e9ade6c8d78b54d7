"""The records that game-blind code shares with every engine."""

from typing import Annotated, Any, TypeAlias

import numpy as np

from evenhand.sim.core.rng import STREAM
from evenhand.sim.jit import INDEX, INT, REAL, Holds, Layout, Record, record
from evenhand.sim.jit.simd import STRIP

MAX_SEATS = 8
MAX_DEALT = 64
MAX_GIFTS = 8
MAX_CANDIDATES = 32
MAX_MOVES = 10_000
# The kinds of card, or of anything else that is picked.
MAX_KINDS = 600
ANY_SEAT = -1
# The width of the network's hidden layer, and the features that a view and a move can list.
WIDTH = 128
MAX_FEATURES, MAX_MOVE_FEATURES = 4096, 1024
# The numbers of the rules, and the bans, that a network can be told of at once.
MAX_TOLD = 1024

# Which games to play. The first `fixed` entries of `fixed_piece` are dealt in every game. The first
# `gifts` entries of `gift_item` are items, normally picked, that some seat starts with.
BATCH = record(
    seed=np.uint64,
    first=INT,
    count=INT,
    # The pieces that can be dealt, and the item that each is a copy of.
    pieces=INT,
    item_of=(np.uint8, MAX_DEALT),
    fixed=INT,
    fixed_piece=(INT, MAX_SEATS),
    fixed_seat=(INT, MAX_SEATS),
    lineup=(INT, MAX_SEATS),
    gifts=INT,
    gift_item=(INT, MAX_GIFTS),
    gift_seat=(INT, MAX_GIFTS),
    # A bit set of items. Unless it is empty, a game that deals none of them is skipped.
    only_with=INT,
    # Extra starting VP for any seat that matches `seat`, `dealt` or `bot`.
    head_start=record(vp=INT, seat=INT, dealt=INT, bot=INT),
)

PICK_ROW = record(game=INT, offer=INT, turn=np.int32, item=np.uint16, seat=np.int8, blind=np.bool_)

CANDIDATE = record(move=INT, reward=np.float64)

_CACHE_WORDS = 1024
# A list is written in whole strips, so it needs room for one beyond its end.
_ENTRIES = (np.int32, MAX_FEATURES + STRIP)
# See network/features.py. The cache is used for a seat's features, never for a move's.
FEATURES = record(count=INDEX, entries=_ENTRIES, has_cache=np.bool_, cache=(INT, _CACHE_WORDS))
# What a seat sees, and the network's hidden layer for it: see network/layers.py.
VIEW = record(
    accumulator=(np.int16, WIDTH),
    activations=(np.int16, WIDTH),
    # What the accumulator was summed from: the weights' address, the bot's bans, the rows that
    # are the same all game, and the features.
    network=INT,
    banned=INT,
    bias=(np.int16, WIDTH),
    accumulated=record(count=INDEX, entries=_ENTRIES),
    seen=FEATURES,
)

# Annotations for compiled functions. A layout in quotes is each game's own: see driver/units.py.
State: TypeAlias = Annotated[Record, Holds("state")]
Rules: TypeAlias = Annotated[Record, Holds("rules", noalias=True)]
Bot: TypeAlias = Annotated[Record, Holds("bot", noalias=True)]
Moves: TypeAlias = Annotated[Record, Holds("moves", noalias=True)]
Features: TypeAlias = Annotated[Record, Holds(FEATURES, noalias=True)]
Match: TypeAlias = Annotated[Record, Holds("match")]
Batch: TypeAlias = Annotated[Record, Holds(BATCH)]
View: TypeAlias = Annotated[Record, Holds(VIEW)]
Bots: TypeAlias = Annotated[Any, Holds("bot", axes=1)]
Logs: TypeAlias = tuple[
    Annotated[Any, Holds("game_row", axes=1)],
    Annotated[Any, Holds("seat_row", axes=1)],
    Annotated[Any, Holds(PICK_ROW, axes=1)],
]
Ints1D: TypeAlias = Annotated[Any, Holds(INT, axes=1)]
Reals1D: TypeAlias = Annotated[Any, Holds(REAL, axes=1)]
Reals2D: TypeAlias = Annotated[Any, Holds(REAL, axes=2)]
Reals3D: TypeAlias = Annotated[Any, Holds(REAL, axes=3)]


def bot_layout(**own: Any) -> Layout:
    """The layout of a bot: the fields that every game's bots have, and the game's own tables."""
    return record(
        random=np.bool_,
        slip=REAL,
        budget=INT,
        close_margin=REAL,
        # A bit set of the game's restrictions. `banned` is a digest of its bans, or 0 for none.
        restrictions=INT,
        banned=INT,
        is_restricted=np.bool_,
        # A learned bot's weights, by their address; 0 for any other bot.
        network=INT,
        network_rows=INT,
        mixes=np.bool_,
        learns=np.bool_,
        reward_per_win=REAL,
        reward_per_vp=REAL,
        horizon=INT,
        **own,
        bans=(np.uint8, MAX_KINDS),
        # The rules in force and its bans, as features for its network.
        told=record(count=INT, entries=(np.int32, MAX_TOLD)),
    )


def game_row(**own: Any) -> Layout:
    return record(turns=np.int32, decisions=np.int32, ending=np.uint8, **own)


def seat_row(**own: Any) -> Layout:
    return record(
        win_share=np.float64,
        score=np.int32,
        tie_break=np.int32,
        turns=np.int32,
        bot=np.uint8,
        dealt=np.uint8,
        **own,
    )


def match_layout(state: Layout, moves: Layout) -> Layout:
    """One game in progress, with all the working space that playing it needs."""
    return record(
        state=state,
        number=INT,
        decisions=INT,
        # Set by another thread, to abandon the call in progress. Read it with `halted`.
        halt=np.bool_,
        dealt=(INT, MAX_SEATS),
        bot_at=(INDEX, MAX_SEATS),
        gift_at=(INT, MAX_GIFTS),
        streams=(STREAM, MAX_SEATS),
        dealer=STREAM,
        undealt=(INT, MAX_DEALT),
        # A search's imagined game, and the copy that it plays out.
        world=state,
        rollout=state,
        candidates=(CANDIDATE, MAX_CANDIDATES),
        # Where an experiment branches.
        fork=state,
        fork_streams=(STREAM, MAX_SEATS),
        # The addresses of these functions, for `call_at`. Each is set only if a bot needs it.
        learned_move=INT,
        searched_move=INT,
        views=(VIEW, MAX_SEATS),
        moves=moves,
    )
