"""Hand a decision to the bot's own script."""

from evenhand.sim.core.records import Bot, Moves, Rules, State
from evenhand.sim.games.architects.bots.greedy import greedy_move
from evenhand.sim.games.architects.bots.planner import planned_move
from evenhand.sim.jit import inlined


@inlined
def scripted_move(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    if bot.is_greedy:
        return greedy_move(state, rules, bot, moves)
    return planned_move(state, rules, bot, moves)
