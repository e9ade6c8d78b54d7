"""Hand a decision to the bot's own script."""

from evenhand.sim.games.architects.bots.greedy import greedy_move
from evenhand.sim.games.architects.bots.planner import planned_move
from evenhand.sim.jit import Record, inlined


@inlined
def scripted_move(state: Record, rules: Record, bot: Record, moves: Record) -> int:
    if bot.is_greedy:
        return greedy_move(state, rules, bot, moves)
    return planned_move(state, rules, bot, moves)
