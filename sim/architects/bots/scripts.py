"""Hand a decision to the bot's own script."""

from evenhand.sim.architects.bots.greedy import greedy_move
from evenhand.sim.architects.bots.planner import planned_move
from evenhand.sim.core.jit import Record, inlined


@inlined
def scripted_move(state: Record, rules: Record, bot: Record, moves: Record) -> int:
    if bot.is_greedy:
        return greedy_move(state, rules, bot, moves)
    return planned_move(state, rules, bot, moves)
