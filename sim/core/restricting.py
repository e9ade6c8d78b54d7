"""Hold a bot to its restrictions."""

from evenhand.sim.core import engine
from evenhand.sim.core.records import Bot, Moves, Rules, State
from evenhand.sim.jit import compiled


@compiled
def restrict(state: State, rules: Rules, bot: Bot, moves: Moves) -> None:
    """Drop the moves that the bot shuns, but never all of them."""
    engine.blindfold(state, rules, bot)
    kept = 0
    for index in range(moves.count):
        if not engine.shuns(state, rules, bot, moves.list[index]):
            moves.list[kept] = moves.list[index]
            kept += 1
    if kept:
        moves.count = kept
