"""One entry point for driving a game a step at a time."""

from enum import IntEnum

import numpy as np

from evenhand.sim.core import engine
from evenhand.sim.core.dealing import begin
from evenhand.sim.core.play import choose, log_result
from evenhand.sim.core.records import Batch, Bots, Logs, Match, Rules
from evenhand.sim.jit import compiled


class Command(IntEnum):
    BEGIN = 0
    LIST = 1
    CHOOSE = 2  # among the moves that are listed
    APPLY = 3
    SCORE = 4
    REDRAW = 5
    LOG = 6


@compiled
def step(
    match: Match, rules: Rules, bots: Bots, batch: Batch, logs: Logs, command: int, argument: int
) -> int:
    state = match.state
    if command == Command.BEGIN:
        begin(match, rules, batch, argument)
    elif command == Command.LIST:
        engine.list_moves(state, rules, match.moves)
        return int(match.moves.count)
    elif command == Command.CHOOSE:
        return choose(match, rules, bots[match.bot_at[state.seat]])
    elif command == Command.APPLY:
        engine.apply_move(state, rules, argument)
    elif command == Command.SCORE:
        return engine.score(state, rules, argument)
    elif command == Command.LOG:
        log_result(match, rules, logs, 0)
    else:
        engine.redraw(state, rules, state.seat, np.uint64(argument))
    return 0
