"""Give the game-blind kernels this game's compiled functions."""

from functools import cache

from evenhand.sim.architects import interventions, options, scoring, start, turn
from evenhand.sim.architects.bots.greedy import greedy_move
from evenhand.sim.architects.bots.planner import planned_move
from evenhand.sim.architects.bots.restrictions import restrict
from evenhand.sim.architects.layout import STATE
from evenhand.sim.core import engine
from evenhand.sim.core.jit import Record, compiled


@compiled
def scripted_move(state: Record, rules: Record, bot: Record, moves: Record) -> int:
    if bot.is_greedy:
        return greedy_move(state, rules, bot, moves)
    return planned_move(state, rules, bot, moves)


@cache
def bind() -> None:
    engine.implement(
        STATE,
        {
            engine.set_up: start.set_up,
            engine.redraw: start.redraw,
            engine.list_moves: options.list_moves,
            engine.apply_move: turn.apply_move,
            engine.score: scoring.score,
            engine.tie_break: scoring.tie_break,
            engine.on_offer: scoring.on_offer,
            engine.log_pick: scoring.log_pick,
            engine.log_game: scoring.log_game,
            engine.log_seat: scoring.log_seat,
            engine.in_supply: interventions.in_supply,
            engine.withdraw: interventions.withdraw,
            engine.grant: interventions.grant,
            engine.add_vp: interventions.add_vp,
            engine.arrange_pick: interventions.arrange_pick,
            engine.restrict: restrict,
            engine.scripted_move: scripted_move,
        },
    )
