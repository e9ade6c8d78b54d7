"""Tell games apart, and note which moves they use."""

import numpy as np

from evenhand.sim.core import engine
from evenhand.sim.core.dealing import begin
from evenhand.sim.core.play import decide
from evenhand.sim.core.records import Batch, Bots, Ints1D, Match, Rules
from evenhand.sim.core.rng import subkey
from evenhand.sim.jit import compiled
from evenhand.sim.jit.intrinsics import halted

LEGAL, PLAYED = 1, 2


@compiled
def fingerprint_batch(
    match: Match, rules: Rules, bots: Bots, batch: Batch, fingerprints: Ints1D, uses: Ints1D
) -> int:
    """Hash each game's deal, its moves and the scores after each. Return the decisions made.

    Each move that `uses` has room for is marked there as `LEGAL`, and as `PLAYED`.
    """
    state, moves, decisions = match.state, match.moves, 0
    for index in range(batch.count):
        if halted(match):
            break
        begin(match, rules, batch, batch.first + index)
        key = np.uint64(0)
        for seat in range(rules.players):
            key = subkey(subkey(key, match.dealt[seat]), match.bot_at[seat] + 0)
        while not state.over:
            engine.list_moves(state, rules, moves)
            for place in range(moves.count):
                if moves.list[place] < len(uses):
                    uses[moves.list[place]] |= LEGAL
            move = decide(match, rules, bots)
            if move < len(uses):
                uses[move] |= PLAYED
            engine.apply_move(state, rules, move)
            key = subkey(key, move)
            for seat in range(rules.players):
                key = subkey(key, abs(engine.score(state, rules, seat)))
        fingerprints[index] = key >> np.uint64(1)
        decisions += match.decisions
    return decisions
